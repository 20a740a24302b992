import { setMaxListeners } from 'node:events';

/** Resolves after `ms`, or as soon as the signal aborts. It never rejects, so a loop checks the signal itself. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const finish = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, Math.min(Math.max(ms, 0), MAX_TIMER_MS));
    signal?.addEventListener('abort', finish);
  });
}

/** Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener('abort', () => resolve(), { once: true });
  });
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
