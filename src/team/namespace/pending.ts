/**
 * The marks on a namespace that waits for its deletion.
 *
 * The label holds the namespace's own UID, so a copy from a backup is not marked, and the time that the worker set, so the
 * annotation can postpone the deletion and never bring it forward. Only the worker may set that label.
 */
import { Annotation, Label } from '../../api/names.js';
import type { EditableMetadata } from '../../apply/actions.js';
import type { ExtraCondition } from '../../apply/status.js';
import type { Namespace } from '../../kube/builtin.js';
import { timestamp } from '../../kube/objects.js';
import { type Clock, MOST_SKEW_MS, skewOf } from '../../util/clock.js';

/** What is found overdue gets this much longer, since etcd may have been restored to a time before it was put off. */
export const EXTENSION_MS = 3_600_000;

interface PendingDeletion {
  /** Unset if the deletion was cancelled, or is not this very namespace's. */
  deleteAfter?: string;
  /** Whether it is already later than the grace gave. */
  extended: boolean;
  /** The TeamSpace whose deletion it follows, and whose record tells of it. Unset on a copy. */
  team?: { name: string; uid: string };
}

/** Unset if the namespace has no such label. */
export function pendingDeletionOf({ metadata }: Namespace): PendingDeletion | undefined {
  const [uid, seconds, extended] = metadata.labels?.[Label.pendingDeletion]?.split('.') ?? [];
  if (uid === undefined) return undefined;
  const [name, teamUid] = metadata.annotations?.[Annotation.deletedTeam]?.split('/') ?? [];
  if (uid !== metadata.uid || !name || !teamUid) return { extended: false };
  const at = Math.max(Number(seconds) * 1000, Date.parse(metadata.annotations?.[Annotation.deleteAfter] ?? ''));
  const holds = Number.isFinite(new Date(at).getTime()) && metadata.labels?.[Label.team] === name;
  return { deleteAfter: holds ? timestamp(at) : undefined, extended: Boolean(extended), team: { name, uid: teamUid } };
}

export function deleteAfterOf(namespace: Namespace): string | undefined {
  return pendingDeletionOf(namespace)?.deleteAfter;
}

/** The namespace's labels and annotations, with the marks. */
export function withMarks(
  { metadata: { uid, labels, annotations } }: Namespace,
  { team, deleteAfter, extended }: Required<PendingDeletion>,
): EditableMetadata {
  const mark = [uid, Date.parse(deleteAfter) / 1000, ...(extended ? ['extended'] : [])].join('.');
  return {
    labels: { ...labels, [Label.team]: team.name, [Label.pendingDeletion]: mark },
    annotations: {
      ...annotations,
      [Annotation.deleteAfter]: deleteAfter,
      [Annotation.deletedTeam]: `${team.name}/${team.uid}`,
    },
  };
}

/** Rounded up, since the marks hold whole seconds. */
export function timeAfter(now: number, waitMs: number): string {
  return timestamp(Math.ceil((now + waitMs) / 1000) * 1000);
}

export function undoCommand(team: string): string {
  return `teamspace archive restore ${team} | kubectl apply -f -`;
}

/** For an object that is to be deleted at some time. A clock that is ahead delays nothing. */
export function clockSkew(clock: Clock): ExtraCondition[] {
  const message =
    "The worker's clock is more than a minute behind the API server's, and the deletion waits until both have reached its time. Correct the clock of the worker's host.";
  return skewOf(clock) < -MOST_SKEW_MS ? [{ type: 'ClockSkew', reason: 'WorkerClockBehind', message }] : [];
}
