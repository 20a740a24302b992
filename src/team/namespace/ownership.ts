/** Whose namespace it is, and why a team cannot have it. Identity is the UID, never the name alone. */
import type { Static } from '@sinclair/typebox';
import { flag, object, text } from '../../api/fields.js';
import { Annotation, Label } from '../../api/names.js';
import type { Schema } from '../../api/schema.js';
import { classProtection, TEAMSPACE, type TeamSpace, type TeamSpaceStatus } from '../../api/teamspace.js';
import { schemaErrors } from '../../api/validate.js';
import { hasFinalizer, isOwnedBy, ownersOfKind } from '../../apply/actions.js';
import { type Readiness, stalled } from '../../apply/status.js';
import type { Namespace } from '../../kube/builtin.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { parseJson } from '../../util/json.js';
import { claimOf, isMarked } from '../model/claim.js';
import type { TeamInputs } from '../model/inputs.js';
import { targetNamespace } from '../model/spec.js';
import { deleteAfterOf } from './pending.js';

export type Origin = NonNullable<TeamSpaceStatus['namespaceOrigin']>;

type Ownership =
  /**
   * `uid`: its ownerReference or our status says so. `label`: a restored backup. `consent`: the adopt annotation.
   * `undo`: it waits for its deletion, after that of an earlier team of this name.
   */
  | { ours: true; by: 'uid' | 'label' | 'consent' | 'undo'; origin: Origin }
  /** `holder` is the TeamSpace that has it, if one does. */
  | { ours: false; holder?: string };

export interface ObservedNamespace {
  namespace: Stored<Namespace>;
  ownership: Ownership;
}

/** Whether the team may have the namespace, and has to write it first. Until then it touches nothing in it. */
export function needsAdoption(ownership: Ownership | undefined): boolean {
  return ownership?.ours === true && (ownership.by === 'consent' || ownership.by === 'undo');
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
    if (deleteAfterOf(namespace)) return { ours: true, by: 'undo', origin: recordedOrigin(namespace).origin };
    return { ours: true, by: 'label', origin: originOf(team, namespace) };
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

/** A backup has no status, so the namespace carries what a restored TeamSpace could not work out again. */
const lifecycle = object('', { classProtection, volumesSeen: flag(''), expiresAt: text('') });

export type Lifecycle = Static<typeof lifecycle>;

/** Unset if it is missing or malformed. What the team was protected by is then unknown. */
export function recordedLifecycle({ metadata }: Namespace): Lifecycle | undefined {
  const recorded = parseJson(metadata.annotations?.[Annotation.lifecycle]);
  return schemaErrors(lifecycle as Schema, recorded, []).length === 0 ? (recorded as Lifecycle) : undefined;
}

export function lifecycleAnnotation({ classProtection, volumesSeen, expiresAt }: Lifecycle): Record<string, string> {
  return { [Annotation.lifecycle]: JSON.stringify({ classProtection, volumesSeen, expiresAt }) };
}

/** Unset if the team can have the namespace that it asks for, or that is not known. */
export function namespaceNotReady(
  { team, claim }: TeamInputs,
  target: Read<ObservedNamespace> | undefined,
): Readiness | undefined {
  const [name, found] = [targetNamespace(team), ifPresent(target)];
  const adoptsOnly = team.spec?.namespace !== undefined && team.spec.createNamespace !== true;
  const consent = consentCommand(name, team.metadata.name);
  if (target?.state === 'absent' && adoptsOnly) {
    const next = `Set createNamespace: true, or create it and consent with: ${consent}`;
    return stalled('NamespaceNotFound', `Namespace ${name} does not exist, and spec.namespace only adopts. ${next}`);
  }
  if (found && isDeleting(found.namespace)) {
    const next = adoptsOnly
      ? 'will not make it again, as spec.namespace only adopts'
      : 'makes it again once it is gone';
    const message = `${terminationBlockers(found.namespace)} The worker ${next}.`;
    return { state: 'retrying', reason: 'NamespaceTerminating', message };
  }
  if (!found || found.ownership.ours) return undefined;
  if (claim) return nameConflict(`Namespace ${name}`);
  const cause = found.ownership.holder
    ? `belongs to TeamSpace ${found.ownership.holder}. Delete this TeamSpace, or delete that one under deletionPolicy Retain.`
    : `exists and is not this team's, so it is left alone. To adopt it: ${consent}`;
  return stalled('NamespaceConflict', `Namespace ${name} ${cause}`);
}

export function nameConflict(subject: string): Readiness {
  const cause = `${subject} exists and was not made for this claim, so it is left alone.`;
  return stalled('NameConflict', `${cause} Give the claim another name.`);
}

/** Our own policy refuses to let the worker change a namespace that bears no sign of being a team's. */
export function lockedOut(namespace: string, team: string): Readiness {
  const cause = `Namespace ${namespace} has lost our label and annotations, so the worker may only take access away there.`;
  return stalled('NamespaceUnlabelled', `${cause} To mend it: ${consentCommand(namespace, team)}`);
}

/** What Kubernetes says is holding up the deletion of a namespace. */
export function terminationBlockers(namespace: Namespace): string {
  if (!isDeleting(namespace)) return '';
  const conditions = namespace.status?.conditions?.filter(({ status }) => status === 'True') ?? [];
  const { finalizers } = namespace.metadata;
  const causes = conditions.map(({ message }) => message);
  if (finalizers) causes.push(`It has finalizers: ${finalizers.join(', ')}`);
  return `Namespace ${namespace.metadata.name} is terminating.${causes.map((cause) => ` ${cause}.`).join('')}`;
}

export function consentCommand(namespace: string, team: string): string {
  return `kubectl annotate --overwrite namespace ${namespace} ${Annotation.adopt}=${team}`;
}
