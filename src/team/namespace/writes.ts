/** The writes that tie a namespace to its TeamSpace, and that let it go. */
import { Annotation, GROUP, Label, NAMESPACE_PREFIX, RULE_MARK_PREFIX } from '../../api/names.js';
import { MOST_ANNOTATIONS } from '../../api/size.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { type Action, type EditableMetadata, editMetadata, normal, noted, ownersOfKind } from '../../apply/actions.js';
import { type OwnsMetadata, writersOf } from '../../apply/drift.js';
import { NAMESPACE, type Namespace } from '../../kube/builtin.js';
import { FIELD_MANAGER, type Stored } from '../../kube/objects.js';
import { entry, filterKeys, sameJson } from '../../util/json.js';
import { lastApplied } from '../model/spec.js';
import { lifecycleAnnotation, type ObservedNamespace, type Origin, recordedOrigin } from './ownership.js';
import { undoCommand, withMarks } from './pending.js';

const edit = (namespace: Stored<Namespace>, metadata: EditableMetadata): Action[] =>
  editMetadata(NAMESPACE, namespace, metadata);

const without = (map: Record<string, string> | undefined, ...keys: string[]): Record<string, string> =>
  filterKeys(map, (key) => !keys.includes(key));

/** Takes away a reference that the policy does not give, and sets the protection. Neither can lose data. */
export function protect(namespace: Stored<Namespace>, team: TeamSpace, wanted: EditableMetadata): Action[] {
  const { labels, ownerReferences = [] } = namespace.metadata;
  const unwanted = ownersOfKind(namespace, TEAMSPACE).filter(({ uid }) => uid !== wanted.ownerReferences?.[0]?.uid);
  // Our admission policy lets us protect only a namespace that has our label.
  const protection = wanted.labels && { ...wanted.labels, [Label.team]: team.metadata.name };
  return edit(namespace, {
    labels: { ...without(labels, Label.protected), ...protection },
    ownerReferences: ownerReferences.filter((owner) => !unwanted.includes(owner)),
  });
}

