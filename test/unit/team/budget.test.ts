import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { allocate } from '../../../src/team/budget/allocate.js';
import { shareNotReady } from '../../../src/team/budget/share.js';
import { nextShare } from '../../../src/team/budget/status.js';
import { team } from '../../support/objects.js';

const pods = (count?: number) => (count === undefined ? undefined : { pods: String(count) });
const quota = (spec, status = spec, used?) => ({
  metadata: { resourceVersion: `${spec} ${status} ${used}` },
  spec: { hard: pods(spec) },
  status: { hard: pods(status), used: pods(used) },
});
const account = (name, { wants = undefined, has = undefined, inUse = undefined, serial = 1 }) => ({
  namespace: `team-${name}`,
  team: team(name, { pods: wants ?? has }, { uid: name, creationTimestamp: '2026-01-01T00:00:00Z' }),
  share: { parent: 'p', serial, requested: pods(wants), hard: pods(has) ?? {}, inUse: pods(inUse) },
  seen: true,
});
const granted = ({ namespaces }) =>
  Object.keys(namespaces)
    .filter((name) => namespaces[name].granted)
    .join(' ');

describe('allocate, under a budget of 10 pods', () => {
  const unseen = { ...account('a', { wants: 6 }), share: undefined, seen: false };
  test.each([
    ['the oldest goes first', [account('b', { wants: 6 }), account('a', { wants: 6 })], 'team-a', 6],
    ['one that fits does not wait', [account('a', { wants: 11 }), account('b', { wants: 6 })], 'team-b', 6],
    ['use above a quota is charged', [account('a', { has: 2, inUse: 6 }), account('b', { wants: 5 })], '', 6],
    [
      'a namespace with no team is charged',
      [{ namespace: 'left', quota: quota(6) }, account('b', { wants: 5 })],
      '',
      6,
    ],
    [
      'a quota raised by hand is charged',
      [{ ...account('a', { has: 1 }), quota: quota(6) }, account('b', { wants: 5 })],
      '',
      6,
    ],
    ['room is left for an older team that has not asked yet', [unseen, account('b', { wants: 5 })], '', 0],
    ['what raises nothing is granted above the budget', [account('a', { wants: 12, has: 12 })], 'team-a', 12],
  ])('%s', (_, accounts, names, allocated) => {
    const budget = allocate('p', pods(10), accounts, undefined);
    expect([granted(budget), budget.allocated]).toEqual([names, pods(allocated)]);
  });

  test('a namespace whose quota and team are gone stays charged what it was', () => {
    const before = allocate('p', pods(10), [account('a', { wants: 6 })], undefined);
    expect(allocate('p', pods(10), [{ namespace: 'team-a' }], before).allocated).toEqual(pods(6));
  });
});

test('however stale what each side knows of the other, the quotas never add up to more than the budget', () => {
  const step = fc.record({
    does: fc.constantFrom('ask', 'allocate', 'allocate', 'apply', 'apply', 'report'),
    who: fc.nat(2),
    amount: fc.integer({ min: 1, max: 9 }),
    lag: fc.nat(3),
  });
  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 80 }), (steps) => {
    const teams = ['a', 'b', 'c'].map((name) => ({ versions: [account(name, { wants: 1 })], quota: 0, read: 0 }));
    const budgets = [undefined];
    for (const { does, who, amount, lag } of steps) {
      const one = teams[who];
      const { share, ...rest } = one.versions.at(-1);
      if (does === 'allocate') {
        // A cache lags, and never goes back.
        for (const other of teams) other.read = Math.max(other.read, other.versions.length - 1 - lag);
        budgets.push(
          allocate(
            'p',
            pods(10),
            teams.map(({ versions, read }) => versions[read]),
            budgets.at(-1),
          ),
        );
      } else if (does === 'apply') {
        if (!shareNotReady(rest.team, share, budgets.at(-1 - lag))) one.quota = Number(share.requested.pods);
      } else {
        // A worker that crashed before it reported lowers the quota to what its status holds, or reports it, before it asks anew.
        const asked = does === 'ask' && { serial: share.serial + 1, requested: pods(amount) };
        one.versions.push({ ...rest, share: { ...share, hard: pods(one.quota), ...asked } });
      }
      expect(teams.reduce((sum, { quota }) => sum + quota, 0)).toBeLessThanOrEqual(10);
    }
  });
  fc.assert(property, { seed: 10, numRuns: 300 });
});

describe('a share of 6 pods', () => {
  test.each([
    ['is freed by an exact lowering', 2, [quota(6), quota(6, 2, 1), quota(2, 2, 1)], true, [2]],
    ['keeps the use that any answer showed', 2, [quota(6), quota(6, 2, 5), quota(2, 2, 3)], true, [2, 5]],
    ['stays in use after a lowering that was not exact', 2, [quota(6), quota(2, 2, 0)], false, [2, 6]],
    ['stays while the status allows more', 2, [quota(6), quota(2, 6, 0)], false, [6]],
    ['grows though the raise may have failed', 8, [quota(6)], false, [8]],
  ])('%s', (_, limit, [live, ...answers], exact, [hard, inUse]) => {
    const share = { parent: 'p', serial: 1, hard: pods(6), requested: pods(limit) };
    const next = nextShare(share, { applied: pods(limit), live, answers, exact }, undefined, 0);
    expect([next.hard, next.inUse]).toEqual([pods(hard), pods(inUse)]);
  });

  test('stays while an earlier raise could still land', () => {
    const share = { parent: 'p', serial: 1, hard: pods(6), requested: pods(2) };
    const writes = { applied: pods(2), live: quota(2, 2, 0), answers: [], exact: false };
    expect(nextShare(share, writes, undefined, 0).hard).toEqual(pods(6));
  });

  test.each([
    [undefined, 6],
    [4, 4],
    [2, undefined],
  ])(
    'that was lowered, with a confirmed use of %s, is charged for %s more than its quota allows',
    (confirmed, inUse) => {
      const share = { parent: 'p', serial: 1, hard: pods(2), inUse: pods(6) };
      const writes = { applied: pods(2), live: quota(2, 2, 0), answers: [], exact: false };
      expect(nextShare(share, writes, pods(confirmed), 0).inUse).toEqual(pods(inUse));
    },
  );
});
