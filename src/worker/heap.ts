import { setFlagsFromString } from 'node:v8';

/**
 * Left alone, V8 grows its young generation to 32 MiB and lets garbage pile up to several times the live heap. The
 * worker mostly waits for the API server, so collecting more often costs it little. V8 reads both flags at each
 * collection, so they work from here, however Node was started.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
  // So small a young generation is collected sooner than other threads wake up.
  setFlagsFromString('--no-parallel-scavenge');
  // Optimizing code that is only warm costs more time and memory than it saves.
  if (parseInt(process.versions.node) <= 20) setFlagsFromString('--interrupt-budget=700000');
  // V8 prints a complaint about a flag that it does not know, and this one is known up to Node 24 at least.
  if (parseInt(process.versions.node) <= 24) setFlagsFromString('--semi-space-growth-factor=1');
}
