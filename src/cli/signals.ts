import { constants } from 'node:os';
import { io } from '../util/io.js';

/** Aborts at the first request to stop. A second one, more than a moment later, ends the process at once. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  let firstAt = 0;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    io().on(signal, () => {
      // npm passes on the Ctrl-C that the terminal has already delivered.
      if (stop.signal.aborted && performance.now() - firstAt > 1000) io().exit(128 + constants.signals[signal]);
      firstAt ||= performance.now();
      stop.abort(new Error(`received ${signal}`));
    });
  }
  return stop.signal;
}
