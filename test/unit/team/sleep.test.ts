import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { WEEKDAYS } from '../../../src/api/sleep.js';
import { planTeam } from '../../../src/team/plan.js';
import { peakStatus } from '../../../src/team/quota/history.js';
import { phaseAt } from '../../../src/team/sleep/schedule.js';
import { observationOf, settled, UNKNOWN, withSpec } from '../../support/observations.js';

const at = (awake, time, timeZone = 'Europe/Berlin') => {
  const phase = phaseAt({ awake, timeZone }, Date.parse(time));
  return [phase.awake, phase.until];
};
const OFFICE = ['Mon-Fri 07:00-20:00'];

// 2027-01-04 is a Monday. Berlin skips 02:00-03:00 on 2027-03-28, and has it twice on 2027-10-31.
test.each([
  ['at the start', OFFICE, '2027-01-04T07:00+01:00', true, '2027-01-04T20:00+01:00'],
  ['at the end', OFFICE, '2027-01-04T20:00+01:00', false, '2027-01-05T07:00+01:00'],
  ['over a weekend', OFFICE, '2027-01-08T23:00+01:00', false, '2027-01-11T07:00+01:00'],
  ['past midnight', ['Sat 22:00-02:00'], '2027-01-10T01:00+01:00', true, '2027-01-10T02:00+01:00'],
  ['not in the night before', ['Sat 22:00-02:00'], '2027-01-09T01:00+01:00', false, '2027-01-09T22:00+01:00'],
  ['for days that wrap', ['Fri-Mon 00:00-24:00'], '2027-01-08T01:00+01:00', true, '2027-01-12T00:00+01:00'],
  [
    'for windows that meet',
    ['Mon,Wed 08:00-12:00', 'Mon 12:00-13:00'],
    '2027-01-04T09:00+01:00',
    true,
    '2027-01-04T13:00+01:00',
  ],
  ['always', ['Mon-Sun 00:00-24:00'], '2027-10-28T12:00+02:00', true, undefined],
  ['never', [], '2027-01-04T09:00+01:00', false, undefined],
  ['into summer', OFFICE, '2027-03-26T21:00+01:00', false, '2027-03-29T07:00+02:00'],
  ['into winter', OFFICE, '2027-10-29T21:00+02:00', false, '2027-11-01T07:00+01:00'],
  ['for a start that is skipped', ['Sun 02:30-05:00'], '2027-03-28T01:59+01:00', false, '2027-03-28T03:00+02:00'],
  ['for an end that is skipped', ['Sat 22:00-02:30'], '2027-03-28T01:00+01:00', true, '2027-03-28T03:00+02:00'],
  ['for a window that is skipped', ['Sun 02:10-02:50'], '2027-03-28T01:00+01:00', false, '2027-04-04T02:10+02:00'],
  ['a week before one that is', ['Sun 02:10-02:50'], '2027-03-21T03:00+01:00', false, '2027-04-04T02:10+02:00'],
  ['for an end that comes twice', ['Sat 22:00-02:30'], '2027-10-31T02:45+02:00', true, '2027-10-31T02:30+01:00'],
  ['for a start that comes twice', ['Sun 02:30-05:00'], '2027-10-31T02:15+01:00', true, '2027-10-31T05:00+01:00'],
])('a schedule is right %s', (_, awake, time, isAwake, until) => {
  expect(at(awake, time)).toEqual([isAwake, until && Date.parse(until)]);
});

test('it agrees with the wall clock in any zone, but for an hour that comes twice', () => {
  const minutes = fc.nat(95).map((quarter) => quarter * 15);
  const clock = (minute) => new Date(minute * 60_000).toISOString().slice(11, 16);
  const windows = fc.array(
    fc.tuple(fc.nat(6), minutes, minutes).filter(([, from, to]) => from !== to),
    { minLength: 1, maxLength: 4 },
  );
  const zones = fc.constantFrom(
    'UTC',
    'America/Santiago',
    'America/New_York',
    'Asia/Kathmandu',
    'Australia/Lord_Howe',
    'Pacific/Kiritimati',
  );
  const times = fc.nat(365 * 96).map((quarter) => Date.parse('2027-01-01T00:00Z') + quarter * 900_000);
  fc.assert(
    fc.property(windows, zones, times, (list, timeZone, time) => {
      const wall = (instant) => Date.parse(`${new Date(instant).toLocaleString('sv', { timeZone })}Z`);
      const isAwake = (instant) => {
        const ofWeek = (wall(instant) / 60_000 + 3 * 1440) % (7 * 1440);
        return list.some(
          ([day, from, to]) => (ofWeek - day * 1440 - from + 7 * 1440) % (7 * 1440) < (to - from + 1440) % 1440,
        );
      };
      const comesTwice = (instant) => wall(instant + 3_660_000) - wall(instant - 3_660_000) < 7_320_000;
      const awake = list.map(([day, from, to]) => `${WEEKDAYS[day]} ${clock(from)}-${clock(to)}`);
      const phase = phaseAt({ awake, timeZone }, time);
      fc.pre(!comesTwice(time) && !comesTwice(phase.until));
      expect([time, phase.until - 60_000, phase.until].map(isAwake)).toEqual([phase.awake, phase.awake, !phase.awake]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ['a schedule that cannot be read', { sleep: { awake: ['Mon 01:00-01:01'], timeZone: 'Mars/Olympus' } }, {}],
  ['requests to wake that cannot be read', { sleep: { awake: [] } }, { wakes: UNKNOWN }],
  [
    'templates that cannot be read',
    { sleep: { awake: [] }, rules: { imageVersion: 'Tag' } },
    { brokenTemplates: UNKNOWN },
  ],
])('%s put no team to sleep', (_, spec, reads) => {
  const state = settled();
  const plan = planTeam(observationOf({ ...state, team: withSpec(state.team, spec), ...reads }), {
    now: 0,
    resync: false,
  });
  expect([plan.resolved.overlays.inForce, plan.notReady.reason]).toEqual([
    [],
    expect.stringMatching(/InvalidSpec|ReadFailed/),
  ]);
});

test('the peak is that of 30 days, and changes only with the use', () => {
  const day = (days) => Date.parse('2027-01-01T12:00Z') + days * 86_400_000;
  let status = {};
  const peakAfter = (days, pods) => {
    const used = { pods: String(pods) };
    status = { ...status, ...peakStatus(status, used, day(days)), used };
    return Number(status.peak.pods);
  };
  expect([
    peakAfter(0, 9),
    peakAfter(1, 5),
    peakAfter(10, 2),
    peakAfter(31, 3),
    peakAfter(32, 0),
    peakAfter(41, 1),
  ]).toEqual([9, 9, 9, 9, 5, 3]);
  expect(peakStatus(status, status.used, day(90))).toEqual({});
  expect([peakAfter(90, 0), status.idleSince]).toEqual([1, '2027-04-01T12:00:00Z']);
});
