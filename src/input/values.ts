/**
 * Turns a parsed document into plain data as kubectl does, and remembers where each field was written. The library's
 * own conversion would give other types, and takes quadratic time over aliases and keys.
 */
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar as ScalarNode, type YAMLMap } from 'yaml';
import type { Path } from '../api/validate.js';
import { isRecord } from '../util/json.js';
import { Unreadable } from './errors.js';
import { CHARACTERS_PER_VALUE, MAX_ALIASED_VALUES, MAX_DEPTH } from './limits.js';

export const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep, which no manifest needs. Check the brackets`;
const TAG_PREFIX = 'tag:yaml.org,2002:';

export interface Place {
  offset: number;
  /** How a value that is not text was typed: `no`, where the value is `false`. */
  spelling?: string;
}

export interface Converted {
  value: unknown;
  /** Where the field is, or else the nearest that holds it. */
  placeOf: (path: Path) => Place;
  /** Keys that a map has twice. The value holds the last. */
  repeats: { path: Path; offset: number; first: Place }[];
}

interface Measured {
  value: unknown;
  size: number;
  height: number;
  spelling?: string;
}

/** All documents share the `budget` of aliases, so that many small expansions do not add up to a large one. */
export function convert(root: ParsedNode | null, budget: { spent: number }): Converted {
  /** For each map and list in the value, where its entries are. */
  const places = new Map<unknown, Map<string | number, Place>>();
  const repeats: Converted['repeats'] = [];
  const anchors = new Map<string, Measured>();

  const visit = (node: ParsedNode | null, path: Path): Measured => {
    if (!node) return { value: null, size: 1, height: 0 };
    const result = isAlias(node) ? expand(node.source, node.range[0]) : build(node, path);
    if (path.length + result.height > MAX_DEPTH) throw new Unreadable(TOO_DEEP, node.range[0]);
    if (node.anchor) anchors.set(node.anchor, result);
    return result;
  };

  const expand = (name: string, offset: number): Measured => {
    const target = anchors.get(name);
    if (!target) {
      const next = 'Define it above, in the same document, or put the value in quotes';
      throw new Unreadable(`*${name} names no anchor. ${next}`, offset);
    }
    budget.spent += target.size;
    if (budget.spent <= MAX_ALIASED_VALUES) return target;
    const most = MAX_ALIASED_VALUES.toLocaleString('en');
    throw new Unreadable(`aliases expand to more than ${most} values. Put shared settings in a class`, offset);
  };

  const build = (node: ParsedNode, path: Path): Measured => {
    if (isMap(node)) return buildMap(node, path);
    if (isSeq(node)) {
      const items = node.items.map((item, index) => visit(item, [...path, index]));
      const value = items.map((item) => item.value);
      const placed = node.items.map(({ range }, i) => [i, { offset: range[0], spelling: items[i]?.spelling }] as const);
      places.set(value, new Map(placed));
      return holding(value, items);
    }
    const { source } = node as ScalarNode.Parsed;
    const value = scalarOf(node as ScalarNode.Parsed);
    const size = 1 + Math.floor(source.length / CHARACTERS_PER_VALUE);
    return { value, size, height: 0, spelling: typeof value === 'string' ? undefined : source };
  };

  const buildMap = (node: YAMLMap.Parsed, path: Path): Measured => {
    const fields = new Map<string, unknown>();
    const own = new Map<string | number, Place>();
    const written = new Map<string, number>();
    const parts: Measured[] = [];
    for (const pair of node.items) {
      const [offset] = pair.key.range;
      const name = visit(pair.key, [...path, '']);
      const key = keyText(name.value, offset);
      const field = visit(pair.value, [...path, key]);
      parts.push(name, field);
      if (key === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN') {
        // The first of several maps wins. In kubectl a merge also overwrites the keys above it.
        for (const merged of [field.value].flat().reverse()) {
          if (!isRecord(merged))
            throw new Unreadable('<< takes a map or a list of maps, such as <<: *defaults', offset);
          for (const [inner, value] of Object.entries(merged)) fields.set(inner, value);
          for (const [inner, place] of places.get(merged) ?? []) own.set(inner, place);
        }
        continue;
      }
      const firstOffset = written.get(key);
      if (firstOffset === undefined) written.set(key, offset);
      else repeats.push({ path: [...path, key], offset, first: { offset: firstOffset } });
      fields.set(key, field.value);
      own.set(key, { offset, spelling: field.spelling });
    }
    const value = Object.fromEntries(fields);
    places.set(value, own);
    return holding(value, parts);
  };

  const { value } = visit(root, []);
  const placeOf = (path: Path): Place => {
    let [holder, place]: [unknown, Place] = [value, { offset: root?.range[0] ?? 0 }];
    for (const step of path) {
      const inner = places.get(holder)?.get(step);
      if (!inner) return { offset: place.offset };
      [holder, place] = [(holder as Record<string | number, unknown>)[step], inner];
    }
    return place;
  };
  return { value, placeOf, repeats };
}

function holding(value: unknown, parts: readonly Measured[]): Measured {
  const size = parts.reduce((total, part) => total + part.size, 1);
  return { value, size, height: parts.reduce((most, { height }) => Math.max(most, height + 1), 0) };
}

function scalarOf({ source, type, tag, range }: ScalarNode.Parsed): Scalar {
  const name = tag?.startsWith(TAG_PREFIX) ? tag.slice(TAG_PREFIX.length) : '';
  if (name === 'binary') return Buffer.from(source, 'base64').toString();
  const typed = tag ? ['int', 'float', 'bool', 'null'].includes(name) : type === 'PLAIN';
  const value = typed ? plainScalar(source) : source;
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new Unreadable(`${source} is a number that JSON cannot hold. If it is text, write "${source}"`, range[0]);
  if (tag && typed && typeof value === 'string')
    throw new Unreadable(`${JSON.stringify(source)} is no !!${name}. Remove the tag`, range[0]);
  return value;
}

function keyText(key: unknown, offset: number): string {
  if (typeof key === 'string' || typeof key === 'number' || typeof key === 'boolean') return String(key);
  const next = key === null ? 'Put it in quotes' : 'If this is a template such as {{ name }}, fill it in first';
  throw new Unreadable(`a key must be text. ${next}`, offset);
}

type Scalar = string | number | boolean | null;

const spellings = (value: Scalar, ...words: string[]): (readonly [string, Scalar])[] =>
  words
    .flatMap((word) => [word, word.toUpperCase(), word.replace(/[a-z]/, (first) => first.toUpperCase())])
    .map((spelling) => [spelling, value]);

const WORDS = new Map<string, Scalar>([
  ...spellings(true, 'y', 'yes', 'true', 'on'),
  ...spellings(false, 'n', 'no', 'false', 'off'),
  ...spellings(null, '', '~', 'null'),
  ...spellings(Infinity, '.inf', '+.inf'),
  ...spellings(-Infinity, '-.inf'),
  ...['.nan', '.NaN', '.NAN'].map((spelling): [string, Scalar] => [spelling, NaN]),
]);
const PREFIXED_INTEGER = /^([-+]?)(0x[0-9a-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** The type that kubectl gives an unquoted scalar. It reads YAML 1.1 with Go's numbers, and leaves times as text. */
function plainScalar(text: string): Scalar {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  // After a leading point, Go allows an underscore only between two digits.
  const digits = text.replace(text.startsWith('.') ? /(?<=\d)_(?=\d)/g : /_/g, '');
  const [, sign, prefixed] = PREFIXED_INTEGER.exec(digits) ?? [];
  if (prefixed) {
    const size = Number(prefixed.replace(/^0(?=\d)/, '0o'));
    if (size <= 2 ** (sign ? 63 : 64)) return sign === '-' ? 0 - size : size;
  }
  // Adding 0 turns -0 into 0.
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) + 0 : text;
}
