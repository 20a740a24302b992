import { beforeAll, expect, test } from '@jest/globals';
import { Annotation } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { yaml } from '../../src/cli/output.js';
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  NAMESPACE,
  POD,
  RESOURCE_QUOTA,
  ROLE_BINDING,
  SERVICE_ACCOUNT,
  VOLUME_CLAIM,
} from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { binding, role } from '../support/manifests.js';
import { claim, core, plainPod, team, teamClass, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';

// With no controller manager, nothing changes between a plan and its check.
const cluster = useCluster({ controllerManager: false });
const TEAM_KINDS = ['namespaces', 'resourcequotas', 'limitranges', 'networkpolicies', 'rolebindings'];
const OUR_KINDS = ['customresourcedefinitions', 'teamspaces', 'teamspaceclasses', 'teamspaceclaims', 'webapps'];
const ALL_KINDS = [...OUR_KINDS, ...TEAM_KINDS, 'pods', 'deployments', 'services', 'configmaps'];
let reader: string;

/** The kubeconfig of an account that may get and list these, and do nothing else. */
async function readerOf(name: string, resources: string[]) {
  const { admin, local } = cluster;
  const rbac = (kind, body) => admin.create(kind, { ...core(kind.kind, name, {}, body), apiVersion: kind.apiVersion });
  await admin.create(SERVICE_ACCOUNT, core('ServiceAccount', name, { namespace: 'default' }));
  await rbac(CLUSTER_ROLE, { rules: [{ apiGroups: ['*'], resources, verbs: ['get', 'list'] }] });
  await rbac(CLUSTER_ROLE_BINDING, {
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name },
    subjects: [{ kind: 'ServiceAccount', name, namespace: 'default' }],
  });
  await eventually(() => cluster.must(['get', 'teamspaces', `--as=system:serviceaccount:default:${name}`]));
  return local.writeKubeconfig({ token: await local.token(name, 'default') });
}

const apply = (...items: object[]) => cluster.must(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items });

const planText = (objects: object[], ...flags: string[]) =>
  teamspace(['plan', '-f', '-', '--kubeconfig', reader, ...flags], { input: yaml(...objects) });

async function plan(objects: object[], ...flags: string[]) {
  const { code, stdout, stderr } = await planText(objects, '-o', 'json', ...flags);
  if (!stdout) throw new Error(stderr);
  const report = JSON.parse(stdout);
  const item = (name: string) => report.items.find((candidate) => candidate.name === name);
  const actions = (name: string) => item(name).changes.map(({ action, kind }) => `${action} ${kind}`);
  const access = (name: string) =>
    item(name).access.map(({ change, subject, role }) => `${subject.name} ${change}s ${role}`);
  return { code, ...report, item, actions, access };
}

/** Applies the objects, and checks that the worker then does just what was planned. */
async function carryOut(objects: object[], { items }) {
  await apply(...objects);
  await cluster.reconcile();
  const changes = items.flatMap((item) => item.changes);
  const named = changes.map(({ before, after }) => after ?? before);
  const found = await cluster.must(['get', '-f', '-', '-o', 'json', '--ignore-not-found'], yaml(...named));
  const live = JSON.parse(found).items ?? [JSON.parse(found)];
  const anyUid = (key: string, value: unknown) =>
    typeof value === 'string' && value.includes('not-yet-assigned') ? expect.any(String) : value;
  expect(live).toMatchObject(JSON.parse(JSON.stringify(changes.flatMap(({ after }) => after ?? [])), anyUid));
  expect(await plan(objects)).toMatchObject({ code: 0, verdict: 'unchanged' });
}

async function addPods(namespace: string, count: number) {
  await cluster.admin.create(SERVICE_ACCOUNT, core('ServiceAccount', 'default', { namespace }));
  for (let i = 0; i < count; i++) await cluster.admin.create(POD, plainPod(`p${i}`, namespace));
}

// Each test has a team of its own, in a class that is named after it.
const classOf = (name: string, spec?: object) =>
  teamClass(`for-${name}`, { defaults: { members: [user('ops', 'view')] }, ...spec });
const staffed = (name: string, spec?: object) =>
  team(name, { className: `for-${name}`, cpu: '0.5', members: [user('ann', 'edit'), user('bob', 'admin')], ...spec });
