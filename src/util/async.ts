import { once, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves after `ms`, or as soon as the signal aborts. It never rejects, so a loop checks the signal itself. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return sleep(Math.min(Math.max(ms, 0), MAX_TIMER_MS), undefined, { signal }).catch(() => undefined);
}

/** Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export async function whenAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}

/** Maps with at most `limit` calls in flight, and keeps the order. */
export async function mapConcurrently<T, R>(
  items: readonly T[],
  limit: number,
  map: (item: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  let next = 0;
  const lane = async (): Promise<void> => {
    for (let index = next++; index < items.length; index = next++) results[index] = await map(items[index] as T, index);
  };
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, lane));
  return results;
}

/** The wait before retry number `failures` (from 1): doubling, capped, and jittered downwards by up to a fifth. */
export function backoff(failures: number, firstMs: number, capMs: number): number {
  return Math.min(capMs, firstMs * 2 ** (failures - 1)) * (1 - Math.random() / 5);
}

/** A controller that also aborts when any parent does. Abort it when done, which lets go of the parents. */
export function childAbort(...parents: AbortSignal[]): AbortController {
  const child = new AbortController();
  setMaxListeners(0, child.signal);
  for (const parent of parents) {
    const abort = (): void => child.abort(parent.reason);
    if (parent.aborted) abort();
    if (child.signal.aborted) break;
    parent.addEventListener('abort', abort);
    // Not the listener's `signal` option: after a garbage collection, Node 20 honours it only for a target's last listener.
    child.signal.addEventListener('abort', () => parent.removeEventListener('abort', abort));
  }
  return child;
}

/** Lets loops wait until some state has changed. */
export class Notifier {
  private readonly listeners = new Set<() => void>();

  notify(): void {
    for (const listener of [...this.listeners]) listener();
  }

  /** Resolves once the condition holds, the signal aborts, or the time is up. It is checked at each notification. */
  async until(condition: () => boolean, signal: AbortSignal, timeoutMs = Infinity): Promise<void> {
    if (condition()) return;
    const waiting = childAbort(signal);
    const listener = (): void => (condition() ? waiting.abort() : undefined);
    this.listeners.add(listener);
    await (timeoutMs === Infinity ? whenAborted(waiting.signal) : pause(timeoutMs, waiting.signal));
    this.listeners.delete(listener);
    waiting.abort();
  }
}

/** Looks each key up once, when it is first asked for. */
export function memoize<K, V>(lookUp: (key: K) => V, identity: (key: K) => unknown = (key) => key): (key: K) => V {
  const known = new Map<unknown, V>();
  return (key) => {
    if (!known.has(identity(key))) known.set(identity(key), lookUp(key));
    return known.get(identity(key)) as V;
  };
}
