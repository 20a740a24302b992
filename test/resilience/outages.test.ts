import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { TcpProxy } from '../support/proxies.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ auditLog: true, controllerManager: false });
const ready = (worker) =>
  eventually(async () => expect(await worker.probe('/readyz')).toMatchObject({ status: 200 }), 60_000);

test('while the API server is down the worker is alive and says why it is not ready, and then it converges', async () => {
  const worker = cluster.launch();
  await cluster.readyTeam('alpha');
  await cluster.local.plane.killApiServer();
  await eventually(async () =>
    expect(await worker.probe('/readyz')).toMatchObject({
      status: 503,
      text: expect.stringContaining('cannot reach the API server'),
    }),
  );
  await worker.logged(/lost the Lease/);
  expect((await worker.probe('/healthz')).status).toBe(200);
  const unanswered = /api_requests_total{method="GET",code="0"} (\d+)/.exec((await worker.probe('/metrics')).text);
  expect(Number(unanswered[1])).toBeLessThan(250);

  await cluster.local.plane.startApiServer();
  await cluster.editTeam('alpha', { pods: 9 });
  await cluster.reaches('alpha');
  await ready(worker);
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-alpha');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-alpha');
});

// Both take a real timeout of 40 s, so they share it.
test('frozen connections are noticed and replaced, and a reconcile that hangs fails /healthz', async () => {
  const proxy = await TcpProxy.start(cluster.local.plane.server);
  const archive = cluster.directory();
  const kubeconfig = await cluster.local.writeKubeconfig({ token: await cluster.local.token() }, { server: proxy.url });
  try {
    const worker = await cluster.spawnWorker('--kubeconfig', kubeconfig, '--archive-dir', archive);
    await cluster.readyTeam('beta');
    await cluster.readyTeam('hangs');
    // Reading a pipe blocks as a dead network disk does.
    execFileSync('mkfifo', [join(archive, 'hangs.json')]);
    const lookups = () =>
      cluster.requests().filter(({ verb, objectRef }) => verb === 'list' && objectRef.resource === 'rolebindings')
        .length;
    const crdReads = () =>
      cluster
        .requests()
        .filter(({ verb, objectRef }) => verb === 'get' && objectRef.resource === 'customresourcedefinitions');
    const readsBefore = crdReads().length;
    await cluster.remove(TEAMSPACE, 'hangs');
    await eventually(() => expect(crdReads().length).toBeGreaterThan(readsBefore));
    const listsBefore = lookups();

    proxy.freeze();
    await cluster.editTeam('beta', { pods: 11 });
    await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-beta', { spec: { hard: { pods: '11' } } }, 90_000);
    await ready(worker);
    expect(lookups() - listsBefore).toBeLessThan(5);

    await eventually(
      async () =>
        expect(await worker.probe('/healthz')).toMatchObject({
          status: 503,
          text: expect.stringContaining('TeamSpace hangs'),
        }),
      90_000,
    );
    writeFileSync(join(archive, 'hangs.json'), 'unblocked');
    await cluster.gone(TEAMSPACE, 'hangs');
    expect((await worker.probe('/healthz')).status).toBe(200);
  } finally {
    proxy.stop();
  }
});
