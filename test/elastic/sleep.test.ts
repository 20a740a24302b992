/** Sleep, with real controllers. The API server knows no other time than the present, so most schedules here are "always". */
import { expect, test } from '@jest/globals';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import {
  CRON_JOB,
  DEPLOYMENT,
  JOB,
  NAMESPACE,
  POD,
  REPLICA_SET,
  STATEFUL_SET,
  VOLUME_CLAIM,
} from '../../src/kube/builtin.js';
import { pathOf } from '../../src/kube/kinds.js';
import { admission, ADMITTED, answerOf, refused } from '../support/admission.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { hasPods, hasQuota, running, workerAt } from '../support/elastic.js';
import {
  claim,
  condition,
  grant,
  HOLD,
  inSeconds,
  plainPod,
  request,
  team,
  teamClass,
  user,
  volumeClaim,
  webApp,
} from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { workload } from '../support/workloads.js';

const cluster = useCluster();

const NEVER = { awake: [] };
const ALWAYS = { awake: ['Mon-Sun 00:00-24:00'], timeZone: 'Europe/Berlin' };
const ASLEEP = 'platform.labhub.io/asleep';
const MEMBERS = [user('ed', 'edit'), user('vi', 'view')];
const start = (kind, namespace, replicas, name?, podSpec?) =>
  cluster.admin.create(kind, running(kind, namespace, replicas, name, podSpec));
const isMarked = async (name) => ASLEEP in (await cluster.admin.get(NAMESPACE, `team-${name}`)).metadata.labels;
const isAsleep = (name, asleep = true) => cluster.sees(TEAMSPACE, name, undefined, { status: { sleep: { asleep } } });

/** A team with two pods that has fallen asleep. */
async function sleeper(name, spec = {}) {
  await cluster.readyTeam(name, { members: MEMBERS, ...spec });
  await start(DEPLOYMENT, `team-${name}`, 2);
  await hasPods(cluster, `team-${name}`, 2);
  await cluster.editTeam(name, { sleep: NEVER });
  await hasPods(cluster, `team-${name}`, 0);
  await isAsleep(name);
}

test('it takes the pods of ReplicaSets and StatefulSets, edits no spec, and gives them back', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('night', { pods: 12, cpu: '4', members: MEMBERS, sleep: ALWAYS, budget: { pods: 12 } });
  const namespace = 'team-night';
  await Promise.all([
    start(DEPLOYMENT, namespace, 2),
    start(STATEFUL_SET, namespace, 2, 'set'),
    start(JOB, namespace, 1, 'job'),
  ]);
  await cluster.admin.create(WEBAPP, webApp('app', namespace, { replicas: 1 }));
  await eventually(() => cluster.admin.create(POD, plainPod('bare', namespace)));
  await cluster.admin.create(VOLUME_CLAIM, volumeClaim('data', namespace));
  await hasPods(cluster, namespace, 7);
  const generations = async () =>
    (await Promise.all([DEPLOYMENT, REPLICA_SET, STATEFUL_SET].map((kind) => cluster.admin.list(kind, { namespace }))))
      .flat()
      .map(({ metadata }) => metadata.generation);
  const before = await generations();

  await cluster.editTeam('night', { sleep: { awake: [] } });
  await hasPods(cluster, namespace, 2);
  const asleep = await isAsleep('night');
  expect(asleep.status.conditions.map(({ type, status }) => `${type} ${status}`)).toEqual([
    'Ready True',
    'Asleep True',
  ]);
  expect([asleep.status.applied.pods, asleep.status.budget.allocated]).toEqual([12, { pods: '12' }]);
  expect(await admission(cluster.admin, POD, plainPod('late', namespace))).toEqual(refused('limited: pods=0'));
  await cluster.reaches('app', 'Asleep', WEBAPP, namespace);
  expect((await cluster.cli(['verify', 'night', '--timeout', '30s'])).code).toBe(0);
  await eventually(async () =>
    expect((await cluster.cliAs('vi', ['describe', '-n', namespace])).stdout).toMatch(/Sleep: +asleep/),
  );
  expect(await generations()).toEqual(before);

  await start(JOB, namespace, 1, 'hook');
  const { causes } = JSON.parse((await cluster.cliAs('vi', ['why', '-n', namespace, '-o', 'json'])).stdout);
  expect(causes).toMatchObject([{ reason: 'Asleep', objects: expect.arrayContaining(['Deployment web']) }]);
  const [, ...step] = causes[0].remedies[0].commands[0].split(' ');
  expect(await cluster.cliAs('vi', step)).toMatchObject({ code: 3, stderr: expect.stringContaining('Ask an editor') });
  expect(await cluster.cliAs('ed', step)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('awake until at least'),
  });
  await hasPods(cluster, namespace, 8);
  expect(await generations()).toEqual(before);
  await cluster.sees(VOLUME_CLAIM, 'data', namespace);
  await cluster.event('night', 'WokeUp');
});

