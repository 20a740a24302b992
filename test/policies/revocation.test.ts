/** Access that was withdrawn ends, and what was tightened holds, whatever state the team is in. */
import { afterEach, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { CLUSTER_ROLE, NAMESPACE, NETWORK_POLICY, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { may, roleOf } from '../support/access.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { condition, core, grant, HOLD, inSeconds, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { allow, deny, rule, startWebhook } from '../support/webhook.js';

const cluster = useCluster({ auditLog: true });
const members = [user('stays', 'admin'), user('leaves', 'admin')];
const withoutLeaver = { members: members.slice(0, 1) };
const holds = (who, namespace, role) =>
  eventually(async () => expect(await roleOf(cluster, who, namespace)).toBe(role));
const onlyOneStays = (namespace) =>
  Promise.all([holds('leaves', namespace, 'none'), holds('stays', namespace, 'admin')]);
const wipe = (name) => cluster.edit(NAMESPACE, name, { metadata: { labels: null, annotations: null } });
const cleanups = [];
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

async function webhook(options, handler) {
  const started = await startWebhook(cluster.local, options, handler);
  cleanups.push(started.stop);
}

/** Takes the worker's right to read one resource away, and gives a function that restores it. */
async function withoutReading(resource, group = '') {
  const { rules } = await cluster.admin.get(CLUSTER_ROLE, 'teamspace');
  const isRead = (verb) => ['get', 'list', 'watch'].includes(verb);
  const set = async (given, allowed) => {
    await cluster.edit(CLUSTER_ROLE, 'teamspace', { rules: given });
    await eventually(async () => expect(await may(cluster, WORKER_USER, 'list', resource, '', group)).toBe(allowed));
  };
  const blind = rules.map((each) =>
    each.resources[0] === resource ? { ...each, verbs: each.verbs.filter((verb) => !isRead(verb)) } : each,
  );
  await set(
    blind.filter(({ verbs }) => verbs.length > 0),
    false,
  );
  cleanups.push(() => set(rules, true));
  return () => set(rules, true);
}

test('an expired team that may not be deleted still loses members, and is still repaired', async () => {
  await cluster.startWorker();
  await webhook({ rules: [rule(TEAMSPACE, ['DELETE'])] }, () => deny('teams are for ever'));
  await cluster.readyTeam('expired', { members, expiresAt: new Date(Date.now() + 10_000).toISOString() });
  expect(condition(await cluster.reaches('expired', 'ApplyFailed')).message).toContain('teams are for ever');
  await cluster.editTeam('expired', withoutLeaver);
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-expired');
  await onlyOneStays('team-expired');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-expired');
});

test.each([
  ['rolebindings', 'rbac.authorization.k8s.io'],
  ['teamspaceclasses', 'platform.labhub.io'],
])('a deletion waits while %s cannot be read, and then revokes', async (name, group) => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass(name, { defaults: { members } }));
  await cluster.admin.create(TEAMSPACE, team(name, { className: name, deletionPolicy: 'Retain' }));
  await cluster.reconcile();
  await holds('leaves', `team-${name}`, 'admin');
  const restore = await withoutReading(name, group);
  await cluster.edit(TEAMSPACE_CLASS, name, { spec: { defaults: withoutLeaver } });
  await cluster.remove(TEAMSPACE, name);
  await cluster.reconcile();
  await cluster.reaches(name, 'ReadFailed');
  await restore();
  await cluster.reconcile();
  await cluster.gone(TEAMSPACE, name);
  await onlyOneStays(`team-${name}`);
});

test('access ends while namespaces cannot be read', async () => {
  await cluster.admin.create(TEAMSPACE, team('unread', { members }));
  await cluster.reconcile();
  await withoutReading('namespaces');
  await cluster.editTeam('unread', withoutLeaver);
  await cluster.reconcile();
  await cluster.reaches('unread', 'ReadFailed');
  await onlyOneStays('team-unread');
});

test('team-<name> that lost all labels and annotations heals by itself', async () => {
  await cluster.admin.create(
    TEAMSPACE,
    team('wiped', { members, deletionPolicy: 'Forbid', podSecurity: 'restricted' }),
  );
  await cluster.reconcile();
  const { labels } = (await cluster.admin.get(NAMESPACE, 'team-wiped')).metadata;
  await wipe('team-wiped');
  await cluster.editTeam('wiped', withoutLeaver);
  await cluster.startWorker();
  await cluster.reaches('wiped');
  await onlyOneStays('team-wiped');
  const { 'platform.labhub.io/node-access': moot, ...declared } = labels;
  expect((await cluster.admin.get(NAMESPACE, 'team-wiped')).metadata.labels).toEqual(declared);
});

