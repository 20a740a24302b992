/** Turns what was planned, and how it went, into a team's status. Each feature's part is a row of `PARTS`. */
import { QUOTA_NAME } from '../api/names.js';
import type { ResourceList } from '../api/resource-list.js';
import type { TeamSpace, TeamSpaceStatus } from '../api/teamspace.js';
import { type Action, actionsOf, hasFinalizer } from '../apply/actions.js';
import { commonStatus, type Readiness, soonest, type StatusUpdate } from '../apply/status.js';
import type { ArchiveRecord } from '../archive/record.js';
import { type Namespace, NAMESPACE, RESOURCE_QUOTA } from '../kube/builtin.js';
import { isKind, type Kind } from '../kube/kinds.js';
import { ifPresent } from '../kube/read.js';
import { type Clock, until } from '../util/clock.js';
import { sameJson } from '../util/json.js';
import { withheldMembers, withoutAdditions } from './access/allowed.js';
import { accessEvents, type HeldRole, heldRoles } from './access/held.js';
import { removalsStatus } from './access/unbind.js';
import { budgetStatus, nextShare } from './budget/status.js';
import { MUTATED } from './diff.js';
import { hasChildName, quotaAmong, TEAM_BINDING, TEAM_LIMITS, TEAM_QUOTA } from './model/children.js';
import type { Overlay } from './model/overlay.js';
import { type EffectiveSpec, hardLimits, lastApplied, type StatusPart, targetNamespace } from './model/spec.js';
import { expiryStatus } from './namespace/expiry.js';
import { needsAdoption, ownershipStatus } from './namespace/ownership.js';
import { inventoryStatus } from './objects/inventory.js';
import { AWAITING_RIGHT, holdsUpAccess } from './objects/plan.js';
import type { Observed } from './observed.js';
import { mayHaveOverlays, recordedOverlays } from './overlays.js';
import { stepsThrough } from './phases.js';
import type { TeamExecution, TeamPlan } from './plan.js';
import { peakStatus } from './quota/history.js';
import { defaultsCondition } from './quota/limit-range.js';
import { withRaises } from './quota/raises.js';
import { usageStatus } from './quota/usage.js';
import { failureOf, readinessOf } from './readiness.js';
import { HOST_CONFLICT } from './rules/hosts.js';

/** No watch tells when a webhook is mended, or when another team fails to take a host. */
const UNWATCHED_REQUEUE_MS = 30_000;
const RIGHT_REQUEUE_MS = 50;
const CLAIM_REQUEUE_MS = 1000;

interface Outcome {
  observed: Observed;
  plan: TeamPlan;
  execution: TeamExecution;
  readiness: Readiness;
  /** Whether all access that had to end has ended. */
  revoked: boolean;
  /** As the plan left it. Unset unless it is the team's. */
  namespace?: Namespace;
  clock: Clock;
  /** How long a change of use alone has to wait. */
  usageDueInMs: number;
}

/** Each is given the status so far. Conditions and Events come in this order. */
const PARTS: readonly ((outcome: Outcome, status: TeamSpaceStatus) => StatusPart | StatusPart[])[] = [
  namespacePart,
  appliedPart,
  usagePart,
  ({ observed, clock }, status) => ({ status: peakStatus(observed.team.status ?? {}, status.used, clock.now) }),
  overlaysPart,
  accessPart,
  budgetPart,
  defaultsPart,
  ({ observed, plan, execution }) => inventoryStatus(observed.team, plan.objects ?? [], execution),
  removalsPart,
  expiryPart,
];

