/** How large a loan a team needs: what it keeps, and what more it asks for. */
import { isGiven } from '../../api/installation.js';
import { milli, roundUpTo } from '../../api/quantity.js';
import {
  amountOf,
  canonicalResources,
  inWholeUnits,
  isBytes,
  keysAbove,
  larger,
  largestOf,
  type ResourceList,
  resourcesFor,
  smaller,
} from '../../api/resource-list.js';
import type { Loan, LoanRequest, Share, WaitingPods } from '../../api/teamspace.js';
import { soonest } from '../../apply/status.js';
import { entry, sameJson } from '../../util/json.js';
import type { TeamInputs } from '../model/inputs.js';
import type { OverlayBasis } from '../model/overlay.js';
import { hardLimits } from '../model/spec.js';
import { fitPods, isPodKey } from '../quota/demand.js';
import { highestUse, stillHigher } from '../quota/history.js';
import { isAsleep, withRaises } from '../quota/raises.js';

/** Long enough for a drain or a `Recreate`. */
const IDLE_MS = 120_000;
const CONTENDED_IDLE_MS = 30_000;
/** Use is noted at most this often. */
const NOTE_EVERY_MS = 2000;
const ONE = 1000n;

/** What a team's loan is worked out from. `most` has the keys that it may borrow on now, and the other lists have those too. */
interface Terms {
  most: ResourceList;
  /** The quota with no loan, on all its keys. */
  floor: ResourceList;
  used: ResourceList;
  /** What one more pod or object takes, going by those that are there. */
  unit: ResourceList;
}

export function termsOf(
  { team, options }: Pick<TeamInputs, 'team' | 'options'>,
  { spec, share, quota, earlier }: OverlayBasis,
): Terms | undefined {
  if (!spec?.burst || !share) return undefined;
  const floor = withRaises(hardLimits(spec), earlier).hard;
  const declared = canonicalResources(spec.burst);
  const burst = resourcesFor(Object.keys(declared), (key) => inWholeUnits(key, amountOf(declared, key)));
  // The CRD lets a stored value stay when the option is lowered.
  if (isGiven(options, 'maxPods') && amountOf(burst, 'pods') > milli(options.maxPods))
    burst.pods = String(options.maxPods);
  const keys = keysAbove(burst, floor).filter(
    (key) => entry(share.hard, key) !== undefined && !(isAsleep(floor) && isPodKey(key)),
  );
  const used = { ...team.status?.loan?.used, ...quota?.status?.used };
  const pods = amountOf(used, 'pods');
  const unitOf = (key: string): bigint => {
    if (!isPodKey(key)) return /storage$/.test(key) ? 0n : ONE;
    return key.endsWith('pods') ? ONE : pods > 0n ? roundUp(key, (amountOf(used, key) * ONE) / pods) : 0n;
  };
  return { most: largestOf([burst], keys), floor, used, unit: resourcesFor(keys, unitOf) };
}

/** To an amount that reads well, and that Kubernetes takes. */
function roundUp(key: string, amount: bigint): bigint {
  return roundUpTo(/cpu$/.test(key) ? 1n : isBytes(key) ? milli('1Mi') : ONE, amount);
}

/** Whether there is no room for one more. A pod that is refused at once leaves no trace, so headroom has to come first. */
function isTight({ unit }: Terms, key: string, used: ResourceList, limits: ResourceList): boolean {
  return amountOf(used, key) > 0n && amountOf(used, key) + larger(1n, amountOf(unit, key)) > amountOf(limits, key);
}

function withHeadroom({ most, unit }: Terms, key: string, used: ResourceList): bigint {
  const headroom = larger(amountOf(unit, key), roundUp(key, amountOf(used, key) / 4n));
  return smaller(amountOf(most, key), amountOf(used, key) + headroom);
}

