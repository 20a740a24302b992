import { describe, expect, test } from '@jest/globals';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { actionsOf } from '../../../src/apply/actions.js';
import { TEAM_CHILDREN } from '../../../src/team/model/children.js';
import { ownershipOf } from '../../../src/team/namespace/ownership.js';
import { planTeam } from '../../../src/team/plan.js';
import { core, team } from '../../support/objects.js';
import {
  deleting,
  NO_OBJECTS,
  observationOf,
  present,
  settled,
  stepsOf,
  UNKNOWN,
  withMetadata,
  withSpec,
} from '../../support/observations.js';

const finalizers = ['platform.labhub.io/cleanup'];
const stored = (name, rest = {}, metadata = {}) => ({
  ...team(name, {}, { uid: `${name}-uid`, finalizers, ...metadata }),
  ...rest,
});
const label = (name) => ({ labels: { 'platform.labhub.io/teamspace': name } });
const owner = (uid) => ({ ownerReferences: [{ apiVersion: 'platform.labhub.io/v1alpha1', kind: 'TeamSpace', uid }] });
const consent = (name) => ({ annotations: { 'platform.labhub.io/adopt': name } });
const namespace = (...metadata) => core('Namespace', 'team-a', Object.assign({ uid: 'ns' }, ...metadata));
const holding = { status: { namespaceUID: 'ns' } };
const going = stored('a', holding, { deletionTimestamp: '2026-01-01T00:00:00Z' });
const origin = (uid) => ({ annotations: { 'platform.labhub.io/origin': `Created/${uid}` } });

test.each([
  ['its reference', stored('a'), namespace(owner('a-uid')), [], { by: 'uid', origin: 'Created' }],
  ['our status', stored('a', holding), namespace(), [], { by: 'uid' }],
  [
    'a status that names another UID',
    stored('a', { status: { namespaceUID: 'old' } }),
    namespace(),
    [],
    { ours: false },
  ],
  ['our label', stored('a'), namespace(label('a')), [], { by: 'label', origin: 'Adopted' }],
  ["our label and an earlier UID's reference", stored('a'), namespace(label('a'), owner('old')), [], { ours: false }],
  [
    'our label, put on what another team holds',
    stored('a'),
    namespace(label('a')),
    [stored('b', holding)],
    { ours: false, holder: 'b' },
  ],
  ['consent', stored('a'), namespace(consent('a')), [stored('b')], { by: 'consent' }],
  ['consent for someone else', stored('a'), namespace(consent('b')), [], { ours: false }],
  [
    'consent, while another team has it by label',
    stored('a'),
    namespace(consent('a'), label('b')),
    [stored('b')],
    { ours: false, holder: 'b' },
  ],
  [
    'consent, and the label of a team that is gone',
    stored('a'),
    namespace(consent('a'), label('b')),
    [],
    { by: 'consent' },
  ],
  [
    "two statuses, and another team's label",
    stored('a', holding),
    namespace(label('b')),
    [stored('b', holding)],
    { ours: false },
  ],
  [
    'a deleted team, under a label that names no team',
    going,
    namespace(label('b'), origin('a-uid')),
    [],
    { by: 'uid' },
  ],
  ['a deleted team, once another has taken it', going, namespace(label('b'), origin('b-uid')), [], { ours: false }],
  [
    'a deleted team, under the label of a team that asks for it',
    going,
    namespace(label('b'), origin('a-uid')),
    [stored('b')],
    { ours: false, holder: 'b' },
  ],
])('ownership by %s', (_, subject, found, competingTeams, ownership) =>
  expect(ownershipOf(subject, found, competingTeams)).toMatchObject(ownership),
);