export function computeTeamStatus(
  observed: Observed,
  plan: TeamPlan,
  execution: TeamExecution,
  clock: Clock,
  usageDueInMs: number,
): StatusUpdate & { status: TeamSpaceStatus } {
  const { team, target, childrenError } = observed;
  const failure = failureOf(observed, execution, clock.now);
  const readiness = readinessOf(observed, plan, execution, failure);
  const status = { ...team.status };
  if (plan.resolved.mode === 'finalize')
    return { readiness, status: { ...status, ...commonStatus(team, readiness, clock.now) } };

  const found = ifPresent(target);
  const read = needsAdoption(found?.ownership) ? undefined : found?.namespace;
  const namespace = plan.origin && (execution.answer(NAMESPACE, targetNamespace(team)) ?? read);
  const revoked = target?.state !== 'unknown' && !childrenError && execution.urgentDone;
  const outcome = { observed, plan, execution, readiness, revoked, namespace, clock, usageDueInMs };
  const parts: StatusPart[] = [];
  for (const compute of PARTS) {
    for (const part of [compute(outcome, status)].flat()) {
      parts.push(part);
      Object.assign(status, part.status);
    }
  }
  const causes = failure ? [failure] : plan.objects?.map(({ notReady }) => notReady);
  const conditions = parts.flatMap((part) => part.conditions ?? []);
  return {
    readiness,
    status: { ...status, ...commonStatus(team, readiness, clock.now, conditions) },
    events: parts.flatMap(({ events = [] }) => events),
    requeueAfterMs: soonest(
      ...parts.map(({ requeueAfterMs }) => requeueAfterMs),
      ...plan.resolved.overlays.inForce.map((overlay) => overlay.until !== undefined && until(overlay.until, clock)),
      [MUTATED, HOST_CONFLICT].includes(readiness.reason) && UNWATCHED_REQUEUE_MS,
      causes?.some((cause) => cause?.reason === AWAITING_RIGHT) && RIGHT_REQUEUE_MS,
    ),
  };
}

function namespacePart({ observed: { team }, plan, namespace }: Outcome): StatusPart {
  const { origin, grace, classProtection, volumesSeen } = plan.resolved.protection;
  if (!namespace) return { status: { classProtection } };
  return { status: { ...ownershipStatus(team, namespace, origin, grace), classProtection, volumesSeen } };
}

function appliedPart({ observed: { team, sourceAway }, plan, execution, revoked }: Outcome): StatusPart {
  const before = team.status ?? {};
  // The old list of members is what tells a later reconcile whom to remove, so it stays until that is done.
  const applied = revoked ? (appliedSpec(plan, execution) ?? plan.resolved.lastAppliedSpec) : before.applied;
  const withheld = revoked && !sourceAway ? undefined : withheldMembers(before, applied);
  return { status: { applied, withheldMembers: withheld } };
}

/** Unset unless the team's own limits are in place. A bad object holds up neither them nor, unless it is a limit, access. */
function appliedSpec(plan: TeamPlan, { done, failed }: TeamExecution): EffectiveSpec | undefined {
  const { steps = {}, objects = [], resolved } = plan;
  const { effective, lastAppliedSpec } = resolved;
  if (!effective || !stepsThrough(steps, 'enforce').every((action) => done.includes(action))) return undefined;
  const refusedObjects = failed.flatMap(({ action }) => (isOf(TEAM_BINDING, action) ? [] : action));
  const given = steps.access?.every((action) => done.includes(action) || refusedObjects.includes(action));
  return given && !holdsUpAccess(objects) ? effective : withoutAdditions(effective, lastAppliedSpec);
}

function usagePart({ observed: { team, children }, plan, execution, namespace, usageDueInMs }: Outcome): StatusPart {
  const before = team.status ?? {};
  const quota = execution.answer(RESOURCE_QUOTA, QUOTA_NAME, targetNamespace(team)) ?? quotaAmong(children);
  const fresh = plan.origin === 'Created' && (!before.hard || namespace?.metadata.uid !== before.namespaceUID);
  return usageStatus(before, namespace && quota, fresh, usageDueInMs);
}

function overlaysPart({ observed, plan, execution, revoked }: Outcome): StatusPart[] {
  const allDone = (kind: Kind): boolean =>
    actionsOf(plan).every((action) => !isOf(kind, action) || execution.done.includes(action));
  const listed = new Set(observed.team.status?.inventory?.map(({ uid }) => uid));
  const foreignBindings = ifPresent(observed.outsideBindings)
    ?.flatMap((binding) => execution.latest(binding) ?? [])
    .filter((binding) => !hasChildName(binding) && !listed.has(binding.metadata.uid));
  const planned = plan.compared !== undefined;
  const limited = allDone(TEAM_QUOTA);
  const [given, takenBack] = [planned && limited && allDone(TEAM_BINDING), revoked && limited];
  return plan.resolved.overlays.statusParts.map((part) =>
    part({ planned, given, limited, takenBack, foreignBindings }),
  );
}

