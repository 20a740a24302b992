import { expect, test } from '@jest/globals';
import { FINALIZER } from '../../../src/api/names.js';
import { nextToFinalize } from '../../../src/installation/remove-crd.js';

const live = (name, parent?) => ({ metadata: { name, finalizers: [FINALIZER] }, spec: { parent } });
const deleting = (name, parent?, finalizers = [FINALIZER]) => ({
  metadata: { name, finalizers, deletionTimestamp: '2026-01-01T00:00:00Z' },
  spec: { parent },
});

test.each([
  ['no parent while its child is not yet marked', [deleting('p'), live('a', 'p')], []],
  ['the children that are marked', [deleting('p'), deleting('a', 'p'), live('b', 'p')], ['a']],
  ['the parent once its children are gone', [deleting('p'), live('q')], ['p']],
  ['the parent of a child that only others hold', [deleting('p'), deleting('a', 'p', ['example.com/x'])], ['p']],
])('uninstall finalizes %s', (_, remaining, names) => {
  expect(nextToFinalize(remaining).map(({ metadata }) => metadata.name)).toEqual(names);
});
