/** What one tenant, or one slow team, costs the others. Each round of each case has a new control plane. */
import { isReady } from '../../src/api/conditions.js';
import { bindingName, Label, NAMESPACE_PREFIX } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaim } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { WEBAPP } from '../../src/api/webapp.js';
import {
  CONFIG_MAP,
  NETWORK_POLICY,
  POD,
  RESOURCE_QUOTA,
  ROLE_BINDING,
  SERVICE,
  SERVICE_ACCOUNT,
} from '../../src/kube/builtin.js';
import { groupOf, type Kind } from '../../src/kube/kinds.js';
import { keyOf } from '../../src/kube/objects.js';
import { mapConcurrently, pause, whenAborted } from '../../src/util/async.js';
import { eventually } from '../../test/support/wait.js';
import { allow, rule, startWebhook } from '../../test/support/webhook.js';
import { progress, Rig, teamName, type WorkerProcess } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

const [TENANT, NEIGHBOUR] = ['tenant', 'neighbour'];
const [TENANT_NAMESPACE, NEIGHBOUR_NAMESPACE] = [NAMESPACE_PREFIX + TENANT, NAMESPACE_PREFIX + NEIGHBOUR];
const APP = { image: 'localhost/app:1', replicas: 0 };
const PATIENCE_MS = 600_000;
/** Keeps one WebApp's repairs under the worker's rate limit for them. */
const REPAIR_GAP_MS = 3000;

interface Case {
  measures: string[];
  unit: string;
  aim: number;
  /** Gives a value for each of the measures. */
  run(rig: Rig): Promise<number[]>;
}

const CASES: Case[] = [
  {
    measures: ["Peak RSS, 300 ConfigMaps of 1 MB with a WebApp's label", 'The same, on restart'],
    unit: 'MiB',
    aim: 200,
    run: (rig) => peaks(rig, largeConfigMaps),
  },
  {
    measures: ['Peak RSS, large WebApps, policies, bindings and pods', 'The same, on restart'],
    unit: 'MiB',
    aim: 200,
    run: (rig) => peaks(rig, largeObjects),
  },
  { measures: ["A Service is back, during another team's 1,500 WebApps"], unit: 's', aim: 3, run: repairDuringFlood },
  { measures: ['Access ends, while the quotas of 40 teams hang'], unit: 's', aim: 3, run: revocationDuringHang },
  {
    measures: ["A claim is Ready, during another team's 1,000 surplus claims"],
    unit: 's',
    aim: 3,
    run: claimDuringFlood,
  },
  { measures: ["Access ends in a parent's 40 children"], unit: 's', aim: 3, run: revocationInChildren },
  { measures: ['Peak RSS on restart, 300 large teams'], unit: 'MiB', aim: 400, run: largeTeams },
];

export async function tenants(rounds = ROUNDS): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { measures, unit, aim, ...scenario } of CASES) {
    const results: number[][] = [];
    while (results.length < rounds) results.push(await Rig.use({ maxPods: 100 }, (rig) => scenario.run(rig)));
    progress(`measured: ${measures[0]}`);
    figures.push(
      ...measures.map((measure, index) => ({ measure, unit, aim, values: results.map((row) => row[index] ?? NaN) })),
    );
  }
  return figures;
}

const numbered = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

const filled = (keys: number, length: number): Record<string, string> =>
  Object.fromEntries(numbered(keys, (index) => [`key-${index}`, 'x'.repeat(length)]));

async function createMany(rig: Rig, count: number, kind: Kind, metadata: object, body: object): Promise<void> {
  await mapConcurrently(numbered(count, String), 4, async (index) => {
    await rig.create(kind, { name: `many-${index}`, namespace: TENANT_NAMESPACE, ...metadata }, body);
  });
}

