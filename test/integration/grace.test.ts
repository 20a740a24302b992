/** A deletion that can be undone, and the protection that a class gives. */
import { expect, test } from '@jest/globals';
import { Annotation, Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { NAMESPACE, POD, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { roleOf } from '../support/access.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { condition, core, inSeconds, plainPod, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { allow, rule, startWebhook } from '../support/webhook.js';

const cluster = useCluster();
const namespaceOf = (name) => cluster.admin.get(NAMESPACE, `team-${name}`);
const outcome = (name, expected) =>
  eventually(async () => {
    const { namespace } = JSON.parse((await cluster.cli(['archive', 'show', name])).stdout);
    expect(namespace.outcome).toBe(expected);
    return namespace;
  });
const terminates = (name) =>
  eventually(async () => expect((await namespaceOf(name))?.status.phase ?? 'Terminating').toBe('Terminating'));
const stays = async (name, { metadata: { uid } }) =>
  expect(await namespaceOf(name)).toMatchObject({ metadata: { uid }, status: { phase: 'Active' } });
const refused = async (command, message) =>
  expect(await cluster.kubectl(command.split(' '))).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });

/** Gives the namespace as it waits. */
async function deleted(name, spec, cascade?) {
  await cluster.readyTeam(name, spec);
  await cluster.remove(TEAMSPACE, name, undefined, cascade);
  await cluster.gone(TEAMSPACE, name);
  return namespaceOf(name);
}

/** Waits until the worker has deleted a namespace whose time came after that of all others so far. */
async function outlast(name, grace) {
  await deleted(name, { deletionGrace: grace });
  await terminates(name);
}

test('a foreground delete leaves the pods, and applying the same file again has all of it back', async () => {
  await cluster.startWorker();
  const spec = { deletionGrace: '9s', members: [user('ann', 'admin')] };
  await cluster.readyTeam('shop', spec);
  const pod = await eventually(() => cluster.admin.create(POD, plainPod('web', 'team-shop')));
  await refused('delete teamspace shop --cascade=orphan', /set deletionPolicy Retain/);
  await cluster.remove(TEAMSPACE, 'shop', undefined, 'Foreground');
  await cluster.gone(TEAMSPACE, 'shop');
  const waiting = await namespaceOf('shop');
  await eventually(async () => expect(await roleOf(cluster, 'ann', 'team-shop')).toBe('none'));
  expect(waiting.metadata.annotations[Annotation.deleteAfter]).toMatch(/Z$/);

  const { status } = await cluster.readyTeam('shop', spec);
  expect(status).toMatchObject({ namespaceOrigin: 'Created', deletionPolicy: 'Delete', deletionGrace: '9s' });
  await eventually(async () => expect(await roleOf(cluster, 'ann', 'team-shop')).toBe('admin'));
  await outcome('shop', 'Cancelled');
  await outlast('alone', '9s');
  await stays('shop', waiting);
  expect((await cluster.admin.get(POD, 'web', 'team-shop')).metadata.uid).toBe(pod.metadata.uid);
  expect(Object.keys((await namespaceOf('shop')).metadata.labels)).not.toContain(Label.pendingDeletion);
  expect(await outcome('alone', 'Deleted')).toMatchObject({ deleteAfter: expect.stringMatching(/Z$/) });
});

test("what waits is shown, charged and guarded, and the archive's manifest undoes it", async () => {
  const worker = await cluster.startWorker();
  await cluster.readyTeam('root', { pods: 1, budget: { pods: 5 } });
  const waiting = await deleted('wait', { parent: 'root', deletionGrace: '7d' });
  const until = waiting.metadata.annotations[Annotation.deleteAfter];
  await cluster.admin.create(TEAMSPACE, team('next', { parent: 'root' }));
  await cluster.reaches('next', 'OverBudget');
  const [list, doctor, metrics] = await Promise.all([
    cluster.cli(['archive', 'list']),
    cluster.cli(['doctor']),
    worker.probe('/metrics'),
  ]);
  expect(list.stdout).toContain(`Scheduled for ${until}`);
  expect(doctor.stdout).toMatch(
    new RegExp(`note +deletions +Namespace team-wait is deleted at ${until}[^]*pass +namespaces`),
  );
  expect(metrics.text).toContain(
    `delete_after_timestamp_seconds{team="wait",namespace="team-wait"} ${Date.parse(until) / 1000}`,
  );

  await cluster.readyTeam('live');
  const mark = `${Label.pendingDeletion}=${(await namespaceOf('live')).metadata.uid}.1`;
  for (const namespace of ['team-wait', 'team-live'])
    await cluster.must(`-n ${namespace} create rolebinding own --clusterrole=cluster-admin --user=lead`.split(' '));
  const dry = '--dry-run=server --overwrite';
  for (const [command, message] of [
    [`annotate namespace team-wait ${Annotation.deleteAfter}=2099-01-01T00:00:00Z ${dry} --as=lead`, /manages/],
    [`annotate namespace team-wait ${Annotation.deleteAfter}- ${dry} --as=lead`, /manages/],
    [`annotate namespace team-live ${Annotation.deleteAfter}=2020-01-01T00:00:00Z ${dry} --as=lead`, /manages/],
    ['delete quota team-quota -n team-wait --dry-run=server --as=lead', /manages/],
    [`label namespace team-live ${mark} ${dry}`, /Only the worker marks/],
    [`delete namespace team-live --dry-run=server --as=${WORKER_USER}`, /only one that it has marked/],
  ])
    await eventually(() => refused(command, message));

  await cluster.must(['apply', '-f', '-'], (await cluster.cli(['archive', 'restore', 'wait'])).stdout);
  await cluster.reaches('wait');
  await stays('wait', waiting);
});

