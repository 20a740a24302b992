import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Store } from '../../../src/runtime/store.js';

const object = (name, version, group = 'g') => ({
  metadata: { name, uid: name, resourceVersion: String(version) },
  group,
});
const newStore = (more?) =>
  new Store({ kind: {}, transform: (kept) => kept, indexes: ({ group }) => [group], ...more });
/** `meanwhile` happens after the server has made the list, and before the store gets it. */
const list = (store, items, version, meanwhile = () => undefined) =>
  store.list({
    snapshot: async (_, __, take) => (
      meanwhile(),
      { items: items.flatMap((item) => take(item, version) ?? []), resourceVersion: version }
    ),
  });
const versions = (store) =>
  [...store.all()].map(({ metadata }) => `${metadata.name}@${metadata.resourceVersion}`).sort();

test("the watch's echo of our own write is no change", () => {
  const store = newStore();
  const changes = [];
  store.onChange = ({ after }) => changes.push(after);
  store.written(object('a', 5));
  store.observe(object('a', 4), false);
  store.observe(object('a', 5), false);
  expect(changes).toEqual([object('a', 5)]);
});

test('a change says whether a list found it', async () => {
  const store = newStore();
  await list(store, [object('gone', 1), object('a', 2)], '5');
  const changes = [];
  store.onChange = ({ object: { metadata }, listed = false }) => changes.push([metadata.name, listed]);
  await list(store, [object('a', 6, 'other')], '7');
  store.observe(object('a', 8), false);
  store.observe(object('a', 9), true);
  expect(changes).toEqual([
    ['a', true],
    ['gone', true],
    ['a', false],
    ['a', false],
  ]);
});

test('a list yields to what happened while it was read, and to nothing else, as etcd may have been rewound', async () => {
  const store = newStore();
  await list(store, [object('gone', 1), object('a', 2), object('late', 3)], '5');
  await list(store, [object('a', 2), object('late', 3), object('b', 6)], '7', () => {
    store.written(object('a', 9));
    store.observe(object('late', 8), true);
  });
  expect(versions(store)).toEqual(['a@9', 'b@6']);
  await list(store, [object('a', 2), object('b', 6, 'other')], '6');
  expect([versions(store), store.byIndex('other').length, store.version]).toEqual([['a@2', 'b@6'], 1, '6']);
});

test('a list that finds nothing new tells of no change', async () => {
  const [store, changes] = [newStore(), []];
  await list(store, [object('a', 2)], '5');
  store.onChange = (change) => changes.push(change);
  await list(store, [object('a', 2)], '6');
  expect(changes).toEqual([]);
});

test('a namespace gets only its share of a bounded store, and the rest of it is known by name', async () => {
  const store = newStore({ bounded: true });
  const large = (namespace, name, version) => ({
    metadata: { namespace, name, uid: name, resourceVersion: String(version) },
    group: namespace,
    data: 'x'.repeat(600_000),
  });
  const [a, b, c] = [large('greedy', 'a', 1), large('greedy', 'b', 2), large('modest', 'c', 3)];
  for (const each of [a, b, c]) store.observe(each, false);
  expect([versions(store), store.overflowed('greedy'), store.has('greedy/b')]).toEqual([
    ['a@1', 'c@3'],
    ['greedy/b'],
    true,
  ]);
  expect([store.isComplete('greedy'), store.isComplete('modest')]).toEqual([false, true]);
  store.observe(large('greedy', 'a', 4), true);
  await list(store, [b, c], '4');
  expect([versions(store), store.isComplete('greedy')]).toEqual([['b@2', 'c@3'], true]);
});

test('however late or early the answers to writes arrive, the store ends as the server does', () => {
  const change = fc.record({
    name: fc.constantFrom('a', 'b'),
    deleted: fc.boolean(),
    group: fc.constantFrom('x', 'y'),
    answeredAt: fc.nat(12),
  });
  const property = fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
    const [store, server] = [newStore(), new Map()];
    const history = changes.map((each, index) => ({ ...each, version: object(each.name, index + 1, each.group) }));
    history.forEach(({ name, deleted, version }, index) => {
      store.observe(version, deleted);
      if (deleted) server.delete(name);
      else server.set(name, version);
      for (const write of history) if (write.answeredAt === index && !write.deleted) store.written(write.version);
    });
    expect(new Set(store.all())).toEqual(new Set(server.values()));
    expect(new Set(store.byIndex('x'))).toEqual(new Set([...server.values()].filter(({ group }) => group === 'x')));
  });
  fc.assert(property, { seed: 2 });
});

test.each([
  ['9007199254740992', '9007199254740993'],
  ['9', '10'],
  ['18446744073709551614', '18446744073709551615'],
])('the version %s is older than %s', (older, newer) => {
  const store = newStore();
  store.observe(object('a', older), false);
  store.written(object('a', newer));
  store.observe(object('a', older), true);
  expect(versions(store)).toEqual([`a@${newer}`]);
});
