/** The dashboard, the rules and the documented query, against a real Prometheus that scrapes two real workers. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { WEEKDAYS } from '../../src/api/sleep.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { POD, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { documentedQuery, readYaml, rulesIn, selectorsOf, shippedDashboard } from '../support/monitoring.js';
import { claim, core, grant, request as teamRequest, teamClass } from '../support/objects.js';
import { Prometheus, requirePrometheus } from '../support/prometheus.js';
import { eventually } from '../support/wait.js';

requirePrometheus();
const cluster = useCluster({ own: true });
const workers = [];
let prometheus: Prometheus;

const VARIABLES = { team: 'shop', by: 'label_cost_center', __range: '3600s', __rate_interval: '10m' };
const GIB = 2 ** 30;

/** The targets have the labels that a PodMonitor gives, of which `namespace` collides with ours. */
async function startPrometheus() {
  const directory = cluster.directory();
  // Only the interval differs from the shipped file, so that no test waits a minute for a sample.
  const groups = readYaml('recording-rules.yaml').groups.map((group) => ({ ...group, interval: '1s' }));
  writeFileSync(join(directory, 'recording-rules.yaml'), JSON.stringify({ groups }));
  const target = async (worker, index) => ({
    targets: [`127.0.0.1:${(await worker.logged(/^starting$/)).port}`],
    labels: { namespace: 'teamspace-system', pod: `teamspace-${index}`, container: 'worker', endpoint: 'http' },
  });
  prometheus = await Prometheus.start(directory, {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: [resolve('monitoring/alerts.yaml'), 'recording-rules.yaml'],
    scrape_configs: [
      { job_name: 'teamspace', honor_labels: true, static_configs: await Promise.all(workers.map(target)) },
    ],
  });
  await eventually(async () => expect(await prometheus.query('sum(up)')).toEqual([{ value: 2 }]));
}

function request(namespace, cpu, memory) {
  const containers = [{ name: 'main', image: 'localhost/none', resources: { requests: { cpu, memory } } }];
  return eventually(() => cluster.admin.create(POD, core('Pod', 'app', { namespace }, { spec: { containers } })));
}

/** Cost centre 4711 requests 1.75 cores and 3.5 GiB, in a team, its child and its claim. 0815 has 0.5 and 1. */
async function populate() {
  const defaults = { memory: '4Gi', quota: { 'requests.storage': '10Gi' } };
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('standard', { defaults }));
  const shop = { className: 'standard', cpu: '2', budget: { pods: 20 }, claims: { max: 1 } };
  const search = { memory: '2Gi', namespaceMetadata: { labels: { 'cost-center': '0815' } } };
  await Promise.all([
    cluster.readyTeam('shop', shop, { labels: { 'cost-center': '4711' } }),
    cluster.readyTeam('search', search),
    cluster.readyTeam('paused'),
    cluster.readyTeam('leaving', { deletionGrace: '7d' }),
  ]);
  await cluster.readyTeam('shop-dev', { parent: 'shop', pods: 1 });
  const dayAfterNext = WEEKDAYS[(new Date().getUTCDay() + 1) % 7];
  await cluster.readyTeam('night', {
    cpu: 'unlimited',
    sleep: { awake: [`${dayAfterNext} 07:00-08:00`], timeZone: 'UTC' },
  });
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr-1', 'team-shop', { pods: 2 }));
  await cluster.reaches('pr-1', 'Applied', TEAMSPACE_CLAIM, 'team-shop');
  await cluster.editTeam('paused', { suspend: true });
  await cluster.reaches('paused', 'Suspended');
  await cluster.remove(TEAMSPACE, 'leaving');
  await cluster.gone(TEAMSPACE, 'leaving');
  await Promise.all([
    request('team-shop', '1', '2Gi'),
    request('team-shop-dev', '500m', '1Gi'),
    request('team-shop--pr-1', '250m', '512Mi'),
    request('team-search', '500m', '1Gi'),
  ]);
}

/** After the pods are counted: Kubernetes recounts a changed quota from a cache, which may lack a pod that is new. */
async function changeQuotas() {
  // Its pod fills its share, so it borrows room for one more.
  await cluster.editTeam('shop-dev', { burst: { pods: 4 } });
  await cluster.sees(TEAMSPACE, 'shop-dev', undefined, { status: { borrowed: { pods: '1' } } });
  await cluster.admin.create(TEAMSPACE_GRANT, grant('night', 'shop', { quota: { pods: 8 } }));
  await cluster.reaches('night', 'Applied', TEAMSPACE_GRANT);
  await cluster.admin.create(TEAMSPACE_REQUEST, teamRequest('more', 'team-shop', 'kim', { role: 'admin' }));
  await cluster.edit(
    RESOURCE_QUOTA,
    { name: 'team-quota', namespace: 'team-search' },
    { spec: { hard: { pods: 99 } } },
  );
}

