/** What a grant's status says. The team's own reconcile gives the grant, and takes it back. It is pure. */
import { canonicalAmounts } from '../../api/amounts.js';
import { findCondition } from '../../api/conditions.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { endOf, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { isAppliedFromGit } from '../../api/tracking.js';
import { stalled, unreadable, type Verdict } from '../../apply/status.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { type Clock, until, untilDue } from '../../support/clock.js';
import { durationMs } from '../../support/duration.js';
import { describeHolders } from '../teamspace/conclude-grants.js';
import { ENDING } from '../teamspace/grants.js';

const KEPT_MS = durationMs('30d');

export const IN_FORCE = 'Applied';
export const ENDED = 'Expired';

interface GrantJudgement {
  verdict: Verdict;
  teamSpaceUID?: string;
  /** It ended long enough ago to be deleted. */
  stale?: boolean;
  changesInMs?: number;
}

/** `refusal` is what is wrong with the grant itself. */
export function judgeGrant(
  grant: TeamSpaceGrant,
  refusal: Verdict | undefined,
  read: Read<TeamSpace>,
  clock: Clock,
): GrantJudgement {
  const { spec, status, metadata } = grant;
  const [bound, found] = [status?.teamSpaceUID, ifPresent(read)];
  const team = found && !isDeleting(found) && (bound ?? found.metadata.uid) === found.metadata.uid ? found : undefined;
  const given = team?.status?.grants?.find(({ uid }) => uid === metadata.uid);
  const leftMs = until(endOf(grant), clock);
  const staleInMs = isAppliedFromGit(metadata) ? Infinity : untilDue(endOf(grant), clock) + KEPT_MS;
  const changesInMs = leftMs > 0 ? leftMs : staleInMs > 0 ? staleInMs : undefined;
  const says = (verdict: Verdict, teamSpaceUID = bound): GrantJudgement => ({ verdict, teamSpaceUID, changesInMs });
  const subject = `TeamSpace ${spec?.teamSpace}`;
  const waiting = (reason: string, what: string): Verdict => {
    const ready = findCondition(team?.status, 'Ready');
    const why = ready?.status === 'False' ? ` It reports ${ready.reason}: ${ready.message}` : '';
    return { state: 'progressing', reason, message: `Waiting for ${subject} to ${what}.${why}` };
  };

  if (read.state === 'unknown') return says(unreadable(subject, read.error));
  if (leftMs <= 0 || (bound && !team) || given?.endedAt) {
    if (given && !given.endedAt) return says(waiting(ENDING, 'give it back'));
    const message =
      leftMs > 0 && !given
        ? `It ended with the ${subject} that it was for.`
        : `It ended at ${given?.endedAt ?? endOf(grant)}.${given ? describeHolders(given) : ''}`;
    // Finished is healthy, or a GitOps tool would wait for it for ever.
    return { ...says({ state: 'ready', reason: ENDED, message }), stale: staleInMs <= 0 };
  }
  if (refusal) return says(refusal);
  if (!team)
    return says(
      stalled('TeamSpaceNotFound', `${subject} does not exist. Make a grant for one that "teamspace list" shows.`),
    );
  if (team.spec?.suspend && !given)
    return says(stalled('Suspended', `${subject} is suspended, so the grant does not start. Remove its spec.suspend.`));
  if (!given?.startedAt) return says(waiting('Starting', 'take it up'), team.metadata.uid);
  const unlimited = Object.keys(canonicalAmounts(spec?.quota)).filter(
    (key) => !(key in canonicalAmounts(team.status?.hard)),
  );
  const aside = unlimited.length > 0 ? ` The team has no limit on ${unlimited.join(', ')}, so that is left alone.` : '';
  return says({ state: 'ready', reason: IN_FORCE, message: `In force until ${endOf(grant)}.${aside}` });
}
