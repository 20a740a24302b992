/** Turns what was planned, and how it went, into a status. It is pure. */
import { COPIES_NAME, Label, PolicyName, QUOTA_NAME } from '../../api/names.js';
import type { Member } from '../../api/settings.js';
import { type BudgetStatus, type TeamSpaceStatus, UNLIMITED } from '../../api/teamspace.js';
import { type Action, hasFinalizer, type Notice } from '../../apply/actions.js';
import type { Pair } from '../../apply/converge.js';
import { describeDifference, findDrift } from '../../apply/drift.js';
import type { Execution, Failed } from '../../apply/execute.js';
import { type Conclusion, soonest } from '../../apply/reconcile.js';
import {
  commonStatus,
  type ExtraCondition,
  failedVerdict,
  firstOf,
  heldByOthers,
  type Verdict,
} from '../../apply/status.js';
import type { ArchiveRecord } from '../../archive/record.js';
import { NAMESPACE, RESOURCE_QUOTA, type ResourceQuota, ROLE_BINDING, SECRET } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { describeObject, isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import type { Clock } from '../../support/clock.js';
import { messageOf } from '../../support/errors.js';
import { filterKeys, mapValues, nonEmpty, sameJson, uniqueBy } from '../../support/json.js';
import { isAccess, withoutAdditions } from './access.js';
import { overBudget } from './budget.js';
import { TEAM_LIMITS } from './children.js';
import { concludeGrants } from './conclude-grants.js';
import { concludeRemovals } from './conclude-removals.js';
import { concludeSharing } from './conclude-sharing.js';
import { isSourceAway } from './declaration.js';
import { defaultsConflicts } from './limits.js';
import { allMembers, subjectId } from './members.js';
import { terminationBlockers } from './namespace.js';
import { inventoryAfter } from './objects/inventory.js';
import { AWAITING_RIGHT, awaitsRight, RIGHT_AWAITED } from './objects/plan.js';
import { type Observation, quotaAmong } from './observe.js';
import { leftOver, lockedOut, MUTATED, mutated } from './obstacles.js';
import { isUntaken, ownershipStatus, targetNamespace } from './ownership.js';
import type { TeamPlan } from './plan.js';
import { clockSkew } from './pending.js';
import { classProtectionOf, volumesSeen } from './protection.js';
import type { Settings } from './settings.js';
import { currentUse, overQuota } from './usage.js';

/** No watch tells when a webhook is mended. */
const MUTATED_RECHECK_MS = 30_000;
const RIGHT_RECHECK_MS = 50;
const CLAIM_RECHECK_MS = 1000;

export const DEFAULTS_CONFLICT = 'DefaultsConflict';

interface TeamConclusion extends Conclusion {
  status: TeamSpaceStatus;
}

export function concludeTeam(
  observation: Observation,
  plan: TeamPlan,
  execution: Execution<ArchiveRecord>,
  clock: Clock,
  usageDueInMs: number,
): TeamConclusion {
  const { now } = clock;
  const { team, target } = observation;
  const { resolution, origin } = plan;
  const before = team.status ?? {};
  const name = targetNamespace(team);
  const found = target && ifPresent(target);
  const failure = failureOf(observation, execution, now);
  // A right whose binding was refused is not about to arrive.
  const trouble =
    failure?.error && plan.obstacle?.reason === AWAITING_RIGHT ? failure : firstOf(plan.obstacle, failure);
  if (isDeleting(team)) {
    const blockers = found?.ownership.ours ? terminationBlockers(found.namespace) : '';
    const verdict = trouble ?? heldByOthers(execution.latest(team) ?? team, blockers);
    return { verdict, status: { ...before, ...commonStatus(team, verdict, now) } };
  }
  const verdict = trouble ??
    remainingDifference(plan, execution) ?? {
      state: 'ready',
      reason: 'Applied',
      message: `Namespace ${name} is as declared.`,
    };

  const unadopted = isUntaken(found?.ownership);
  const namespace = origin && (execution.answer(NAMESPACE, name) ?? (unadopted ? undefined : found?.namespace));

  // The old list of members is what tells a later reconcile whom to remove, so it stays until that is done.
  const revoked = target?.state !== 'unknown' && !observation.childrenError && execution.urgentDone;
  const applied = revoked ? (appliedSettings(plan, execution) ?? resolution.kept) : before.applied;

  const quota = execution.answer(RESOURCE_QUOTA, QUOTA_NAME, name) ?? quotaAmong(observation.children);
  const fresh = origin === 'Created' && (!before.hard || namespace?.metadata.uid !== before.namespaceUID);
  const usage = usageOf(before, namespace && quota, fresh, usageDueInMs);

  const { grants, notices } = concludeGrants(observation, plan, execution, revoked, now);
  const sharing = concludeSharing(observation, plan, execution, grants, verdict, now, usageDueInMs);
  const mayRemove = !verdict.error && origin !== undefined && found !== undefined;
  const removals = concludeRemovals(team, plan.removals ?? [], execution, mayRemove, clock);

  // An expiry that is due has waited for our finalizer, or waits for its claim.
  const expiryInMs =
    resolution.expiry?.due &&
    !verdict.error &&
    (observation.claimChanged ? CLAIM_RECHECK_MS : !hasFinalizer(team) && 0);
  return {
    verdict,
    notices: [...notices, ...removals.notices, ...overdue(before, resolution)],
    recheckInMs: soonest(
      removals.recheckInMs,
      resolution.changesInMs,
      usage.recheckInMs,
      sharing.recheckInMs,
      expiryInMs,
      verdict.reason === MUTATED && MUTATED_RECHECK_MS,
      (failure ? [failure] : plan.objects?.map(({ problem }) => problem))?.some(
        (cause) => cause?.reason === AWAITING_RIGHT,
      ) && RIGHT_RECHECK_MS,
    ),
    status: {
      ...before,
      ...commonStatus(team, verdict, now, [
        ...quotaExceeded(usage.status),
        ...budgetExceeded(sharing.status.budget),
        ...defaultsConflict(observation, plan),
        ...removals.conditions,
        ...(resolution.expiry ? clockSkew(clock) : []),
      ]),
      ...(namespace && ownershipStatus(team, namespace, origin, plan.protection?.grace)),
      classProtection: classProtectionOf(observation),
      grants,
      ...usage.status,
      ...sharing.status,
      applied,
      inventory: inventoryAfter(team, plan.objects ?? [], execution),
      withheldMembers: revoked && !isSourceAway(observation) ? undefined : withheldMembers(before, applied),
      removals: removals.removals,
      volumesSeen: (namespace ? volumesSeen(observation, namespace) : before.volumesSeen) || undefined,
      expiresAt: resolution.expiry?.at,
      expiryExtendedTo: resolution.expiry?.extendedTo,
    },
  };
}

function withheldMembers(
  { withheldMembers: earlier = [], applied: had }: TeamSpaceStatus,
  applied?: Settings,
): Member[] | undefined {
  const id = (member: Member): string => `${subjectId(member)} ${member.role}`;
  const staying = new Set(allMembers(applied ?? {}).map(id));
  const inherited = [...earlier, ...allMembers({ ...had, members: [] })];
  return nonEmpty(uniqueBy(inherited, id).filter((member) => !staying.has(id(member))));
}

function overdue(before: TeamSpaceStatus, { expiry }: TeamPlan['resolution']): Notice[] {
  if (!expiry?.extendedTo || expiry.extendedTo === before.expiryExtendedTo) return [];
  const message = `It was found overdue since ${expiry.at}, as after a restore, so it is kept until ${expiry.extendedTo}. To keep it longer, set a later expiresAt, or raise its claim's ttl`;
  return [{ type: 'Warning', reason: 'DeletionOverdue', message }];
}

/** Unset unless the team's own limits are in place. A bad object holds up neither them nor, unless it is a limit, access. */
function appliedSettings(
  { parts, objects = [], resolution: { settings, kept } }: TeamPlan,
  { done, failed }: Execution<ArchiveRecord>,
): Settings | undefined {
  if (!settings || !parts?.limits.every((action) => done.includes(action))) return undefined;
  const isExtra = (action: Action<ArchiveRecord>): boolean =>
    objects.some(({ actions }) => actions.includes(action as Action));
  const given = parts.access?.every(
    (action) => done.includes(action) || (isExtra(action) && failed.some((failure) => failure.action === action)),
  );
  return given ? settings : withoutAdditions(settings, kept);
}

function failureOf(
  { team, target }: Observation,
  execution: Execution<ArchiveRecord>,
  now: number,
): Verdict | undefined {
  const { failed } = execution;
  const right = failed.length > 0 && execution.answer(ROLE_BINDING, COPIES_NAME, targetNamespace(team));
  const tooEarly = ({ action, error }: Failed<ArchiveRecord>): boolean =>
    action.type === 'apply' && isKind(action.kind, SECRET) && awaitsRight(right || undefined, error, now);
  if (right && failed.every(tooEarly)) return RIGHT_AWAITED;
  const label = target && ifPresent(target)?.namespace.metadata.labels?.[Label.team];
  const refused = failed.find(({ error }) => messageOf(error).includes(PolicyName.workerNamespaces));
  if (!refused || label !== undefined) return failedVerdict(failed);
  return { ...lockedOut(targetNamespace(team), team.metadata.name), error: refused.error };
}

/** Every action has succeeded, and yet something is not as declared. */
function remainingDifference(
  { compared, objects = [] }: TeamPlan,
  execution: Execution<ArchiveRecord>,
): Verdict | undefined {
  const pairs: Pair[] = compared
    ? [compared.namespace, ...compared.children, ...objects.flatMap(({ pair, entry }) => (entry && pair) ?? [])]
    : [];
  const differences = pairs.flatMap(({ kind, desired }) => {
    const answer =
      desired && !kind.partial && execution.answer(kind, desired.metadata.name, desired.metadata.namespace);
    return answer
      ? findDrift(kind, desired, answer).map((field) => `in ${describeObject(answer)}, ${describeDifference(field)}`)
      : [];
  });
  if (differences.length > 0) return mutated(differences);
  // A binding that is held has been emptied, and gives nothing.
  const held = pairs.flatMap(({ kind, desired, live }) =>
    !desired && !isAccess(kind) && live?.metadata.finalizers?.length ? [live] : [],
  );
  return held.length > 0 ? leftOver(held) : undefined;
}

type Usage = Pick<TeamSpaceStatus, 'hard' | 'used' | 'usage'>;

function usageOf(
  before: Usage,
  quota: ResourceQuota | undefined,
  fresh: boolean,
  dueInMs: number,
): { status: Usage; recheckInMs?: number } {
  const hard = quota?.spec?.hard;
  if (!hard) return { status: { hard: before.hard, used: before.used, usage: before.usage } };
  // A namespace that was just made is empty. Saying so now saves a second write once Kubernetes has counted.
  const current = currentUse(quota, fresh ? mapValues(hard, () => '0') : before.used);
  const held = before.used && filterKeys(before.used, (key) => Object.hasOwn(hard, key));
  const waiting = dueInMs > 0 && !fresh && held !== undefined && !sameJson(current, held);
  const used = waiting ? held : current;
  const ratio = (key: string): string => (hard[key] ? `${used?.[key] ?? '?'}/${hard[key]}` : UNLIMITED);
  return {
    status: { hard, used, usage: { pods: ratio('pods'), cpu: ratio('requests.cpu') } },
    recheckInMs: waiting ? dueInMs : undefined,
  };
}

function quotaExceeded({ hard, used }: Usage): ExtraCondition[] {
  const over = overQuota(hard, used);
  const message = `Use is above the quota: ${over.join(', ')}. Nothing is evicted, but no more is admitted. Raise the quota, or scale down.`;
  return over.length > 0 ? [{ type: 'QuotaExceeded', reason: 'UseAboveQuota', message }] : [];
}

function budgetExceeded(budget: BudgetStatus | undefined): ExtraCondition[] {
  const over = overBudget(budget);
  const message = `More is charged than the budget has: ${over.join(', ')}. Nothing shrinks or is evicted, but nothing is raised there. Lower a share, or raise the budget.`;
  return over.length > 0 ? [{ type: 'BudgetExceeded', reason: 'ChargedAboveBudget', message }] : [];
}

/** Of several LimitRanges, Kubernetes takes the defaults of any one, and then checks them against all. */
export function defaultsConflict({ others }: Observation, { compared, objects = [] }: TeamPlan): ExtraCondition[] {
  const ours = compared?.children.find(({ kind }) => kind === TEAM_LIMITS)?.desired;
  const planned = objects.filter(({ pair }) => pair && isKind(pair.kind, TEAM_LIMITS));
  const foreign = others.filter(
    (object) =>
      isKind(object, TEAM_LIMITS) &&
      ![ours, ...planned.map(({ manifest }) => manifest)].some(
        (other) => other?.metadata.name === object.metadata.name,
      ),
  );
  const found = ours
    ? defaultsConflicts(ours, [...foreign, ...planned.flatMap(({ pair }) => pair?.desired ?? [])])
    : [];
  const message = `${found.join('; ')}. Either may win, so a pod that names no resources may be refused. Make containerDefaults agree, or move that LimitRange into objects.`;
  return found.length > 0 ? [{ type: DEFAULTS_CONFLICT, reason: 'LimitRangesDiffer', message }] : [];
}
