/** Arithmetic on maps of quota keys. A key that is missing counts as 0. */
import { entry, mapValues } from '../support/json.js';
import { formatQuantity, parseQuantity, type Quantity } from './quantity.js';

export type Amounts = Record<string, string>;

const TWO_SPELLINGS = /^(requests\.)?(cpu|memory|ephemeral-storage|hugepages-.+)$/;

/** A quota takes `cpu`, `memory`, `ephemeral-storage` and `hugepages-2Mi` as other spellings of their requests. */
export function canonicalQuotaKey(key: string): string {
  return key.replace(TWO_SPELLINGS, 'requests.$2');
}

/** Under one spelling of each key. Where both are given, the lower holds, as it does in a quota. */
export function withCanonicalKeys<T extends Quantity>(amounts: Record<string, T> = {}): Record<string, T> {
  const result: Record<string, T> = {};
  for (const [spelling, amount] of Object.entries(amounts)) {
    const [key, other] = [canonicalQuotaKey(spelling), entry(result, canonicalQuotaKey(spelling))];
    if (other === undefined || (parseQuantity(amount) ?? 0n) < (parseQuantity(other) ?? 0n)) result[key] = amount;
  }
  return result;
}

export function canonicalAmounts(amounts: Record<string, Quantity> = {}): Amounts {
  return mapValues(withCanonicalKeys(amounts), String);
}

/** In either spelling, since a live quota or a stored status may have the other. */
export function quantityOf(amounts: Amounts | undefined, key: string): string | undefined {
  const exact = entry(amounts, key);
  if (exact !== undefined || !amounts) return exact;
  const [, prefix, resource] = TWO_SPELLINGS.exec(key) ?? [];
  return resource && entry(amounts, prefix ? resource : `requests.${resource}`);
}

export function amountOf(amounts: Amounts | undefined, key: string): bigint {
  return parseQuantity(quantityOf(amounts, key) ?? 0) ?? 0n;
}

export function formatAmount(key: string, thousandths: bigint): string {
  return formatQuantity(thousandths, /memory$|storage$|hugepages-/.test(key));
}

/** For each of the keys that has one, a value. */
export function amountsFor(keys: readonly string[], of: (key: string) => bigint | string | undefined): Amounts {
  return Object.fromEntries(
    keys.flatMap((key): [string, string][] => {
      const amount = of(key);
      return amount === undefined ? [] : [[key, typeof amount === 'string' ? amount : formatAmount(key, amount)]];
    }),
  );
}

export function sumOf(
  list: readonly (Amounts | undefined)[],
  keys = [...new Set(list.flatMap((each) => Object.keys(each ?? {})))],
): Amounts {
  return amountsFor(keys, (key) => list.reduce((total, each) => total + amountOf(each, key), 0n));
}

export function largestOf(list: readonly (Amounts | undefined)[], keys: readonly string[]): Amounts {
  return amountsFor(keys, (key) =>
    list.reduce((most, each) => (amountOf(each, key) > most ? amountOf(each, key) : most), 0n),
  );
}

/** The keys of `amounts` on which it is more than `limit`. */
export function keysAbove(amounts: Amounts | undefined, limit: Amounts | undefined): string[] {
  return Object.keys(amounts ?? {}).filter((key) => amountOf(amounts, key) > amountOf(limit, key));
}
