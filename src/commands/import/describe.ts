/** Describes one existing namespace as a TeamSpace. It is pure. */
import type { InstallOptions } from '../../api/installation.js';
import { bindingName, Label, LIMITS_NAME, QUOTA_NAME } from '../../api/names.js';
import { hasExternalIPs } from '../../api/node-access.js';
import { type TeamSpace, TEAMSPACE, type TeamSpaceSpec, UNLIMITED } from '../../api/teamspace.js';
import { holdersOf, keepingAnnotations, trackersOf } from '../../api/tracking.js';
import type { Validator } from '../../api/validate.js';
import { isPlatforms, isTenant, keeperOf, keeperOfKey, predecessorOf, tenantOf } from '../../apply/keepers.js';
import { LIMIT_RANGE, NETWORK_POLICY, RESOURCE_QUOTA, ROLE_BINDING, SERVICE } from '../../kube/builtin.js';
import { isKind, type Kind } from '../../kube/kinds.js';
import { type KubeObject, nameOf } from '../../kube/objects.js';
import { hasChildName } from '../../team/model/children.js';
import { targetNamespace } from '../../team/model/spec.js';
import { ownershipOf } from '../../team/namespace/ownership.js';
import { shellWord } from '../../util/shell.js';
import { carryAccess } from './access.js';
import { Draft, itemOf, type NamespaceContents } from './draft.js';
import type { Refusal } from './naming.js';
import { Causes, held, type Note, pruned } from './notes.js';
import { carryObject, isBookkeeping } from './objects.js';
import { carryLimits, carryQuotas, podsNeeded } from './quotas.js';
import { carryRules } from './rules.js';

export interface Description {
  namespace: string;
  manifest: TeamSpace;
  notes: Note[];
  /** False if the namespace already has consent, or our label. */
  needsConsent: boolean;
  /** Removes the objects that the TeamSpace has taken the place of. */
  cleanup?: string;
}

export function describeNamespace(
  name: string,
  contents: NamespaceContents,
  options: InstallOptions,
  validate: Validator,
): Description | Refusal {
  const namespace = contents.namespace.metadata.name;
  const draft = new Draft(name, { deletionPolicy: 'Retain', pods: 1, cpu: UNLIMITED }, contents, options, validate);
  if (targetNamespace(draft.manifest) !== namespace) draft.spec = { namespace, createNamespace: true, ...draft.spec };
  carryMetadata(draft);
  carryRules(draft);
  carryNodeAccess(draft);
  carryLimits(draft);
  carryQuotas(draft);
  for (const policy of draft.unkept(NETWORK_POLICY)) carryObject(draft, policy);
  carryAccess(draft);

  // With what else it lacks, so that one change of the installation is enough.
  const needs = draft.notes.flatMap((note) => note.needs ?? []);
  const { pods, why } = podsNeeded(draft);
  if (pods > options.maxPods) {
    const reason = `${why}, and the installation at most ${options.maxPods}. It takes --max-pods ${pods}`;
    return { namespace, cause: 'pods', reason, needs: [...needs, { pods }] };
  }
  const taken = takenByWorker(draft);
  const lost = taken.find((object) => !draft.superseded.includes(object));
  if (lost) {
    const keeper = keeperOf(lost);
    const fate = keeper ? `${keeper} keeps` : 'cannot be carried over';
    const reason = `the worker would replace ${itemOf(lost)}, which ${fate}. Rename it`;
    return { namespace, cause: 'overwrite', reason, needs };
  }
  for (const object of taken) draft.note(Causes.overwritten, itemOf(object));

  // Capsule and HNC would put their own back, and remove them themselves.
  const old = draft.superseded.filter((object) => !taken.includes(object) && !predecessorOf(object));
  const words = old.map(({ kind, metadata }) => shellWord(`${kind.toLowerCase()}/${metadata.name}`));
  // A TeamSpace that does not exist yet has no UID, which must not read as a match with a missing one.
  const applied = { ...draft.manifest, metadata: { name, uid: '' } };
  const { objects, ...fields } = draft.spec;
  return {
    namespace,
    manifest: { ...draft.manifest, spec: { ...fields, objects } },
    notes: draft.notes,
    needsConsent: !ownershipOf(applied, contents.namespace, []).ours,
    cleanup: old.length > 0 ? `kubectl delete -n ${namespace} ${words.join(' ')}` : undefined,
  };
}

