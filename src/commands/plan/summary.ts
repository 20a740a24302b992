/** A plan in a line for each team, for a terminal or for a comment on a pull request. */
import { printable, table } from '../../cli/output.js';
import { planText, title, totals } from './format.js';
import { changesRules, type PlanItem, type PlanReport } from './report.js';

/** A comment on GitHub holds 65,536 characters. */
const LONGEST_COMMENT = 60_000;
const HEADER = ['OBJECT', 'CHANGES', 'ACCESS', 'ATTENTION'];

/** What needs attention comes first. */
function rowsOf({ items }: PlanReport): string[][] {
  const rows = items.map((item) => [title(item), changesOf(item), accessOf(item), attentionOf(item)]);
  return rows
    .filter(([, ...cells]) => cells.some(Boolean))
    .sort((a, b) => Number(Boolean(b[3])) - Number(Boolean(a[3])))
    .map((row) => row.map((cell) => printable(cell).replaceAll('\n', ' ') || '-'));
}

function changesOf({ kind, changes }: PlanItem): string {
  const own = changes.find((change) => change.kind === kind && change.action !== 'change');
  if (own) return own.action;
  return [...new Set(changes.map(({ action }) => action))]
    .map(
      (action) =>
        `${action} ${[...new Set(changes.filter((change) => change.action === action).map((change) => change.kind))].join(', ')}`,
    )
    .join('; ');
}

function accessOf({ access, changes }: PlanItem): string {
  const gains = access.filter(({ change }) => change === 'gain').length;
  return [
    gains && `+${gains}`,
    access.length - gains && `-${access.length - gains}`,
    changes.some(changesRules) && 'rules',
  ]
    .filter(Boolean)
    .join(' ');
}

function attentionOf({ stalled, overQuota, unknown, warnings = [] }: PlanItem): string {
  const over = overQuota.length > 0 && `Over quota: ${overQuota.join(', ')}.`;
  return [unknown, stalled && `${stalled.reason}.`, over, ...warnings].filter(Boolean).join(' ');
}

export function planSummary(report: PlanReport): string {
  const rows = rowsOf(report);
  return [...(rows.length > 0 ? [table([HEADER, ...rows])] : []), totals(report)].join('\n\n');
}

/** Backticks that the text cannot close. */
function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

/**
 * Within a code span, users' text can make no link or mention. A code element would not do: addresses in it become links.
 * A bar goes between spans, since renderers differ on how one is escaped in a cell.
 */
function inert(text: string): string {
  const span = (part: string): string => `${fenceFor(part, 1)} ${part} ${fenceFor(part, 1)}`;
  return text.split('|').map(span).join('&#124;');
}

export function planMarkdown(report: PlanReport, withDiff: boolean): string {
  const lines = rowsOf(report).map((row) => `| ${row.map(inert).join(' | ')} |`);
  let room = LONGEST_COMMENT;
  const shown = lines.filter((line) => (room -= line.length + 1) > 0);
  const diff = withDiff && lines.length > 0 ? planText(report, false) : '';
  const fence = fenceFor(diff, 3);
  // A diff is coloured by the first character of a line. A dash further in is that of a YAML list.
  const details = `<details><summary>The diff</summary>\n\n${fence}diff\n${diff.replace(/^( {2}| {6})([-+]) /gm, '$2$1 ')}\n${fence}\n\n</details>`;
  const cut = shown.length < lines.length || (diff && details.length > room);
  return [
    `**${totals(report)}**`,
    shown.length > 0 && ['| Object | Changes | Access | Attention |', '| --- | --- | --- | --- |', ...shown].join('\n'),
    cut ? 'The rest is too long for a comment. Run `teamspace plan` to see it.' : diff && details,
  ]
    .filter(Boolean)
    .join('\n\n');
}