test('a wake ends, lasts at most 24h, and a grant wakes the team too', async () => {
  await cluster.startWorker();
  await sleeper('woken');
  const ask = (name, spec) =>
    cluster.clientAs('ed').create(TEAMSPACE_REQUEST, request(name, 'team-woken', 'ed', { wake: true, ...spec }));
  await expect(ask('both', { role: 'admin' })).rejects.toThrow('wake: true alone');
  await ask('long', { for: '25h' });
  await cluster.reaches('long', 'GrantTooLong', TEAMSPACE_REQUEST, 'team-woken');
  await isAsleep('woken');
  await ask('short', { for: '9s' });
  await cluster.event('woken', 'WokeUp');
  await cluster.reaches('short', 'Ended', TEAMSPACE_REQUEST, 'team-woken');
  await isAsleep('woken');
  await hasPods(cluster, 'team-woken', 0);

  await cluster.admin.create(TEAMSPACE_GRANT, grant('night-shift', 'woken', { members: [user('oc', 'view')] }));
  await hasPods(cluster, 'team-woken', 2);
});

test('a CronJob makes no Job while it sleeps, and one at waking', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('cron', { sleep: NEVER });
  await isAsleep('cron');
  const made = workload(CRON_JOB, 'team-cron', {});
  const address = { name: 'w', namespace: 'team-cron' };
  // Hourly, and half an hour from now, so that no run falls within the test.
  await cluster.admin.create(CRON_JOB, {
    ...made,
    spec: { ...made.spec, schedule: `${(new Date().getUTCMinutes() + 30) % 60} * * * *`, timeZone: 'UTC' },
  });
  await cluster.edit(
    CRON_JOB,
    { ...address, subresource: 'status' },
    { status: { lastScheduleTime: inSeconds(-12 * 3600) } },
  );
  await cluster.edit(CRON_JOB, address, { spec: { suspend: false } });
  await cluster.event('w', 'FailedCreate', /The team is asleep/);
  expect(await cluster.admin.list(JOB, address)).toEqual([]);
  await cluster.editTeam('cron', { sleep: null });
  await hasPods(cluster, 'team-cron', 1);
  expect(await cluster.admin.list(JOB, address)).toHaveLength(1);
});

test('it does not start while a template breaks an enforced rule', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('ruled');
  await start(DEPLOYMENT, 'team-ruled', 2);
  await hasPods(cluster, 'team-ruled', 2);
  await cluster.editTeam('ruled', { sleep: NEVER, rules: { images: ['registry.example.com/'] } });
  const blocked = await cluster.reaches('ruled');
  expect(condition(blocked, 'SleepBlocked').message).toMatch(/ReplicaSet web-\w+ has .*localhost\/none/);
  expect([blocked.status.hard.pods, await isMarked('ruled')]).toEqual(['4', false]);
  await cluster.editTeam('ruled', { rules: { mode: 'Warn' } });
  await hasPods(cluster, 'team-ruled', 0);
});

test.each([
  ['stalled', () => cluster.editTeam('stalled', { className: 'missing', sleep: ALWAYS })],
  ['suspended', () => cluster.editTeam('suspended', { suspend: true })],
  ['retained', () => cluster.remove(TEAMSPACE, 'retained')],
  ['graced', () => cluster.remove(TEAMSPACE, 'graced')],
])('a team that is %s is left awake, with its share', async (name, change) => {
  await cluster.startWorker();
  await sleeper(name, {
    budget: { pods: 9 },
    ...(name === 'graced' ? { deletionGrace: '1h' } : { deletionPolicy: 'Retain' }),
  });
  await change();
  await hasQuota(cluster, `team-${name}`, { pods: '4' });
  await hasPods(cluster, `team-${name}`, 2);
  await eventually(async () => expect(await isMarked(name)).toBe(false));
  if (['retained', 'graced'].includes(name)) await cluster.gone(TEAMSPACE, name);
  else
    await cluster.sees(TEAMSPACE, name, undefined, { status: { share: { hard: { pods: '4' } }, hard: { pods: '4' } } });
});

