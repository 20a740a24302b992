/** As root on a disposable host. It runs the very commands that the guide gives. The steps run in order. */
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { required, toolsFor } from '../support/external.js';
import { team } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const { run, kubectl, get } = toolsFor(
  required('TEAMSPACE_E2E_KUBECONFIG', "a disposable cluster's kubeconfig, on a disposable host"),
);
const property = (name: string) => run('systemctl', ['show', 'teamspace', '--value', '--property', name]).trim();
const setPods = (pods: number) => kubectl(`patch teamspace/hosted --type=merge -p {"spec":{"pods":${pods}}}`);
const quotaPods = () => get('-n team-hosted quota/team-quota').spec.hard.pods;

test("the docs' steps start a sandboxed worker that provisions a team", async () => {
  const [, steps] = /^```sh\n([^]*?)```/m.exec(readFileSync('docs/guides/run-under-systemd.md', 'utf8'));
  run('bash', ['-euc', steps]);
  await eventually(() => kubectl('apply -f -', team('hosted')));
  kubectl('wait --for=condition=Ready teamspace/hosted');
  expect(readFileSync(`/proc/${property('MainPID')}/status`, 'utf8')).toMatch(/^Uid:\s+[1-9]/m);
  // Before systemd 250 a warning cannot be made to fail the command.
  const strict = Number(/\d+/.exec(run('systemctl', ['--version']))) >= 250 ? ['--recursive-errors=no'] : [];
  expect(run('systemd-analyze', ['verify', ...strict, '/etc/systemd/system/teamspace.service'])).toBe('');
  const [, score] = /exposure level for teamspace.service: ([\d.]+)/.exec(
    run('systemd-analyze', ['security', 'teamspace']),
  );
  expect(Number(score)).toBeLessThanOrEqual(2);
});

test('it comes back after kill -9', async () => {
  const killed = property('MainPID');
  // A stopped unit has the id 0, which would mean our own process group.
  expect(killed).not.toBe('0');
  process.kill(Number(killed), 'SIGKILL');
  setPods(5);
  await eventually(() => expect(quotaPods()).toBe('5'), 60_000);
  expect([property('MainPID') === killed, property('NRestarts')]).toEqual([false, '1']);
});

test('a change waits while it is stopped, and it catches up', async () => {
  run('systemctl', ['stop', 'teamspace']);
  expect(property('Result')).toBe('success');
  setPods(8);
  const { metadata, status } = get('teamspace/hosted');
  expect([metadata.generation - status.observedGeneration, quotaPods()]).toEqual([1, '5']);
  run('systemctl', ['start', 'teamspace']);
  await eventually(() => expect(quotaPods()).toBe('8'));
});

test('the record is in its state directory', () => {
  kubectl('delete teamspace/hosted --timeout=60s');
  expect(JSON.parse(run('teamspace', ['archive', 'show', 'hosted', '--archive-dir', '/var/lib/teamspace'])).pods).toBe(
    8,
  );
});