/** The loan that it has, as far as it still may have it. */
export function wholeLoan({ most, floor }: Terms, loan: Loan | undefined, share: Share): ResourceList {
  return resourcesFor(Object.keys(most), (key) => {
    const level = [loan?.hard, share.hard, most].map((list) => amountOf(list, key)).reduce(smaller);
    return level > amountOf(floor, key) ? level : undefined;
  });
}

/** What stays of the loan that it has: what was in use within the idle time, with headroom unless someone waits. */
export function keptLoan(
  terms: Terms,
  loan: Loan | undefined,
  share: Share,
  contended: readonly string[],
  now: number,
): ResourceList {
  const [{ floor, used }, whole] = [terms, wholeLoan(terms, loan, share)];
  return resourcesFor(Object.keys(whole), (key) => {
    const isWanted = contended.includes(key);
    const peak = highestUse(
      loan?.earlier,
      largestOf([used, loan?.used], [key]),
      now - (isWanted ? CONTENDED_IDLE_MS : IDLE_MS),
    );
    const needed = isWanted ? amountOf(peak, key) : withHeadroom(terms, key, peak);
    const level = smaller(amountOf(whole, key), needed);
    return level > amountOf(floor, key) && isTight(terms, key, peak, floor) ? level : undefined;
  });
}

/** What it lacks with this loan. `total` is its use once the pods that wait have come. */
export function requestWith(
  terms: Terms,
  loan: ResourceList,
  waiting: WaitingPods[],
): { request?: LoanRequest; total: ResourceList } {
  const { most, floor, used } = terms;
  const [keys, limits] = [Object.keys(most), { ...floor, ...loan }];
  const { fitting, total } = fitPods(waiting, used, { ...floor, ...most });
  const lacking = keysAbove(most, limits).filter((key) => isTight(terms, key, total, limits));
  if (lacking.length === 0) return { total };
  const pods = fitting.map(({ count, each }) => ({ count, each: largestOf([each], keys) }));
  const request = {
    used: largestOf([used], keys),
    limits: largestOf([limits], keys),
    waiting: fitPods(fitting, used, limits).short.length > 0 ? pods : undefined,
    hard: resourcesFor(lacking, (key) => withHeadroom(terms, key, total)),
  };
  return { request, total };
}

/** `expected` is the use that a new loan was taken for. It counts as use that ends now, which gives the pods time to come. */
export function notedUse(
  before: Loan | undefined,
  used: ResourceList,
  expected: ResourceList | undefined,
  now: number,
): Omit<Loan, 'hard'> {
  if (before && !expected && (sameJson(before.used, used) || now - Date.parse(before.since) < NOTE_EVERY_MS))
    return before;
  const since = new Date(now).toISOString();
  const ended = { used: largestOf([before?.used, expected], Object.keys(used)), until: since };
  return { used, since, earlier: stillHigher([...(before?.earlier ?? []), ended], used, now - IDLE_MS) };
}

/** Whether pods may lack room under these limits, which only the workloads can tell. */
export function mayLackRoom(terms: Terms, limits: ResourceList, refused: readonly ResourceList[]): boolean {
  const { most, used } = terms;
  const wouldRefuse = (key: string, each: ResourceList): boolean =>
    amountOf(used, key) + amountOf(each, key) > amountOf(limits, key);
  return keysAbove(most, limits).some(
    (key) => isTight(terms, key, used, limits) || refused.some((each) => wouldRefuse(key, each)),
  );
}

/** When more of it falls idle, or its use is to be noted. */
export function loanChangesInMs(loan: Loan, used: ResourceList, isContended: boolean, now: number): number | undefined {
  const idleInMs = (loan.earlier ?? []).flatMap(({ until }) =>
    [IDLE_MS, ...(isContended ? [CONTENDED_IDLE_MS] : [])].map((idleMs) => Date.parse(until) + idleMs - now),
  );
  return soonest(
    ...idleInMs.filter((ms) => ms > 0),
    !sameJson(loan.used, used) && Date.parse(loan.since) + NOTE_EVERY_MS - now,
  );
}
