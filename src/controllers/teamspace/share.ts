/** A team's side of a budget: what it asks for, and what it may apply meanwhile. `budget.ts` has the protocol. It is pure. */
import {
  amountOf,
  type Amounts,
  amountsFor,
  canonicalAmounts,
  formatAmount,
  keysAbove,
  largestOf,
  quantityOf,
} from '../../api/amounts.js';
import { Annotation } from '../../api/names.js';
import type { Allocation, BudgetStatus, Share, TeamSpace } from '../../api/teamspace.js';
import type { Action } from '../../apply/actions.js';
import type { Pair } from '../../apply/converge.js';
import { editMetadata } from '../../apply/metadata.js';
import { stalled, type Verdict } from '../../apply/status.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import type { PatchOperation, Stored } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { entry, filterKeys, nonEmpty, sameJson } from '../../support/json.js';
import { requestId, serialIn } from './budget.js';
import { TEAM_QUOTA } from './children.js';
import { budgetOf, type Declaration, parentSettingsOf, rootOf } from './declaration.js';
import { type Observation, quotaAmong } from './observe.js';
import { targetNamespace } from './ownership.js';
import { unraisedLimits } from './raises.js';
import { type Resolution, stall } from './resolve.js';
import { hardLimits, lastApplied, withLimits } from './settings.js';

export const OVER_BUDGET = 'OverBudget';
export const AWAITING_BUDGET = 'AwaitingBudget';

/** The share as it stands before the plan's writes. Unset for a team that shares no budget. */
export function currentShare(
  observation: Observation,
  { obstacle, settings }: Resolution,
  available: boolean,
): Share | undefined {
  const { team, target, children, others } = observation;
  const before = team.status?.share;
  const root = rootOf(observation);
  const settled = root && parentSettingsOf(root);
  // While the budget cannot be told, the team holds what it held.
  const keys = Object.keys((settled ? settled.budget : canonicalAmounts(before?.hard)) ?? {});
  if (keys.length === 0) return undefined;
  const applied = lastApplied(team);
  const earlier = applied ? hardLimits(applied) : unraisedLimits(quotaAmong([...children, ...others]));
  const ownership = target && ifPresent(target)?.ownership;
  // The quota in a namespace that is still to be adopted is nobody's share: a retained one was charged to no budget.
  const holdsNothing = ownership?.ours
    ? ownership.by === 'consent'
    : !available && target !== undefined && target.state !== 'unknown';
  const allocation = entry(root?.team.status?.budget?.namespaces, targetNamespace(team));
  const wanted =
    available && settings && !obstacle ? amountsFor(keys, (key) => entry(hardLimits(settings), key)) : undefined;
  // Only the parent's status tells whether the last request was granted.
  const requested = observation.parent?.state === 'unknown' ? before?.requested : wanted;
  // A raise that was granted may have been sent, though no status says so. It is held until `fence` has ruled that out.
  const mayLand =
    before &&
    allocation?.granted &&
    allocation.request === requestId(team, before) &&
    !sameJson(before.requested, requested)
      ? filterKeys(before.requested, (key) => keysAbove(before.requested, before.hard).includes(key))
      : undefined;
  const hard = amountsFor(keys, (key) =>
    holdsNothing ? '0' : (entry(mayLand, key) ?? quantityOf(before?.hard, key) ?? quantityOf(earlier, key)),
  );
  const parent = team.spec?.parent ?? team.metadata.name;
  const same = before?.parent === parent && sameJson(before.requested, requested);
  // A team that has left and come back starts above what the parent last decided on.
  const decided = serialIn(allocation, team);
  const serial = same && before.serial >= decided ? before.serial : Math.max(before?.serial ?? 0, decided) + 1;
  // A namespace that is gone has nothing in use.
  return { ...(target?.state !== 'absent' && !holdsNothing && before), parent, serial, requested, hard };
}

/** Why the request may not be applied, unless it raises nothing or the parent has granted it. */
export function shareObstacle(team: TeamSpace, share: Share, budget: BudgetStatus | undefined): Verdict | undefined {
  const allocation = entry(budget?.namespaces, targetNamespace(team));
  const raised = keysAbove(share.requested, share.hard);
  if (raised.length === 0) return undefined;
  if (allocation?.request === requestId(team, share))
    return allocation.granted ? undefined : refusal(share, raised, allocation, budget);
  return {
    state: 'waiting',
    reason: AWAITING_BUDGET,
    message: `Waiting for a share of the budget of TeamSpace ${share.parent}.`,
  };
}

/** Holds back whatever would be a raise, unless the parent has granted it. */
export function withinShare(declaration: Declaration, resolution: Resolution, share: Share): Resolution {
  const obstacle = shareObstacle(declaration.team, share, rootOf(declaration)?.team.status?.budget);
  if (share.requested && !obstacle) return resolution;
  const held = obstacle ? stall(resolution, declaration, obstacle) : resolution;
  if (!held.settings) return held;
  const limits = hardLimits(held.settings);
  const covered = Object.keys(budgetOf(declaration) ?? share.hard ?? {});
  const above = keysAbove(limits, share.hard).filter((key) => covered.includes(key));
  const settings = withLimits(held.settings, Object.fromEntries(above.map((key) => [key, entry(share.hard, key)])));
  return { ...held, settings: settings.pods > 0 ? settings : undefined };
}

