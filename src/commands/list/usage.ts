/** What teams hold and do not use. It is pure. */
import { inPreferredVersion } from '../../api/kinds.js';
import { milli, roundUpTo } from '../../api/quantity.js';
import { amountOf, formatAmount, larger, largestOf, type ResourceList, sumOf } from '../../api/resource-list.js';
import { type TeamSpace, TEAMSPACE } from '../../api/teamspace.js';
import { COLUMN_KEYS, readable } from '../../cli/amounts.js';
import { age, csv, table } from '../../cli/output.js';
import type { KubeObject } from '../../kube/objects.js';
import { claimOf } from '../../team/model/claim.js';
import { hardLimits, lastApplied } from '../../team/model/spec.js';
import { highestUse, PEAK_WINDOW_MS } from '../../team/quota/history.js';
import { nonEmpty } from '../../util/json.js';
import { type Columns, grid, plain } from './format.js';
import type { TeamRow } from './list.js';

type Amounts = Record<'hard' | 'used' | 'peak', ResourceList>;

export interface UsageRow
  extends Amounts, Pick<TeamRow, 'name' | 'namespace' | 'className' | 'parent' | 'borrowed' | 'asleep'> {
  idleSince?: string;
  /** The peak goes no further back than this. */
  recordedSince?: string;
}

export interface UsageReport {
  teams: UsageRow[];
  groups?: (Amounts & { name: string; teams: number })[];
  totals: Amounts & { teams: number };
}

/** `hard` is the team's own quota, which is what it holds whatever it borrows and whenever it sleeps. */
export function usageOf(team: TeamSpace, row: TeamRow, now: number): UsageRow {
  const { name, namespace, className, parent, borrowed, asleep, used } = row;
  const [applied, { earlierUse, recordedSince, idleSince, used: recorded } = {}] = [lastApplied(team), team.status];
  const peak = highestUse(earlierUse, largestOf([used, recorded], Object.keys(used)), now - PEAK_WINDOW_MS);
  const hard = applied ? hardLimits(applied) : row.hard;
  return {
    name,
    namespace,
    className,
    parent,
    hard,
    used,
    peak,
    borrowed,
    asleep,
    idleSince: used.pods === '0' ? idleSince : undefined,
    recordedSince,
  };
}

export function totalOf(rows: readonly UsageRow[]): UsageReport['totals'] {
  const sum = (side: keyof Amounts): ResourceList => sumOf(rows.map((row) => row[side]));
  return { teams: rows.length, hard: sum('hard'), used: sum('used'), peak: sum('peak') };
}

function amountColumns(
  heading: (name: string, side: string) => string,
  cell: (key: string, amount?: string) => string | undefined,
): Columns<Amounts> {
  const columns = Object.entries(COLUMN_KEYS).flatMap(([name, key]) =>
    (['used', 'peak', 'hard'] as const).map((side) => [
      heading(name, side),
      (row: Amounts) => cell(key, row[side][key]),
    ]),
  );
  return Object.fromEntries(columns) as Columns<Amounts>;
}

export function usageTable({ teams, groups, totals }: UsageReport, now: number): string {
  const amounts = amountColumns(
    (name, side) => `${name}${{ peak: ' peak', hard: ' quota' }[side] ?? ''}`.toUpperCase(),
    readable,
  );
  const total = { ...totals, name: 'TOTAL' };
  if (groups)
    return table(
      grid([...groups, total], '-', { GROUP: ({ name }) => name || '-', TEAMS: (row) => row.teams, ...amounts }),
    );
  const idle = ({ idleSince }: UsageRow): string | undefined => idleSince && age(now - Date.parse(idleSince));
  return table(grid<UsageRow>([...teams, total], '-', { NAME: (row) => row.name, ...amounts, 'NO POD FOR': idle }));
}

/** Amounts are plain numbers of pods, cores and bytes, and there is no row of totals, so that a column can be summed. */
export function usageCsv({ teams, groups }: UsageReport): string {
  const amounts = amountColumns(
    (name, side) => `${name}_${side}`,
    (_, amount) => plain(amount),
  );
  if (groups) return csv(grid(groups, '', { group: (row) => row.name, teams: (row) => row.teams, ...amounts }));
  return csv(
    grid<UsageRow>(teams, '', {
      name: (row) => row.name,
      namespace: (row) => row.namespace,
      class: (row) => row.className,
      parent: (row) => row.parent,
      ...amounts,
      idle_since: (row) => row.idleSince,
      recorded_since: (row) => row.recordedSince,
    }),
  );
}

/** What a suggestion is rounded up to, and is never below. */
const STEPS = { pods: milli(1), cpu: milli('100m'), memory: milli('128Mi') };

/** A quarter above the peak, where that is less than the quota. A claim's TeamSpace is not anyone's to edit. */
export function suggestion(team: TeamSpace, { hard, peak }: UsageRow): KubeObject | undefined {
  const smallerOn = (field: keyof typeof STEPS): string | undefined => {
    const [key, step] = [COLUMN_KEYS[field], STEPS[field]];
    const amount = larger(step, roundUpTo(step, (amountOf(peak, key) * 5n) / 4n));
    return peak[key] !== undefined && amount < amountOf(hard, key) ? formatAmount(key, amount) : undefined;
  };
  const pods = smallerOn('pods');
  const spec = nonEmpty({ pods: pods && Number(pods), cpu: smallerOn('cpu'), memory: smallerOn('memory') });
  const { apiVersion, kind } = inPreferredVersion(TEAMSPACE);
  return spec && !claimOf(team) ? { apiVersion, kind, metadata: { name: team.metadata.name }, spec } : undefined;
}
