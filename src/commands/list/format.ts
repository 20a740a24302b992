/** The table and the CSV of `list`. */
import { parseQuantity } from '../../api/quantity.js';
import { printable, table } from '../../cli/output.js';
import type { Binding } from './access.js';
import { COLUMN_KEYS, type Listing, type TeamRow, type Usage } from './list.js';
import { decimal, ratio } from './readable.js';

const KEYS = Object.values(COLUMN_KEYS);
const EVERY_NAMESPACE = '(all)';

export function listTable({ teams, groups, totals }: Listing, now: number): string {
  const ratios = ({ hard, used }: Usage): string[] => KEYS.map((key) => ratio(key, used, hard) ?? '-');
  if (groups) {
    const rows = [...groups, { ...totals, name: 'TOTAL' }];
    const cells = rows.map((group) => [group.name || '-', `${group.ready}/${group.teams}`, ...ratios(group)]);
    return table([['GROUP', 'READY', 'PODS', 'CPU', 'MEMORY'], ...cells]);
  }
  const held = teams.some(({ access }) => access);
  const shown = new Set(teams.filter(({ parent }) => parent === undefined).map(({ name }) => name));
  const budgets = teams.some(({ budget }) => budget);
  const granted = teams.some(({ grants }) => grants);
  const allocated = ({ budget }: TeamRow): string =>
    Object.keys(budget?.hard ?? {})
      .map((key) => `${key} ${ratio(key, budget?.allocated, budget?.hard)}`)
      .join(', ') || '-';
  return table([
    [
      'NAME',
      'NAMESPACE',
      'CLASS',
      'READY',
      'REASON',
      'PODS',
      'CPU',
      'MEMORY',
      'AGE',
      'OVER QUOTA',
      ...(budgets ? ['BUDGET ALLOCATED'] : []),
      ...(granted ? ['GRANTS UNTIL'] : []),
      ...(held ? ['ACCESS'] : []),
    ],
    ...teams.map((row) => [
      shown.has(row.parent ?? '') ? `  ${row.name}` : row.name,
      row.namespace ?? '-',
      String(row.className ?? '-'),
      row.ready ? 'True' : 'False',
      row.reason,
      ...ratios(row),
      age(now - Date.parse(row.createdAt ?? '')),
      row.overQuota.join(', ') || '-',
      ...(budgets ? [allocated(row)] : []),
      ...(granted ? [row.grants?.map(({ expiresAt }) => expiresAt).join(', ') ?? '-'] : []),
      ...(row.access ? [accessText(row.access)] : []),
    ]),
    ['TOTAL', '', '', `${totals.ready}/${totals.teams}`, '', ...ratios(totals)],
  ]);
}

function accessText(access: readonly Binding[]): string {
  return access.map(({ role, binding }) => `${role} by ${binding}`).join(', ');
}

export function otherAccessTable(access: readonly Binding[]): string {
  const rows = access.map((each) => [each.namespace ?? EVERY_NAMESPACE, accessText([each])]);
  return table([['ALSO IN NAMESPACE', 'ACCESS'], ...rows]);
}

function age(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds / 1000);
  const units = Object.entries({ d: 86_400, h: 3600, m: 60 });
  const [unit, length] = units.find(([, size]) => seconds >= 2 * size) ?? ['s', 1];
  return `${Math.floor(seconds / length)}${unit}`;
}

/** Amounts are plain numbers of pods, cores and bytes, and there is no row of totals, so that a column can be summed. */
export function listCsv({ teams, groups, otherAccess }: Listing): string {
  const amounts = Object.keys(COLUMN_KEYS).flatMap((name) => [`${name}_used`, `${name}_hard`]);
  const numbers = ({ used, hard }: Usage): string[] => KEYS.flatMap((key) => [plain(used[key]), plain(hard[key])]);
  if (groups) {
    const cells = groups.map((group) => [group.name, group.teams, group.ready, ...numbers(group)]);
    return csv([['group', 'teams', 'ready', ...amounts], ...cells]);
  }
  const rows = [
    [
      'name',
      'namespace',
      'class',
      'ready',
      'reason',
      ...amounts,
      'over_quota',
      'deletion_policy',
      'created',
      'labels',
      'parent',
      ...(otherAccess ? ['access'] : []),
    ],
    ...teams.map((row) => [
      row.name,
      row.namespace,
      row.className,
      row.ready,
      row.reason,
      ...numbers(row),
      row.overQuota.join(', '),
      row.deletionPolicy,
      row.createdAt,
      Object.entries(row.labels)
        .map((label) => label.join('='))
        .join(','),
      row.parent,
      ...(row.access ? [accessText(row.access)] : []),
    ]),
  ];
  const blanks = rows[0]?.slice(2, -1).map(() => '') ?? [];
  const others = otherAccess?.map((each) => ['', each.namespace ?? EVERY_NAMESPACE, ...blanks, accessText([each])]);
  return csv([...rows, ...(others ?? [])]);
}

function csv(rows: (string | number | boolean | undefined)[][]): string {
  return rows.map((row) => row.map((cell) => csvCell(String(cell ?? ''))).join(',')).join('\n');
}

function plain(quantity = ''): string {
  const thousandths = parseQuantity(quantity);
  return thousandths === undefined ? '' : decimal(thousandths);
}

/** A spreadsheet runs a cell that starts with one of `=+-@`, quoted or not. Some also split at a semicolon. */
export function csvCell(text: string): string {
  const inert = printable(text).replace(/(?<=^|[;\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "'");
  return /[",;\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
