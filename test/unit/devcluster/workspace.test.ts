import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { Workspace } from '../../../src/devcluster/workspace.js';
import { useFolders } from '../../support/programs.js';
import { eventually } from '../../support/wait.js';

const newFolder = useFolders();
const IDLE = { name: 'idle', path: process.execPath, args: ['-e', 'setInterval(() => {}, 1000)'], env: {} };
const cleanups: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

// An orphan stays a zombie where the first process reaps nothing, as in many containers.
function isRunning(pid: number): boolean {
  if (existsSync('/proc/self')) return existsSync(`/proc/${pid}/cwd`) || existsSync(`/proc/${pid}/exe`);
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim());
}

function newWorkspace() {
  const workspace = new Workspace(join(newFolder(), 'state-'), 'TMPDIR');
  cleanups.push(() => workspace.dispose());
  return workspace;
}

/** Starts a process that owns a workspace and leads its own process group, as a terminal's job does. */
async function startOwner() {
  const script = `
    import { Workspace } from ${JSON.stringify(resolve('src/devcluster/workspace.ts'))};
    const workspace = new Workspace(${JSON.stringify(join(newFolder(), 'with space-'))}, 'TMPDIR');
    const pids = [1, 2].map(() => workspace.run(${JSON.stringify(IDLE)}).pid);
    process.on('SIGINT', () => console.log('interrupted'));
    console.log(JSON.stringify({ pids, directory: workspace.directory }));`;
  const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  cleanups.push(() => owner.kill('SIGKILL'));
  const [line] = await once(owner.stdout, 'data');
  return { owner, ...(JSON.parse(String(line)) as { pids: number[]; directory: string }) };
}

test('programs outlast a Ctrl-C, but neither they nor the folder outlast a killed owner', async () => {
  const { owner, pids, directory } = await startOwner();
  process.kill(-owner.pid!, 'SIGINT');
  await once(owner.stdout, 'data');
  expect(pids.map(isRunning)).toEqual([true, true]);

  process.kill(-owner.pid!, 'SIGKILL');
  await eventually(() => expect([pids.filter(isRunning), existsSync(directory)]).toEqual([[], false]));
});

test('a disposal ends the programs, removes the folder and refuses new programs', async () => {
  const workspace = newWorkspace();
  const pid = workspace.run(IDLE).pid!;
  await workspace.dispose();
  expect([isRunning(pid), existsSync(workspace.directory)]).toEqual([false, false]);
  expect(() => workspace.run(IDLE)).toThrow('after a stop');
});

test('a program that never gets ready is reported with the last reason', async () => {
  const waiting = newWorkspace()
    .run(IDLE)
    .waitUntilReady(() => Promise.reject(new Error('refused')), 0);
  await expect(waiting).rejects.toThrow('idle was not ready after 0 s (refused)');
});

test('a program that cannot be run is reported', async () => {
  const program = newWorkspace().run({ ...IDLE, path: join(newFolder(), 'absent') });
  await expect(program.waitForSuccess('Install it.')).rejects.toThrow(/could not be run .*ENOENT.*\nInstall it/);
});
