/** Namespaces that were set up by other means are imported, adopted, and rebuilt from the file alone. */
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { parse, parseAllDocuments } from 'yaml';
import { DEFAULT_OBJECT_KINDS } from '../../src/api/object-kinds.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import {
  CRD,
  LIMIT_RANGE,
  NAMESPACE,
  NETWORK_POLICY,
  POD,
  RESOURCE_QUOTA,
  ROLE,
  ROLE_BINDING,
  SERVICE_ACCOUNT,
} from '../../src/kube/builtin.js';
import { defineKind, pathOf } from '../../src/kube/kinds.js';
import { may, roleOf } from '../support/access.js';
import { useCluster } from '../support/cluster.js';
import { binding, limitRange, OF_FLUX, OF_TENANT, ownedBy, policy, quota, role } from '../support/legacy.js';
import { condition, core, plainPod, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const install = { objectKinds: [...DEFAULT_OBJECT_KINDS, 'Role', 'RoleBinding'] };
const cluster = useCluster({ install, worker: [] });
const empty = useCluster({ install, controllerManager: false, own: true });

const KINDS = [RESOURCE_QUOTA, LIMIT_RANGE, NETWORK_POLICY, ROLE, ROLE_BINDING, SERVICE_ACCOUNT];
const BOUNDS = { min: { cpu: '200m' }, default: { cpu: '250m' }, defaultRequest: { cpu: '250m' } };

async function setUp(name: string, metadata: object, ...objects: object[]) {
  const items = [core('Namespace', name, metadata), ...objects];
  await cluster.must(['apply', '-n', name, '-f', '-'], { apiVersion: 'v1', kind: 'List', items });
  await cluster.sees(SERVICE_ACCOUNT, 'default', name);
}

/** Runs printed commands as someone who pastes them would. */
function shell(script: string) {
  const { binaries, plane } = cluster.local;
  const env = {
    PATH: `${dirname(binaries.kubectl)}:${process.env.PATH}`,
    HOME: plane.directory,
    KUBECONFIG: plane.kubeconfig,
  };
  return promisify(execFile)('sh', ['-ec', script], { env });
}

async function contents(where, namespace: string) {
  const lists = await Promise.all(KINDS.map((kind) => where.admin.list(kind, { namespace })));
  const all = [await where.admin.get(NAMESPACE, namespace), ...lists.flat()];
  return new Map(all.map((object) => [`${object.kind} ${object.metadata.name}`, object]));
}

const bodyOf = ({ metadata, status, ...body }) => body;

/** The resources that a pod which names none is admitted with. */
async function admitted(namespace: string, pod = plainPod('probe', namespace)) {
  const path = `${pathOf(POD, { namespace })}?dryRun=All`;
  return (await cluster.admin.json({ method: 'POST', path, body: pod })).spec.containers[0].resources;
}

async function findings(check: string) {
  const { stdout } = await cluster.cli(['doctor', '-o', 'json']);
  return JSON.parse(stdout).findings.filter((finding) => finding.check === check && finding.verdict !== 'pass');
}

test('adoption changes no object, and on an empty cluster the file alone gives the same', async () => {
  const labels = { move: 'yes', 'cost-center': '0755', 'pod-security.kubernetes.io/warn': 'restricted' };
  const ingress = [{ from: [{ namespaceSelector: { matchLabels: { role: 'ingress' } } }], ports: [{ port: 'http' }] }];
  const annotations = { hint: 'for $(NAMESPACE) and $$(PARENT)' };
  await setUp(
    'shop',
    { labels: { ...labels, ...OF_FLUX.labels, 'pod-security.kubernetes.io/enforce': 'baseline' } },
    quota('compute', { pods: '20', cpu: '8', 'requests.storage': '10Gi' }),
    quota('batch', { pods: '3' }, { scopes: ['Terminating'] }),
    limitRange('bounds', { ...BOUNDS, max: { cpu: '2' } }),
    policy('deny-all', { policyTypes: ['Ingress', 'Egress'] }, OF_FLUX),
    policy('from-ingress', { ingress }, { annotations }),
    role('config-reader', ['configmaps']),
    binding('config-readers', 'Role/config-reader', ['User/cat', 'ServiceAccount/ci']),
    binding('devs', 'ClusterRole/edit', ['User/ann']),
    core('ServiceAccount', 'ci', {}, { imagePullSecrets: [{ name: 'registry' }] }),
  );
  await setUp('team-lab', { labels }, quota('memory', { 'limits.memory': '3Gi' }));
  const namespaces = ['shop', 'team-lab'];
  const before = await Promise.all(namespaces.map((name) => contents(cluster, name)));
  const resources = await admitted('shop');

  const run = (...flags: string[]) => cluster.cli(['import', '-l', 'move=yes', ...flags]);
  const [{ code, stdout: file, stderr }, cleanup] = await Promise.all([run(), run('--cleanup')]);
  expect({ code, stderr }).toEqual({
    code: 0,
    stderr: expect.stringMatching(/2 of them whole[^]*WARNING: Flux deletes/),
  });
  expect(cleanup.stdout).toBe('kubectl delete -n shop resourcequota/compute rolebinding/devs\n');
  await cluster.must(['apply', '-f', '-'], file);
  const consent = await run('--consent');
  expect(consent).toMatchObject({ code: 0, stdout: expect.stringMatching(/^.+\n$/) });
  await shell(consent.stdout);
  for (const name of ['shop', 'lab'])
    expect(condition(await cluster.reaches(name), 'DefaultsConflict')).toBeUndefined();

  for (const [index, name] of namespaces.entries()) {
    const now = await contents(cluster, name);
    for (const [id, object] of before[index])
      expect([now.get(id).metadata.uid, bodyOf(now.get(id))]).toEqual([object.metadata.uid, bodyOf(object)]);
  }
  expect(await admitted('shop')).toEqual(resources);
  await eventually(() => expect(admitted('team-lab')).rejects.toThrow(/must specify limits.memory/));
  const pin = { metadata: { annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } } };
  await cluster.sees(NAMESPACE, 'shop', undefined, pin);
  await cluster.sees(NETWORK_POLICY, 'deny-all', 'shop', pin);
  await shell(cleanup.stdout);
  expect((await cluster.cli(['verify', 'shop', '--timeout', '60s'])).code).toBe(0);

  await empty.must(['apply', '-f', '-'], file);
  expect((await empty.reconcile()).code).toBe(0);
  for (const name of namespaces) {
    const [adopted, rebuilt] = await Promise.all([cluster, empty].map((where) => contents(where, name)));
    // The controller manager makes it, and the empty cluster has none.
    adopted.delete('ServiceAccount default');
    expect([...rebuilt.values()].map(bodyOf)).toEqual([...adopted.values()].map(bodyOf));
    expect([...rebuilt.keys()]).toEqual([...adopted.keys()]);
    expect(rebuilt.get(`Namespace ${name}`).metadata.labels).toMatchObject(labels);
  }
  await empty.sees(NETWORK_POLICY, 'from-ingress', 'shop', { metadata: { annotations } });
  const hard = { pods: '20', 'requests.cpu': '8', 'requests.storage': '10Gi' };
  expect((await empty.admin.get(RESOURCE_QUOTA, 'team-quota', 'shop')).spec).toEqual({ hard });
  for (const who of ['cat', 'system:serviceaccount:shop:ci'])
    expect(await may(empty, who, 'get', 'configmaps', 'shop')).toBe(true);
  expect(await Promise.all(['ann', 'cat'].map((who) => roleOf(cluster, who, 'shop')))).toEqual(['edit', 'none']);
});

