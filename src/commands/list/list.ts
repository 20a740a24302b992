/** Teams, with their use against their quota. */
import { currentReason, isReady } from '../../api/conditions.js';
import { Label, QUOTA_NAME } from '../../api/names.js';
import { parseQuantity } from '../../api/quantity.js';
import { type ResourceList, sumOf } from '../../api/resource-list.js';
import type { BudgetStatus, GrantEntry, TeamSpace } from '../../api/teamspace.js';
import { COLUMN_KEYS } from '../../cli/amounts.js';
import { selectTeams } from '../../cli/select.js';
import { type Binding, bindingsOf, type Someone } from '../../inspect/bindings.js';
import { RESOURCE_QUOTA, type ResourceQuota } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { ignoreForbidden } from '../../kube/errors.js';
import { isDeleting } from '../../kube/objects.js';
import { type LabelledTeam, labelsFromParent, labelsOf, lineageOf } from '../../manager/team-labels.js';
import { overBudget } from '../../team/budget/allocate.js';
import { openGrants } from '../../team/grants/overlay.js';
import { claimOf } from '../../team/model/claim.js';
import { currentUse, excessUse } from '../../team/quota/usage.js';
import { entry, groupBy, nonEmpty } from '../../util/json.js';

export const SORT_KEYS = ['name', 'class', 'age', 'pods', 'cpu', 'memory'] as const;
type SortKey = (typeof SORT_KEYS)[number];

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
  borrowed?: ResourceList;
  asleep?: true;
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

/** The teams that the selector matches, each with its row, and all that there are. */
export async function readRows(
  client: KubeClient,
  selector?: string,
): Promise<{ found: [TeamSpace, TeamRow][]; all: LabelledTeam[] }> {
  const [{ selected, all }, quotas] = await Promise.all([
    selectTeams(client, selector),
    // A status is only as fresh as the worker, so it stands in only for a reader who may not list quotas.
    client
      .list(RESOURCE_QUOTA, { labelSelector: Label.team, fieldSelector: `metadata.name=${QUOTA_NAME}` })
      .catch(ignoreForbidden),
  ]);
  const byNamespace = new Map(quotas?.map((quota) => [quota.metadata.namespace, quota]));
  const byName = new Map(all.map((each) => [each.team.metadata.name, each]));
  const found = selected.map(({ team, namespaceLabels }): [TeamSpace, TeamRow] => [
    team,
    { ...rowOf(team, byNamespace.get(team.status?.namespace), byName), namespaceLabels },
  ]);
  return { found, all };
}

export async function listTeams(client: KubeClient, options: ListOptions): Promise<Listing> {
  const [{ found, all }, bindings] = await Promise.all([
    readRows(client, options.selector),
    options.member && bindingsOf(client, options.member),
  ]);
  const rows = found.map(([, row]) => row);
  if (!bindings) return arrange(rows, options);

  const held = groupBy(bindings.namespaced, ({ namespace }) => namespace);
  const reached = rows.flatMap((row) => {
    const access = held.get(row.namespace)?.map(({ role, binding }) => ({ role, binding }));
    return access ? [{ ...row, access }] : [];
  });
  const ofTeams = new Set(all.map(({ team }) => team.status?.namespace));
  const elsewhere = bindings.namespaced.filter(({ namespace }) => !ofTeams.has(namespace));
  return {
    ...arrange(reached, options),
    otherAccess: [...(bindings.clusterWide ?? []), ...elsewhere],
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
    borrowed: status?.borrowed,
    asleep: status?.sleep?.asleep || undefined,
    createdAt: metadata.creationTimestamp,
    labels: metadata.labels ?? {},
    parentLabels: nonEmpty(labelsFromParent(teams?.get(parent ?? ''))),
    hard,
    used,
    overQuota: [...excessUse(hard, used), ...overBudget(status?.budget).map((excess) => `budget ${excess}`)],
  };
}

export function arrange(rows: readonly TeamRow[], options: ListOptions): Listing {
  const { className, ready, overQuota, groupBy, sortBy } = options;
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
  return groupsOf(rows, by).map(([name, teams]) => ({ name, ...totalsOf(teams) }));
}

export function groupsOf<Row extends TeamRow>(rows: readonly Row[], by: string): [name: string, teams: Row[]][] {
  const groups = groupBy(rows, (row) => {
    if (by === 'class') return row.className ?? '';
    if (by === 'parent') return row.parent ?? row.name;
    const own = labelsOf({ team: { metadata: row }, namespaceLabels: row.namespaceLabels });
    return entry({ ...row.parentLabels, ...own }, by.slice('label:'.length)) ?? '';
  });
  return [...groups].sort(([a], [b]) => ascending(a, b));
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
