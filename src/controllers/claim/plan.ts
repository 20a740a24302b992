/** Decides which TeamSpace a claim gets, or why it gets none, and what to do for it. It is pure. */
import { Annotation, FINALIZER, LONGEST_TEAM_NAME } from '../../api/names.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaim } from '../../api/teamspace-claim.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { isAppliedFromGit } from '../../api/tracking.js';
import type { FieldError } from '../../api/validate.js';
import { type Action, hasFinalizer, normal, type Plan, secureOwner, setFinalizer } from '../../apply/actions.js';
import { diffObject } from '../../apply/diff.js';
import type { ChildKind } from '../../apply/drift.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import { invalid, type Readiness, ready, stalled, unreadable, waiting } from '../../apply/status.js';
import { isDeleting, type Stored, timestamp } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { claimedName, claimedSpec, claimLabels, type ClaimMark, isMarked } from '../../team/model/claim.js';
import { lastApplied } from '../../team/model/spec.js';
import { nameConflict } from '../../team/namespace/ownership.js';
import { unboundedErrors } from '../../team/quota/ceiling.js';
import { type Clock, liesAhead, untilDue } from '../../util/clock.js';
import { durationMs } from '../../util/duration.js';
import { type ClaimContext, type ClaimObservation, classOfClaims } from './observe.js';

const CLAIMED_TEAM: ChildKind<TeamSpace> = { ...TEAMSPACE, body: ['spec'] };

export interface ClaimPlan extends Plan {
  /** Why the claim is not served, even if every action succeeds. */
  notReady?: Readiness;
  /** The TeamSpace that was made for it, if there is one. */
  team?: Stored<TeamSpace>;
  /** That TeamSpace as it should be. */
  desired?: TeamSpace;
  /** It is over, and stays only so that it is not created again. */
  expired?: true;
}

export function planClaim(observation: ClaimObservation, context: ReconcileContext): ClaimPlan {
  const { claim, fieldErrors, claimContext, uninstalling } = observation;
  const blocked = (notReady: Readiness): ClaimPlan => ({ stages: [], notReady });
  if (claimContext.state === 'unknown') return blocked(unreadable("the claim's team", claimContext.error));
  if (uninstalling?.state === 'unknown') return blocked(unreadable('the TeamSpaceClaim CRD', uninstalling.error));
  const around = ifPresent(claimContext);
  const team = around?.team && isMarked(around.team, markOf(claim, around)) ? around.team : undefined;

  if (isDeleting(claim)) {
    // A claim that goes with its CRD or with its namespace was not deleted for its own sake.
    const meant =
      hasFinalizer(claim) &&
      !claim.metadata.finalizers?.includes('orphan') &&
      !around?.terminating &&
      !ifPresent(uninstalling);
    const removal: Action[] =
      meant && team && !isDeleting(team) ? [{ type: 'delete', kind: TEAMSPACE, object: team }] : [];
    return { stages: [removal, setFinalizer(TEAMSPACE_CLAIM, claim, false)], team };
  }
  if (!around) return blocked(notAllowed(`No TeamSpace owns namespace ${claim.metadata.namespace}.`));

  const desired = resolveClaim(claim, fieldErrors, around, context);
  const hold = team ? secureOwner(TEAMSPACE_CLAIM, claim, false) : [];
  const { expiresAt } = claim.status ?? {};
  // Its TeamSpace expires by itself, and must not be made again.
  if (expiresAt && untilDue(expiresAt, context) <= 0 && (team ? isDeleting(team) : !around.team)) {
    const message = `It expired at ${expiresAt}, and its namespace is deleted. Remove it from Git, and claim anew under another name.`;
    if (isAppliedFromGit(claim.metadata)) return { stages: [], notReady: ready('Expired', message), expired: true };
    const event = normal('Expired', `Deleted, because it expired at ${expiresAt}`);
    return { stages: [[{ type: 'delete', kind: TEAMSPACE_CLAIM, object: claim, final: true, event }]], team };
  }
  if ('state' in desired) return { stages: [hold], notReady: desired as Readiness, team };
  if (team ? isDeleting(team) : around.namespace && isDeleting(around.namespace)) {
    const message = 'An earlier namespace of this name is still being deleted. The claim goes on when it is gone.';
    return { stages: [hold], notReady: waiting('NamespaceTerminating', message) };
  }
  const event = normal('Created', `Created TeamSpace ${desired.metadata.name}`);
  // The finalizer spares the team's own reconcile a write.
  const created = { onlyIf: 'absent', likelyAbsent: true, event } as const;
  const actions: Action[] = team
    ? diffObject({ kind: CLAIMED_TEAM, desired, live: team }, { resync: context.resync, repair: false, guarded: true })
    : [{ type: 'apply', kind: CLAIMED_TEAM, object: desired, finalizers: [FINALIZER], ...created }];
  return { stages: [secureOwner(TEAMSPACE_CLAIM, claim, !team), actions], team, desired };
}

