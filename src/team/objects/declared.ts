/** A team's objects and copies, and whether the installation allows them. Each is checked alone, so one mistake holds up no other. */
import { ApiObject, JsonPatch } from 'cdk8s';
import { isGiven, OPTION_MISSING } from '../../api/installation.js';
import { bodyOf, manifestErrors } from '../../api/manifests.js';
import { bindingName, COPIES_NAME, Label, REQUESTER_NAME } from '../../api/names.js';
import { OWN_NAME, OWN_NAMES } from '../../api/objects.js';
import type { FieldError } from '../../api/validate.js';
import type { ChildKind } from '../../apply/drift.js';
import { invalid, type Readiness, stalled } from '../../apply/status.js';
import { newChart, setUserMap, synthesize } from '../../apply/synthesize.js';
import { CLUSTER_ROLE, ROLE, ROLE_BINDING, type RoleBinding, SECRET } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { type KubeObject, pointer } from '../../kube/objects.js';
import { entry, filterKeys } from '../../util/json.js';
import { withDefaults } from '../model/defaults.js';
import { allObjects, type EffectiveSpec, objectId } from '../model/spec.js';
import { NOT_ALLOWED, type ObjectKinds } from './kinds.js';
import { type ObjectInputs, refOf, written } from './observed.js';
import { withPullSecretsNoted } from './pull-secrets.js';

export const ROOT_CA = 'ConfigMap kube-root-ca.crt';

export interface Declared {
  /** For a copy it has no body. */
  manifest: KubeObject;
  copy?: true;
  /** With neither of these two, it is left as it is. */
  kind?: ChildKind;
  notReady?: Readiness;
}

export function declaredObjects(effective: EffectiveSpec, kinds: ObjectKinds): Declared[] {
  const objects = allObjects(effective);
  const seen = new Set<string>();
  const checked = (manifest: KubeObject, kind: ChildKind | Readiness, fieldErrors: () => FieldError[]): Declared => {
    const twice = seen.size === seen.add(objectId(manifest)).size;
    if (twice) return { manifest, notReady: stalled('ObjectConflict', 'It is declared twice. Remove one.') };
    if ('state' in kind) return { manifest, notReady: kind };
    const found = fieldErrors();
    return found.length > 0 ? { manifest, notReady: invalid(found, 'it') } : { manifest: spelt(manifest, kind), kind };
  };
  return [
    ...objects.map((manifest) =>
      checked(manifest, kinds.ofObject(manifest), () => errorsOf(manifest, objects, kinds.options.roles)),
    ),
    ...(effective.copies ?? []).map((copy): Declared => {
      const manifest = { apiVersion: 'v1', kind: copy.kind, metadata: { name: copy.name } };
      return { ...checked(manifest, kinds.ofCopy(copy), () => []), copy: true };
    }),
  ];
}

function spelt(manifest: KubeObject, { partial }: ChildKind): KubeObject {
  const { apiVersion, kind, metadata } = manifest;
  const body = bodyOf(manifest);
  const object = { apiVersion, kind, metadata, ...filterKeys(body, (key) => body[key] !== null) };
  return partial ? withPullSecretsNoted(object) : withDefaults(object);
}

function errorsOf(manifest: KubeObject, all: readonly KubeObject[], roles: readonly string[]): FieldError[] {
  const { name } = manifest.metadata;
  const fieldErrors = manifestErrors(manifest);
  const ownName = { path: ['metadata', 'name'], message: OWN_NAME };
  if (fieldErrors.length > 0) return fieldErrors;
  if (objectId(manifest) === ROOT_CA && manifest.data)
    return [{ path: ['data'], message: 'is written by Kubernetes, which would undo it: choose another name' }];
  if (!isKind(manifest, ROLE_BINDING)) return entry(OWN_NAMES, manifest.kind) === name ? [ownName] : [];

  const { roleRef } = manifest as RoleBinding;
  if (name === COPIES_NAME || [...roles, REQUESTER_NAME, roleRef.name].map(bindingName).includes(name))
    return [ownName];
  const isDeclared = all.some((object) => isKind(object, ROLE) && object.metadata.name === roleRef.name);
  if (roleRef.kind === ROLE.kind ? isDeclared : roles.includes(roleRef.name)) return [];
  const message =
    roleRef.kind === ROLE.kind
      ? 'must be a Role among the objects'
      : `must be one of ${roles.join(', ')}. To allow another, install with --roles ${[...roles, roleRef.name].join()}`;
  return [{ path: ['roleRef', 'name'], message }];
}