/** What is recorded for each cost centre at present. */
function charges(resource, expected) {
  const query = `sum by (label_cost_center) (team:teamspace_team_quota_used:labelled{resource="${resource}"})`;
  return eventually(async () => {
    const rows = await prometheus.query(query);
    expect(Object.fromEntries(rows.map((row) => [row.label_cost_center ?? 'none', row.value]))).toEqual(expected);
  }, 60_000);
}

/** By `row/title`, the answer to each of a panel's queries. */
async function panelData() {
  const data = {};
  let row;
  for (const { type, title, targets } of shippedDashboard().panels) {
    if (type === 'row') row = title;
    for (const { expr, range } of targets ?? []) {
      const query = expr.replace(/\$(\w+)/g, (whole, name) => VARIABLES[name] ?? whole);
      (data[`${row}/${title}`] ??= []).push(await (range ? prometheus.graph(query) : prometheus.query(query)));
    }
  }
  return data;
}

async function expectEveryPanelToHaveData() {
  const data = await panelData();
  const hasNumber = (series) => series.some(({ value }) => Number.isFinite(value));
  expect(Object.keys(data).filter((panel) => !data[panel].every(hasNumber))).toEqual([]);
  return data;
}

async function expectHealthyRules() {
  const { groups } = await prometheus.get('rules');
  const shipped = [...rulesIn('alerts.yaml'), ...rulesIn('recording-rules.yaml')];
  const loaded = groups.flatMap(({ rules }) => rules.map(({ name, health }) => `${name} ${health}`));
  expect(loaded.sort()).toEqual(shipped.map(({ alert, record }) => `${alert ?? record} ok`).sort());
  expect(await prometheus.ruleFailures()).toBe(0);
}

beforeAll(async () => {
  for (const awaited of [/became the leader/, /standing by/]) {
    const worker = cluster.launch('--metric-labels', 'cost-center');
    // It has to outlive each test.
    workers.push(cluster.started.pop());
    await worker.logged(awaited, 60_000);
  }
  await startPrometheus();
  await populate();
  await charges('requests.cpu', { 4711: 1.75, '0815': 0.5, none: 0 });
  await charges('requests.memory', { 4711: 3.5, '0815': 1 });
  await changeQuotas();
});

afterAll(() => Promise.all([prometheus?.stop(), ...workers.map((worker) => worker.stop('SIGKILL'))]));

test('each team has one series of info, and a child and a claim have the class and cost centre of their parent', () =>
  eventually(async () => {
    const family = { class: 'standard', label_cost_center: '4711', value: 1 };
    const rows = await prometheus.query('sum without (instance, job, pod, container, endpoint) (teamspace_team_info)');
    expect(rows.sort((a, b) => (a.team < b.team ? -1 : 1))).toEqual([
      { team: 'night', namespace: 'team-night', value: 1 },
      { team: 'paused', namespace: 'team-paused', value: 1 },
      { team: 'search', namespace: 'team-search', label_cost_center: '0815', value: 1 },
      { team: 'shop', namespace: 'team-shop', ...family },
      { team: 'shop--pr-1', namespace: 'team-shop--pr-1', parent: 'shop', ...family },
      { team: 'shop-dev', namespace: 'team-shop-dev', parent: 'shop', ...family },
    ]);
  }));

test("every panel's query gives data, and the figures are the cluster's", () =>
  eventually(async () => {
    const data = await expectEveryPanelToHaveData();
    const values = (...numbers) => numbers.map((value) => [{ value }]);
    expect(data).toMatchObject({
      'Fleet/Teams': values(6),
      'Fleet/Not Ready': values(1),
      'Fleet/Budgets': values(1),
      'Fleet/Claims': values(1),
      'Fleet/Grants in force': values(1),
      'Fleet/Waiting deletions': values(1),
      'Fleet/CPU requests, in cores': values(2.25, 6, 0),
      'Fleet/Memory requests': values(4.5 * GIB, 14 * GIB, 0),
      'Fleet/Teams that are not Ready': [[{ team: 'paused', reason: 'Suspended' }]],
      'Fleet/Claims, by reason': [[{ namespace: 'team-shop', reason: 'Applied', value: 1 }]],
      'Fleet/Fullest budgets': [[{ team: 'shop', resource: 'pods', value: 0.4 }]],
      'Fleet/Loans': [[{ team: 'shop-dev', resource: 'pods', value: 1 }]],
      'Fleet/Teams asleep': values(1),
      'Fleet/When teams wake': [[{ team: 'night' }]],
      'Fleet/When grants end': [[{ team: 'shop', grant: 'night' }]],
      'Fleet/When namespaces go': [[{ team: 'leaving', namespace: 'team-leaving' }]],
      'Fullest teams/Pods': [[0.5, 0.5, 0.25, 0.125, 0].map((value) => ({ value }))],
      'Team $team/Ready': [[{ reason: 'Applied', value: 1 }]],
      'Team $team/Pods': values(1, 8, 0),
      'Team $team/Children': [[{ parent: 'shop' }, { parent: 'shop' }]],
      'Worker/Leaders': values(1),
      'Worker/Workers': values(2),
      'Worker/Workers not ready': values(0),
    });
    expect(data['Worker/Repairs'][0].find(({ kind }) => kind === 'ResourceQuota').value).toBeGreaterThan(0);
  }));

