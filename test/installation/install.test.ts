/** `teamspace install`. The upgrades from earlier releases are in upgrade.test.ts. */
import { readFileSync } from 'node:fs';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import { recordedOptions } from '../../src/api/crd.js';
import { DEFAULT_OBJECT_KINDS } from '../../src/api/object-kinds.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { listParts } from '../../src/installation/parts.js';
import * as builtin from '../../src/kube/builtin.js';
import { LAST_APPLIED } from '../../src/kube/objects.js';
import { filterKeys } from '../../src/util/json.js';
import { useCluster } from '../support/cluster.js';
import { Running, teamspace } from '../support/command.js';
import { claim, core, team, user, webApp } from '../support/objects.js';
import { HttpProxy } from '../support/proxies.js';
import { PARTS } from '../support/release.js';
import { eventually } from '../support/wait.js';

const { CLUSTER_ROLE, CRD, DEPLOYMENT, NAMESPACE, POD, POLICY, ROLE, ROLE_BINDING, SECRET } = builtin;
const cluster = useCluster({ install: false });
const TEAM_CRD = 'teamspaces.platform.labhub.io';
const WORKER = { name: 'teamspace', namespace: 'teamspace-system' };
const KINDS = [...DEFAULT_OBJECT_KINDS, 'Role', 'PersistentVolumeClaim'];
const EVERYTHING = `--image a/t:1 -n teamspace-system --max-pods 200 --roles admin,edit,view,auditor --object-kinds ${KINDS} --copy-secrets --webapps --claims --policies --deployment`;
const LEAST = `-n ops --roles admin,edit,view --object-kinds ${DEFAULT_OBJECT_KINDS} --no-copy-secrets --no-webapps --no-claims --no-policies`;

const words = (flags: string) => flags.split(' ').filter(Boolean);
const install = (flags = '') => cluster.cli(['install', '--no-wait', ...words(flags)]);
const options = async () => recordedOptions(await cluster.admin.get(CRD, TEAM_CRD));
const apply = (...items: object[]) => cluster.must(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items });
const rbac = (kind: string, name: string, body: object, labels?: object) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind,
  metadata: { name, labels },
  ...body,
});

/** The installation, without what differs from one run to the next. */
async function state() {
  const objects = [...(await cluster.admin.list(CRD)), ...(await listParts(cluster.admin))];
  return objects.map(({ metadata: { name, namespace, labels, annotations }, status, ...body }) => {
    const ours = filterKeys(annotations, (key) => ![LAST_APPLIED, 'deployment.kubernetes.io/revision'].includes(key));
    return { name, namespace, labels, annotations: ours, ...body };
  });
}

/** Runs it again and again, and kills it each time that it has made this many writes which it had not made before. */
async function installWithKills(flags: string, stride: number) {
  const proxy = await HttpProxy.start(cluster.local.plane);
  const token = await cluster.local.token('installer', 'default');
  const kubeconfig = await cluster.local.writeKubeconfig({ token }, { server: proxy.url });
  const written = new Set<string>();
  try {
    for (let kills = 0; ; kills++) {
      const running = new Running(['install', '--no-wait', '--yes', '--kubeconfig', kubeconfig, ...words(flags)]);
      let left = stride;
      proxy.intercept = ({ request: { method, url, headers }, forward }) => {
        // One policy's deletion is like another's.
        const write =
          method === 'DELETE' ? url.replace(/(?<=admissionpolic\w+\/).*/, '') : `${url} ${headers['content-length']}`;
        if (method === 'GET' || url.includes('dryRun') || written.has(write)) return forward();
        written.add(write);
        // The write has landed, and its answer never arrives.
        forward(--left > 0 ? undefined : () => running.child.kill('SIGKILL'));
      };
      const code = await running.exited;
      if (code === null) continue;
      expect({ code, stderr: running.stderr }).toMatchObject({ code: 0 });
      return kills;
    }
  } finally {
    proxy.stop();
  }
}

