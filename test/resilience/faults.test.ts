import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { CLUSTER_ROLE, CRD, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { mapConcurrently } from '../../src/util/async.js';
import { useCluster } from '../support/cluster.js';
import { core, team, teamClass, webApp } from '../support/objects.js';
import { HttpProxy } from '../support/proxies.js';
import { eventually } from '../support/wait.js';

// Without its cache, the API server forgets a version as soon as etcd is compacted.
const cluster = useCluster({
  controllerManager: false,
  apiServerFlags: ['--watch-cache=false', '--etcd-compaction-interval=1s'],
});
let proxy: HttpProxy;
let flags: string[];

beforeEach(async () => {
  proxy = await HttpProxy.start(cluster.local.plane);
  const server = { server: proxy.url };
  flags = ['--kubeconfig', await cluster.local.writeKubeconfig({ token: await cluster.local.token() }, server)];
});
afterEach(() => proxy.stop());

const refuse = (response, status, headers = {}) => response.writeHead(status, headers).end('trouble');
const quotaIs = (name, pods) =>
  cluster.sees(RESOURCE_QUOTA, 'team-quota', `team-${name}`, { spec: { hard: { pods } } });

/** How many different things the worker has asked to watch. */
function watchesWanted() {
  const watches = proxy.seen.filter((line) => line.includes('watch=true'));
  return new Set(watches.map((line) => line.replace(/(resourceVersion|timeoutSeconds)=\d+/g, ''))).size;
}

/** It is ready, with exactly one open watch for each. */
async function expectRecovered(worker) {
  await eventually(async () => {
    expect(await worker.probe('/readyz')).toEqual({ status: 200, text: 'ok\n' });
    expect(proxy.watches.size).toBe(watchesWanted());
  });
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

test('a cache whose watch keeps failing is no longer believed, until the watch works again', async () => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('unwatched', { ceiling: { secrets: 5 } }));
  const worker = await cluster.startWorker(...flags);
  await cluster.readyTeam('stale', { className: 'unwatched' });
  const liveReads = () => proxy.seen.filter((line) => /^GET .*\/teamspaceclasses\/unwatched$/.test(line)).length;
  const readsBefore = liveReads();
  proxy.intercept = ({ request: { url }, response, forward }) =>
    /\/teamspaceclasses\?.*watch=true/.test(url) ? refuse(response, 503) : forward();
  proxy.cutWatches();
  await cluster.edit(TEAMSPACE_CLASS, 'unwatched', { spec: { ceiling: { secrets: 7 } } });

  // Nothing tells the worker of the class's change, so the team is woken until it looks for itself.
  await eventually(async () => {
    await cluster.edit(TEAMSPACE, 'stale', { metadata: { annotations: { tick: String(Math.random()) } } });
    expect(liveReads()).toBeGreaterThan(readsBefore);
  });
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-stale', { spec: { hard: { secrets: '7' } } });

  proxy.intercept = ({ forward }) => forward();
  await expectRecovered(worker);
  await eventually(async () => {
    const readsSoFar = liveReads();
    const pods = (await cluster.admin.get(TEAMSPACE, 'stale')).spec.pods === 5 ? 6 : 5;
    await cluster.editTeam('stale', { pods });
    await cluster.reaches('stale');
    expect(liveReads()).toBe(readsSoFar);
  });
});

