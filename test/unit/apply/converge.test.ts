import { expect, test } from '@jest/globals';
import { converge, pairUp } from '../../../src/apply/converge.js';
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
  const actions = converge({ kind, desired, live: found }, { resync: false, repair: true, ...options });
  expect(actions.map(({ type, notice }) => type + (notice?.reason === 'Repaired' ? '!' : ''))).toEqual(expected);
});

test('what is not desired is deleted, once', () => {
  expect([live(), deleting(live())].map((found) => converge({ kind, live: found }, {}).length)).toEqual([1, 0]);
});

test('a guarded apply holds only for what was read', () => {
  const found = live({ a: 2 });
  expect(
    [found, undefined].map((each) => converge({ kind, desired, live: each }, { guarded: true })[0].onlyIf),
  ).toEqual([found, 'absent']);
});

test.each([
  [{}, {}, true],
  [{}, { guarded: true }, true],
  [{}, { guarded: true, applyOnly: true }, undefined],
  [{ partial: true }, { guarded: true }, undefined],
  [{ defaulted: true }, { guarded: true }, undefined],
])('a missing object of a kind with %j, repaired with %j, is first created: %p', (traits, options, expected) => {
  const [action] = converge({ kind: { ...kind, ...traits }, desired }, { repair: true, ...options });
  expect([action.likelyAbsent, action.onlyIf]).toEqual([expected, options.guarded && 'absent']);
});

test('a kind of the same name in another group is no match', () => {
  expect(pairUp([kind], [desired], [{ ...live(), apiVersion: 'example.com/v1' }])).toEqual([{ kind, desired }]);
});
