/** Splits a file into documents of plain data, each of which can say where its fields were written. */
import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Composer, CST, Lexer, LineCounter, Parser, type Document as YamlDocument, type YAMLError } from 'yaml';
import type { Path } from '../api/validate.js';
import { type InputError, type Position, Unreadable } from './errors.js';
import type { Source } from './files.js';
import { MAX_ALIASED_VALUES, MAX_DEPTH, MAX_DOCUMENT_TOKENS } from './limits.js';
import { lookalikeHint } from './suggest.js';
import { convert, type Converted, type Place, TOO_DEEP } from './values.js';

const SYNTAX_ADVICE: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces',
  BLOCK_AS_IMPLICIT_KEY: 'Line it up with its neighbours, or put a value that holds ": " in quotes',
  MULTILINE_IMPLICIT_KEY: 'Check the indentation, and that each key ends in a colon and a space',
  BAD_SCALAR_START: 'Put the value in quotes',
  BAD_DQ_ESCAPE: 'Write a backslash twice, or use single quotes',
};

export interface Spot {
  position: Position;
  spelling?: string;
  /** Names a character on that line which only looks like the one that was meant. */
  hint: string;
}

export interface Document extends Pick<Converted, 'value' | 'repeats'> {
  /** Where the field is, or else the nearest that holds it. */
  locate(path: Path): Spot;
  spotOf(place: Place): Spot;
}

interface Parsed {
  documents: Document[];
  errors: InputError[];
}

/** Empty documents are left out. */
export function parseSources(sources: readonly Source[], progress?: (step: string) => void): Parsed {
  const parsed: Parsed = { documents: [], errors: [] };
  const budget = { spent: 0 };
  for (const { file, bytes } of sources) {
    const text = decode(bytes);
    const spotOf = locator(file, text);
    const guarded = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        const { position, hint } = spotOf(error);
        parsed.errors.push({ ...position, message: error.message + hint });
      }
    };
    const take = ({ errors: [error], contents }: YamlDocument.Parsed): void => {
      // What follows a document's first syntax error is mostly its echo.
      if (error) {
        const advice = SYNTAX_ADVICE[error.code] ?? 'Check the indentation, quotes and brackets here and just above';
        throw new Unreadable(`is not valid YAML or JSON: ${error.message.slice(0, 200)}. ${advice}`, error.pos[0]);
      }
      const { value, placeOf, repeats } = convert(contents, budget);
      if (value !== null) parsed.documents.push({ value, repeats, spotOf, locate: (path) => spotOf(placeOf(path)) });
    };
    const report = (offset: number): void =>
      progress?.(`reading ${file}: ${Math.floor((100 * offset) / text.length)}%`);
    guarded(() => {
      checkText(text, bytes);
      if (text.length > MAX_DOCUMENT_TOKENS) checkLength(text);
      const composer = new Composer({ schema: 'failsafe', merge: false, uniqueKeys: false });
      for (const document of composer.compose(tokens(text, report))) {
        guarded(() => take(document));
        if (budget.spent > MAX_ALIASED_VALUES) return;
      }
    });
    if (budget.spent > MAX_ALIASED_VALUES) break;
  }
  return parsed;
}

/** kubectl takes JSON objects one after another, as `jq` prints them, though YAML does not. So each starts a document. */
function* lexemes(text: string): Generator<string> {
  const isJson = /^\s*\{\s*"/.test(text);
  let [depth, previous] = [0, ''];
  for (const lexeme of new Lexer().lex(text)) {
    if (isJson && lexeme === '{' && depth++ === 0 && previous === '}') yield CST.DOCUMENT;
    if (lexeme === '}') depth--;
    if (lexeme.trim()) previous = lexeme;
    yield lexeme;
  }
}

/** Depth is checked token by token, before the library recurses into what is too deep. */
function* tokens(text: string, onProgress: (offset: number) => void): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of lexemes(text)) {
    if (lexeme === CST.DOCUMENT) yield* parser.end();
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 2) throw new Unreadable(TOO_DEEP, parser.offset);
    if (++count % 50_000 === 1) onProgress(parser.offset);
  }
  yield* parser.end();
}

/** A pass of its own, because counting tokens takes a small part of the time that keeping them does. */
function checkLength(text: string): void {
  let [count, offset, previous] = [0, 0, ''];
  for (const lexeme of lexemes(text)) {
    if (lexeme === CST.DOCUMENT || (lexeme === '---' && previous !== CST.SCALAR)) count = 0;
    previous = lexeme;
    if (lexeme === CST.SCALAR || lexeme === CST.DOCUMENT) continue;
    offset += lexeme.length;
    if (++count <= MAX_DOCUMENT_TOKENS) continue;
    const most = MAX_DOCUMENT_TOKENS.toLocaleString('en');
    throw new Unreadable(`one document has more than ${most} tokens. Split it with ---, or into files`, offset);
  }
}

/** The lines are counted at the first question, which clean input never asks. */
function locator(file: string, text: string): (place: Place) => Spot {
  const lines = new LineCounter();
  return ({ offset, spelling }) => {
    if (lines.lineStarts.length === 0) for (const { index } of text.matchAll(/(?<![^\n])/g)) lines.addNewLine(index);
    const { line, col } = lines.linePos(offset);
    // Of a very long line, only the part around the offset.
    const end = Math.min(lines.lineStarts[line] ?? Infinity, offset + 200);
    const near = text.slice(offset - Math.min(col - 1, 200), end);
    return { position: { file, line }, spelling, hint: lookalikeHint(near) };
  };
}

/** Text that is the same however the file was saved: UTF-8, unless a byte order mark says UTF-16. */
function decode(bytes: Uint8Array): string {
  // Files that were joined with `cat` have such a mark at the start of each.
  return legacyHookDecode(bytes, 'utf-8')
    .replace(/\r\n?/g, '\n')
    .replace(/^\ufeff+/gm, '');
}

/** Throws if the text that these bytes gave cannot be trusted. */
function checkText(text: string, bytes: Uint8Array): void {
  const control = text.search(/[^\P{Cc}\t\n\x7f-\x9f]/u);
  if (control >= 0) {
    const code = text.charCodeAt(control).toString(16).padStart(4, '0').toUpperCase();
    throw new Unreadable(`has the control character U+${code}. Remove it, and save the file as UTF-8 text`, control);
  }
  const replaced = text.indexOf('\ufffd');
  if (replaced >= 0 && !isUtf8(bytes))
    throw new Unreadable('has bytes that are neither UTF-8 nor UTF-16. Save the file as UTF-8', replaced);
}
