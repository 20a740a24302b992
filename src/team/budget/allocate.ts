/**
 * Allocates a budget among a parent's namespaces.
 *
 * A budget has one decider: the parent's reconcile, whose result is a status write under a resourceVersion. A team
 * asks in `status.share`, and raises its quota only once `status.budget` of the parent has admitted that very request. It
 * is charged less only when its own status says that it holds less, which it writes after its quota is lowered. So
 * the sum holds whatever is stale, and wherever a worker stops.
 */
import { parseQuantity } from '../../api/quantity.js';
import { amountOf, keysAbove, largestOf, type ResourceList, resourcesFor, sumOf } from '../../api/resource-list.js';
import type { Allocation, BudgetStatus, Share, TeamSpace } from '../../api/teamspace.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { entry, filterKeys, nonEmpty } from '../../util/json.js';
import { mergeSpec } from '../model/inherit.js';
import type { Overlay } from '../model/overlay.js';
import { hardLimits } from '../model/spec.js';
import { raiseOf } from '../quota/raises.js';
import { overQuota } from '../quota/usage.js';
import { lend } from './lend.js';

/** One namespace that is charged, or asks to be. */
export interface BudgetMember {
  namespace: string;
  /** Unset for a namespace that has outlived its TeamSpace. */
  team?: TeamSpace;
  /** From the team's status. */
  share?: Share;
  /** Whether that status is about the team's present spec. */
  seen?: boolean;
  quota?: ResourceQuota;
  /** Those on the team's record. */
  overlays?: Overlay[];
  borrowed?: ResourceList;
}

export function requestId({ metadata }: TeamSpace, { serial }: Share): string {
  return `${metadata.uid}/${serial}`;
}

/** Of this team's request that was last decided on, or 0. */
export function serialIn(allocation: Allocation | undefined, { metadata }: TeamSpace): number {
  const [uid, serial] = allocation?.request?.split('/') ?? [];
  return serial && uid === metadata.uid ? Number(serial) : 0;
}

export function allocate(
  parent: string,
  hard: ResourceList,
  members: readonly BudgetMember[],
  before: BudgetStatus | undefined,
): BudgetStatus {
  const keys = Object.keys(hard);
  const rows = members.toSorted(oldestFirst).map((member) => {
    const row = standing(parent, member, entry(before?.namespaces, member.namespace), keys);
    return { ...row, member, allocation: { ...row.allocation, borrowed: member.borrowed } };
  });
  const charges = rows.map(({ allocation }) => allocation.charged);
  let allocated = sumOf(charges, keys);
  // Room is left for an older team that has not asked yet, or the order of reconciles would decide.
  let expected = allocated;
  const awaited = keysAbove(allocated, hard);
  for (const { allocation, held, wanted, request } of rows) {
    if (!wanted) continue;
    const charged = largestOf([allocation.charged, wanted], keys);
    const plus = (total: ResourceList): ResourceList =>
      resourcesFor(keys, (key) => amountOf(total, key) + amountOf(charged, key) - amountOf(allocation.charged, key));
    const lacking = (total: ResourceList): string[] =>
      keysAbove(wanted, held).filter((key) => amountOf(total, key) > amountOf(hard, key));
    const fits = (total: ResourceList): boolean => lacking(total).length === 0;
    const [ifGranted, ifAllAre] = [plus(allocated), plus(expected)];
    if (fits(ifAllAre)) expected = ifAllAre;
    else awaited.push(...lacking(ifAllAre));
    if (request === undefined) continue;
    if (!fits(ifGranted)) allocation.request = request;
    else if (fits(ifAllAre)) {
      Object.assign(allocation, { charged, request, granted: true });
      allocated = ifGranted;
    }
  }
  const borrowers = rows.flatMap(({ allocation, member: { share, team } }) =>
    allocation.granted &&
    share?.loanRequest &&
    team &&
    allocation.request === requestId(team, share) &&
    !isDeleting(team)
      ? [{ allocation, request: share.loanRequest }]
      : [],
  );
  const contended = lend(hard, expected, borrowers, awaited);
  if (borrowers.length > 0)
    allocated = sumOf(
      rows.map(({ allocation }) => allocation.charged),
      keys,
    );
  const loans = members.map(({ borrowed }) => borrowed).filter(Boolean);
  const uses = members.map(({ quota }) => quota?.status?.used);
  const namespaces = Object.fromEntries(rows.map(({ namespace, allocation }) => [namespace, allocation]));
  const lent = loans.length > 0 ? sumOf(loans, keys) : undefined;
  // It matters only to those who borrow.
  const matters = loans.length > 0 || borrowers.length > 0;
  return {
    hard,
    allocated,
    used: sumOf(uses, keys),
    lent,
    contended: matters ? nonEmpty(contended) : undefined,
    namespaces,
  };
}

export function oldestFirst({ team: a }: Pick<BudgetMember, 'team'>, { team: b }: Pick<BudgetMember, 'team'>): number {
  const order = (team?: TeamSpace): string => `${team?.metadata.creationTimestamp} ${team?.metadata.name}`;
  return order(a) < order(b) ? -1 : 1;
}

interface Standing {
  namespace: string;
  allocation: Allocation;
  /** What the team may have without asking. */
  held?: ResourceList;
  /** What is still to be decided. With no `request`, it is a guess at what the team is about to ask. */
  wanted?: ResourceList;
  request?: string;
}

function standing(parent: string, member: BudgetMember, earlier: Allocation | undefined, keys: string[]): Standing {
  const { namespace, team, quota } = member;
  const overlays = member.overlays?.filter(({ charged }) => !charged) ?? [];
  // While any other overlay lasts, its raise and the use within it are not charged.
  const unraised = (amounts: ResourceList | undefined): ResourceList =>
    filterKeys(amounts, (key) => amountOf(amounts, key) > (parseQuantity(raiseOf(overlays, key) ?? '') ?? -1n));
  const base = overlays.length > 0 && team?.status?.applied ? hardLimits(team.status.applied) : undefined;
  const charge = (...amounts: (ResourceList | undefined)[]): ResourceList =>
    largestOf([...amounts, base, unraised(quota?.spec?.hard), unraised(quota?.status?.used)], keys);
  const ownLimits = ({ spec }: TeamSpace): ResourceList =>
    filterKeys(spec && hardLimits(mergeSpec(spec)), (key) => keys.includes(key));
  const guess = team && !member.seen && !isDeleting(team) ? ownLimits(team) : undefined;
  const share = member.share?.parent === parent ? member.share : undefined;
  if (!team || !share) {
    const charged = charge(earlier?.charged, team?.status?.namespaceUID ? unraised(team.status.hard) : undefined);
    return { namespace, allocation: { charged }, held: charged, wanted: guess };
  }
  const request = requestId(team, share);
  // What is known of the team is older than the last decision.
  if (earlier && serialIn(earlier, team) > share.serial) return { namespace, allocation: earlier };
  if (earlier?.granted && earlier.request === request) {
    const charged = charge(share.hard, share.inUse, share.requested, earlier.offered);
    return { namespace, allocation: { ...earlier, charged }, held: charged, wanted: guess };
  }
  const allocation = { charged: charge(share.hard, share.inUse) };
  if (!share.requested || isDeleting(team))
    return { namespace, allocation: { ...allocation, request }, held: share.hard, wanted: guess };
  return { namespace, allocation, held: share.hard, wanted: share.requested, request };
}

/** `pods 30/20` for each key on which more is charged than the budget has. */
export function overBudget(budget: BudgetStatus | undefined): string[] {
  return overQuota(budget?.hard, budget?.allocated);
}
