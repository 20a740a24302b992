import { expect, test } from '@jest/globals';
import { DEFAULT_OPTIONS } from '../../../../src/api/installation.js';
import { teamHandlers } from '../../../../src/controllers/teamspace/handlers.js';
import { teamSetup } from '../../../../src/controllers/teamspace/observe.js';
import { childWatch } from '../../../../src/informers/objects.js';
import { NAMESPACES, TEAMS } from '../../../../src/informers/watches.js';
import { TEAM_QUOTA } from '../../../../src/team/model/children.js';
import { ownsMetadata } from '../../../../src/team/namespace/writes.js';
import { core, team } from '../../../support/objects.js';

// A relist tells of a change only for what is held, so consent has to be among it.
test.each([
  ['team-a', {}, true],
  ['legacy', { labels: { 'platform.labhub.io/teamspace': 'a' } }, true],
  ['legacy', { annotations: { 'platform.labhub.io/adopt': 'a' } }, true],
  ['unrelated', { labels: { tier: 'gold' } }, false],
])('namespace %s with %j is held: %p', (name, metadata, held) => {
  expect(NAMESPACES.transform(core('Namespace', name, metadata)) !== undefined).toBe(held);
});

test.each([
  ['labels', 'tier', true],
  ['annotations', 'example.com/owner', true],
  ['labels', 'kubernetes.io/metadata.name', false],
  ['labels', 'platform.labhub.io/parent', true],
  ['annotations', 'platform.labhub.io/origin', false],
])('what is held of a namespace tells whether its %s may lose %s, which we wrote: %p', (field, key, owns) => {
  const fieldsV1 = { 'f:metadata': { [`f:${field}`]: { [`f:${key}`]: {} } } };
  const managedFields = [{ manager: 'teamspace', operation: 'Apply', fieldsV1 }];
  const held = NAMESPACES.transform(core('Namespace', 'team-a', { uid: 'u', [field]: { [key]: 'x' }, managedFields }));
  expect(ownsMetadata(held, team('a'))(field, key)).toBe(owns);
  expect(held.metadata.managedFields).toEqual(['tier', 'example.com/owner'].includes(key) ? managedFields : undefined);
});

const child = (parent, metadata = {}) => team('c', { parent }, { uid: 'first', generation: 1, ...metadata });

test.each([
  ['appears', undefined, child('p'), false],
  ['gets its finalizer', child('p'), child('p', { finalizers: ['any'] }), false],
  ['gets a status', child('p'), { ...child('p'), status: {} }, true],
  ['leaves', child('p'), child(undefined, { generation: 2 }), true],
  ['is deleted', child('p'), undefined, true],
  ['was replaced while the watch was down', child('p'), child(undefined, { uid: 'second' }), true],
])('a child with no status that %s', (_, before, after, wakesParent) => {
  const parent = team('p', { budget: { pods: 9 } });
  const teams = { get: (name) => (name === 'p' ? parent : undefined), byIndex: () => [] };
  const { requests } = teamHandlers(teamSetup(DEFAULT_OPTIONS)).find(({ watch }) => watch === TEAMS);
  const keys = requests({ object: after ?? before, before, after }, { store: () => teams }).map(({ key }) => key);
  expect(keys.includes('p')).toBe(wakesParent);
});

const quota = (pods) =>
  core(
    'ResourceQuota',
    'team-quota',
    { namespace: 'team-a', labels: { 'platform.labhub.io/teamspace': 'a' } },
    { spec: { hard: { pods } } },
  );

test.each([
  ['deleted', 'the watch', undefined, true],
  ['deleted', 'a list', undefined, false],
  ['raised', 'the watch', quota('9'), true],
  ['raised', 'a list', quota('9'), false],
])('a quota that is %s, as %s tells', (_, source, after, isUndone) => {
  const owner = { ...team('a'), status: { applied: { pods: 4, cpu: 'unlimited' } } };
  const change = { object: after ?? quota('4'), before: quota('4'), after, listed: source === 'a list' };
  const { requests } = teamHandlers(teamSetup(DEFAULT_OPTIONS)).find(({ watch }) => watch === childWatch(TEAM_QUOTA));
  const asked = requests(change, { store: () => ({ byIndex: () => [owner] }) });
  expect(asked.map(({ key, undo }) => [key, undo !== undefined])).toEqual([['a', isUndone]]);
});
