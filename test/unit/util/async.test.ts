import { getEventListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { childAbort, Notifier } from '../../../src/util/async.js';

/** What is held weakly is kept until the end of the turn that made it. */
async function collectGarbage() {
  setFlagsFromString('--expose-gc');
  await nextTurn();
  runInNewContext('gc')();
  await nextTurn();
}

const listenersOf = ({ signal }) => getEventListeners(signal, 'abort').length;

test.each([
  ['later', (parent, make) => [make(), parent.abort('why')][0]],
  ['already', (parent, make) => [parent.abort('why'), make()][1]],
])('a child aborts with the reason of a parent that aborts %s, and lets go of the others', (_, arrange) => {
  const [first, parent, last] = [childAbort(), childAbort(), childAbort()];
  const child = arrange(parent, () => childAbort(first.signal, parent.signal, last.signal));
  expect(child.signal.reason).toBe('why');
  expect([first, parent, last].map(listenersOf)).toEqual([0, 0, 0]);
});

test('children that outlived a garbage collection leave nothing on their parent', async () => {
  const parent = childAbort();
  const children = Array.from({ length: 20 }, () => childAbort(parent.signal));
  await collectGarbage();
  for (const child of children) child.abort();
  expect(listenersOf(parent)).toBe(0);
});

test('waits that outlived a garbage collection leave nothing on their signal', async () => {
  const [parent, notifier] = [childAbort(), new Notifier()];
  let done = false;
  const waits = [Infinity, 60_000, Infinity].map((ms) => notifier.until(() => done, parent.signal, ms));
  await collectGarbage();
  done = true;
  notifier.notify();
  await Promise.all(waits);
  expect(listenersOf(parent)).toBe(0);
});