test('in an adopted namespace that lost them access ends, and the command in the status mends the rest', async () => {
  await cluster.startWorker();
  await cluster.admin.create(
    NAMESPACE,
    core('Namespace', 'legacy', { annotations: { 'platform.labhub.io/adopt': 'adopter' } }),
  );
  await cluster.readyTeam('adopter', { namespace: 'legacy', members: [...members, user('viewer', 'view')] });
  await wipe('legacy');
  await cluster.editTeam('adopter', withoutLeaver);
  const { message } = condition(await cluster.reaches('adopter', 'NamespaceUnlabelled'));
  await Promise.all([onlyOneStays('legacy'), holds('viewer', 'legacy', 'none')]);
  const grant = [
    'patch',
    'rolebinding/team-admin',
    '--type=json',
    '-p',
    '[{"op":"add","path":"/subjects/-","value":{"kind":"User","name":"x"}}]',
  ];
  expect((await cluster.kubectl([`--as=${WORKER_USER}`, '-n', 'legacy', ...grant])).stderr).toContain(
    'teamspace-confine-worker',
  );
  await cluster.must(message.split('kubectl ')[1].split(' '));
  await cluster.reaches('adopter');
});

test.each([
  ['team-bare', {}],
  ['bare-adopted', { namespace: 'bare-adopted' }],
])('the team of %s can be deleted after that loss, and its removed member goes', async (namespace, spec) => {
  const name = namespace.replace('team-', '');
  await cluster.admin.create(
    NAMESPACE,
    core('Namespace', namespace, { annotations: { 'platform.labhub.io/adopt': name } }),
  );
  await cluster.admin.create(TEAMSPACE, team(name, { ...spec, members }));
  await cluster.reconcile();
  await wipe(namespace);
  await cluster.editTeam(name, withoutLeaver);
  await cluster.remove(TEAMSPACE, name);
  await cluster.reconcile();
  await cluster.gone(TEAMSPACE, name);
  await onlyOneStays(namespace);
});

async function raisedAndDamaged(name, namespace, spec, damage = wipe) {
  const worker = await cluster.startWorker();
  const annotations = { 'platform.labhub.io/adopt': name };
  await cluster.admin.create(NAMESPACE, core('Namespace', namespace, { annotations }));
  await cluster.readyTeam(name, { pods: 2, ...spec });
  await cluster.admin.create(TEAMSPACE_GRANT, grant(name, name, { quota: { pods: 9 }, expiresAt: inSeconds(600) }));
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', namespace, { spec: { hard: { pods: '9' } } });
  await worker.stop();
  await damage(namespace);
}

test.each([
  ['team-raised', {}],
  ['raised-adopted', { namespace: 'raised-adopted' }],
])('a raise ends when the team of %s is deleted after that loss', async (namespace, spec) => {
  const name = namespace.replace('team-', '');
  await raisedAndDamaged(name, namespace, spec);
  await cluster.remove(TEAMSPACE, name);
  await cluster.startWorker();
  if (spec.namespace) {
    const { message } = condition(await cluster.reaches(name, 'NamespaceUnlabelled'));
    await cluster.must(message.split('kubectl ')[1].split(' '));
  }
  await cluster.gone(TEAMSPACE, name);
  expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace)).spec.hard.pods).toBe('2');
  const { labels, annotations } = (await cluster.admin.get(NAMESPACE, namespace)).metadata;
  expect(labels).toEqual({ 'kubernetes.io/metadata.name': namespace, 'platform.labhub.io/retained-from': name });
  expect(Object.keys(annotations)).toEqual(['platform.labhub.io/released-by']);
});

const relabel = (team) => (namespace) =>
  cluster.edit(NAMESPACE, namespace, { metadata: { labels: { 'platform.labhub.io/teamspace': team } } });
const unlabelQuota = (namespace) =>
  cluster.edit(RESOURCE_QUOTA, { name: 'team-quota', namespace }, { metadata: { labels: null } });

test.each([
  ['emptied', { deletionPolicy: 'Retain' }, relabel(''), ['stays']],
  ['mistyped', { deletionPolicy: 'Retain' }, relabel('nobody'), ['stays']],
  ['waiting', { deletionPolicy: 'Delete', deletionGrace: '1h' }, relabel('nobody'), []],
  ['bare-quota', { deletionPolicy: 'Retain' }, unlabelQuota, ['stays']],
])('access and a raise end when %s is deleted after a label was changed by hand', async (name, spec, damage, left) => {
  const namespace = `team-${name}`;
  await raisedAndDamaged(
    name,
    namespace,
    { ...spec, members: [user('stays', 'edit'), user('leaves', 'edit')] },
    damage,
  );
  await cluster.editTeam(name, { members: [user('stays', 'edit')] });
  await cluster.remove(TEAMSPACE, name);
  await cluster.startWorker();
  await cluster.gone(TEAMSPACE, name);
  const bindings = await cluster.admin.list(ROLE_BINDING, { namespace });
  expect(bindings.flatMap(({ subjects = [] }) => subjects.map((subject) => subject.name))).toEqual(left);
  expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace)).spec.hard.pods).toBe('2');
  expect((await cluster.admin.get(NAMESPACE, namespace)).metadata.deletionTimestamp).toBeUndefined();
});

