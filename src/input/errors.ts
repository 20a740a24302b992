/** What is wrong with the input, and where. */
import { formatFieldError, type FieldError } from '../api/validate.js';
import { Exit, CliError } from '../util/errors.js';

export interface Position {
  file: string;
  /** From 1. Unset if it is about the whole file. */
  line?: number;
}

export interface InputError extends Position {
  message: string;
}

/** Ends the reading of one document or file. The others are still read, so that all errors come at once. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly offset = 0,
  ) {
    super(message);
  }
}

export function formatPosition({ file, line }: Position): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function inputError(position: Position, subject: string | undefined, error: FieldError): InputError {
  return { ...position, message: `${subject ? `${subject}: ` : ''}${formatFieldError(error)}` };
}

/** Throws one failure that lists them all, a line each, by file and line. */
export function refuse(errors: readonly InputError[]): void {
  if (errors.length === 0) return;
  const order = new Map([...new Set(errors.map(({ file }) => file))].map((file, index) => [file, index]));
  const lines = errors
    .toSorted((a, b) => (order.get(a.file) ?? 0) - (order.get(b.file) ?? 0) || (a.line ?? 0) - (b.line ?? 0))
    .map((error) => `${formatPosition(error)}: ${error.message}`.replaceAll('\n', '\\n'));
  const heading = lines.length > 1 ? [`the input has ${lines.length} problems:`] : [];
  throw new CliError([...heading, ...lines].join('\n'), Exit.usage);
}
