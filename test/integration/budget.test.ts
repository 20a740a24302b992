/** No write of the worker's takes the sum over. */
import { expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { LEASE, NAMESPACE, POD, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { counted, fill, watchSum } from '../support/budget.js';
import { useCluster } from '../support/cluster.js';
import { claim, condition, HOLD, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster();
const hardOf = async (name) => (await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', `team-${name}`))?.spec.hard;
const allocated = (name, pods) =>
  cluster.sees(TEAMSPACE, name, undefined, { status: { budget: { allocated: { pods: String(pods) } } } }, 60_000);
const lacks = (name, message) =>
  eventually(async () => expect(condition(await cluster.reaches(name, 'OverBudget')).message).toMatch(message));
const release = (name, namespace) => cluster.edit(POD, { name, namespace }, { metadata: { finalizers: null } });

test('forty children are created at once where ten fit, and the leader is killed meanwhile', async () => {
  const leader = cluster.launch();
  await leader.logged(/^reconciling teamspaces/);
  await cluster.launch().logged(/standing by/);
  await cluster.readyTeam('many', { pods: 1, budget: { pods: 31 } });
  const sum = await watchSum(cluster, 'many');
  const names = Array.from({ length: 40 }, (_, index) => `many-${10 + index}`);
  const creating = Promise.all(
    names.map((name) => cluster.admin.create(TEAMSPACE, team(name, { parent: 'many', pods: 3 }))),
  );
  await eventually(async () =>
    expect(await cluster.admin.list(NAMESPACE, { labelSelector: 'platform.labhub.io/parent=many' })).not.toEqual([]),
  );
  await leader.stop('SIGKILL');
  // The standby need not wait for the Lease to run out.
  await cluster.edit(LEASE, { name: 'teamspace', namespace: 'teamspace-system' }, { spec: { holderIdentity: '' } });
  await creating;

  const settled = (waiting) =>
    eventually(async () => {
      const children = (await cluster.admin.list(TEAMSPACE)).filter(({ spec }) => spec.parent === 'many');
      const ready = children.filter((child) => condition(child)?.status === 'True');
      const rest = children.filter((child) =>
        /pods: it needs 3 more, and 0 of 31 is free/.test(condition(child)?.message),
      );
      expect([ready.length, rest.length]).toEqual([10, waiting]);
      const age = ({ metadata }) => metadata.creationTimestamp + metadata.name;
      return [ready, rest].map((teams) =>
        teams.toSorted((a, b) => (age(a) < age(b) ? -1 : 1)).map(({ metadata }) => metadata.name),
      );
    }, 60_000);
  const [[leaving], [oldest]] = await settled(30);

  await cluster.edit(NAMESPACE, `team-${leaving}`, { metadata: { finalizers: [HOLD] } });
  await cluster.remove(TEAMSPACE, leaving);
  await cluster.sees(
    NAMESPACE,
    `team-${leaving}`,
    undefined,
    { spec: expect.not.objectContaining({ finalizers: ['kubernetes'] }) },
    60_000,
  );
  expect(await hardOf(oldest)).toBeUndefined();
  await cluster.edit(NAMESPACE, `team-${leaving}`, { metadata: { finalizers: null } });
  await cluster.reaches(oldest);
  await settled(29);
  expect(await sum.stop()).toBe(31);
});

test('a share that is lowered under running pods is handed on only as they go', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('move', { pods: 1, budget: { pods: 9 } });
  await Promise.all([
    cluster.readyTeam('move-a', { parent: 'move', pods: 6 }),
    cluster.readyTeam('move-b', { parent: 'move', pods: 2 }),
  ]);
  const sum = await watchSum(cluster, 'move');
  const pods = await fill(cluster, 'team-move-a');
  expect(pods).toHaveLength(6);

  await Promise.all([cluster.editTeam('move-a', { pods: 2 }), cluster.editTeam('move-b', { pods: 6 })]);
  await cluster.reaches('move-a');
  await lacks('move-b', /needs 4 more, and 0 of 9 is free/);
  for (const name of pods.splice(0, 3)) await cluster.remove(POD, name, 'team-move-a');
  await lacks('move-b', /needs 4 more, and 3 of 9 is free/);
  expect((await hardOf('move-b')).pods).toBe('2');
  await cluster.remove(POD, pods[0], 'team-move-a');
  await cluster.reaches('move-b');
  await counted(cluster, 'team-move-b');
  expect(await fill(cluster, 'team-move-b')).toHaveLength(6);
  expect(await sum.stop()).toBe(9);
});

test('a share moves back and forth while pods are being created in both namespaces', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('race', { pods: 1, budget: { pods: 11 } });
  let [from, to] = ['race-a', 'race-b'];
  await Promise.all([
    cluster.readyTeam(from, { parent: 'race', pods: 9 }),
    cluster.readyTeam(to, { parent: 'race', pods: 1 }),
  ]);
  const podsOf = async (name) => (await cluster.admin.list(POD, { namespace: `team-${name}` })).length;
  for (let round = 0; round < 3; round++, [from, to] = [to, from]) {
    await Promise.all([
      cluster.editTeam(from, { pods: 1 }),
      cluster.editTeam(to, { pods: 9 }),
      fill(cluster, `team-${from}`),
    ]);
    await cluster.reaches(from);
    const running = await podsOf(from);
    await cluster.reaches(to, running > 1 ? 'OverBudget' : 'Applied');
    await counted(cluster, `team-${to}`);
    await fill(cluster, `team-${to}`);
    expect(running + (await podsOf(to))).toBeLessThanOrEqual(10);
    await Promise.all([from, to].map((name) => cluster.must(['delete', 'pods', '--all', '-n', `team-${name}`])));
    await cluster.reaches(to);
  }
});

test('a deleted claim stays charged while a finalizer holds its pods', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('held', { pods: 1, budget: { pods: 4 }, claims: { max: 5, defaults: { pods: 3 } } });
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('first', 'team-held'));
  await cluster.reaches('first', 'Applied', TEAMSPACE_CLAIM, 'team-held');
  const pods = await fill(cluster, 'team-held--first', { finalizers: [HOLD] });
  await cluster.remove(TEAMSPACE_CLAIM, 'first', 'team-held');
  await cluster.gone(TEAMSPACE, 'held--first');
  await cluster.sees(POD, pods[0], 'team-held--first', { metadata: { deletionTimestamp: expect.any(String) } });

  await cluster.admin.create(TEAMSPACE_CLAIM, claim('second', 'team-held'));
  await cluster.reaches('second', 'OverBudget', TEAMSPACE_CLAIM, 'team-held');
  expect(await cluster.admin.get(NAMESPACE, 'team-held--second')).toBeUndefined();
  for (const name of pods) await release(name, 'team-held--first');
  await cluster.reaches('second', 'Applied', TEAMSPACE_CLAIM, 'team-held');
  expect(await cluster.admin.get(NAMESPACE, 'team-held--first')).toBeUndefined();
});