test('a raise ends after that loss on a stalled team that has no record of its settings', async () => {
  await raisedAndDamaged('blank', 'team-blank', {});
  await cluster.editTeam('blank', { className: 'missing' });
  await cluster.edit(TEAMSPACE, { name: 'blank', subresource: 'status' }, { status: { applied: null } });
  await cluster.remove(TEAMSPACE_GRANT, 'blank');
  await cluster.startWorker();
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-blank', { spec: { hard: { pods: '2' } } });
});

test('a class that stalls a team still tightens it', async () => {
  await cluster.startWorker();
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('tight', {}));
  await cluster.readyTeam('above', { className: 'tight', pods: 10 });
  const defaults = { podSecurity: 'restricted', network: { isolation: 'Full', allowTo: [{ cidr: '192.0.2.0/24' }] } };
  await cluster.edit(TEAMSPACE_CLASS, 'tight', { spec: { ceiling: { pods: 5 }, defaults } });
  expect((await cluster.reaches('above', 'ExceedsClass')).status.hard.pods).toBe('10');
  await cluster.sees(NAMESPACE, 'team-above', undefined, {
    metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  });
  const { spec } = await cluster.sees(NETWORK_POLICY, 'team-isolation', 'team-above');
  expect(spec.egress).toContainEqual({ to: [{ ipBlock: { cidr: '192.0.2.0/24' } }] });
});

test("a team restored with no status and no class loses the class's members, and its own that are removed", async () => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('lost', { defaults: withoutLeaver }));
  await cluster.admin.create(TEAMSPACE, team('amnesiac', { className: 'lost', members: members.slice(1) }));
  await cluster.reconcile();
  await cluster.remove(TEAMSPACE_CLASS, 'lost');
  await cluster.edit(TEAMSPACE, { name: 'amnesiac', subresource: 'status' }, { status: null });
  await cluster.reconcile();
  await holds('leaves', 'team-amnesiac', 'admin');
  await holds('stays', 'team-amnesiac', 'none');
  await cluster.editTeam('amnesiac', { members: null });
  await cluster.reconcile();
  await holds('leaves', 'team-amnesiac', 'none');
});

test.each([
  ['fewer', RESOURCE_QUOTA, { op: 'replace', path: '/spec/hard/pods', value: '2' }, 'spec.hard.pods is "2", not "4"'],
  [
    'extra',
    RESOURCE_QUOTA,
    { op: 'add', path: '/spec/hard/secrets', value: '2' },
    'spec.hard.secrets is "2", not unset',
  ],
  [
    'joined',
    ROLE_BINDING,
    { op: 'add', path: '/subjects/-', value: { kind: 'User', name: 'x' } },
    'team-admin, subjects is',
  ],
])(
  'what a webhook changes (%s) is named, is not Ready, and starts no loop of writes',
  async (name, kind, change, field) => {
    await cluster.startWorker();
    const mutate = ({ namespace, object }) =>
      namespace === `team-${name}` && !object.subjects?.some((s) => s.name === 'x') ? [change] : allow;
    await webhook({ rules: [rule(kind)], mutating: true, user: WORKER_USER }, mutate);
    await cluster.admin.create(TEAMSPACE, team(name, { members }));
    expect(condition(await cluster.reaches(name, 'Mutated')).message).toContain(field);
    await cluster.readyTeam(`after-${name}`);
    expect(cluster.writes().filter(({ objectRef }) => objectRef.namespace === `team-${name}`).length).toBeLessThan(12);
    await cleanups.pop()();
    await cluster.editTeam(name, { cpu: '2' });
    await cluster.reaches(name);
  },
);

test('isolation that left the spec, and that a finalizer keeps in force, is not Ready', async () => {
  await cluster.startWorker();
  const address = { name: 'team-isolation', namespace: 'team-pinned' };
  await cluster.readyTeam('pinned', { network: { isolation: 'Full' } });
  await cluster.edit(NETWORK_POLICY, address, { metadata: { finalizers: [HOLD] } });
  await cluster.editTeam('pinned', { network: null });
  expect(condition(await cluster.reaches('pinned', 'Pruning')).message).toContain(HOLD);
  await cluster.edit(NETWORK_POLICY, address, { metadata: { finalizers: null } });
  await cluster.reaches('pinned');
});

test.each([
  ['hasty', 'Delete', ['Retain']],
  ['wavering', 'Retain', ['Delete', 'Retain']],
])(
  'a foreground delete of the %s team is refused until the worker has confirmed Retain',
  async (name, first, changes) => {
    await cluster.provision(team(name, { deletionPolicy: first }));
    for (const deletionPolicy of changes) await cluster.editTeam(name, { deletionPolicy });
    await expect(cluster.remove(TEAMSPACE, name, undefined, 'Foreground')).rejects.toThrow('has not confirmed Retain');
    await cluster.startWorker();
    await cluster.reaches(name);
    await cluster.remove(TEAMSPACE, name, undefined, 'Foreground');
    await cluster.gone(TEAMSPACE, name);
    expect((await cluster.admin.get(NAMESPACE, `team-${name}`)).metadata.deletionTimestamp).toBeUndefined();
  },
);
