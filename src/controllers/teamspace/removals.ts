/**
 * Takes a former member, or a former admin, out of the namespace's other RoleBindings. It is pure.
 *
 * A removal goes on record with the loss of the team's own binding, and is carried out after it, so that it also finds
 * what was bound at the last moment. Each binding is changed once: one that comes back is reported, and not fought.
 */
import { Annotation } from '../../api/names.js';
import { schemaProblems } from '../../api/validate.js';
import { list, text } from '../../api/schema.js';
import { MOST_ANNOTATIONS } from '../../api/size.js';
import type { GrantEntry, Removal, TeamSpace } from '../../api/teamspace.js';
import type { Action } from '../../apply/actions.js';
import type { RoleBinding } from '../../kube/builtin.js';
import { isDeleting, type PatchOperation, pointer, type Stored } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { type Clock, liesAhead, until } from '../../support/clock.js';
import { durationMs } from '../../support/duration.js';
import { nonEmpty, parseJson } from '../../support/json.js';
import { allObjects, objectId } from './access.js';
import { hasChildName, TEAM_BINDING } from './children.js';
import { isSourceAway } from './declaration.js';
import { entitledAccess } from './entitlement.js';
import { endingGrants, entryOf, grantMembers, withGrantMembers } from './grants.js';
import { allMembers, type Members, membersIn, subjectKey } from './members.js';
import type { Observation } from './observe.js';
import { isUntaken, targetNamespace } from './ownership.js';
import { timeAfter } from './pending.js';
import type { Resolution } from './resolve.js';
import { lastApplied } from './settings.js';

/** A class or a parent that is missing may be in the middle of a replace. */
const MISSING_SOURCE_MS = durationMs('24h');
/** The API server's authorizer learns of a change a moment after it is stored. */
export const SETTLE_MS = 1000;
/** A team's admin can make any number of bindings. */
const MOST_PATCHES = 50;
const MOST_HELD = 100;

export interface RemovalStep {
  removal: Removal;
  /** Unset unless the bindings were read: the writes, each with its binding's name, and all bindings that hold it. */
  checked?: { patches: Map<Action, string>; holders: string[] };
}

export interface RemovalPlan {
  steps: RemovalStep[];
  actions: Action[];
}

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

/** It is left out if the namespace has no room for it. */
export function lastMembersAnnotation(team: TeamSpace, others: Record<string, string>): Record<string, string> {
  const unfinished = (team.status?.removals ?? []).filter(({ changedAt, heldAtStart }) => changedAt && !heldAtStart);
  const members = [
    ...standing(lastApplied(team) ?? {}, team),
    ...unfinished.map(({ subject, wasAdmin }) => [subject, wasAdmin] as const),
  ].map(([key, admin]) => `${admin ? 'admin' : 'member'} ${key}`);
  const annotation = { [Annotation.lastMembers]: JSON.stringify(members) };
  const fits = Buffer.byteLength(JSON.stringify([others, annotation])) < MOST_ANNOTATIONS;
  return members.length > 0 && fits ? annotation : {};
}

/** With no status, as after a restore or an undo, the namespace tells who had access. */
function formerStanding({ team, target, children, grants }: Observation, clock: Clock): Map<string, boolean> {
  const [applied, found] = [lastApplied(team), target && ifPresent(target)];
  if (applied) return standing(applied, team);
  if (!found?.ownership.ours || found.ownership.by === 'consent') return new Map();
  const noted = parseJson(found.namespace.metadata.annotations?.[Annotation.lastMembers]);
  const members = schemaProblems(list('', text(''), {}), noted, []).length === 0 ? (noted as string[]) : [];
  // A grant that was restored too is about to be taken up again, and has an end of its own.
  const running = ((grants && ifPresent(grants)) ?? []).map((grant) => entryOf(grant, team));
  const granted = standing(
    { members: grantMembers(running.filter(({ expiresAt }) => liesAhead(expiresAt, clock))) },
    team,
  );
  return new Map([
    ...members.map((member) => [member.replace(/^\w+ /, ''), member.startsWith('admin ')] as const),
    ...[...standing(membersIn(children), team)].filter(([subject, admin]) => !keeps(granted, subject, admin)),
  ]);
}

const holding = (subject: string, { metadata, roleRef }: RoleBinding): string =>
  `${subject} in ${metadata.name} as ${roleRef.kind}/${roleRef.name}`;

const keysIn = ({ subjects = [], metadata }: RoleBinding): string[] =>
  subjects.map((subject) => subjectKey({ namespace: metadata.namespace, ...subject }));

/** Notes what others give the grant's members, if that is not noted yet. For one that runs already, only the bindings' age tells. */
export function withHeldAtStart(grant: GrantEntry, { outsideBindings }: Observation): GrantEntry {
  const bindings = outsideBindings && ifPresent(outsideBindings);
  if (!grant.members || grant.heldAtStart || !bindings) return grant;
  const members = new Set(grant.members.map(subjectKey));
  const held = bindings
    .filter(({ metadata }) => !grant.startedAt || `${metadata.creationTimestamp}` < grant.startedAt)
    .flatMap((binding) => keysIn(binding).flatMap((key) => (members.has(key) ? holding(key, binding) : [])));
  return { ...grant, heldAtStart: held.slice(0, MOST_HELD) };
}