test('claiming again and again with the controller manager paused gives no more than the budget', async () => {
  await cluster.startWorker();
  const members = [user('ann', 'edit')];
  await cluster.readyTeam('paused', {
    pods: 1,
    members,
    budget: { pods: 5 },
    claims: { max: 9, defaults: { pods: 2 } },
  });
  await cluster.local.plane.withControllerManagerPaused(async () => {
    for (const name of ['a', 'b']) {
      const namespace = `team-paused--${name}`;
      await cluster.admin.create(TEAMSPACE_CLAIM, claim(name, 'team-paused'));
      await cluster.sees(ROLE_BINDING, 'team-edit', namespace);
      // With access comes a quota that refuses everything until Kubernetes has counted it.
      await cluster.must(['create', 'serviceaccount', 'default', '-n', namespace, '--as=ann']);
      const run = await cluster.kubectl(['run', 'pod', '--image=localhost/none', '-n', namespace, '--as=ann']);
      expect(run.stderr).toContain('status unknown for quota');
      await cluster.reaches(name, 'Provisioning', TEAMSPACE_CLAIM, 'team-paused');
      await cluster.remove(TEAMSPACE_CLAIM, name, 'team-paused');
      await cluster.gone(TEAMSPACE, `paused--${name}`);
    }
    await cluster.admin.create(TEAMSPACE_CLAIM, claim('c', 'team-paused'));
    await cluster.reaches('c', 'OverBudget', TEAMSPACE_CLAIM, 'team-paused');
  });
  await cluster.reaches('c', 'Applied', TEAMSPACE_CLAIM, 'team-paused');

  await cluster.local.plane.withControllerManagerPaused(async () => {
    await cluster.edit(TEAMSPACE_CLAIM, { name: 'c', namespace: 'team-paused' }, { spec: { pods: 1 } });
    await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-paused--c', { spec: { hard: { pods: '1' } } });
    expect(await fill(cluster, 'team-paused--c')).toHaveLength(1);
  });
});

