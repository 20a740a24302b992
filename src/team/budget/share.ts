/** A team's side of a budget: what it asks for, what it may apply, and the writes that make that hold. `allocate.ts` has the protocol. */
import { Annotation } from '../../api/names.js';
import {
  amountOf,
  canonicalResources,
  formatAmount,
  keysAbove,
  looserKeys,
  quantityOf,
  type ResourceList,
  resourcesFor,
} from '../../api/resource-list.js';
import type { BudgetStatus, Share, TeamSpace } from '../../api/teamspace.js';
import { type Action, editMetadata } from '../../apply/actions.js';
import type { Pair } from '../../apply/diff.js';
import { type Readiness, stalled, waiting } from '../../apply/status.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import type { PatchOperation, Stored } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { entry, filterKeys, sameJson } from '../../util/json.js';
import { some } from '../../util/text.js';
import { TEAM_QUOTA } from '../model/children.js';
import type { TeamInputs } from '../model/inputs.js';
import { type EffectiveSpec, hardLimits, lastApplied, targetNamespace, withLimits } from '../model/spec.js';
import type { ObservedNamespace } from '../namespace/ownership.js';
import { awakeLimits, unraisedLimits } from '../quota/raises.js';
import { requestId, serialIn } from './allocate.js';

export const OVER_BUDGET = 'OverBudget';
export const AWAITING_BUDGET = 'AwaitingBudget';
const ON_LOAN = 'Some of it is on loan, and returns as it falls idle.';
const BORROWERS = ' The borrowers are ';

/** A team's members are not told of other namespaces. */
export function withoutBorrowers(message: string): string {
  return message.split(BORROWERS)[0] ?? '';
}

interface ShareState {
  target?: Read<ObservedNamespace>;
  /** Whether the team can have that namespace. */
  available: boolean;
  /** The one that is there, ours or not. */
  quota?: ResourceQuota;
  /** Unset unless nothing else is wrong with the spec. */
  wanted?: EffectiveSpec;
}

/** The share as it stands before the plan's writes, and why its request may not be applied. Unset for a team that shares no budget. */
export function resolveShare(
  { team, parent: above, family }: TeamInputs,
  { target, available, quota, wanted }: ShareState,
): { share: Share; notReady?: Readiness } | undefined {
  const before = team.status?.share;
  // While the budget cannot be told, the team holds what it held.
  const keys = Object.keys((family ? family.budget : canonicalResources(before?.hard)) ?? {});
  if (keys.length === 0) return undefined;

  const applied = lastApplied(team);
  const earlier = applied ? hardLimits(applied) : unraisedLimits(quota);
  const ownership = ifPresent(target)?.ownership;
  // The quota in a namespace that is still to be adopted is nobody's share: a retained one was charged to no budget.
  const holdsNothing = ownership?.ours
    ? ownership.by === 'consent'
    : !available && target !== undefined && target.state !== 'unknown';
  const budget = (above ? ifPresent(above)?.team : team)?.status?.budget;
  const allocation = entry(budget?.namespaces, targetNamespace(team));
  const asked = available && wanted ? resourcesFor(keys, (key) => entry(hardLimits(wanted), key)) : undefined;
  // Only the parent's status tells whether the last request was granted.
  const requested = above?.state === 'unknown' ? before?.requested : asked;
  const unchanged = sameJson(before?.requested, requested);
  // A raise that was granted may have been sent, though no status says so. It is held until `fence` has ruled that out.
  const mayLand =
    before && !unchanged && allocation?.granted && allocation.request === requestId(team, before)
      ? filterKeys(before.requested, (key) => keysAbove(before.requested, before.hard).includes(key))
      : undefined;
  const hard = resourcesFor(keys, (key) =>
    holdsNothing ? '0' : (entry(mayLand, key) ?? quantityOf(before?.hard, key) ?? quantityOf(earlier, key)),
  );

  const parent = team.spec?.parent ?? team.metadata.name;
  // A team that has left and come back starts above what the parent last decided on.
  const decided = serialIn(allocation, team);
  const same = before?.parent === parent && unchanged && before.serial >= decided;
  const serial = same ? before.serial : Math.max(before?.serial ?? 0, decided) + 1;
  // A namespace that is gone has nothing in use.
  const share = { ...(target?.state !== 'absent' && !holdsNothing && before), parent, serial, requested, hard };
  return { share, notReady: available ? shareNotReady(team, share, budget) : undefined };
}

