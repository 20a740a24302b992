/** The objects and copies of a team's settings, each checked alone, so that one mistake holds up no other. It is pure. */
import { bodyOf, manifestProblems } from '../../../api/manifests.js';
import { bindingName, COPIES_NAME } from '../../../api/names.js';
import { OWN_NAME, OWN_NAMES } from '../../../api/objects.js';
import type { Problem } from '../../../api/validate.js';
import { invalid, stalled, type Verdict } from '../../../apply/status.js';
import { ROLE, ROLE_BINDING, type RoleBinding } from '../../../kube/builtin.js';
import { isKind } from '../../../kube/kinds.js';
import type { KubeObject } from '../../../kube/objects.js';
import { entry, filterKeys } from '../../../support/json.js';
import { allObjects, objectId } from '../access.js';
import type { Settings } from '../settings.js';
import { withDefaults } from './defaults.js';
import type { ObjectKind, ObjectKinds } from './kinds.js';
import { withPullSecretsNoted } from './pull-secrets.js';

export const ROOT_CA = 'ConfigMap kube-root-ca.crt';

export interface Declared {
  /** For a copy it has no body. */
  manifest: KubeObject;
  copy?: true;
  /** With neither of these two, it is left as it is. */
  kind?: ObjectKind;
  problem?: Verdict;
}

export function declaredObjects(settings: Settings, kinds: ObjectKinds): Declared[] {
  const objects = allObjects(settings);
  const seen = new Set<string>();
  const checked = (manifest: KubeObject, kind: ObjectKind | Verdict, problems: () => Problem[]): Declared => {
    const twice = seen.size === seen.add(objectId(manifest)).size;
    if (twice) return { manifest, problem: stalled('ObjectConflict', 'It is declared twice. Remove one.') };
    if ('state' in kind) return { manifest, problem: kind };
    const found = problems();
    return found.length > 0 ? { manifest, problem: invalid(found, 'it') } : { manifest: spelt(manifest, kind), kind };
  };
  return [
    ...objects.map((manifest) =>
      checked(manifest, kinds.ofObject(manifest), () => problemsOf(manifest, objects, kinds.options.roles)),
    ),
    ...(settings.copies ?? []).map((copy): Declared => {
      const manifest = { apiVersion: 'v1', kind: copy.kind, metadata: { name: copy.name } };
      return { ...checked(manifest, kinds.ofCopy(copy), () => []), copy: true };
    }),
  ];
}

function spelt(manifest: KubeObject, { partial }: ObjectKind): KubeObject {
  const { apiVersion, kind, metadata } = manifest;
  const body = bodyOf(manifest);
  const object = { apiVersion, kind, metadata, ...filterKeys(body, (key) => body[key] !== null) };
  return partial ? withPullSecretsNoted(object) : withDefaults(object);
}

function problemsOf(manifest: KubeObject, all: readonly KubeObject[], roles: readonly string[]): Problem[] {
  const { name } = manifest.metadata;
  const problems = manifestProblems(manifest);
  const ownName = { path: ['metadata', 'name'], message: OWN_NAME };
  if (problems.length > 0) return problems;
  if (objectId(manifest) === ROOT_CA && manifest.data)
    return [{ path: ['data'], message: 'is written by Kubernetes, which would undo it: choose another name' }];
  if (!isKind(manifest, ROLE_BINDING)) return entry(OWN_NAMES, manifest.kind) === name ? [ownName] : [];

  const { roleRef } = manifest as RoleBinding;
  if (name === COPIES_NAME || [...roles, roleRef.name].map(bindingName).includes(name)) return [ownName];
  const isDeclared = all.some((object) => isKind(object, ROLE) && object.metadata.name === roleRef.name);
  if (roleRef.kind === ROLE.kind ? isDeclared : roles.includes(roleRef.name)) return [];
  const message =
    roleRef.kind === ROLE.kind
      ? 'must be a Role among the objects'
      : `must be one of ${roles.join(', ')}. To allow another, install with --roles ${[...roles, roleRef.name].join()}`;
  return [{ path: ['roleRef', 'name'], message }];
}

/** One verdict for all that are wrong. The first gives the reason, unless another is a failure that has to be retried. */
export function verdictOn(declared: readonly Pick<Declared, 'manifest' | 'problem'>[]): Verdict | undefined {
  const verdicts = declared.flatMap(({ manifest: { kind, metadata }, problem }) =>
    problem ? [{ ...problem, message: `${kind} ${metadata.name}: ${problem.message.replace(/\.?$/, '.')}` }] : [],
  );
  const first = verdicts.find(({ error }) => error) ?? verdicts.find(({ state }) => state === 'stalled') ?? verdicts[0];
  return first && { ...first, message: verdicts.map(({ message }) => message).join(' ') };
}
