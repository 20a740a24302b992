/** Whose namespace it is. Identity is the UID, never the name alone. */
import { Annotation, Label, NAMESPACE_PREFIX } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace, type TeamSpaceStatus } from '../../api/teamspace.js';
import { hasFinalizer, isOwnedBy, ownersOfKind, referenceTo } from '../../apply/actions.js';
import type { Namespace } from '../../kube/builtin.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { nonEmpty } from '../../support/json.js';
import type { OwnershipMetadata } from './chart.js';
import { claimLabels, claimOf, isMarked } from './claimed.js';
import { type Lifecycle, lifecycleAnnotation, recordedLifecycle } from './lifecycle.js';
import { deleteAfterOf } from './pending.js';
import type { Protection } from './protection.js';

export type Origin = NonNullable<TeamSpaceStatus['namespaceOrigin']>;

export type Ownership =
  /**
   * `uid`: its ownerReference or our status says so. `label`: a restored backup. `consent`: the adopt annotation.
   * `undo`: it waits for its deletion, after that of an earlier team of this name.
   */
  | { ours: true; by: 'uid' | 'label' | 'consent' | 'undo'; origin: Origin }
  /** `holder` is the TeamSpace that has it, if one does. */
  | { ours: false; holder?: string };

/** Whether the team may have the namespace, and has to write it first. Until then it touches nothing in it. */
export function isUntaken(ownership: Ownership | undefined): boolean {
  return ownership?.ours === true && (ownership.by === 'consent' || ownership.by === 'undo');
}

/** The namespace that a TeamSpace asks for. */
export function targetNamespace({ metadata, spec }: TeamSpace): string {
  return typeof spec?.namespace === 'string' ? spec.namespace : NAMESPACE_PREFIX + metadata.name;
}

/** It needs no knowledge of other TeamSpaces. `uncontested` adds that none of them has the namespace, or is named by its label. */
export function holdsByUid(team: TeamSpace, namespace: Namespace, uncontested = false): boolean {
  if (isOwnedBy(namespace, team)) return true;
  if (team.status?.namespaceUID !== namespace.metadata.uid) return false;
  // A deleted TeamSpace can linger, with its status, after it let the namespace go and another took it.
  const label = namespace.metadata.labels?.[Label.team];
  // A team that takes a namespace also rewrites its origin.
  const changedByHand = uncontested && recordedOrigin(namespace).teamUid === team.metadata.uid;
  const takenSince = label !== undefined && label !== team.metadata.name && !changedByHand;
  return !isDeleting(team) || (hasFinalizer(team) && !takenSince && !wasReleasedBy(team, namespace));
}

export function wasReleasedBy(team: TeamSpace, namespace: Namespace): boolean {
  return namespace.metadata.annotations?.[Annotation.releasedBy] === team.metadata.uid;
}

/** `competingTeams` are the other TeamSpaces that ask for the same namespace. */
export function ownershipOf(team: TeamSpace, namespace: Namespace, competingTeams: readonly TeamSpace[]): Ownership {
  const { name } = team.metadata;
  const { labels = {}, annotations = {} } = namespace.metadata;
  const label = labels[Label.team];
  const holder = competingTeams.find((other) => holdsByUid(other, namespace));
  const isAnothers = competingTeams.some((other) => other.metadata.name === label);
  // Should two statuses name one namespace, the label decides, so that they do not fight.
  if (holdsByUid(team, namespace, !holder && !isAnothers) && !(holder && holder.metadata.name === label)) {
    // A backup tool can bring a deleted team back with its status.
    const undoes = !isDeleting(team) && deleteAfterOf(namespace) !== undefined;
    return { ours: true, by: undoes ? 'undo' : 'uid', origin: originOf(team, namespace) };
  }
  if (holder) return { ours: false, holder: holder.metadata.name };
  const claim = claimOf(team);
  if (claim && !isMarked(namespace, claim)) return { ours: false };
  if (label === name && ownersOfKind(namespace, TEAMSPACE).length === 0) {
    return deleteAfterOf(namespace)
      ? { ours: true, by: 'undo', origin: recordedOrigin(namespace).origin }
      : { ours: true, by: 'label', origin: originOf(team, namespace) };
  }
  if (isAnothers) return { ours: false, holder: label };
  return annotations[Annotation.adopt] === name ? { ours: true, by: 'consent', origin: 'Adopted' } : { ours: false };
}

