import { expect, test } from '@jest/globals';
import { Execution } from '../../../../src/apply/execute.js';
import { computeClaimStatus } from '../../../../src/controllers/claim/status.js';
import { planClaim } from '../../../../src/controllers/claim/plan.js';
import { claim, condition, core, team, teamClass } from '../../../support/objects.js';
import {
  ABSENT,
  inputsOf,
  deleting,
  FINALIZERS,
  present,
  stepsOf,
  UNKNOWN,
  withSpec,
} from '../../../support/observations.js';

const at = (time) => `2026-06-01T${time}:00Z`;
const labels = { 'platform.labhub.io/parent': 'p', 'platform.labhub.io/claim': 'pr' };
const made = (expiresAt?) =>
  team(
    'p--pr',
    { parent: 'p', deletionPolicy: 'Delete', pods: 1, cpu: '1', expiresAt },
    { labels, creationTimestamp: at('10:00') },
  );

function plan({
  spec = {},
  parent = {},
  status = undefined,
  change = (object) => object,
  read = undefined,
  uninstalling = undefined,
  ...around
}) {
  const owner = inputsOf(team('p', { claims: { max: 2 }, ...parent }));
  const observation = {
    claim: change({ ...claim('pr', 'team-p', spec, { finalizers: FINALIZERS }), status }),
    fieldErrors: [],
    claimContext: read ?? present({ parent: owner, terminating: false, others: 0, ...around }),
    uninstalling,
  };
  return planClaim(observation, { resync: false, now: Date.parse(at('12:00')) });
}

const ceiling = {
  parent: { claims: { max: 2, className: 'c' } },
  teamClass: teamClass('c', { ceiling: { memory: '8Gi' }, defaults: { memory: '1Gi', quota: { secrets: 5 } } }),
};

test.each([
  [
    'the defaults',
    { parent: { claims: { max: 1, defaults: { pods: 3, memory: '1Gi' } } } },
    { pods: 3, cpu: '1', memory: '1Gi' },
  ],
  ['more on a key of the budget', { spec: { pods: 9 }, parent: { budget: { pods: 20 } } }, { pods: 9 }],
  ['more on a key of a ceiling', { spec: { memory: '2Gi' }, ...ceiling }, { memory: '2Gi', className: 'c' }],
  ['a limit on a key that had none', { spec: { quota: { secrets: 99 } } }, { quota: { secrets: 99 } }],
  ['maxTTL', { parent: { claims: { max: 1, maxTTL: '90m' } } }, { expiresAt: at('13:30') }],
  ["a ttl from the team's creation", { spec: { ttl: '5h' }, team: made(at('13:00')) }, { expiresAt: at('15:00') }],
  [
    'its expiry under a lower maxTTL',
    { parent: { claims: { max: 0, maxTTL: '1h' } }, team: made(at('18:00')) },
    { expiresAt: at('18:00') },
  ],
])('a claim gets %s', (_, state, spec) => {
  expect(plan(state).desired).toMatchObject({
    metadata: { name: 'p--pr', labels },
    spec: { parent: 'p', deletionPolicy: 'Delete', ...spec },
  });
});

test.each([
  ['ClaimsNotAllowed', { parent: { claims: undefined }, team: made() }],
  ['ClaimsNotAllowed', { parent: { parent: 'q' } }],
  ['ClaimsNotAllowed', { read: ABSENT }],
  ['ClassNotFound', { parent: { claims: { max: 1, className: 'c' } } }],
  ['TooManyClaims', { others: 2 }],
  ['TTLTooLong', { spec: { ttl: '2d' }, parent: { claims: { max: 1, maxTTL: '47h' } }, team: made(at('18:00')) }],
  ['InvalidSpec', { spec: { pods: 2 } }],
  ['InvalidSpec', { spec: { quota: { secrets: 6 } }, ...ceiling }],
  ['NameConflict', { team: team('p--pr') }],
  ['NameConflict', { namespace: core('Namespace', 'team-p--pr') }],
  ['NamespaceTerminating', { team: deleting(made()) }],
  ['Expired', { spec: { ttl: '1h' }, team: made(at('18:00')) }],
])('%s writes nothing (%#)', (reason, state) => {
  const { notReady, stages } = plan(state);
  expect([notReady.reason, stages.flat()]).toEqual([reason, []]);
});

