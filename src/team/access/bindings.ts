/** The team's own RoleBindings, one for each role, and how someone is taken out of them. */
import { bindingName, Label } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { Action } from '../../apply/actions.js';
import { writersOf } from '../../apply/drift.js';
import { CLUSTER_ROLE, ROLE_BINDING, type RoleBinding, type Subject } from '../../kube/builtin.js';
import { groupOf, isKind } from '../../kube/kinds.js';
import { FIELD_MANAGER, isDeleting, type Stored } from '../../kube/objects.js';
import { uniqueBy } from '../../util/json.js';
import { TEAM_BINDING } from '../model/children.js';
import {
  allMembers,
  bindingsAmong,
  boundMembers,
  type Members,
  subjectId,
  subjectsWithRole,
} from '../model/members.js';
import { targetNamespace } from '../model/spec.js';

export function bindingObject(team: string, namespace: string, role: string, subjects: Subject[]): RoleBinding {
  return {
    apiVersion: ROLE_BINDING.apiVersion,
    kind: ROLE_BINDING.kind,
    metadata: { name: bindingName(role), namespace, labels: { [Label.team]: team } },
    roleRef: { apiGroup: groupOf(CLUSTER_ROLE), kind: CLUSTER_ROLE.kind, name: role },
    subjects,
  };
}

interface Revocation {
  /** Who may have access, and who was last given it. Both have the members of overlays. */
  allowed: Members;
  given?: Members;
  /** What the team had, less what it has given up. Unset where no binding may be added to. */
  staying?: Members;
}

/** `others` are the objects that are not ours, one of which may stand in a binding's place. */
export function revokeBindings(
  team: TeamSpace,
  children: readonly Stored[],
  others: readonly Stored[],
  { allowed, given, staying }: Revocation,
): Action[] {
  const bindings = bindingsAmong(children);
  const apply = (role: string, subjects: Subject[], onlyIf?: Stored): Action => {
    const object = bindingObject(team.metadata.name, targetNamespace(team), role, subjects);
    return { type: 'apply', kind: TEAM_BINDING, object, onlyIf: onlyIf ?? 'absent' };
  };
  const left = (binding: RoleBinding): Subject[] => {
    const role = binding.roleRef.name;
    const [mayHold, wasGiven] = [holds(allowed, role), holds(given, role)];
    // Suspension stops repair, so what someone added by hand stays. In a restored backup, with no status, someone
    // else wrote every subject, and nothing tells which of them we gave.
    const spared =
      team.spec?.suspend === true &&
      given &&
      writersOf(binding, ['subjects']).some((manager) => manager !== FIELD_MANAGER);
    return binding.subjects?.filter((subject) => mayHold(subject) || (spared && !wasGiven(subject))) ?? [];
  };

  const removals = bindings.flatMap((binding): Action[] => {
    const [role, subjects] = [binding.roleRef.name, left(binding)];
    if (subjects.length === (binding.subjects?.length ?? 0)) return [];
    if (subjects.length > 0) return [apply(role, subjects, binding)];
    return emptyOut(binding, holders(allowed, role).length > 0);
  });
  // A demotion gives the lower role in a write of its own, since giving can be refused where taking away cannot.
  const demotions = [...new Set(allMembers(staying ?? {}).map(({ role }) => role))].flatMap((role) => {
    const binding = bindings.find(({ roleRef }) => roleRef.name === role);
    const inItsPlace = others.find((other) => isKind(other, TEAM_BINDING) && other.metadata.name === bindingName(role));
    const [present, wasGiven] = [binding ? left(binding) : [], holds(given, role)];
    const demoted = holders(staying, role).filter((subject) => !wasGiven(subject));
    const subjects = uniqueBy([...present, ...demoted], subjectId);
    return subjects.length > present.length ? [apply(role, subjects, binding ?? inItsPlace)] : [];
  });
  return [...removals, ...demotions];
}

function holders(members: Members | undefined, role: string): Subject[] {
  return subjectsWithRole(boundMembers(members ?? {}), role);
}

function holds(members: Members | undefined, role: string): (subject: Subject) => boolean {
  const ids = new Set(holders(members, role).map(subjectId));
  return (subject) => ids.has(subjectId(subject));
}

/** Someone's finalizer would keep a deleted binding in force, so such a binding is emptied first. */
export function emptyOut(object: Stored<RoleBinding>, stillWanted: boolean): Action[] {
  const write = { kind: TEAM_BINDING, object };
  const empty: Action = { ...write, type: 'patch', operations: [{ op: 'remove', path: '/subjects' }] };
  if (stillWanted || isDeleting(object)) return [empty];
  return [...(object.metadata.finalizers?.length ? [empty] : []), { ...write, type: 'delete' }];
}
