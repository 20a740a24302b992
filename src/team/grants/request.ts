/**
 * What a request's status says, and which grant counts as its approval.
 *
 * An approval, a denial and the time-out are each a conditional write of the request's status, so only one of them happens. A
 * grant that names a request is tied to its team, and so can start, only once that status names the grant.
 */
import { currentReason, findCondition } from '../../api/conditions.js';
import type { InstallOptions } from '../../api/installation.js';
import { canonicalResources, type ResourceList } from '../../api/resource-list.js';
import type { Member } from '../../api/spec-fields.js';
import { endOf, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import {
  LONGEST_WAKE,
  TEAMSPACE_REQUEST,
  type TeamSpaceRequest,
  type TeamSpaceRequestStatus,
} from '../../api/teamspace-request.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { isAppliedFromGit } from '../../api/tracking.js';
import { validatorFor } from '../../api/validate.js';
import { invalid, progressing, type Readiness, ready, stalled } from '../../apply/status.js';
import { keyOf, timestamp } from '../../kube/objects.js';
import { type Clock, liesAhead, until, untilDue } from '../../util/clock.js';
import { durationMs } from '../../util/duration.js';
import { mapValues, nonEmpty } from '../../util/json.js';
import { quoted } from '../../util/text.js';
import { timeAfter } from '../namespace/pending.js';
import { ENDED, IN_FORCE, KEPT_MS } from './evaluate.js';
import { describeGift } from './overlay.js';

export const PENDING = 'Pending';
export const APPROVED = 'Approved';
export const MOST_PENDING = 10;
export const NAMESPACE_NOT_MANAGED = 'NamespaceNotManaged';
const ANSWER_WITHIN = '3d';
/** Long enough to read why it was refused. */
const REFUSED_KEPT_MS = 30_000;
const ANSWERS = [APPROVED, 'Denied', 'TimedOut', 'Ended'];

export function notingNames(readiness: Readiness, { policies }: InstallOptions): Readiness {
  const caveat = 'The installation has no admission policies, so the names are unchecked.';
  return policies || readiness.message.startsWith(caveat)
    ? readiness
    : { ...readiness, message: `${caveat} ${readiness.message}` };
}

export function timesOutAt({ metadata }: TeamSpaceRequest): string {
  return timeAfter(Date.parse(metadata.creationTimestamp ?? ''), durationMs(ANSWER_WITHIN));
}

/** Unset unless it is a request to wake that nobody has denied. It counts from its creation, whatever the worker has seen. */
export function wakeEnd({ metadata, spec, status }: TeamSpaceRequest): string | undefined {
  return spec?.wake && !status?.denial
    ? timeAfter(Date.parse(metadata.creationTimestamp ?? ''), durationMs(spec.for))
    : undefined;
}

/** Whether its status leaves room for an answer. */
export function isOpen({ spec, status }: TeamSpaceRequest): boolean {
  return !spec?.wake && !(status?.approval ?? status?.denial ?? status?.finishedAt);
}

export function isPending(request: TeamSpaceRequest): boolean {
  return isOpen(request) && findCondition(request.status, 'Ready')?.reason === PENDING;
}

/** In the form of a grant's. RBAC knows a ServiceAccount by its user name too. */
export function askedFor({ spec }: TeamSpaceRequest): { quota?: ResourceList; members?: Member[] } {
  const members: Member[] | undefined = spec?.role
    ? [{ kind: 'User', name: spec.requester, role: spec.role }]
    : undefined;
  return { quota: nonEmpty(mapValues(spec?.quota ?? {}, String)), members };
}

/** Why this grant can never be the approval of the request that it names, which is unset if its team has no such request. */
export function approvalRefusal(grant: TeamSpaceGrant, request: TeamSpaceRequest | undefined): Readiness | undefined {
  const { grantedBy, teamSpace } = grant.spec ?? {};
  const notPending = (cause: string): Readiness => stalled('RequestNotPending', `${cause} It takes a new request.`);
  if (!request) return notPending(`TeamSpace ${teamSpace} has no request with that UID.`);
  if (request.status?.approval?.grantUID === grant.metadata.uid && grant.metadata.uid) return undefined;
  if (grantedBy === request.spec?.requester)
    return stalled('SelfApproval', 'Nobody approves their own request. Ask someone else.');
  if (isOpen(request) && Date.parse(grant.metadata.creationTimestamp ?? '') < Date.parse(timesOutAt(request)))
    return undefined;
  const { denial, approval } = request.status ?? {};
  const state = request.spec?.wake
    ? 'needs no approval'
    : denial
      ? 'was denied'
      : approval
        ? 'was approved already'
        : 'is no longer pending';
  return notPending(`Request ${keyOf(request.metadata)} ${state}.`);
}

/** Why the grant may not start now. */
export function awaitedApproval(grant: TeamSpaceGrant, request: TeamSpaceRequest | undefined): Readiness | undefined {
  const recording = progressing('Starting', 'Waiting for the request to record the approval.');
  return approvalRefusal(grant, request) ?? (request?.status?.approval ? undefined : recording);
}

export interface RequestContext {
  /** The team in whose namespace it is. */
  team?: TeamSpace;
  /** That team's valid grants that name the request, the oldest first. */
  grants: TeamSpaceGrant[];
  /** Whether as many others are pending as may be. */
  isFull: boolean;
}

export interface RequestEvaluation extends Pick<TeamSpaceRequestStatus, 'approval' | 'finishedAt'> {
  readiness: Readiness;
  stale?: boolean;
  changesInMs?: number;
}

export function requestChecker(options: InstallOptions): (request: TeamSpaceRequest) => Readiness | undefined {
  const validate = validatorFor(TEAMSPACE_REQUEST, options, 'stored');
  return (request) => {
    const fieldErrors = validate(request);
    if (fieldErrors.length > 0) return invalid(fieldErrors, 'this in a new request');
    const [what, most] = request.spec?.wake ? ['wake', LONGEST_WAKE] : ['grant', options.maxGrant];
    return durationMs(request.spec?.for ?? '') > durationMs(most)
      ? stalled('GrantTooLong', `A ${what} lasts at most ${most}. Ask again, for less time.`)
      : undefined;
  };
}

/** `refusal` is what is wrong with the request itself. */
export function evaluateRequest(
  request: TeamSpaceRequest,
  refusal: Readiness | undefined,
  { team, grants, isFull }: RequestContext,
  clock: Clock,
): RequestEvaluation {
  const { metadata, spec, status } = request;
  const finished = (readiness: Readiness, at = timestamp(clock.now)): RequestEvaluation => {
    const finishedAt = status?.finishedAt ?? at;
    const keptMs = !ANSWERS.includes(readiness.reason)
      ? REFUSED_KEPT_MS
      : isAppliedFromGit(metadata)
        ? Infinity
        : KEPT_MS;
    const changesInMs = untilDue(finishedAt, clock) + keptMs;
    return {
      readiness,
      approval: status?.approval,
      finishedAt,
      changesInMs,
      stale: changesInMs <= 0 && finishedAt === status?.finishedAt,
    };
  };
  const before = findCondition(status, 'Ready');
  if (status?.finishedAt && before)
    return finished((before.status === 'True' ? ready : stalled)(before.reason, before.message));

  if (status?.approval) {
    const { by, grantUID } = status.approval;
    const grant = grants.find((each) => each.metadata.uid === grantUID);
    if (grant && liesAhead(endOf(grant), clock) && currentReason(grant) !== ENDED) return approved(grant, clock);
    // Finished is healthy, or a GitOps tool would wait for it for ever.
    return finished(ready('Ended', `${quoted(by)} approved it, and grant ${status.approval.grant} has ended.`));
  }
  if (status?.denial) {
    const { by, reason } = status.denial;
    return finished(stalled('Denied', `${quoted(by)} denied it: ${quoted(reason)}. To ask again, make a new request.`));
  }
  if (refusal) return finished(refusal);
  const wakesUntil = wakeEnd(request);
  if (wakesUntil && !liesAhead(wakesUntil, clock))
    return finished(ready('Ended', `It kept the team awake until ${wakesUntil}.`));
  if (wakesUntil && team) {
    const readiness = team.status?.sleep?.asleep
      ? progressing(APPROVED, 'It needs no approval. Waiting for the team to wake.')
      : ready(APPROVED, `It needs no approval. The team is awake until at least ${wakesUntil}.`);
    return { readiness, changesInMs: until(wakesUntil, clock) };
  }

  // A grant does not start on a suspended team, and would use up the request.
  const candidates = team?.spec?.suspend ? [] : grants.filter((grant) => liesAhead(endOf(grant), clock));
  const approving = candidates.find((grant) => !approvalRefusal(grant, request));
  if (approving) return approved(approving, clock);

  const deadline = timesOutAt(request);
  if (!liesAhead(deadline, clock))
    return finished(stalled('TimedOut', `Nobody answered within ${ANSWER_WITHIN}. Make a new request.`), deadline);
  if (isFull) {
    const message = `${MOST_PENDING} requests are pending in this namespace already. Ask again once one is answered.`;
    return finished(stalled('TooManyRequests', message));
  }
  const asked = `${quoted(spec?.requester ?? '')} asks for ${describeGift(askedFor(request))}, for ${spec?.for}.`;
  const readiness = team
    ? progressing(PENDING, `${asked} Someone else has until ${deadline} to run: teamspace approve ${keyOf(metadata)}`)
    : stalled(NAMESPACE_NOT_MANAGED, `No TeamSpace owns namespace ${metadata.namespace}. Ask in a team's namespace.`);
  return { readiness, changesInMs: until(deadline, clock) };
}

/** Ready means that it can be used. */
function approved(grant: TeamSpaceGrant, clock: Clock): RequestEvaluation {
  const [{ name, uid = '' }, by, expiresAt] = [grant.metadata, grant.spec?.grantedBy ?? '', endOf(grant)];
  const gift = describeGift({ quota: canonicalResources(grant.spec?.quota), members: grant.spec?.members });
  const readiness =
    currentReason(grant) === IN_FORCE
      ? ready(APPROVED, `${quoted(by)} approved it: ${gift}, until ${expiresAt}.`)
      : progressing(APPROVED, `${quoted(by)} approved it. Waiting for grant ${name} to start.`);
  return { readiness, approval: { by, grant: name, grantUID: uid, expiresAt }, changesInMs: until(expiresAt, clock) };
}
