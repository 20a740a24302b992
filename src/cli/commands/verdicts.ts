/** How `verify` and `doctor` show a verdict. */
import { Exit, type ExitCode } from '../../support/errors.js';
import { table } from '../output.js';

export const EXIT_CODES: Record<'pass' | 'fail' | 'unknown', ExitCode> = {
  pass: Exit.good,
  fail: Exit.wrong,
  unknown: Exit.unknown,
};

const COLOURS: Record<string, number> = { pass: 32, fail: 31, unknown: 33, note: 36 };

/** Colours the verdict that a line starts with, on a terminal. */
export function paintVerdict(line: string): string {
  if (!process.stdout.isTTY || process.env.NO_COLOR || process.env.TERM === 'dumb') return line;
  return line.replace(/^(pass|fail|unknown|note)\b/, (word) => `\x1b[${COLOURS[word]}m${word}\x1b[0m`);
}

/** A table whose first column is the verdict. Colour comes after aligning, since it takes no room. */
export function verdictTable(rows: readonly (readonly string[])[]): string {
  return table(rows).split('\n').map(paintVerdict).join('\n');
}
