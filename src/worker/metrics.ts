import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Amounts } from '../api/amounts.js';
import { findCondition, isReady } from '../api/conditions.js';
import { Label } from '../api/names.js';
import { parseQuantity } from '../api/quantity.js';
import type { TeamSpace } from '../api/teamspace.js';
import { CLAIMS } from '../controllers/claim/watches.js';
import { PENDING_NAMESPACES } from '../controllers/reaper/reconciler.js';
import { TEAM_CHILDREN } from '../controllers/teamspace/children.js';
import { openGrants } from '../controllers/teamspace/grants.js';
import { pendingDeletionOf } from '../controllers/teamspace/pending.js';
import { NAMESPACES, TEAMS } from '../controllers/teamspace/watches.js';
import type { KubeClient } from '../kube/client.js';
import { splitKey } from '../kube/objects.js';
import { PRIORITIES } from '../runtime/queue.js';
import { clockSkewMs } from './clock-skew.js';
import { infoLabelNames, teamInfo } from './team-info.js';
import type { NamespaceLabels } from './team-labels.js';
import type { Worker } from './worker.js';

type Description = { name: string; help: string; labelNames: string[]; registers: Registry[] };
type Sample = [labels: Record<string, string>, value: number];

/** Hooks into the worker, and gives the function that renders `/metrics`. */
export function exposeMetrics(
  worker: Worker,
  client: KubeClient,
  labelKeys: readonly string[] = [],
): () => Promise<string> {
  const registry = new Registry();
  const named = (name: string, help: string, labelNames: string[]): Description => ({
    name: `teamspace_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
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
      for (const { name } of worker.activeControllers) this.inc({ kind: name, result: 'error' }, 0);
    },
  });
  const buckets = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 30];
  const latency = new Histogram({
    ...named('reconcile_duration_seconds', 'How long a reconcile took.', ['kind']),
    buckets,
  });
  const repairs = new Counter(named('repairs_total', 'Objects put back after someone changed them.', ['kind']));
  for (const { kind } of TEAM_CHILDREN) repairs.inc({ kind }, 0);
  const requests = new Counter(
    named('api_requests_total', 'Requests to the API server. Code 0: no answer.', ['method', 'code']),
  );
  client.transport.onResponse = (method, code) => requests.inc({ method, code });
  worker.onReconciled = (kind, { verdict, done }, seconds) => {
    reconciles.inc({ kind, result: verdict?.error ? 'error' : (verdict?.state ?? 'gone') });
    latency.observe({ kind }, seconds);
    for (const action of done)
      if (action.fieldManagers && action.type !== 'store') repairs.inc({ kind: action.kind.kind });
  };

  gauge('leader', '1 while this worker leads.', [], () => [[{}, Number(worker.isLeader)]]);
  gauge('ready', '1 while /readyz passes.', [], () => [[{}, Number(worker.unready().length === 0)]]);
  gauge('resident_memory_bytes', "The process's resident memory.", [], () => [[{}, process.memoryUsage.rss()]]);
  gauge('clock_skew_seconds', "How far the worker's clock is ahead of the API server's.", [], () => [
    [{}, clockSkewMs(client) / 1000],
  ]);
  gauge('queue_depth', 'Keys that wait to be reconciled.', ['kind', 'priority'], () =>
    worker.activeControllers.flatMap(({ controller, name }) =>
      PRIORITIES.map((priority): Sample => [{ kind: name, priority }, controller.queue.depth(priority)]),
    ),
  );
  gauge('watch_age_seconds', 'Time since the API server last answered a list or a watch.', ['resource'], () =>
    // Of several watches of one resource, the oldest comes last, and stands.
    worker.cache.reflectors
      .sort((a, b) => b.lastContact - a.lastContact)
      .map(({ store, lastContact }) => [
        { resource: store.watch.kind.plural },
        (performance.now() - lastContact) / 1000,
      ]),
  );
  gauge('watches_refused', 'Watches that are refused, so that frequent passes stand in.', [], () => [
    [{}, worker.cache.reflectors.filter(({ state }) => state === 'refused').length],
  ]);

  // Only the leader reports teams, so that sums do not count them twice.
  const teams = (): TeamSpace[] => (worker.isLeader ? [...(worker.cache.store(TEAMS)?.all() ?? [])] : []);
  const amounts = (of: (team: TeamSpace) => Amounts | undefined): Sample[] =>
    teams().flatMap((team) =>
      Object.entries(of(team) ?? {}).map(([resource, amount]): Sample => [
        { team: team.metadata.name, resource },
        Number(parseQuantity(amount)) / 1000,
      ]),
    );
  gauge('team_info', "Always 1. Its labels are the team's, for joins.", infoLabelNames(labelKeys), () =>
    teamInfo(teams(), labelKeys, namespaceLabels(worker)).map((labels) => [labels, 1]),
  );
  gauge('team_ready', '1 if the team is Ready at its present generation.', ['team', 'reason'], () =>
    teams().map((team) => [
      { team: team.metadata.name, reason: findCondition(team.status, 'Ready')?.reason ?? 'Pending' },
      Number(isReady(team)),
    ]),
  );
  for (const [field, help] of [
    ['hard', "The team's quota."],
    ['used', "The team's use of its quota."],
  ] as const) {
    gauge(`team_quota_${field}`, help, ['team', 'resource'], () => amounts(({ status }) => status?.[field]));
  }
  for (const [field, help] of [
    ['hard', "The team's budget."],
    ['allocated', 'What the namespaces of a budget are charged.'],
    ['used', 'What is in use in the namespaces of a budget.'],
  ] as const) {
    gauge(`budget_${field}`, help, ['team', 'resource'], () => amounts(({ status }) => status?.budget?.[field]));
  }
  gauge('claims', 'Claims in a namespace, by the reason of their Ready condition.', ['namespace', 'reason'], () => {
    const counts = new Map<string, Sample>();
    const store = worker.isLeader ? worker.cache.store(CLAIMS) : undefined;
    for (const key of store?.keys() ?? []) {
      // Nothing is held of the claims past a namespace's share of the cache.
      const reason = store?.get(key)
        ? (findCondition(store.get(key)?.status, 'Ready')?.reason ?? 'Pending')
        : 'Unknown';
      const labels = { namespace: splitKey(key).namespace ?? '', reason };
      counts.set(JSON.stringify(labels), [labels, (counts.get(JSON.stringify(labels))?.[1] ?? 0) + 1]);
    }
    return [...counts.values()];
  });
  gauge('grant_expiry_timestamp_seconds', 'When a grant that is in force ends.', ['team', 'grant'], () =>
    teams().flatMap((team) =>
      openGrants(team).map(({ name, expiresAt }): Sample => [
        { team: team.metadata.name, grant: name },
        Date.parse(expiresAt) / 1000,
      ]),
    ),
  );
  gauge(
    'namespace_delete_after_timestamp_seconds',
    "When a deleted team's namespace goes.",
    ['team', 'namespace'],
    () =>
      [...((worker.isLeader && worker.cache.store(PENDING_NAMESPACES)?.all()) || [])].flatMap((namespace): Sample[] => {
        const { team, deleteAfter } = pendingDeletionOf(namespace) ?? {};
        return team && deleteAfter
          ? [[{ team: team.name, namespace: namespace.metadata.name }, Date.parse(deleteAfter) / 1000]]
          : [];
      }),
  );
  return () => registry.metrics();
}

/** Unset until namespaces were first listed. After that a stale store serves too, so that an outage moves no team's use. */
function namespaceLabels({ cache }: Worker): NamespaceLabels | undefined {
  const store = cache.store(NAMESPACES);
  if (!store || store.version === '0') return undefined;
  const ofTeams = [...store.all()].filter(({ metadata }) => metadata.labels?.[Label.team] !== undefined);
  return new Map(ofTeams.map(({ metadata }) => [metadata.uid, metadata.labels]));
}