/** A team that uses every option. */
async function equippedTeam(name: string) {
  const namespace = `team-${name}`;
  const volume = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  await apply(core('Secret', 'pull', { namespace: 'teamspace-shared' }, { stringData: { key: 'value' } }));
  const worker = await cluster.startWorker();
  await eventually(() =>
    apply(
      team(name, {
        pods: 120,
        members: [user('ann', 'edit'), user('aud', 'auditor')],
        copies: [{ kind: 'Secret', name: 'pull' }],
        objects: [rbac('Role', 'reader', { rules: [] }), core('PersistentVolumeClaim', 'data', {}, { spec: volume })],
        claims: { max: 1 },
      }),
    ),
  );
  await cluster.reaches(name);
  await eventually(() => apply(webApp('shop', namespace), claim('pr', namespace)));
  await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, namespace);
  await cluster.sees(DEPLOYMENT, 'shop', namespace);
  await worker.stop();
  const addresses = {
    copy: [SECRET, 'pull', namespace],
    copiesBinding: [ROLE_BINDING, 'teamspace-copies', namespace],
    role: [ROLE, 'reader', namespace],
    auditors: [ROLE_BINDING, 'team-auditor', namespace],
    editors: [ROLE_BINDING, 'team-edit', namespace],
    volume: [builtin.VOLUME_CLAIM, 'data', namespace],
    workload: [DEPLOYMENT, 'shop', namespace],
    claimed: [NAMESPACE, `${namespace}--pr`],
    source: [SECRET, 'pull', 'teamspace-shared'],
  };
  /** The UID of each that exists, and is not being deleted. */
  return async () => {
    const found = {};
    for (const [key, address] of Object.entries(addresses)) {
      const { uid, deletionTimestamp } = (await cluster.admin.get(...address))?.metadata ?? {};
      if (uid && !deletionTimestamp) found[key] = uid;
    }
    return found;
  };
}

/** What happened on the empty cluster, which it is only once. */
let fresh;

beforeAll(async () => {
  await cluster.local.plane.startControllerManager();
  await cluster.must(words('create serviceaccount installer -n default'));
  await cluster.must(
    words('create clusterrolebinding installer --clusterrole=cluster-admin --serviceaccount=default:installer'),
  );
  await apply(rbac('ClusterRole', 'auditor', { rules: [] }));
  const dryRun = await install('--dry-run');
  const untouched = await state();
  const kills = await installWithKills('', 12);
  const diff = await cluster.kubectl(['diff', '-f', 'dist/']);
  fresh = { dryRun, untouched, kills, diff, again: await install() };
});

beforeEach(async () => {
  await cluster.dropTeams();
  expect(await install(`${EVERYTHING} --yes`)).toMatchObject({ code: 0 });
  await cluster.local.policiesInForce();
  cluster.workerKubeconfig = await cluster.local.workerKubeconfig();
});

test('an empty cluster gets what dist/ has, though the command is killed on the way', () => {
  expect(fresh.dryRun).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/create CustomResourceDefinition teamspaces[^]*create Deployment/),
  });
  expect(fresh.untouched).toEqual([]);
  expect(fresh.kills).toBeGreaterThan(2);
  expect(fresh.diff).toMatchObject({ code: 0, stdout: '' });
  expect(fresh.again).toMatchObject({ code: 0, stdout: expect.stringContaining('is up to date') });
});

test("an option that is not given keeps its value, and so does the user's tuning of the Deployment", async () => {
  const before = await options();
  const container = '/spec/template/spec/containers/0';
  await cluster.edit(DEPLOYMENT, WORKER, [
    { op: 'replace', path: '/spec/replicas', value: 3 },
    { op: 'add', path: '/spec/template/spec/imagePullSecrets', value: [{ name: 'registry' }] },
    { op: 'add', path: `${container}/args/-`, value: '--metric-labels=owner' },
    { op: 'replace', path: `${container}/resources/limits/memory`, value: '1Gi' },
  ]);
  expect(await install('--image a/t:2')).toMatchObject({ code: 0 });
  expect(await options()).toEqual(before);
  expect(await install('--max-grant 12h')).toMatchObject({ code: 0 });
  expect(await options()).toEqual({
    ...before,
    maxGrant: '12h',
    given: expect.arrayContaining([...before.given, 'maxGrant']),
  });
  const args = words('run --namespace teamspace-system --listen :8080 --metric-labels=owner');
  const containers = [{ image: 'a/t:2', args, resources: { limits: { memory: '1Gi' } } }];
  expect((await cluster.admin.get(DEPLOYMENT, WORKER.name, WORKER.namespace)).spec).toMatchObject({
    replicas: 3,
    template: { spec: { imagePullSecrets: [{ name: 'registry' }], containers } },
  });
});