/** The objects that the worker will overwrite, or delete as its own leftovers. */
function takenByWorker(draft: Draft): KubeObject[] {
  const ours = new Map<Kind, string[]>([
    [RESOURCE_QUOTA, [QUOTA_NAME]],
    [LIMIT_RANGE, [LIMITS_NAME]],
    [NETWORK_POLICY, []],
    [ROLE_BINDING, draft.spec.members?.map(({ role }) => bindingName(role)) ?? []],
  ]);
  const isLeftover = (object: KubeObject): boolean =>
    hasChildName(object) && object.metadata.labels?.[Label.team] !== undefined;
  return [...ours].flatMap(([kind, names]) =>
    draft.live(kind).filter((object) => names.includes(nameOf(object)) || isLeftover(object)),
  );
}

/** Carries labels, annotations and the Pod Security level over, and says what else could delete the namespace. */
function carryMetadata(draft: Draft): void {
  const { namespace } = draft.contents;
  const { metadata } = namespace;
  const pins = keepingAnnotations(metadata);
  // The pins come first, so that they are not the ones left out of a full map.
  const marks = { labels: metadata.labels ?? {}, annotations: { ...pins, ...metadata.annotations, ...pins } };
  for (const field of ['labels', 'annotations'] as const) {
    for (const [key, value] of Object.entries(marks[field])) {
      const what = `${field.slice(0, -1)} ${key}`;
      const keeper = keeperOfKey(namespace, field, key);
      const fields = field === 'labels' && fieldsFor(key, value);
      const { namespaceMetadata: declared } = draft.spec;
      if (keeper) draft.note(Causes.kept, `${what} (${keeper})`);
      else if (fields) draft.offer(what, fields);
      else if (key === Label.parent) draft.note(Causes.formerParent, value);
      else if (key !== Label.namespaceName && !isBookkeeping(key, value))
        draft.offer(what, { namespaceMetadata: { ...declared, [field]: { ...declared?.[field], [key]: value } } });
    }
  }
  for (const tracker of trackersOf(metadata)) draft.note(pruned(tracker));
  for (const holder of holdersOf(metadata)) draft.note(held(holder));
  if (isPlatforms(namespace)) draft.note(Causes.platform);
  if (tenantOf(namespace) !== undefined) draft.note(Causes.tenant);
  for (const owner of metadata.ownerReferences ?? [])
    if (!isKind(owner, TEAMSPACE) && !isTenant(owner)) draft.note(Causes.owner, `${owner.kind} ${owner.name}`);
}

/** The labels that the worker writes from a field of the spec. */
function fieldsFor(label: string, value: string): Partial<TeamSpaceSpec> | undefined {
  if (label === Label.podSecurity) return { podSecurity: value as TeamSpaceSpec['podSecurity'] };
  if (label === Label.networkLocked) return { network: { locked: true } };
  return label === Label.protected && value === 'true' ? { deletionPolicy: 'Forbid' } : undefined;
}

/** Keeps what reaches the node running, since a team's namespace with no Pod Security level refuses it. */
function carryNodeAccess(draft: Draft): void {
  const { nodeAccess } = draft.contents;
  if (nodeAccess) {
    draft.spec.podSecurity = 'privileged';
    draft.note(Causes.privileged, nodeAccess);
  }
  if (draft.spec.podSecurity === 'privileged' || draft.spec.rules?.externalIPs) return;
  for (const service of draft.live(SERVICE))
    if (hasExternalIPs(service)) draft.note(Causes.externalIPs, itemOf(service));
}
