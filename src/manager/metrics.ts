import { setImmediate } from 'node:timers/promises';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { findCondition, isReady } from '../api/conditions.js';
import { Label } from '../api/names.js';
import { parseQuantity } from '../api/quantity.js';
import { canonicalResources, type ResourceList } from '../api/resource-list.js';
import { hasRules } from '../api/rules.js';
import type { TeamSpace } from '../api/teamspace.js';
import type { TrustedStores } from '../apply/reader.js';
import type { StatusObject } from '../apply/reconcile.js';
import { REQUESTS } from '../informers/overlays.js';
import { CLAIMS, NAMESPACES, PENDING_NAMESPACES, TEAMS } from '../informers/watches.js';
import type { KubeClient } from '../kube/client.js';
import { nameOf, splitKey } from '../kube/objects.js';
import { PRIORITIES } from '../runtime/queue.js';
import { openGrants } from '../team/grants/overlay.js';
import { isPending } from '../team/grants/request.js';
import { TEAM_CHILDREN } from '../team/model/children.js';
import { pendingDeletionOf } from '../team/namespace/pending.js';
import { groupBy } from '../util/json.js';
import { clockSkewMs } from './clock-skew.js';
import type { Manager } from './manager.js';
import { infoLabelNames, type NamespaceLabels, teamInfo } from './team-labels.js';

type Description = { name: string; help: string; labelNames: string[]; registers: Registry[] };
type Sample = [labels: Record<string, string>, value: number];

/** By the metric's name: its help, and where a status has its values. */
const RESOURCE_GAUGES: Record<string, [string, (status: TeamSpace['status']) => ResourceList | undefined]> = {
  team_quota_hard: ["The team's quota.", (status) => status?.hard],
  team_quota_used: ["The team's use of its quota.", (status) => status?.used],
  team_quota_borrowed: ["The part of the team's quota that is on loan.", (status) => status?.borrowed],
  team_quota_burst: [
    'The most that the team may borrow up to.',
    (status) => canonicalResources(status?.applied?.burst),
  ],
  budget_lent: ['The part of a budget that is on loan.', (status) => status?.budget?.lent],
  budget_hard: ["The team's budget.", (status) => status?.budget?.hard],
  budget_allocated: ['What the namespaces of a budget are charged.', (status) => status?.budget?.allocated],
  budget_used: ['What is in use in the namespaces of a budget.', (status) => status?.budget?.used],
};

const reasonOf = ({ status }: StatusObject): string => findCondition(status, 'Ready')?.reason ?? 'Pending';