test('a list whose page token expires is read again whole', async () => {
  await cluster.provision(team('unlabelled'), team('intact'));
  await mapConcurrently(Array.from({ length: 510 }), 8, (_, index) =>
    cluster.admin.create(NAMESPACE, core('Namespace', `filler-${index}`)),
  );
  await cluster.edit(NAMESPACE, 'team-unlabelled', { metadata: { labels: { 'platform.labhub.io/teamspace': null } } });
  const tokens = [];
  proxy.intercept = ({ request, forward }) => {
    if (request.url.includes('continue=') && tokens.push(request.url) === 1)
      void compactedAway(request.url).then(() => forward());
    else forward();
  };
  const worker = await cluster.startWorker(...flags);
  await cluster.sees(NAMESPACE, 'team-unlabelled', undefined, {
    metadata: { labels: { 'platform.labhub.io/teamspace': 'unlabelled' } },
  });
  await eventually(() => expect(tokens.length).toBeGreaterThan(1));
  expect(
    proxy.seen.filter((line) => line.startsWith('PATCH /api/v1/namespaces/team-intact?')).length,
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
  await expectRecovered(worker);
  await cluster.readyTeam('split', { namespaceMetadata: { annotations: { motto } } });
  expect((await cluster.admin.get(NAMESPACE, 'team-split')).metadata.annotations.motto).toBe(motto);
  expect(cuts).toBeGreaterThan(0);
  await expectRecovered(worker);
});

test('without the right to watch it makes frequent passes and says so, and then returns to watching', async () => {
  const worker = await cluster.startWorker(...flags);
  await expectRecovered(worker);
  const { rules } = await cluster.admin.get(CLUSTER_ROLE, 'teamspace');
  await cluster.edit(CLUSTER_ROLE, 'teamspace', {
    rules: rules.map((rule) => ({ ...rule, verbs: rule.verbs.filter((verb) => verb !== 'watch') })),
  });
  try {
    await eventually(async () => {
      proxy.cutWatches();
      // The right to watch the Roles that list members comes from a Role.
      expect((await worker.probe('/metrics')).text).toContain(`teamspace_watches_refused ${watchesWanted() - 1}\n`);
    });
    await worker.logged(/watch refused, so falling back to 3-second passes/);
    await cluster.readyTeam('polled');
    // That one watch was cut too, and may still be waiting out its backoff.
    await eventually(async () => expect(await worker.probe('/readyz')).toEqual({ status: 200, text: 'ok\n' }));
  } finally {
    await cluster.edit(CLUSTER_ROLE, 'teamspace', { rules });
  }
  await worker.logged(/watching teamspaces again/);
  await expectRecovered(worker);
});

test('a fight over a field slows the repairs of that team alone, and names the rival', async () => {
  const worker = await cluster.startWorker(...flags);
  const address = (name) => ({ name: 'team-quota', namespace: `team-${name}` });
  await cluster.readyTeam('disputed');
  await cluster.readyTeam('bystander');
  const round = async (name) => {
    await cluster.edit(RESOURCE_QUOTA, address(name), { spec: { hard: { pods: '99' } } });
    await quotaIs(name, '4');
  };
  while (!worker.log.some(({ reason }) => reason === 'FieldFight')) await round('disputed');
  await cluster.event('disputed', 'FieldFight', /^someone keeps changing/);
  // By then a repair waits for seconds, which is longer than a busy machine needs for the bystander's.
  for (let rounds = 0; rounds < 6; rounds++) await round('disputed');

  // The bystander is changed second, and is still repaired first.
  await cluster.edit(RESOURCE_QUOTA, address('disputed'), { spec: { hard: { pods: '99' } } });
  await round('bystander');
  await quotaIs('disputed', '4');
  expect(proxy.seen.filter((line) => /^PATCH .*team-quota/.test(line)).at(-1)).toContain('team-disputed');
});

test('metrics report each team, and drop it when it goes', async () => {
  const worker = await cluster.startWorker(...flags, '--metric-labels', 'cost-center,tier,floor');
  const namespaceMetadata = { labels: { 'cost-center': '4711', tier: 'silver' } };
  await cluster.readyTeam('measured', { cpu: '1500m', namespaceMetadata }, { labels: { tier: 'gold' } });
  await cluster.must(['label', 'namespace', 'team-measured', 'floor=3']);
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-measured');
  await eventually(async () =>
    expect((await worker.probe('/metrics')).text.split('\n')).toEqual(
      expect.arrayContaining([
        'teamspace_leader 1',
        'teamspace_team_info{team="measured",namespace="team-measured",parent="",class="",label_cost_center="4711",label_tier="gold",label_floor="3"} 1',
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

// It needs a cluster with no controller manager, which a kind that comes and goes would hold up for 30 s.
test('verify is unknown about a WebApp while its kind is not served', async () => {
  const serve = (value) =>
    cluster.edit(CRD, 'webapps.platform.labhub.io', [{ op: 'add', path: '/spec/versions/0/served', value }]);
  const verify = async (...more) => {
    const { code, stdout } = await cluster.cli(['verify', 'webapp/shop', '-n', 'default', '-o', 'json', ...more]);
    const { verdict, checks } = JSON.parse(stdout);
    return { code, verdict, unknown: checks.filter((check) => check.verdict === 'unknown') };
  };
  await cluster.admin.create(WEBAPP, webApp('shop', 'default'));
  expect(await verify('--deleted')).toEqual({ code: 1, verdict: 'fail', unknown: [] });
  await serve(false);
  try {
    await eventually(() => expect(cluster.admin.list(WEBAPP)).rejects.toHaveProperty('isKindMissing', true));
    const evidence = expect.stringMatching(/^could not be read: .*If the CRDs are not installed/s);
    const unknownAbout = (name) => ({ code: 3, verdict: 'unknown', unknown: [{ name, verdict: 'unknown', evidence }] });
    expect(await verify()).toEqual(unknownAbout('exists'));
    expect(await verify('--deleted')).toEqual(unknownAbout('webapps'));
  } finally {
    await serve(true);
    await eventually(() => cluster.remove(WEBAPP, 'shop', 'default'));
  }
});

test('a leader stays the leader when one renewal is slow and the next gets no answer', async () => {
  const worker = cluster.launch(...flags);
  await worker.logged(/^reconciling teamspaces/, 60_000);
  let renewals = 0;
  proxy.intercept = ({ request, forward }) => {
    if (!request.url.includes('/leases/')) return forward();
    // Slow enough that waits which count from a renewal's end would outlast the 10 s deadline.
    if (request.method !== 'PUT' || ++renewals !== 2) setTimeout(forward, renewals < 2 ? 2100 : 0);
  };
  await eventually(() => expect(renewals).toBeGreaterThan(3), 60_000);
  expect(worker.log.filter(({ msg }) => /the Lease/.test(msg))).toEqual([
    expect.objectContaining({ msg: expect.stringContaining('cannot use the Lease') }),
  ]);
});