export function recordedOrigin(namespace: Namespace): { origin: Origin; teamUid?: string } {
  const [origin, teamUid] = namespace.metadata.annotations?.[Annotation.origin]?.split('/') ?? [];
  return { origin: origin === 'Created' ? 'Created' : 'Adopted', teamUid };
}

function originOf(team: TeamSpace, namespace: Namespace): Origin {
  const { status } = team;
  if (status?.namespaceOrigin && status.namespaceUID === namespace.metadata.uid) return status.namespaceOrigin;
  const recorded = recordedOrigin(namespace);
  // A restored team is what it was, if the namespace also tells what protected it.
  if (recorded.teamUid === team.metadata.uid || (recorded.teamUid && recordedLifecycle(namespace)))
    return recorded.origin;
  // With neither record, the reference was written by whatever created the namespace for this TeamSpace.
  return isOwnedBy(namespace, team) ? 'Created' : 'Adopted';
}

/** What the status says of the namespace. The policy is the one that its own metadata gives it, which cannot show a grace. */
export function ownershipStatus(
  team: TeamSpace,
  namespace: Namespace,
  origin: Origin,
  grace?: string,
): TeamSpaceStatus {
  const { name, uid, labels } = namespace.metadata;
  const shown = isOwnedBy(namespace, team) ? 'Delete' : labels?.[Label.protected] === 'true' ? 'Forbid' : undefined;
  return {
    namespace: name,
    namespaceUID: uid,
    namespaceOrigin: origin,
    deletionPolicy: shown ?? (grace ? 'Delete' : 'Retain'),
    deletionGrace: shown ? undefined : grace,
  };
}

/**
 * Whether our reference, if it is there, was in place before any deletion began. One that lands later is missed by
 * `--cascade=orphan`, and no read before the write can rule that out. A status write can: it fails once the team is
 * being deleted. So the status denies the reference before it is written, and confirms it afterwards. A reference that
 * was there before the worker first wrote the namespace is someone else's doing, and counts.
 */
export function isReferenceConfirmed(team: TeamSpace, namespace: Namespace): boolean {
  if (isJustCreated(team, namespace)) return true;
  const { namespaceUID, deletionPolicy = 'Delete', deletionGrace } = team.status ?? {};
  if (namespaceUID === namespace.metadata.uid) return deletionPolicy === 'Delete' && !deletionGrace;
  return recordedOrigin(namespace).teamUid !== team.metadata.uid;
}

/** Whether this team made the namespace, and has not reported it yet. An orphan delete that misses it loses nothing. */
export function isJustCreated(team: TeamSpace, namespace: Namespace): boolean {
  const [{ origin, teamUid }, { uid, creationTimestamp = '' }] = [recordedOrigin(namespace), namespace.metadata];
  const isNewer = creationTimestamp >= (team.metadata.creationTimestamp ?? '');
  return origin === 'Created' && teamUid === team.metadata.uid && isNewer && team.status?.namespaceUID !== uid;
}

/** Only `Delete` with no grace sets a reference: under `--cascade=foreground` the collector follows it before our finalizer runs. */
export function ownershipMetadata(
  team: Stored<TeamSpace>,
  origin: Origin,
  { policy, grace }: Protection,
  lifecycle: Lifecycle = {},
): OwnershipMetadata {
  const claim = claimOf(team);
  return {
    annotations: { [Annotation.origin]: `${origin}/${team.metadata.uid}`, ...lifecycleAnnotation(lifecycle) },
    labels: nonEmpty({ ...(policy === 'Forbid' && { [Label.protected]: 'true' }), ...(claim && claimLabels(claim)) }),
    ownerReferences: policy === 'Delete' && !grace ? [referenceTo(team)] : undefined,
  };
}

export function consentCommand(namespace: string, team: string): string {
  return `kubectl annotate --overwrite namespace ${namespace} ${Annotation.adopt}=${team}`;
}
