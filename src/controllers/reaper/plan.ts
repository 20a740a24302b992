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
import { type Action, hasFinalizer, noted, type Notice } from '../../apply/actions.js';
import { editMetadata } from '../../apply/metadata.js';
import type { Amendment, NamespaceOutcome } from '../../archive/record.js';
import { NAMESPACE, type Namespace } from '../../kube/builtin.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { type Clock, untilDue } from '../../support/clock.js';
import { unmark } from '../teamspace/namespace.js';
import { targetNamespace } from '../teamspace/ownership.js';
import { clockSkew, EXTENSION_MS, pendingDeletionOf, timeAfter, undoCommand, withMarks } from '../teamspace/pending.js';

export interface ReaperObservation {
  namespace: Stored<Namespace>;
  /** Those that its label or its consent names. */
  teams: TeamSpace[];
  /** Whether this worker saw the deletion coming, with nothing holding it off. */
  foreseen: boolean;
}

interface ReaperPlan {
  /** Each only once the one before it is done. */
  steps: Action<Amendment>[];
  foreseen: boolean;
  dueInMs?: number;
  notices?: Notice[];
}

export function planReaping({ namespace, teams, foreseen }: ReaperObservation, clock: Clock): ReaperPlan {
  const pending = pendingDeletionOf(namespace);
  if (!pending) return { steps: [], foreseen: false };
  const { team, deleteAfter } = pending;
  const { name } = namespace.metadata;
  const record = (outcome: NamespaceOutcome, at?: string): Action<Amendment>[] => {
    const amendment = amendmentOf(namespace, outcome, at);
    return amendment ? [{ type: 'store', record: amendment }] : [];
  };
  const telling = (actions: Action[], type: Notice['type'], reason: string, message: string): Action[] =>
    noted(actions, { notice: { type, reason, message } });

  if (isDeleting(namespace)) return { steps: record('Deleted'), foreseen: false };
  if (!team || !deleteAfter) {
    const message = `Namespace ${name} will not be deleted${team ? '' : ', as it is not the one that was marked'}`;
    const steps = [...record('Cancelled'), ...telling(unmark(namespace), 'Normal', 'DeletionCancelled', message)];
    return { steps, foreseen: false };
  }
  const holders = teams.filter((other) => targetNamespace(other) === name && holdsOff(other));
  if (holders.some(({ metadata }) => metadata.uid !== team.uid)) return { steps: [], foreseen: false };
  const dueInMs = untilDue(deleteAfter, clock);
  // A time that is new to this worker may be a postponement, which the record should show.
  const notices = foreseen
    ? []
    : clockSkew(clock).map(({ reason, message }): Notice => ({ type: 'Warning', reason, message }));
  if (dueInMs > 0) return { steps: foreseen ? [] : record('Scheduled'), foreseen: true, dueInMs, notices };
  // The team's own deletion is not finished, and may have no record yet.
  if (holders.length > 0) return { steps: [], foreseen };
  if (foreseen) {
    // The record comes first, since nothing is left to act on afterwards. If an undo wins, it is amended again.
    const remove: Action = { type: 'delete', kind: NAMESPACE, object: namespace };
    const message = `Deleted namespace ${name}, because ${Annotation.deleteAfter} was ${deleteAfter}`;
    return { steps: [...record('Deleted'), ...telling([remove], 'Normal', 'Deleted', message)], foreseen };
  }
  const later = timeAfter(clock.now, EXTENSION_MS);
  const extend = editMetadata(NAMESPACE, namespace, withMarks(namespace, { team, deleteAfter: later, extended: true }));
  const cause = `Namespace ${name} was found overdue since ${deleteAfter}, as after a restore of etcd, so it is kept until ${later}`;
  const warned = telling(extend, 'Warning', 'DeletionOverdue', `${cause}. To keep it: ${undoCommand(team.name)}`);
  return { steps: [...record('Scheduled', later), ...warned], foreseen: false, dueInMs: 0 };
}

export function amendmentOf(namespace: Namespace, outcome: NamespaceOutcome, later?: string): Amendment | undefined {
  const [{ name, uid }, { team, deleteAfter } = {}] = [namespace.metadata, pendingDeletionOf(namespace)];
  return (
    team && {
      ...team,
      namespace: { name, uid, outcome, deleteAfter: outcome === 'Cancelled' ? undefined : (later ?? deleteAfter) },
    }
  );
}

/** A GitOps tool brings an expired team back again and again, which must not keep its namespace for ever. */
function holdsOff(team: TeamSpace): boolean {
  if (isDeleting(team)) return hasFinalizer(team);
  const ready = findCondition(team.status, 'Ready');
  return ready?.reason !== 'Expired' || ready.observedGeneration !== team.metadata.generation;
}
