/** Grants as a source of overlays: which are in force, and how the team's status shows each one's start and end. */
import { canonicalResources } from '../../api/resource-list.js';
import { endOf, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import type { GrantEntry, TeamSpace } from '../../api/teamspace.js';
import { normal, warning } from '../../apply/actions.js';
import { unreadable } from '../../apply/status.js';
import type { RoleBinding } from '../../kube/builtin.js';
import { isDeleting, keyOf, timestamp } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import type { Event } from '../../runtime/events.js';
import { type Clock, liesAhead } from '../../util/clock.js';
import { nonEmpty } from '../../util/json.js';
import { quoted } from '../../util/text.js';
import { heldBefore } from '../access/unbind.js';
import { localMembers } from '../model/localize.js';
import { subjectKey } from '../model/members.js';
import type { Overlay, OverlayOutcome, Overlays, OverlaySource } from '../model/overlay.js';
import type { StatusPart } from '../model/spec.js';

const MOST_ENDED = 10;
const MOST_HOLDERS = 10;

export interface GrantInputs {
  team: TeamSpace;
  /** The valid grants that name the team. */
  grants?: Read<TeamSpaceGrant[]>;
  outsideBindings?: Read<RoleBinding[]>;
}

export const GRANT_OVERLAYS: OverlaySource<GrantInputs> = {
  recorded: (team) => openGrants(team).map(overlayOf),
  resolve: resolveGrants,
};

function overlayOf(grant: GrantEntry): Overlay {
  const { name, expiresAt: until, quota: atLeast, members, startedAt, heldAtStart } = grant;
  const [source, description] = [`grant/${name}`, describeGrant(grant)];
  return { source, description, until, atLeast, members, started: Boolean(startedAt), heldAtStart };
}

function resolveGrants(inputs: GrantInputs, clock: Clock): Partial<Overlays> {
  const { team, grants, outsideBindings } = inputs;
  const [open, inForce] = [openGrants(team), grantsInForce(inputs, clock)];
  const ending = open.filter(({ uid }) => !inForce.some((other) => other.uid === uid));
  const declared = (ifPresent(grants) ?? []).map((grant) => entryOf(grant, team));
  return {
    inForce: inForce.map((grant) => ({ ...overlayOf(grant), unconfirmed: grants?.state === 'unknown' })),
    ending: ending.map((grant) => overlayOf(withHeldAtStart(grant, outsideBindings))),
    declared: declared.filter(({ expiresAt }) => liesAhead(expiresAt, clock)).map(overlayOf),
    statusAhead: { grants: withAdded(team, inForce) },
    stillBound: team.status?.grants?.some(({ stillHeldBy }) => stillHeldBy) ?? false,
    // A reader of teams need not have a right to grants, as long as the team has none.
    unread: grants?.state === 'unknown' && open.length > 0 ? unreadable('the grants', grants.error) : undefined,
    statusParts: [(outcome) => grantsStatus(inputs, outcome, clock)],
  };
}

/** While the grants cannot be read, each that was given goes on until its time. */
function grantsInForce({ team, grants, outsideBindings }: GrantInputs, clock: Clock): GrantEntry[] {
  if (isDeleting(team)) return [];
  const candidates =
    grants?.state === 'unknown'
      ? openGrants(team)
      : (ifPresent(grants) ?? [])
          .filter((grant) => !isDeleting(grant) && grant.status?.teamSpaceUID === team.metadata.uid)
          .map((grant) => entryOf(grant, team));
  const inForce = candidates.flatMap((grant) => {
    const recorded = team.status?.grants?.find(({ uid }) => uid === grant.uid);
    if (!liesAhead(grant.expiresAt, clock) || (recorded ? recorded.endedAt : team.spec?.suspend === true)) return [];
    const { startedAt, heldAtStart } = recorded ?? {};
    return withHeldAtStart({ ...grant, startedAt, heldAtStart }, outsideBindings);
  });
  return inForce.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Notes what others give the grant's members, if that is not noted yet. */
function withHeldAtStart(grant: GrantEntry, read: Read<RoleBinding[]> | undefined): GrantEntry {
  const [{ members, heldAtStart, startedAt }, bindings] = [grant, ifPresent(read)];
  if (!members || heldAtStart || !bindings) return grant;
  return { ...grant, heldAtStart: heldBefore(members, bindings, startedAt) };
}

/** The status's list with every grant that is about to be given. Unset if it has them already. */
function withAdded({ status }: TeamSpace, inForce: readonly GrantEntry[]): GrantEntry[] | undefined {
  const added = inForce.filter(({ uid }) => !status?.grants?.some((other) => other.uid === uid));
  return added.length > 0 ? [...(status?.grants ?? []), ...added] : undefined;
}

function grantsStatus(inputs: GrantInputs, outcome: OverlayOutcome, clock: Clock): StatusPart {
  const [{ team, outsideBindings }, { planned, given, takenBack, foreignBindings }] = [inputs, outcome];
  const inForce = grantsInForce(inputs, clock);
  const before = (planned ? withAdded(team, inForce) : undefined) ?? team.status?.grants;
  if (!before) return {};

  const events: Event[] = [];
  const entries = before.map((earlier): GrantEntry => {
    const current = inForce.find(({ uid }) => uid === earlier.uid);
    if (current) {
      if (current.startedAt || !given) return current;
      events.push(normal('GrantStarted', describeGrant(current)));
      return { ...current, startedAt: timestamp(clock.now) };
    }
    const stillHeldBy = foreignBindings ? holdersOf(earlier, foreignBindings) : earlier.stillHeldBy;
    const next = { ...earlier, stillHeldBy };
    if (earlier.endedAt) return next;
    if (!takenBack || (earlier.members && outsideBindings?.state === 'unknown')) return earlier;
    const message = `Grant ${next.name} has ended.${describeHolders(next)}`;
    events.push((stillHeldBy ? warning : normal)('GrantEnded', message));
    return { ...next, endedAt: timestamp(clock.now), heldAtStart: undefined };
  });
  const ended = entries.filter(({ endedAt }) => endedAt).sort((a, b) => (`${a.endedAt}` < `${b.endedAt}` ? -1 : 1));
  const dropped = ended.slice(0, -MOST_ENDED);
  return { status: { grants: entries.filter((grant) => !dropped.includes(grant)) }, events };
}

function holdersOf({ members = [] }: GrantEntry, bindings: readonly RoleBinding[]): string[] | undefined {
  const ids = new Set(members.map(subjectKey));
  const holding = bindings.filter(({ subjects }) => subjects?.some((subject) => ids.has(subjectKey(subject))));
  return nonEmpty(holding.slice(0, MOST_HOLDERS).map(({ metadata }) => metadata.name));
}

export function entryOf(grant: TeamSpaceGrant, team: TeamSpace): GrantEntry {
  const { metadata, spec } = grant;
  return {
    name: metadata.name,
    uid: metadata.uid ?? '',
    reason: spec?.reason ?? '',
    grantedBy: spec?.grantedBy,
    expiresAt: endOf(grant),
    quota: nonEmpty(canonicalResources(spec?.quota)),
    members: nonEmpty(localMembers(spec?.members, team)),
  };
}

/** Those that the status has not seen end. */
export function openGrants({ status }: TeamSpace): GrantEntry[] {
  return status?.grants?.filter(({ endedAt }) => !endedAt) ?? [];
}

export function describeGift({ quota = {}, members = [] }: Pick<GrantEntry, 'quota' | 'members'>): string {
  return [
    ...Object.entries(quota).map(([key, least]) => `${key} ${least}`),
    ...members.map((member) => `${member.role} for ${member.kind} ${keyOf(member)}`),
  ].join(', ');
}

function describeGrant(grant: GrantEntry): string {
  const by = grant.grantedBy ? `, by ${quoted(grant.grantedBy)}` : '';
  return `Grant ${grant.name} gives ${describeGift(grant)} until ${grant.expiresAt}${by}, for ${grant.reason}`;
}

export function describeHolders({ stillHeldBy }: GrantEntry): string {
  return stillHeldBy
    ? ` RoleBinding ${stillHeldBy.join(', ')} is not ours, and still holds one of its members. Remove it, unless it is meant to stay.`
    : '';
}

/** Those that have not ended, for the team's members. Their members are left out, as a viewer cannot read bindings either. */
export function grantsSummary(team: TeamSpace): { grants?: Omit<GrantEntry, 'uid'>[] } {
  const grants = openGrants(team).map(({ name, reason, quota, expiresAt }) => ({ name, reason, quota, expiresAt }));
  return { grants: nonEmpty(grants) };
}
