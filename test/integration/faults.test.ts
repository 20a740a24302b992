import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CLUSTER_ROLE, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { mapConcurrently } from '../../src/support/async.js';
import { useCluster } from '../support/cluster.js';
import { core, team } from '../support/objects.js';
import { HttpProxy } from '../support/proxies.js';
import { eventually } from '../support/wait.js';

// Without its cache, the API server forgets a version as soon as etcd is compacted.
const cluster = useCluster({
  controllerManager: false,
  apiServerFlags: ['--watch-cache=false', '--etcd-compaction-interval=1s'],
});
/** Seven for teams, five for WebApps, and two CRDs. */
const WATCHES = 14;
let proxy: HttpProxy;
let flags: string[];

beforeEach(async () => {
  proxy = await HttpProxy.start(cluster.local.plane);
  const server = { server: proxy.url, 'insecure-skip-tls-verify': true, 'certificate-authority-data': undefined };
  flags = ['--kubeconfig', await cluster.local.writeKubeconfig({ token: await cluster.local.token() }, server)];
});
afterEach(() => proxy.stop());

const refuse = (response, status, headers = {}) => response.writeHead(status, headers).end('trouble');
const quotaIs = (name, pods) =>
  cluster.sees(RESOURCE_QUOTA, 'team-quota', `team-${name}`, { spec: { hard: { pods } } });

async function expectRecovered(worker) {
  await eventually(async () =>
    expect([proxy.watches.size, await worker.probe('/readyz')]).toEqual([WATCHES, { status: 200, text: 'ok\n' }]),
  );
  expect(proxy.seen.length).toBeLessThan(1000);
}

/** Keeps writing until the API server has forgotten what that path refers to. */
function compactedAway(path) {
  return eventually(async () => {
    await cluster.edit(NAMESPACE, 'default', { metadata: { annotations: { tick: String(Math.random()) } } });
    await expect(cluster.admin.text({ method: 'GET', path })).rejects.toMatchObject({ status: 410 });
  });
}

test('changes that were compacted away while the watch was down are not missed', async () => {
  const worker = await cluster.startWorker(...flags);
  const { metadata } = await cluster.readyTeam('alpha');
  await cluster.readyTeam('beta');
  proxy.intercept = ({ response }) => refuse(response, 503);
  proxy.cutWatches();
  await cluster.editTeam('alpha', { pods: 5 });
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-beta');
  const { metadata: latest } = await cluster.edit(TEAMSPACE, 'alpha', {
    metadata: { labels: { after: metadata.uid } },
  });
  await compactedAway(`/api/v1/namespaces?resourceVersion=${latest.resourceVersion}&resourceVersionMatch=Exact`);
  proxy.intercept = ({ forward }) => forward();
  await Promise.all([quotaIs('alpha', '5'), quotaIs('beta', '4')]);
  await expectRecovered(worker);
});

test('a list whose page token expires is read again whole', async () => {
  await mapConcurrently(Array.from({ length: 260 }), 8, (_, index) =>
    cluster.admin.create(NAMESPACE, core('Namespace', `filler-${index}`)),
  );
  await cluster.edit(NAMESPACE, 'team-alpha', { metadata: { labels: { 'platform.labhub.io/teamspace': null } } });
  const tokens = [];
  proxy.intercept = ({ request, forward }) => {
    if (request.url.includes('continue=') && tokens.push(request.url) === 1)
      void compactedAway(request.url).then(() => forward());
    else forward();
  };
  const worker = await cluster.startWorker(...flags);
  await cluster.sees(NAMESPACE, 'team-alpha', undefined, {
    metadata: { labels: { 'platform.labhub.io/teamspace': 'alpha' } },
  });
  await eventually(() => expect(tokens.length).toBeGreaterThan(1));
  expect(
    proxy.seen.filter((line) => line.startsWith('PATCH /api/v1/namespaces/team-beta?')).length,
  ).toBeLessThanOrEqual(1);
  await expectRecovered(worker);
});

test('429 with Retry-After, and 5xx, delay a change and lose none', async () => {
  const worker = await cluster.startWorker(...flags);
  const statuses = [429, 500, 429, 502, 503, 504];
  const refusedOnce = new Set();
  proxy.intercept = ({ request: { method, url }, response, forward }) => {
    const id = `${method} ${url.split('?')[0]}`;
    if (refusedOnce.has(id)) return forward();
    refuse(response, statuses[refusedOnce.add(id).size % statuses.length], { 'retry-after': '1' });
  };
  proxy.cutWatches();
  await cluster.readyTeam('throttled');
  await cluster.remove(TEAMSPACE, 'throttled');
  await cluster.gone(TEAMSPACE, 'throttled');
  expect((await worker.probe('/metrics')).text).toMatch(/code="429"/);
  await expectRecovered(worker);
});

