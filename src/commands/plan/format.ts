/** A plan for people: a diff for each object, or a line for each team, for a terminal or a comment on a pull request. */
import { structuredPatch } from 'diff';
import { paint, type Style } from '../../cli/colour.js';
import { table, yaml } from '../../cli/output.js';
import { groupBy, isRecord } from '../../util/json.js';
import { printable } from '../../util/text.js';
import { type AccessChange, changesRules, type ObjectChange, type PlanItem, type PlanReport, title } from './report.js';

const CONTEXT_LINES = 3;
/** Finding the shortest diff takes time in the square of this. Past it, the whole object is shown as replaced. */
const MOST_EDITS = 2000;
const ACTIONS = {
  create: ['+', 'green'],
  change: ['~', 'yellow'],
  remove: ['-', 'red'],
  adopt: ['>', 'cyan'],
} as const;
const FIRST_KEYS = ['name', 'namespace', 'metadata'];
/** A comment on GitHub holds 65,536 characters. */
const LONGEST_COMMENT = 60_000;

type Line = [style: Style, text: string];

export function planText(report: PlanReport, colour: boolean): string {
  const lines = [...report.items.flatMap(section), ...footer(report)];
  return lines
    .map(([style, text]) => {
      // A name with a line break in it must not be able to forge a line of the plan.
      const safe = printable(text).replaceAll('\n', '\\n');
      return colour ? paint(style, safe) : safe;
    })
    .join('\n');
}

function section(item: PlanItem): Line[] {
  const { through, changes, notes } = item;
  if (changes.length === 0 && notes.length === 0) return [];
  return [
    ['bold', through ? `${title(item)} (through ${through})` : title(item)],
    ...changes.flatMap(changeLines),
    ...notes.map((text): Line => ['plain', `  note: ${text}`]),
    ['plain', ''],
  ];
}

function changeLines(change: ObjectChange): Line[] {
  const [sign, style] = ACTIONS[change.action];
  const body = diffLines(textOf(change.before), textOf(change.after)).map((line): Line => {
    return [line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'faint', `      ${line}`];
  });
  return [[style, `  ${sign} ${change.action} ${title(change)}`], ...body];
}

/** Without what the heading already says. */
function textOf(object: ObjectChange['before']): string {
  if (!object) return '';
  const { apiVersion, kind, metadata, ...body } = object;
  const { name, namespace, ...rest } = metadata;
  return yaml(sorted({ metadata: Object.values(rest).some(Boolean) ? rest : undefined, ...body }));
}

/** The server and a manifest order keys differently, which is no change. */
function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isRecord(value)) return value;
  const keys = new Set([...FIRST_KEYS.filter((key) => Object.hasOwn(value, key)), ...Object.keys(value).sort()]);
  return Object.fromEntries([...keys].map((key) => [key, sorted(value[key])]));
}

function diffLines(before: string, after: string): string[] {
  const [old = [], fresh = []] = [before, after].map((text) => text.split('\n').slice(0, -1));
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_EDITS };
  const patch = before && after ? structuredPatch('', '', before, after, '', '', options) : undefined;
  if (!patch) return [...old.map((line) => `- ${line}`), ...fresh.map((line) => `+ ${line}`)];
  return patch.hunks.flatMap(({ oldStart, newStart, lines }) => {
    const first = lines.findIndex((line) => !line.startsWith(' '));
    const [side, start] = lines[first]?.startsWith('-') ? [old, oldStart] : [fresh, newStart];
    const heading = start > 1 ? [`@ in ${parentsOf(side, start - 1 + first).join('.') || 'the object'}`] : [];
    return [...heading, ...lines.map((line) => `${line.slice(0, 1)} ${line.slice(1)}`)];
  });
}

/** The keys above a line, which say where in the object a change is. */
function parentsOf(lines: readonly string[], index: number): string[] {
  const keys: string[] = [];
  let indent = lines[index]?.search(/\S/) ?? 0;
  for (const line of lines.slice(0, index).reverse()) {
    const [, spaces, key] = /^( *)([^\s:]+):( \|-?)?$/.exec(line) ?? [];
    if (spaces === undefined || key === undefined || spaces.length >= indent) continue;
    keys.unshift(key);
    indent = spaces.length;
  }
  return keys;
}

