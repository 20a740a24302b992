/** What a grant's status says. The team's own reconcile gives the grant, and takes it back. */
import { findCondition } from '../../api/conditions.js';
import { type InstallOptions, isGiven } from '../../api/installation.js';
import { canonicalResources } from '../../api/resource-list.js';
import { endOf, TEAMSPACE_GRANT, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { isAppliedFromGit } from '../../api/tracking.js';
import { validatorFor } from '../../api/validate.js';
import { invalid, progressing, type Readiness, ready, stalled, unreadable } from '../../apply/status.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { type Clock, until, untilDue } from '../../util/clock.js';
import { durationMs } from '../../util/duration.js';
import { describeHolders, openGrants } from './overlay.js';

export const KEPT_MS = durationMs('30d');

/** A grant's reason from its time until its team has given it back. */
export const ENDING = 'Ending';
export const IN_FORCE = 'Applied';
export const ENDED = 'Expired';

export type GrantChecker = (grant: TeamSpaceGrant) => Readiness | undefined;

/** Gives what is wrong with a grant, whatever the time and its team. */
export function grantChecker(options: InstallOptions): GrantChecker {
  const [validate, { maxGrant }] = [validatorFor(TEAMSPACE_GRANT, options, 'stored'), options];
  return (grant) => {
    const { spec } = grant;
    // One that was taken up does not end because an upgrade left out an option.
    const takenUp = grant.status?.teamSpaceUID !== undefined;
    const fieldErrors = validate(grant).filter(({ missingOption }) => !(takenUp && missingOption));
    if (!spec || fieldErrors.length > 0) return invalid(fieldErrors);
    if (takenUp && !isGiven(options, 'maxGrant')) return undefined;
    return lengthMs(grant) > durationMs(maxGrant)
      ? stalled('GrantTooLong', `A grant lasts at most ${maxGrant} from its creation. Set an earlier expiresAt.`)
      : undefined;
  };
}

function lengthMs({ metadata, spec }: TeamSpaceGrant): number {
  return Date.parse(spec?.expiresAt ?? '') - Date.parse(metadata.creationTimestamp ?? '');
}

/** The length of the longest grant that these teams have started, which `--max-grant` has to allow. */
export function longestStartedMs(teams: readonly TeamSpace[], grants: readonly TeamSpaceGrant[]): number {
  const started = new Set(teams.flatMap(openGrants).flatMap(({ uid, startedAt }) => (startedAt ? uid : [])));
  const running = grants.filter(({ metadata }) => started.has(metadata.uid ?? ''));
  return running.reduce((most, grant) => Math.max(most, lengthMs(grant)), 0);
}

interface GrantEvaluation {
  readiness: Readiness;
  teamSpaceUID?: string;
  /** It ended long enough ago to be deleted. */
  stale?: boolean;
  changesInMs?: number;
}

/** `refusal` is what is wrong with the grant itself, and `unapproved` why its request does not let it start. */
export function evaluateGrant(
  grant: TeamSpaceGrant,
  refusal: Readiness | undefined,
  read: Read<TeamSpace>,
  clock: Clock,
  unapproved?: Readiness,
): GrantEvaluation {
  const { spec, status, metadata } = grant;
  const [bound, found] = [status?.teamSpaceUID, ifPresent(read)];
  const team = found && !isDeleting(found) && (bound ?? found.metadata.uid) === found.metadata.uid ? found : undefined;
  const given = team?.status?.grants?.find(({ uid }) => uid === metadata.uid);
  const leftMs = until(endOf(grant), clock);
  const staleInMs = isAppliedFromGit(metadata) ? Infinity : untilDue(endOf(grant), clock) + KEPT_MS;
  const changesInMs = leftMs > 0 ? leftMs : staleInMs > 0 ? staleInMs : undefined;
  const says = (readiness: Readiness): GrantEvaluation => ({ readiness, teamSpaceUID: bound, changesInMs });
  const subject = `TeamSpace ${spec?.teamSpace}`;
  const awaiting = (reason: string, what: string): Readiness => {
    const reported = findCondition(team?.status, 'Ready');
    const why = reported?.status === 'False' ? ` It reports ${reported.reason}: ${reported.message}` : '';
    return progressing(reason, `Waiting for ${subject} to ${what}.${why}`);
  };

  if (read.state === 'unknown') return says(unreadable(subject, read.error));
  if (leftMs <= 0 || (bound && !team) || given?.endedAt) {
    if (given && !given.endedAt) return says(awaiting(ENDING, 'give it back'));
    const message =
      leftMs > 0 && !given
        ? `It ended with the ${subject} that it was for.`
        : `It ended at ${given?.endedAt ?? endOf(grant)}.${given ? describeHolders(given) : ''}`;
    // Finished is healthy, or a GitOps tool would wait for it for ever.
    return { ...says(ready(ENDED, message)), stale: staleInMs <= 0 };
  }
  if (refusal) return says(refusal);
  const notFound = `${subject} does not exist. Make a grant for one that "teamspace list" shows.`;
  if (!team) return says(stalled('TeamSpaceNotFound', notFound));
  if (team.spec?.suspend && !given)
    return says(stalled('Suspended', `${subject} is suspended, so the grant does not start. Remove its spec.suspend.`));
  if (unapproved) return says(unapproved);
  if (!given?.startedAt) return { ...says(awaiting('Starting', 'take it up')), teamSpaceUID: team.metadata.uid };
  const hard = canonicalResources(team.status?.hard);
  const unlimited = Object.keys(canonicalResources(spec?.quota)).filter((key) => !(key in hard));
  const aside = unlimited.length > 0 ? ` The team has no limit on ${unlimited.join(', ')}, so that is left alone.` : '';
  return says(ready(IN_FORCE, `In force until ${endOf(grant)}.${aside}`));
}
