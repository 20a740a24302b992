import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { teamSetup } from '../../../src/controllers/teamspace/observe.js';
import { ROLE, ROLE_BINDING } from '../../../src/kube/builtin.js';
import { objectId } from '../../../src/team/model/spec.js';
import { narrowObjects } from '../../../src/team/objects/revoke.js';
import { planTeam } from '../../../src/team/plan.js';
import { binding, role } from '../../support/manifests.js';
import { HOLD, team, teamClass, user } from '../../support/objects.js';
import {
  ABSENT,
  deleting,
  observationOf,
  present,
  settled,
  stepsOf,
  UNKNOWN,
  withMetadata,
  withSpec,
} from '../../support/observations.js';

const isBinding = ({ kind }) => kind === 'RoleBinding';
const urgentOf = (state) => planTeam(observationOf(state), { resync: false, now: Date.parse('2026-06-01') }).urgent;

/** `name:role` for everyone in the bindings once the actions are done. A finalizer keeps a deleted binding in force. */
function accessAfter(children, actions) {
  const bindings = new Map(children.filter(isBinding).map((binding) => [binding.metadata.name, binding]));
  for (const { type, object } of actions.filter((action) => isBinding(action.object))) {
    const { name, finalizers } = object.metadata;
    if (type === 'apply') bindings.set(name, object);
    else if (type === 'patch') bindings.set(name, { ...object, subjects: [] });
    else if (!finalizers) bindings.delete(name);
  }
  return [...bindings.values()]
    .flatMap(({ roleRef, subjects }) => subjects.map(({ name }) => `${name}:${roleRef.name}`))
    .sort();
}

test.each([
  ['nobody leaves', [user('a', 'edit'), user('b', 'edit'), user('new', 'admin')], [], ['a:edit', 'b:edit']],
  ['one leaves', [user('a', 'edit')], ['apply RoleBinding'], ['a:edit']],
  ['all leave', [], ['delete RoleBinding'], []],
  ['all are replaced', [user('new', 'edit')], ['patch RoleBinding'], []],
  [
    'one is demoted',
    [user('a', 'edit'), user('b', 'view')],
    ['apply RoleBinding', 'apply RoleBinding'],
    ['a:edit', 'b:view'],
  ],
  ['one is promoted', [user('a', 'edit'), user('b', 'admin')], ['apply RoleBinding'], ['a:edit']],
])('when %s, the urgent actions take and never add', (_, members, steps, access) => {
  const before = settled({ members: [user('a', 'edit'), user('b', 'edit')] });
  const urgent = urgentOf({ ...before, team: withSpec(before.team, { members }) });
  expect([stepsOf(urgent), accessAfter(before.children, urgent)]).toEqual([steps, access]);
});

test('whatever is observed, every plan first takes away all access that was withdrawn, and no other', () => {
  const members = fc.array(
    fc
      .tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom('admin', 'edit', 'view'))
      .map(([name, role]) => user(name, role)),
    { maxLength: 4 },
  );
  const PAST = '2020-01-01T00:00:00Z';
  const scenario = fc.record({
    lists: fc.tuple(members, members, members, members),
    trouble: fc.constantFrom(
      {},
      { suspend: true },
      { pods: 50 },
      { pods: 'many' },
      { expiresAt: PAST },
      { deletionPolicy: 'Forbid' },
      { deletionPolicy: 'Retain' },
    ),
    expirySeen: fc.boolean(),
    teamIs: fc.constantFrom('live', 'deleting', 'past our finalizer', 'restored'),
    classIs: fc.constantFrom('there', 'there', 'invalid', 'absent', 'unknown'),
    namespaceIs: fc.constantFrom('there', 'terminating', 'unlabelled', 'unknown'),
    uninstalling: fc.constantFrom(present(false), present(true), UNKNOWN),
    childrenError: fc.constantFrom(undefined, UNKNOWN.error),
    bindingMetadata: fc.constantFrom(
      {},
      { finalizers: [HOLD] },
      { labels: undefined },
      { finalizers: [HOLD], deletionTimestamp: PAST },
    ),
  });
  const property = fc.property(
    scenario,
    ({
      lists: [own, inherited, ownNow, inheritedNow],
      trouble,
      expirySeen,
      teamIs,
      classIs,
      namespaceIs,
      bindingMetadata,
      ...reads
    }) => {
      const before = settled({ className: 'c', members: own }, { defaults: { members: inherited } });
      const classKnown = classIs === 'there' || classIs === 'invalid';
      const mayBeUninstalling = teamIs !== 'live' && reads.uninstalling.value !== false;
      const classGone = classIs === 'absent' && !mayBeUninstalling;
      // With no status and no word on the class, anyone may be its member.
      fc.pre(teamIs !== 'restored' || classKnown || classGone);
      const live = {
        ...withSpec(before.team, { ...trouble, members: ownNow }),
        status: { ...before.team.status, expiresAt: expirySeen ? PAST : undefined },
      };
      const team = {
        live,
        deleting: deleting(live),
        'past our finalizer': withMetadata(deleting(live), { finalizers: [HOLD] }),
        restored: { ...live, status: undefined },
      }[teamIs];
      const namespace = {
        there: before.namespace,
        terminating: deleting(before.namespace),
        unlabelled: withMetadata(before.namespace, { labels: {} }),
        unknown: UNKNOWN,
      }[namespaceIs];
      const classSpec = { ceiling: { pods: classIs === 'invalid' ? 'x' : 10 }, defaults: { members: inheritedNow } };
      const children = before.children.map((child) =>
        isBinding(child) ? withMetadata(child, bindingMetadata) : child,
      );
      const read = { absent: ABSENT, unknown: UNKNOWN }[classIs] ?? present(teamClass('c', classSpec));

      const after = accessAfter(
        children,
        urgentOf({
          team,
          namespace,
          children,
          teamClass: read,
          ...reads,
          ...(teamIs === 'live' && { uninstalling: undefined }),
        }),
      );
      const roles = (role) => (role === 'view' ? [role, 'teamspace-requester'] : [role]);
      const ids = (...lists) => lists.flat().flatMap(({ name, role }) => roles(role).map((each) => `${name}:${each}`));
      const allowedAccess = ids(ownNow, classKnown ? inheritedNow : classGone ? [] : inherited);
      expect(after.filter((id) => !allowedAccess.includes(id))).toEqual([]);
      expect(after).toEqual(expect.arrayContaining(ids(own, inherited).filter((id) => allowedAccess.includes(id))));
    },
  );
  fc.assert(property, { seed: 9, numRuns: 1500 });
});