test("a Capsule tenant comes out as a parent with children, which outlive Capsule's objects", async () => {
  const made = [
    quota('capsule-solar-0', { pods: '10' }, {}, OF_TENANT),
    policy('capsule-solar-0', {}, OF_TENANT),
    binding('capsule-solar-0-admin', 'ClusterRole/admin', ['User/alice'], OF_TENANT),
  ];
  const oncall = binding('oncall', 'ClusterRole/admin', ['User/eve'], ownedBy('example.com/v1', 'Grant', 'oncall'));
  await setUp('solar-dev', OF_TENANT, ...made, binding('devs', 'ClusterRole/edit', ['User/bob']));
  await setUp('solar-prod', OF_TENANT, ...made, oncall);
  const { code, stdout, stderr } = await cluster.cli(['import', '-l', 'capsule.clastix.io/tenant=solar']);
  expect({ code, stderr }).toEqual({
    code: 0,
    stderr: expect.stringMatching(/status.spaces[^]*oncall \(Grant oncall\)/),
  });
  expect(stderr.match(/kubectl delete.*/g)).toEqual(['kubectl delete -n solar-dev rolebinding/devs']);
  const teams = parseAllDocuments(stdout).map((document) => document.toJS());
  expect(teams.map(({ metadata, spec }) => [metadata.name, spec.parent, spec.members])).toEqual([
    ['solar', undefined, [user('alice', 'admin')]],
    ['solar-dev', 'solar', [user('bob', 'edit')]],
    ['solar-prod', 'solar', undefined],
  ]);

  await cluster.must(['apply', '-f', '-'], stdout);
  await shell(/printf .*/.exec(stderr)[0]);
  for (const { metadata } of teams) await cluster.reaches(metadata.name);
  expect((await findings('access')).filter(({ message }) => message.includes('solar-prod/oncall'))).toEqual([
    { check: 'access', verdict: 'note', message: expect.stringMatching(/Grant oncall keeps it.$/) },
  ]);
  const successor = await cluster.sees(NETWORK_POLICY, 'imported-capsule-solar-0', 'solar-prod');
  await cluster.must(['delete', '-n', 'solar-prod', '-f', '-'], {
    apiVersion: 'v1',
    kind: 'List',
    items: [...made, oncall],
  });
  expect(await cluster.admin.list(NETWORK_POLICY, { namespace: 'solar-prod' })).toEqual([successor]);
  await eventually(async () => {
    const roles = await Promise.all(['alice', 'bob', 'eve'].map((who) => roleOf(cluster, who, 'solar-prod')));
    expect(roles).toEqual(['admin', 'none', 'none']);
  });
  await eventually(() => expect(admitted('team-solar')).rejects.toThrow(/exceeded quota/));
});

