/**
 * Carries out removals in the RoleBindings that the worker did not make, and reports on them. Each binding is changed once:
 * one that comes back is reported, and not fought.
 */
import type { Member } from '../../api/spec-fields.js';
import type { Removal, TeamSpace } from '../../api/teamspace.js';
import { type Action, normal, warning } from '../../apply/actions.js';
import { type ExtraCondition, soonest } from '../../apply/status.js';
import type { RoleBinding } from '../../kube/builtin.js';
import { type PatchOperation, pointer, type Stored } from '../../kube/objects.js';
import { type Clock, until } from '../../util/clock.js';
import { nonEmpty } from '../../util/json.js';
import { hasChildName, TEAM_BINDING } from '../model/children.js';
import { type Access, boundMembers, subjectKey } from '../model/members.js';
import { allObjects, objectId, type StatusPart } from '../model/spec.js';

/** The API server's authorizer learns of a change a moment after it is stored. */
const SETTLE_MS = 1000;
/** A team's admin can make any number of bindings. */
const MOST_PATCHES = 50;
const MOST_HELD = 100;
const MOST_FINISHED = 10;
const MOST_NAMES = 500;
const MOST_SHOWN = 10;

export interface RemovalStep {
  removal: Removal;
  /** Unset unless the bindings were read: the writes, each with its binding's name, and all bindings that hold it. */
  checked?: { patches: Map<Action, string>; holders: string[] };
}

const holding = (subject: string, { metadata, roleRef }: RoleBinding): string =>
  `${subject} in ${metadata.name} as ${roleRef.kind}/${roleRef.name}`;

const keysIn = ({ subjects = [], metadata }: RoleBinding): string[] =>
  subjects.map((subject) => subjectKey({ namespace: metadata.namespace, ...subject }));

/** What the bindings give these members. For an overlay that runs already, only the bindings' age tells. */
export function heldBefore(members: readonly Member[], bindings: readonly RoleBinding[], startedAt?: string): string[] {
  const keys = new Set(members.map(subjectKey));
  return bindings
    .filter(({ metadata }) => !startedAt || `${metadata.creationTimestamp}` < startedAt)
    .flatMap((binding) => keysIn(binding).flatMap((key) => (keys.has(key) ? holding(key, binding) : [])))
    .slice(0, MOST_HELD);
}

/** `revocations` are the plan's writes of the team's own bindings, which the next reconcile sees the result of. */
export function planUnbinding(
  removals: readonly Removal[],
  bindings: readonly Stored<RoleBinding>[],
  { allowed, revocations, isLast }: { allowed: Access; revocations: readonly Action[]; isLast: boolean },
): { steps: RemovalStep[]; actions: Action[] } {
  const revoked = revocations.flatMap((action) => (action.type === 'store' ? [] : action.object));
  const handled = new Set([...allObjects(allowed), ...revoked].map(objectId));
  const given = new Set(boundMembers(allowed).map((member) => `${subjectKey(member)} ${member.role}`));
  const holds = ({ subject, heldAtStart }: Removal, binding: RoleBinding): boolean =>
    keysIn(binding).includes(subject) &&
    !handled.has(objectId(binding)) &&
    !(hasChildName(binding) && given.has(`${subject} ${binding.roleRef.name}`)) &&
    !heldAtStart?.includes(holding(subject, binding));
  const takes = (removal: Removal, binding: RoleBinding): boolean =>
    removal.changedAt !== undefined &&
    !removal.waitsUntil &&
    !removal.takenFrom?.includes(binding.metadata.name) &&
    holds(removal, binding);

  const concerned = bindings.filter((binding) => removals.some((removal) => takes(removal, binding)));
  const patches = concerned.slice(0, isLast ? undefined : MOST_PATCHES).map((binding) => {
    const leaving = removals.filter((removal) => takes(removal, binding));
    return { binding, leaving, action: takeOut(binding, leaving, isLast ? undefined : true) };
  });
  const steps = removals.map((removal): RemovalStep => {
    const own = patches.filter(({ leaving }) => leaving.includes(removal));
    const holders = bindings.filter((binding) => holds(removal, binding)).map(({ metadata }) => metadata.name);
    const patched = new Map(own.map(({ action, binding }) => [action, binding.metadata.name]));
    return removal.waitsUntil ? { removal } : { removal, checked: { patches: patched, holders } };
  });
  return { steps, actions: patches.map(({ action }) => action) };
}

