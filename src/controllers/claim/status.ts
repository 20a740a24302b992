/** Turns what was planned, and how it went, into a claim's status. It is pure. */
import { findCondition, isReady } from '../../api/conditions.js';
import type { TeamSpaceClaimStatus } from '../../api/teamspace-claim.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { Execution } from '../../apply/execute.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import {
  commonStatus,
  failureReadiness,
  firstOf,
  heldByOthers,
  progressing,
  type Readiness,
  ready,
  stalled,
  type StatusUpdate,
} from '../../apply/status.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { AWAITING_BUDGET, withoutBorrowers } from '../../team/budget/share.js';
import { clockSkew } from '../../team/namespace/pending.js';
import { laggingKeys } from '../../team/quota/usage.js';
import { liesAhead } from '../../util/clock.js';
import { sameJson } from '../../util/json.js';
import type { ClaimObservation } from './observe.js';
import type { ClaimPlan } from './plan.js';

const PROVISIONING = 'Provisioning';
const NEW_FOR_MS = 2000;

export function computeClaimStatus(
  { claim, claimContext }: ClaimObservation,
  plan: ClaimPlan,
  execution: Execution,
  clock: ReconcileContext,
): StatusUpdate {
  const team = (plan.desired && execution.answer(TEAMSPACE, plan.desired.metadata.name)) ?? plan.team;
  const around = ifPresent(claimContext);
  const progress = (): Readiness =>
    isDeleting(claim) || !team
      ? heldByOthers(execution.latest(claim) ?? claim)
      : evaluateTeam(team, around?.quota, isReady(claim));
  const readiness = firstOf(plan.notReady, failureReadiness(execution.failed)) ?? progress();
  // Most claims are Ready in a moment, and a write that says "not yet" would only delay that.
  const isNew = !claim.status && Math.abs(clock.now - Date.parse(claim.metadata.creationTimestamp ?? '')) < NEW_FOR_MS;
  // An expiry goes on record at once: without it, a TeamSpace that has expired would be made again.
  if (isNew && !clock.resync && !team?.spec?.expiresAt && [PROVISIONING, AWAITING_BUDGET].includes(readiness.reason))
    return { readiness, requeueAfterMs: NEW_FOR_MS / 4 };
  const at = team?.spec?.expiresAt;
  const common = commonStatus(claim, readiness, clock.now, at ? clockSkew(clock) : []);
  const over: TeamSpaceClaimStatus = { ...common, expiresAt: claim.status?.expiresAt };
  if (plan.expired) return { readiness, status: over };
  // What could not be read, or could not be deleted, is still so.
  if (!around || isDeleting(claim) || (!team && execution.failed.length > 0))
    return { readiness, status: { ...claim.status, ...common } };

  // A time that was moved into the past by hand does not count.
  const expiresAt = at && (liesAhead(at, clock) ? at : (team.status?.expiresAt ?? at));
  const served: TeamSpaceClaimStatus = {
    teamSpace: team?.metadata.name,
    namespace: team?.status?.namespace,
    expiresAt,
  };
  return { readiness, status: { ...common, ...served } };
}

/** Ready means usable: the team has access, and Kubernetes counts the quota. */
function evaluateTeam(team: TeamSpace, quota: ResourceQuota | undefined, wasReady: boolean): Readiness {
  const reported = findCondition(team.status, 'Ready');
  if (!reported || reported.observedGeneration !== team.metadata.generation)
    return progressing(PROVISIONING, `Waiting for TeamSpace ${team.metadata.name}.`);
  if (findCondition(team.status, 'Stalled')) return stalled(reported.reason, withoutBorrowers(reported.message));
  if (!isReady(team)) return progressing(reported.reason, reported.message);

  const { namespace, hard, applied } = team.status ?? {};
  // Loans and sleep keep changing the quota, and each change is counted a moment late.
  const staysReady = wasReady && (applied?.burst ?? applied?.sleep) !== undefined;
  return quota && (staysReady || (sameJson(quota.spec?.hard, hard) && laggingKeys(quota).length === 0))
    ? ready('Applied', `Namespace ${namespace} is ready.`)
    : progressing(PROVISIONING, 'Waiting for Kubernetes to count the quota.');
}
