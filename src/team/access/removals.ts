/**
 * Who has to be taken out of the namespace's other RoleBindings: a former member, or a former admin. A removal goes on record
 * with the loss of the team's own binding, and is carried out after it, so that it also finds what was bound at the last moment.
 */
import { list, text } from '../../api/fields.js';
import { Annotation } from '../../api/names.js';
import type { Removal, TeamSpace } from '../../api/teamspace.js';
import { schemaErrors } from '../../api/validate.js';
import type { Namespace } from '../../kube/builtin.js';
import type { KubeObject } from '../../kube/objects.js';
import { type Clock, until } from '../../util/clock.js';
import { durationMs } from '../../util/duration.js';
import { nonEmpty, parseJson } from '../../util/json.js';
import { allMembers, type Members, membersIn, subjectKey } from '../model/members.js';
import { type Overlays, withOverlayMembers } from '../model/overlay.js';
import { lastApplied, targetNamespace } from '../model/spec.js';
import { timeAfter } from '../namespace/pending.js';

/** A class or a parent that is missing may be in the middle of a replace. */
const MISSING_SOURCE_MS = durationMs('24h');

/** By subject, whether it is admin. The namespace's own ServiceAccounts belong to the team's workloads, and are left out. */
function standing(members: Members, team: TeamSpace): Map<string, boolean> {
  const found = new Map<string, boolean>();
  for (const member of allMembers(members)) {
    const key = subjectKey(member);
    if (!key.startsWith(`User:system:serviceaccount:${targetNamespace(team)}:`))
      found.set(key, found.get(key) === true || member.role === 'admin');
  }
  return found;
}

function keeps(now: Map<string, boolean>, subject: string, wasAdmin: boolean | undefined): boolean {
  return wasAdmin ? now.get(subject) === true : now.has(subject);
}

/** For a namespace that outlives its team, in case the team comes back with fewer. */
export function lastMembers(team: TeamSpace): string[] {
  const unfinished = (team.status?.removals ?? []).filter(({ changedAt, heldAtStart }) => changedAt && !heldAtStart);
  return [
    ...standing(lastApplied(team) ?? {}, team),
    ...unfinished.map(({ subject, wasAdmin }) => [subject, wasAdmin] as const),
  ].map(([key, admin]) => `${admin ? 'admin' : 'member'} ${key}`);
}

interface AccessChange {
  allowed: Members;
  /** Who would be allowed if a class or a parent that is away came back. Unset if that cannot be told. */
  accessIfSourceReturns?: Members;
  /** Whether a removal may wait for that. */
  mayWait: boolean;
  overlays: Overlays;
  /** The namespace that the team had, with its children. With no status, as after a restore or an undo, they tell who had access. */
  restored?: { namespace: Namespace; children: readonly KubeObject[] };
}

function formerStanding(team: TeamSpace, { restored, overlays }: AccessChange): Map<string, boolean> {
  const applied = lastApplied(team);
  if (applied || !restored) return standing(applied ?? {}, team);
  const noted = parseJson(restored.namespace.metadata.annotations?.[Annotation.lastMembers]);
  const members = schemaErrors(list('', text(''), {}), noted, []).length === 0 ? (noted as string[]) : [];
  // An overlay that was restored too is about to be taken up again, and has an end of its own.
  const temporary = standing(withOverlayMembers({}, overlays.declared), team);
  const bound = [...standing(membersIn(restored.children), team)];
  return new Map([
    ...members.map((member) => [member.replace(/^\w+ /, ''), member.startsWith('admin ')] as const),
    ...bound.filter(([subject, admin]) => !keeps(temporary, subject, admin)),
  ]);
}

/** Those on record that still hold, and those that this reconcile begins. */
export function currentRemovals(team: TeamSpace, change: AccessChange, clock: Clock): Removal[] {
  const { allowed, accessIfSourceReturns, mayWait, overlays } = change;
  const recorded = team.status?.removals ?? [];
  const declared = standing(allowed, team);
  const mayReturn = accessIfSourceReturns && standing(accessIfSourceReturns, team);
  const changedAt = new Date(clock.now).toISOString();
  const lost = (had: Map<string, boolean>, heldAtStart?: string[]): Removal[] =>
    [...had].flatMap(([subject, admin]) =>
      keeps(declared, subject, admin) ? [] : { subject, wasAdmin: admin || undefined, changedAt, heldAtStart },
    );
  const begun = [
    ...lost(formerStanding(team, change)).map((removal) =>
      !mayReturn || keeps(mayReturn, removal.subject, removal.wasAdmin)
        ? { ...removal, waitsUntil: timeAfter(clock.now, MISSING_SOURCE_MS) }
        : removal,
    ),
    ...overlays.ending.flatMap((overlay) => lost(standing(overlay, team), nonEmpty(overlay.heldAtStart))),
  ];
  const fresh = begun.filter((removal) => !recorded.some((other) => other.changedAt && sameRemoval(removal, other)));
  const waits = ({ waitsUntil }: Removal): boolean => !!waitsUntil && mayWait && until(waitsUntil, clock) > 0;
  return [...recorded.filter((removal) => !fresh.some((other) => sameRemoval(removal, other))), ...fresh]
    .filter(({ subject, wasAdmin }) => !keeps(declared, subject, wasAdmin))
    .map((removal) => (waits(removal) ? removal : { ...removal, waitsUntil: undefined }));
}

function sameRemoval(a: Removal, b: Removal): boolean {
  return a.subject === b.subject && a.wasAdmin === b.wasAdmin && String(a.heldAtStart) === String(b.heldAtStart);
}