test('it names what it would take away, and changes nothing without --yes', async () => {
  const holdings = await equippedTeam('named');
  const [had, before] = [await holdings(), await state()];
  const { code, stdout, stderr } = await install(`${LEAST} --max-pods 100`);
  expect([code, stderr]).toEqual([2, expect.stringContaining('add --yes')]);
  const [, impacts] = stdout.split('What this refuses');
  for (const impact of [
    /TeamSpace named \(spec.members\[1\].role: .*; spec.pods: must be at most 100\)/,
    /not allowed, and stall .*: named/,
    /copies of Secrets: .*Secret team-named\/pull/,
    /kind is not allowed: .*Role team-named\/reader\n/,
    /role is not allowed: .*RoleBinding team-named\/team-auditor\n/,
    /its 1 teamspaceclaims/,
    /its 1 webapps/,
    /moves out of teamspace-system/,
  ])
    expect(impacts).toMatch(impact);
  // The former account loses what only the policies confine, before they let go of it.
  for (const binding of ['ClusterRoleBinding teamspace', 'RoleBinding teamspace-members/teamspace'])
    expect(stdout.split(/ValidatingAdmissionPolicy/)[0]).toContain(`delete ${binding}\n`);
  expect(await install(`${LEAST} --max-pods 100 --yes --dry-run`)).toMatchObject({ code: 0, stdout });
  expect([await holdings(), await state()]).toEqual([had, before]);
});

test('it clears up after every option with no worker, and ends the same if it is killed after each write', async () => {
  const switchOff = async (name: string, run: () => Promise<unknown>) => {
    const holdings = await equippedTeam(name);
    const { editors, volume, workload, claimed, source } = await holdings();
    await run();
    expect(await holdings()).toEqual({ editors, volume, workload, claimed, source });
    expect((await cluster.admin.get(DEPLOYMENT, 'shop', `team-${name}`)).metadata.ownerReferences).toBeUndefined();
    return state();
  };
  const whole = await switchOff('whole', async () =>
    expect(await install(`${LEAST} --yes`)).toMatchObject({ code: 0 }),
  );
  expect(whole.filter(({ kind }) => kind === CRD.kind)).toHaveLength(4);
  expect(new Set(whole.map(({ namespace }) => namespace))).toEqual(new Set([undefined, 'ops', 'teamspace-members']));
  expect(whole.map(({ kind, name }) => `${kind} ${name}`).join()).not.toMatch(/Admission|webapp|claim/);
  expect(whole.find(({ kind }) => kind === DEPLOYMENT.kind).spec.template.spec.containers).toMatchObject([
    { image: 'a/t:1', args: expect.arrayContaining(['ops']) },
  ]);

  await cluster.dropTeams();
  expect(await install(`${EVERYTHING} --yes`)).toMatchObject({ code: 0 });
  cluster.workerKubeconfig = await cluster.local.workerKubeconfig();
  const killed = await switchOff('killed', async () =>
    expect(await installWithKills(`${LEAST}`, 1)).toBeGreaterThan(20),
  );
  expect(killed).toEqual(whole);
}, 600_000);