const RELEASE = 'patch TeamSpaceClaim';
const gone = { change: deleting, team: made(), uninstalling: present(false) };
const due = { spec: { ttl: '1h' }, status: { expiresAt: at('11:00') } };
test.each([
  ['deleted', gone, ['delete TeamSpace', RELEASE]],
  ['deleted with its CRD', { ...gone, uninstalling: present(true) }, [RELEASE]],
  ['deleted with its namespace', { ...gone, terminating: true }, [RELEASE]],
  ['deleted after its mark was removed', { ...gone, team: team('p--pr') }, [RELEASE]],
  ['deleted while its CRD cannot be read', { ...gone, uninstalling: UNKNOWN, withSpec }, []],
  ['deleted while its team cannot be read', { ...gone, read: UNKNOWN }, []],
  ['due, and whose team is going', { ...due, team: deleting(made(at('11:00'))) }, ['delete TeamSpaceClaim']],
  [
    'deleted with --cascade=orphan',
    {
      ...gone,
      change: (one) =>
        deleting({ ...one, metadata: { ...one.metadata, finalizers: [...one.metadata.finalizers, 'orphan'] } }),
    },
    [RELEASE],
  ],
  [
    'due, and refused, and whose team is suspended',
    { ...due, parent: { claims: undefined }, team: withSpec(made(at('11:00')), { suspend: true }) },
    [],
  ],
  ['due, and whose team has gone already', due, ['delete TeamSpaceClaim']],
  ['due, but raised in time', { ...due, spec: { ttl: '3h' }, team: made(at('11:00')) }, ['apply TeamSpace']],
])('a claim that is %s', (_, state, steps) => {
  expect(stepsOf(plan(state).stages.flat())).toEqual(steps);
});

test('an expired claim is deleted only as it was read, since its ttl may have been raised', () => {
  expect(plan(due).stages.flat()).toEqual([expect.not.objectContaining({ anyVersion: true })]);
});

const hard = { pods: '1' };
const reporting = (reason, ...more) => ({
  ...made(),
  status: {
    observedGeneration: made().metadata.generation,
    hard,
    conditions: [
      {
        type: 'Ready',
        status: reason === 'Applied' ? 'True' : 'False',
        reason,
        message: reason,
        observedGeneration: made().metadata.generation,
      },
      ...more.map((type) => ({ type, status: 'True' })),
    ],
  },
});
const counted = { spec: { hard }, status: { hard, used: { pods: '0' } } };

test.each([
  ['is new', {}, undefined],
  ['is new, and awaits its share', { team: reporting('AwaitingBudget') }, undefined],
  ['is new, and awaits the count of its quota', { team: reporting('Applied') }, undefined],
  ['is new, and Ready', { team: reporting('Applied'), quota: counted }, 'Applied'],
  ['is new, and whose team is stalled', { team: reporting('OverBudget', 'Stalled') }, 'OverBudget'],
  ['is new, and refused', { notReady: { state: 'stalled', reason: 'TooManyClaims', message: '' } }, 'TooManyClaims'],
  ['is new, and expires', { team: made(at('13:00')) }, 'Provisioning'],
  ['is new, in a pass', { resync: true }, 'Provisioning'],
  ['is new, and has a status', { status: {} }, 'Provisioning'],
  ['is no longer new', { ageMs: 2000 }, 'Provisioning'],
  ['was made by a server whose clock is far ahead', { ageMs: -60_000 }, 'Provisioning'],
])('the status of a claim that %s', (_, state, reason) => {
  const { team = made(), quota, notReady, status, resync = false, ageMs = 100 } = state;
  const conclusion = computeClaimStatus(
    {
      claim: { ...claim('pr', 'team-p', {}, { creationTimestamp: at('12:00') }), status },
      claimContext: present({ quota }),
    },
    { team, notReady },
    new Execution(),
    { resync, now: Date.parse(at('12:00')) + ageMs },
  );
  expect([condition(conclusion)?.reason, conclusion.status?.expiresAt]).toEqual([reason, team.spec.expiresAt]);
  if (!reason) expect(conclusion).toEqual({ readiness: expect.anything(), requeueAfterMs: 500 });
});
