/** Takes out of a team's declared Roles and RoleBindings what it is no longer allowed. */
import { isGiven } from '../../api/installation.js';
import { Label, MEMBERS_NAMESPACE } from '../../api/names.js';
import type { Action } from '../../apply/actions.js';
import { ROLE, type RoleBinding } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { isDeleting, type KubeObject } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { narrowed } from '../access/allowed.js';
import { TEAM_BINDING } from '../model/children.js';
import { type Access, isAccess } from '../model/members.js';
import { allObjects, lastApplied, objectId } from '../model/spec.js';
import { bindsRoleBeyond } from './declared.js';
import { isKept } from './lifetime.js';
import { COPIES_BINDING, type ObjectInputs, written } from './observed.js';

export function narrowObjects(inputs: ObjectInputs, bound: Access): Action[] {
  const { target, inventoryObjects, objectKinds } = inputs;
  const place = ifPresent(target)?.namespace.metadata;
  // Where the namespace has lost our label, or lists members, our policies let a Role be removed, and not changed.
  const onlyRemoves = place && (!place.labels?.[Label.team] || place.name === MEMBERS_NAMESPACE);
  return [...inventoryObjects.objects].flatMap(([id, observed]): Action[] => {
    const { kind, ref } = observed;
    const object = isAccess(ref) && id !== objectId(COPIES_BINDING) ? written(observed) : undefined;
    if (!object) return [];
    const isDeclared = allObjects(bound).some((other) => objectId(other) === id);
    const { options } = objectKinds;
    const isOffered = !bindsRoleBeyond(object, options.roles) || !isGiven(options, 'roles');
    const narrower = isOffered && !bindsStaleRole(object, inputs, bound) ? narrowed(object, bound) : undefined;
    const left = narrower !== object && onlyRemoves && isKind(kind, ROLE) ? undefined : narrower;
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

/** Whether it binds a Role that has lost a right, while the worker may not change Roles. Only its removal ends that right. */
function bindsStaleRole(object: KubeObject, { team, objectKinds }: ObjectInputs, allowedAccess: Access): boolean {
  const { roleRef } = object as Partial<RoleBinding>;
  if (roleRef?.kind !== ROLE.kind || objectKinds.find(ROLE)) return false;
  const had = allObjects(lastApplied(team) ?? {});
  const role = had.find((other) => isKind(other, ROLE) && other.metadata.name === roleRef.name);
  return role !== undefined && narrowed(role, allowedAccess) !== role;
}
