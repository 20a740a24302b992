/** The worker's picture of the cluster cannot stay wrong. */
import { cpSync, rmSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { HttpProxy } from '../support/proxies.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ controllerManager: false });
let proxy: HttpProxy;
let flags: string[];

beforeEach(async () => {
  proxy = await HttpProxy.start(cluster.local.plane);
  const server = { server: proxy.url };
  flags = ['--kubeconfig', await cluster.local.writeKubeconfig({ token: await cluster.local.token() }, server)];
});
afterEach(() => proxy.stop());

test('after etcd is restored to an earlier revision, with no request failing, new teams are served and old ones repaired', async () => {
  const backup = cluster.directory();
  await cluster.local.plane.withEtcdStopped((data) => cpSync(data, backup, { recursive: true }));
  for (let tick = 0; tick < 300; tick++)
    await cluster.edit(NAMESPACE, 'default', { metadata: { annotations: { tick: String(tick) } } });
  const worker = await cluster.startWorker(...flags);
  await cluster.readyTeam('forgotten');
  await eventually(async () => expect((await worker.probe('/readyz')).status).toBe(200));

  // As a load balancer does: the watches end in good order, and the next requests wait for a server.
  const waiting = [];
  proxy.intercept = ({ forward }) => waiting.push(forward);
  for (const watch of proxy.watches) watch.end();
  await cluster.local.plane.withEtcdStopped((data) => {
    rmSync(data, { recursive: true });
    cpSync(backup, data, { recursive: true });
  });
  proxy.intercept = ({ forward }) => forward();
  for (const forward of waiting) forward();

  await cluster.readyTeam('afterwards');
  await cluster.readyTeam('forgotten', { pods: 7 });
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-forgotten');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-forgotten', { spec: { hard: { pods: '7' } } });
});

test('a watch that shows nothing is caught by the next pass', async () => {
  proxy.intercept = ({ request, forward }) => forward(request.url.includes('watch=true') ? () => undefined : undefined);
  await cluster.startWorker(...flags, '--interval', '1s');
  await cluster.readyTeam('unseen');
  await cluster.editTeam('unseen', { pods: 9 });
  expect((await cluster.reaches('unseen')).status.hard.pods).toBe('9');
});

test('while watches fail, however slowly, lists keep the cache true', async () => {
  await cluster.startWorker(...flags);
  await cluster.readyTeam('listed');
  proxy.intercept = ({ request, response, forward }) =>
    request.url.includes('watch=true') ? setTimeout(() => response.writeHead(504).end(), 5100).unref() : forward();
  proxy.cutWatches();
  await cluster.editTeam('listed', { pods: 9 });
  expect((await cluster.reaches('listed')).status.hard.pods).toBe('9');
});
