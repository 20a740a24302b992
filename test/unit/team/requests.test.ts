import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { DURATION } from '../../../src/api/schema.js';
import { awaitedApproval, evaluateRequest, notingNames } from '../../../src/team/grants/request.js';
import { durationMs, formatDuration } from '../../../src/util/duration.js';
import { grant, request, team } from '../../support/objects.js';

const day = (days: number) => Date.parse('2027-01-01T00:00:00Z') + days * 86_400_000;
const time = (days: number) => new Date(day(days)).toISOString();
const asked = (status?: object, labels?: object) => ({
  ...request('r', 'team-a', 'kim', { role: 'admin' }),
  metadata: { name: 'r', namespace: 'team-a', uid: 'r', creationTimestamp: time(0), labels },
  status,
});
const madeAt = (days: number) => ({
  ...grant('g', 'a', { grantedBy: 'sam', request: 'r', expiresAt: time(days + 2) }),
  metadata: { name: 'g', uid: 'g', creationTimestamp: time(days) },
});
const at = (days: number, object, grants = [], spec = {}) =>
  evaluateRequest(object, undefined, { team: team('a', spec), grants, isFull: false }, { now: day(days) });

test.each([
  ['no answer', 2.9, [], 'Pending'],
  ['no answer', 3, [], 'TimedOut'],
  ['an approval in time, which no worker saw', 4, [madeAt(2.9)], 'Approved'],
  ['an approval that came too late', 3.1, [madeAt(3)], 'TimedOut'],
  ['an approval whose time is over', 2.5, [madeAt(0)], 'Pending'],
])('with %s, on day %d', (_, days, grants, reason) => {
  expect(at(days, asked(), grants).readiness.reason).toBe(reason);
});

test('an approval that was in time does not count once the time-out is on record', () => {
  const conditions = [{ type: 'Ready', status: 'False', reason: 'TimedOut', message: '' }];
  const timedOut = asked({ conditions, finishedAt: time(3) });
  expect(at(3.1, timedOut, [madeAt(2.9)]).readiness.reason).toBe('TimedOut');
  expect(awaitedApproval(madeAt(2.9), timedOut).reason).toBe('RequestNotPending');
});

test('a grant starts only once the request names it, and a suspended team does not use a request up', () => {
  const { approval } = at(1, asked(), [madeAt(1)]);
  expect([asked(), asked({ approval })].map((one) => awaitedApproval(madeAt(1), one)?.reason)).toEqual([
    'Starting',
    undefined,
  ]);
  expect(at(1, asked(), [madeAt(1)], { suspend: true }).readiness.reason).toBe('Pending');
});

test.each([
  [32.9, undefined, false],
  [33, undefined, true],
  [99, { 'kustomize.toolkit.fluxcd.io/name': 'a' }, false],
])('on day %d, one that timed out and has the labels %j is deleted: %s', (days, labels, stale) => {
  const { finishedAt } = at(days, asked());
  expect(at(days, asked({ finishedAt }, labels)).stale).toBe(stale);
});

test('with no policies, the status says once that the names are unchecked', () => {
  const note = (readiness) => notingNames(readiness, { ...DEFAULT_OPTIONS, policies: false });
  expect(note(note(at(1, asked()).readiness)).message.match(/names are unchecked/g)).toHaveLength(1);
});

test('a duration is written as the CRDs take it', () => {
  const check = (seconds: number) => {
    const text = formatDuration(seconds * 1000);
    expect([new RegExp(DURATION).test(text), durationMs(text)]).toEqual([true, seconds * 1000]);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 40_000_000 }), check), { seed: 25 });
});
