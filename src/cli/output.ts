/** How commands print. Results go to standard output, and everything else to standard error. */
import { type ScalarTag, stringify, type Tags } from 'yaml';
import { io } from '../util/io.js';
import { escapeUnit, NOT_PLAIN_IN_YAML, printable } from '../util/text.js';

export function print(text: string): void {
  io().stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

export function note(text: string): void {
  io().stderr.write(`${printable(text)}\n`);
}

/** Aligned as kubectl does it. The first row is the header. */
export function table(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell.replaceAll('\n', ' '))));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const padded = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  return padded.map((row) => row.join('   ').trimEnd()).join('\n');
}

export function json(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

const WORDS = /^(?!(y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z/]([\w./@=,+-]|[: ](?=[\w/]))*$/i;
const AMOUNT = /^\d+([mkMGT]|[KMGTP]i)$/;
/** Lines that a block holds as they are: no blank at either end of the text or at the end of a line, and nothing unseen. */
const LINES = /^(?!\s)(?![^]*( \n|\s\s$| $))([^\p{C}\p{Z}]|[ \n])+$/u;
const LONGEST_UNQUOTED = 100_000;

/**
 * kubectl reads a YAML 1.1 of its own, where `no`, `0755` and `0X_1F` are not text, and U+2028 ends a line. So text
 * goes unquoted only in forms that every reader takes for text.
 */
function cautiousText(tag: ScalarTag): ScalarTag {
  return {
    ...tag,
    stringify(item, context, ...rest) {
      const text = String(item.value);
      if (text.length <= LONGEST_UNQUOTED) {
        if (WORDS.test(text) || AMOUNT.test(text)) return text;
        const block = text.includes('\n') && !context.implicitKey && LINES.test(text);
        if (block && tag.stringify)
          return tag.stringify(Object.assign(item, { type: 'BLOCK_LITERAL' }), context, ...rest);
      }
      return JSON.stringify(text).replace(NOT_PLAIN_IN_YAML, escapeUnit);
    },
  };
}

export function yaml(...documents: unknown[]): string {
  const customTags = (tags: Tags): Tags =>
    tags.map((tag) => (typeof tag === 'object' && tag.tag.endsWith(':str') ? cautiousText(tag as ScalarTag) : tag));
  const options = { customTags, lineWidth: 0, aliasDuplicateObjects: false };
  return documents.map((document) => stringify(document, options)).join('---\n');
}

/** The value in the format that `-o` names. `text` gives it for people. */
export function formatted<T>(output: string, value: T, text: (value: T) => string = json): string {
  return output === 'json' ? json(value) : output === 'yaml' ? yaml(value) : text(value);
}

/** A heading with its items, or nothing if there are none. */
export function listed(heading: string, items: readonly string[], bullet = '- '): string[] {
  return items.length > 0 ? [[heading, ...items.map((item) => `  ${bullet}${item}`)].join('\n')] : [];
}

export function csv(rows: string[][]): string {
  return rows.map((row) => row.map(csvCell).join(',')).join('\n');
}

/** A spreadsheet runs a cell that starts with one of `=+-@`, quoted or not. Some also split at a semicolon. */
export function csvCell(text: string): string {
  const inert = printable(text).replace(/(?<=^|[;\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "'");
  return /[",;\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function age(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds / 1000);
  const units = Object.entries({ d: 86_400, h: 3600, m: 60 });
  const [unit, length] = units.find(([, size]) => seconds >= 2 * size) ?? ['s', 1];
  return `${Math.floor(seconds / length)}${unit}`;
}