const shop = (name: string, spec?: object) =>
  webApp('shop', `team-${name}`, { config: { MODE: 'on' }, args: ['-v'], ...spec });
const ISOLATED = { cpu: '500m', network: { isolation: 'Ingress' } };
const above = team('above', { className: 'for-capped', pods: 10 });
const stalled = team('stalled', { className: 'for-stalled', pods: 10 });
const adopter = (spec?: object) => team('adopter', { namespace: 'adopted', pods: 1, ...spec });
const exported = [classOf('exported'), staffed('exported', ISOLATED), shop('exported')];

function setUsed(name: string, used: object) {
  const address = { name: 'team-quota', namespace: `team-${name}`, subresource: 'status' };
  return cluster.edit(RESOURCE_QUOTA, address, { status: { used } });
}

beforeAll(async () => {
  reader = await readerOf('reader', ALL_KINDS);
  const settle = async (...objects: object[]) => {
    await apply(...objects);
    await cluster.reconcile();
  };
  await settle(
    ...['exported', 'changed', 'capped', 'stalled'].map((name) => classOf(name)),
    ...['exported', 'changed'].map((name) => staffed(name, ISOLATED)),
    team('small', { pods: 2 }),
    staffed('capped'),
    above,
    stalled,
    core('Namespace', 'adopted', { annotations: { [Annotation.adopt]: 'adopter' } }),
    adopter(),
  );
  await setUsed('small', { pods: '3', 'requests.cpu': '300m' });
  await settle(
    ...['exported', 'changed', 'small'].map((name) => shop(name)),
    classOf('stalled', { ceiling: { pods: 5 } }),
  );
});

test('a class, its teams and an app are planned together, with read rights alone', async () => {
  const before = await cluster.admin.list(TEAMSPACE);
  const beta = team('beta', { className: 'for-alpha', pods: 10 });
  const input = [shop('alpha'), staffed('alpha', ISOLATED), beta, classOf('alpha')];
  const report = await plan(input);
  expect(report).toMatchObject({ code: 1, verdict: 'changed', summary: { create: 20, stalled: 0 } });
  expect(report.actions('shop')).toEqual(['create WebApp', 'create ConfigMap', 'create Service', 'create Deployment']);
  expect(report.access('alpha')).toEqual(['ann gains edit', 'bob gains admin', 'ops gains view']);
  expect(await cluster.admin.list(TEAMSPACE)).toEqual(before);
  expect(report.item('shop').notes).toEqual([expect.stringContaining('Apply its team first')]);
  await apply(...input.slice(1));
  await cluster.reconcile();
  await carryOut(input, report);
});

test('what kubectl exports is no change', async () => {
  const input = await cluster.must(['get', '-f', '-', '-o', 'yaml'], yaml(...exported));
  expect(await cluster.cli(['plan', '-f', '-'], { input })).toMatchObject({ code: 0, stdout: 'No changes.\n' });
  const rendered = await teamspace(['render', '-f', '-'], { input });
  await cluster.must(['apply', '--server-side', '--dry-run=server', '-f', '-'], rendered.stdout);
});

test('a change shows its diff, who loses access, who is over quota, and the apps that it reaches', async () => {
  await setUsed('changed', { pods: '3', 'requests.cpu': '300m' });
  const input = [
    staffed('changed', {
      pods: 2,
      members: [user('bob', 'edit')],
      podSecurity: 'restricted',
      deletionPolicy: 'Retain',
    }),
  ];
  const [report, { stdout }] = await Promise.all([plan(input), planText(input)]);
  expect(report.access('changed').sort()).toEqual(['ann loses edit', 'bob gains edit', 'bob loses admin']);
  expect(report.actions('changed')).toEqual(expect.arrayContaining(['remove RoleBinding', 'remove NetworkPolicy']));
  expect(report.item('shop')).toMatchObject({ through: 'TeamSpace changed', changes: [{ kind: 'Deployment' }] });
  expect(stdout).toMatch(
    /~ change ResourceQuota team-changed\/team-quota\n[^~]*- +pods: "4"\n +\+ +pods: "2"\n +requests.cpu: 500m/,
  );
  expect(stdout).toContain('@ in spec.hard');
  expect(stdout).toContain('TeamSpace changed: pods 3/2');
  expect(stdout).not.toContain('\x1b');
  await carryOut(input, report);
});