/** What `import` makes of these namespaces. */
async function imported(...args: string[]) {
  const { code, stdout, stderr } = await cluster.cli(['import', '-o', 'json', ...args]);
  return { code, stderr, stdout, specs: JSON.parse(stdout).items.map(({ spec }) => spec) };
}

test("Capsule's shared and pooled quotas are carried over at their limits, not at what is left of them", async () => {
  const [group, kind] = ['capsule.clastix.io', 'GlobalResourceQuota'];
  const apiVersion = `${group}/v1beta2`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const names = { kind, plural: 'globalresourcequotas' };
  const spec = { group, scope: 'Cluster', names, versions: [{ name: 'v1beta2', served: true, storage: true, schema }] };
  await cluster.admin.create(CRD, core(CRD.kind, `${names.plural}.${group}`, {}, { apiVersion: CRD.apiVersion, spec }));
  const shared = core(kind, 'all', {}, { apiVersion, spec: { quota: { hard: { pods: 30, cpu: '8' } } } });
  const { metadata } = await eventually(() => cluster.admin.create(defineKind(apiVersion, kind, names.plural), shared));
  const ownerReferences = [{ apiVersion, kind, name: 'all', uid: metadata.uid }];
  const annotations = { 'quota.capsule.clastix.io/hard-cpu': '6', 'quota.capsule.clastix.io/hard-count_pods': '12' };
  await Promise.all([
    setUp('global', {}, quota('left', { pods: '2', cpu: '500m' }, {}, { ownerReferences })),
    setUp('pooled', {}, quota('claimed', { pods: '5', cpu: '2' }, {}, ownedBy(apiVersion, 'ResourcePool', 'pool'))),
    setUp('tenants', {}, quota('left', { 'count/pods': '0', cpu: '0' }, {}, { ...OF_TENANT, annotations })),
  ]);
  const { specs, stderr } = await imported('global', 'pooled', 'tenants');
  expect(specs).toMatchObject([
    { pods: 30, cpu: '8' },
    { pods: 5, cpu: '2' },
    { pods: 12, cpu: '6' },
  ]);
  expect(stderr).not.toContain('kubectl delete');
});

