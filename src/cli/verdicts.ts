/** How `verify` and `doctor` show a verdict. */
import { Exit, type ExitCode } from '../util/errors.js';
import { paint, type Style, wantsColour } from './colour.js';
import { table } from './output.js';

export type Outcome = 'pass' | 'fail' | 'unknown';

export const EXIT_CODES: Record<Outcome, ExitCode> = { pass: Exit.good, fail: Exit.wrong, unknown: Exit.unknown };

const COLOURS: Record<string, Style> = { pass: 'green', fail: 'red', unknown: 'yellow', note: 'cyan' };

/** One proven failure settles it, whatever else could not be read. Nothing checked proves nothing. */
export function overall(checks: readonly { verdict: string }[]): Outcome {
  if (checks.some(({ verdict }) => verdict === 'fail')) return 'fail';
  return checks.length === 0 || checks.some(({ verdict }) => verdict === 'unknown') ? 'unknown' : 'pass';
}

/** Colours the verdict that a line starts with, on a terminal. */
function paintVerdict(line: string): string {
  return wantsColour() ? line.replace(/^\w+/, (word) => paint(COLOURS[word] ?? 'plain', word)) : line;
}

/** A table whose first column is the verdict, and one line that sums it up. Colour comes after aligning, since it takes no room. */
export function verdictTable(headings: string[], rows: readonly string[][], verdict: Outcome, summary: string): string {
  const lines = rows.length > 0 ? [...table([['VERDICT', ...headings], ...rows]).split('\n'), ''] : [];
  return [...lines, `${verdict}: ${summary}`].map(paintVerdict).join('\n');
}
