/**
 * Takes access away. This is planned once, ahead of all else, from the declaration and the clock: it goes on while a
 * team is stalled, suspended, expired or being deleted, and it never waits for another step.
 */
import { isGiven } from '../../api/installation.js';
import { bindingName, Label } from '../../api/names.js';
import type { Action } from '../../apply/actions.js';
import { writersOf } from '../../apply/drift.js';
import { ROLE, type RoleBinding, type Subject } from '../../kube/builtin.js';
import { FIELD_MANAGER } from '../../kube/client.js';
import { isKind } from '../../kube/kinds.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { uniqueBy } from '../../support/json.js';
import { type Access, allObjects, bindsRoleBeyond, isAccess, narrowed, objectId } from './access.js';
import { bindingObject } from './chart.js';
import { TEAM_BINDING } from './children.js';
import { openGrants, withGrantMembers } from './grants.js';
import { allMembers, type Members, subjectId, subjectsWithRole } from './members.js';
import { bindsStaleRole } from './objects/disallowed.js';
import { isKept } from './objects/lifetime.js';
import { COPIES_BINDING, written } from './objects/observe.js';
import type { Observation } from './observe.js';
import { isUntaken, targetNamespace } from './ownership.js';
import type { Resolution } from './resolve.js';
import { lastApplied } from './settings.js';

export function planRevocations(observation: Observation, resolution: Resolution): Action[] {
  const { team, target, children, others } = observation;
  const { kept, obstacle, grants } = resolution;
  const found = target && ifPresent(target);
  // With no status and a source that cannot be read, anyone may be its member.
  if (isUntaken(found?.ownership) || !resolution.entitled) return [];
  const entitled = withGrantMembers(resolution.entitled, grants);
  const last = lastApplied(team);
  const applied = last && withGrantMembers(last, openGrants(team));
  const bindings = children.filter((child): child is Stored<RoleBinding> => isKind(child, TEAM_BINDING));
  const apply = (role: string, subjects: Subject[], onlyIf?: Stored): Action => {
    const object = bindingObject(team.metadata.name, targetNamespace(team), role, subjects);
    return { type: 'apply', kind: TEAM_BINDING, object, onlyIf: onlyIf ?? 'absent' };
  };
  const staying = (binding: RoleBinding): Subject[] => {
    const role = binding.roleRef.name;
    const [mayHold, wasGiven] = [holds(entitled, role), holds(applied, role)];
    // Suspension stops repair, so what someone added by hand stays. In a restored backup, with no status, someone
    // else wrote every subject, and nothing tells which of them we gave.
    const spared =
      obstacle?.state === 'paused' &&
      applied &&
      writersOf(binding, ['subjects']).some((manager) => manager !== FIELD_MANAGER);
    return binding.subjects?.filter((subject) => mayHold(subject) || (spared && !wasGiven(subject))) ?? [];
  };

  const removals = bindings.flatMap((binding): Action[] => {
    const [role, subjects] = [binding.roleRef.name, staying(binding)];
    if (subjects.length === (binding.subjects?.length ?? 0)) return [];
    return subjects.length > 0
      ? [apply(role, subjects, binding)]
      : emptyOut(binding, holders(entitled, role).length > 0);
  });
  // A demotion gives the lower role in a write of its own, since giving can be refused where taking away cannot.
  // For the same reason a deletion does not wait for one.
  const namespace = found?.ownership.ours && !isDeleting(team) ? found.namespace : undefined;
  const writable =
    namespace && !isDeleting(namespace) && namespace.metadata.labels?.[Label.team] === team.metadata.name;
  const demotions = [...new Set(allMembers((writable && kept) || {}).map(({ role }) => role))].flatMap((role) => {
    const binding = bindings.find(({ roleRef }) => roleRef.name === role);
    const inItsPlace = others.find((other) => isKind(other, TEAM_BINDING) && other.metadata.name === bindingName(role));
    const [present, wasGiven] = [binding ? staying(binding) : [], holds(applied, role)];
    const subjects = uniqueBy([...present, ...holders(kept, role).filter((subject) => !wasGiven(subject))], subjectId);
    return subjects.length > present.length ? [apply(role, subjects, binding ?? inItsPlace)] : [];
  });
  return [...removals, ...demotions, ...narrowObjects(observation, entitled)];
}

/** The Roles and RoleBindings among the team's objects. */
function narrowObjects(observation: Observation, bound: Access): Action[] {
  const { target, extras, objectKinds } = observation;
  const unlabelled = target?.state === 'present' && !target.value.namespace.metadata.labels?.[Label.team];
  return [...extras.objects].flatMap(([id, observed]): Action[] => {
    const { kind, ref } = observed;
    const object = isAccess(ref) && id !== objectId(COPIES_BINDING) ? written(observed) : undefined;
    if (!object) return [];
    const isDeclared = allObjects(bound).some((other) => objectId(other) === id);
    const { options } = objectKinds;
    const isOffered = !bindsRoleBeyond(object, options.roles) || !isGiven(options, 'roles');
    const narrower = isOffered && !bindsStaleRole(object, observation, bound) ? narrowed(object, bound) : undefined;
    // Where the namespace has lost our label, our policy lets a Role be removed, and not changed.
    const left = narrower !== object && unlabelled && isKind(kind, ROLE) ? undefined : narrower;
    if (left === object || (!isDeclared && isKept(object))) return [];
    const field = isKind(kind, TEAM_BINDING) ? 'subjects' : 'rules';
    // Of any version, since a team may keep annotating it. The test keeps a late write from giving anything back.
    const write = { kind, object, anyVersion: true } as const;
    const keep = (value: unknown): Action => ({
      ...write,
      type: 'patch',
      operations: [
        { op: 'test', path: `/${field}`, value: object[field] },
        { op: 'add', path: `/${field}`, value },
      ],
    });
    if (left) return [keep(left[field])];
    const held = object.metadata.finalizers?.length && object[field];
    return [...(held ? [keep([])] : []), ...(isDeleting(object) ? [] : [{ ...write, type: 'delete' } as const])];
  });
}

function holders(members: Members | undefined, role: string): Subject[] {
  return subjectsWithRole(allMembers(members ?? {}), role);
}

function holds(members: Members | undefined, role: string): (subject: Subject) => boolean {
  const ids = new Set(holders(members, role).map(subjectId));
  return (subject) => ids.has(subjectId(subject));
}

/** Someone's finalizer would keep a deleted binding in force, so such a binding is emptied first. */
export function emptyOut(object: Stored<RoleBinding>, stillWanted: boolean): Action[] {
  const empty: Action = {
    type: 'patch',
    kind: TEAM_BINDING,
    object,
    operations: [{ op: 'remove', path: '/subjects' }],
  };
  if (stillWanted || isDeleting(object)) return [empty];
  return [...(object.metadata.finalizers?.length ? [empty] : []), { type: 'delete', kind: TEAM_BINDING, object }];
}
