/** Raises and access that end by themselves. */
import { beforeAll, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { LIMIT_RANGE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { roleOf } from '../support/access.js';
import { fill } from '../support/budget.js';
import { useCluster } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { networkPolicy } from '../support/manifests.js';
import { condition, grant, inSeconds, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { allow, rule, startWebhook } from '../support/webhook.js';

const cluster = useCluster();
const onCall = (command) => cluster.cliAs('pat', command.split(' '));
const reaches = (name, reason?) => cluster.reaches(name, reason, TEAMSPACE_GRANT);
const give = async (name, teamSpace, spec, reason?) => {
  await cluster.admin.create(TEAMSPACE_GRANT, grant(name, teamSpace, spec));
  return reaches(name, reason);
};
const endIn = (name, seconds) => cluster.edit(TEAMSPACE_GRANT, name, { spec: { expiresAt: inSeconds(seconds) } });
const has = (name, pods, role) =>
  eventually(async () => {
    const { spec } = await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', `team-${name}`);
    expect([spec.hard.pods, await roleOf(cluster, 'kim', `team-${name}`)]).toEqual([String(pods), role]);
  });
const BOTH = { quota: { pods: 9 }, members: [user('kim', 'admin')] };

beforeAll(() => cluster.must('create clusterrolebinding pat --clusterrole=teamspace-on-call --user=pat'.split(' ')));

test('on-call raises a team above its ceiling and its budget, and gives access, with one command', async () => {
  await cluster.startWorker();
  await cluster.admin.create(
    TEAMSPACE_CLASS,
    teamClass('small', { ceiling: { pods: 4, 'requests.cpu': 1 }, defaults: { quota: { secrets: 3 } } }),
  );
  await cluster.readyTeam('pay', { pods: 1, budget: { pods: 6 } });
  const manifest = team('prod', { parent: 'pay', className: 'small', members: [user('vic', 'view')] });
  await cluster.must(['apply', '-f', '-'], manifest);
  await cluster.reaches('prod');
  const defaults = async () => (await cluster.admin.get(LIMIT_RANGE, 'team-limits', 'team-prod')).spec;
  const before = await defaults();

  const flags = '--for 12h --reason INC-4711 --pods 80 --cpu 32 --memory 1Ti --member User:kim=admin';
  expect(await onCall(`grant prod ${flags}`)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Grant prod-inc-4711-\w+: In force until .* no limit on requests.memory/),
  });
  const { spec } = await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-prod');
  expect(spec.hard).toEqual({ pods: '80', 'requests.cpu': '32', secrets: '3' });
  await has('prod', 80, 'admin');
  expect([await defaults(), await roleOf(cluster, 'kim', 'team-pay')]).toEqual([before, 'none']);
  await cluster.event('prod', 'GrantStarted', /pods 80.*admin for User kim.*INC-4711/);
  expect(await cluster.must(['apply', '-f', '-'], manifest)).toMatch(/unchanged/);

  // Neither the raise nor the use within it is charged, so the last free pod can still be had.
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-prod', { status: { hard: { pods: '80' } } });
  expect(await fill(cluster, 'team-prod', {}, 6)).toHaveLength(6);
  await cluster.readyTeam('last', { parent: 'pay', pods: 1 });
  expect(condition(await cluster.reaches('pay'), 'BudgetExceeded')).toBeUndefined();

  const [describe, asViewer, list, plan, verify] = await Promise.all([
    cluster.cli(['describe', 'prod']),
    eventually(async () => {
      const result = await cluster.cliAs('vic', ['describe', '-n', 'team-prod']);
      expect(result.stdout).toMatch(/Grants:/);
      return result;
    }),
    cluster.cli(['list']),
    cluster.cli(['plan', '-f', '-'], { input: JSON.stringify(manifest) }),
    cluster.cli(['verify', 'prod', '--timeout', '30s']),
  ]);
  for (const result of [describe, asViewer, plan, verify])
    expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/pods 80.*INC-4711/) });
  expect(list.stdout).toMatch(/GRANTS UNTIL[^]* prod .*\/80 .*Z$/m);

  await cluster.must('-n team-prod create rolebinding backdoor --clusterrole=view --user=kim --as=kim'.split(' '));
  expect(await onCall('grant prod --end')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/It ended at \S+\n$/),
  });
  await has('prod', 4, 'none');
  await cluster.event('prod', 'MemberRemoved', /RoleBinding backdoor/);
  await cluster.event('prod', 'GrantEnded');
  expect(await cluster.must(['get', 'events', '-A', '--field-selector=reason=Repaired'])).toBe('');
});

test('grants start and end one by one, on a team that has stalled, and while its quota hangs', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('stuck', { members: [user('kim', 'view')] });
  await give('first', 'stuck', BOTH);
  await cluster.editTeam('stuck', { objects: [networkPolicy('bad', { podSelecter: {} })] });
  await cluster.reaches('stuck', 'InvalidSpec');
  await give('second', 'stuck', { quota: { pods: 7 }, members: [user('kim', 'edit')] });
  await cluster.editTeam('stuck', { className: 'missing' });
  await give('third', 'stuck', { quota: { pods: 6 } });
  await has('stuck', 9, 'admin');
  await endIn('first', 1);
  await has('stuck', 7, 'edit');
  await reaches('first', 'Expired');

  let release;
  const released = new Promise((resolve) => (release = resolve));
  const webhook = await startWebhook(cluster.local, { rules: [rule(RESOURCE_QUOTA)] }, () =>
    released.then(() => allow),
  );
  await cluster.remove(TEAMSPACE_GRANT, 'third');
  await endIn('second', 1);
  await has('stuck', 7, 'view');
  await reaches('second', 'Ending');
  release();
  await webhook.stop();
  await has('stuck', 4, 'view');
});

