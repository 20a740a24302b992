/** The TeamSpace that a claim gets, or why it gets none. It is pure. */
import { Annotation, LONGEST_TEAM_NAME } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import type { TeamSpaceClaim } from '../../api/teamspace-claim.js';
import type { Problem } from '../../api/validate.js';
import { invalid, stalled, type Verdict } from '../../apply/status.js';
import { isDeleting, timestamp } from '../../kube/objects.js';
import { type Clock, liesAhead } from '../../support/clock.js';
import { durationMs } from '../../support/duration.js';
import { claimedName, claimLabels, type ClaimMark, isMarked } from '../teamspace/claimed.js';
import { claimedSpec, unboundedAmounts } from '../teamspace/claimed-amounts.js';
import { inheritanceObstacle, parentSettingsOf } from '../teamspace/declaration.js';
import { nameConflict } from '../teamspace/obstacles.js';
import { lastApplied } from '../teamspace/settings.js';
import { classOfClaims, type Surroundings } from './observe.js';

export function markOf(claim: TeamSpaceClaim, { parent }: Surroundings): ClaimMark {
  return { parent: parent.team.metadata.name, claim: claim.metadata.name };
}

export function notAllowed(cause: string): Verdict {
  return stalled('ClaimsNotAllowed', `${cause} Ask whoever writes the TeamSpaces.`);
}

/** A refusal never deletes: a TeamSpace that exists then keeps its spec and its expiry. */
export function resolveClaim(
  claim: TeamSpaceClaim,
  problems: readonly Problem[],
  around: Surroundings,
  clock: Clock,
): TeamSpace | Verdict {
  const { parent, team, namespace } = around;
  const mark = markOf(claim, around);
  const name = claimedName(mark);
  if (problems.length > 0) return invalid(problems);
  if (team && !isMarked(team, mark)) return nameConflict(`TeamSpace ${name}`);
  if (!team && namespace && !isMarked(namespace, mark)) return nameConflict(`Namespace ${namespace.metadata.name}`);
  if (around.terminating || isDeleting(parent.team))
    return notAllowed(`TeamSpace ${mark.parent}, or its namespace, is being deleted.`);
  if (parent.parent)
    return notAllowed(
      `TeamSpace ${mark.parent} has a parent, and claims go in the namespace of ${parent.team.spec?.parent}.`,
    );
  const settings = parentSettingsOf(parent);
  if (!settings) return inheritanceObstacle(parent) ?? notAllowed(`TeamSpace ${mark.parent} is invalid.`);
  const { claims } = settings;
  if (!claims) return notAllowed(`TeamSpace ${mark.parent} has no spec.claims.`);
  if (name.length > LONGEST_TEAM_NAME) {
    const most = LONGEST_TEAM_NAME - name.length + mark.claim.length;
    return invalid([
      {
        path: ['metadata', 'name'],
        message: `must be at most ${most} characters in this team, as it is joined to the team's`,
      },
    ]);
  }
  const className = classOfClaims(parent);
  if (className !== undefined && !around.teamClass)
    return stalled('ClassNotFound', `TeamSpaceClass ${className} does not exist. Ask whoever writes the TeamSpaces.`);

  const spec = claimedSpec(mark.parent, claims, claim.spec);
  const unbounded = unboundedAmounts(spec, settings, around.teamClass?.spec, team && lastApplied(team));
  if (unbounded.length > 0) return invalid(unbounded);
  const since =
    Date.parse(team?.metadata.annotations?.[Annotation.claimedAt] ?? team?.metadata.creationTimestamp ?? '') ||
    clock.now;
  const expiresAt = expiryOf(claim.spec?.ttl, claims.maxTTL, since, team, clock);
  if (typeof expiresAt === 'object') return expiresAt;
  if (!team && around.others >= claims.max) {
    const cause = `TeamSpace ${mark.parent} may have ${claims.max} claimed namespaces, and counts those that terminate or have outlived their claim.`;
    return stalled(
      'TooManyClaims',
      `${cause} This one goes on by itself when there is a place. Delete a claim, or ask for a higher claims.max.`,
    );
  }
  const { apiVersion, kind } = TEAMSPACE;
  const annotations = { [Annotation.claimedAt]: timestamp(since) };
  return { apiVersion, kind, metadata: { name, labels: claimLabels(mark), annotations }, spec: { ...spec, expiresAt } };
}

function expiryOf(
  ttl: string | undefined,
  maxTTL: string | undefined,
  since: number,
  team: TeamSpace | undefined,
  clock: Clock,
): string | undefined | Verdict {
  if (ttl && maxTTL && durationMs(ttl) > durationMs(maxTTL))
    return stalled('TTLTooLong', `ttl is ${ttl}, and this team's claims last at most ${maxTTL}. Lower it.`);
  const lifetime = ttl ?? maxTTL;
  if (!lifetime) return undefined;
  const [at, current] = [timestamp(since + durationMs(lifetime)), team?.spec?.expiresAt];
  // A maxTTL that was lowered, or newly set, shortens nothing.
  if (team && !ttl && (current === undefined || Date.parse(current) >= Date.parse(at))) return current;
  if (!team || at === current || liesAhead(at, clock)) return at;
  return stalled(
    'Expired',
    `A ttl of ${lifetime} would have ended at ${at}, so the expiry stays as it was. Raise ttl, or delete the claim.`,
  );
}