test('a narrower list names the declared bindings that it stalls, and deletes nothing that may hold data', async () => {
  expect(await install(`--object-kinds ${KINDS},RoleBinding,StatefulSet --yes`)).toMatchObject({ code: 0 });
  const worker = await cluster.startWorker();
  const labels = { app: 'db' };
  const spec = {
    replicas: 0,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: 'db', image: 'db' }] } },
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
  };
  const objects = [
    { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'db' }, spec },
    rbac('RoleBinding', 'audit', {
      roleRef: { kind: 'ClusterRole', name: 'auditor' },
      subjects: [{ kind: 'User', name: 'aud' }],
    }),
  ];
  await cluster.readyTeam('stateful', { objects });
  await worker.stop();
  expect(await install('--roles admin,edit,view')).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/stall .*: stateful/),
  });
  expect(await install(`--object-kinds ${KINDS} --no-policies --yes`)).toMatchObject({ code: 0 });
  expect(
    (await cluster.admin.get(builtin.STATEFUL_SET, 'db', 'team-stateful')).metadata.deletionTimestamp,
  ).toBeUndefined();
  expect(await cluster.admin.get(ROLE_BINDING, 'audit', 'team-stateful')).toBeUndefined();
  expect(await cluster.admin.list(NAMESPACE, { labelSelector: 'platform.labhub.io/node-access' })).toEqual([]);
});

test('after an apply that leaves options out, doctor fails, and install gives them again', async () => {
  const holdings = await equippedTeam('forgotten');
  const had = await holdings();
  await cluster.must(['apply', '-f', '-'], (await teamspace(['manifests', '--image', 'a/t:2'])).stdout);
  await cluster.startWorker();
  await cluster.reaches('forgotten', 'OptionMissing');
  expect(await cluster.cli(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^fail +generations +TeamSpace forgotten .*OptionMissing[^]*\$ teamspace install$/m),
  });
  expect(await install()).toMatchObject({ code: 2, stdout: expect.stringContaining('given again: --copy-secrets') });
  expect(await install('--yes')).toMatchObject({ code: 0 });
  expect(await options()).toMatchObject({
    maxPods: 120,
    roles: ['admin', 'edit', 'view', 'auditor'],
    objectKinds: expect.arrayContaining(KINDS),
    copySecrets: true,
  });
  await cluster.reaches('forgotten');
  expect(await holdings()).toEqual(had);
});

test('it removes what the release no longer has, and what was added to a policy', async () => {
  const ours = { 'app.kubernetes.io/part-of': 'teamspace' };
  const before = await state();
  await apply(rbac('ClusterRole', 'teamspace-retired', {}, ours), rbac('ClusterRole', 'theirs', {}, ours));
  const matchConditions = [{ name: 'never', expression: 'false' }];
  await cluster.edit(POLICY, 'teamspace-forbid-deletion', { spec: { matchConditions } });
  expect(await install()).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('delete ClusterRole teamspace-retired'),
  });
  expect(await install('--yes')).toMatchObject({ code: 0 });
  expect(await state()).toEqual(before);
  expect(await cluster.admin.get(CLUSTER_ROLE, 'theirs')).toBeDefined();
});

test.each([
  [
    { annotations: { 'meta.helm.sh/release-name': 'own', 'meta.helm.sh/release-namespace': 'ops' } },
    /helm upgrade own \S+ -n ops --reset-then-reuse-values --set maxPods=9 --set webapps=false/,
  ],
  [
    { labels: { 'kustomize.toolkit.fluxcd.io/name': 'platform' } },
    /Flux manages .*manifests --max-pods 9 --no-webapps/,
  ],
  [{ annotations: { 'argocd.argoproj.io/tracking-id': 'platform' } }, /Argo CD manages/],
])('it leaves an installation with %j alone', async (metadata, advice) => {
  const { metadata: unmarked } = await cluster.admin.get(CLUSTER_ROLE, 'teamspace');
  await cluster.edit(CLUSTER_ROLE, 'teamspace', { metadata });
  const before = await state();
  const result = await install('--max-pods 9 --no-webapps --yes');
  const after = await state();
  const unmark = ['labels', 'annotations'].map((key) => ({
    op: 'add',
    path: `/metadata/${key}`,
    value: unmarked[key],
  }));
  await cluster.edit(CLUSTER_ROLE, 'teamspace', unmark);
  expect([result, after]).toMatchObject([{ code: 1, stderr: expect.stringMatching(advice) }, before]);
});