test('what other tools would delete, and what the file leaves out, is named', async () => {
  const hard = { secrets: '4', services: '3', configmaps: '9', 'requests.storage': '1Gi' };
  const ofAks = { labels: { 'kubernetes.azure.com/managedByArm': 'true' } };
  await setUp(
    'managed',
    { ...ofAks, annotations: { 'hnc.x-k8s.io/subnamespace-of': 'root' } },
    quota('defaultresourcequota', { pods: '9', cpu: '2', ...hard, 'example.com/gpu': '1' }, {}, ofAks),
    core('ServiceAccount', 'worker'),
  );
  const { specs, stderr } = await imported('managed');
  expect(specs).toEqual([
    { namespace: 'managed', createNamespace: true, deletionPolicy: 'Retain', pods: 9, cpu: '2', quota: hard },
  ]);
  for (const words of ['0 of them whole', 'WARNING: HNC deletes', 'WARNING: AKS deletes', 'ServiceAccount worker'])
    expect(stderr).toContain(words);
  expect(stderr).toMatch(/Kubernetes ignores.*\n.*example.com\/gpu of ResourceQuota defaultresourcequota/);
});

test('a quota on ephemeral storage brings a default request with a true note, and no limit', async () => {
  await Promise.all([
    setUp('scratch', {}, quota('q', { 'ephemeral-storage': '10Gi' })),
    setUp('capped', {}, quota('team-quota', { 'limits.ephemeral-storage': '10Gi' })),
  ]);
  const { stdout, stderr } = await imported('scratch', 'capped');
  await cluster.must(['apply', '-f', '-'], stdout);
  await shell(/printf .*/.exec(stderr)[0]);
  await Promise.all(['scratch', 'capped'].map((name) => cluster.reaches(name)));
  await eventually(async () =>
    expect(await admitted('scratch')).toEqual({ requests: { 'ephemeral-storage': '204Mi' } }),
  );
  await eventually(async () => expect(await admitted('capped')).toEqual({}));
  expect(stderr).toMatch(/which the quota did not count.*\n +scratch: requests.ephemeral-storage 204Mi\n/);
  expect(stderr).not.toContain('which the quota refused');
});

test("a platform's own namespace is imported only by force", async () => {
  await setUp('openshift-ingress', {});
  const [plain, forced] = await Promise.all([imported('openshift-ingress'), imported('openshift-ingress', '--force')]);
  expect(plain).toMatchObject({ code: 1, specs: [], stderr: expect.stringContaining('--force imports it') });
  expect(forced).toMatchObject({
    code: 0,
    specs: [{ pods: 50 }],
    stderr: expect.stringMatching(/WARNING: .*platform/),
  });
});

test('privileged is written where pods reach the node, and nowhere else', async () => {
  const agent = (name: string) => {
    const pod = plainPod(name, 'agents');
    return { ...pod, spec: { ...pod.spec, hostPID: true } };
  };
  const exposed = core('Service', 'edge', {}, { spec: { ports: [{ port: 80 }], externalIPs: ['192.0.2.1'] } });
  await Promise.all([setUp('agents', {}), setUp('exposed', {}, exposed)]);
  await cluster.admin.create(POD, agent('old'));
  const { specs, stdout, stderr } = await imported('agents', 'exposed');
  expect(specs.map(({ podSecurity }) => podSecurity)).toEqual(['privileged', undefined]);
  expect(stderr).toMatch(/WARNING: The file sets podSecurity: privileged.*\n.*agents: Pod old \(hostPID\)/);
  expect(stderr).toMatch(/externalIPs stay.*\n.*exposed: Service edge/);
  await cluster.must(['apply', '-f', '-'], stdout);
  await shell(/printf .*/.exec(stderr)[0]);
  await cluster.reaches('agents');
  expect(await admitted('agents', agent('new'))).toEqual({});
});

