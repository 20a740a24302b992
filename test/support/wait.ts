import { pause } from '../../src/util/async.js';

/** Repeats the check until it stops throwing, and gives its result. It slows down, since checks take the processor too. */
export async function eventually<T>(check: () => Promise<T> | T, timeoutMs = 30_000): Promise<T> {
  const start = performance.now();
  for (;;) {
    const before = performance.now();
    try {
      return await check();
    } catch (error) {
      const now = performance.now();
      if (now - start > timeoutMs) throw error;
      await pause(Math.min(500, Math.max(40, (now - start) / 5, 2 * (now - before))));
    }
  }
}