test('an app that changes and outgrows its team, and one that has no team', async () => {
  const input = [shop('small', { replicas: 3, args: undefined, config: { LEVEL: '1' } }), webApp('stray', undefined)];
  const report = await plan(input);
  expect(report.actions('shop')).toEqual(['change WebApp', 'change ConfigMap', 'change Deployment']);
  expect(report.item('shop').overQuota).toEqual(['pods 5/2']);
  expect(report.item('stray')).toMatchObject({ namespace: 'default', stalled: { reason: 'NamespaceNotManaged' } });
  await carryOut([input[0]], { items: [report.item('shop')] });
});

test('a class covers all its teams, and a stalled one loses access but gains none', async () => {
  const input = [classOf('capped', { defaults: { members: [user('sre', 'view')] }, ceiling: { pods: 5 } })];
  const report = await plan(input);
  expect(report.access('capped')).toEqual(['ops loses view', 'sre gains view']);
  expect(report.access('above')).toEqual(['ops loses view']);
  expect(report.item('above')).toMatchObject({
    through: 'TeamSpaceClass for-capped',
    stalled: { reason: 'ExceedsClass' },
  });
  await carryOut(input, report);
});

test('of two new teams that ask for one namespace, the one with consent adopts it and what is in it', async () => {
  await cluster.admin.create(NAMESPACE, core('Namespace', 'legacy', { annotations: { [Annotation.adopt]: 'heir' } }));
  await addPods('legacy', 2);
  const quota = core('ResourceQuota', 'team-quota', { namespace: 'legacy' }, { spec: { hard: { secrets: '9' } } });
  await cluster.admin.create(RESOURCE_QUOTA, quota);
  const input = [team('rival', { namespace: 'legacy' }), team('heir', { namespace: 'legacy', pods: 1 })];
  const report = await plan(input);
  expect(report.actions('heir')).toEqual([
    'create TeamSpace',
    'adopt Namespace',
    'create LimitRange',
    'adopt ResourceQuota',
  ]);
  expect(report.item('heir').overQuota).toEqual(['pods 2/1']);
  expect(report.item('rival')).toMatchObject({
    stalled: { reason: 'NamespaceConflict' },
    notes: [expect.stringContaining('TeamSpace heir asks for namespace legacy too')],
  });
  await carryOut(input, report);
});

test('a change to the spec alone is a change, and what kubectl apply would keep is not', async () => {
  const report = await plan([adopter({ suspend: true })]);
  expect([report.code, report.actions('adopter')]).toEqual([1, ['change TeamSpace']]);
  // The namespace records an expiry, for a restore.
  const dated = await plan([adopter({ expiresAt: '2999-01-01T00:00:00Z' })]);
  expect(dated.actions('adopter')).toEqual(['change TeamSpace', 'change Namespace']);
  await cluster.editTeam('adopter', { suspend: true });
  expect(await planText([adopter()])).toMatchObject({ code: 0, stdout: expect.stringContaining('in spec.suspend') });
});

test('what the server would refuse on an update is bad input', async () => {
  const moved = team('adopter', { namespace: 'elsewhere' });
  const refused = { stderr: expect.stringContaining('namespace cannot be changed') };
  expect(await planText([moved])).toMatchObject({ ...refused, code: 2, stdout: '' });
  expect(await cluster.kubectl(['apply', '-f', '-'], moved)).toMatchObject(refused);
});

test('many teams are planned from lists, with the same result', async () => {
  const [few, many] = await Promise.all(
    [0, 30].map((count) =>
      plan([
        staffed('exported', { pods: 6, members: [user('eve', 'edit')] }),
        ...Array.from({ length: count }, (_, i) => team(`t${i}`)),
      ]),
    ),
  );
  expect(many.item('exported')).toEqual(few.item('exported'));
  expect(many.summary.create - few.summary.create).toBe(120);
});

test('among many teams, a plan still shows what a declared object loses', async () => {
  const holding = (data) => team('holding', { objects: [core('ConfigMap', 'flags', {}, { data })] });
  await apply(holding({ a: '1', b: '2' }));
  await cluster.reconcile();
  const { item } = await plan([holding({ a: '1' }), ...Array.from({ length: 30 }, (_, i) => team(`t${i}`))]);
  const { before, after } = item('holding').changes.find(({ kind }) => kind === 'ConfigMap');
  expect([before.data, after.data]).toEqual([{ a: '1', b: '2' }, { a: '1' }]);
});