/** A team's first members are no change. */
function accessPart({ observed: { team } }: Outcome, status: TeamSpaceStatus): StatusPart {
  const held = (one: TeamSpace): HeldRole[] => heldRoles(one, recordedOverlays(one));
  const mayDiffer =
    !sameJson(team.status?.applied, status.applied) || mayHaveOverlays(team) || mayHaveOverlays({ ...team, status });
  return { events: lastApplied(team) && mayDiffer ? accessEvents(held(team), held({ ...team, status })) : undefined };
}

function budgetPart(outcome: Outcome, status: TeamSpaceStatus): StatusPart {
  const { observed, plan, execution, readiness, clock, usageDueInMs } = outcome;
  const { share: before, effective } = plan.resolved;
  // A quota that the team has yet to adopt is not its own.
  const live = plan.origin && quotaAmong(observed.children);
  const answers = execution.written.flatMap((object) => quotaAmong([object]) ?? []);
  const [first, second] = execution.done.filter((action) => isOf(TEAM_QUOTA, action));
  const exact = first?.type === 'patch' && first.subresource === 'status' && second !== undefined;
  const limitsWith = (overlays: Overlay[]): ResourceList | undefined =>
    effective && withRaises(hardLimits(effective), overlays).hard;
  const raising = plan.resolved.overlays.inForce.filter(({ atLeast }) => atLeast);
  const [applied, raised] = [limitsWith(raising.filter(({ charged }) => charged)), limitsWith(raising)];
  const writes = { applied, raised, live, answers, exact };
  const share = before && nextShare(before, writes, observed.confirmedUse, clock.now);
  const overlays = recordedOverlays({ ...observed.team, status });
  return budgetStatus(
    observed,
    { share, quota: answers.at(-1) ?? live, overlays, borrowed: status.borrowed },
    readiness,
    usageDueInMs,
  );
}

function expiryPart({ observed: { team, claimChanged }, plan, readiness, clock }: Outcome): StatusPart[] {
  const { expiry } = plan.resolved;
  // One that is due has waited for our finalizer, or waits for its claim.
  const retryInMs = claimChanged ? CLAIM_REQUEUE_MS : !hasFinalizer(team) && 0;
  return [expiryStatus(team, expiry, clock), { requeueAfterMs: expiry?.due && !readiness.error && retryInMs }];
}

/** Where the other LimitRanges, as the plan leaves them, disagree with ours. */
function defaultsPart({ observed: { others }, plan: { compared, objects = [] } }: Outcome): StatusPart {
  const ours = compared?.children.find(({ kind }) => kind === TEAM_LIMITS)?.desired;
  if (!ours) return {};
  const planned = objects.filter(({ pair }) => pair && isKind(pair.kind, TEAM_LIMITS));
  const names = [ours, ...planned.map(({ manifest }) => manifest)].map(({ metadata }) => metadata.name);
  const foreign = others.filter((object) => isKind(object, TEAM_LIMITS) && !names.includes(object.metadata.name));
  return { conditions: defaultsCondition(ours, [...foreign, ...planned.flatMap(({ pair }) => pair?.desired ?? [])]) };
}

function removalsPart({ observed: { team, target }, plan, execution, readiness, clock }: Outcome): StatusPart {
  const mayGoOn = !readiness.error && !!plan.origin && target?.state === 'present';
  return removalsStatus(team, plan.removals, execution.done, mayGoOn, clock);
}

/** Whether it writes one of the team's children, and not a declared object of that kind. */
function isOf(kind: Kind, action: Action<ArchiveRecord>): boolean {
  return action.type !== 'store' && action.kind === kind;
}
