import { expect, test } from '@jest/globals';
import { Annotation } from '../../../src/api/names.js';
import { restoreLimit } from '../../../src/team/diff.js';
import { TEAM_BINDING, TEAM_ISOLATION, TEAM_QUOTA } from '../../../src/team/model/children.js';

const labels = { 'platform.labhub.io/teamspace': 'shop' };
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
  const [action, ...rest] = restoreLimit(TEAM_QUOTA, deleted(TEAM_QUOTA, theirs));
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
  ['what a finalizer had held', TEAM_QUOTA, { deletionTimestamp: '2026-01-01T00:00:00Z' }],
  ['a quota that an overlay had changed', TEAM_QUOTA, { annotations: { [Annotation.unraised]: '{"pods":"2"}' } }],
])('%s is left to the plan', (_, kind, metadata) => {
  expect(restoreLimit(kind, deleted(kind, metadata))).toBeUndefined();
});