/** Why the request may not be applied, unless it raises nothing or the parent has granted it. */
export function shareNotReady(team: TeamSpace, share: Share, budget: BudgetStatus | undefined): Readiness | undefined {
  const allocation = entry(budget?.namespaces, targetNamespace(team));
  const { parent, requested, hard } = share;
  const raised = keysAbove(requested, hard);
  if (raised.length === 0) return undefined;
  if (allocation?.request !== requestId(team, share))
    return waiting(AWAITING_BUDGET, `Waiting for a share of the budget of TeamSpace ${parent}.`);
  if (allocation.granted) return undefined;

  const lacks = raised.flatMap((key) => {
    const more = amountOf(requested, key) - amountOf(allocation.charged, key);
    const free = amountOf(budget?.hard, key) - amountOf(budget?.allocated, key);
    const [needed, left] = [more, free].map((amount) => formatAmount(key, amount > 0n ? amount : 0n));
    return more > free ? [`${key}: it needs ${needed} more, and ${left} of ${budget?.hard?.[key]} is free`] : [];
  });
  const next = 'It goes on by itself when there is room. Ask for less, free some, or raise the budget.';
  const borrowers = Object.entries(budget?.namespaces ?? {}).flatMap(([name, { borrowed }]) =>
    raised.some((key) => amountOf(borrowed, key) > 0n) ? name : [],
  );
  const loans = borrowers.length > 0 ? ` ${ON_LOAN}${BORROWERS}${some(borrowers)}.` : '';
  return stalled(
    OVER_BUDGET,
    `This does not fit in the budget of TeamSpace ${parent}. ${lacks.join('; ')}. ${next}${loans}`,
  );
}

/** Holds back whatever would be a raise. Unset if that leaves no pod. */
export function withinShare(
  effective: EffectiveSpec,
  { hard }: Share,
  budget: ResourceList | undefined,
): EffectiveSpec | undefined {
  const covered = Object.keys(budget ?? hard ?? {});
  const above = keysAbove(hardLimits(effective), hard).filter((key) => covered.includes(key));
  const held = withLimits(effective, Object.fromEntries(above.map((key) => [key, entry(hard, key)])));
  return held.pods > 0 ? held : undefined;
}

/**
 * A quota is enforced from its status, which the controller manager writes when it gets to it. So the worker writes it
 * too: before it lowers the spec, which makes the use in the answer exact, and after any change, before access is given.
 */
export function enforceQuota({ desired, live }: Pair, share: Share | undefined): { before: Action[]; after: Action[] } {
  const [wanted, found] = [desired, live] as (Stored<ResourceQuota> | undefined)[];
  const hard = wanted?.spec?.hard ?? {};
  if (!wanted) return { before: fence(found, share), after: [] };
  const lowering = found ? looserKeys(found.spec?.hard, hard) : [];
  const value = { ...found?.status?.hard, ...filterKeys(hard, (key) => lowering.includes(key)) };
  // Neither can loosen anything by landing late.
  const lower = writeStatus(
    wanted,
    { op: 'test', path: '/spec/hard', value: found?.spec?.hard },
    { op: 'add', path: '/status/hard', value },
  );
  return {
    before: [...fence(found, share, hard), ...(lowering.length > 0 ? [lower] : [])],
    after: lowering.length > 0 || looserKeys(found?.status?.hard, hard).length > 0 ? [followSpec(wanted)] : [],
  };
}

function writeStatus(object: Stored, ...operations: PatchOperation[]): Action {
  return { type: 'patch', kind: TEAM_QUOTA, object, operations, subresource: 'status', anyVersion: true };
}

export function followSpec(quota: Stored): Action {
  return writeStatus(quota, { op: 'copy', from: '/spec/hard', path: '/status/hard' });
}

/**
 * Where the team holds more than its quota has, a raise got no answer and may still land. Before that share is given
 * back, this gives the quota another version than the one that the raise names.
 */
export function fence(
  quota: Stored<ResourceQuota> | undefined,
  share: Share | undefined,
  wanted?: ResourceList,
): Action[] {
  const live = awakeLimits(quota);
  const unlanded = keysAbove(share?.hard, live).filter(
    (key) =>
      entry(live, key) !== undefined &&
      [share?.requested, wanted].every((kept) => amountOf(kept, key) !== amountOf(share?.hard, key)),
  );
  if (!quota || unlanded.length === 0) return [];
  const { annotations, resourceVersion } = quota.metadata;
  return editMetadata(TEAM_QUOTA, quota, { annotations: { ...annotations, [Annotation.fence]: resourceVersion } });
}
