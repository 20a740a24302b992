/** The writes that tie a namespace to its TeamSpace, and that let it go. */
import { Annotation, GROUP, Label, NAMESPACE_PREFIX } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { type Action, ownersOfKind } from '../../apply/actions.js';
import { type OwnsMetadata, writersOf } from '../../apply/drift.js';
import { type EditableMetadata, editMetadata } from '../../apply/metadata.js';
import { NAMESPACE, type Namespace } from '../../kube/builtin.js';
import { FIELD_MANAGER } from '../../kube/client.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { entry, filterKeys, sameJson } from '../../support/json.js';
import type { OwnershipMetadata } from './chart.js';
import { lifecycleAnnotation } from './lifecycle.js';
import { type Origin, recordedOrigin } from './ownership.js';
import { withMarks } from './pending.js';
import { lastMembersAnnotation } from './removals.js';
import { lastApplied } from './settings.js';

const edit = (namespace: Stored<Namespace>, metadata: EditableMetadata): Action[] =>
  editMetadata(NAMESPACE, namespace, metadata);

/** Takes away a reference that the policy does not give, and sets the protection. Neither can lose data. */
export function protect(namespace: Stored<Namespace>, team: TeamSpace, wanted: OwnershipMetadata): Action[] {
  const { labels, ownerReferences = [] } = namespace.metadata;
  const stray = ownersOfKind(namespace, TEAMSPACE).filter(({ uid }) => uid !== wanted.ownerReferences?.[0]?.uid);
  // Our admission policy lets us protect only a namespace that has our label.
  const protection = wanted.labels && { ...wanted.labels, [Label.team]: team.metadata.name };
  return edit(namespace, {
    labels: { ...filterKeys(labels, (key) => key !== Label.protected), ...protection },
    ownerReferences: ownerReferences.filter((owner) => !stray.includes(owner)),
  });
}

/** Makes the namespace the team's, with no reference yet. Until it has our label, nothing else may be written to it or in it. A deletion that it waits for is cancelled. */
export function adopt(namespace: Stored<Namespace>, team: TeamSpace, wanted: OwnershipMetadata): Action[] {
  const { labels, annotations } = namespace.metadata;
  return edit(namespace, {
    labels: { ...labels, [Label.team]: team.metadata.name },
    annotations: { ...filterKeys(annotations, (key) => key !== Annotation.deleteAfter), ...wanted.annotations },
  });
}

/** Our policy refuses `writes` in a namespace that has lost our label, so that goes back first. */
export function relabelFor(
  writes: readonly Action[],
  namespace: Stored<Namespace>,
  team: TeamSpace,
): { actions: Action[]; after: Stored<Namespace> } {
  const { metadata } = namespace;
  if (writes.length === 0 || metadata.labels?.[Label.team]) return { actions: [], after: namespace };
  const labels = { ...metadata.labels, [Label.team]: team.metadata.name };
  return { actions: edit(namespace, { labels }), after: { ...namespace, metadata: { ...metadata, labels } } };
}

/** Adds the reference, and repairs nothing else. */
export function addReference(namespace: Stored<Namespace>, wanted: OwnershipMetadata): Action[] {
  const { annotations, ownerReferences = [] } = namespace.metadata;
  const others = ownerReferences.filter((owner) => !ownersOfKind(namespace, TEAMSPACE).includes(owner));
  return edit(namespace, {
    annotations: { ...annotations, ...wanted.annotations },
    ownerReferences: [...others, ...(wanted.ownerReferences ?? [])],
  });
}

/** For a team that is not applied. A backup must not show less protection than the team has. */
export function noteProtection(namespace: Stored<Namespace>, wanted: OwnershipMetadata): Action[] {
  const { annotations } = namespace.metadata;
  const lifecycle = wanted.annotations?.[Annotation.lifecycle];
  // With no such annotation, a restored namespace is retained anyway.
  if (!lifecycle || !annotations?.[Annotation.lifecycle]) return [];
  return edit(namespace, { annotations: { ...annotations, [Annotation.lifecycle]: lifecycle } });
}