test('a lowered budget shrinks nothing, and a lowering is applied while a raise waits', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('tight', { budget: { pods: 10, 'requests.cpu': 4 } });
  await cluster.readyTeam('tight-a', { parent: 'tight', cpu: '2' });
  await cluster.editTeam('tight', { budget: { pods: 5 } });
  const exceeded = async () => condition(await cluster.reaches('tight'), 'BudgetExceeded')?.message;
  await eventually(async () => expect(await exceeded()).toContain('pods 8/5'));
  expect((await cluster.cli(['verify', 'tight'])).stdout).toContain('pods 8/5');

  await cluster.editTeam('tight-a', { pods: 5, cpu: '1' });
  await lacks('tight-a', /pods: it needs 1 more, and 0 of 5 is free/);
  expect(await hardOf('tight-a')).toEqual({ pods: '4', 'requests.cpu': '1' });
  await cluster.editTeam('tight-a', { pods: 4, cpu: '3' });
  await cluster.reaches('tight-a');

  await cluster.editTeam('tight', { budget: null });
  await eventually(async () => expect(await exceeded()).toBeUndefined());
  await cluster.editTeam('tight-a', { pods: 50 });
  expect((await cluster.reaches('tight-a')).status.share).toBeUndefined();
});

test("a class's budget counts, a key without a limit stalls, and one that fits does not wait", async () => {
  await cluster.startWorker();
  const budget = { pods: 10, 'requests.memory': '4Gi', 'services.loadbalancers': 0 };
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('funded', { defaults: { budget } }));
  await cluster.readyTeam('keys', { className: 'funded', memory: '1Gi' });
  await cluster.admin.create(TEAMSPACE, team('keys-a', { parent: 'keys' }));
  expect(condition(await cluster.reaches('keys-a', 'ShareMissing')).message).toContain('requests.memory');
  await cluster.editTeam('keys-a', { memory: '4Gi' });
  await lacks('keys-a', /requests.memory: it needs 4Gi more, and 3Gi of 4Gi is free/);
  await cluster.readyTeam('keys-b', { parent: 'keys', memory: '1Gi', deletionPolicy: 'Retain' });
  expect((await hardOf('keys-b'))['services.loadbalancers']).toBe('0');
  await allocated('keys', 8);

  // A retained namespace is no longer charged.
  await cluster.remove(TEAMSPACE, 'keys-b');
  await allocated('keys', 4);
  expect(
    (await cluster.admin.get(NAMESPACE, 'team-keys-b')).metadata.labels['platform.labhub.io/parent'],
  ).toBeUndefined();
});

/** Exports a family that fills its budget, in which one more team waits. The copy has another name, as emptying the cluster is slow. */
async function exportFamily(name, waiting) {
  await cluster.startWorker();
  const spec = { pods: 3, parent: name };
  await cluster.readyTeam(name, { pods: 1, budget: { pods: 9 }, claims: { max: 2, defaults: { pods: 2 } } });
  await Promise.all([cluster.readyTeam(`${name}-x`, spec), cluster.readyTeam(`${name}-y`, spec)]);
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr', `team-${name}`));
  await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, `team-${name}`);
  await cluster.admin.create(TEAMSPACE, team(`${name}-${waiting}`, spec));
  await cluster.reaches(`${name}-${waiting}`, 'OverBudget');
  const exported = async (kind) =>
    (await cluster.admin.list(kind))
      .filter(({ metadata }) => new RegExp(`^(team-)?${name}`).test(metadata.namespace ?? metadata.name))
      .map(({ status, metadata: { name, namespace, labels, annotations }, ...rest }) => ({
        ...rest,
        metadata: { name, namespace, labels, annotations },
      }))
      .map((object) => JSON.parse(JSON.stringify(object).replace(new RegExp(`(?<=["-])${name}`, 'g'), `re${name}`)));
  const [teams, ...rest] = await Promise.all([TEAMSPACE, NAMESPACE, RESOURCE_QUOTA, TEAMSPACE_CLAIM].map(exported));
  return { teams, contents: rest.flat() };
}

