export interface Clock {
  /** The API server's time, which sets every deadline, and starts and ends access. Where there is no server, this host's. */
  now: number;
  /** This host's time. @default now */
  localNow?: number;
}

/** More than this is reported. */
export const MOST_SKEW_MS = 60_000;
/** The server tells its time in whole seconds. */
const RESOLUTION_MS = 1000;

export function readClock(serverNow: number | undefined, localNow = Date.now()): Clock {
  const agrees = serverNow === undefined || (localNow >= serverNow && localNow - serverNow < RESOLUTION_MS);
  return { now: agrees ? localNow : serverNow, localNow };
}

/** How far this host's clock is ahead of the API server's. */
export function skewOf({ now, localNow = now }: Clock): number {
  return localNow - now;
}

export function until(time: string, { now }: Clock): number {
  return Date.parse(time) - now;
}

/** How long until both clocks have reached the time. Nothing is deleted before that. */
export function untilDue(time: string, clock: Clock): number {
  return until(time, clock) - Math.min(0, skewOf(clock));
}

export function liesAhead(time: string, clock: Clock): boolean {
  return until(time, clock) > 0;
}