test('a step that would be refused is found before anything is changed', async () => {
  const rules = [
    { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] },
    { apiGroups: ['apiextensions.k8s.io'], resources: ['*'], verbs: ['update'] },
  ];
  await apply(rbac('ClusterRole', 'half', { rules }));
  await cluster.must(words('create clusterrolebinding half --clusterrole=half --user=half'));
  const before = await state();
  await eventually(async () =>
    expect(await install('--max-pods 300 --as half')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        /would refuse to update Validating.* so nothing was changed: .*Grant that permission/,
      ),
    }),
  );
  expect(await state()).toEqual(before);
});

test('it waits for the worker, and runs doctor', async () => {
  expect(await cluster.cli(words('install --image a/t:3 --timeout 1s'))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/the worker is not ready in time.* 0 ready/),
  });
  // There is no kubelet, so the test runs the worker and speaks for its pods.
  await cluster.launch().logged(/^reconciling teamspaces/);
  const running = new Running(['install', '--kubeconfig', cluster.local.plane.kubeconfig]);
  cluster.started.push(running);
  await eventually(() => expect(running.stderr).toContain('waiting for Deployment'));
  await eventually(async () => {
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    for (const { metadata } of await cluster.admin.list(POD, { namespace: WORKER.namespace }))
      await cluster.edit(POD, { ...metadata, subresource: 'status' }, { status });
    expect(running.stdout).toMatch(/^VERDICT/m);
  }, 90_000);
  await running.exited;
  expect(running.stdout).toMatch(/^pass +policies[^]*^pass +leader/m);
});

test('an installation with no Deployment gets none', async () => {
  const deployments = () => cluster.admin.list(DEPLOYMENT, { namespace: WORKER.namespace });
  expect(await install('--no-deployment --yes')).toMatchObject({ code: 0 });
  expect(await install('--max-pods 300')).toMatchObject({ code: 0, stderr: expect.stringContaining('no Deployment') });
  expect(await deployments()).toEqual([]);
});

test("the first release's options are read from its objects, as it recorded none", async () => {
  expect(await cluster.cli(['uninstall', '--yes'])).toMatchObject({ code: 0 });
  await cluster.gone(NAMESPACE, 'teamspace-system');
  // What it printed with --namespace old --max-pods 77 --roles admin,auditor,view --no-webapps.
  const objects = PARTS.flatMap((name) => {
    const text = readFileSync(`test/fixtures/a362e5a/installation/${name}.k8s.yaml`, 'utf8')
      .replaceAll('teamspace-system', 'old')
      .replaceAll('maximum: 50', 'maximum: 77')
      .replace(/- edit$/gm, '- auditor');
    return parseAllDocuments(text).map((document) => document.toJS());
  }).filter(({ metadata }) => !metadata.name.includes('webapp'));
  for (const object of objects) object.rules &&= object.rules.filter(({ resources }) => !/webapps/.test(resources));
  await apply(...objects);

  expect(await install()).toMatchObject({ code: 2, stdout: expect.stringContaining('keeps running localhost/') });
  expect(await install('--image a/t:4 --yes')).toMatchObject({ code: 0 });
  const roles = ['admin', 'auditor', 'view'];
  expect(await options()).toMatchObject({ namespace: 'old', maxPods: 77, roles, webapps: false, policies: true });
  await cluster.sees(DEPLOYMENT, 'teamspace', 'old', {
    spec: { template: { spec: { containers: [{ image: 'a/t:4' }] } } },
  });
});

test('Flux and Argo CD are told to leave the CRDs, the policies and the namespaces', async () => {
  const { stdout } = await teamspace(['manifests', '--copy-secrets']);
  const guards = parseAllDocuments(stdout)
    .map((document) => document.toJS())
    .filter(({ kind }) => /^(Custom|Validating|Namespace)/.test(kind));
  expect(guards.length).toBeGreaterThan(20);
  for (const { kind, metadata } of guards) {
    const live = await cluster.admin.get(
      [CRD, POLICY, builtin.POLICY_BINDING, NAMESPACE].find((k) => k.kind === kind),
      metadata.name,
    );
    for (const { annotations } of [metadata, live.metadata])
      expect(annotations).toMatchObject({
        'kustomize.toolkit.fluxcd.io/prune': 'disabled',
        'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
      });
  }
});

