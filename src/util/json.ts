import { orUndefined } from './errors.js';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A map's own entry. Users choose the keys, and `constructor` is a fine label. */
export function entry<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Equality as JSON sees it: the order of keys does not count, and neither does a key that is `undefined`. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => sameJson(item, b[i]));
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const key in a) if (!sameJson(a[key], entry(b, key))) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

/** `undefined` in place of an empty list or map. */
export function nonEmpty<T extends object>(collection: T | undefined): T | undefined {
  return collection && Object.values(collection).some((value) => value !== undefined) ? collection : undefined;
}

export function mapValues<T, R>(
  map: Readonly<Record<string, T>>,
  convert: (value: T, key: string) => R,
): Record<string, R> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, convert(value, key)]));
}

export function filterKeys<T>(
  map: Readonly<Record<string, T>> | undefined,
  keep: (key: string) => boolean,
): Record<string, T> {
  return Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => keep(key)));
}

/** `Map.groupBy`, which came with Node 21. */
export function groupBy<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** The first item of each identity, in order. */
export function uniqueBy<T>(items: readonly T[], identity: (item: T) => string): T[] {
  return [...groupBy(items, identity).values()].map(([first]) => first);
}

/** `undefined` if there is no text, or it is no JSON. */
export function parseJson(text = ''): unknown {
  return text ? orUndefined((): unknown => JSON.parse(text)) : undefined;
}