test('"sleep: {}" turns off the class\'s, a child does not inherit it, and a claim takes its default', async () => {
  await cluster.startWorker();
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('dozy', { defaults: { sleep: NEVER } }));
  await cluster.readyTeam('classed', { className: 'dozy' });
  await isAsleep('classed');
  await cluster.editTeam('classed', { sleep: {} });
  await hasQuota(cluster, 'team-classed', { pods: '4' });
  await cluster.readyTeam('top', { sleep: NEVER, claims: { max: 1, defaults: { sleep: NEVER } } });
  expect((await cluster.readyTeam('below', { parent: 'top' })).status.sleep).toBeUndefined();
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr', 'team-top', {}));
  await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, 'team-top');
  await isAsleep('top--pr');
});

test('it goes by the clock, for a team made at night and a worker that was down at each boundary', async () => {
  let now = Date.parse('2027-03-27T23:30:00+01:00');
  const work = workerAt(cluster, () => now);
  await cluster.admin.create(
    TEAMSPACE,
    team('clock', { sleep: { awake: ['Sun 07:00-01:00'], timeZone: 'Europe/Berlin' } }),
  );
  await work(['clock']);
  // The clocks go forward that night.
  expect(condition(await isAsleep('clock'), 'Asleep').message).toContain(
    'until 2027-03-28T05:00:00Z (Sun 07:00 Europe/Berlin)',
  );
  await start(DEPLOYMENT, 'team-clock', 2);
  await cluster.sees(DEPLOYMENT, 'web', 'team-clock', { status: { unavailableReplicas: 2 } });
  now = Date.parse('2027-03-29T00:30:00+02:00');
  await work(['clock']);
  await hasPods(cluster, 'team-clock', 2);
  now = Date.parse('2027-03-31T12:00:00+02:00');
  await eventually(async () => (await work(['clock']), hasPods(cluster, 'team-clock', 0, 0)));
  expect((await isAsleep('clock')).status.sleep.until).toBe('2027-04-04T05:00:00Z');
});

test('"teamspace reconcile" puts to sleep and wakes, and has the controllers try again', async () => {
  await cluster.provision(team('single'));
  await start(DEPLOYMENT, 'team-single', 2);
  await hasPods(cluster, 'team-single', 2);
  await cluster.editTeam('single', { sleep: NEVER });
  expect((await cluster.reconcile()).code).toBe(0);
  await hasPods(cluster, 'team-single', 0);
  const set = async () => (await cluster.admin.list(REPLICA_SET, { namespace: 'team-single' }))[0];
  await eventually(async () => expect((await set()).status.replicas).toBe(0));
  await cluster.editTeam('single', { sleep: ALWAYS });
  expect((await cluster.reconcile()).code).toBe(0);
  await hasPods(cluster, 'team-single', 2);
});