test('a quota above the maximum is not imported, even by a selector that matches others', async () => {
  const labels = { size: 'mixed', owner: 'data' };
  await Promise.all([setUp('large', { labels }, quota('q', { pods: '120' })), setUp('small', { labels })]);
  const { code, stdout, stderr } = await cluster.cli([
    'import',
    '-l',
    'size=mixed',
    '--parent-by',
    'owner',
    '-o',
    'json',
  ]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/large: .*--max-pods 120/) });
  expect(JSON.parse(stdout).items).toMatchObject([
    { metadata: { name: 'data' } },
    { spec: { namespace: 'small', parent: 'data' } },
  ]);
});

test('plan shows what consent would bring, and plan, the status and doctor name what is at risk', async () => {
  await setUp('legacy', OF_FLUX, limitRange('bounds', BOUNDS), binding('leads', 'ClusterRole/admin', ['Group/leads']));
  const members = [{ kind: 'Group', name: 'leads', role: 'admin' }, user('new', 'view')];
  const legacy = team('legacy', { namespace: 'legacy', members });
  const clash = expect.stringContaining('LimitRange bounds gives requests.cpu 250m, and team-limits gives 100m');
  const { stdout } = await cluster.cli(['plan', '-f', '-', '-o', 'json'], { input: JSON.stringify(legacy) });
  const [item] = JSON.parse(stdout).items;
  expect(item).toMatchObject({
    stalled: { reason: 'NamespaceConflict' },
    access: [{ change: 'gain', role: 'view', subject: { name: 'new' } }],
    notes: expect.arrayContaining([clash]),
  });
  expect(item.changes.map(({ action, name }) => `${action} ${name}`)).toEqual(
    expect.arrayContaining(['adopt legacy', 'create team-quota', 'create team-admin']),
  );

  await cluster.must(['annotate', 'namespace', 'legacy', 'platform.labhub.io/adopt=legacy']);
  await cluster.admin.create(TEAMSPACE, legacy);
  expect(condition(await cluster.reaches('legacy'), 'DefaultsConflict')).toMatchObject({ message: clash });
  const [limits, pruning] = await Promise.all([findings('limits'), findings('pruning')]);
  expect(limits).toMatchObject([{ verdict: 'fail', message: clash }]);
  expect(pruning).toMatchObject([{ message: expect.stringContaining('Flux deletes namespace legacy') }]);

  await shell(pruning[0].fix);
  await cluster.editTeam('legacy', { containerDefaults: { requests: { cpu: '250m' } } });
  expect(condition(await cluster.reaches('legacy'), 'DefaultsConflict')).toBeUndefined();
  expect(await findings('pruning')).toEqual([]);
});

test("the guide's example of adoption blocks no rollout", async () => {
  const [, manifest] = /<<EOF\n([^]*?)^EOF/m.exec(readFileSync('docs/guides/adopt-a-namespace.md', 'utf8'));
  const { metadata, spec } = parse(manifest);
  const busy = (name: string) => {
    const pod = plainPod(name, spec.namespace);
    pod.spec.containers[0].resources = { requests: { cpu: '1200m' } };
    return pod;
  };
  await setUp(spec.namespace, { annotations: { 'platform.labhub.io/adopt': metadata.name } });
  await cluster.admin.create(POD, busy('old'));
  await cluster.must(['apply', '-f', '-'], manifest);
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', spec.namespace, { status: { used: { pods: '1' } } });
  expect(await admitted(spec.namespace, busy('new'))).toEqual({ requests: { cpu: '1200m' } });
  expect(await admitted(spec.namespace)).toEqual({});
});
