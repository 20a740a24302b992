/**
 * When a schedule is awake. Its times are those on the wall in its zone. A time that daylight saving skips is reached with the
 * jump. Of a time that comes twice, a window starts at the first and ends at the second.
 */
import { type Sleep, WEEKDAYS } from '../../api/sleep.js';
import { memoize } from '../../util/async.js';
import { DAY_MS } from '../../util/duration.js';

const MINUTE_MS = 60_000;
/** Every window comes again within this many days, even one that daylight saving skips once. */
const HORIZON_DAYS = 15;

export interface Phase {
  awake: boolean;
  /** Unset if it never changes. */
  until?: number;
}

/** The schedule has to be one that the CRD accepts. */
export function phaseAt({ awake = [], timeZone = 'UTC' }: Sleep, time: number): Phase {
  if (awake.length === 0) return { awake: false };
  const zone = zoneAround(timeZone, time);
  const today = Math.floor((time + offsetAt(timeZone, time)) / DAY_MS);
  const windows = awake.map(parseWindow);
  const spans = Array.from({ length: HORIZON_DAYS + 2 }, (_, index) => today - 1 + index)
    .flatMap((day) =>
      windows
        // Day 0 was a Thursday.
        .filter(({ days }) => days.has((day + 3) % 7))
        .map(({ start, end }) => ({
          from: instantsOf(day * DAY_MS + start, zone)[0],
          to: instantsOf(day * DAY_MS + end, zone)[1],
        })),
    )
    .filter(({ from, to }) => from < to && to > time)
    .sort((a, b) => a.from - b.from);
  const end = spans.reduce((reached, { from, to }) => (from <= reached ? Math.max(reached, to) : reached), time);
  if (end === time) return { awake: false, until: spans[0]?.from };
  return { awake: true, until: end - time > (HORIZON_DAYS - 1) * DAY_MS ? undefined : end };
}

/** `start` and `end` count from the midnight that begins each of its days. Monday is 0. */
function parseWindow(text: string): { days: Set<number>; start: number; end: number } {
  const [ranges = '', hours = ''] = text.split(' ');
  const days = ranges.split(',').flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map((name) => WEEKDAYS.indexOf(name));
    return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => (first + index) % 7);
  });
  const [start = 0, end = 0] = hours
    .split('-')
    .map((clock) => (Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3))) * MINUTE_MS);
  return { days: new Set(days), start, end: end > start ? end : end + DAY_MS };
}

const formatIn = memoize(
  (timeZone: string) => new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }),
);

function offsetAt(timeZone: string, time: number): number {
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([-+])(\d+):(\d+)/.exec(formatIn(timeZone).format(time)) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
}

interface Zone {
  /** The offsets before and after `changeAt`. */
  before: number;
  after: number;
  changeAt: number;
}

/** No zone changes its offset twice within the horizon. */
function zoneAround(timeZone: string, time: number): Zone {
  const minute = Math.floor(time / MINUTE_MS);
  let [low, high] = [minute - 3 * 1440, minute + (HORIZON_DAYS + 3) * 1440];
  const [before, after] = [offsetAt(timeZone, low * MINUTE_MS), offsetAt(timeZone, high * MINUTE_MS)];
  while (before !== after && high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (offsetAt(timeZone, middle * MINUTE_MS) === before) low = middle;
    else high = middle;
  }
  return { before, after, changeAt: high * MINUTE_MS };
}

/** When the wall first reaches this time, and when it reaches it for the last time. */
function instantsOf(wall: number, { before, after, changeAt }: Zone): [first: number, last: number] {
  const [early, late] = [wall - before, wall - after];
  const first = early < changeAt ? early : Math.max(late, changeAt);
  return [first, late > changeAt ? late : Math.min(early, changeAt)];
}

/** As `Mon 07:00 Europe/Berlin`. */
export function wallTime({ timeZone = 'UTC' }: Sleep, time: number): string {
  const wall = new Date(time + offsetAt(timeZone, time));
  return `${WEEKDAYS[(wall.getUTCDay() + 6) % 7]} ${wall.toISOString().slice(11, 16)} ${timeZone}`;
}

/** The timestamp, and after it the time on the wall if the schedule is known. */
export function withWallTime(time: string, schedule: Sleep | undefined): string {
  return schedule ? `${time} (${wallTime(schedule, Date.parse(time))})` : time;
}
