import type { Member } from '../../api/settings.js';
import { ROLE_BINDING, type RoleBinding, type Subject } from '../../kube/builtin.js';
import { groupOf, isKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { nonEmpty, uniqueBy } from '../../support/json.js';
import type { Settings } from './settings.js';

/** Each includes the ones before it. Other roles have no order that we could know. */
const ROLE_LADDER = ['view', 'edit', 'admin'];

export type Members = Pick<Settings, 'members' | 'classMembers' | 'parentMembers'>;

export function allMembers({ members = [], classMembers = [], parentMembers = [] }: Members): Member[] {
  return [...members, ...parentMembers, ...classMembers];
}

export function subjectId({ kind, name, namespace }: Subject): string {
  return JSON.stringify([kind, namespace ?? '', name]);
}

/** As the API server authenticates it, since a binding may name a ServiceAccount as a User. */
export function subjectKey({ kind, name, namespace }: Subject): string {
  return kind === 'ServiceAccount' ? `User:system:serviceaccount:${namespace}:${name}` : `${kind}:${name}`;
}

/** Whom the team's own bindings among these objects give access. */
export function membersIn(children: readonly KubeObject[]): Members {
  const bindings = children.filter((child): child is RoleBinding => isKind(child, ROLE_BINDING));
  return {
    members: bindings.flatMap(({ roleRef, subjects = [] }) =>
      subjects.map((subject) => ({ ...subject, role: roleRef.name }) as Member),
    ),
  };
}

/** Spelt as the API server stores them. */
export function subjectsWithRole(members: readonly Member[], role: string): Subject[] {
  const subjects = members
    .filter((member) => member.role === role)
    .map(({ kind, name, namespace }) =>
      kind === 'ServiceAccount' ? { kind, name, namespace } : { apiGroup: groupOf(ROLE_BINDING), kind, name },
    );
  return uniqueBy(subjects, subjectId);
}

/** The wanted members who already held that role or a higher one. This is all that a stalled or suspended team gets. */
export function withoutNewAccess(wanted: Members, held: Members): Members {
  const roles = new Map<string, string[]>();
  for (const member of allMembers(held))
    roles.set(subjectId(member), [...(roles.get(subjectId(member)) ?? []), member.role]);
  const keep = (members: Member[] | undefined): Member[] | undefined =>
    nonEmpty(
      members?.filter((member) => roles.get(subjectId(member))?.some((role) => includesRole(role, member.role))),
    );
  return {
    members: keep(wanted.members),
    classMembers: keep(wanted.classMembers),
    parentMembers: keep(wanted.parentMembers),
  };
}

function includesRole(held: string, wanted: string): boolean {
  return held === wanted || (ROLE_LADDER.includes(wanted) && ROLE_LADDER.indexOf(held) > ROLE_LADDER.indexOf(wanted));
}
