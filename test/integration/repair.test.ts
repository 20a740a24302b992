import { describe, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { LIMIT_RANGE, NAMESPACE, NETWORK_POLICY, POD, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { counted } from '../support/budget.js';
import { useCluster } from '../support/cluster.js';
import { condition, core, grant, HOLD, plainPod, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ auditLog: true });

const LABEL = 'platform.labhub.io/teamspace';
const SPEC = {
  members: [user('dev', 'edit')],
  network: { isolation: 'Full' },
  podSecurity: 'baseline',
  namespaceMetadata: { labels: { tier: 'gold' } },
};
const SCOPE = { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values: ['none'] }] };
const everyone = { apiGroup: 'rbac.authorization.k8s.io', kind: 'Group', name: 'system:authenticated' };

const LIMITS = [
  [RESOURCE_QUOTA, 'team-quota'],
  [LIMIT_RANGE, 'team-limits'],
  [NETWORK_POLICY, 'team-isolation'],
];

const TAMPERING = [
  ['a scope that switches the quota off', RESOURCE_QUOTA, 'team-quota', { spec: { scopeSelector: SCOPE } }],
  ['an extra quota key', RESOURCE_QUOTA, 'team-quota', { spec: { hard: { 'requests.nvidia.com/gpu': '1' } } }],
  ['a removed quota key', RESOURCE_QUOTA, 'team-quota', { spec: { hard: { pods: null } } }],
  [
    'a removed label and an added key at once',
    RESOURCE_QUOTA,
    'team-quota',
    { metadata: { labels: null }, spec: { hard: { secrets: '0' } } },
  ],
  [
    'a maximum in the limits',
    LIMIT_RANGE,
    'team-limits',
    [{ op: 'add', path: '/spec/limits/0/max', value: { cpu: '1' } }],
  ],
  ['an allow-all rule', NETWORK_POLICY, 'team-isolation', [{ op: 'add', path: '/spec/ingress/-', value: {} }]],
  [
    'a selector that matches no pod',
    NETWORK_POLICY,
    'team-isolation',
    { spec: { podSelector: { matchLabels: { a: 'b' } } } },
  ],
  ['an added subject', ROLE_BINDING, 'team-edit', [{ op: 'add', path: '/subjects/-', value: everyone }]],
  ['replaced subjects', ROLE_BINDING, 'team-edit', { subjects: [everyone] }],
  ["a binding's removed label", ROLE_BINDING, 'team-edit', { metadata: { labels: null } }],
  ["the namespace's removed labels", NAMESPACE, undefined, { metadata: { labels: null } }],
  ["the namespace's removed owner", NAMESPACE, undefined, { metadata: { ownerReferences: null } }],
];

const essence = ({ metadata: { uid, labels, ownerReferences }, spec, subjects }) => ({
  uid,
  // It has no effect beside a Pod Security level, and is not put back there.
  labels: { ...labels, 'platform.labhub.io/node-access': undefined },
  ownerReferences,
  spec,
  subjects,
});

/** Changes the object, and gives a check that it is as it was. */
async function tamper(name, [, kind, child, change]) {
  const address = child ? { name: child, namespace: `team-${name}` } : { name: `team-${name}` };
  const read = async () => essence(await cluster.admin.get(kind, address.name, address.namespace));
  const before = await read();
  expect(essence(await cluster.edit(kind, address, change))).not.toEqual(before);
  return () => eventually(async () => expect(await read()).toEqual(before));
}

