import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { teamObjects } from '../../../src/team/desire.js';
import { entryOf } from '../../../src/team/grants/overlay.js';
import { classProtectionOf, protectionOf } from '../../../src/team/namespace/protection.js';
import { recordedOverlays, resolveOverlays } from '../../../src/team/overlays.js';
import { planTeam } from '../../../src/team/plan.js';
import { withRaises } from '../../../src/team/quota/raises.js';
import { grant, teamClass, user } from '../../support/objects.js';
import {
  ABSENT,
  deleting,
  inputsOf,
  observationOf,
  present,
  settled,
  UNKNOWN,
  withMetadata,
  withSpec,
} from '../../support/observations.js';

const END = '2027-01-01T00:00:00Z';
const base = settled({ members: [user('ann', 'edit')] });
const owned = (namespace) => ({ namespace, ownership: { ours: true, by: 'uid', origin: 'Created' } });
const night = {
  ...withMetadata(grant('night', 'a', { expiresAt: END, members: [user('kim', 'edit')] }), { uid: 'g' }),
  status: { teamSpaceUID: 'a-uid' },
};
const given = (more?) => ({
  ...base.team,
  status: { ...base.team.status, grants: [{ ...entryOf(night, base.team), startedAt: END, ...more }] },
});

test.each([
  [{ pods: '4' }, [{ pods: '9' }, { pods: '12' }], { pods: '12' }],
  [{ pods: '4' }, [{ pods: '2' }], { pods: '4' }],
  [{ 'requests.cpu': '500m' }, [{ 'requests.cpu': '1', secrets: '9' }], { 'requests.cpu': '1' }],
])('%j under %j is %j', (hard, quotas, expected) =>
  expect(
    withRaises(
      hard,
      quotas.map((atLeast) => ({ atLeast })),
    ).hard,
  ).toEqual(expected),
);

test.each([
  ['before its time', base.team, present([night]), [-1, -1], 1],
  ["at the worker's time", given(), present([night]), [0, -1], 1],
  ["at the API server's time", given(), present([night]), [-1, 0], 0],
  ['for another UID', withMetadata(base.team, { uid: 'other' }), present([night]), [-1, -1], 0],
  ['once it has ended', given({ endedAt: END }), present([night]), [-1, -1], 0],
  ['unread, before its time', given(), UNKNOWN, [-1, -1], 1],
  ['unread, at its time', given(), UNKNOWN, [0, 0], 0],
  ['new on a suspended team', withSpec(base.team, { suspend: true }), present([night]), [-1, -1], 0],
  ['begun before a suspension', withSpec(given(), { suspend: true }), present([night]), [-1, -1], 1],
])('a grant %s', (_, team, grants, offsets, count) => {
  const [localNow, now] = offsets.map((offset) => Date.parse(END) + offset);
  expect(resolveOverlays({ team, grants, options: DEFAULT_OPTIONS }, { now, localNow }).inForce).toHaveLength(count);
});

test("whatever is observed, a grant's member is taken out first once it has ended", () => {
  const [, ...children] = teamObjects({
    team: 'a',
    namespace: 'team-a',
    effective: base.team.status.applied,
    overlays: recordedOverlays(given()),
  });
  const property = fc.property(
    fc.constantFrom({}, { suspend: true }, { pods: 'many' }, { className: 'missing' }, { parent: 'missing' }),
    fc.constantFrom(present([night]), present([]), UNKNOWN),
    fc.constantFrom('live', 'deleting', 'restored'),
    (trouble, grants, state) => {
      const live = withSpec(given(), trouble);
      const team = { live, deleting: deleting(live), restored: { ...live, status: undefined } }[state];
      const observation = observationOf({ ...base, team, children, grants, parent: trouble.parent && ABSENT });
      const { urgent } = planTeam(observation, { resync: false, now: Date.parse(END) });
      expect(urgent[0].object.subjects.map(({ name }) => name)).toEqual(['ann']);
    },
  );
  fc.assert(property, { seed: 12, numRuns: 200 });
});

test('no sequence of classes weakens the protection that a team has had', () => {
  const defaults = fc.record({
    deletionPolicy: fc.constantFrom(undefined, 'Delete', 'Retain', 'Forbid', 'Misspelt'),
    deletionGrace: fc.constantFrom(undefined, '0s', '1h', '7d'),
  });
  const read = fc.oneof(
    defaults.map((given) => present(teamClass('c', { defaults: JSON.parse(JSON.stringify(given)) }))),
    fc.constantFrom(ABSENT, UNKNOWN, undefined),
  );
  const strength = ({ policy, grace }) =>
    ['Delete,', 'Delete,1h', 'Delete,7d', 'Retain,', 'Forbid,'].indexOf([policy, grace].join());
  const property = fc.property(fc.array(read, { maxLength: 6 }), (reads) => {
    let [{ team }, before] = [settled(), 0];
    for (const teamClass of reads) {
      const inputs = inputsOf(withSpec(team, { className: teamClass && 'c' }), teamClass);
      const now = strength(protectionOf(inputs, owned(base.namespace)));
      expect(now).toBeGreaterThanOrEqual(before);
      [team, before] = [{ ...team, status: { ...team.status, classProtection: classProtectionOf(inputs) } }, now];
    }
  });
  fc.assert(property, { seed: 12, numRuns: 300 });
});

test('while the class is missing, no namespace is newly exposed', () => {
  const { team, namespace } = settled({ deletionPolicy: 'Retain' });
  const changed = withSpec(team, { deletionPolicy: 'Delete', className: 'missing' });
  expect(protectionOf(inputsOf(changed), owned(namespace))).toMatchObject({ policy: 'Retain', grace: undefined });
});
