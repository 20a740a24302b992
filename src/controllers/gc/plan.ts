/**
 * Decides what to do with a namespace that bears the marks of a pending deletion. It is pure.
 *
 * Guarantees: the delete names the UID and the version that were read, and an undo writes the namespace before its team is
 * Ready, so exactly one of the two succeeds. A time that this worker did not see coming deletes nothing yet.
 * Assumes: the namespace and the teams were read live.
 */
import { findCondition } from '../../api/conditions.js';
import { Annotation } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Action, editMetadata, hasFinalizer, normal, noted, warning } from '../../apply/actions.js';
import type { Amendment, NamespaceOutcome } from '../../archive/record.js';
import { NAMESPACE, type Namespace } from '../../kube/builtin.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import type { Event } from '../../runtime/events.js';
import { targetNamespace } from '../../team/model/spec.js';
import {
  clockSkew,
  EXTENSION_MS,
  pendingDeletionOf,
  timeAfter,
  undoCommand,
  withMarks,
} from '../../team/namespace/pending.js';
import { unmark } from '../../team/namespace/writes.js';
import { type Clock, untilDue } from '../../util/clock.js';

export interface GcObservation {
  namespace: Stored<Namespace>;
  /** Those that its label or its consent names. */
  teams: TeamSpace[];
  /** Whether this worker saw the deletion coming, with nothing holding it off. */
  observedBeforeDeadline: boolean;
}

interface GcPlan {
  /** Each only once the one before it is done. */
  steps: Action<Amendment>[];
  observedBeforeDeadline: boolean;
  dueInMs?: number;
  events?: Event[];
}

export function planGc({ namespace, teams, observedBeforeDeadline }: GcObservation, clock: Clock): GcPlan {
  const pending = pendingDeletionOf(namespace);
  if (!pending) return { steps: [], observedBeforeDeadline: false };
  const { team, deleteAfter } = pending;
  const { name } = namespace.metadata;
  const record = (outcome: NamespaceOutcome, at?: string): Action<Amendment>[] => {
    const amendment = amendmentOf(namespace, outcome, at);
    return amendment ? [{ type: 'store', record: amendment }] : [];
  };

  if (isDeleting(namespace)) return { steps: record('Deleted'), observedBeforeDeadline: false };
  if (!team || !deleteAfter) {
    const message = `Namespace ${name} will not be deleted${team ? '' : ', as it is not the one that was marked'}`;
    const unmarked = noted(unmark(namespace), { event: normal('DeletionCancelled', message) });
    return { steps: [...record('Cancelled'), ...unmarked], observedBeforeDeadline: false };
  }
  const holders = teams.filter((other) => targetNamespace(other) === name && holdsOff(other));
  if (holders.some(({ metadata }) => metadata.uid !== team.uid)) return { steps: [], observedBeforeDeadline: false };
  const dueInMs = untilDue(deleteAfter, clock);
  // A time that is new to this worker may be a postponement, which the record should show.
  const events = observedBeforeDeadline ? [] : clockSkew(clock).map(({ reason, message }) => warning(reason, message));
  if (dueInMs > 0)
    return { steps: observedBeforeDeadline ? [] : record('Scheduled'), observedBeforeDeadline: true, dueInMs, events };
  // The team's own deletion is not finished, and may have no record yet.
  if (holders.length > 0) return { steps: [], observedBeforeDeadline };
  if (observedBeforeDeadline) {
    // The record comes first, since nothing is left to act on afterwards. If an undo wins, it is amended again.
    const event = normal('Deleted', `Deleted namespace ${name}, because ${Annotation.deleteAfter} was ${deleteAfter}`);
    const remove: Action = { type: 'delete', kind: NAMESPACE, object: namespace, event };
    return { steps: [...record('Deleted'), remove], observedBeforeDeadline };
  }
  const later = timeAfter(clock.now, EXTENSION_MS);
  const extend = editMetadata(NAMESPACE, namespace, withMarks(namespace, { team, deleteAfter: later, extended: true }));
  const cause = `Namespace ${name} was found overdue since ${deleteAfter}, as after a restore of etcd, so it is kept until ${later}`;
  const event = warning('DeletionOverdue', `${cause}. To keep it: ${undoCommand(team.name)}`);
  const steps = [...record('Scheduled', later), ...noted(extend, { event })];
  return { steps, observedBeforeDeadline: false, dueInMs: 0 };
}

export function amendmentOf(namespace: Namespace, outcome: NamespaceOutcome, later?: string): Amendment | undefined {
  const { name, uid } = namespace.metadata;
  const pending = pendingDeletionOf(namespace);
  const deleteAfter = outcome === 'Cancelled' ? undefined : (later ?? pending?.deleteAfter);
  return pending?.team && { ...pending.team, namespace: { name, uid, outcome, deleteAfter } };
}

/** A GitOps tool brings an expired team back again and again, which must not keep its namespace for ever. */
function holdsOff(team: TeamSpace): boolean {
  if (isDeleting(team)) return hasFinalizer(team);
  const ready = findCondition(team.status, 'Ready');
  return ready?.reason !== 'Expired' || ready.observedGeneration !== team.metadata.generation;
}
