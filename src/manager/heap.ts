import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** Each young collection also visits the old generation's pages. From this size on, collecting often costs too much. */
const LARGE_HEAP_BYTES = 128 * 2 ** 20;
const HEAP_CHECK_MS = 5000;

/**
 * Left alone, V8 grows its young generation to 32 MiB and lets garbage pile up to several times the live heap. The
 * worker mostly waits for the API server, so collecting more often costs it little. V8 reads both flags at each
 * collection, so they work from here, however Node was started.
 */
export function keepHeapSmall(): void {
  collectSooner();
  // So small a young generation leaves other threads little to do.
  setFlagsFromString('--no-parallel-scavenge');
  // The optimizing compiler takes memory, so it is kept for the hottest code.
  if (parseInt(process.versions.node) <= 20) setFlagsFromString('--interrupt-budget=700000');
  // V8 prints a complaint about a flag that it does not know, and this one is known up to Node 24 at least.
  if (parseInt(process.versions.node) > 24) return;
  setFlagsFromString('--semi-space-growth-factor=1');
  const check = setInterval(() => {
    if (getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
    setFlagsFromString('--semi-space-growth-factor=2');
    clearInterval(check);
  }, HEAP_CHECK_MS).unref();
}

/** This much alone, for a command that pages through many objects and also has much to compute. */
export function collectSooner(): void {
  setFlagsFromString('--heap-growing-percent=20');
}