test("whatever a child's state, every plan first takes away the access that its parent withdrew, and no other", () => {
  const members = fc
    .uniqueArray(fc.constantFrom('a', 'b', 'c'))
    .map((names) => names.map((name) => user(name, 'edit')));
  const scenario = fc.record({
    lists: fc.tuple(members, members, members),
    trouble: fc.constantFrom({}, { suspend: true }, { pods: 50 }, { pods: 'many' }, { className: 'gone' }),
    tie: fc.constantFrom({}, {}, { inheritMembers: false }, { parent: undefined }),
    parentIs: fc.constantFrom(
      {},
      { pods: 'many' },
      { suspend: true },
      { className: 'gone' },
      { parent: 'z' },
      ABSENT,
      UNKNOWN,
    ),
    isDeleting: fc.boolean(),
  });
  const property = fc.property(scenario, ({ lists: [own, inherited, now], trouble, tie, parentIs, isDeleting }) => {
    const before = settled({ parent: 'p', members: own }, undefined, team('p', { members: inherited }));
    const changed = withSpec(before.team, { ...trouble, ...tie });
    const parent = parentIs.state ? parentIs : team('p', { members: now, budget: { pods: 9 }, ...parentIs });
    const after = accessAfter(
      before.children,
      urgentOf({ ...before, team: isDeleting ? deleting(changed) : changed, parent: changed.spec.parent && parent }),
    );
    const given = Object.keys(tie).length > 0 || parentIs === ABSENT ? [] : parentIs === UNKNOWN ? inherited : now;
    const staying = inherited.filter((one) => given.some(({ name }) => name === one.name));
    const allowedAccess = [...own, ...given];
    const ids = (list) => list.map(({ name }) => `${name}:edit`);
    expect(after.filter((id) => !ids(allowedAccess).includes(id))).toEqual([]);
    expect(after).toEqual(expect.arrayContaining(ids([...own, ...staying])));
  });
  fc.assert(property, { seed: 10, numRuns: 500 });
});

test.each([
  [
    "in a namespace that has become another team's",
    ({ namespace }) => ({
      children: [],
      namespace: withMetadata(namespace, {
        uid: 'new',
        ownerReferences: [],
        labels: { 'platform.labhub.io/teamspace': 'b' },
      }),
    }),
  ],
  ['by a team that is being deleted', ({ team }) => ({ team: deleting(team) })],
])('a demotion gives no role %s', (_, change) => {
  const before = settled({ members: [user('a', 'admin')] });
  const state = { ...before, team: withSpec(before.team, { members: [user('a', 'view')] }) };
  expect(stepsOf(urgentOf({ ...state, ...change(state) }))).not.toContain('apply RoleBinding');
});

test.each([
  [['roles'], ['delete RoleBinding']],
  [[], []],
])('a declared binding of a role that is not offered, with the options %j given, gets %j', (given, steps) => {
  const object = binding('ops', 'cluster-admin', ['eve'], 'ClusterRole');
  const live = present(withMetadata(object, { uid: 'ops-uid' }));
  const observed = { ref: object, kind: ROLE_BINDING, live, entry: { uid: 'ops-uid' } };
  const inventoryObjects = { objects: new Map([[objectId(object), observed]]) };
  const { objectKinds } = teamSetup({ ...DEFAULT_OPTIONS, given });
  expect(stepsOf(urgentOf({ ...settled({ objects: [object] }), inventoryObjects, objectKinds }))).toEqual(steps);
});

test.each([
  ['team-a', { 'platform.labhub.io/teamspace': 'a' }, 'patch'],
  ['team-a', {}, 'delete'],
  ['teamspace-members', { 'platform.labhub.io/teamspace': 'a' }, 'delete'],
])(
  'a Role that loses a right in %s, labelled %j, takes the write that the policies allow: %s',
  (name, labels, type) => {
    const live = withMetadata(role('reader', ['pods', 'secrets']), { uid: 'u' });
    const observed = { ref: live, kind: ROLE, entry: { uid: 'u' }, live: present(live) };
    const inputs = {
      objectKinds: teamSetup(DEFAULT_OPTIONS).objectKinds,
      inventoryObjects: { objects: new Map([[objectId(live), observed]]) },
      target: present({ namespace: { metadata: { name, labels } } }),
    };
    expect(narrowObjects(inputs, { objects: [role('reader', ['pods'])] })).toMatchObject([{ type }]);
  },
);
