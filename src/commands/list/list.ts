/** Teams, with their use against their quota. */
import { sumOf } from '../../api/amounts.js';
import { currentReason, isReady } from '../../api/conditions.js';
import { Label, QUOTA_NAME } from '../../api/names.js';
import { parseQuantity } from '../../api/quantity.js';
import type { BudgetStatus, GrantEntry, TeamSpace } from '../../api/teamspace.js';
import { overBudget } from '../../controllers/teamspace/budget.js';
import { claimOf } from '../../controllers/teamspace/claimed.js';
import { openGrants } from '../../controllers/teamspace/grants.js';
import { currentUse, overQuota } from '../../controllers/teamspace/usage.js';
import { RESOURCE_QUOTA, type ResourceQuota } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { hasStatus } from '../../kube/errors.js';
import { isDeleting } from '../../kube/objects.js';
import { entry, nonEmpty } from '../../support/json.js';
import { type LabelledTeam, labelsFromParent, labelsOf, lineageOf } from '../../worker/team-labels.js';
import { type Binding, bindingsOf, type Someone } from './access.js';
import { selectTeams } from './select.js';

/** The quota keys that have a column. */
export const COLUMN_KEYS = { pods: 'pods', cpu: 'requests.cpu', memory: 'requests.memory' } as const;
export const SORT_KEYS = ['name', 'class', 'age', 'pods', 'cpu', 'memory'] as const;
export type SortKey = (typeof SORT_KEYS)[number];

export interface Usage {
  hard: Record<string, string>;
  /** A key that Kubernetes has not counted yet is left out. */
  used: Record<string, string>;
}

export interface TeamRow extends Usage {
  name: string;
  namespace?: string;
  className?: string;
  parent?: string;
  /** For a team that was made for a claim: the claim's name. */
  claim?: string;
  budget?: Pick<BudgetStatus, 'hard' | 'allocated' | 'used'>;
  ready: boolean;
  reason: string;
  deletionPolicy?: string;
  deletionGrace?: string;
  /** Those that have not ended. */
  grants?: GrantEntry[];
  createdAt?: string;
  labels: Record<string, string>;
  namespaceLabels?: Record<string, string>;
  /** They stand in for those that it lacks in `--group-by`, as in the metrics. */
  parentLabels?: Record<string, string>;
  /** With `--member`: what they hold there. */
  access?: Omit<Binding, 'namespace'>[];
  overQuota: string[];
}

type Totals = Usage & { teams: number; ready: number };

export interface Listing {
  teams: TeamRow[];
  /** With `--group-by`. The teams that have no such value are under the empty name. */
  groups?: (Totals & { name: string })[];
  totals: Totals;
  /** With `--member`: what they hold across the cluster, or where there is no TeamSpace, as in a retained namespace. */
  otherAccess?: Binding[];
  /** With `--member`: what could not be searched. */
  unread?: string[];
}

export interface ListOptions {
  selector?: string;
  className?: string;
  ready?: boolean;
  overQuota?: boolean;
  member?: Someone[];
  /** `class`, `parent` or `label:KEY`. */
  groupBy?: string;
  sortBy: SortKey;
}

export async function listTeams(client: KubeClient, options: ListOptions): Promise<Listing> {
  const [{ selected, all }, quotas, bindings] = await Promise.all([
    selectTeams(client, options.selector),
    // A status is only as fresh as the worker, so it stands in only for a reader who may not list quotas.
    client
      .list(RESOURCE_QUOTA, { labelSelector: Label.team, fieldSelector: `metadata.name=${QUOTA_NAME}` })
      .catch((error: Error) => (hasStatus(error, 403) ? undefined : Promise.reject(error))),
    options.member && bindingsOf(client, options.member),
  ]);
  const byNamespace = new Map(quotas?.map((quota) => [quota.metadata.namespace, quota]));
  const byName = new Map(all.map((each) => [each.team.metadata.name, each]));
  const rows = selected.map(({ team, namespaceLabels }) => ({
    ...rowOf(team, byNamespace.get(team.status?.namespace), byName),
    namespaceLabels,
  }));
  if (!bindings) return arrange(rows, options);

  const held = new Map<string | undefined, TeamRow['access']>();
  for (const { namespace, ...access } of bindings.namespaced)
    if (!held.get(namespace)?.push(access)) held.set(namespace, [access]);
  const ofTeams = new Set(all.map(({ team }) => team.status?.namespace));
  return {
    ...arrange(
      rows.map((row) => ({ ...row, access: held.get(row.namespace) })).filter(({ access }) => access),
      options,
    ),
    otherAccess: [
      ...(bindings.clusterWide ?? []),
      ...bindings.namespaced.filter(({ namespace }) => !ofTeams.has(namespace)),
    ],
    unread: bindings.clusterWide ? undefined : ['ClusterRoleBindings'],
  };
}