describe('repair', () => {
  test('undoes each kind of change while the worker runs, and in one pass if it was down', async () => {
    const worker = await cluster.startWorker();
    await Promise.all(
      TAMPERING.map(async (tampering, index) => {
        await cluster.readyTeam(`live-${index}`, SPEC);
        await (
          await tamper(`live-${index}`, tampering)
        )();
      }),
    );
    await cluster.event('live-0', 'Repaired', /spec.scopeSelector had been changed by someone/);
    await cluster.event('live-7', 'Repaired', /subjects had been changed by someone/);

    await worker.stop();
    const checks = await Promise.all(TAMPERING.map((tampering, index) => tamper(`live-${index}`, tampering)));
    expect((await cluster.reconcile()).code).toBe(0);
    await Promise.all(checks.map((check) => check()));
  });

  test('replaces an object whose immutable field is wrong', async () => {
    await cluster.provision(team('immutable', SPEC));
    const namespace = 'team-immutable';
    await cluster.remove(RESOURCE_QUOTA, 'team-quota', namespace);
    await cluster.remove(ROLE_BINDING, 'team-edit', namespace);
    await cluster.must(['-n', namespace, 'create', 'quota', 'team-quota', '--hard=pods=9', '--scopes=BestEffort']);
    await cluster.must([
      '-n',
      namespace,
      'create',
      'rolebinding',
      'team-edit',
      '--clusterrole=cluster-admin',
      '--user=dev',
    ]);
    expect((await cluster.reconcile()).code).toBe(0);
    expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace)).spec).toEqual({
      hard: { pods: '4', 'requests.cpu': '1' },
    });
    expect((await cluster.admin.get(ROLE_BINDING, 'team-edit', namespace)).roleRef.name).toBe('edit');
  });

  test("leaves other people's labels, annotations, finalizers and objects alone", async () => {
    await cluster.provision(team('shared', SPEC));
    const namespace = 'team-shared';
    const theirs = { labels: { theirs: 'yes' }, annotations: { theirs: 'yes' }, finalizers: [HOLD] };
    await cluster.edit(NAMESPACE, namespace, { metadata: theirs });
    await cluster.edit(RESOURCE_QUOTA, { name: 'team-quota', namespace }, { metadata: theirs });
    const copy = core(
      'ResourceQuota',
      'copy',
      { namespace, labels: { [LABEL]: 'shared' } },
      { spec: { hard: { secrets: '5' } } },
    );
    await cluster.admin.create(RESOURCE_QUOTA, copy);
    expect((await cluster.reconcile()).code).toBe(0);
    expect(await cluster.admin.get(NAMESPACE, namespace)).toMatchObject({ metadata: theirs });
    expect(await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace)).toMatchObject({ metadata: theirs });
    expect(await cluster.admin.get(RESOURCE_QUOTA, 'copy', namespace)).toMatchObject(copy);
  });

  test('takes away what leaves the spec', async () => {
    await cluster.startWorker();
    const namespaceMetadata = { labels: { constructor: 'x' }, annotations: { contact: 'x' } };
    await cluster.readyTeam('shrinks', { ...SPEC, memory: '1Gi', quota: { secrets: 3 }, namespaceMetadata });
    await cluster.edit(TEAMSPACE, 'shrinks', [{ op: 'replace', path: '/spec', value: { pods: 4 } }]);
    await cluster.reaches('shrinks');
    const namespace = 'team-shrinks';
    const { metadata } = await cluster.admin.get(NAMESPACE, namespace);
    expect(Object.keys(metadata.labels).sort()).toEqual([
      'kubernetes.io/metadata.name',
      'platform.labhub.io/node-access',
      LABEL,
    ]);
    expect(Object.keys(metadata.annotations)).toEqual(['platform.labhub.io/lifecycle', 'platform.labhub.io/origin']);
    expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace)).spec.hard).toEqual({
      pods: '4',
      'requests.cpu': '1',
    });
    expect([
      await cluster.admin.list(ROLE_BINDING, { namespace }),
      await cluster.admin.list(NETWORK_POLICY, { namespace }),
    ]).toEqual([[], []]);
  });

  test('takes away what leaves the spec from objects that were deleted and put back', async () => {
    await cluster.startWorker();
    const namespace = 'team-reborn';
    const [stays, leaves] = ['stays', 'leaves'].map((name) => user(name, 'edit'));
    const allowFrom = [{ namespace: 'stays' }, { namespace: 'leaves' }];
    const network = { isolation: 'Full', allowFrom };
    await cluster.readyTeam('reborn', { quota: { secrets: 3 }, members: [stays, leaves], network });
    await cluster.admin.create(TEAMSPACE_GRANT, grant('reborn', 'reborn', { quota: { pods: 9 } }));
    await cluster.reaches('reborn', 'Applied', TEAMSPACE_GRANT);
    const children = [
      [RESOURCE_QUOTA, 'team-quota'],
      [ROLE_BINDING, 'team-edit'],
      [NETWORK_POLICY, 'team-isolation'],
    ];
    const created = expect.arrayContaining([expect.objectContaining({ manager: 'teamspace', operation: 'Update' })]);
    for (const [kind, name] of children) {
      await cluster.remove(kind, name, namespace);
      await cluster.sees(kind, name, namespace, { metadata: { managedFields: created } });
    }
    const read = () => Promise.all(children.map(([kind, name]) => cluster.admin.get(kind, name, namespace)));
    expect((await read())[0].metadata.annotations).toBeDefined();

    await cluster.remove(TEAMSPACE_GRANT, 'reborn');
    await cluster.gone(TEAMSPACE_GRANT, 'reborn');
    const narrower = { isolation: 'Ingress', allowFrom: allowFrom.slice(0, 1) };
    await cluster.editTeam('reborn', { quota: null, members: [stays], network: narrower });
    await cluster.reaches('reborn');
    const [quota, binding, policy] = await read();
    expect([quota.spec.hard, quota.metadata.annotations]).toEqual([{ pods: '4', 'requests.cpu': '1' }, undefined]);
    expect(binding.subjects.map(({ name }) => name)).toEqual(['stays']);
    expect(policy.spec).toEqual({
      podSelector: {},
      policyTypes: ['Ingress'],
      ingress: [
        { from: [{ podSelector: {} }] },
        { from: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'stays' } } }] },
      ],
    });
  });

  test('puts back each deleted limit as declared, without what others had added, and says so', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('stripped', SPEC);
    const namespace = 'team-stripped';
    for (const [kind, name] of LIMITS) {
      const { spec } = await cluster.admin.get(kind, name, namespace);
      await cluster.edit(kind, { name, namespace }, { metadata: { annotations: { theirs: 'yes' } } });
      await cluster.remove(kind, name, namespace);
      await cluster.event('stripped', 'Repaired', new RegExp(`${name} back: it had been deleted`));
      const { metadata, ...back } = await cluster.admin.get(kind, name, namespace);
      expect([back.spec, metadata.labels, metadata.annotations]).toEqual([spec, { [LABEL]: 'stripped' }, undefined]);
    }
  });

  test('lowers a raised quota with a patch, and still follows the spec afterwards', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('raised', { quota: { secrets: 3 } });
    const address = { name: 'team-quota', namespace: 'team-raised' };
    const read = () => cluster.admin.get(RESOURCE_QUOTA, address.name, address.namespace);
    // An edit that finds the team busy takes the plan, which applies.
    await eventually(async () => {
      await cluster.edit(RESOURCE_QUOTA, address, { spec: { hard: { pods: '999', secrets: null } } });
      await cluster.sees(RESOURCE_QUOTA, address.name, address.namespace, {
        spec: { hard: { pods: '4', secrets: '3' } },
      });
      const patched = expect.objectContaining({ manager: 'teamspace', operation: 'Update' });
      expect((await read()).metadata.managedFields).toContainEqual(patched);
    });
    await cluster.event('raised', 'Repaired', /spec.hard.pods.* had been changed by someone/);

    await cluster.editTeam('raised', { pods: 6, quota: null });
    await cluster.reaches('raised');
    expect((await read()).spec.hard).toEqual({ pods: '6', 'requests.cpu': '1' });
  });

  test('leaves deleted limits away while the team is suspended, and does not bring back a changed one', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('still', SPEC);
    await cluster.editTeam('still', { suspend: true });
    await cluster.reaches('still', 'Suspended');
    const namespace = 'team-still';
    await cluster.edit(RESOURCE_QUOTA, { name: 'team-quota', namespace }, { spec: { hard: { pods: '999' } } });
    await cluster.sees(TEAMSPACE, 'still', undefined, { status: { hard: { pods: '999' } } });
    for (const [kind, name] of LIMITS) await cluster.remove(kind, name, namespace);
    await cluster.readyTeam('marker-of-still');
    for (const [kind] of LIMITS) expect(await cluster.admin.list(kind, { namespace })).toEqual([]);

    await cluster.editTeam('still', { suspend: null });
    await cluster.reaches('still');
    expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace)).spec.hard.pods).toBe('4');
  });

  test('puts back a quota that lost its label, though there is no room for another', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('full', { quota: { resourcequotas: 1 } });
    await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-full', { status: { used: { resourcequotas: '1' } } });
    const change = { metadata: { labels: null }, spec: { hard: { pods: '999' } } };
    await (
      await tamper('full', ['', RESOURCE_QUOTA, 'team-quota', change])
    )();
  });

  test('makes a deleted namespace again, says what held it up, and warns that it is empty', async () => {
    await cluster.startWorker();
    const { status } = await cluster.readyTeam('razed');
    await cluster.edit(NAMESPACE, 'team-razed', { metadata: { finalizers: [HOLD] } });
    await cluster.remove(NAMESPACE, 'team-razed');
    expect(condition(await cluster.reaches('razed', 'NamespaceTerminating')).message).toContain(HOLD);
    await cluster.edit(NAMESPACE, 'team-razed', { metadata: { finalizers: null } });
    expect((await cluster.reaches('razed')).status.namespaceUID).not.toBe(status.namespaceUID);
    expect((await cluster.event('razed', 'NamespaceRecreated', /contents are gone/)).type).toBe('Warning');
  });
});