test('only the very namespace that the worker marked is deleted, and only when nothing holds it off', async () => {
  await cluster.startWorker();
  const names = ['cancelled', 'postponed', 'stalled', 'suspended', 'expired'];
  const waiting = await Promise.all([
    ...names.map((name) => deleted(name, { deletionGrace: '10s' })),
    deleted('hastened', { deletionGrace: '7d' }),
  ]);
  const move = (name, time) =>
    cluster.edit(NAMESPACE, `team-${name}`, { metadata: { annotations: { [Annotation.deleteAfter]: time } } });
  const { labels, annotations } = waiting[0].metadata;
  const [copy] = await Promise.all([
    cluster.admin.create(
      NAMESPACE,
      core('Namespace', 'team-copy', { labels: { ...labels, [Label.namespaceName]: undefined }, annotations }),
    ),
    move('cancelled', null),
    move('postponed', inSeconds(3600)),
    move('hastened', inSeconds(-3600)),
    cluster.admin.create(TEAMSPACE, team('stalled', { className: 'missing' })),
    cluster.admin.create(TEAMSPACE, team('suspended', { suspend: true })),
    cluster.admin.create(TEAMSPACE, team('expired', { expiresAt: inSeconds(-60) })),
  ]);
  await outlast('marker', '10s');
  await terminates('expired');
  for (const [index, name] of [...names, 'hastened'].entries())
    if (name !== 'expired') await stays(name, waiting[index]);
  await stays('copy', copy);
  await outcome('cancelled', 'Cancelled');

  await cluster.editTeam('suspended', { suspend: null });
  await cluster.reaches('suspended');
  await stays('suspended', waiting[3]);
  await cluster.remove(TEAMSPACE, 'stalled');
  await cluster.event('team-stalled', 'DeletionOverdue');
  await stays('stalled', waiting[2]);
  await move('postponed', inSeconds(-3600));
  await cluster.event('team-postponed', 'DeletionOverdue');
  await stays('postponed', waiting[1]);
});

test('a starting worker gives an overdue namespace a further hour', async () => {
  const worker = await cluster.spawnWorker();
  const waiting = await deleted('overdue', { deletionGrace: '8s' });
  await worker.stop('SIGKILL');
  const due = Date.parse(waiting.metadata.annotations[Annotation.deleteAfter]);
  await eventually(() => expect(Date.now()).toBeGreaterThan(due + 1000));
  await cluster.startWorker();
  await cluster.event('team-overdue', 'DeletionOverdue', /archive restore overdue/);
  await stays('overdue', waiting);
  expect(Date.parse((await outcome('overdue', 'Scheduled')).deleteAfter)).toBeGreaterThan(due + 3600_000);
});

test.each([
  ['the undo', 'DELETE', 'Cancelled'],
  ['the deadline', 'UPDATE', 'Deleted'],
])('when %s wins the race, the other has no effect', async (_, slow, end) => {
  await cluster.startWorker();
  const name = `race-${slow.toLowerCase()}`;
  let [arrived, release] = [];
  const [held, released] = [
    new Promise((resolve) => (arrived = resolve)),
    new Promise((resolve) => (release = resolve)),
  ];
  const waiting = await deleted(name, { deletionGrace: '9s' });
  const options = {
    rules: [rule(NAMESPACE, ['DELETE', 'UPDATE'])],
    namespaceSelector: { matchLabels: { [Label.team]: name } },
  };
  let letDeleteGo;
  const undoArrived = new Promise((resolve) => (letDeleteGo = resolve));
  const webhook = await startWebhook(cluster.local, options, async ({ operation, userInfo }) => {
    if (userInfo.username !== WORKER_USER) return allow;
    (operation === 'DELETE' ? arrived : letDeleteGo)();
    await (operation === slow ? released : undoArrived);
    return allow;
  });
  await held;
  await cluster.admin.create(TEAMSPACE, team(name));
  await (slow === 'DELETE' ? cluster.reaches(name) : terminates(name));
  release();
  await outcome(name, end);
  await webhook.stop();
  if (slow === 'DELETE') await stays(name, waiting);
  else expect((await cluster.reaches(name)).status.namespaceUID).not.toBe(waiting.metadata.uid);
});

