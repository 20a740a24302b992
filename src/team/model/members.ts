import { bindingName, REQUESTER_NAME } from '../../api/names.js';
import type { Member } from '../../api/spec-fields.js';
import { ROLE, ROLE_BINDING, type RoleBinding, type Subject } from '../../kube/builtin.js';
import { groupOf, isKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { uniqueBy } from '../../util/json.js';
import type { EffectiveSpec, Objects } from './spec.js';

export type Members = Pick<EffectiveSpec, 'members' | 'classMembers' | 'parentMembers'>;

export function allMembers({ members = [], classMembers = [], parentMembers = [] }: Members): Member[] {
  return [...members, ...parentMembers, ...classMembers];
}

/** Kubernetes folds the right to make requests into these. `view` must stay a role that only reads. */
const MAY_ASK = ['edit', 'admin'];

/** All that the team's own bindings give: each member's role, and the right to ask where that lacks it. */
export function boundMembers(access: Members): Member[] {
  const members = allMembers(access);
  return [
    ...members,
    ...members.flatMap((one) => (MAY_ASK.includes(one.role) ? [] : { ...one, role: REQUESTER_NAME })),
  ];
}

/** It follows from the members' roles, and is not one of them. */
export function isRequesterBinding(object: KubeObject): boolean {
  return isKind(object, ROLE_BINDING) && object.metadata.name === bindingName(REQUESTER_NAME);
}

export function subjectId({ kind, name, namespace }: Subject): string {
  return JSON.stringify([kind, namespace ?? '', name]);
}

/** As the API server authenticates it, since a binding may name a ServiceAccount as a User. */
export function subjectKey({ kind, name, namespace }: Subject): string {
  return kind === 'ServiceAccount' ? `User:system:serviceaccount:${namespace}:${name}` : `${kind}:${name}`;
}

export function bindingsAmong<T extends KubeObject>(objects: readonly T[]): (T & RoleBinding)[] {
  return objects.filter((object): object is T & RoleBinding => isKind(object, ROLE_BINDING));
}

/** Whom the team's own bindings among these objects give access. */
export function membersIn(children: readonly KubeObject[]): Members {
  const members = bindingsAmong(children)
    .filter((binding) => !isRequesterBinding(binding))
    .flatMap(({ roleRef, subjects = [] }) => subjects.map((subject) => ({ ...subject, role: roleRef.name }) as Member));
  return { members };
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

/** The members, and the Roles and RoleBindings among the objects. */
export type Access = Members & Objects;

export function isAccess(object: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  return isKind(object, ROLE) || isKind(object, ROLE_BINDING);
}
