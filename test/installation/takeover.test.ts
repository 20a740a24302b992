/** From an empty cluster, through a hand-written loop's minimal CRD, to this release. */
import { expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CLUSTER_ROLE, CRD, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { condition, core, team } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ install: false });
const finalizers = ['platform.labhub.io/cleanup'];
const advice = (code, pattern: RegExp) => ({
  code,
  stderr: expect.stringMatching(new RegExp(`^error: .*${pattern.source}.*\n$`)),
});

/** A team can be Ready while the watches for another kind are still starting. */
const becomesReady = (worker) =>
  eventually(async () => expect(await worker.probe('/readyz')).toEqual({ status: 200, text: 'ok\n' }));

const properties = { pods: { type: 'integer' }, cpu: { type: 'string', default: '1' } };
const status = {
  type: 'object',
  properties: { observedGeneration: { type: 'integer' }, namespace: { type: 'string' } },
};
const MINIMAL_CRD = {
  apiVersion: CRD.apiVersion,
  kind: CRD.kind,
  metadata: { name: 'teamspaces.platform.labhub.io' },
  spec: {
    group: 'platform.labhub.io',
    scope: 'Cluster',
    names: { kind: 'TeamSpace', plural: 'teamspaces' },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: 'object', properties: { spec: { type: 'object', properties }, status } } },
      },
    ],
  },
};

// Before 1.30 the API server refuses every write to an object that its CRD no longer accepts, so it could not lose a finalizer.
const broken = (metadata) => [
  team('too-many', { pods: 500 }, metadata),
  team('bad-cpu', { cpu: 'lots' }, metadata),
  team('with.dot', {}, metadata),
  { ...team('no-spec', {}, metadata), spec: undefined },
];

test('a pass with a refused credential, a missing permission or no server says what to do', async () => {
  const pass = async (user, server?) =>
    teamspace(['reconcile', '--kubeconfig', await cluster.local.writeKubeconfig(user, server)]);
  const { cert, key } = await cluster.local.plane.clientCertificate('nobody', []);
  const nobody = { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) };
  expect(await pass({ token: 'wrong' })).toMatchObject(advice(3, /refused the credentials.*Renew/));
  expect(await pass(nobody)).toMatchObject(advice(3, /User "nobody" cannot get.*Grant that permission/));
  expect(await pass(nobody, { 'certificate-authority-data': undefined })).toMatchObject(
    advice(3, /cannot reach the API server.*certificate.*Check/),
  );
});