function footer(report: PlanReport): Line[] {
  const { items } = report;
  const list = (heading: string, linesOf: (item: PlanItem) => Line[]): Line[] => {
    const lines = items.flatMap((item) =>
      linesOf(item).map(([style, text]): Line => [style, `  ${title(item)}: ${text}`]),
    );
    return lines.length > 0 ? [['bold', heading], ...lines, ['plain', '']] : [];
  };
  return [
    ...list('Access', ({ access }) => access.map(accessLine)),
    ...list('Over quota, as used/hard (nothing is evicted, but no more is admitted)', ({ overQuota }) =>
      overQuota.length > 0 ? [['yellow', overQuota.join(', ')]] : [],
    ),
    ...list('Stalled', ({ stalled }) => (stalled ? [['red', `${stalled.reason}: ${stalled.message}`]] : [])),
    ...list('Warnings', ({ warnings = [] }) => warnings.map((text): Line => ['yellow', text])),
    ...list('Unknown', ({ unknown }) => (unknown ? [['red', unknown]] : [])),
    ['bold', totals(report)],
  ];
}

function totals({ verdict, summary, items }: PlanReport): string {
  const warned = items.filter(({ warnings }) => warnings).length;
  const counts = `${summary.create} to create, ${summary.change} to change, ${summary.remove} to remove, ${summary.adopt} to adopt`;
  const troubles = { 'over quota': summary.overQuota, stalled: summary.stalled, 'with a warning': warned };
  const outcome = {
    unchanged: 'No changes.',
    changed: `Plan: ${counts}.`,
    unknown: `The plan is not complete: ${summary.unknown} of ${items.length} could not be read. So far: ${counts}.`,
  }[verdict];
  return [outcome, ...Object.entries(troubles).flatMap(([what, n]) => (n > 0 ? `${n} ${what}.` : []))].join(' ');
}

function accessLine({ change, role, subject }: AccessChange): Line {
  return [change === 'gain' ? 'green' : 'red', `${title(subject)} ${change}s ${role}`];
}

/** What needs attention comes first. */
function rowsOf({ items }: PlanReport): string[][] {
  const rows = items.map((item) => [title(item), changeSummary(item), accessSummary(item), attentionOf(item)]);
  return rows
    .filter(([, ...cells]) => cells.some(Boolean))
    .sort((a, b) => Number(Boolean(b[3])) - Number(Boolean(a[3])))
    .map((row) => row.map((cell) => printable(cell).replaceAll('\n', ' ') || '-'));
}

function changeSummary({ kind, changes }: PlanItem): string {
  const own = changes.find((change) => change.kind === kind && change.action !== 'change');
  if (own) return own.action;
  return [...groupBy(changes, ({ action }) => action)]
    .map(([action, alike]) => `${action} ${[...new Set(alike.map((change) => change.kind))].join(', ')}`)
    .join('; ');
}

function accessSummary({ access, changes }: PlanItem): string {
  const gains = access.filter(({ change }) => change === 'gain').length;
  const losses = access.length - gains;
  const rules = changes.some(changesRules);
  return [gains && `+${gains}`, losses && `-${losses}`, rules && 'rules'].filter(Boolean).join(' ');
}

function attentionOf({ stalled, overQuota, unknown, warnings = [] }: PlanItem): string {
  const over = overQuota.length > 0 && `Over quota: ${overQuota.join(', ')}.`;
  return [unknown, stalled && `${stalled.reason}.`, over, ...warnings].filter(Boolean).join(' ');
}

export function planSummary(report: PlanReport): string {
  const rows = rowsOf(report);
  return (
    (rows.length > 0 ? `${table([['OBJECT', 'CHANGES', 'ACCESS', 'ATTENTION'], ...rows])}\n\n` : '') + totals(report)
  );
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