test('a new team takes five writes, a repair one, and an idle team none, however its quantities are spelt', async () => {
  await cluster.startWorker();
  const writesFor = (name) =>
    cluster
      .writes()
      .filter(({ objectRef }) => [objectRef.name, objectRef.namespace].some((part) => part?.endsWith(name)));
  const namespace = 'team-spelt';
  await cluster.readyTeam('spelt', {
    cpu: '0.5',
    memory: '1024Mi',
    quota: { 'limits.cpu': '1e1', 'requests.storage': '1.5Gi', secrets: 1000 },
  });
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', namespace, { status: { hard: { 'requests.cpu': '500m' } } });
  await eventually(() => expect(writesFor('spelt')).toHaveLength(5));

  // Each edit wakes the team. The repair comes last, so any write for the edits would be in the log before it.
  await cluster.edit(TEAMSPACE, 'spelt', { metadata: { labels: { woken: 'yes' } } });
  await cluster.edit(NAMESPACE, namespace, { metadata: { labels: { woken: 'yes' } } });
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', namespace);
  await cluster.event('spelt', 'Repaired');
  await cluster.readyTeam('marker');
  expect(
    writesFor('spelt')
      .slice(5)
      .map(({ objectRef }) => objectRef.name),
  ).toEqual(['team-quota']);
});