const restore = (items) => cluster.must(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items });

async function attached(name) {
  for (const suffix of ['', '-x', '-y', '--pr']) await cluster.reaches(name + suffix);
  await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, `team-${name}`);
}

test('restored without UIDs or status, namespaces first, each attaches and the team that waited still waits', async () => {
  const { teams, contents } = await exportFamily('back', 'a');
  const sum = await watchSum(cluster, 'reback');
  await restore([...contents, ...teams]);
  await attached('reback');
  await cluster.reaches('reback-a', 'OverBudget');
  expect(await sum.stop()).toBe(9);
});

test('restored TeamSpaces first, each attaches and the budget holds', async () => {
  const { teams, contents } = await exportFamily('forth', 'z');
  const sum = await watchSum(cluster, 'reforth');
  await restore(teams);
  await cluster.reaches('reforth-z', 'OverBudget');
  await cluster.reaches('reforth');
  await restore(contents);
  await attached('reforth');
  expect(await sum.stop()).toBe(9);
});

test('a namespace that is restored after its place was taken attaches all the same, and the parent says so', async () => {
  const { teams, contents } = await exportFamily('late', 'a');
  await restore(teams);
  await cluster.reaches('relate-y', 'OverBudget');
  await cluster.reaches('relate');
  await restore(contents);
  await attached('relate');
  await eventually(async () =>
    expect(condition(await cluster.reaches('relate'), 'BudgetExceeded')?.message).toContain('pods 12/9'),
  );
});

test('a child that is deleted and applied again stays charged for what terminates', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('again', { pods: 1, budget: { pods: 5 } });
  await cluster.readyTeam('again-a', { parent: 'again' });
  await cluster.edit(NAMESPACE, 'team-again-a', { metadata: { finalizers: [HOLD] } });
  await cluster.remove(TEAMSPACE, 'again-a');
  await cluster.gone(RESOURCE_QUOTA, 'team-quota', 'team-again-a');
  await cluster.admin.create(TEAMSPACE, team('again-a', { parent: 'again' }));
  await cluster.reaches('again-a', 'NamespaceTerminating');
  await cluster.admin.create(TEAMSPACE, team('again-b', { parent: 'again' }));
  await lacks('again-b', /0 of 5 is free/);
});

test('a stalled child that has left is no longer charged', async () => {
  await cluster.startWorker();
  await Promise.all(['from', 'to'].map((name) => cluster.readyTeam(name, { pods: 1, budget: { pods: 5 } })));
  await cluster.readyTeam('from-a', { parent: 'from' });
  await cluster.editTeam('from-a', { parent: 'to', pods: 6 });
  await cluster.reaches('from-a', 'OverBudget');
  await Promise.all([allocated('from', 1), allocated('to', 5)]);
});

test('a child that leaves and returns before its parent has noticed asks anew', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('return', { pods: 1, budget: { pods: 9 } });
  await cluster.readyTeam('return-a', { parent: 'return', pods: 1 });
  const change = (spec) => cluster.editTeam('return-a', spec).then(() => cluster.reaches('return-a'));
  for (const pods of [2, 3]) await change({ pods });
  await cluster.started.pop().stop();
  const status = { name: 'return-a', subresource: 'status' };
  await cluster.edit(TEAMSPACE, status, { status: { share: null } });
  await cluster.startWorker();
  await change({ pods: 4 });
  await allocated('return', 5);
});

test('a member who is removed just before the parent is deleted loses access in every child', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `last-${index}`);
  await cluster.provision(
    team('last', { members: [user('eve', 'admin')] }),
    ...names.map((name) => team(name, { parent: 'last' })),
  );
  await cluster.editTeam('last', { members: null });
  await cluster.remove(TEAMSPACE, 'last');
  await cluster.reconcile();
  await cluster.gone(TEAMSPACE, 'last');
  const bindings = await cluster.admin.list(ROLE_BINDING);
  expect(bindings.filter(({ subjects }) => subjects?.some(({ name }) => name === 'eve'))).toEqual([]);
});