describe('a plan', () => {
  const observed = (subject, found, rest = {}) => ({
    ...NO_OBJECTS,
    team: subject,
    options: DEFAULT_OPTIONS,
    fieldErrors: [],
    classErrors: [],
    kinds: TEAM_CHILDREN,
    children: [],
    others: [],
    target: found.state ? found : present({ namespace: found, ownership: ownershipOf(subject, found, []) }),
    ...rest,
  });
  const steps = (plan) => actionsOf(plan).map(({ type, object }) => `${type} ${object?.kind ?? 'record'}`);
  const forLive = (...args) => steps(planTeam(observed(...args), { resync: false, now: 0 }));
  const forDeleted = (observation) => planTeam(observation, { resync: false, now: 0 });
  const ours = namespace(label('a'), owner('a-uid'));

  test('puts the finalizer on before it creates anything', () => {
    expect(forLive(stored('a', {}, { finalizers: [] }), { state: 'absent' })).toEqual([
      'patch TeamSpace',
      'apply Namespace',
      'apply LimitRange',
      'apply ResourceQuota',
    ]);
  });

  test('creates nothing, and releases nothing, on a read that failed', () => {
    expect(forLive(stored('a'), UNKNOWN)).toEqual([]);
    expect(steps(forDeleted(observed(going, UNKNOWN, { uninstalling: present(false) })))).toEqual([]);
    expect(steps(forDeleted(observed(going, ours, { uninstalling: UNKNOWN })))).toEqual([]);
  });

  test('in an uninstall, holds back only the finalizer of a parent whose children are still there', () => {
    const [alone, waiting, unread] = [present([]), present(['b']), UNKNOWN].map((unfinishedChildren) =>
      forDeleted(observed(going, ours, { uninstalling: present(true), unfinishedChildren })),
    );
    expect(steps(waiting)).toContain('store record');
    expect([...steps(waiting), 'patch TeamSpace']).toEqual(steps(alone));
    expect(steps(unread)).not.toContain('patch TeamSpace');
    expect([waiting, unread].map(({ notReady }) => notReady.reason)).toEqual(['AwaitingChildren', 'ReadFailed']);
  });

  test.each([
    ['Delete', false, ['store record', 'patch TeamSpace']],
    ['Retain', false, ['patch Namespace', 'store record', 'patch Namespace', 'patch TeamSpace']],
    ['Misspelt', false, ['patch Namespace', 'store record', 'patch Namespace', 'patch TeamSpace']],
    ['Delete', true, ['patch Namespace', 'store record', 'patch TeamSpace']],
  ])('for deletion under %s (CRD going: %p) lets the finalizer go last', (deletionPolicy, crdGoing, expected) => {
    const subject = { ...going, spec: { pods: 1, deletionPolicy } };
    expect(steps(forDeleted(observed(subject, ours, { uninstalling: present(crdGoing) })))).toEqual(expected);
  });
});

describe('the reference', () => {
  const plan = (state) => stepsOf(actionsOf(planTeam(observationOf(state), { resync: false, now: 0 })));
  const [owned, retained] = [settled(), settled({ deletionPolicy: 'Retain' })];
  const toDelete = withSpec(retained.team, { deletionPolicy: 'Delete' });

  test.each([
    ['the status denies it', { ...retained, team: toDelete }, ['confirm TeamSpace', 'apply Namespace']],
    [
      'the status confirms one that is gone',
      { ...owned, namespace: retained.namespace },
      ['confirm TeamSpace', 'patch TeamSpace status', 'apply Namespace'],
    ],
  ])('is written while the status denies it, when at first %s', (_, state, expected) =>
    expect(plan(state)).toEqual(expected),
  );

  test.each([
    ['confirmed', owned.team, 'Deleted'],
    ['on a namespace that the team has only just made', { ...owned.team, status: undefined }, 'Deleted'],
    [
      'on an older one, and not yet in any status',
      withMetadata({ ...owned.team, status: undefined }, { creationTimestamp: '2026-01-01T00:00:00Z' }),
      'Retained',
    ],
    ['not confirmed', toDelete, 'Retained'],
  ])('that is %s gives the outcome', (_, subject, outcome) => {
    const actions = actionsOf(
      planTeam(observationOf({ ...owned, team: deleting(subject) }), { resync: false, now: 0 }),
    );
    expect(actions.find(({ type }) => type === 'store').record.namespace.outcome).toBe(outcome);
  });

  test('goes even while a read that the deletion waits for fails', () => {
    const subject = deleting(withSpec(owned.team, { deletionPolicy: 'Retain' }));
    expect(plan({ ...owned, team: subject, childrenError: UNKNOWN.error })).toEqual(['patch Namespace']);
  });
});

test('a suspended team is not repaired because its parent cannot be read while it asks for more', () => {
  const before = settled({ parent: 'p' });
  const share = { parent: 'p', serial: 1, hard: { pods: '4' }, requested: { pods: '8' } };
  const suspended = { ...withSpec(before.team, { suspend: true }), status: { ...before.team.status, share } };
  const observed = observationOf({ ...before, team: suspended, children: [], parent: UNKNOWN });
  const plan = planTeam(observed, { resync: false, now: 0 });
  expect([plan.resolved.mode, actionsOf(plan).filter(({ type }) => type === 'apply')]).toEqual(['suspended', []]);
});
