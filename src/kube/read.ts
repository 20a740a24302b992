/**
 * The result of looking for something. Only a read that succeeded gives `absent`, and `unknown` never justifies a
 * create, a delete, an adoption or the release of a finalizer.
 */
export type Read<T> = Known<T> | { state: 'unknown'; error: unknown };
type Known<T> = { state: 'present'; value: T } | { state: 'absent' };

export const ABSENT = { state: 'absent' } as const;

export function known<T>(value: T | undefined): Known<T> {
  return value === undefined ? ABSENT : { state: 'present', value };
}

/** Runs a lookup that gives `undefined` for a thing that is certainly absent, and throws when it cannot tell. */
export async function attempt<T>(lookup: Promise<T | undefined>): Promise<Read<T>> {
  try {
    return known(await lookup);
  } catch (error) {
    return { state: 'unknown', error };
  }
}

/** The value, if it is present. Use it only where absent and unknown both mean "do nothing". */
export function ifPresent<T>(read: Read<T> | undefined): T | undefined {
  return read?.state === 'present' ? read.value : undefined;
}

/** For code whose caller treats any failure as unknown. */
export function orThrow<T>(read: Read<T>): T | undefined {
  if (read.state === 'unknown') throw read.error;
  return ifPresent(read);
}
