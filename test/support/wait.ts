import { pause } from '../../src/support/async.js';

/** Repeats the check until it stops throwing, and gives its result. */
export async function eventually<T>(check: () => Promise<T> | T, timeoutMs = 30_000): Promise<T> {
  for (const deadline = performance.now() + timeoutMs; ; await pause(40)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}