test('a grant whose time passed while no worker ran ends, and an old one is deleted', async () => {
  const worker = await cluster.spawnWorker();
  await cluster.readyTeam('night');
  await give('night', 'night', BOTH);
  await worker.stop('SIGKILL');
  await endIn('night', -1);
  await cluster.admin.create(TEAMSPACE_GRANT, grant('old', 'night', { ...BOTH, expiresAt: inSeconds(-31 * 86_400) }));
  await has('night', 9, 'admin');
  await cluster.startWorker();
  await has('night', 4, 'none');
  await reaches('night', 'Expired');
  await cluster.gone(TEAMSPACE_GRANT, 'old');
});

test('on a suspended team a grant does not start, and still ends', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('paused', { members: [user('ann', 'admin')], deletionPolicy: 'Retain' });
  await give('before', 'paused', BOTH);
  await cluster.editTeam('paused', { suspend: true });
  await cluster.must('-n team-paused set subject rolebinding team-admin --user=by-hand'.split(' '));
  expect(await onCall('grant paused --for 1h --reason late --pods 20')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/nothing was granted. Suspended/),
  });
  await endIn('before', -1);
  await has('paused', 4, 'none');
  await reaches('before', 'Expired');
});

test('a grant ends before its namespace is retained, and does not pass to the next team of that name', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('kept', { deletionPolicy: 'Retain' });
  await give('kept', 'kept', BOTH);
  await cluster.remove(TEAMSPACE, 'kept');
  await cluster.gone(TEAMSPACE, 'kept');
  await has('kept', 4, 'none');
  await cluster.must('annotate namespace team-kept platform.labhub.io/adopt=kept'.split(' '));
  expect((await cluster.readyTeam('kept')).status.grants).toBeUndefined();
  expect(condition(await reaches('kept', 'Expired')).message).toMatch(/ended with the TeamSpace/);
  await has('kept', 4, 'none');
});

test('a grant that is too long, for no team, or changed, is refused', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('strict');
  await give('nobody', 'absent', BOTH, 'TeamSpaceNotFound');
  const long = { ...BOTH, expiresAt: inSeconds(8 * 86_400) };
  const input = JSON.stringify(grant('long', 'strict', long));
  for (const result of [teamspace(['render', '-f', '-'], { input }), cluster.cli(['plan', '-f', '-'], { input })])
    expect(JSON.stringify(await result)).toMatch(/GrantTooLong.*at most 7d/);
  const plan = await cluster.cli(['plan', '-f', '-'], { input: JSON.stringify(grant('new', 'strict', BOTH)) });
  expect(plan.stdout).toMatch(/\+ +pods: "9"[^]*User kim gains admin/);
  await give('long', 'strict', long, 'GrantTooLong');
  await has('strict', 4, 'none');
  await endIn('long', 60);
  await reaches('long');

  for (const [spec, message] of [
    [{ expiresAt: inSeconds(120) }, /cannot be extended/],
    [{ quota: { pods: 10 } }, /only be shortened/],
    [{ members: null }, /only be shortened/],
    [{ teamSpace: 'other' }, /only be shortened/],
  ])
    await expect(cluster.edit(TEAMSPACE_GRANT, 'long', { spec })).rejects.toThrow(message);
  for (const [flags, code, message] of [
    ['absent --for 1h --reason x --pods 9', 1, /no TeamSpace absent/],
    ['strict --for 1h --reason x --member User:kim=cluster-admin', 2, /each role must be one of/],
    ['strict --for 1h --reason x --pods 9.5', 2, /whole number/],
    ['strict --for 1h --pods 9', 2, /--reason/],
  ])
    expect(await onCall(`grant ${flags}`)).toMatchObject({ code, stderr: expect.stringMatching(message) });
});

test("a raise is neither kept nor taken for a share when the team's status is lost", async () => {
  const worker = await cluster.spawnWorker();
  await cluster.readyTeam('root', { pods: 1, budget: { pods: 6 } });
  await Promise.all([cluster.readyTeam('shared', { parent: 'root' }), cluster.readyTeam('classless')]);
  for (const name of ['shared', 'classless']) await give(name, name, BOTH);
  await worker.stop('SIGKILL');
  await cluster.editTeam('shared', { pods: 8 });
  await cluster.editTeam('classless', { className: 'missing' });
  for (const name of ['shared', 'classless']) {
    await cluster.edit(TEAMSPACE, { name, subresource: 'status' }, [{ op: 'remove', path: '/status' }]);
    await endIn(name, -1);
  }
  await cluster.startWorker();
  await Promise.all([has('shared', 4, 'none'), has('classless', 4, 'none'), cluster.reaches('shared', 'OverBudget')]);
});
