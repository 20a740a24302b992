import { expect, test } from '@jest/globals';
import { Annotation } from '../../../src/api/names.js';
import { restoreLimit } from '../../../src/team/restore.js';
import { TEAM_BINDING, TEAM_ISOLATION, TEAM_QUOTA } from '../../../src/team/model/children.js';
import { team } from '../../support/objects.js';

const labels = { 'platform.labhub.io/teamspace': 'shop' };
const applied = { pods: 4, cpu: 'unlimited' };
const shop = { ...team('shop'), status: { applied } };
const spec = { hard: { pods: '4' } };
const deleted = ({ apiVersion, kind, name }, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'team-shop', uid: 'u', resourceVersion: '7', labels, ...metadata },
  spec,
  status: spec,
});

test('a deleted limit is only ever created, with its spec and our label alone', () => {
  const theirs = { labels: { ...labels, a: 'b' }, annotations: { a: 'b' }, finalizers: ['example.com/a'] };
  const [action, ...rest] = restoreLimit(shop, TEAM_QUOTA, deleted(TEAM_QUOTA, theirs));
  expect([action.onlyIf, action.event.reason, rest]).toEqual(['absent', 'Repaired', []]);
  expect(action.object).toEqual({
    apiVersion: 'v1',
    kind: 'ResourceQuota',
    metadata: { name: 'team-quota', namespace: 'team-shop', labels },
    spec,
  });
});

test.each([
  ['access', TEAM_BINDING, { name: 'team-edit' }],
  ['a declared object', TEAM_ISOLATION, { name: 'own-pods' }],
  ['an object without our label', TEAM_QUOTA, { labels: undefined }],
  ["another team's object", TEAM_QUOTA, { labels: { 'platform.labhub.io/teamspace': 'other' } }],
  ['what a finalizer had held', TEAM_QUOTA, { deletionTimestamp: '2026-01-01T00:00:00Z' }],
  ['a quota that an overlay had changed', TEAM_QUOTA, { annotations: { [Annotation.unraised]: '{"pods":"2"}' } }],
])('%s is left to the plan', (_, kind, metadata) => {
  expect(restoreLimit(shop, kind, deleted(kind, metadata))).toBeUndefined();
});

const quota = (hard, metadata = {}, more = {}) => ({ ...deleted(TEAM_QUOTA, metadata), spec: { hard, ...more } });

test.each([
  ['a raised amount', quota({ pods: '9' }), { op: 'add', path: '/spec/hard/pods', value: '4' }],
  ['a removed key', quota({}), { op: 'add', path: '/spec/hard/pods', value: '4' }],
  ['an added scope', quota({ pods: '4' }, {}, { scopeSelector: {} }), { op: 'remove', path: '/spec/scopeSelector' }],
])('%s is undone only in that quota, and while it has that spec', (_, live, operation) => {
  const [action, ...rest] = restoreLimit(shop, TEAM_QUOTA, quota({ pods: '4' }), live);
  expect([action.anyVersion, action.event.reason, rest]).toEqual([true, 'Repaired', []]);
  expect(action.operations).toEqual([
    { op: 'test', path: '/metadata/uid', value: 'u' },
    { op: 'test', path: '/spec', value: live.spec },
    operation,
  ]);
});

test.each([
  ['was lowered', quota({ pods: '1' })],
  ['gained a key', quota({ pods: '9', secrets: '0' })],
  ['was only respelled', quota({ pods: '4000m' })],
  ['was given to another team', quota({ pods: '9' }, { labels: { 'platform.labhub.io/teamspace': 'other' } })],
  ['was raised by an overlay', quota({ pods: '9' }, { annotations: { [Annotation.unraised]: '{"pods":"4"}' } })],
  ['is being deleted', quota({ pods: '9' }, { deletionTimestamp: '2026-01-01T00:00:00Z' })],
])('a quota that %s is left to the plan', (_, live) => {
  expect(restoreLimit(shop, TEAM_QUOTA, quota({ pods: '4' }), live)).toBeUndefined();
});

test.each([
  ['has applied that raise', { applied: { ...applied, pods: 9 } }, { pods: '4' }],
  ['has dropped that key', { applied }, { pods: '4', secrets: '3' }],
  ['has applied nothing', undefined, { pods: '4' }],
  ['shares a budget', { applied, share: { parent: 'org', serial: 1 } }, { pods: '4' }],
])('the raised quota of a team that %s is left to the plan', (_, status, was) => {
  expect(restoreLimit({ ...shop, status }, TEAM_QUOTA, quota(was), quota({ pods: '9' }))).toBeUndefined();
});

test('an edited NetworkPolicy is left to the plan', () => {
  expect(
    restoreLimit(shop, TEAM_ISOLATION, deleted(TEAM_ISOLATION), { ...deleted(TEAM_ISOLATION), spec: {} }),
  ).toBeUndefined();
});