test('a stream that is split, and then cut, in the middle of a character loses and garbles nothing', async () => {
  const motto = 'größer 🚀';
  let cuts = 0;
  proxy.intercept = ({ request, response, forward }) => {
    if (!request.url.includes('/teamspaces?') || !request.url.includes('watch=true')) return forward();
    forward((chunk) => {
      const middle = chunk.indexOf('🚀') + 2;
      if (middle < 2) return response.write(chunk);
      if (cuts++ === 0) return response.write(chunk.subarray(0, middle), () => response.destroy());
      response.write(chunk.subarray(0, middle));
      response.write(chunk.subarray(middle));
    });
  };
  const worker = await cluster.startWorker(...flags);
  await eventually(() => expect(proxy.watches.size).toBe(WATCHES));
  await cluster.readyTeam('split', { namespaceMetadata: { annotations: { motto } } });
  expect((await cluster.admin.get(NAMESPACE, 'team-split')).metadata.annotations.motto).toBe(motto);
  expect(cuts).toBeGreaterThan(0);
  await expectRecovered(worker);
});

test('without the right to watch it makes frequent passes and says so, and then returns to watching', async () => {
  const worker = await cluster.startWorker(...flags);
  const { rules } = await cluster.admin.get(CLUSTER_ROLE, 'teamspace');
  await cluster.edit(CLUSTER_ROLE, 'teamspace', {
    rules: rules.map((rule) => ({ ...rule, verbs: rule.verbs.filter((verb) => verb !== 'watch') })),
  });
  await eventually(async () => {
    proxy.cutWatches();
    expect((await worker.probe('/metrics')).text).toContain(`teamspace_watches_refused ${WATCHES}`);
  });
  await worker.logged(/watch refused, so falling back to 3-second passes/);
  await cluster.readyTeam('polled');
  expect((await worker.probe('/readyz')).status).toBe(200);

  await cluster.edit(CLUSTER_ROLE, 'teamspace', { rules });
  await worker.logged(/watching teamspaces again/);
  await expectRecovered(worker);
});

test('a fight over a field slows the repairs of that team alone, and names the rival', async () => {
  const worker = await cluster.startWorker(...flags);
  const address = (name) => ({ name: 'team-quota', namespace: `team-${name}` });
  await cluster.admin.create(TEAMSPACE, team('bystander'));
  await cluster.reaches('bystander');
  const round = async (name) => {
    await cluster.edit(RESOURCE_QUOTA, address(name), { spec: { hard: { pods: '99' } } });
    await quotaIs(name, name === 'alpha' ? '5' : '4');
  };
  while (!worker.log.some(({ reason }) => reason === 'FieldFight')) await round('alpha');
  await cluster.event('alpha', 'FieldFight', /^someone keeps changing/);
  for (let rounds = 0; rounds < 3; rounds++) await round('alpha');

  // The bystander is changed second, and is still repaired first.
  await cluster.edit(RESOURCE_QUOTA, address('alpha'), { spec: { hard: { pods: '99' } } });
  await round('bystander');
  await quotaIs('alpha', '5');
  expect(proxy.seen.filter((line) => /^PATCH .*team-quota/.test(line)).at(-1)).toContain('team-alpha');
});

test('metrics report each team, and drop it when it goes', async () => {
  const worker = await cluster.startWorker(...flags);
  await cluster.readyTeam('measured', { cpu: '1500m' });
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-measured');
  await eventually(async () =>
    expect((await worker.probe('/metrics')).text.split('\n')).toEqual(
      expect.arrayContaining([
        'teamspace_leader 1',
        'teamspace_team_ready{team="measured",reason="Applied"} 1',
        'teamspace_team_quota_hard{team="measured",resource="requests.cpu"} 1.5',
        'teamspace_team_quota_used{team="measured",resource="pods"} 0',
        'teamspace_repairs_total{kind="ResourceQuota"} 1',
      ]),
    ),
  );
  await cluster.remove(TEAMSPACE, 'measured');
  await eventually(async () => expect((await worker.probe('/metrics')).text).not.toContain('measured'));
});