/** The worker waits for the CRD, waits while it is too old, and then takes over in place. */
async function takeOver() {
  expect(await cluster.cli(['reconcile'])).toMatchObject(
    advice(1, /is not installed. Install this release first: teamspace install/),
  );
  const worker = cluster.launch('--kubeconfig', cluster.local.plane.kubeconfig, '--no-leader-elect');
  await worker.logged(/is not installed. Install this release first: teamspace install/);
  await cluster.must(['apply', '-f', '-'], MINIMAL_CRD);
  await worker.logged(
    /is older than this release: it lacks spec.namespace. Install this release first: teamspace install/,
  );
  expect(await worker.probe('/readyz')).toMatchObject({
    status: 503,
    text: expect.stringContaining('teamspace install'),
  });
  expect((await worker.probe('/healthz')).status).toBe(200);

  await eventually(() => cluster.must(['apply', '-f', '-'], team('old', { pods: 3, cpu: '0.5' }, { finalizers })));
  const { uid } = (await cluster.admin.get(TEAMSPACE, 'old')).metadata;
  const ownerReferences = [{ apiVersion: TEAMSPACE.apiVersion, kind: 'TeamSpace', name: 'old', uid }];
  await cluster.must(
    ['apply', '-f', '-'],
    core('Namespace', 'team-old', { labels: { 'platform.labhub.io/teamspace': 'old' }, ownerReferences }),
  );
  await cluster.must(
    ['apply', '-f', '-'],
    core(
      'ResourceQuota',
      'team-quota',
      { namespace: 'team-old' },
      { spec: { hard: { pods: '3', 'requests.cpu': '0.5' } } },
    ),
  );
  await cluster.edit(
    TEAMSPACE,
    { name: 'old', subresource: 'status' },
    { status: { observedGeneration: 1, namespace: 'team-old' } },
  );
  for (const object of broken(cluster.local.hasPolicies ? { finalizers } : {}))
    await cluster.admin.create(TEAMSPACE, object);
  const uids = async () => [
    (await cluster.admin.get(NAMESPACE, 'team-old')).metadata.uid,
    (await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-old')).metadata.uid,
  ];
  const before = await uids();

  await cluster.install({ maxPods: 60, roles: ['view'] });
  expect((await cluster.reaches('old')).status).toMatchObject({ deletionPolicy: 'Delete', namespaceUID: before[0] });
  expect(await uids()).toEqual(before);
  await cluster.editTeam('old', { pods: 60, deletionPolicy: 'Retain' });
  await cluster.reaches('old');
  expect((await cluster.admin.get(NAMESPACE, 'team-old')).metadata.ownerReferences).toBeUndefined();
  await becomesReady(worker);
  await worker.stop('SIGKILL');
}

/** A TeamSpace that the laxer CRD let in affects no other, and can be deleted. */
async function removeInvalidTeams() {
  const worker = await cluster.startWorker();
  await cluster.readyTeam('healthy');
  const { stdout } = await cluster.reconcile();
  expect(stdout).toMatch(/too-many: .*spec.pods: must be at most 60/);
  expect(stdout).toMatch(/bad-cpu: .*spec.cpu: must be a quantity/);
  expect(stdout).toMatch(/with.dot: .*the name must be/);
  expect(stdout).toMatch(/no-spec: .*spec is required/);
  expect(condition(await cluster.reaches('too-many', 'InvalidSpec'), 'Stalled')).toBeDefined();
  await cluster.must(['delete', 'teamspace', ...broken({}).map(({ metadata }) => metadata.name), '--timeout=30s']);
  await worker.stop();
}

/** Neither applying the manifests nor Helm removes a CRD, though the worker's rights to it go. */
async function switchOffByApplying() {
  const crds = async () =>
    JSON.parse((await cluster.cli(['doctor', '-o', 'json'])).stdout).findings.filter(
      ({ check, verdict }) => check === 'crds' && verdict !== 'pass',
    );
  await cluster.install({ maxPods: 60, webapps: false, claims: false });
  const worker = await cluster.startWorker();
  await cluster.readyTeam('served');
  await becomesReady(worker);
  const fix = 'teamspace uninstall --leftovers';
  expect(await crds()).toMatchObject([
    { verdict: 'fail', message: expect.stringMatching(/webapps.* is left over/), fix },
    { verdict: 'fail', message: expect.stringMatching(/claims.* is left over/), fix },
  ]);
  await cluster.install({ maxPods: 60 });
  expect(await crds()).toEqual([]);
  await becomesReady(worker);
  await worker.stop();
}

/** With --no-webapps and --no-sleep the worker has no rights over workloads, and runs without them. */
async function turnWebAppsOff() {
  await cluster.must(['annotate', 'crd', 'webapps.platform.labhub.io', 'platform.labhub.io/allow-delete=true']);
  await cluster.must(['delete', 'crd', 'webapps.platform.labhub.io']);
  await cluster.install({ maxPods: 60, webapps: false, sleep: false });
  const { rules } = await cluster.admin.get(CLUSTER_ROLE, 'teamspace');
  expect(
    // It lists pods and their templates for every team.
    rules
      .filter(({ verbs }) => verbs.join() !== 'list')
      .flatMap(({ resources }) => resources)
      .filter((name) => /deployments|services|pods|webapps/.test(name)),
  ).toEqual([]);
  const worker = await cluster.startWorker();
  await cluster.readyTeam('plain');
  await cluster.must(['delete', 'teamspace', 'plain']);
  await becomesReady(worker);
  expect(worker.log.filter(({ level }) => level !== 'info')).toEqual([]);
}

test('the worker takes over from a minimal CRD, lets its invalid teams go, and runs on without WebApps', async () => {
  await takeOver();
  await removeInvalidTeams();
  await switchOffByApplying();
  await turnWebAppsOff();
});
