/**
 * Which grants a team has, and what they add to its settings. It is pure.
 *
 * A grant is laid over the settings and never merged into them, so it counts against no ceiling, changes no default, and
 * cannot outlast its time in `status.applied`. `status.grants` names it before anything is given, and holds all that it
 * takes to end it on time, should the grant itself be unreadable.
 */
import { amountOf, type Amounts, canonicalAmounts, quantityOf } from '../../api/amounts.js';
import type { Member } from '../../api/settings.js';
import type { GrantEntry, TeamSpace } from '../../api/teamspace.js';
import { endOf, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { type Clock, liesAhead } from '../../support/clock.js';
import { mapValues, nonEmpty } from '../../support/json.js';
import { localMembers } from './localize.js';
import type { Members } from './members.js';

/** A grant's reason from its time until its team has given it back. */
export const ENDING = 'Ending';

export function entryOf(grant: TeamSpaceGrant, team: TeamSpace): GrantEntry {
  const { metadata, spec } = grant;
  return {
    name: metadata.name,
    uid: metadata.uid ?? '',
    reason: spec?.reason ?? '',
    expiresAt: endOf(grant),
    quota: nonEmpty(canonicalAmounts(spec?.quota)),
    members: nonEmpty(localMembers(spec?.members, team)),
  };
}

/** Those that the status has not seen end. */
export function openGrants({ status }: TeamSpace): GrantEntry[] {
  return status?.grants?.filter(({ endedAt }) => !endedAt) ?? [];
}

/** `grants` are the valid ones that name the team. While they cannot be read, each that was given goes on until its time. */
export function grantsInForce(team: TeamSpace, grants: Read<TeamSpaceGrant[]> | undefined, clock: Clock): GrantEntry[] {
  if (isDeleting(team)) return [];
  const recorded = (uid: string): GrantEntry | undefined => team.status?.grants?.find((other) => other.uid === uid);
  const candidates =
    grants?.state === 'unknown'
      ? openGrants(team)
      : (grants && ifPresent(grants))
          ?.filter((grant) => !isDeleting(grant) && grant.status?.teamSpaceUID === team.metadata.uid)
          .map((grant) => entryOf(grant, team));
  return (candidates ?? [])
    .filter(({ uid }) => (recorded(uid) ? !recorded(uid)?.endedAt : team.spec?.suspend !== true))
    .filter(({ expiresAt }) => liesAhead(expiresAt, clock))
    .map((grant) => ({
      ...grant,
      startedAt: recorded(grant.uid)?.startedAt,
      heldAtStart: recorded(grant.uid)?.heldAtStart,
    }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The open ones that are no longer in force. */
export function endingGrants(team: TeamSpace, inForce: readonly GrantEntry[]): GrantEntry[] {
  return openGrants(team).filter(({ uid }) => !inForce.some((other) => other.uid === uid));
}

/** With every grant that is about to be given. Unset if the status has them already. */
export function grantsAhead({ status }: TeamSpace, inForce: readonly GrantEntry[]): GrantEntry[] | undefined {
  const added = inForce.filter(({ uid }) => !status?.grants?.some((other) => other.uid === uid));
  return added.length > 0 ? [...(status?.grants ?? []), ...added] : undefined;
}

/** The most that any of the grants gives on this key, if one names it. */
export function raiseOf(grants: readonly Pick<GrantEntry, 'quota'>[], key: string): string | undefined {
  const [largest] = grants
    .map(({ quota }) => quota)
    .filter((quota) => quantityOf(quota, key) !== undefined)
    .sort((a, b) => Number(amountOf(b, key) - amountOf(a, key)));
  return quantityOf(largest, key);
}

export function raised(hard: Amounts, grants: readonly Pick<GrantEntry, 'quota'>[]): Amounts {
  return grants.length === 0 ? hard : mapValues(hard, (_, key) => raiseOf([{ quota: hard }, ...grants], key) as string);
}

export function grantMembers(grants: readonly Pick<GrantEntry, 'members'>[]): Member[] {
  return grants.flatMap(({ members = [] }) => members);
}

export function withGrantMembers<T extends Members>(access: T, grants: readonly Pick<GrantEntry, 'members'>[]): T {
  const added = grantMembers(grants);
  return added.length > 0 ? { ...access, members: [...(access.members ?? []), ...added] } : access;
}