/** After this, a new TeamSpace of the same name needs consent to have the namespace. */
export function release(namespace: Stored<Namespace>, team: Stored<TeamSpace>): Action[] {
  const { labels, annotations } = namespace.metadata;
  // Our policy would refuse the write, and there is nothing to take off.
  const unmarked = !labels?.[Label.team] && !annotations?.[Annotation.origin] && !annotations?.[Annotation.adopt];
  if (unmarked && !namespace.metadata.name.startsWith(NAMESPACE_PREFIX)) return [];
  // Consent that was already given to the next TeamSpace stays.
  const isSpent = (key: string): boolean =>
    key === Annotation.origin ||
    key === Annotation.lifecycle ||
    key === Annotation.parentNamespace ||
    (key === Annotation.adopt && annotations?.[key] === team.metadata.name);
  return edit(namespace, {
    labels: { ...filterKeys(labels, (key) => !OWN_LABELS.includes(key)), [Label.retainedFrom]: team.metadata.name },
    annotations: { ...filterKeys(annotations, (key) => !isSpent(key)), [Annotation.releasedBy]: team.metadata.uid },
  });
}

/** In one write with the loss of our reference, so that a later attempt finds either both or neither. */
export function markForDeletion(
  namespace: Stored<Namespace>,
  team: Stored<TeamSpace>,
  origin: Origin,
  deleteAfter: string,
): Action[] {
  const { name, uid } = team.metadata;
  const { labels, annotations } = withMarks(namespace, { team: { name, uid }, deleteAfter, extended: false });
  // Spent consent would let the next team of this name adopt it, where it should undo.
  const kept = filterKeys(annotations, (key) => key !== Annotation.adopt || annotations?.[key] !== name);
  const ours = ownersOfKind(namespace, TEAMSPACE);
  return edit(namespace, {
    labels,
    annotations: {
      ...kept,
      [Annotation.origin]: `${origin}/${uid}`,
      // The expiry is spent: a team that comes back with it must not be deleted once more.
      ...lifecycleAnnotation({ ...team.status, expiresAt: undefined }),
      ...lastMembersAnnotation(team, kept),
    },
    ownerReferences: namespace.metadata.ownerReferences?.filter((owner) => !ours.includes(owner)),
  });
}

/** Our label stays, so that the next TeamSpace of that name has the namespace back, and retains it by default. */
export function unmark(namespace: Stored<Namespace>): Action[] {
  const { labels, annotations } = namespace.metadata;
  const marks: string[] = [Annotation.deleteAfter, Annotation.deletedTeam, Annotation.lastMembers];
  // After an undo, the origin is the new team's.
  if (annotations?.[Annotation.deletedTeam]?.endsWith(`/${recordedOrigin(namespace).teamUid}`))
    marks.push(Annotation.origin);
  return edit(namespace, {
    labels: filterKeys(labels, (key) => key !== Label.pendingDeletion),
    annotations: filterKeys(annotations, (key) => !marks.includes(key)),
  });
}

/** For a team that goes with its CRD. The label stays, so that the next TeamSpace of that name has the namespace back. */
export function forgetOrigin(namespace: Stored<Namespace>): Action[] {
  return edit(namespace, {
    annotations: filterKeys(namespace.metadata.annotations, (key) => key !== Annotation.origin),
  });
}

const OWN_LABELS: string[] = [
  Label.team,
  Label.parent,
  Label.claim,
  Label.protected,
  Label.networkLocked,
  Label.nodeAccess,
  Label.retainedFrom,
];

/** The labels and annotations that leave the namespace when they are not declared: our own, and the ones that we put there for the team. */
export function ownsMetadata(namespace: Namespace, team: TeamSpace): OwnsMetadata {
  const applied = team.status?.namespaceUID === namespace.metadata.uid ? lastApplied(team) : undefined;
  return (field, key) => {
    if (key.startsWith(`${GROUP}/`)) {
      // `protect` sees to the protection.
      return field === 'labels'
        ? OWN_LABELS.includes(key) && key !== Label.protected
        : key === Annotation.releasedBy || key === Annotation.parentNamespace;
    }
    // The API server adds this label to what we create.
    if (key === Label.namespaceName) return false;
    if (entry(applied?.namespaceMetadata?.[field], key) !== undefined) return true;
    if (key === Label.podSecurity && applied?.podSecurity) return true;
    return sameJson(writersOf(namespace, ['metadata', field, key]), [FIELD_MANAGER]);
  };
}

/** What Kubernetes says is holding up the deletion of a namespace. */
export function terminationBlockers(namespace: Namespace): string {
  if (!isDeleting(namespace)) return '';
  const conditions = namespace.status?.conditions?.filter(({ status }) => status === 'True') ?? [];
  const { finalizers } = namespace.metadata;
  const causes = [
    ...conditions.map(({ message }) => message),
    ...(finalizers ? [`It has finalizers: ${finalizers.join(', ')}`] : []),
  ];
  return `Namespace ${namespace.metadata.name} is terminating.${causes.map((cause) => ` ${cause}.`).join('')}`;
}
