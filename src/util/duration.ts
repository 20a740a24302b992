export const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS };
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/g;

/** A duration as kubectl takes it, or in days: `500ms`, `1h30m` or `7d`, in milliseconds. `undefined` if it is none. */
export function parseDuration(text: string): number | undefined {
  if (text === '0') return 0;
  if (text === '' || text.replace(PART, '') !== '') return undefined;
  return [...text.matchAll(PART)].reduce(
    (total, [, amount, unit = '']) => total + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  );
}

/** For a duration that a schema has accepted. */
export function durationMs(text: string): number {
  return parseDuration(text) ?? 0;
}

/** In whole seconds, rounded up, and in the form that the CRDs take. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(1, Math.ceil(milliseconds / 1000));
  const parts = { d: seconds / 86_400, h: (seconds / 3600) % 24, m: (seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts).reduce(
    (text, [unit, count]) => (count < 1 ? text : text + Math.floor(count) + unit),
    '',
  );
}