function markOf(claim: TeamSpaceClaim, { parent }: ClaimContext): ClaimMark {
  return { parent: parent.team.metadata.name, claim: claim.metadata.name };
}

function notAllowed(cause: string): Readiness {
  return stalled('ClaimsNotAllowed', `${cause} Ask whoever writes the TeamSpaces.`);
}

/** A refusal never deletes: a TeamSpace that exists then keeps its spec and its expiry. */
function resolveClaim(
  claim: TeamSpaceClaim,
  fieldErrors: readonly FieldError[],
  around: ClaimContext,
  clock: Clock,
): TeamSpace | Readiness {
  const { parent, team, namespace } = around;
  const mark = markOf(claim, around);
  const name = claimedName(mark);
  if (fieldErrors.length > 0) return invalid(fieldErrors);
  if (team && !isMarked(team, mark)) return nameConflict(`TeamSpace ${name}`);
  if (!team && namespace && !isMarked(namespace, mark)) return nameConflict(`Namespace ${namespace.metadata.name}`);
  if (around.terminating || isDeleting(parent.team))
    return notAllowed(`TeamSpace ${mark.parent}, or its namespace, is being deleted.`);
  const above = parent.team.spec?.parent;
  if (parent.parent)
    return notAllowed(`TeamSpace ${mark.parent} has a parent, and claims go in the namespace of ${above}.`);
  const { family } = parent;
  if (!family) return parent.notInherited ?? notAllowed(`TeamSpace ${mark.parent} is invalid.`);
  const { claims } = family;
  if (!claims) return notAllowed(`TeamSpace ${mark.parent} has no spec.claims.`);
  if (name.length > LONGEST_TEAM_NAME) {
    const most = LONGEST_TEAM_NAME - name.length + mark.claim.length;
    const message = `must be at most ${most} characters in this team, as it is joined to the team's`;
    return invalid([{ path: ['metadata', 'name'], message }]);
  }
  const className = classOfClaims(parent);
  if (className !== undefined && !around.teamClass)
    return stalled('ClassNotFound', `TeamSpaceClass ${className} does not exist. Ask whoever writes the TeamSpaces.`);

  const spec = claimedSpec(mark.parent, claims, claim.spec);
  const unbounded = unboundedErrors(spec, family, around.teamClass?.spec, team && lastApplied(team));
  if (unbounded.length > 0) return invalid(unbounded);
  const since =
    Date.parse(team?.metadata.annotations?.[Annotation.claimedAt] ?? team?.metadata.creationTimestamp ?? '') ||
    clock.now;
  const expiresAt = expiresAtOf(claim.spec?.ttl, claims.maxTTL, since, team, clock);
  if (typeof expiresAt === 'object') return expiresAt;
  if (!team && around.others >= claims.max) {
    const cause = `TeamSpace ${mark.parent} may have ${claims.max} claimed namespaces, and counts those that terminate or have outlived their claim.`;
    const advice = 'This one goes on by itself when there is a place. Delete a claim, or ask for a higher claims.max.';
    return stalled('TooManyClaims', `${cause} ${advice}`);
  }
  const { apiVersion, kind } = TEAMSPACE;
  const annotations = { [Annotation.claimedAt]: timestamp(since) };
  return { apiVersion, kind, metadata: { name, labels: claimLabels(mark), annotations }, spec: { ...spec, expiresAt } };
}

function expiresAtOf(
  ttl: string | undefined,
  maxTTL: string | undefined,
  since: number,
  team: TeamSpace | undefined,
  clock: Clock,
): string | undefined | Readiness {
  if (ttl && maxTTL && durationMs(ttl) > durationMs(maxTTL))
    return stalled('TTLTooLong', `ttl is ${ttl}, and this team's claims last at most ${maxTTL}. Lower it.`);
  const lifetime = ttl ?? maxTTL;
  if (!lifetime) return undefined;
  const [at, current] = [timestamp(since + durationMs(lifetime)), team?.spec?.expiresAt];
  // A maxTTL that was lowered, or newly set, shortens nothing.
  if (team && !ttl && (current === undefined || Date.parse(current) >= Date.parse(at))) return current;
  if (!team || at === current || liesAhead(at, clock)) return at;
  const cause = `A ttl of ${lifetime} would have ended at ${at}, so the expiry stays as it was.`;
  return stalled('Expired', `${cause} Raise ttl, or delete the claim.`);
}
