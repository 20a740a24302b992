import { afterEach, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { Controller } from '../../../src/runtime/controller.js';
import { WorkQueue } from '../../../src/runtime/queue.js';
import { RepairRateLimiter } from '../../../src/runtime/rate-limiter.js';

beforeEach(() => void jest.useFakeTimers({ doNotFake: ['queueMicrotask'] }));
afterEach(() => void jest.useRealTimers());
const advance = (ms: number) => jest.advanceTimersByTimeAsync(ms);
const work = (ms = 10) => new Promise((resolve) => setTimeout(resolve, ms));

function queueOf(limits = { event: 1, access: 1, bulk: 1, pass: 1 }, duration = () => 10) {
  const runs = [];
  const queue = new WorkQueue(
    async ({ key, resync, urgentOnly }) =>
      void (runs.push(key + (resync ? '!' : urgentOnly ? '?' : '')), await work(duration(key))),
    limits,
  );
  return { queue, runs };
}

describe('the queue', () => {
  test('starts two keys in a turn of the event loop, though no run waits for anything', async () => {
    jest.useRealTimers();
    let runs = 0;
    const queue = new WorkQueue(async () => void runs++, { event: 4, access: 4, bulk: 4, pass: 4 });
    for (let key = 0; key < 400; key++) queue.add(String(key), 'bulk');
    const perTurn = [];
    for (let before = 0; runs < 400; before = runs) {
      await new Promise((resolve) => setImmediate(resolve));
      perTurn.push(runs - before);
    }
    // The first count has the dispatch of `add` too.
    expect(Math.max(...perTurn.slice(2))).toBe(2);
  });

  test('starts no more however many keys are added in one turn, but keeps no event waiting', async () => {
    jest.useRealTimers();
    const runs = [];
    const limits = { event: 8, access: 4, bulk: 4, large: 4, pass: 4 };
    const queue = new WorkQueue(async ({ key }) => void runs.push(key), limits);
    const letRunsEnd = () => new Promise((resolve) => process.nextTick(resolve));
    for (let key = 0; key < 100; key++) {
      queue.add(String(key), 'bulk');
      await letRunsEnd();
    }
    queue.add('repair', 'event');
    await letRunsEnd();
    expect(runs).toEqual(['0', '1', 'repair']);
    while (queue.busy) await new Promise((resolve) => setImmediate(resolve));
    expect(runs).toHaveLength(101);
  });

  test("takes access away in the free slots at once, while one tenant's events fill its own", async () => {
    const runs = [];
    const limits = { event: 12, access: 10, bulk: 8, large: 2, pass: 1 };
    const queue = new WorkQueue(async ({ key }) => void (runs.push(key), await work()), limits);
    for (let key = 0; key < 100; key++) queue.add(`noisy/${key}`, 'event');
    for (const key of 'abcdefgh') queue.add(key, 'access');
    await Promise.resolve();
    expect(runs).toEqual(['noisy/0', 'noisy/1', 'noisy/2', 'noisy/3', ...'abcdef']);
  });

  test.each(['bulk', 'startup'])("lets a new leader's comparison and a backlog take turns, %s first", async (first) => {
    const { queue, runs } = queueOf({ event: 1, access: 1, bulk: 1, startup: 1, large: 1, pass: 1 });
    const second = first === 'bulk' ? 'startup' : 'bulk';
    for (const key of 'abcde') queue.add(key, first);
    await advance(5);
    for (const key of '12') queue.add(key, second);
    await advance(100);
    expect(runs.join('')).toBe('a1b2cde');
  });

  test('runs a key that has work once, and ahead of its place in the comparison', async () => {
    const { queue, runs } = queueOf({ event: 1, access: 1, bulk: 1, startup: 1, large: 1, pass: 1 });
    for (const key of 'abcde') queue.add(key, 'startup');
    await advance(5);
    queue.add('e', 'bulk');
    queue.add('e', 'startup');
    await advance(100);
    expect(runs.join('')).toBe('aebcd');
  });

  test('lets a small key go ahead of large ones, which take few slots, unless an event is about one', async () => {
    const runs = [];
    const limits = { event: 3, access: 3, bulk: 2, large: 1, pass: 1 };
    const queue = new WorkQueue(
      async ({ key }) => void (runs.push(key), await work(100)),
      limits,
      undefined,
      (key) => key.startsWith('large'),
    );
    for (const key of ['large-1', 'large-2', 'large-3']) queue.add(key, 'bulk');
    await advance(10);
    queue.add('small', 'bulk');
    await advance(10);
    queue.add('large-3', 'event');
    await advance(10);
    expect(runs).toEqual(['large-1', 'small', 'large-3']);
    await advance(300);
    expect(runs.slice(3)).toEqual(['large-2']);
  });

  test('holds a key once, at its highest priority, and lets an event go ahead of its own part of a pass', async () => {
    const { queue, runs } = queueOf();
    for (const key of ['a', 'b', 'c']) queue.add(key, 'pass', true);
    queue.add('d', 'bulk');
    queue.add('c', 'event');
    queue.add('c', 'pass');
    await advance(100);
    expect(runs).toEqual(['c', 'd', 'a!', 'b!', 'c!']);
  });

  test('never runs a key twice at once, and keeps an add that came during its run', async () => {
    const { queue, runs } = queueOf({ event: 9, bulk: 9, pass: 9 });
    queue.add('a', 'event');
    await advance(1);
    queue.add('a', 'event');
    queue.add('a', 'event');
    await advance(1);
    expect(runs).toEqual(['a']);
    await advance(100);
    expect(runs).toEqual(['a', 'a']);
  });

  test('keeps room for an event while bulk work fills its own share', async () => {
    const { queue, runs } = queueOf({ event: 3, bulk: 2, pass: 1 });
    for (const key of ['a', 'b', 'c']) queue.add(key, 'bulk');
    await advance(1);
    queue.add('repair', 'event');
    await advance(1);
    expect(runs).toEqual(['a', 'b', 'repair']);
  });

  test('lets tenants take turns, however many keys one has', async () => {
    const { queue, runs } = queueOf();
    for (const key of ['a/1', 'a/2', 'a/3', 'b/1', 'c/1', 'b/2']) queue.add(key, 'event');
    await advance(100);
    expect(runs).toEqual(['a/1', 'b/1', 'c/1', 'a/2', 'b/2', 'a/3']);
  });

  test('gives one tenant only a few of the slots', async () => {
    const { queue, runs } = queueOf({ event: 9 }, () => 60_000);
    for (let key = 0; key < 20; key++) queue.add(`a/${key}`, 'event');
    await advance(5000);
    expect(runs).toHaveLength(4);
  });

  test('takes the slot from a key that hangs, and bounds how many may', async () => {
    const { queue, runs } = queueOf(undefined, (key) => (key.startsWith('hangs') ? 60_000 : 10));
    for (let key = 0; key < 20; key++) queue.add(`hangs-${key}`, 'bulk');
    await advance(20_000);
    expect(runs).toHaveLength(5);
    queue.add('healthy', 'event');
    await advance(1);
    expect(runs.at(-1)).toBe('healthy');
  });

  test.each([
    ['bulk', 1],
    ['startup', 1],
    ['large', 5],
    ['pass', 5],
    ['access', 5],
    ['event', 5],
  ])('of long runs at priority %s whose writes are answered, starts %d for one slot', async (priority, started) => {
    const { queue, runs } = queueOf({ event: 1, access: 1, bulk: 1, startup: 1, large: 1, pass: 1 }, () => 60_000);
    const keys = [...'abcdefgh'];
    for (const key of keys) queue.add(key, priority);
    for (let write = 0; write < 20; write++) {
      await advance(900);
      for (const key of keys) queue.progress(key);
    }
    expect(runs).toHaveLength(started);
  });

  test('counts the long runs of a backlog against the comparison too', async () => {
    const { queue, runs } = queueOf({ event: 1, access: 1, bulk: 1, startup: 1, large: 1, pass: 1 }, () => 60_000);
    queue.add('a', 'bulk');
    queue.add('b', 'startup');
    for (let write = 0; write < 5; write++) {
      await advance(900);
      queue.progress('a');
    }
    expect(runs).toEqual(['a']);
  });

  test.each(['event', 'access', 'large', 'pass'])(
    'starts a key at priority %s at once, though bulk runs that had piled up are answered again',
    async (priority) => {
      const { queue, runs } = queueOf({ event: 3, access: 2, bulk: 1, large: 1, pass: 1 }, () => 60_000);
      const keys = [...'abcdefgh'];
      for (const key of keys) queue.add(key, 'bulk');
      await advance(10_000);
      for (const key of keys) queue.progress(key);
      queue.add('other', priority);
      await advance(1);
      expect(runs.map((run) => run.replace('?', ''))).toEqual([...'abcde', 'other']);
    },
  );

  test('takes the slot from a key that hangs after some writes, though an older one goes on', async () => {
    const { queue, runs } = queueOf({ event: 2, access: 2, bulk: 2, large: 2, pass: 2 }, () => 60_000);
    for (const key of ['writes', 'hangs', 'next']) queue.add(key, 'bulk');
    await advance(500);
    for (const key of ['writes', 'hangs']) queue.progress(key);
    await advance(400);
    queue.progress('writes');
    await advance(590);
    expect(runs).toEqual(['writes', 'hangs']);
    await advance(20);
    expect(runs).toEqual(['writes', 'hangs', 'next']);
  });

  test('takes access away in every key before it does the rest of any', async () => {
    const { queue, runs } = queueOf();
    queue.add('waiting', 'bulk');
    for (const key of ['a', 'b']) queue.add(key, 'access');
    await advance(100);
    expect(runs).toEqual(['a?', 'b?', 'waiting', 'a', 'b']);
  });

  test('does not fire a wait of years at once', async () => {
    const { queue, runs } = queueOf();
    queue.addAfter('a', 1e11, 'bulk');
    await advance(86_400_000);
    expect(runs).toEqual([]);
  });

  test('finishes what is running when it is closed, and starts nothing more', async () => {
    const { queue, runs } = queueOf();
    for (const key of ['a', 'b']) queue.add(key, 'event');
    await advance(1);
    await Promise.all([queue.close(), advance(100)]);
    expect([runs, queue.oldest]).toEqual([['a'], undefined]);
  });
});

describe('the controller', () => {
  function controllerOf(result) {
    const times = [];
    const controller = new Controller(
      async () => (times.push(performance.now()), await work(), { written: new Set(['7']), ...result }),
    );
    return { controller, times };
  }
  const request = { key: 'a', priority: 'event' };

  test.each([
    ['outage', 60_000],
    ['refusal', 8000],
  ])('backs off from an %s up to %d ms, and an event cuts that short', async (failure, cap) => {
    const { controller, times } = controllerOf({ failure });
    controller.enqueue(request);
    await advance(600_000);
    const gaps = times.slice(1).map((time, index) => time - times[index] - 10);
    expect(gaps[0]).toBeLessThanOrEqual(200);
    expect(gaps.at(-1)).toBeGreaterThanOrEqual(cap * 0.79);
    expect(Math.max(...gaps)).toBeLessThanOrEqual(cap);
    const before = times.length;
    controller.enqueue(request);
    await advance(20);
    expect(times.length).toBeGreaterThan(before);
  });

  test('spaces the retries of many keys', async () => {
    const { controller, times } = controllerOf({ failure: 'refusal' });
    for (let key = 0; key < 2000; key++) controller.enqueue({ key: String(key), priority: 'bulk' });
    await advance(30_000);
    expect(times.length - 2000).toBeLessThanOrEqual(30 * 25);
  });

  test.each([
    ['7', 1],
    ['8', 2],
  ])('having written version 7, a change to version %s makes %d runs', async (version, runs) => {
    const { controller, times } = controllerOf({});
    controller.enqueue(request);
    await advance(1);
    controller.enqueue(request, version);
    await advance(100);
    expect(times).toHaveLength(runs);
  });

  describe('a request that can be undone', () => {
    const deletion = { ...request, rateLimited: true, undo: 'undo' };

    test.each([
      ['nothing else has happened', {}, () => undefined, ['undo', 'whole']],
      ['a pass is waiting', {}, ({ queue }) => queue.add('a', 'pass', true), ['undo', 'whole', 'whole']],
      ['a reconcile is due tomorrow', { requeueAfterMs: 86_400_000 }, () => undefined, ['undo', 'whole']],
      ['the last reconcile left something', { unsettled: true }, () => undefined, ['whole']],
      ['the last reconcile failed', { failure: 'outage' }, () => undefined, ['whole']],
      ['another request is waiting', {}, (one) => void one.enqueue({ key: 'a', priority: 'bulk' }), ['whole']],
      ['another request is delayed', {}, (one) => void one.enqueue({ ...request, delayMs: 50 }), ['whole']],
      ['a reconcile is running', {}, (one) => (one.enqueue(request), advance(1)), ['whole', 'whole']],
      ['another deletion came first', {}, (one) => void one.enqueue(deletion, '8'), ['whole']],
    ])('when %s', async (_, result, meanwhile, expected) => {
      const runs = [];
      const controller = new Controller(
        async ({ undo = 'whole' }) => (runs.push(undo), await work(), { written: new Set(), ...result }),
      );
      controller.enqueue(request);
      await advance(20);
      // Awaiting nothing would let the queue start what is waiting.
      const pending = meanwhile(controller);
      if (pending) await pending;
      controller.enqueue(deletion, '9');
      await advance(100);
      expect(runs.slice(1)).toEqual(expected);
    });

    test('is not undone in a fight', async () => {
      const runs = [];
      const repair = { what: 'quota', onFight: () => runs.push('fight') };
      const controller = new Controller(
        async ({ undo = 'whole' }) => (runs.push(undo), { written: new Set(), repair: undo === 'undo' && repair }),
      );
      while (!runs.includes('fight') && runs.length < 100) await (controller.enqueue(deletion), advance(10));
      runs.length = 0;
      controller.enqueue(deletion);
      await advance(10_000);
      expect(runs).toEqual(['whole']);
    });
  });

  test("one tenant's failures do not put off another's retry", async () => {
    const runs = [];
    const fail = async ({ key }) => (runs.push(key), { written: new Set(), failure: 'refusal' });
    const controller = new Controller(fail, { of: (key) => key[0], running: 4 });
    for (let key = 0; key < 1500; key++) controller.enqueue({ key: `a${key}`, priority: 'bulk' });
    await advance(1000);
    controller.enqueue({ key: 'b', priority: 'event' });
    await advance(300);
    expect(runs.filter((key) => key === 'b')).toHaveLength(2);
  });

  test('a change of access cuts short a reconcile that hangs, and then runs', async () => {
    const signals = [];
    const hang = (_, signal) =>
      new Promise(
        (resolve) => signals.push(signal) && signal.addEventListener('abort', () => resolve({ written: new Set() })),
      );
    const controller = new Controller(hang);
    controller.enqueue(request);
    await advance(1);
    controller.enqueue({ ...request, interrupts: true }, '9');
    await advance(900);
    expect(signals.map(({ aborted }) => aborted)).toEqual([false]);
    await advance(200);
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  });

  test('aborts a reconcile at its deadline', async () => {
    let signal;
    new Controller((_, given) => ((signal = given), new Promise(() => undefined))).enqueue(request);
    await advance(29_000);
    expect(signal.aborted).toBe(false);
    await advance(2000);
    expect(signal.aborted).toBe(true);
  });
});

test('the limiter slows one key in a fight, announces that once, and forgets', async () => {
  const limiter = new RepairRateLimiter();
  const announced = Array.from({ length: 30 }, () => limiter.record('a', 'pods'));
  expect([announced.indexOf(true), announced.lastIndexOf(true)]).toEqual([10, 10]);
  expect([limiter.delayMs('a'), limiter.delayMs('b')]).toEqual([8000, 0]);
  await advance(70_000);
  limiter.record('a', 'pods');
  expect(limiter.delayMs('a')).toBe(0);
});

test('the limiter lets many different repairs through', () => {
  const limiter = new RepairRateLimiter();
  expect(Array.from({ length: 30 }, (_, field) => limiter.record('a', String(field)))).not.toContain(true);
});