test('a failed read is never "no change", even behind a stall', async () => {
  const [blind, stranger] = await Promise.all([
    readerOf('blind', [...OUR_KINDS, 'namespaces']),
    cluster.local.writeKubeconfig({ token: 'expired' }),
  ]);
  await cluster.reaches('stalled', 'ExceedsClass');
  const report = await plan([stalled], '--kubeconfig', blind);
  expect(report).toMatchObject({
    code: 3,
    verdict: 'unknown',
    items: [{ unknown: expect.stringContaining('forbidden') }],
  });
  expect(await planText([stalled], '--kubeconfig', stranger)).toMatchObject({ code: 3, stdout: '' });
  const podless = await readerOf('podless', [...OUR_KINDS, ...TEAM_KINDS]);
  const limited = [team('small', { pods: 9, memory: '1Gi' })];
  expect((await planText(limited, '--kubeconfig', podless, '--fail-on', 'over-quota')).code).toBe(3);
});

test('--prune shows what each deletion would destroy, and whom it would stall', async () => {
  const mine = { labels: { repository: 'pruned' } };
  const specs = {
    'gone-now': { members: [user('ann', 'edit')] },
    'gone-later': { deletionGrace: '7d' },
    'gone-kept': { deletionPolicy: 'Retain' },
    'gone-never': { deletionPolicy: 'Forbid' },
  };
  const staying = [
    team('left-child', { parent: 'gone-kept' }, mine),
    team('left-classless', { className: 'gone' }, mine),
  ];
  await apply(teamClass('gone', {}, mine), ...staying);
  await cluster.provision(...Object.entries(specs).map(([name, spec]) => team(name, spec, mine)));
  await addPods('team-gone-now', 2);
  const flags = ['--prune', '-l', 'repository=pruned'];
  const [report, summary, tolerant, without] = await Promise.all([
    plan(staying, ...flags),
    planText(staying, ...flags, '--summary', '--fail-on', 'delete'),
    planText(staying, ...flags, '--fail-on', 'over-quota', '-o', 'markdown'),
    plan(staying),
  ]);
  expect(without.verdict).toBe('unchanged');
  expect(report.actions('gone-now')).toEqual(['remove TeamSpace', 'remove Namespace']);
  expect(report.access('gone-now')).toEqual(['ann loses edit']);
  expect(report.item('gone-now').warnings[0]).toMatch(
    /deleted at once.*pods 2; persistentvolumeclaims could not be read/,
  );
  expect(report.item('gone-later').warnings[0]).toMatch(/deleted at 2.*unless the team comes back/);
  expect([report.actions('gone-kept'), report.actions('gone')]).toEqual([
    ['remove TeamSpace'],
    ['remove TeamSpaceClass'],
  ]);
  expect(['gone-never', 'left-child', 'left-classless'].map((name) => report.item(name).stalled.reason)).toEqual([
    'DeletionForbidden',
    'ParentNotFound',
    'ClassNotFound',
  ]);
  expect(summary).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^TeamSpace gone-now +remove +-1 +Namespace/m),
  });
  expect(tolerant).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\*\*Plan: [^]*```diff/) });
});

test('it warns of pods that a tighter level refuses, as the API server would, and of drift under suspension', async () => {
  await cluster.provision(team('tight', { pods: 20 }));
  await cluster.admin.create(SERVICE_ACCOUNT, core('ServiceAccount', 'default', { namespace: 'team-tight' }));
  const podOf = (name: string, spec?: object) => {
    const pod = plainPod(name, 'team-tight');
    return cluster.admin.create(POD, { ...pod, spec: { ...pod.spec, ...spec } });
  };
  const warnings = async (spec, ...flags) =>
    (await plan([team('tight', { pods: 20, ...spec })], ...flags)).item('tight').warnings;
  const asAdmin = ['--kubeconfig', cluster.local.plane.kubeconfig];
  expect(await warnings({ podSecurity: 'restricted' })).toBeUndefined();
  await podOf('web');
  expect(await warnings({ podSecurity: 'baseline' }, ...asAdmin)).toBeUndefined();
  expect(await warnings({ podSecurity: 'restricted' }, ...asAdmin)).toEqual([
    expect.stringMatching(/restricted refuses web: allowPrivilegeEscalation/),
  ]);
  expect(await warnings({ podSecurity: 'baseline' })).toEqual([
    expect.stringMatching(/baseline may refuse running pods, which was not checked.*forbidden/),
  ]);

  // Kubernetes 1.34 added this check, so only the server can tell.
  const livenessProbe = { tcpSocket: { host: '192.0.2.1', port: 80 } };
  const probing = await podOf('probing', { containers: [{ name: 'main', image: 'localhost/none', livenessProbe }] });
  const labels = { 'pod-security.kubernetes.io/enforce': 'baseline' };
  await cluster.admin.create(NAMESPACE, core('Namespace', 'baseline', { labels }));
  await cluster.admin.create(SERVICE_ACCOUNT, core('ServiceAccount', 'default', { namespace: 'baseline' }));
  const refused = await cluster.admin.create(POD, { ...plainPod('p', 'baseline'), spec: probing.spec }).then(
    () => undefined,
    (error) => [expect.stringContaining(`refuses probing: ${/"baseline:latest": ([^(]+) \(/.exec(error.message)[1]}`)],
  );
  expect(await warnings({ podSecurity: 'baseline' }, ...asAdmin)).toEqual(refused);
  await cluster.sees(NAMESPACE, 'team-tight', undefined, { metadata: { labels: expect.not.objectContaining(labels) } });

  await cluster.editTeam('tight', { suspend: true });
  await cluster.edit(
    RESOURCE_QUOTA,
    { name: 'team-quota', namespace: 'team-tight' },
    { spec: { hard: { pods: '40' } } },
  );
  expect(await warnings({ suspend: true })).toEqual([expect.stringContaining('would change ResourceQuota team-quota')]);
});

/** As an administrator. It gives the exit code under `--fail-on`, and the item of this name. */
async function gate(failOn: string, name: string, objects: object[], ...flags: string[]) {
  const args = ['plan', '-f', '-', '-o', 'json', '--fail-on', failOn, ...flags];
  const { code, stdout } = await cluster.cli(args, { input: yaml(...objects) });
  return { code, ...JSON.parse(stdout).items.find((item) => item.name === name) };
}

test('--fail-on access sees access that outlasts its removal, and new rules', async () => {
  const members = [user('kim', 'edit')];
  const of = (repository) => ({ labels: { repository } });
  await cluster.install({ objectKinds: ['Role', 'RoleBinding'] });
  await cluster.must(['apply', '-f', '-'], teamClass('giving', { defaults: { members } }, of('class')));
  const ruled = (resources) => team('ruled', { objects: [role('r', resources), binding('r', 'r', ['kim'])] });
  await cluster.provision(
    team('stays', { members, deletionPolicy: 'Retain' }, of('retained')),
    team('waits', { members, deletionGrace: '1d' }, of('grace')),
    team('given', { className: 'giving' }),
    team('bound', { members }),
    ruled(['pods']),
  );
  for (const name of ['bound', 'given'])
    await cluster.must(`-n team-${name} create rolebinding own --clusterrole=admin --user=kim --user=other`.split(' '));
  const prune = (name, repository) =>
    gate('access', name, [ruled(['pods'])], '--prune', '-l', `repository=${repository}`);
  const kim = { role: 'edit', subject: { kind: 'User', name: 'kim' } };
  const kept = { code: 1, access: [], keptAccess: [kim], warnings: [expect.stringContaining('User kim keeps edit')] };
  expect(await prune('stays', 'retained')).toMatchObject(kept);
  const asAdmin = { ...kim, role: 'admin' };
  expect(await prune('given', 'class')).toMatchObject({
    code: 1,
    access: [{ change: 'lose', ...kim }],
    keptAccess: [asAdmin],
    warnings: [expect.stringMatching(/stays as it is until 2.*User kim keeps admin/)],
  });
  const demoted = await gate('access', 'bound', [team('bound', { members: [user('kim', 'view')] })]);
  expect(demoted.keptAccess).toEqual([asAdmin]);
  const removed = await gate('access', 'bound', [team('bound')]);
  expect([removed.access.map(({ change, role }) => `${change} ${role}`).sort(), removed.keptAccess]).toEqual([
    ['lose admin', 'lose edit'],
    undefined,
  ]);
  expect(removed.changes).toContainEqual(expect.objectContaining({ action: 'change', name: 'own' }));
  await cluster.editTeam('bound', { members: null });
  await eventually(async () => {
    await cluster.reconcile();
    expect((await cluster.admin.get(ROLE_BINDING, 'own', 'team-bound')).subjects).toMatchObject([{ name: 'other' }]);
  });
  const waits = await prune('waits', 'grace');
  expect([waits.access, waits.keptAccess]).toEqual([[{ change: 'lose', ...kim }], undefined]);
  expect((await gate('access', 'ruled', [ruled(['pods', 'configmaps'])])).code).toBe(1);
  expect((await gate('access', 'ruled', [ruled(['pods'])])).code).toBe(0);
});

test('--fail-on delete sees an expiry and a claim that has left the files, also when the flag is repeated', async () => {
  const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().replace(/\.\d+/, '');
  const [host, dated] = [
    team('host', { claims: { max: 1, defaults: { pods: 1, cpu: '1' } } }),
    { expiresAt: inDays(2), deletionPolicy: 'Retain' },
  ];
  await cluster.provision(host, team('dated', dated));
  const filed = claim('filed', 'team-host', {}, { labels: { in: 'git' } });
  await cluster.must(['apply', '-f', '-'], filed);
  await eventually(async () => {
    await cluster.reconcile();
    expect((await cluster.admin.get(TEAMSPACE, 'host--filed')).status.namespace).toBe('team-host--filed');
  });
  const cases = [
    ['host', { expiresAt: inDays(1) }, 1],
    ['dated', { ...dated, expiresAt: inDays(1) }, 1],
    ['dated', { ...dated, deletionPolicy: 'Delete' }, 1],
    ['dated', { ...dated, expiresAt: inDays(3) }, 0],
    ['brand-new', dated, 0],
  ] as const;
  const results = await Promise.all(cases.map(([name, spec]) => gate('delete', name, [team(name, spec)])));
  expect(results.map(({ code }) => code)).toEqual(cases.map(([, , code]) => code));
  const prune = ['--prune', '-l', 'in=git', '--fail-on', 'over-quota'];
  expect(await gate('delete', 'host--filed', [host], ...prune)).toMatchObject({
    code: 1,
    warnings: [expect.stringContaining('team-host--filed is deleted at once')],
  });
  expect((await gate('delete', 'host--filed', [host, filed], ...prune)).code).toBe(0);
});

test("--prune knows the grace that a volume gives, and a parent's protection", async () => {
  const mine = { labels: { repository: 'protected' } };
  await cluster.provision(
    team('stateful', {}, mine),
    team('guard', { deletionPolicy: 'Forbid', members: [user('ann', 'edit')] }, mine),
    team('guard-gone', { parent: 'guard' }, mine),
    team('guard-left', { parent: 'guard' }),
  );
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  await cluster.admin.create(VOLUME_CLAIM, core(VOLUME_CLAIM.kind, 'data', { namespace: 'team-stateful' }, { spec }));
  const args = [[team('guard-left', { parent: 'guard' })], '--prune', '-l', 'repository=protected'] as const;
  expect((await gate('delete', 'stateful', ...args)).warnings).toEqual([
    expect.stringMatching(/deleted at 2.*unless the team comes back.*persistentvolumeclaims 1 \(data\)/),
  ]);
  await cluster.reconcile();
  // This reader may not list volumes.
  const report = await plan(...args);
  expect(report.item('stateful').warnings).toEqual([expect.stringContaining('unless the team comes back')]);
  expect(['guard', 'guard-gone', 'guard-left'].map((name) => report.item(name).stalled?.reason)).toEqual([
    'DeletionForbidden',
    'DeletionForbidden',
    undefined,
  ]);
  expect(report.access('guard-left')).toEqual([]);
});

test("--prune knows a Forbid that the same input gives the class of a team's parent", async () => {
  const parent = team('heir', { className: 'heirs' });
  await apply(teamClass('heirs', {}), parent, team('heir-a', { parent: 'heir' }, { labels: { tier: 'heir' } }));
  await cluster.reconcile();
  const forbidding = teamClass('heirs', { defaults: { deletionPolicy: 'Forbid' } });
  const { item } = await plan([forbidding], '--prune', '-l', 'tier=heir');
  expect(item('heir-a').stalled.reason).toBe('DeletionForbidden');
});
