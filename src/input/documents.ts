/** Splits a file into documents of plain data, each of which can say where its fields were written. */
import { Composer, CST, type Document as YamlDocument, Lexer, Parser, type YAMLError } from 'yaml';
import type { Path } from '../api/validate.js';
import { type InputError, type Position, Unreadable } from './errors.js';
import type { Source } from './files.js';
import { MAX_ALIASED_VALUES, MAX_DEPTH, MAX_DOCUMENT_TOKENS } from './limits.js';
import { lookalikeHint } from './suggest.js';
import { decode, Lines } from './text.js';
import { type AliasBudget, convert, type Converted, type Place, TOO_DEEP } from './values.js';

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

export interface Document {
  value: unknown;
  /** Where the field is, or else the nearest that holds it. */
  locate(path: Path): Spot;
  repeats: { path: Path; position: Position; firstLine: number }[];
}

interface Parsed {
  documents: Document[];
  errors: InputError[];
}

/** Empty documents are left out. */
export function parseSources(sources: readonly Source[], progress?: (step: string) => void): Parsed {
  const parsed: Parsed = { documents: [], errors: [] };
  const budget: AliasBudget = { spent: 0 };
  for (const { file, bytes } of sources) {
    const { text, problem } = decode(bytes);
    const lines = new Lines(text);
    const complain = (message: string, offset: number): void => {
      const hint = lookalikeHint(lines.textAt(offset));
      parsed.errors.push({ file, line: lines.numberAt(offset), message: message + hint });
    };
    const guarded = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        complain(error.message, error.offset);
      }
    };
    const take = ({ errors: [error], contents }: YamlDocument.Parsed): void => {
      // What follows a document's first syntax error is mostly its echo.
      if (error) {
        const advice = SYNTAX_ADVICE[error.code] ?? 'Check the indentation, quotes and brackets here and just above';
        throw new Unreadable(`is not valid YAML or JSON: ${error.message.slice(0, 200)}. ${advice}`, error.pos[0]);
      }
      const converted = convert(contents, budget);
      if (converted.value !== null) parsed.documents.push(located(converted, file, lines, contents?.range[0] ?? 0));
    };
    if (problem) complain(problem.message, problem.offset);
    else {
      guarded(() => {
        for (const document of compose(text, (offset) => progress?.(`reading ${file}: ${percent(offset, text)}`))) {
          guarded(() => take(document));
          if (budget.spent > MAX_ALIASED_VALUES) return;
        }
      });
    }
    if (budget.spent > MAX_ALIASED_VALUES) break;
  }
  return parsed;
}

function percent(offset: number, text: string): string {
  return `${Math.floor((100 * offset) / text.length)}%`;
}

function* compose(text: string, onProgress: (offset: number) => void): Generator<YamlDocument.Parsed> {
  let start = 0;
  for (const end of jsonBoundaries(text)) {
    const composer = new Composer({ schema: 'failsafe', merge: false, uniqueKeys: false });
    yield* composer.compose(tokens(text.slice(start, end), start, onProgress));
    start = end;
  }
}

/** Depth is checked token by token, before the library recurses into what is too deep. */
function* tokens(text: string, offset: number, onProgress: (offset: number) => void): Generator<CST.Token> {
  if (text.length > MAX_DOCUMENT_TOKENS) checkLength(text, offset);
  const parser = new Parser();
  parser.offset = offset;
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH + 2) throw new Unreadable(TOO_DEEP, parser.offset);
    if (++count % 50_000 === 1) onProgress(parser.offset);
  }
  yield* parser.end();
}

/** A pass of its own, because counting tokens takes a small part of the time that keeping them does. */
function checkLength(text: string, start: number): void {
  let [count, offset, previous] = [0, start, ''];
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme === CST.DOCUMENT || (lexeme === '---' && previous !== CST.SCALAR)) count = 0;
    previous = lexeme;
    if (lexeme === CST.SCALAR || lexeme === CST.DOCUMENT) continue;
    offset += lexeme.length;
    if (++count <= MAX_DOCUMENT_TOKENS) continue;
    const most = MAX_DOCUMENT_TOKENS.toLocaleString('en');
    throw new Unreadable(`one document has more than ${most} tokens. Split it with ---, or into files`, offset);
  }
}

/** Where each part ends. kubectl takes JSON objects one after another, as `jq` prints them, though YAML does not. */
function jsonBoundaries(text: string): number[] {
  const ends: number[] = [];
  const next = /\s*\{/y;
  let [depth, quoted] = [0, false];
  for (let at = /^\s*\{\s*"/.test(text) ? 0 : text.length; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) {
      next.lastIndex = at + 1;
      if (!next.test(text)) break;
      ends.push(next.lastIndex - 1);
    }
  }
  return [...ends, text.length];
}

function located({ value, places, repeats }: Converted, file: string, lines: Lines, start: number): Document {
  return {
    value,
    repeats: repeats.map(({ path, offset, firstOffset }) => ({
      path,
      position: { file, line: lines.numberAt(offset) },
      firstLine: lines.numberAt(firstOffset),
    })),
    locate(path) {
      let holder = value;
      let place: Place = { offset: start };
      for (const step of path) {
        const inner = places.get(holder)?.get(step);
        place = inner ?? { offset: place.offset };
        if (!inner) break;
        holder = (holder as Record<string | number, unknown>)[step];
      }
      const { offset, spelling } = place;
      return { position: { file, line: lines.numberAt(offset) }, spelling, hint: lookalikeHint(lines.textAt(offset)) };
    },
  };
}
