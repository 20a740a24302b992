/** What becomes of the objects and copies of a kind that the installation no longer allows. It is pure. */
import { isGiven, OPTION_MISSING } from '../../../api/installation.js';
import { stalled, type Verdict } from '../../../apply/status.js';
import { ROLE, ROLE_BINDING, type RoleBinding, SECRET } from '../../../kube/builtin.js';
import { isKind } from '../../../kube/kinds.js';
import type { KubeObject } from '../../../kube/objects.js';
import { type Access, allObjects, bindsRoleBeyond, narrowed, objectId } from '../access.js';
import type { Observation } from '../observe.js';
import { lastApplied } from '../settings.js';
import type { Declared } from './declared.js';
import { NOT_ALLOWED, type ObjectKinds } from './kinds.js';
import { refOf, written } from './observe.js';

function wasChosen(object: KubeObject, { options }: ObjectKinds): boolean {
  return isGiven(options, isKind(object, SECRET) ? 'copySecrets' : 'objectKinds');
}

function optionMissing(object: KubeObject, kinds: ObjectKinds): Verdict {
  const [flag, opposite] = isKind(object, SECRET)
    ? ['--copy-secrets', '--no-copy-secrets']
    : [kinds.flagToAllow(object), 'a list without that kind'];
  return stalled(
    OPTION_MISSING,
    `It stays as it is, since the installation's options leave it out. Install with ${flag}, or with ${opposite} to give it up.`,
  );
}

/** The declared objects, and those that left the spec and cannot be reached, naming an option that was left out. */
export function withMissingOptions(declared: Declared[], { team, extras, objectKinds }: Observation): Declared[] {
  const inventory = team.status?.inventory?.filter(({ uid }) => uid).map(refOf) ?? [];
  const isMissing = (object: KubeObject, problem: Partial<Verdict> | undefined): boolean => {
    if (problem?.reason !== NOT_ALLOWED || wasChosen(object, objectKinds)) return false;
    const observed = extras.objects.get(objectId(object));
    return inventory.some((ref) => objectId(ref) === objectId(object)) || Boolean(observed && written(observed));
  };
  const lacksRole = (manifest: KubeObject): boolean => {
    const { options } = objectKinds;
    const isLeftOut = bindsRoleBeyond(manifest, options.roles) && !isGiven(options, 'roles');
    return isLeftOut && inventory.some((ref) => objectId(ref) === objectId(manifest));
  };
  const stranded = inventory.filter(
    (ref) =>
      !extras.objects.has(objectId(ref)) &&
      isMissing(ref, objectKinds.ofObject(ref) as Partial<Verdict>) &&
      !declared.some(({ manifest }) => objectId(manifest) === objectId(ref)),
  );
  return [
    ...declared.map((one) => {
      if (isMissing(one.manifest, one.problem)) return { ...one, problem: optionMissing(one.manifest, objectKinds) };
      return one.problem && lacksRole(one.manifest)
        ? { ...one, problem: { ...one.problem, reason: OPTION_MISSING } }
        : one;
    }),
    ...stranded.map((manifest) => ({ manifest, problem: optionMissing(manifest, objectKinds) })),
  ];
}

/** Credentials and access go with the option that allowed them, though they are still declared. Limits and data stay. */
export function isWithdrawn({ manifest, problem }: Declared, kinds: ObjectKinds): boolean {
  const givesAccess = isKind(manifest, SECRET) || isKind(manifest, ROLE_BINDING);
  return givesAccess && problem?.reason === NOT_ALLOWED && wasChosen(manifest, kinds);
}

/** Whether it binds a Role that has lost a right, while the worker may not change Roles. Only its removal ends that right. */
export function bindsStaleRole(object: KubeObject, { team, objectKinds }: Observation, entitled: Access): boolean {
  const { roleRef } = object as Partial<RoleBinding>;
  if (roleRef?.kind !== ROLE.kind || objectKinds.find(ROLE)) return false;
  const role = allObjects(lastApplied(team) ?? {}).find(
    (other) => isKind(other, ROLE) && other.metadata.name === roleRef.name,
  );
  return role !== undefined && narrowed(role, entitled) !== role;
}