test('as many plain pods as the quota allows are admitted, and no more', async () => {
  await cluster.startWorker();
  const quota = {
    'limits.cpu': '700m',
    'limits.memory': '1G',
    'requests.ephemeral-storage': '1Gi',
    'limits.ephemeral-storage': '2Gi',
  };
  await cluster.readyTeam('plain', { pods: 3, cpu: '200m', memory: '100Mi', quota });
  await counted(cluster, 'team-plain');
  await eventually(() => cluster.must(['-n', 'team-plain', 'run', 'first', '--image=localhost/none']));
  for (const name of ['second', 'third']) await cluster.admin.create(POD, plainPod(name, 'team-plain'));
  await expect(cluster.admin.create(POD, plainPod('fourth', 'team-plain'))).rejects.toThrow('exceeded quota');
});

test('an apply that names resourceVersion 1 creates an object, and never takes one over', async () => {
  const apply = () => cluster.admin.apply(NAMESPACE, core('Namespace', 'only-once', { resourceVersion: '1' }));
  expect((await apply()).metadata.name).toBe('only-once');
  await expect(apply()).rejects.toMatchObject({ status: 409 });
});

test('one pass exits 1, and names the team that is not Ready', async () => {
  await cluster.admin.create(TEAMSPACE, team('lost', { className: 'missing' }));
  expect(await cluster.reconcile()).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('TeamSpace lost: ClassNotFound'),
  });
});
