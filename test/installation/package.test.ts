import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { Running, scratchDirectory } from '../support/command.js';
import { eventually } from '../support/wait.js';

const run = promisify(execFile);

test('the packed files give the command and the constructs, with only the declared dependencies', async () => {
  const directory = scratchDirectory();
  const home = join(directory, 'node_modules/teamspace');
  try {
    // Not `npm pack`, whose `prepare` would rebuild the command under the other tests.
    const { files, bin, dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
    mkdirSync(home, { recursive: true });
    await run('cp', ['-R', 'package.json', ...files, home]);
    const node = async (...args) => (await run(process.execPath, args, { cwd: directory })).stdout;
    expect(await node(join(home, bin.teamspace), 'manifests')).toContain('name: teamspaces.platform.labhub.io');

    for (const name of Object.keys({ ...dependencies, ...peerDependencies })) {
      mkdirSync(dirname(join(directory, 'node_modules', name)), { recursive: true });
      symlinkSync(resolve('node_modules', name), join(directory, 'node_modules', name));
    }
    const app = `
      import { App, Chart } from 'cdk8s';
      import { CrdsChart, TeamSpace } from 'teamspace';
      const app = new App();
      new CrdsChart(app, 'crds', { maxPods: 77 });
      new TeamSpace(new Chart(app, 'teams'), 'payments', { spec: { pods: 70 } });
      console.log(app.synthYaml());`;
    expect(await node('--input-type=module', '-e', app)).toMatch(
      /maximum: 77[^]*kind: TeamSpace\nmetadata:\n {2}name: payments\nspec:\n {2}pods: 70/,
    );
  } finally {
    rmSync(directory, { recursive: true });
  }
});

test('teamspace dev prints a kubeconfig on which its example is Ready, and leaves nothing behind', async () => {
  const dev = new Running(['dev'], { env: process.env });
  try {
    const kubeconfig = await eventually(() => /^export KUBECONFIG=(\S+)$/m.exec(dev.stdout)[1], 120_000);
    const pass = new Running(['reconcile', '--kubeconfig', kubeconfig]);
    expect([await pass.exited, pass.stdout]).toEqual([0, '4 of 4 TeamSpaces are Ready or finished.\n']);
    expect(await dev.stop('SIGINT')).toBe(0);
    expect(existsSync(dirname(kubeconfig))).toBe(false);
  } finally {
    await dev.stop('SIGKILL');
  }
});
