/** The committed files, exactly as a user applies and deletes them. */
import { expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CRD, DEPLOYMENT, LEASE, NAMESPACE, NETWORK_POLICY, POD } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { team } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ install: false });
const TEAM_CRD = 'teamspaces.platform.labhub.io';
const records = async () => JSON.parse((await cluster.cli(['archive', 'list', '-o', 'json'])).stdout);
const asAdministrator = () => cluster.launch('--kubeconfig', cluster.local.plane.kubeconfig);

async function applyDist() {
  const { code, stderr } = await eventually(async () => {
    const result = await cluster.kubectl(['apply', '-f', 'dist/']);
    expect(result.stderr).not.toMatch(/being deleted|being terminated/);
    return result;
  }, 60_000);
  expect([code, stderr.match(/PodSecurity/)]).toEqual([0, null]);
  await cluster.local.policiesInForce();
  cluster.workerKubeconfig = await cluster.local.workerKubeconfig();
}

async function deleteDistTwice() {
  expect((await cluster.kubectl(['delete', '-f', 'dist/', '--wait=false'])).stderr).toContain('teamspace uninstall');
  await eventually(async () => {
    await cluster.kubectl(['delete', '-f', 'dist/', '--wait=false']);
    const crd = await cluster.admin.get(CRD, TEAM_CRD);
    expect(crd === undefined || crd.metadata.deletionTimestamp !== undefined).toBe(true);
  });
}

async function expectNothingLost(namespaceUID) {
  const { metadata } = await cluster.admin.get(NAMESPACE, 'team-kept');
  expect(metadata).toMatchObject({ uid: namespaceUID, labels: { 'platform.labhub.io/teamspace': 'kept' } });
  expect([metadata.deletionTimestamp, metadata.ownerReferences]).toEqual([undefined, undefined]);
  expect((await records()).map(({ name }) => name)).toContain('earlier');
}

/** The CRDs and an administrator's kubeconfig are enough. */
async function runOnCrdsAlone() {
  await cluster.must(['apply', '-f', 'dist/1-crds.k8s.yaml']);
  await cluster.must(['wait', '--for=condition=Established', 'crd', '--all']);
  await cluster.local.plane.startControllerManager();
  asAdministrator();
  await cluster.readyTeam('earlier');
  await cluster.must(['delete', 'teamspace', 'earlier']);
  expect(await records()).toMatchObject([{ name: 'earlier' }]);
  expect((await cluster.admin.get(LEASE, 'teamspace', 'teamspace-system')).spec.holderIdentity).toBeTruthy();
  await cluster.started[0].stop();
}

/** One apply installs everything, diff is then empty, and the pods pass Pod Security. */
async function installEverything() {
  await applyDist();
  expect(await cluster.kubectl(['diff', '-f', 'dist/'])).toMatchObject({ code: 0, stdout: '' });
  await cluster.sees(DEPLOYMENT, 'teamspace', 'teamspace-system', { status: { replicas: 2 } });
  const { spec: isolation } = await cluster.admin.get(NETWORK_POLICY, 'teamspace', 'teamspace-system');
  const noTeam = { matchExpressions: [{ key: 'platform.labhub.io/teamspace', operator: 'DoesNotExist' }] };
  expect(isolation).toEqual({
    podSelector: (await cluster.admin.get(DEPLOYMENT, 'teamspace', 'teamspace-system')).spec.selector,
    policyTypes: ['Ingress'],
    ingress: [{ from: [{ namespaceSelector: noTeam }] }],
  });
  expect(await cluster.admin.list(POD, { namespace: 'teamspace-system' })).toHaveLength(2);
  expect(await cluster.must(['explain', 'teamspace.spec.network.locked'])).toContain('Stops the team');
}

/** Gives the UID of the namespace that was kept. */
async function deleteWithWorkerRunning() {
  const worker = await cluster.spawnWorker('--kubeconfig', cluster.local.plane.kubeconfig);
  const { namespaceUID } = (await cluster.readyTeam('kept')).status;
  await deleteDistTwice();
  await cluster.gone(CRD, TEAM_CRD);
  await expectNothingLost(namespaceUID);
  await worker.logged(/is not installed. Install this release first: teamspace install/);

  await applyDist();
  expect((await cluster.readyTeam('kept', { deletionPolicy: 'Delete' })).status.namespaceUID).toBe(namespaceUID);
  await worker.stop('SIGKILL');
  return namespaceUID;
}

/** The finalizers hold the CRD, and uninstall rescues it. */
async function deleteWithWorkerStopped(namespaceUID) {
  await cluster.admin.create(TEAMSPACE, team('unseen'));
  await deleteDistTwice();
  await cluster.sees(TEAMSPACE, 'kept', undefined, { metadata: { deletionTimestamp: expect.any(String) } });
  expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);
  expect(await cluster.admin.list(CRD)).toEqual([]);
  await expectNothingLost(namespaceUID);
  expect((await records()).filter(({ name }) => name === 'kept').map(({ namespace }) => namespace.outcome)).toEqual([
    'Detached',
    'Detached',
  ]);
}

test('dist/ installs on an empty cluster, and deleting it twice loses nothing, with a worker or without', async () => {
  await runOnCrdsAlone();
  await installEverything();
  const namespaceUID = await deleteWithWorkerRunning();
  await deleteWithWorkerStopped(namespaceUID);
});