test.each([
  ['teamspaceclasses', 'spec'],
  ['teamspaces', 'status'],
])("under a later release's %s, with a new field in the %s, nothing is deleted", async (plural, part) => {
  const name = `newer-${part}`;
  const worker = await cluster.startWorker();
  await cluster.readyTeam(name, { deletionGrace: '1h' });
  const path = `/spec/versions/0/schema/openAPIV3Schema/properties/${part}/properties/legalHold`;
  await cluster.edit(CRD, `${plural}.platform.labhub.io`, [{ op: 'add', path, value: { type: 'boolean' } }]);
  const cause = `newer than this release: it has ${part}.legalHold`;
  await worker.logged(new RegExp(`${cause}.*The worker is waiting`));
  expect(await worker.probe('/readyz')).toMatchObject({ status: 503, text: expect.stringContaining(cause) });
  await cluster.remove(TEAMSPACE, name);
  for (const result of [await cluster.reconcile(), await cluster.cli(['uninstall', '--yes'])])
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(await install()).toMatchObject({ code: 2, stdout: expect.stringContaining(cause) });
  expect(await cluster.admin.get(TEAMSPACE, name)).toBeDefined();
  expect(JSON.stringify(await cluster.admin.get(NAMESPACE, `team-${name}`))).not.toContain('pending-deletion');
  expect(await cluster.admin.get(CRD, `${WEBAPP.plural}.platform.labhub.io`)).toBeDefined();

  expect(await install('--yes')).toMatchObject({ code: 0 });
  await cluster.gone(TEAMSPACE, name);
});

test("a worker on an administrator's kubeconfig marks a namespace, and one who may only label it cannot", async () => {
  await cluster.startWorker('--kubeconfig', cluster.local.plane.kubeconfig);
  const { namespaceUID } = (await cluster.readyTeam('hosted', { deletionGrace: '8s' })).status;
  const rules = [
    { apiGroups: [''], resources: ['namespaces'], verbs: ['get', 'patch'] },
    { apiGroups: ['platform.labhub.io'], resources: ['teamspaces'], verbs: ['delete'] },
  ];
  await apply(rbac('ClusterRole', 'labeller', { rules }));
  await cluster.must(words('create clusterrolebinding labeller --clusterrole=labeller --user=labeller'));
  const label = `label namespace team-hosted platform.labhub.io/pending-deletion=${namespaceUID}.1`;
  await eventually(async () =>
    expect((await cluster.kubectl(words(`${label} --as=labeller --field-manager=teamspace`))).stderr).toContain(
      'Only the worker marks',
    ),
  );
  await cluster.remove(TEAMSPACE, 'hosted');
  await cluster.gone(TEAMSPACE, 'hosted');
  await cluster.gone(NAMESPACE, 'team-hosted');
});

test('a failed discovery stalls no team, and is tried again', async () => {
  const proxy = await HttpProxy.start(cluster.local.plane);
  const volume = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const objects = [core('PersistentVolumeClaim', 'data', {}, { spec: volume })];
  proxy.intercept = ({ request, response, forward }) =>
    request.url === '/api/v1' ? response.writeHead(503).end('{"message":"not now"}') : forward();
  try {
    const kubeconfig = await cluster.local.writeKubeconfig(
      { token: await cluster.local.token() },
      { server: proxy.url },
    );
    const worker = await cluster.startWorker('--kubeconfig', kubeconfig);
    await cluster.readyTeam('undiscovered', { objects });
    await worker.logged(/cannot tell which kinds are served/);
    proxy.intercept = ({ forward }) => forward();
    await eventually(() => expect(proxy.seen.join('\n')).toMatch(/persistentvolumeclaims\?labelSelector.*watch=true/));
    expect(worker.stderr).not.toContain('KindNotServed');
  } finally {
    proxy.stop();
  }
});
