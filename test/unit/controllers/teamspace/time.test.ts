import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { teamObjects } from '../../../../src/controllers/teamspace/chart.js';
import { entryOf, grantsInForce, raised } from '../../../../src/controllers/teamspace/grants.js';
import { planTeam } from '../../../../src/controllers/teamspace/plan.js';
import { classProtectionOf, protectionOf } from '../../../../src/controllers/teamspace/protection.js';
import { grant, teamClass, user } from '../../../support/objects.js';
import {
  ABSENT,
  declarationOf,
  deleting,
  observationOf,
  present,
  settled,
  UNKNOWN,
  withMetadata,
  withSpec,
} from '../../../support/observations.js';

const END = '2027-01-01T00:00:00Z';
const base = settled({ members: [user('ann', 'edit')] });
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
    raised(
      hard,
      quotas.map((quota) => ({ quota })),
    ),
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
  expect(grantsInForce(team, grants, { now, localNow })).toHaveLength(count);
});

test("whatever is observed, a grant's member is taken out first once it has ended", () => {
  const [, ...children] = teamObjects({
    team: 'a',
    namespace: 'team-a',
    settings: base.team.status.applied,
    grants: given().status.grants,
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
      const declaration = declarationOf(withSpec(team, { className: teamClass && 'c' }), teamClass);
      const now = strength(protectionOf(declaration, 'Created', base.namespace));
      expect(now).toBeGreaterThanOrEqual(before);
      [team, before] = [{ ...team, status: { ...team.status, classProtection: classProtectionOf(declaration) } }, now];
    }
  });
  fc.assert(property, { seed: 12, numRuns: 300 });
});

test('while the class is missing, no namespace is newly exposed', () => {
  const { team, namespace } = settled({ deletionPolicy: 'Retain' });
  const changed = withSpec(team, { deletionPolicy: 'Delete', className: 'missing' });
  expect(protectionOf(declarationOf(changed), 'Created', namespace)).toEqual({ policy: 'Retain' });
});
