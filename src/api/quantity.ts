/** Kubernetes quantities as whole thousandths, which is the precision that the API server stores for resources. */

/** Never negative, and with a short exponent. In a form that both RE2 and JavaScript read. */
export const QUANTITY_PATTERN = '^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$';

const QUANTITY = new RegExp(QUANTITY_PATTERN);
const DECIMAL_EXPONENTS: Record<string, number> = { n: -9, u: -6, m: -3, '': 0, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const BINARY_SUFFIXES = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const LARGEST_BINARY = (2n ** 63n - 1n) * 1000n;

export type Quantity = string | number;

/** Rounds up, as the API server does. Gives `undefined` for text that is no quantity. */
export function parseQuantity(quantity: Quantity): bigint | undefined {
  const match = QUANTITY.exec(String(quantity));
  if (!match) return undefined;
  const [whole = '', fraction = ''] = (match[1] ?? '').split('.');
  const suffix = match[3] ?? '';
  const binaryPower = BINARY_SUFFIXES.indexOf(suffix) + 1;
  const exponent = (binaryPower ? 0 : (DECIMAL_EXPONENTS[suffix] ?? Number(suffix.slice(1)))) + 3 - fraction.length;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binaryPower);
  const scale = 10n ** BigInt(Math.abs(exponent));
  const thousandths = exponent >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return binaryPower && thousandths > LARGEST_BINARY ? LARGEST_BINARY : thousandths;
}

/** For a quantity that the schema or the API server has already accepted. */
export function milli(quantity: Quantity): bigint {
  const parsed = parseQuantity(quantity);
  if (parsed === undefined) throw new Error(`"${quantity}" is not a quantity`);
  return parsed;
}

export function roundUpTo(step: bigint, amount: bigint): bigint {
  return ((amount + step - 1n) / step) * step;
}

/** `0.5` and `500m` are the same. */
export function sameQuantity(a: Quantity, b: Quantity): boolean {
  const parsed = parseQuantity(a);
  return parsed !== undefined && parsed === parseQuantity(b);
}

/** Exact. With `binary`, it takes the largest of Ki, Mi, Gi and so on that leaves a whole number. */
export function formatQuantity(thousandths: bigint, binary = false): string {
  if (thousandths % 1000n !== 0n) return `${thousandths}m`;
  let units = thousandths / 1000n;
  let suffix = '';
  for (const next of binary ? BINARY_SUFFIXES : []) {
    if (units === 0n || units % 1024n !== 0n) break;
    [units, suffix] = [units / 1024n, next];
  }
  return `${units}${suffix}`;
}