/** Those on record that still hold, and those that this reconcile begins. */
function removalsOf(observation: Observation, { entitled, grants, obstacle }: Resolution, clock: Clock): Removal[] {
  const { team, target, uninstalling } = observation;
  const recorded = team.status?.removals ?? [];
  if (!entitled || (obstacle && isUntaken(target && ifPresent(target)?.ownership))) return recorded;
  const declared = standing(entitled, team);
  const changedAt = new Date(clock.now).toISOString();
  const lost = (had: Map<string, boolean>, more: Partial<Removal>): Removal[] =>
    [...had].flatMap(([subject, admin]) =>
      keeps(declared, subject, admin) ? [] : { subject, wasAdmin: admin || undefined, changedAt, ...more },
    );
  const sourceAway = isSourceAway(observation);
  const ifBack = sourceAway ? entitledAccess(observation, true) : entitled;
  const mayReturn = ifBack && standing(ifBack, team);
  const begun = [
    ...lost(formerStanding(observation, clock), {}).map((removal) =>
      !mayReturn || keeps(mayReturn, removal.subject, removal.wasAdmin)
        ? { ...removal, waitsUntil: timeAfter(clock.now, MISSING_SOURCE_MS) }
        : removal,
    ),
    ...endingGrants(team, grants).flatMap((grant) =>
      lost(standing(grant, team), { heldAtStart: nonEmpty(withHeldAtStart(grant, observation).heldAtStart) }),
    ),
  ];
  // Once a retained namespace has lost its team, nothing would come back to it.
  const isLastChance = isDeleting(team) && !team.status?.deletionGrace && !(uninstalling && ifPresent(uninstalling));
  const isUnderWay = (removal: Removal): boolean =>
    recorded.some((other) => other.changedAt && sameRemoval(removal, other));
  const fresh = begun.filter((removal) => !isUnderWay(removal));
  return [...recorded.filter((removal) => !fresh.some((other) => sameRemoval(removal, other))), ...fresh]
    .filter(({ subject, wasAdmin }) => !keeps(declared, subject, wasAdmin))
    .map((removal) =>
      removal.waitsUntil && sourceAway && !isLastChance && until(removal.waitsUntil, clock) > 0
        ? removal
        : { ...removal, waitsUntil: undefined },
    );
}

function sameRemoval(a: Removal, b: Removal): boolean {
  return a.subject === b.subject && a.wasAdmin === b.wasAdmin && String(a.heldAtStart) === String(b.heldAtStart);
}

/** `revocations` are the plan's writes of the team's own bindings, which the next look sees the result of. */
export function planRemovals(
  observation: Observation,
  resolution: Resolution,
  revocations: readonly Action[],
  clock: Clock,
): RemovalPlan {
  const { team, target, outsideBindings } = observation;
  const removals = removalsOf(observation, resolution, clock);
  const [{ entitled, grants }, read] = [resolution, outsideBindings && ifPresent(outsideBindings)];
  const ownership = target && ifPresent(target)?.ownership;
  if (!read || !entitled || !ownership?.ours || isUntaken(ownership))
    return { steps: removals.map((removal) => ({ removal })), actions: [] };

  const declared = new Set(allObjects(entitled).map(objectId));
  const given = new Set(allMembers(withGrantMembers(entitled, grants)).map((one) => `${subjectKey(one)} ${one.role}`));
  const revoked = new Set(revocations.map((action) => action.type !== 'store' && objectId(action.object)));
  const holds = ({ subject, heldAtStart }: Removal, binding: RoleBinding): boolean =>
    keysIn(binding).includes(subject) &&
    !declared.has(objectId(binding)) &&
    !revoked.has(objectId(binding)) &&
    !(hasChildName(binding) && given.has(`${subject} ${binding.roleRef.name}`)) &&
    !heldAtStart?.includes(holding(subject, binding));
  const takes = (removal: Removal, binding: RoleBinding): boolean =>
    removal.changedAt !== undefined &&
    !removal.waitsUntil &&
    !removal.takenFrom?.includes(binding.metadata.name) &&
    holds(removal, binding);

  const concerned = read.filter((binding) => removals.some((removal) => takes(removal, binding)));
  const patches = concerned.slice(0, isDeleting(team) ? undefined : MOST_PATCHES).map((binding) => {
    const leaving = removals.filter((removal) => takes(removal, binding));
    return { binding, leaving, action: takeOut(binding, leaving, !isDeleting(team)) };
  });
  const steps = removals.map((removal): RemovalStep => {
    const own = patches.filter(({ leaving }) => leaving.includes(removal));
    const holders = read.filter((binding) => holds(removal, binding)).map(({ metadata }) => metadata.name);
    const patched = new Map(own.map(({ action, binding }) => [action, binding.metadata.name]));
    return removal.waitsUntil ? { removal } : { removal, checked: { patches: patched, holders } };
  });
  return { steps, actions: patches.map(({ action }) => action) };
}

/** Of any version, since its owner may keep annotating it. Each test makes sure that the right subject goes. */
function takeOut(binding: Stored<RoleBinding>, removals: readonly Removal[], optional: boolean): Action {
  const keys = [...new Set(removals.map(({ subject }) => subject))];
  const operations = keysIn(binding)
    .flatMap((key, index): PatchOperation[][] => {
      const [path, value] = [pointer('subjects', index), binding.subjects?.[index]];
      return keys.includes(key)
        ? [
            [
              { op: 'test', path, value },
              { op: 'remove', path },
            ],
          ]
        : [];
    })
    .reverse()
    .flat();
  const { metadata, roleRef } = binding;
  const message = `Took ${keys.join(', ')} out of RoleBinding ${metadata.name}, which gives ${roleRef.kind} ${roleRef.name}, as that access had ended`;
  const notice = { type: 'Normal', reason: 'MemberRemoved', message } as const;
  return {
    type: 'patch',
    kind: TEAM_BINDING,
    object: binding,
    operations,
    anyVersion: true,
    notice,
    ...(optional && { optional }),
  };
}
