/** Amounts of quota, as `list` and `describe` show them. */
import { parseQuantity } from '../api/quantity.js';
import { isBytes } from '../api/resource-list.js';

/** The quota keys that have a column. */
export const COLUMN_KEYS = { pods: 'pods', cpu: 'requests.cpu', memory: 'requests.memory' } as const;
const BINARY_UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];

/** Thousandths as a plain, exact number. */
export function decimal(thousandths: bigint): string {
  return `${thousandths / 1000n}.${String(thousandths % 1000n).padStart(3, '0')}`.replace(/\.?0{0,3}$/, '');
}

/** An amount for a table: `72.4` for `72400m`, and `48.5Gi` for `49664Mi`. A short one stays as it was written. */
export function readable(key: string, amount: string | undefined): string | undefined {
  const thousandths = amount && /\d{4}/.test(amount) ? parseQuantity(amount) : undefined;
  if (thousandths === undefined) return amount;
  if (!isBytes(key)) return decimal(thousandths);
  const bytes = Number(thousandths) / 1000;
  const power = BINARY_UNITS.findLastIndex((_, index) => index === 0 || bytes >= 1024 ** index);
  return `${Number((bytes / 1024 ** power).toFixed(2))}${BINARY_UNITS[power]}`;
}

/** `3/10`, or nothing where there is no limit. */
export function ratio(key: string, used?: Record<string, string>, hard?: Record<string, string>): string | undefined {
  return hard?.[key] && `${readable(key, used?.[key]) ?? '?'}/${readable(key, hard[key])}`;
}
