/** The highest use within a sliding window. Only levels that no later one has reached are kept, so the list stays short. */
import { keysAbove, largestOf, type ResourceList } from '../../api/resource-list.js';
import type { TeamSpaceStatus, UseLevel } from '../../api/teamspace.js';
import { timestamp } from '../../kube/objects.js';
import { DAY_MS } from '../../util/duration.js';
import { groupBy, nonEmpty, sameJson } from '../../util/json.js';

export const PEAK_WINDOW_MS = 30 * DAY_MS;

/** `levels` are in order of time. `from` is where the window begins. */
export function stillHigher(levels: readonly UseLevel[], used: ResourceList, from: number): UseLevel[] | undefined {
  const merged = [...groupBy(levels, ({ until }) => until)].map(([until, same]) => ({
    used: largestOf(
      same.map((level) => level.used),
      Object.keys(used),
    ),
    until,
  }));
  return nonEmpty(
    merged.filter(
      (level, index) =>
        Date.parse(level.until) > from &&
        keysAbove(level.used, highestUse(merged.slice(index + 1), used, from)).length > 0,
    ),
  );
}

export function highestUse(levels: readonly UseLevel[] | undefined, used: ResourceList, from: number): ResourceList {
  const within = levels?.filter(({ until }) => Date.parse(until) > from) ?? [];
  return largestOf([used, ...within.map((level) => level.used)], Object.keys(used));
}

/** It changes only with `used`, so it costs no write of its own. A level counts to the end of its day. */
export function peakStatus(before: TeamSpaceStatus, used: ResourceList | undefined, now: number): TeamSpaceStatus {
  if (!used || (before.recordedSince && sameJson(before.used, used))) return {};
  const ended = { used: before.used ?? {}, until: timestamp((Math.floor(now / DAY_MS) + 1) * DAY_MS) };
  const earlierUse = stillHigher([...(before.earlierUse ?? []), ended], used, now - PEAK_WINDOW_MS);
  const peak = highestUse(earlierUse, used, now - PEAK_WINDOW_MS);
  return {
    peak: keysAbove(peak, {}).length > 0 ? peak : undefined,
    earlierUse,
    recordedSince: before.recordedSince ?? timestamp(now),
    idleSince: used.pods === '0' ? (before.idleSince ?? timestamp(now)) : undefined,
  };
}