function refusal(
  { parent, requested }: Share,
  raised: string[],
  { charged }: Allocation,
  budget: BudgetStatus | undefined,
): Verdict {
  const lacks = raised.flatMap((key) => {
    const more = amountOf(requested, key) - amountOf(charged, key);
    const free = amountOf(budget?.hard, key) - amountOf(budget?.allocated, key);
    const [needed, left] = [more, free].map((amount) => formatAmount(key, amount > 0n ? amount : 0n));
    return more > free ? [`${key}: it needs ${needed} more, and ${left} of ${budget?.hard?.[key]} is free`] : [];
  });
  const next = 'It goes on by itself when there is room. Ask for less, free some, or raise the budget.';
  return stalled(OVER_BUDGET, `This does not fit in the budget of TeamSpace ${parent}. ${lacks.join('; ')}. ${next}`);
}

/**
 * A quota is enforced from its status, which the controller manager writes when it gets to it. So the worker writes it
 * too: before it lowers the spec, which makes the use in the answer exact, and after any change, before access is given.
 */
export function enforcement({ desired, live }: Pair): { before: Action[]; after: Action[] } {
  const [wanted, found] = [desired, live] as (Stored<ResourceQuota> | undefined)[];
  const hard = wanted?.spec?.hard ?? {};
  const looser = (limits: Amounts | undefined): string[] =>
    Object.keys(hard).filter((key) => entry(limits, key) === undefined || amountOf(limits, key) > amountOf(hard, key));
  const write = (...operations: PatchOperation[]): Action[] =>
    wanted
      ? [{ type: 'patch', kind: TEAM_QUOTA, object: wanted, operations, subresource: 'status', anyVersion: true }]
      : [];
  const lowering = found ? looser(found.spec?.hard) : [];
  const value = { ...found?.status?.hard, ...filterKeys(hard, (key) => lowering.includes(key)) };
  // Neither can loosen anything by landing late.
  return {
    before:
      lowering.length > 0
        ? write(
            { op: 'test', path: '/spec/hard', value: found?.spec?.hard },
            { op: 'add', path: '/status/hard', value },
          )
        : [],
    after:
      lowering.length > 0 || looser(found?.status?.hard).length > 0
        ? write({ op: 'copy', from: '/spec/hard', path: '/status/hard' })
        : [],
  };
}

/**
 * Where the team holds more than its quota has, a raise got no answer and may still land. Before that share is given
 * back, this gives the quota another version than the one that the raise names.
 */
export function fence(quota: Stored<ResourceQuota> | undefined, share: Share | undefined): Action[] {
  const unlanded = keysAbove(share?.hard, quota?.spec?.hard).filter(
    (key) =>
      entry(quota?.spec?.hard, key) !== undefined && amountOf(share?.requested, key) !== amountOf(share?.hard, key),
  );
  if (!quota || unlanded.length === 0) return [];
  const { annotations, resourceVersion } = quota.metadata;
  return editMetadata(TEAM_QUOTA, quota, { annotations: { ...annotations, [Annotation.fence]: resourceVersion } });
}

interface QuotaWrites {
  /** The limits that the plan set out to apply. */
  limits?: Amounts;
  /** The quota as it was read, and then each answer to a write of it. */
  versions: ResourceQuota[];
  /** Whether the first of those writes lowered the status. */
  exact: boolean;
  /** Whether the quota is past the version that was read, so that no earlier write can land on it any more. */
  fenced: boolean;
}

/** The share after the plan's writes. It shrinks only by what is certainly neither allowed nor in use. */
export function nextShare(
  share: Share,
  { limits, versions, exact, fenced }: QuotaWrites,
  confirmedUse: Amounts | undefined,
  now: number,
): Share {
  const quota = versions.at(-1);
  const keys = Object.keys({ ...share.hard, ...share.requested });
  const isEnforced = (key: string): boolean =>
    [quota?.spec?.hard, quota?.status?.hard].every(
      (hard) => entry(hard, key) !== undefined && amountOf(hard, key) <= amountOf(limits, key),
    );
  const lowered = keysAbove(share.hard, limits).filter(
    (key) => fenced && entry(limits, key) !== undefined && isEnforced(key),
  );
  // A raise counts even if its write failed, since it may have happened all the same.
  const takes = (key: string): boolean => lowered.includes(key) || amountOf(limits, key) >= amountOf(share.hard, key);
  const hard = amountsFor(keys, (key) => (takes(key) ? entry(limits, key) : undefined) ?? entry(share.hard, key));
  const uses = (key: string): (Amounts | undefined)[] => [
    entry(confirmedUse, key) === undefined ? share.inUse : confirmedUse,
    ...(lowered.includes(key)
      ? (exact ? versions.slice(1) : [undefined]).map((answer) =>
          entry(answer?.status?.used, key) ? answer?.status?.used : share.hard,
        )
      : []),
  ];
  const use = amountsFor(keys, (key) => largestOf(uses(key), [key])[key]);
  const inUse = nonEmpty(filterKeys(use, (key) => amountOf(use, key) > amountOf(hard, key)));
  return {
    ...share,
    hard,
    inUse,
    loweredAt: inUse && (lowered.length > 0 ? new Date(now).toISOString() : share.loweredAt),
  };
}