test('a grace that the worker has not confirmed yet loses nothing, whether it was added or removed', async () => {
  await cluster.provision(team('added'), team('removed', { deletionGrace: '7d' }), team('orphaned'));
  await Promise.all(['added', 'orphaned'].map((name) => cluster.editTeam(name, { deletionGrace: '7d' })));
  await cluster.editTeam('removed', { deletionGrace: null });
  await refused('delete teamspace added --cascade=foreground', /not confirmed Retain or the grace/);
  await refused('delete teamspace removed --cascade=orphan', /set deletionPolicy Retain/);
  await cluster.remove(TEAMSPACE, 'added');
  await cluster.remove(TEAMSPACE, 'removed', undefined, 'Foreground');
  await refused('delete teamspace removed --cascade=orphan', /set deletionPolicy Retain/);
  await cluster.remove(TEAMSPACE, 'orphaned', undefined, 'Orphan');
  await cluster.startWorker();
  await Promise.all([outcome('added', 'Scheduled'), outcome('removed', 'Scheduled'), outcome('orphaned', 'Retained')]);
  for (const name of ['added', 'removed', 'orphaned'])
    await eventually(async () => expect((await namespaceOf(name)).metadata).not.toHaveProperty('ownerReferences'));
});

test("what a class has given stays, until the team's own field says otherwise", async () => {
  await cluster.startWorker();
  const given = {
    kept: { deletionPolicy: 'Retain' },
    guarded: { deletionPolicy: 'Forbid' },
    slow: { deletionGrace: '7d' },
  };
  const inForce = async (name, reason?) => {
    const { deletionPolicy, deletionGrace } = (await cluster.reaches(name, reason)).status;
    return [deletionPolicy, deletionGrace, (await namespaceOf(name)).metadata.ownerReferences?.length].join();
  };
  const all = (reason?) => Promise.all(Object.keys(given).map((name) => inForce(name, reason)));
  const expected = ['Retain,,', 'Forbid,,', 'Delete,7d,'];
  for (const [name, defaults] of Object.entries(given)) {
    await cluster.admin.create(TEAMSPACE_CLASS, teamClass(name, { defaults }));
    await cluster.readyTeam(name, { className: name });
  }
  expect(await all()).toEqual(expected);
  await refused('delete teamspace guarded', /Forbid/);
  await refused('delete namespace team-guarded', /Forbid/);
  await cluster.editTeam('guarded', { expiresAt: inSeconds(3600) });
  expect(condition(await cluster.reaches('guarded', 'InvalidSpec')).message).toMatch(/expiresAt.*Forbid/);
  await cluster.editTeam('guarded', { expiresAt: null });

  for (const name of Object.keys(given)) {
    await cluster.edit(TEAMSPACE_CLASS, name, {
      spec: { defaults: { deletionPolicy: null, deletionGrace: '1s', memory: '1Gi' } },
    });
    await cluster.sees(RESOURCE_QUOTA, 'team-quota', `team-${name}`, { spec: { hard: { 'requests.memory': '1Gi' } } });
  }
  expect(await all()).toEqual(expected);
  await Promise.all(Object.keys(given).map((name) => cluster.remove(TEAMSPACE_CLASS, name)));
  expect(await all('ClassNotFound')).toEqual(expected);
  await Promise.all(Object.keys(given).map((name) => cluster.editTeam(name, { className: null })));
  expect(await all()).toEqual(expected);
  await Promise.all(
    Object.keys(given).map((name) => cluster.editTeam(name, { deletionPolicy: 'Delete', deletionGrace: '0s' })),
  );
  expect(await all()).toEqual(Array(3).fill('Delete,,1'));
});

test('a foreground delete waits for Retain to be confirmed, if the team was about to get its namespace', async () => {
  await cluster.admin.create(TEAMSPACE, team('early', { className: 'late' }));
  await cluster.reconcile();
  await cluster.editTeam('early', { deletionPolicy: 'Retain' });
  await refused('delete teamspace early --cascade=foreground', /not confirmed Retain/);
});

test('a team that comes back with its status undoes too, and the archive knows what went while no worker ran', async () => {
  await cluster.provision(...['backed-up', 'by-hand'].map((name) => team(name, { deletionGrace: '7d' })));
  const { status } = await cluster.admin.get(TEAMSPACE, 'backed-up');
  for (const name of ['backed-up', 'by-hand']) await cluster.remove(TEAMSPACE, name);
  await cluster.reconcile();
  await cluster.admin.create(TEAMSPACE, team('backed-up'));
  await cluster.edit(TEAMSPACE, { name: 'backed-up', subresource: 'status' }, { status });
  await cluster.reconcile();
  await outcome('backed-up', 'Cancelled');
  await cluster.remove(NAMESPACE, 'team-by-hand');
  await outcome('by-hand', 'Deleted');
});