export function rowOf(
  team: TeamSpace,
  quota: ResourceQuota | undefined,
  teams?: ReadonlyMap<string, LabelledTeam>,
): TeamRow {
  const { metadata, status } = team;
  const { className, parent } = lineageOf(team, (name) => teams?.get(name)?.team);
  const live = quota?.metadata.labels?.[Label.team] === metadata.name ? quota : undefined;
  const { hard = {}, used = {} } = live ? { hard: live.spec?.hard, used: currentUse(live, undefined) } : (status ?? {});
  const { namespaces, ...budget } = status?.budget ?? {};
  return {
    name: metadata.name,
    namespace: status?.namespace,
    className,
    parent,
    claim: claimOf(team)?.claim,
    budget: nonEmpty(budget),
    ready: isReady(team) && !isDeleting(team),
    reason: currentReason(team),
    deletionPolicy: status?.deletionPolicy,
    deletionGrace: status?.deletionGrace,
    grants: nonEmpty(openGrants(team)),
    createdAt: metadata.creationTimestamp,
    labels: metadata.labels ?? {},
    parentLabels: nonEmpty(labelsFromParent(teams?.get(parent ?? ''))),
    hard,
    used,
    overQuota: [...overQuota(hard, used), ...overBudget(status?.budget).map((excess) => `budget ${excess}`)],
  };
}

export function arrange(
  rows: readonly TeamRow[],
  { className, ready, overQuota, groupBy, sortBy }: ListOptions,
): Listing {
  const sorted = rows
    .filter((row) => className === undefined || (row.className ?? '') === className)
    // A parent that is above its budget stays Ready, and yet nothing in its family can grow until a person acts.
    .filter((row) => ready === undefined || row.ready === ready || (!ready && overBudget(row.budget).length > 0))
    .filter((row) => !overQuota || row.overQuota.length > 0)
    .sort((a, b) => order(sortBy, a, b) || ascending(a.name, b.name));
  const teams = underParents(sorted);
  return { teams, groups: groupBy === undefined ? undefined : grouped(teams, groupBy), totals: totalsOf(teams) };
}

function totalsOf(rows: readonly TeamRow[]): Totals {
  const [hard, used] = [sumOf(rows.map((row) => row.hard)), sumOf(rows.map((row) => row.used))];
  return { teams: rows.length, ready: rows.filter((row) => row.ready).length, hard, used };
}

function grouped(rows: readonly TeamRow[], by: string): Listing['groups'] {
  const groups = new Map<string, TeamRow[]>();
  for (const row of rows) {
    const label = entry(
      { ...row.parentLabels, ...labelsOf({ team: { metadata: row }, namespaceLabels: row.namespaceLabels }) },
      by.slice('label:'.length),
    );
    const name = (by === 'class' ? row.className : by === 'parent' ? (row.parent ?? row.name) : label) ?? '';
    if (!groups.get(name)?.push(row)) groups.set(name, [row]);
  }
  return [...groups].sort(([a], [b]) => ascending(a, b)).map(([name, teams]) => ({ name, ...totalsOf(teams) }));
}

/** Children follow their parent, if that is shown, and keep their order. */
function underParents(rows: readonly TeamRow[]): TeamRow[] {
  const families = new Map(rows.filter(({ parent }) => parent === undefined).map((row) => [row.name, [row]]));
  for (const row of rows) if (row.parent !== undefined) families.get(row.parent)?.push(row);
  return rows.flatMap((row) => families.get(row.name) ?? (families.has(row.parent ?? '') ? [] : [row]));
}

/** The oldest team, and the largest use, come first. */
function order(key: SortKey, a: TeamRow, b: TeamRow): number {
  if (key === 'name') return 0;
  if (key === 'class') return ascending(a.className ?? '', b.className ?? '');
  if (key === 'age') return ascending(a.createdAt ?? '', b.createdAt ?? '');
  const use = ({ used }: TeamRow): bigint => parseQuantity(entry(used, COLUMN_KEYS[key]) ?? '') ?? -1n;
  return ascending(use(b), use(a));
}

function ascending<T extends string | bigint>(a: T, b: T): number {
  return Number(a > b) - Number(a < b);
}
