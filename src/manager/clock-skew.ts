import type { KubeClient } from '../kube/client.js';
import { pause } from '../util/async.js';
import { MOST_SKEW_MS, readClock, skewOf } from '../util/clock.js';
import type { Logger } from '../util/log.js';

const INTERVAL_MS = 2000;
const REPEAT_MS = 600_000;

export function clockSkewMs({ transport }: KubeClient): number {
  return skewOf(readClock(transport.serverNow));
}

/** Gives whether there was anything to warn of. */
export function warnOfClockSkew(client: KubeClient, log: Logger): boolean {
  const skewMs = clockSkewMs(client);
  if (Math.abs(skewMs) <= MOST_SKEW_MS) return false;
  const seconds = Math.round(skewMs / 1000);
  const effect =
    skewMs > 0
      ? "ahead of the API server's, whose time is used"
      : "behind the API server's, so deletions come that much later";
  log.warn({ reason: 'ClockSkew', seconds }, `this host's clock is ${Math.abs(seconds)} s ${effect}. Correct it`);
  return true;
}

export async function reportClockSkew(client: KubeClient, log: Logger, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) await pause(warnOfClockSkew(client, log) ? REPEAT_MS : INTERVAL_MS, stop);
}
