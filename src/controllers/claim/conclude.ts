/** Turns what was planned, and how it went, into a claim's status. It is pure. */
import { findCondition, isReady } from '../../api/conditions.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import type { TeamSpaceClaimStatus } from '../../api/teamspace-claim.js';
import { Execution } from '../../apply/execute.js';
import { type Conclusion, type ReconcileContext } from '../../apply/reconcile.js';
import { commonStatus, failedVerdict, firstOf, heldByOthers, stalled, type Verdict } from '../../apply/status.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { liesAhead } from '../../support/clock.js';
import { sameJson } from '../../support/json.js';
import { clockSkew } from '../teamspace/pending.js';
import { AWAITING_BUDGET } from '../teamspace/share.js';
import { laggingKeys } from '../teamspace/usage.js';
import type { ClaimObservation } from './observe.js';
import type { ClaimPlan } from './plan.js';

const PROVISIONING = 'Provisioning';
const NEW_FOR_MS = 2000;

export function concludeClaim(
  { claim, surroundings }: ClaimObservation,
  plan: ClaimPlan,
  execution: Execution,
  clock: ReconcileContext,
): Conclusion {
  const team = (plan.desired && execution.answer(TEAMSPACE, plan.desired.metadata.name)) ?? plan.team;
  const around = ifPresent(surroundings);
  const progress = (): Verdict =>
    isDeleting(claim) || !team ? heldByOthers(execution.latest(claim) ?? claim) : judgeTeam(team, around?.quota);
  const verdict = firstOf(plan.obstacle, failedVerdict(execution.failed)) ?? progress();
  // Most claims are Ready in a moment, and a write that says "not yet" would only delay that.
  const isNew = !claim.status && Math.abs(clock.now - Date.parse(claim.metadata.creationTimestamp ?? '')) < NEW_FOR_MS;
  // An expiry goes on record at once: without it, a TeamSpace that has expired would be made again.
  if (isNew && !clock.resync && !team?.spec?.expiresAt && [PROVISIONING, AWAITING_BUDGET].includes(verdict.reason))
    return { verdict, recheckInMs: NEW_FOR_MS / 4 };
  const at = team?.spec?.expiresAt;
  const common = commonStatus(claim, verdict, clock.now, at ? clockSkew(clock) : []);
  const over: TeamSpaceClaimStatus = { ...common, expiresAt: claim.status?.expiresAt };
  if (plan.expired) return { verdict, status: over };
  // What could not be read, or could not be deleted, is still so.
  if (!around || isDeleting(claim) || (!team && execution.failed.length > 0))
    return { verdict, status: { ...claim.status, ...common } };

  // A time that was moved into the past by hand does not count.
  const expiresAt = at && (liesAhead(at, clock) ? at : (team.status?.expiresAt ?? at));
  const status: TeamSpaceClaimStatus = {
    ...common,
    teamSpace: team?.metadata.name,
    namespace: team?.status?.namespace,
    expiresAt,
  };
  return { verdict, status };
}

/** Ready means usable: the team has access, and Kubernetes counts the quota. */
function judgeTeam(team: TeamSpace, quota: ResourceQuota | undefined): Verdict {
  const ready = findCondition(team.status, 'Ready');
  const waiting = (message: string, reason = PROVISIONING): Verdict => ({ state: 'progressing', reason, message });
  if (!ready || ready.observedGeneration !== team.metadata.generation)
    return waiting(`Waiting for TeamSpace ${team.metadata.name}.`);
  if (findCondition(team.status, 'Stalled')) return stalled(ready.reason, ready.message);
  if (!isReady(team)) return waiting(ready.message, ready.reason);
  const { namespace, hard } = team.status ?? {};
  const counted = quota && sameJson(quota.spec?.hard, hard) && laggingKeys(quota).length === 0;
  return counted
    ? { state: 'ready', reason: 'Applied', message: `Namespace ${namespace} is ready.` }
    : waiting('Waiting for Kubernetes to count the quota.');
}
