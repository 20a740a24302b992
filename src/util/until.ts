import { pause } from './async.js';
import { CliError } from './errors.js';

const POLL_MS = 100;
const PATIENCE_MS = 60_000;

/** Throws the signal's reason if it aborts first, and the complaint if it takes too long. */
export async function until(holds: () => Promise<boolean>, complaint: string, stop?: AbortSignal): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_MS; !(await holds()); await pause(POLL_MS, stop)) {
    stop?.throwIfAborted();
    if (performance.now() > deadline) throw new CliError(complaint);
  }
}
