import { expect, test } from '@jest/globals';
import { lend } from '../../../src/team/budget/lend.js';
import { creatablePods } from '../../../src/team/quota/demand.js';

const pods = (count) => ({ pods: String(count) });
/** It fills its quota of `has`, of which `borrowed` is on loan, and `waiting` pods have no room. */
const asking = (has, borrowed, waiting, offered?) => ({
  allocation: { charged: pods(offered ?? has), borrowed: pods(borrowed), offered: offered && pods(offered) },
  request: {
    used: pods(has),
    limits: pods(has),
    waiting: [{ count: waiting, each: pods(1) }],
    hard: pods(has + waiting + 1),
  },
});

test.each([
  ['all get their pods, and then headroom', 7, [asking(2, 0, 3), asking(2, 0, 3)], [], ['6', '5'], []],
  ['the smallest borrower goes first', 4, [asking(9, 7, 3), asking(3, 1, 3)], [], ['10', '6'], ['pods']],
  ['nobody gets headroom while another waits', 3, [asking(2, 0, 0), asking(2, 0, 9)], [], [undefined, '5'], ['pods']],
  ['an offer stays until it is answered', 9, [asking(2, 0, 5, 3)], [], ['3'], []],
  ['nothing is lent while an own share waits', 9, [asking(2, 0, 3)], ['pods'], [undefined], ['pods']],
])('%s', (_, free, borrowers, awaited, offers, contended) => {
  expect(lend(pods(30), pods(30 - free), borrowers, awaited)).toEqual(contended);
  expect(borrowers.map(({ allocation }) => allocation.offered?.pods)).toEqual(offers);
});

test('only whole pods are lent, and one that cannot be had holds up no other', () => {
  const [gpu, used] = ['requests.example.com/gpu', { pods: '2', 'requests.cpu': '1' }];
  const waiting = [
    { count: 5, each: { pods: '1', [gpu]: '1' } },
    { count: 5, each: { pods: '1', 'requests.cpu': '2' } },
  ];
  const borrower = {
    allocation: { charged: used },
    request: {
      used: { ...used, [gpu]: '0' },
      limits: used,
      waiting,
      hard: { pods: '12', 'requests.cpu': '11', [gpu]: '5' },
    },
  };
  expect(lend({ pods: '20', 'requests.cpu': '6', [gpu]: '0' }, used, [borrower], [])).toEqual(['requests.cpu', gpu]);
  expect(borrower.allocation.offered).toEqual({ pods: '4', 'requests.cpu': '5' });
});

test.each([
  ['below what a grant gives', { used: pods(10), limits: pods(10), hard: pods(13) }, 2],
  ['on a key that was not asked for', { used: pods(10), limits: pods(8), hard: {} }, 9],
  ['of a part of a pod', { used: pods(4), limits: pods(4), hard: pods(5) }, 0.5],
])('no offer is made %s, as the team would decline it', (_, request, free) => {
  const allocation = { charged: pods(4) };
  lend(pods(30), pods(30 - free), [{ allocation, request }], []);
  expect(allocation).toEqual({ charged: pods(4) });
});

const failure = (message) => ({ conditions: [{ type: 'ReplicaFailure', message }] });
const quota = (name) =>
  `pods "a" is forbidden: exceeded quota: ${name}, requested: pods=1, used: pods=2, limited: pods=2`;
test.each([
  ['ReplicaSet', { replicas: 5 }, { replicas: 2, ...failure(quota('team-quota')) }, 3],
  ['ReplicaSet', { replicas: 5 }, failure(quota('other')), 0],
  ['ReplicaSet', { replicas: 5 }, failure('violates PodSecurity'), 0],
  ['StatefulSet', { replicas: 5 }, { replicas: 2, readyReplicas: 2 }, 1],
  ['StatefulSet', { replicas: 5 }, { replicas: 2, readyReplicas: 1 }, 0],
  ['Job', { parallelism: 4, completions: 5 }, { active: 1, succeeded: 3 }, 1],
  ['Job', { parallelism: 4 }, { conditions: [{ type: 'Failed', status: 'True' }] }, 0],
])('a %s with %j and %j waits for room for %i', (kind, spec, status, count) => {
  expect(creatablePods({ apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1', kind, metadata: {}, spec, status })).toBe(
    count,
  );
});
