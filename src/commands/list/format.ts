/** The table and the CSV of `list`. */
import { parseQuantity } from '../../api/quantity.js';
import { COLUMN_KEYS, decimal, ratio } from '../../cli/amounts.js';
import { age, csv, table } from '../../cli/output.js';
import type { Binding } from '../../inspect/bindings.js';
import type { Listing, TeamRow, Usage } from './list.js';

type Cell = string | number | boolean | undefined;
/** Each heading, with what is under it. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

const EVERY_NAMESPACE = '(all)';
const RATIOS: Columns<Usage> = {};
const NUMBERS: Columns<Usage> = {};
for (const [name, key] of Object.entries(COLUMN_KEYS)) {
  RATIOS[name.toUpperCase()] = ({ used, hard }) => ratio(key, used, hard);
  for (const side of ['used', 'hard'] as const) NUMBERS[`${name}_${side}`] = (row) => plain(row[side][key]);
}

export function grid<Row>(rows: readonly Row[], blank: string, columns: Columns<Row>): string[][] {
  const cells = rows.map((row) => Object.values(columns).map((cell) => String(cell(row) ?? blank)));
  return [Object.keys(columns), ...cells];
}

export function listTable({ teams, groups, totals }: Listing, now: number): string {
  const summed = grid([...(groups ?? []), { ...totals, name: 'TOTAL' }], '-', {
    GROUP: ({ name }) => name || '-',
    READY: ({ ready, teams }) => `${ready}/${teams}`,
    ...RATIOS,
  });
  if (groups) return table(summed);
  const shown = new Set(teams.filter(({ parent }) => parent === undefined).map(({ name }) => name));
  const allocated = ({ budget }: TeamRow): string =>
    Object.keys(budget?.hard ?? {})
      .map((key) => `${key} ${ratio(key, budget?.allocated, budget?.hard)}`)
      .join(', ') || '-';
  const until = ({ grants }: TeamRow): Cell => grants?.map(({ expiresAt }) => expiresAt).join(', ');
  const rows = grid<TeamRow>(teams, '-', {
    NAME: ({ name, parent }) => (shown.has(parent ?? '') ? `  ${name}` : name),
    NAMESPACE: (row) => row.namespace,
    CLASS: (row) => row.className,
    READY: (row) => (row.ready ? 'True' : 'False'),
    REASON: (row) => (row.asleep ? `${row.reason}, asleep` : row.reason),
    ...RATIOS,
    AGE: (row) => age(now - Date.parse(row.createdAt ?? '')),
    'OVER QUOTA': (row) => row.overQuota.join(', ') || '-',
    ...(teams.some(({ budget }) => budget) && { 'BUDGET ALLOCATED': allocated }),
    ...(teams.some(until) && { 'GRANTS UNTIL': until }),
    ...(teams.some(({ access }) => access) && { ACCESS: (row) => accessText(row.access) }),
  });
  const [, ready = '', ...ratios] = summed.at(-1) ?? [];
  return table([...rows, ['TOTAL', '', '', ready, '', ...ratios]]);
}

function accessText(access: readonly Binding[] = []): string {
  return access.map(({ role, binding }) => `${role} by ${binding}`).join(', ');
}

export function otherAccessTable(access: readonly Binding[]): string {
  const rows = access.map((each) => [each.namespace ?? EVERY_NAMESPACE, accessText([each])]);
  return table([['ALSO IN NAMESPACE', 'ACCESS'], ...rows]);
}

/** Amounts are plain numbers of pods, cores and bytes, and there is no row of totals, so that a column can be summed. */
export function listCsv({ teams, groups, otherAccess }: Listing): string {
  if (groups)
    return csv(grid(groups, '', { group: (g) => g.name, teams: (g) => g.teams, ready: (g) => g.ready, ...NUMBERS }));
  const rows = grid<TeamRow>(teams, '', {
    name: (row) => row.name,
    namespace: (row) => row.namespace,
    class: (row) => row.className,
    ready: (row) => row.ready,
    reason: (row) => row.reason,
    ...NUMBERS,
    over_quota: (row) => row.overQuota.join(', '),
    deletion_policy: (row) => row.deletionPolicy,
    created: (row) => row.createdAt,
    labels: (row) => String(Object.entries(row.labels).map((label) => label.join('='))),
    parent: (row) => row.parent,
    ...(otherAccess && { access: (row) => accessText(row.access) }),
  });
  const blanks = rows[0]?.slice(2, -1).map(() => '') ?? [];
  const others = otherAccess?.map((each) => ['', each.namespace ?? EVERY_NAMESPACE, ...blanks, accessText([each])]);
  return csv([...rows, ...(others ?? [])]);
}

export function plain(quantity = ''): string {
  const thousandths = parseQuantity(quantity);
  return thousandths === undefined ? '' : decimal(thousandths);
}
