import { expect, test } from '@jest/globals';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { LEASE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { grant, inSeconds } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ auditLog: true, controllerManager: false });
const lease = async () => (await cluster.admin.get(LEASE, 'teamspace', 'teamspace-system')).spec;
const leading = async (worker) => (await worker.logged(/became the leader/, 60_000)).identity;

async function standby(...flags) {
  const worker = cluster.launch(...flags);
  await worker.logged(/standing by/);
  return worker;
}

test('one worker leads at a time, and a standby follows one that stops, is paused, or is killed', async () => {
  await cluster.must(['create', 'clusterrolebinding', 'host', '--clusterrole=cluster-admin', '--user=host']);
  const { cert, key } = await cluster.local.plane.clientCertificate('host', []);
  const hostKubeconfig = await cluster.local.writeKubeconfig({
    'client-certificate-data': btoa(cert),
    'client-key-data': btoa(key),
  });

  const first = cluster.launch('--kubeconfig', hostKubeconfig);
  await leading(first);
  const second = await standby();
  await cluster.readyTeam('alpha');
  await eventually(async () => expect(await second.probe('/readyz')).toEqual({ status: 200, text: 'ok\n' }));
  expect((await second.probe('/metrics')).text).toContain('teamspace_leader 0');
  expect(cluster.writes()).toEqual([]);

  // A clean stop releases the Lease.
  expect(await first.stop()).toBe(0);
  expect((await lease()).holderIdentity).not.toBe(await leading(first));
  expect(await leading(second)).toBe((await lease()).holderIdentity);
  await second.logged(/^reconciling webapps/);

  // Only the paused worker uses the ServiceAccount, so the audit log tells its writes apart.
  const third = await standby('--kubeconfig', hostKubeconfig);
  second.child.kill('SIGSTOP');
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-alpha');
  await cluster.editTeam('alpha', { pods: 7 });
  await leading(third);
  await cluster.reaches('alpha');
  const before = cluster.writes().length;
  second.child.kill('SIGCONT');
  await second.logged(/lost the Lease/);
  await cluster.readyTeam('beta');
  expect(cluster.writes()).toHaveLength(before);

  await cluster.admin.create(TEAMSPACE_GRANT, grant('night', 'alpha', { quota: { pods: 9 } }));
  await cluster.reaches('night', 'Applied', TEAMSPACE_GRANT);
  await cluster.edit(TEAMSPACE_GRANT, 'night', { spec: { expiresAt: inSeconds(18) } });
  await third.stop('SIGKILL');
  await cluster.readyTeam('gamma');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-alpha', { spec: { hard: { pods: '7' } } });
  expect(await lease()).toMatchObject({ holderIdentity: await leading(second), leaseTransitions: 3 });
});

test('a renewal is one request, and a leader keeps a Lease that was edited or deleted, but not one that was taken', async () => {
  const address = { name: 'teamspace', namespace: 'teamspace-system' };
  const worker = cluster.launch();
  const identity = await leading(worker);
  const renewed = async () => {
    const before = (await lease()).renewTime;
    await eventually(async () => expect((await lease()).renewTime).not.toBe(before));
  };
  const verbs = () =>
    cluster.requests().flatMap(({ verb, objectRef }) => (objectRef?.resource === 'leases' ? verb : []));
  await renewed();
  const soFar = verbs().length;
  await eventually(() => expect(verbs().slice(soFar, soFar + 2)).toEqual(['update', 'update']));

  await cluster.edit(LEASE, address, { metadata: { labels: { edited: 'yes' } } });
  await renewed();
  await cluster.admin.delete(LEASE, address);
  await eventually(async () => expect((await lease()).holderIdentity).toBe(identity));
  expect(worker.log.filter(({ msg }) => /Lease/.test(msg))).toEqual([]);

  await cluster.edit(LEASE, address, { spec: { holderIdentity: 'another' } });
  await worker.logged(/lost the Lease/);
  expect((await lease()).holderIdentity).toBe('another');
});
