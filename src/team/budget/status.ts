/** The parts of a status that concern a budget: the team's own share, and a parent's allocation. */
import { amountOf, keysAbove, largestOf, type ResourceList, resourcesFor } from '../../api/resource-list.js';
import type { BudgetStatus, Share } from '../../api/teamspace.js';
import { type Readiness, soonest } from '../../apply/status.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { entry, filterKeys, nonEmpty, sameJson } from '../../util/json.js';
import type { TeamInputs } from '../model/inputs.js';
import type { StatusPart } from '../model/spec.js';
import { awakeLimits } from '../quota/raises.js';
import { allocate, type BudgetMember, overBudget } from './allocate.js';
import { AWAITING_BUDGET, OVER_BUDGET } from './share.js';

/** By then the quota controller's cache has what was admitted before the quota was lowered. */
export const RECOUNT_MS = 2000;
/** No watch tells when pods go that Kubernetes has stopped counting. */
const USE_REQUEUE_MS = 3000;

/** The keys on which Kubernetes counts less than the team is charged for. */
export function keysToConfirm(inUse: ResourceList | undefined, quota: ResourceQuota | undefined): string[] {
  return keysAbove(inUse, quota?.status?.used).filter((key) => entry(quota?.status?.used, key) !== undefined);
}

interface QuotaWrites {
  /** The limits that the plan set out to apply. Unset if it applied nothing. */
  applied?: ResourceList;
  /** The same, with the raises that are not charged. */
  raised?: ResourceList;
  /** The quota as it was read, and each answer to a write of it. */
  live?: ResourceQuota;
  answers: ResourceQuota[];
  /** Whether the first of those writes lowered the status. */
  exact: boolean;
}

/** The share after the plan's writes. It shrinks only by what is certainly neither allowed nor in use. */
export function nextShare(
  share: Share,
  { applied, raised, live, answers, exact }: QuotaWrites,
  confirmedUse: ResourceList | undefined,
  now: number,
): Share {
  const quota = answers.at(-1) ?? live;
  // On a suspended team nothing is applied, and a quota that was lowered before still frees its share.
  const limits =
    applied ?? filterKeys(awakeLimits(live), (key) => keysAbove(share.hard, awakeLimits(live)).includes(key));
  // Past the version that was read, no earlier write can land on the quota any more.
  const fenced = !live || quota?.metadata.resourceVersion !== live.metadata.resourceVersion;
  const keys = Object.keys({ ...share.hard, ...share.requested });
  const isEnforced = (key: string): boolean =>
    [quota?.spec?.hard, quota?.status?.hard].every(
      (hard) => entry(hard, key) !== undefined && amountOf(hard, key) <= amountOf(raised ?? limits, key),
    );
  const lowered = keysAbove(share.hard, limits).filter(
    (key) => fenced && entry(limits, key) !== undefined && isEnforced(key),
  );
  // A raise counts even if its write failed, since it may have happened all the same.
  const takes = (key: string): boolean => lowered.includes(key) || amountOf(limits, key) >= amountOf(share.hard, key);
  const hard = resourcesFor(keys, (key) => (takes(key) ? entry(limits, key) : undefined) ?? entry(share.hard, key));
  const useWhenLowered = (key: string): (ResourceList | undefined)[] =>
    (exact ? answers.slice(live ? 0 : 1) : [undefined]).map((answer) =>
      entry(answer?.status?.used, key) ? answer?.status?.used : share.hard,
    );
  const uses = (key: string): (ResourceList | undefined)[] => [
    entry(confirmedUse, key) === undefined ? share.inUse : confirmedUse,
    ...(lowered.includes(key) ? useWhenLowered(key) : []),
  ];
  const use = resourcesFor(keys, (key) => largestOf(uses(key), [key])[key]);
  const inUse = nonEmpty(filterKeys(use, (key) => amountOf(use, key) > amountOf(hard, key)));
  const loweredAt = inUse && (lowered.length > 0 ? new Date(now).toISOString() : share.loweredAt);
  return { ...share, hard, inUse, loweredAt };
}

export interface BudgetInputs extends TeamInputs {
  /** Read only for a team that has a budget. */
  budgetMembers?: Read<BudgetMember[]>;
  /** Use that is certain, on the keys on which a lowered quota is still charged for more. */
  confirmedUse?: ResourceList;
}

/** `own` is the team as this reconcile leaves it. A change of use alone waits for `usageDueInMs`. */
export function budgetStatus(
  inputs: BudgetInputs,
  own: Pick<BudgetMember, 'share' | 'quota' | 'overlays' | 'borrowed'>,
  { reason }: Readiness,
  usageDueInMs: number,
): StatusPart {
  const [before, fresh] = [inputs.team.status?.budget, nextBudget(inputs, own)];
  // Use changes with every pod, and is no reason of its own for a write.
  const onlyUse = before && fresh && usageDueInMs > 0 && sameJson({ ...fresh, used: before.used }, before);
  const budget = onlyUse ? before : fresh;
  const asks =
    [AWAITING_BUDGET, OVER_BUDGET].includes(reason) || (own.share?.loanRequest ?? own.borrowed) !== undefined;
  const decidedOnItself = asks && !sameJson(budget, before);
  const over = overBudget(budget);
  const message = `More is charged than the budget has: ${over.join(', ')}. Nothing shrinks or is evicted, but nothing is raised there. Lower a share, or raise the budget.`;
  return {
    status: { share: own.share, budget },
    conditions: over.length > 0 ? [{ type: 'BudgetExceeded', reason: 'ChargedAboveBudget', message }] : [],
    requeueAfterMs: soonest(
      decidedOnItself && 0,
      !sameJson(budget?.used, fresh?.used) && usageDueInMs,
      keysToConfirm(own.share?.inUse, own.quota).length > 0 && (inputs.confirmedUse ? USE_REQUEUE_MS : RECOUNT_MS),
    ),
  };
}

/** The parent's own namespace is charged like a child's. */
function nextBudget(inputs: BudgetInputs, own: Partial<BudgetMember>): BudgetStatus | undefined {
  const { team, family, budgetMembers } = inputs;
  if (team.spec?.parent !== undefined || (family && !family.budget)) return undefined;
  const members = ifPresent(budgetMembers)?.map((member) =>
    member.team === team ? { ...member, ...own, seen: true, quota: own.quota ?? member.quota } : member,
  );
  const before = team.status?.budget;
  return family?.budget && members ? allocate(team.metadata.name, family.budget, members, before) : before;
}