test.each([
  [{ awake: ['Mon-Fri 7-20'], timeZone: 'UTC' }, 'must be days and hours such as'],
  [{ awake: ['Mon–Fri 07:00-20:00'], timeZone: 'UTC' }, 'must be days and hours such as'],
  [{ awake: ['Mon 07:00-07:00'], timeZone: 'UTC' }, 'ends when it starts'],
  [{ awake: ['Mon 07:00-20:00'] }, 'is required, such as "Europe/Berlin"'],
  [{ timeZone: 'UTC' }, 'To turn sleep off'],
  ...['Europe/Berlim', 'Local', 'europe/berlin', '+02:00', '', '../UTC'].map((timeZone) => [
    { awake: ['Mon 07:00-20:00'], timeZone },
    'must be a time zone such as',
  ]),
])('the schedule %j is refused at apply and in render', async (sleep, words) => {
  const object = team('unread', { sleep });
  expect(await admission(cluster.admin, TEAMSPACE, object)).toEqual({
    status: 422,
    message: expect.stringContaining(words),
  });
  expect(await teamspace(['render', '-f', '-'], { input: JSON.stringify(object) })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
});

test('the worker can delete only the pods that sleep takes, and can change nothing of a workload', async () => {
  await cluster.provision(team('up'), team('down'));
  for (const namespace of ['team-up', 'team-down']) {
    await start(DEPLOYMENT, namespace, 1);
    await eventually(() => cluster.admin.create(POD, plainPod('bare', namespace)));
    await hasPods(cluster, namespace, 2);
  }
  await cluster.edit(NAMESPACE, 'team-down', { metadata: { labels: { [ASLEEP]: 'true' } } });
  const worker = cluster.clientAs(WORKER_USER);
  const deletions = async (namespace) =>
    Promise.all(
      (await cluster.admin.list(POD, { namespace })).map(({ metadata }) =>
        answerOf(worker, { method: 'DELETE', path: `${pathOf(POD, metadata)}?dryRun=All` }),
      ),
    );
  const no = refused('in a namespace that is asleep');
  await eventually(async () => expect(await deletions('team-down')).toEqual([no, ADMITTED]));
  expect(await deletions('team-up')).toEqual([no, no]);

  const [{ metadata }] = await cluster.admin.list(REPLICA_SET, { namespace: 'team-up' });
  const write = (body, subresource = 'status') =>
    answerOf(worker, {
      method: 'PATCH',
      path: `${pathOf(REPLICA_SET, { ...metadata, subresource })}?dryRun=All`,
      body,
      contentType: 'application/merge-patch+json',
    });
  expect(await write({ metadata: { annotations: { 'platform.labhub.io/quota-raised': 'now' } } })).toEqual(ADMITTED);
  for (const body of [
    { status: { replicas: 9 } },
    { metadata: { annotations: { a: 'b' } } },
    { metadata: { finalizers: [HOLD] } },
  ])
    expect(await write(body)).toEqual(refused('changes only the annotation'));
  expect(await write({ spec: { replicas: 0 } }, '')).toMatchObject({ status: 403 });
});

test('with --no-sleep the worker may delete no pod, and a team that slept wakes and stalls', async () => {
  await cluster.startWorker();
  await sleeper('denied');
  await cluster.install({ sleep: false });
  await cluster.reaches('denied', 'SleepNotAllowed');
  await hasPods(cluster, 'team-denied', 2);
  const [{ metadata }] = await cluster.admin.list(POD, { namespace: 'team-denied' });
  await expect(cluster.clientAs(WORKER_USER).delete(POD, metadata)).rejects.toThrow('cannot delete resource "pods"');
});

test('usage shows the peak and the idle time, and its suggestion applies', async () => {
  await cluster.startWorker();
  await Promise.all([
    cluster.readyTeam('busy', { pods: 20, cpu: '8' }, { labels: { u: 'y' } }),
    cluster.readyTeam('quiet', {}, { labels: { u: 'y' } }),
  ]);
  await start(DEPLOYMENT, 'team-busy', 4);
  await cluster.sees(TEAMSPACE, 'busy', undefined, { status: { peak: { pods: '4' } } });
  await cluster.edit(DEPLOYMENT, { name: 'web', namespace: 'team-busy' }, { spec: { replicas: 1 } });
  await cluster.sees(TEAMSPACE, 'busy', undefined, { status: { used: { pods: '1' }, peak: { pods: '4' } } });
  const usage = async (...flags) => (await cluster.cli(['usage', '-l', 'u=y', ...flags])).stdout;
  expect(await usage()).toMatch(
    /^NAME +PODS +PODS PEAK +PODS QUOTA .*\nbusy +1 +4 +20 +100m +400m +8 .*-\nquiet +0 +0 +4 .*\d+s\nTOTAL +1 +4 +24 /,
  );
  expect(JSON.parse(await usage('--idle', '1s', '-o', 'json')).teams.map(({ name }) => name)).toEqual(['quiet']);
  expect(await usage('--idle', '14d')).toBe('');
  expect(await usage('--group-by', 'label:u', '-o', 'csv')).toMatch(
    /^group,teams,pods_used,pods_peak,pods_hard,.*\ny,2,1,4,24,0.1,0.4,9,/,
  );
  await cluster.must(
    ['apply', '--server-side', '--force-conflicts', '--validate=false', '-f', '-'],
    await usage('--suggest'),
  );
  await hasQuota(cluster, 'team-busy', { pods: '5', 'requests.cpu': '500m' });
});
