/** Arithmetic on maps of quota keys. A key that is missing counts as 0. */
import { entry, mapValues } from '../util/json.js';
import { formatQuantity, parseQuantity, type Quantity } from './quantity.js';

export type ResourceList = Record<string, string>;

const TWO_SPELLINGS = /^(requests\.)?(cpu|memory|ephemeral-storage|hugepages-.+)$/;

/** A quota takes `cpu`, `memory`, `ephemeral-storage` and `hugepages-2Mi` as other spellings of their requests. */
export function canonicalQuotaKey(key: string): string {
  return key.replace(TWO_SPELLINGS, 'requests.$2');
}

/** Under one spelling of each key. Where both are given, the lower holds, as it does in a quota. */
export function withCanonicalKeys<T extends Quantity>(amounts: Record<string, T> = {}): Record<string, T> {
  const result: Record<string, T> = {};
  for (const [spelling, amount] of Object.entries(amounts)) {
    const key = canonicalQuotaKey(spelling);
    const other = entry(result, key);
    if (other === undefined || (parseQuantity(amount) ?? 0n) < (parseQuantity(other) ?? 0n)) result[key] = amount;
  }
  return result;
}

export function canonicalResources(amounts: Record<string, Quantity> = {}): ResourceList {
  return mapValues(withCanonicalKeys(amounts), String);
}

/** In either spelling, since a live quota or a stored status may have the other. */
export function quantityOf(amounts: ResourceList | undefined, key: string): string | undefined {
  const exact = entry(amounts, key);
  if (exact !== undefined || !amounts) return exact;
  const [, prefix, resource] = TWO_SPELLINGS.exec(key) ?? [];
  return resource && entry(amounts, prefix ? resource : `requests.${resource}`);
}

export function amountOf(amounts: ResourceList | undefined, key: string): bigint {
  return parseQuantity(quantityOf(amounts, key) ?? 0) ?? 0n;
}

export function isBytes(key: string): boolean {
  return /memory$|storage$|hugepages-/.test(key);
}

/** Kubernetes takes a fraction of nothing but CPU. */
export function inWholeUnits(key: string, thousandths: bigint): bigint {
  return /(^|\.)cpu$/.test(key) && !key.includes('/') ? thousandths : thousandths - (thousandths % 1000n);
}

export function formatAmount(key: string, thousandths: bigint): string {
  return formatQuantity(thousandths, isBytes(key));
}

/** As `pods 4, requests.cpu 2`. */
export function describeResources(amounts: ResourceList | undefined): string {
  return Object.entries(amounts ?? {})
    .map((pair) => pair.join(' '))
    .join(', ');
}

/** For each of the keys that has one, a value. */
export function resourcesFor(keys: readonly string[], of: (key: string) => bigint | string | undefined): ResourceList {
  return Object.fromEntries(
    keys.flatMap((key): [string, string][] => {
      const amount = of(key);
      return amount === undefined ? [] : [[key, typeof amount === 'string' ? amount : formatAmount(key, amount)]];
    }),
  );
}

export function sumOf(
  list: readonly (ResourceList | undefined)[],
  keys = [...new Set(list.flatMap((each) => Object.keys(each ?? {})))],
): ResourceList {
  return resourcesFor(keys, (key) => list.reduce((total, each) => total + amountOf(each, key), 0n));
}

export function largestOf(list: readonly (ResourceList | undefined)[], keys: readonly string[]): ResourceList {
  return resourcesFor(keys, (key) =>
    list.reduce((most, each) => (amountOf(each, key) > most ? amountOf(each, key) : most), 0n),
  );
}

/** The keys of `amounts` on which it is more than `limit`. */
export function keysAbove(amounts: ResourceList | undefined, limit: ResourceList | undefined): string[] {
  return Object.keys(amounts ?? {}).filter((key) => amountOf(amounts, key) > amountOf(limit, key));
}

/** The keys of the quota `than` on which `limits` allows more. A key that a quota lacks is unlimited. */
export function looserKeys(limits: ResourceList | undefined, than: ResourceList | undefined): string[] {
  const isLooser = (key: string): boolean =>
    entry(limits, key) === undefined || amountOf(limits, key) > amountOf(than, key);
  return Object.keys(than ?? {}).filter(isLooser);
}

export const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);
export const smaller = (a: bigint, b: bigint): bigint => (a < b ? a : b);