/** Makes the namespace the team's, with no reference yet. Until it has our label, nothing else may be written to it or in it. A deletion that it waits for is cancelled. */
export function adopt(found: ObservedNamespace, team: TeamSpace, wanted: EditableMetadata): Action[] {
  const { name, labels, annotations } = found.namespace.metadata;
  const event =
    found.ownership.ours && found.ownership.by === 'undo'
      ? normal('Restored', `Took namespace ${name} back, and cancelled its deletion`)
      : normal('Adopted', `Adopted namespace ${name}`);
  const actions = edit(found.namespace, {
    labels: { ...labels, [Label.team]: team.metadata.name },
    annotations: { ...without(annotations, Annotation.deleteAfter), ...wanted.annotations },
  });
  return noted(actions, { event });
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

/** For a namespace that is not applied as a whole, and is left awake. */
export function unmarkAsleep(namespace: Stored<Namespace>): { actions: Action[]; after: Stored<Namespace> } {
  const labels = without(namespace.metadata.labels, Label.asleep);
  return { actions: edit(namespace, { labels }), after: { ...namespace, metadata: { ...namespace.metadata, labels } } };
}

/** Adds the reference, and repairs nothing else. */
export function addReference(namespace: Stored<Namespace>, wanted: EditableMetadata): Action[] {
  const { annotations, ownerReferences = [] } = namespace.metadata;
  const others = ownerReferences.filter((owner) => !ownersOfKind(namespace, TEAMSPACE).includes(owner));
  return edit(namespace, {
    annotations: { ...annotations, ...wanted.annotations },
    ownerReferences: [...others, ...(wanted.ownerReferences ?? [])],
  });
}

/** For a team that is not applied. A backup must not show less protection than the team has. */
export function noteProtection(namespace: Stored<Namespace>, wanted: EditableMetadata): Action[] {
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
  const ruleMarks = Object.keys(annotations ?? {}).filter(isRuleMark);
  const spent = [Annotation.origin, Annotation.lifecycle, Annotation.parentNamespace, ...ruleMarks];
  // Consent that was already given to the next TeamSpace stays.
  if (annotations?.[Annotation.adopt] === team.metadata.name) spent.push(Annotation.adopt);
  return edit(namespace, {
    labels: { ...without(labels, ...OWN_LABELS), [Label.retainedFrom]: team.metadata.name },
    annotations: { ...without(annotations, ...spent), [Annotation.releasedBy]: team.metadata.uid },
  });
}

/** In one write with the loss of our reference, so that a later attempt finds either both or neither. */
export function markForDeletion(
  namespace: Stored<Namespace>,
  team: Stored<TeamSpace>,
  origin: Origin,
  deleteAfter: string,
  lastMembers: readonly string[],
): Action[] {
  const { name, uid } = team.metadata;
  const { labels, annotations } = withMarks(namespace, { team: { name, uid }, deleteAfter, extended: false });
  // Spent consent would let the next team of this name adopt it, where it should undo.
  const kept = filterKeys(annotations, (key) => key !== Annotation.adopt || annotations?.[key] !== name);
  const members = { [Annotation.lastMembers]: JSON.stringify(lastMembers) };
  // They are left out if the namespace has no room for them.
  const fits = Buffer.byteLength(JSON.stringify([kept, members])) < MOST_ANNOTATIONS;
  const ours = ownersOfKind(namespace, TEAMSPACE);
  const actions = edit(namespace, {
    labels,
    annotations: {
      ...kept,
      [Annotation.origin]: `${origin}/${uid}`,
      // The expiry is spent: a team that comes back with it must not be deleted once more.
      ...lifecycleAnnotation({ ...team.status, expiresAt: undefined }),
      ...(lastMembers.length > 0 && fits && members),
    },
    ownerReferences: namespace.metadata.ownerReferences?.filter((owner) => !ours.includes(owner)),
  });
  const message = `Namespace ${namespace.metadata.name} is kept until ${deleteAfter}. To undo: ${undoCommand(name)}`;
  return noted(actions, { event: normal('DeletionScheduled', message) });
}

/** Our label stays, so that the next TeamSpace of that name has the namespace back, and retains it by default. */
export function unmark(namespace: Stored<Namespace>): Action[] {
  const { labels, annotations } = namespace.metadata;
  const marks: string[] = [Annotation.deleteAfter, Annotation.deletedTeam, Annotation.lastMembers];
  // After an undo, the origin is the new team's.
  if (annotations?.[Annotation.deletedTeam]?.endsWith(`/${recordedOrigin(namespace).teamUid}`))
    marks.push(Annotation.origin);
  return edit(namespace, {
    labels: without(labels, Label.pendingDeletion),
    annotations: without(annotations, ...marks),
  });
}

/** For a team that goes with its CRD. The label stays, so that the next TeamSpace of that name has the namespace back. */
export function forgetOrigin(namespace: Stored<Namespace>): Action[] {
  return edit(namespace, { annotations: without(namespace.metadata.annotations, Annotation.origin) });
}

const isRuleMark = (key: string): boolean => key.startsWith(RULE_MARK_PREFIX);

const OWN_LABELS: string[] = [
  Label.team,
  Label.parent,
  Label.claim,
  Label.protected,
  Label.networkLocked,
  Label.nodeAccess,
  Label.rules,
  Label.asleep,
  Label.retainedFrom,
];

/** Its name tells whose it is: ours, or the label that the API server adds to what we create. */
const isKnownKey = (key: string): boolean => key.startsWith(`${GROUP}/`) || key === Label.namespaceName;

/** Whether `ownsMetadata` may have to look for our own entry in the managedFields. */
export function hasUnknownKeys({ metadata: { labels, annotations } }: Namespace): boolean {
  return !Object.keys({ ...labels, ...annotations }).every(isKnownKey);
}

/** The labels and annotations that leave the namespace when they are not declared: our own, and the ones that we put there for the team. */
export function ownsMetadata(namespace: Namespace, team: TeamSpace): OwnsMetadata {
  const applied = team.status?.namespaceUID === namespace.metadata.uid ? lastApplied(team) : undefined;
  return (field, key) => {
    if (isKnownKey(key)) {
      // `protect` sees to the protection.
      return field === 'labels'
        ? OWN_LABELS.includes(key) && key !== Label.protected
        : key === Annotation.releasedBy || key === Annotation.parentNamespace || isRuleMark(key);
    }
    if (entry(applied?.namespaceMetadata?.[field], key) !== undefined) return true;
    if (key === Label.podSecurity && applied?.podSecurity) return true;
    return sameJson(writersOf(namespace, ['metadata', field, key]), [FIELD_MANAGER]);
  };
}
