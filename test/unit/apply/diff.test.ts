import { expect, test } from '@jest/globals';
import { diffObject, pairUp } from '../../../src/apply/diff.js';
import { core } from '../../support/objects.js';
import { deleting } from '../../support/observations.js';

const kind = { apiVersion: 'v1', kind: 'Thing', body: ['spec'], immutable: ['spec.fixed'] };
const thing = (spec = {}, metadata = {}) => core('Thing', 'x', metadata, { spec: { a: 1, ...spec } });
const desired = thing({}, { labels: { ours: 'x' } });
const live = (spec?) => thing(spec, desired.metadata);

test.each([
  ['nothing differs', live(), {}, []],
  ['nothing differs in a pass', live(), { resync: true }, ['apply']],
  ['it is missing', undefined, {}, ['apply!']],
  ['a field was changed', live({ a: 2 }), {}, ['apply!']],
  ['a field was added', live({ b: 2 }), {}, ['patch!']],
  ['a field was added and our label removed', thing({ b: 2 }), {}, ['patch', 'apply!']],
  ['an immutable field differs', live({ fixed: 1 }), {}, ['delete', 'apply!']],
  ['such an object is already going', deleting(live({ fixed: 1 })), {}, ['apply!']],
  ['the spec changed', live({ a: 2 }), { repair: false }, ['apply']],
])('when %s', (_, found, options, expected) => {
  const actions = diffObject({ kind, desired, live: found }, { resync: false, repair: true, ...options });
  expect(actions.map(({ type, event }) => type + (event?.reason === 'Repaired' ? '!' : ''))).toEqual(expected);
});

test('what is not desired is deleted, once', () => {
  expect([live(), deleting(live())].map((found) => diffObject({ kind, live: found }, {}).length)).toEqual([1, 0]);
});

test('a guarded apply holds only for what was read', () => {
  const found = live({ a: 2 });
  expect(
    [found, undefined].map((each) => diffObject({ kind, desired, live: each }, { guarded: true })[0].onlyIf),
  ).toEqual([found, 'absent']);
});

test.each([
  [{}, {}, true],
  [{}, { guarded: true }, true],
  [{}, { guarded: true, applyOnly: true }, undefined],
  [{ partial: true }, { guarded: true }, undefined],
  [{ defaulted: true }, { guarded: true }, undefined],
])('a missing object of a kind with %j, repaired with %j, is first created: %p', (traits, options, expected) => {
  const [action] = diffObject({ kind: { ...kind, ...traits }, desired }, { repair: true, ...options });
  expect([action.likelyAbsent, action.onlyIf]).toEqual([expected, options.guarded && 'absent']);
});

test('a kind of the same name in another group is no match', () => {
  expect(pairUp([kind], [desired], [{ ...live(), apiVersion: 'example.com/v1' }])).toEqual([{ kind, desired }]);
});

test.each([
  ['only the worker has written', 1, 'teamspace', undefined],
  ['someone has made anew', 1, 'kubectl', 'Repaired'],
  ['someone has edited', 2, 'teamspace', 'Repaired'],
])('changing a spec that %s', (_, generation, manager, reason) => {
  const policy = (type, metadata?) => ({ kind: 'NetworkPolicy', metadata: { name: 'p', ...metadata }, spec: { type } });
  const live = policy('a', { generation, managedFields: [{ manager, fieldsV1: { 'f:spec': {} } }] });
  const actions = diffObject({ kind: { body: ['spec'] }, desired: policy('b'), live }, { resync: false, repair: true });
  expect(actions.map(({ event }) => event?.reason)).toEqual([reason]);
});