/** Two Ready teams, of which the neighbour has a WebApp. */
async function startWithNeighbour(rig: Rig): Promise<WorkerProcess> {
  await rig.createTeam(TENANT, { pods: 100, cpu: '100' });
  await rig.createTeam(NEIGHBOUR);
  const worker = rig.startWorker();
  await rig.until(() => rig.ready.size === 2);
  await rig.create(WEBAPP, { name: 'shop', namespace: NEIGHBOUR_NAMESPACE }, { spec: APP });
  await eventually(async () => {
    if (!(await rig.cluster.admin.get(SERVICE, 'shop', NEIGHBOUR_NAMESPACE))) throw new Error('there is no Service');
  });
  return worker;
}

/** The peak, once the worker has applied a change and has gone idle. */
async function settledPeak(rig: Rig, worker: WorkerProcess, team: string): Promise<number> {
  await (
    await rig.change(team)
  )();
  await worker.idle();
  return worker.memory('peak');
}

async function peaks(rig: Rig, load: (rig: Rig) => Promise<void>): Promise<number[]> {
  const worker = await startWithNeighbour(rig);
  await load(rig);
  const running = await settledPeak(rig, worker, NEIGHBOUR);
  await worker.stop();
  return [running, await settledPeak(rig, rig.startWorker(), NEIGHBOUR)];
}

function largeConfigMaps(rig: Rig): Promise<void> {
  return createMany(rig, 300, CONFIG_MAP, { labels: { [Label.webApp]: 'none' } }, { data: filled(1, 1_000_000) });
}

async function largeObjects(rig: Rig): Promise<void> {
  await createMany(rig, 150, WEBAPP, {}, { spec: { ...APP, config: filled(15, 65_000) } });

  const labels = { [Label.team]: TENANT };
  const values = numbered(15_000, (index) => String(index).padStart(63, 'v'));
  const podSelector = { matchExpressions: [{ key: 'app', operator: 'In', values }] };
  await createMany(rig, 50, NETWORK_POLICY, { labels }, { spec: { podSelector } });
  const subjects = numbered(3200, (index) => ({ kind: 'User', name: String(index).padStart(250, 'u') }));
  const roleRef = { apiGroup: groupOf(ROLE_BINDING), kind: 'ClusterRole', name: 'view' };
  await createMany(rig, 50, ROLE_BINDING, { labels }, { roleRef, subjects });

  // A pod is refused until its ServiceAccount exists.
  await eventually(async () => {
    if (!(await rig.cluster.admin.get(SERVICE_ACCOUNT, 'default', TENANT_NAMESPACE))) throw new Error('no account');
  }, PATIENCE_MS);
  const metadata = { labels: { [Label.webApp]: 'many-0' }, annotations: filled(1, 250_000) };
  await createMany(rig, 100, POD, metadata, { spec: { containers: [{ name: 'main', image: APP.image }] } });
}

async function repairDuringFlood(rig: Rig): Promise<number[]> {
  await startWithNeighbour(rig);
  const address = { name: 'shop', namespace: NEIGHBOUR_NAMESPACE };
  const services = await rig.watch(SERVICE, { namespace: NEIGHBOUR_NAMESPACE });
  const uidNow = (): string | undefined => services.get(keyOf(address))?.metadata.uid;
  return slowestDuring(createMany(rig, 1500, WEBAPP, {}, { spec: APP }), REPAIR_GAP_MS, () => {
    const old = uidNow();
    return Promise.all([rig.until(() => (uidNow() ?? old) !== old), rig.cluster.admin.delete(SERVICE, address)]);
  });
}

/** The last sample starts when the flood is written, so that the backlog is at its longest. */
async function slowestDuring(
  flood: Promise<void>,
  gapMs: number,
  work: (index: number) => Promise<unknown>,
): Promise<number[]> {
  let flooding = true;
  const sample = async (): Promise<number> => {
    const times: number[] = [];
    for (let last = false; !last;) {
      await pause(gapMs);
      last = !flooding;
      times.push(await timed(() => work(times.length)));
    }
    return Math.max(...times);
  };
  return [(await Promise.all([sample(), flood.finally(() => (flooding = false))]))[0]];
}