test("every variable's query gives the values to choose from", async () => {
  const options = {};
  for (const { type, name, query, regex = '//' } of shippedDashboard().templating.list) {
    if (type !== 'query') continue;
    // These are Grafana's functions, which it turns into such requests.
    const [, metric, label] = /^label_(?:names|values)\((\w+)(?:, (\w+))?\)$/.exec(query);
    const found = await prometheus.get(label ? `label/${label}/values` : 'labels', { 'match[]': metric });
    options[name] = found.filter((value) => new RegExp(regex.slice(1, -1)).test(value));
  }
  expect(options).toEqual({
    by: ['class', 'label_cost_center', 'parent', 'team'],
    team: expect.arrayContaining(['paused', 'search', 'shop', 'shop--pr-1', 'shop-dev']),
  });
});

test('every rule evaluates, every series that one selects exists, and every recording rule records', () =>
  eventually(async () => {
    await expectHealthyRules();
    const recording = rulesIn('recording-rules.yaml');
    const wanted = [
      ...[...rulesIn('alerts.yaml'), ...recording].flatMap(({ expr }) => selectorsOf(expr)),
      ...recording.map(({ record, labels }) => `${record}{resource="${labels?.resource ?? ''}"}`),
    ];
    for (const selector of wanted)
      expect([selector, await prometheus.query(`group(${selector})`)]).toEqual([selector, [{ value: 1 }]]);
    // A scrape that caught a team on its way to Ready leaves that alert pending for some minutes.
    const alerts = await prometheus.query('ALERTS{alertname!="TeamNotReady"}');
    expect(alerts.sort((a, b) => a.alertname.localeCompare(b.alertname))).toMatchObject([
      { alertname: 'TeamRequestWaiting', namespace: 'team-shop' },
      { alertname: 'TeamSuspendedLong', team: 'paused' },
    ]);
  }));

test('the reference lists every metric and every recorded series, and no other', async () => {
  const served = (await workers[1].probe('/metrics')).text.match(/(?<=^# TYPE )\w+/gm);
  const listed = readFileSync('docs/reference/metrics.md', 'utf8').match(/(?<=^\| `)(team:)?teamspace_[\w:]+/gm);
  expect(new Set(listed)).toEqual(new Set([...served, ...rulesIn('recording-rules.yaml').map(({ record }) => record)]));
});

test.each([
  ['use', 'quota_used', { core: 1.75, GiB: 3.5 }],
  ['quota', 'quota_hard', { core: 4, GiB: 12 }],
])('the documented query adds a minute of %s for each sample', (_, metric, amounts) =>
  eventually(async () => {
    const query = documentedQuery().replace('quota_used', metric);
    // An evaluation is known to be stored whole once the next has begun.
    const recorded = async () => (await prometheus.query('min(timestamp(team:teamspace_team_info:newest))'))[0].value;
    const after = (time) =>
      eventually(async () => {
        const next = await recorded();
        expect(next).toBeGreaterThan(time);
        return next;
      });
    const from = await after(Date.now() / 1000);
    const to = await after(from);
    await after(to);
    const samples = async (time) =>
      (await prometheus.query('sum(count_over_time(team:teamspace_team_info:newest{team="shop"}[30d]))', time))[0]
        .value;
    const minutes = (await samples(to)) - (await samples(from));
    expect(minutes).toBeGreaterThan(0);
    for (const [resource, unit] of [
      ['requests.cpu', 'core'],
      ['requests.memory', 'GiB'],
    ]) {
      const hours = async (time) =>
        (await prometheus.query(query, time)).find(
          (row) => row.label_cost_center === '4711' && row.resource === resource && row.unit === unit,
        ).value;
      expect((await hours(to)) - (await hours(from))).toBeCloseTo((amounts[unit] * minutes) / 60, 9);
    }
  }),
);

test('a team that is relabelled, and a leader that is killed, get nothing counted twice', async () => {
  await cluster.must(['label', 'teamspace', 'shop', 'cost-center=0815', '--overwrite']);
  await charges('requests.cpu', { '0815': 2.25, none: 0 });
  await workers[0].stop('SIGKILL');
  await cluster.must(['label', 'teamspace', 'shop', 'cost-center=4711', '--overwrite']);
  await charges('requests.cpu', { 4711: 1.75, '0815': 0.5, none: 0 });

  const cores = 'sum(team:teamspace_team_quota_used:labelled{unit="core"})';
  expect(await prometheus.query(`max_over_time(${cores}[10m:1s])`)).toEqual([{ value: 2.25 }]);
  await eventually(async () => {
    expect(await prometheus.query('group by (pod) (teamspace_team_info)')).toEqual([{ pod: 'teamspace-1', value: 1 }]);
    await expectHealthyRules();
    expect((await expectEveryPanelToHaveData())['Fleet/Teams']).toEqual([[{ value: 6 }]]);
  });
});