/** Hooks into the worker, and gives the function that renders `/metrics`. */
export function exposeMetrics(manager: Manager, client: KubeClient, labelKeys: string[] = []): () => Promise<string> {
  const registry = new Registry();
  const named = (name: string, help: string, labelNames: string[]): Description => {
    return { name: `teamspace_${name}`, help, labelNames, registers: [registry] };
  };
  /** Computed at each scrape, so a series goes when its subject does. */
  const gauge = (name: string, help: string, labelNames: string[], samples: () => Sample[]): void =>
    void new Gauge({
      ...named(name, help, labelNames),
      collect() {
        this.reset();
        for (const [labels, value] of samples()) this.set(labels, value);
      },
    });

  // rate() misses the step with which a series begins, so those that alerts read begin at 0.
  const reconciles = new Counter({
    ...named('reconciles_total', 'Reconciles, by how they ended.', ['kind', 'result']),
    collect() {
      for (const { name } of manager.activeControllers) this.inc({ kind: name, result: 'error' }, 0);
    },
  });
  const latency = new Histogram({
    ...named('reconcile_duration_seconds', 'How long a reconcile took.', ['kind']),
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10, 30],
  });
  const repairs = new Counter(named('repairs_total', 'Objects put back after someone changed them.', ['kind']));
  for (const { kind } of TEAM_CHILDREN) repairs.inc({ kind }, 0);
  const requests = new Counter(
    named('api_requests_total', 'Requests to the API server. Code 0: no answer.', ['method', 'code']),
  );
  client.transport.onResponse = (method, code) => requests.inc({ method, code });
  manager.onReconciled = (kind, { readiness, done }, seconds) => {
    for (const action of done)
      if (action.fieldManagers && action.type !== 'store') repairs.inc({ kind: action.kind.kind });
    if (seconds === undefined) return;
    reconciles.inc({ kind, result: readiness?.error ? 'error' : (readiness?.state ?? 'gone') });
    latency.observe({ kind }, seconds);
  };

  gauge('leader', '1 while this worker leads.', [], () => [[{}, Number(manager.isLeader)]]);
  gauge('ready', '1 while /readyz passes.', [], () => [[{}, Number(manager.unready().length === 0)]]);
  gauge('resident_memory_bytes', "The process's resident memory.", [], () => [[{}, process.memoryUsage.rss()]]);
  gauge('clock_skew_seconds', "How far the worker's clock is ahead of the API server's.", [], () => [
    [{}, clockSkewMs(client) / 1000],
  ]);
  gauge('queue_depth', 'Keys that wait to be reconciled.', ['kind', 'priority'], () =>
    manager.activeControllers.flatMap(({ controller, name }) =>
      PRIORITIES.map((priority): Sample => [{ kind: name, priority }, controller.queue.depth(priority)]),
    ),
  );
  gauge('watch_age_seconds', 'Time since the API server last answered a list or a watch.', ['resource'], () =>
    // Of several watches of one resource, the oldest comes last, and stands.
    manager.cache.reflectors
      .sort((a, b) => b.lastContact - a.lastContact)
      .map(({ store, lastContact }) => [
        { resource: store.watch.kind.plural },
        (performance.now() - lastContact) / 1000,
      ]),
  );
  gauge('watches_refused', 'Watches that are refused, so that frequent passes stand in.', [], () => [
    [{}, manager.cache.reflectors.filter(({ state }) => state === 'refused').length],
  ]);

  // Only the leader reports teams, so that sums do not count them twice.
  const reported: TrustedStores = (watch) => (manager.isLeader ? manager.cache.store(watch) : undefined);
  const teams = (): TeamSpace[] => [...(reported(TEAMS)?.all() ?? [])];
  /** With up to one series for each team and value of `label`. */
  const teamGauge = (name: string, help: string, label: string, of: (team: TeamSpace) => [string, number][]): void =>
    gauge(name, help, ['team', label], () =>
      teams().flatMap((team) => of(team).map(([key, value]): Sample => [{ team: nameOf(team), [label]: key }, value])),
    );
  gauge('team_info', "Always 1. Its labels are the team's, for joins.", infoLabelNames(labelKeys), () =>
    teamInfo(teams(), labelKeys, namespaceLabels(manager)).map((labels) => [labels, 1]),
  );
  teamGauge('team_ready', '1 if the team is Ready at its present generation.', 'reason', (team) => [
    [reasonOf(team), Number(isReady(team))],
  ]);
  teamGauge('team_rules', '1 for a team that has rules, with their mode.', 'mode', ({ status }) => {
    const { rules } = status?.applied ?? {};
    return hasRules(rules) ? [[rules?.mode ?? 'Enforce', 1]] : [];
  });
  for (const [name, [help, listIn]] of Object.entries(RESOURCE_GAUGES)) {
    teamGauge(name, help, 'resource', ({ status }) =>
      Object.entries(listIn(status) ?? {}).map(([key, amount]) => [key, Number(parseQuantity(amount)) / 1000]),
    );
  }
  gauge('claims', 'Claims in a namespace, by the reason of their Ready condition.', ['namespace', 'reason'], () => {
    const store = reported(CLAIMS);
    const labels = (store?.keys() ?? []).map((key) => {
      // Nothing is held of the claims past a namespace's share of the cache.
      const claim = store?.get(key);
      return { namespace: splitKey(key).namespace ?? '', reason: claim ? reasonOf(claim) : 'Unknown' };
    });
    return [...groupBy(labels, JSON.stringify).values()].map((same) => [same[0], same.length]);
  });
  teamGauge('grant_expiry_timestamp_seconds', 'When a grant that is in force ends.', 'grant', (team) =>
    openGrants(team).map(({ name, expiresAt }) => [name, Date.parse(expiresAt) / 1000]),
  );
  const sleepGauge = (name: string, help: string, of: (sleep: { asleep: boolean; until?: string }) => number[]): void =>
    gauge(name, help, ['team'], () =>
      teams().flatMap((team) =>
        (team.status?.sleep ? of(team.status.sleep) : []).map((value): Sample => [{ team: nameOf(team) }, value]),
      ),
    );
  sleepGauge('team_asleep', '1 while a team that has a schedule is asleep, and 0 while it is awake.', ({ asleep }) => [
    Number(asleep),
  ]);
  sleepGauge('team_wake_timestamp_seconds', 'When a team that is asleep is to wake.', ({ asleep, until }) =>
    asleep && until ? [Date.parse(until) / 1000] : [],
  );
  gauge('requests_pending', 'Requests that wait for an answer.', ['namespace'], () =>
    [...groupBy([...(reported(REQUESTS)?.all() ?? [])].filter(isPending), ({ metadata }) => metadata.namespace)].map(
      ([namespace = '', { length }]) => [{ namespace }, length],
    ),
  );
  const deletions = (): Sample[] =>
    [...(reported(PENDING_NAMESPACES)?.all() ?? [])].flatMap((namespace): Sample[] => {
      const { team, deleteAfter } = pendingDeletionOf(namespace) ?? {};
      if (!team || !deleteAfter) return [];
      return [[{ team: team.name, namespace: nameOf(namespace) }, Date.parse(deleteAfter) / 1000]];
    });
  gauge(
    'namespace_delete_after_timestamp_seconds',
    "When a deleted team's namespace goes.",
    ['team', 'namespace'],
    deletions,
  );
  return () => render(registry);
}

/** One metric in each turn of the event loop: all at once take seconds in a large fleet, while repairs and the Lease wait. */
async function render(registry: Registry): Promise<string> {
  const parts: string[] = [];
  for (const { name } of registry.getMetricsAsArray()) {
    await setImmediate();
    parts.push(await registry.getSingleMetricAsString(name));
  }
  return `${parts.join('\n\n')}\n`;
}

/** Unset until namespaces were first listed. After that a stale store serves too, so that an outage moves no team's use. */
function namespaceLabels({ cache }: Manager): NamespaceLabels | undefined {
  const store = cache.store(NAMESPACES);
  if (!store || store.version === '0') return undefined;
  const ofTeams = [...store.all()].filter(({ metadata }) => metadata.labels?.[Label.team] !== undefined);
  return new Map(ofTeams.map(({ metadata }) => [metadata.uid, metadata.labels]));
}
