/** A parent's side of loans: it offers what no share holds. `loan.ts` has the protocol. */
import {
  amountOf,
  inWholeUnits,
  keysAbove,
  larger,
  largestOf,
  type ResourceList,
  resourcesFor,
  smaller,
  sumOf,
} from '../../api/resource-list.js';
import type { Allocation, LoanRequest } from '../../api/teamspace.js';
import { entry, filterKeys } from '../../util/json.js';
import { fitPods } from '../quota/demand.js';

export interface Borrower {
  /** Its offer is written here. */
  allocation: Allocation;
  request: LoanRequest;
}

/**
 * `promised` is what the budget has to keep for others. `awaited` are the keys that an own share waits for, and while there is
 * one, nothing is lent. It gives the keys that anyone waits for.
 */
export function lend(
  hard: ResourceList,
  promised: ResourceList,
  borrowers: readonly Borrower[],
  awaited: readonly string[],
): string[] {
  if (awaited.length > 0) return [...new Set(awaited)].sort();
  const keys = Object.keys(hard);
  const contended = new Set<string>();
  let free = resourcesFor(keys, (key) => larger(0n, amountOf(hard, key) - amountOf(promised, key)));
  const size = ({ allocation }: Borrower): number =>
    Math.max(...keys.map((key) => Number(amountOf(allocation.borrowed, key)) / (Number(amountOf(hard, key)) || 1)));
  const inTurn = borrowers.toSorted((a, b) => size(a) - size(b));
  // An offer stays as it is until the team has answered it.
  const open = new Set(borrowers.filter(({ allocation }) => !allocation.offered));
  const available = ({ allocation, request }: Borrower): ResourceList =>
    sumOf(
      [allocation.charged, free],
      keys.filter((key) => entry(request.used, key) !== undefined),
    );
  const offer = (borrower: Borrower, wanted: ResourceList): void => {
    const [{ allocation, request }, most] = [borrower, available(borrower)];
    const level = resourcesFor(Object.keys(most), (key) =>
      inWholeUnits(key, smaller(amountOf(wanted, key), amountOf(most, key))),
    );
    // An offer that the team would decline would be made again at once.
    const raised = keysAbove(level, request.limits).filter((key) => entry(request.hard, key) !== undefined);
    if (raised.length === 0 || !open.has(borrower)) return;
    const offered = largestOf(
      [allocation.offered, level],
      [...new Set([...Object.keys(allocation.offered ?? {}), ...raised])],
    );
    const charged = largestOf([allocation.charged, offered], keys);
    free = resourcesFor(
      keys,
      (key) => amountOf(free, key) + amountOf(allocation.charged, key) - amountOf(charged, key),
    );
    Object.assign(allocation, { offered, charged });
  };

  // Whole pods only, so that nobody holds a part of one that another could use.
  const served = inTurn.filter((borrower) => {
    const { total, short } = fitPods(borrower.request.waiting ?? [], borrower.request.used, available(borrower));
    offer(borrower, total);
    for (const key of short) contended.add(key);
    return short.length === 0;
  });
  // Headroom for pods that cannot come would fall idle, and be lent again.
  for (const borrower of served)
    offer(
      borrower,
      filterKeys(borrower.request.hard, (key) => !contended.has(key)),
    );
  return [...contended].sort();
}