async function claimDuringFlood(rig: Rig): Promise<number[]> {
  for (const name of [TENANT, NEIGHBOUR]) await rig.createTeam(name, { budget: { pods: 60 }, claims: { max: 50 } });
  await rig.edit(TEAMSPACE, TENANT, { spec: { claims: { max: 5 } } });
  rig.startWorker();
  await rig.until(() => rig.ready.size === 2);
  const claims = await rig.watch(TEAMSPACE_CLAIM, { namespace: NEIGHBOUR_NAMESPACE });
  const flood = createMany(rig, 1000, TEAMSPACE_CLAIM, {}, {});
  return slowestDuring(flood, 500, (index) => {
    const address = { name: `pr-${index}`, namespace: NEIGHBOUR_NAMESPACE };
    const served = (claim?: TeamSpaceClaim): boolean => claim !== undefined && isReady(claim);
    return Promise.all([rig.create(TEAMSPACE_CLAIM, address, {}), rig.until(() => served(claims.get(keyOf(address))))]);
  });
}

async function revocationInChildren(rig: Rig): Promise<number[]> {
  await rig.createTeam(TENANT, { members: [{ kind: 'User', name: 'leaves', role: 'edit' }], budget: { pods: 500 } });
  for (const name of numbered(40, teamName)) await rig.createTeam(name, { parent: TENANT });
  rig.startWorker();
  await rig.until(() => rig.ready.size === 41);
  const bindings = await rig.watch(ROLE_BINDING, { labelSelector: Label.team });
  if (bindings.keys().length !== 41) throw new Error('the member did not have access everywhere');
  const edit = (): Promise<unknown> => rig.edit(TEAMSPACE, TENANT, { spec: { members: null } });
  return [await timed(() => Promise.all([edit(), rig.until(() => bindings.keys().length === 0)]))];
}

async function revocationDuringHang(rig: Rig): Promise<number[]> {
  const slow = numbered(40, teamName);
  // Last by name and by age, so that no order of the queue favours it.
  const healthy = teamName(slow.length);
  const members = ['stays', 'leaves'].map((name) => ({ kind: 'User', name, role: 'edit' }));
  await rig.create(TEAMSPACE_CLASS, { name: 'all' }, { spec: { defaults: { members } } });
  for (const name of [...slow, healthy]) await rig.createTeam(name, { className: 'all' });
  rig.startWorker();
  await rig.until(() => rig.ready.size === slow.length + 1);
  const address = { name: bindingName('edit'), namespace: NAMESPACE_PREFIX + healthy };
  const bindings = await rig.watch(ROLE_BINDING, { namespace: address.namespace });

  let hanging = 0;
  const matchExpressions = [{ key: Label.team, operator: 'In', values: slow }];
  const options = { rules: [rule(RESOURCE_QUOTA)], namespaceSelector: { matchExpressions } };
  const webhook = await startWebhook(rig.cluster, options, (_, over) => {
    hanging++;
    return whenAborted(over).then(() => allow);
  });
  try {
    for (const name of slow) await rig.edit(TEAMSPACE, name, { spec: { pods: 11 } });
    await pause(1000);
    if (hanging === 0) throw new Error('no write of a quota reached the webhook');
    const hasAccess = (): boolean =>
      bindings.get(keyOf(address))?.subjects?.some(({ name }) => name === 'leaves') ?? false;
    if (!hasAccess()) throw new Error('the member never had access');
    const seconds = await timed(async () => {
      await rig.edit(TEAMSPACE_CLASS, 'all', { spec: { defaults: { members: members.slice(0, 1) } } });
      await rig.until(() => !hasAccess());
    });
    return [seconds];
  } finally {
    await webhook.stop();
  }
}

async function largeTeams(rig: Rig): Promise<number[]> {
  const names = numbered(300, teamName);
  const members = numbered(256, (index) => ({ kind: 'User', name: `member-${index}@example.com`, role: 'edit' }));
  const spec = { members, namespaceMetadata: { annotations: filled(60, 4096) } };
  await mapConcurrently(names, 4, async (name) => void (await rig.createTeam(name, spec)));
  const first = rig.startWorker();
  await rig.until(() => rig.ready.size === names.length);
  await first.stop();
  return [await settledPeak(rig, rig.startWorker(), teamName(0))];
}