/** Of any version, since its owner may keep annotating it. Each test makes sure that the right subject goes. */
function takeOut(object: Stored<RoleBinding>, removals: readonly Removal[], optional?: true): Action {
  const keys = [...new Set(removals.map(({ subject }) => subject))];
  const indexes = keysIn(object).flatMap((key, index) => (keys.includes(key) ? index : []));
  const operations = indexes.reverse().flatMap((index): PatchOperation[] => [
    { op: 'test', path: pointer('subjects', index), value: object.subjects?.[index] },
    { op: 'remove', path: pointer('subjects', index) },
  ]);
  const { metadata, roleRef } = object;
  const message = `Took ${keys.join(', ')} out of RoleBinding ${metadata.name}, which gives ${roleRef.kind} ${roleRef.name}, as that access had ended`;
  const event = normal('MemberRemoved', message);
  return { type: 'patch', kind: TEAM_BINDING, object, operations, anyVersion: true, event, optional };
}

/** `mayGoOn` is false while something else has to happen first, such as the retry of a failure. */
export function removalsStatus(
  team: TeamSpace,
  steps: readonly RemovalStep[],
  done: readonly unknown[],
  mayGoOn: boolean,
  clock: Clock,
): StatusPart {
  const next = steps.flatMap((step) => advance(step, done, clock) ?? []);
  const dropped = next.filter(({ changedAt }) => !changedAt).slice(0, -MOST_FINISHED);
  const removals = next.filter((removal) => !dropped.includes(removal));
  const unchecked = steps.some(({ removal, checked }) => removal.changedAt && !removal.waitsUntil && !checked);
  const waits = removals.map(({ waitsUntil, changedAt }) =>
    waitsUntil ? until(waitsUntil, clock) : changedAt !== undefined && mayGoOn && (unchecked ? 0 : SETTLE_MS),
  );
  const [before, conditions] = [putBack(team.status?.removals ?? []), putBack(removals)];
  const news = conditions.filter(({ message }) => message !== before[0]?.message);
  const events = news.map(({ type, message }) => warning(type, message));
  return { status: { removals: nonEmpty(removals) }, conditions, events, requeueAfterMs: soonest(...waits) };
}

/** Unset once there is nothing left to do or to report. */
function advance({ removal, checked }: RemovalStep, done: readonly unknown[], clock: Clock): Removal | undefined {
  if (!checked) return removal;
  const { changedAt, wasAdmin, takenFrom: earlier = [] } = removal;
  const taken = [...checked.patches].flatMap(([action, name]) => (done.includes(action) ? name : []));
  const stillHeldBy = nonEmpty(checked.holders.filter((name) => earlier.includes(name)).slice(0, MOST_SHOWN));
  const takenFrom = nonEmpty([...earlier, ...taken].slice(-MOST_NAMES));
  if (taken.length > 0) return { ...removal, takenFrom, stillHeldBy, changedAt: new Date(clock.now).toISOString() };
  // Whoever could make bindings may have made one more while the last was taken away.
  const settling = (wasAdmin ?? takenFrom) && changedAt && until(changedAt, clock) + SETTLE_MS > 0;
  if (checked.patches.size > 0 || settling) return { ...removal, stillHeldBy };
  return takenFrom && { ...removal, stillHeldBy, changedAt: undefined };
}

function putBack(removals: readonly Removal[]): ExtraCondition[] {
  const held = removals.flatMap(({ subject, stillHeldBy }) =>
    stillHeldBy ? `${subject} is in RoleBinding ${stillHeldBy.join(', ')} again` : [],
  );
  const message = `${held.join('; ')}. It was taken out once, and is now left alone. Remove it where that binding comes from.`;
  return held.length > 0 ? [{ type: 'RemovedMemberBound', reason: 'BindingPutBack', message }] : [];
}
