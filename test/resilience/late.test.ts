/** A write that lands late, a read that fails, and a clock that is wrong. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Annotation } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { LEASE, NAMESPACE, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { watchSum } from '../support/budget.js';
import { useCluster } from '../support/cluster.js';
import { Running } from '../support/command.js';
import { condition, grant, inSeconds, team, teamClass, user } from '../support/objects.js';
import { HttpProxy } from '../support/proxies.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster();
const DAY_MS = 86_400_000;
let proxy: HttpProxy;
let flags: string[];

beforeEach(async () => {
  proxy = await HttpProxy.start(cluster.local.plane);
  flags = [
    '--kubeconfig',
    await cluster.local.writeKubeconfig({ token: await cluster.local.token() }, { server: proxy.url }),
  ];
});
afterEach(() => proxy.stop());

/** Answers the worker's writes to that path with 504. `land` then sends the first of them on, and gives how that went. */
function timeOut(path, meanwhile = async () => undefined) {
  const held = [];
  proxy.intercept = async ({ request, response, forward }) => {
    if (request.method !== 'PATCH' || !request.url.startsWith(`${path}?`)) return forward();
    held.push({
      method: 'PATCH',
      path: request.url,
      contentType: request.headers['content-type'],
      body: JSON.parse(await text(request)),
    });
    if (held.length === 1) await meanwhile();
    response.writeHead(504).end('timeout');
  };
  return {
    arrived: () => eventually(() => expect(held).not.toEqual([])),
    end: () => (proxy.intercept = ({ forward }) => forward()),
    land: () =>
      cluster.admin.json(held[0]).then(
        () => 200,
        ({ status }) => status,
      ),
  };
}

test.each([
  ['goes back', { pods: 1 }],
  ['goes back, and is suspended', { pods: 1, suspend: true }],
])('a raise that lands after its team %s never takes the sum above the budget', async (_, back) => {
  await cluster.startWorker(...flags);
  const root = 'suspend' in back ? 'paused' : 'sum';
  await cluster.readyTeam(root, { pods: 1, budget: { pods: 11 } });
  for (const child of ['a', 'b']) await cluster.readyTeam(`${root}-${child}`, { parent: root, pods: 1 });
  const sum = await watchSum(cluster, root);
  const raise = timeOut(`/api/v1/namespaces/team-${root}-a/resourcequotas/team-quota`);
  await cluster.editTeam(`${root}-a`, { pods: 9 });
  await raise.arrived();
  await cluster.editTeam(`${root}-a`, back);
  await cluster.reaches(`${root}-a`, 'suspend' in back ? 'Suspended' : 'ApplyFailed');
  raise.end();
  await cluster.editTeam(`${root}-b`, { pods: 9 });
  await cluster.reaches(`${root}-b`);
  expect(await raise.land()).toBe(409);
  expect(await sum.stop()).toBe(11);
});

test('nor does one whose team goes back while it hangs, so that no status tells of it', async () => {
  await cluster.startWorker(...flags);
  await cluster.readyTeam('hung', { pods: 1, budget: { pods: 11 } });
  for (const child of ['a', 'b']) await cluster.readyTeam(`hung-${child}`, { parent: 'hung', pods: 1 });
  const sum = await watchSum(cluster, 'hung');
  const raise = timeOut('/api/v1/namespaces/team-hung-a/resourcequotas/team-quota', async () => {
    await cluster.editTeam('hung-a', { pods: 1 });
    raise.end();
  });
  await cluster.editTeam('hung-a', { pods: 9 });
  await raise.arrived();
  await cluster.editTeam('hung-b', { pods: 9 });
  await cluster.reaches('hung-b');
  expect(await raise.land()).toBe(409);
  expect(await sum.stop()).toBe(11);
});

test('a binding that lands after its member was removed gives nothing', async () => {
  await cluster.startWorker(...flags);
  await cluster.readyTeam('late', { members: [user('ann', 'edit')] });
  const write = timeOut('/apis/rbac.authorization.k8s.io/v1/namespaces/team-late/rolebindings/team-edit');
  await cluster.editTeam('late', { members: [user('ann', 'edit'), user('bob', 'edit')] });
  await write.arrived();
  write.end();
  await cluster.editTeam('late', { members: [user('cy', 'edit')] });
  await cluster.reaches('late');
  expect(await write.land()).toBe(409);
});

test('a quota is changed though its status never rests', async () => {
  await cluster.startWorker(...flags);
  await cluster.readyTeam('busy');
  let [writes, tick] = [0, 0];
  const address = { name: 'team-quota', namespace: 'team-busy', subresource: 'status' };
  proxy.intercept = async ({ request, forward }) => {
    if (request.method === 'PATCH' && request.url.includes('team-busy/resourcequotas') && ++writes % 4 !== 0)
      await cluster.edit(RESOURCE_QUOTA, address, { status: { used: { pods: String(++tick) } } });
    forward();
  };
  await cluster.editTeam('busy', { pods: 2 });
  expect((await cluster.reaches('busy')).status.hard.pods).toBe('2');
  expect(tick).toBeGreaterThan(0);
});

