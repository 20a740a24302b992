/** Describes one existing namespace as a TeamSpace. It is pure. */
import type { SchemaOptions } from '../../api/installation.js';
import { bindingName, Label, LIMITS_NAME, QUOTA_NAME } from '../../api/names.js';
import { type TeamSpace, UNLIMITED } from '../../api/teamspace.js';
import type { Validator } from '../../api/validate.js';
import { hasChildName } from '../../controllers/teamspace/children.js';
import { ownershipOf, targetNamespace } from '../../controllers/teamspace/ownership.js';
import type { KubeObject } from '../../kube/objects.js';
import { shellWord } from '../../support/shell.js';
import { carryAccess } from './access.js';
import { Draft, nameOf, type NamespaceContents } from './draft.js';
import { keeperOf, predecessorOf } from './keepers.js';
import { carryLimits } from './limits.js';
import { carryMetadata } from './metadata.js';
import type { Refusal } from './naming.js';
import { carryNodeAccess } from './node-access.js';
import { Causes, type Note } from './notes.js';
import { carryObject } from './objects.js';
import { carryQuotas, podsNeeded } from './quotas.js';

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
  options: SchemaOptions,
  validate: Validator,
): Description | Refusal {
  const namespace = contents.namespace.metadata.name;
  const draft = new Draft(name, { deletionPolicy: 'Retain', pods: 1, cpu: UNLIMITED }, options, validate);
  if (targetNamespace(draft.manifest) !== namespace) draft.spec = { namespace, createNamespace: true, ...draft.spec };
  carryMetadata(draft, contents.namespace);
  carryNodeAccess(draft, contents);
  carryLimits(draft, contents);
  carryQuotas(draft, contents);
  for (const policy of draft.unkept(contents.networkPolicies)) carryObject(draft, policy, contents.networkPolicies);
  carryAccess(draft, contents);

  // With what else it lacks, so that one change of the installation is enough.
  const needs = draft.notes.flatMap((note) => note.needs ?? []);
  const { pods, why } = podsNeeded(contents, options.maxPods);
  if (pods > options.maxPods) {
    const reason = `${why}, and the installation at most ${options.maxPods}. It takes --max-pods ${pods}`;
    return { namespace, cause: 'pods', reason, needs: [...needs, { pods }] };
  }
  const taken = takenByWorker(draft, contents);
  const lost = taken.find((object) => !draft.superseded.includes(object));
  if (lost) {
    const keeper = keeperOf(lost);
    const fate = keeper ? `${keeper} keeps` : 'cannot be carried over';
    const reason = `the worker would replace ${nameOf(lost)}, which ${fate}. Rename it`;
    return { namespace, cause: 'overwrite', reason, needs };
  }
  for (const object of taken) draft.note(Causes.overwritten, nameOf(object));

  // Capsule and HNC would put their own back, and remove them themselves.
  const old = draft.superseded.filter((object) => !taken.includes(object) && !predecessorOf(object));
  const words = old.map(({ kind, metadata }) => shellWord(`${kind.toLowerCase()}/${metadata.name}`));
  // A TeamSpace that does not exist yet has no UID, which must not read as a match with a missing one.
  const applied = { ...draft.manifest, metadata: { name, uid: '' } };
  const { objects, ...settings } = draft.spec;
  return {
    namespace,
    manifest: { ...draft.manifest, spec: { ...settings, objects } },
    notes: draft.notes,
    needsConsent: !ownershipOf(applied, contents.namespace, []).ours,
    cleanup: old.length > 0 ? `kubectl delete -n ${namespace} ${words.join(' ')}` : undefined,
  };
}

/** The objects that the worker will overwrite, or delete as its own leftovers. */
function takenByWorker({ spec }: Draft, contents: NamespaceContents): KubeObject[] {
  const named = (objects: KubeObject[], names: string[]): KubeObject[] =>
    objects.filter(
      (object) =>
        names.includes(object.metadata.name) ||
        (hasChildName(object) && object.metadata.labels?.[Label.team] !== undefined),
    );
  return [
    ...named(contents.quotas, [QUOTA_NAME]),
    ...named(contents.limitRanges, [LIMITS_NAME]),
    ...named(contents.networkPolicies, []),
    ...named(contents.bindings, spec.members?.map(({ role }) => bindingName(role)) ?? []),
  ];
}