/** One readiness for all that are wrong. The first gives the reason, unless another is a failure that has to be retried. */
export function objectsNotReady(declared: readonly Pick<Declared, 'manifest' | 'notReady'>[]): Readiness | undefined {
  const all = declared.flatMap(({ manifest: { kind, metadata }, notReady }) =>
    notReady ? [{ ...notReady, message: `${kind} ${metadata.name}: ${notReady.message.replace(/\.?$/, '.')}` }] : [],
  );
  const first = all.find(({ error }) => error) ?? all.find(({ state }) => state === 'stalled') ?? all[0];
  return first && { ...first, message: all.map(({ message }) => message).join(' ') };
}

/** Users choose their keys, so all but the names goes past cdk8s' own conversion. */
export function synthesizeObjects(team: string, namespace: string, manifests: readonly KubeObject[]): KubeObject[] {
  if (manifests.length === 0) return [];
  const chart = newChart({ namespace });
  for (const [index, manifest] of manifests.entries()) {
    const { apiVersion, kind, metadata } = manifest;
    const object = new ApiObject(chart, String(index), { apiVersion, kind, metadata: { name: metadata.name } });
    setUserMap(object, '/metadata/labels', { ...metadata.labels, [Label.team]: team });
    setUserMap(object, '/metadata/annotations', metadata.annotations ?? {});
    for (const [field, value] of Object.entries(bodyOf(manifest)))
      if (value !== undefined) object.addJsonPatch(JsonPatch.add(pointer(field), value));
  }
  return synthesize(chart);
}

function wasChosen(object: KubeObject, { options }: ObjectKinds): boolean {
  return isGiven(options, isKind(object, SECRET) ? 'copySecrets' : 'objectKinds');
}

function optionMissing(object: KubeObject, kinds: ObjectKinds): Readiness {
  const [flag, opposite] = isKind(object, SECRET)
    ? ['--copy-secrets', '--no-copy-secrets']
    : [kinds.flagToAllow(object), 'a list without that kind'];
  const next = `Install with ${flag}, or with ${opposite} to give it up.`;
  return stalled(OPTION_MISSING, `It stays as it is, since the installation's options leave it out. ${next}`);
}

/** The declared objects, and those that left the spec and cannot be reached, naming an option that was left out. */
export function objectsToPlan(effective: EffectiveSpec, inputs: ObjectInputs): Declared[] {
  const { team, inventoryObjects, objectKinds } = inputs;
  const declared = declaredObjects(effective, objectKinds);
  const inventory = team.status?.inventory?.filter(({ uid }) => uid).map(refOf) ?? [];
  const isListed = (object: KubeObject): boolean => inventory.some((ref) => objectId(ref) === objectId(object));
  const isMissing = (object: KubeObject, notReady: Partial<Readiness> | undefined): boolean => {
    if (notReady?.reason !== NOT_ALLOWED || wasChosen(object, objectKinds)) return false;
    const observed = inventoryObjects.objects.get(objectId(object));
    return isListed(object) || Boolean(observed && written(observed));
  };
  const lacksRole = (manifest: KubeObject): boolean =>
    bindsRoleBeyond(manifest, objectKinds.options.roles) &&
    !isGiven(objectKinds.options, 'roles') &&
    isListed(manifest);
  const stranded = inventory.filter(
    (ref) =>
      !inventoryObjects.objects.has(objectId(ref)) &&
      isMissing(ref, objectKinds.ofObject(ref) as Partial<Readiness>) &&
      !declared.some(({ manifest }) => objectId(manifest) === objectId(ref)),
  );
  const explained = declared.map((one) => {
    const { manifest, notReady } = one;
    if (isMissing(manifest, notReady)) return { ...one, notReady: optionMissing(manifest, objectKinds) };
    return notReady && lacksRole(manifest) ? { ...one, notReady: { ...notReady, reason: OPTION_MISSING } } : one;
  });
  return [...explained, ...stranded.map((manifest) => ({ manifest, notReady: optionMissing(manifest, objectKinds) }))];
}

/** Credentials and access go with the option that allowed them, though they are still declared. Limits and data stay. */
export function isWithdrawn({ manifest, notReady }: Declared, kinds: ObjectKinds): boolean {
  const givesAccess = isKind(manifest, SECRET) || isKind(manifest, ROLE_BINDING);
  return givesAccess && notReady?.reason === NOT_ALLOWED && wasChosen(manifest, kinds);
}

/** Whether it binds a ClusterRole that is not among these. */
export function bindsRoleBeyond(object: KubeObject, roles: readonly string[]): boolean {
  const { roleRef } = object as Partial<RoleBinding>;
  return roleRef?.kind === CLUSTER_ROLE.kind && !roles.includes(roleRef.name);
}