test('a class that cannot be read gives nobody back what they have lost', async () => {
  const members = [user('ann', 'edit'), user('bob', 'view')];
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('unread', { defaults: { members } }));
  await cluster.provision(team('unread', { className: 'unread' }));
  // As a worker leaves it that stopped between the revocation and the status.
  await cluster.edit(TEAMSPACE_CLASS, 'unread', { spec: { defaults: { members: members.slice(1) } } });
  await cluster.remove(ROLE_BINDING, 'team-edit', 'team-unread');
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-unread');
  proxy.intercept = ({ request, response, forward }) =>
    request.url.includes('/v1alpha1/teamspaceclasses') ? response.writeHead(500).end('trouble') : forward();
  await cluster.reconcile(...flags);
  await cluster.reaches('unread', 'ReadFailed');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-unread');
  const bindings = await cluster.admin.list(ROLE_BINDING, { namespace: 'team-unread' });
  expect(bindings.map(({ metadata }) => metadata.name)).toEqual(['team-teamspace-requester', 'team-view']);
});

/** A worker on a host whose clock is off. */
async function workerOffBy(ms) {
  const preload = join(cluster.directory(), 'clock.cjs');
  writeFileSync(preload, `const { now } = Date; Date.now = () => now() + ${ms};`);
  const args = ['run', '--kubeconfig', cluster.workerKubeconfig, '--listen', '127.0.0.1:0', '--no-leader-elect'];
  const worker = new Running(args, { env: { NODE_OPTIONS: `--require ${preload}` } });
  cluster.started.push(worker);
  await worker.logged(/clock is 259\d\d\d s/);
  const [, seconds] = /^teamspace_clock_skew_seconds (.*)$/m.exec((await worker.probe('/metrics')).text);
  expect(Math.abs(Number(seconds) - ms / 1000)).toBeLessThan(30);
  return worker;
}

test.each([
  ['ahead', 3 * DAY_MS],
  ['behind', -3 * DAY_MS],
])("with the worker's clock 3 days %s, grants and deadlines go by the API server's", async (name, ms) => {
  await workerOffBy(ms);
  await cluster.readyTeam(name, { deletionGrace: '1m' });
  await cluster.admin.create(TEAMSPACE_GRANT, grant(name, name, { quota: { pods: 9 }, expiresAt: inSeconds(8) }));
  await cluster.reaches(name, 'Applied', TEAMSPACE_GRANT);
  await cluster.admin.create(TEAMSPACE, team(`${name}-brief`, { expiresAt: inSeconds(5) }));
  await cluster.reaches(name, 'Expired', TEAMSPACE_GRANT);
  await cluster.remove(TEAMSPACE, name);
  await cluster.gone(TEAMSPACE, name);
  const { annotations } = (await cluster.admin.get(NAMESPACE, `team-${name}`)).metadata;
  expect(Math.abs(Date.parse(annotations[Annotation.deleteAfter]) - Date.now())).toBeLessThan(90_000);
  if (ms > 0) return cluster.gone(TEAMSPACE, `${name}-brief`);
  await cluster.event(`team-${name}`, 'WorkerClockBehind');
  expect(condition(await cluster.reaches(`${name}-brief`), 'ClockSkew').message).toMatch(/behind/);
});

test('a worker that leads again gives what fell due meanwhile a further hour', async () => {
  const worker = cluster.launch();
  await cluster.readyTeam('away', { deletionGrace: '20s' });
  await cluster.readyTeam('away-brief', { expiresAt: inSeconds(20) });
  await cluster.remove(TEAMSPACE, 'away');
  await cluster.gone(TEAMSPACE, 'away');
  const due = Date.parse(
    (await cluster.admin.get(NAMESPACE, 'team-away')).metadata.annotations[Annotation.deleteAfter],
  );
  const lease = (spec) => cluster.edit(LEASE, { name: 'teamspace', namespace: 'teamspace-system' }, { spec });
  await eventually(async () => {
    await lease({ holderIdentity: 'another', renewTime: new Date().toISOString().replace('Z', '000Z') });
    expect(Date.now()).toBeGreaterThan(due + 1000);
  });
  await lease({ holderIdentity: null });
  await Promise.all([cluster.event('team-away', 'DeletionOverdue'), cluster.event('away-brief', 'DeletionOverdue')]);
  expect(worker.log.filter(({ msg }) => msg === 'became the leader')).toHaveLength(2);
});
