/**
 * Decides what becomes of the namespace of a team that is being deleted.
 *
 * Guarantees: a namespace that is to stay for good loses our reference before anything can fail. Our finalizer goes last, after
 * the revocations and the record. Stopping after any write gives the same outcome on the next attempt.
 * A namespace that stays is always written, so a write of the reference that is still under way fails.
 * Assumes: all was observed by live reads.
 * Cannot help: a foreground delete, in which the collector follows the reference before any finalizer runs.
 */
import { COPIES_NAME } from '../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../api/teamspace.js';
import { type Action, detach, hasFinalizer, isOwnedBy, type Plan, setFinalizer } from '../apply/actions.js';
import { pairUp } from '../apply/diff.js';
import { progressing, type Readiness } from '../apply/status.js';
import { type ArchiveRecord, type NamespaceOutcome, recordOf } from '../archive/record.js';
import { type Namespace, NAMESPACE, type RoleBinding } from '../kube/builtin.js';
import { isDeleting, type Stored } from '../kube/objects.js';
import { ifPresent } from '../kube/read.js';
import type { Clock } from '../util/clock.js';
import { durationMs } from '../util/duration.js';
import { nonEmpty } from '../util/json.js';
import { some } from '../util/text.js';
import { emptyOut } from './access/bindings.js';
import { lastMembers } from './access/removals.js';
import { quotaAmong, TEAM_CHILDREN } from './model/children.js';
import { bindingsAmong } from './model/members.js';
import { targetNamespace } from './model/spec.js';
import { isJustCreated, isReferenceConfirmed, needsAdoption, wasReleasedBy } from './namespace/ownership.js';
import { deleteAfterOf, pendingDeletionOf, timeAfter } from './namespace/pending.js';
import { confirmedGrace, longest, type Protection } from './namespace/protection.js';
import { forgetOrigin, markForDeletion, relabelFor, release, unmarkAsleep } from './namespace/writes.js';
import { written } from './objects/observed.js';
import type { Observed } from './observed.js';
import { endRaises } from './quota/raises.js';
import type { Revoked } from './revoke.js';

type DeletionState =
  /** `Unknown`: a read that decides it failed. `Done`: all is done but for finalizers. */
  | { name: 'Unknown' | 'Done' }
  | { name: 'None' | 'Deleted'; uid?: string }
  | { name: 'Retained' | 'Detached'; namespace: Stored<Namespace> }
  | { name: 'Scheduled'; namespace: Stored<Namespace>; deleteAfter: string };

/** In an uninstall a missing parent takes nobody away, so a child has to learn from its parent whom that has withdrawn. */
export function awaitedChildren({ unfinishedChildren }: Observed): Readiness | undefined {
  const names = nonEmpty(ifPresent(unfinishedChildren));
  return (
    names && progressing('AwaitingChildren', `The CRD is being removed, and its children go first: ${some(names)}.`)
  );
}

/** A namespace that stays waits for `unbind`. `allRead` is false after any failed read. */
export function finalize(
  observed: Observed,
  protection: Protection,
  { revoke, unbind }: Omit<Revoked, 'removals'>,
  allRead: boolean,
  clock: Clock,
): Plan<ArchiveRecord> {
  const { team, children, others } = observed;
  const bindings = ownBindings(observed);
  const state = deletionState(observed, protection, clock);
  const store = (outcome: NamespaceOutcome, uid: string | undefined, deleteAfter?: string): Action<ArchiveRecord>[] => [
    { type: 'store', record: recordOf(team, { name: targetNamespace(team), uid, outcome, deleteAfter }) },
  ];
  const finishAfter = (urgent: Action[], ...stages: Action<ArchiveRecord>[][]): Plan<ArchiveRecord> => ({
    urgent: [...revoke, ...urgent],
    // A retained namespace keeps its bindings, so a revocation that a failed read hides would be missed for good.
    stages: allRead ? [...stages, awaitedChildren(observed) ? [] : setFinalizer(TEAMSPACE, team, false)] : [],
    waitForUrgent: true,
  });
  const detachChildren = pairUp(TEAM_CHILDREN, [], children).flatMap(({ kind, live }) =>
    live ? detach(kind, live, TEAMSPACE) : [],
  );
  const lowering = endRaises(quotaAmong([...children, ...others]), []);
  switch (state.name) {
    case 'Unknown':
      return { urgent: revoke, stages: [] };
    case 'Done':
      return finishAfter([]);
    case 'None':
    case 'Deleted':
      return finishAfter([], store(state.name, state.uid));
    case 'Scheduled': {
      const { name, namespace, deleteAfter } = state;
      const marking = isMarkedBy(team, namespace)
        ? []
        : markForDeletion(namespace, team, protection.origin, deleteAfter, lastMembers(team));
      return finishAfter(
        [],
        [...marking, ...detachChildren],
        [...bindings.flatMap(remove), ...lowering, ...unmarkAsleep(namespace).actions, ...unbind],
        store(name, namespace.metadata.uid, deleteAfter),
      );
    }
    case 'Retained':
    case 'Detached': {
      const { name, namespace } = state;
      // The worker may read Secrets only in a team's namespace.
      const right = bindings.filter(({ metadata }) => metadata.name === COPIES_NAME);
      const { actions: relabel, after } = relabelFor([...detachChildren, ...lowering, ...unbind], namespace, team);
      const awake = unmarkAsleep(after);
      return finishAfter(
        [...relabel, ...detach(NAMESPACE, namespace, TEAMSPACE), ...detachChildren, ...right.flatMap(remove)],
        [...awake.actions, ...lowering, ...unbind],
        store(name, namespace.metadata.uid),
        name === 'Retained' ? release(awake.after, team) : forgetOrigin(namespace),
      );
    }
  }
}

function ownBindings({ children, inventoryObjects }: Observed): Stored<RoleBinding>[] {
  const declared = [...inventoryObjects.objects.values()].flatMap((object) => written(object) ?? []);
  return bindingsAmong([...children, ...declared]);
}

function remove(binding: Stored<RoleBinding>): Action[] {
  return binding.subjects || !(isDeleting(binding) || binding.metadata.finalizers) ? emptyOut(binding, false) : [];
}

function isMarkedBy(team: TeamSpace, namespace: Namespace): boolean {
  const pending = pendingDeletionOf(namespace);
  return pending?.deleteAfter !== undefined && pending.team?.uid === team.metadata.uid;
}

/** What the plan makes of the namespace. */
function deletionState(observed: Observed, protection: Protection, clock: Clock): DeletionState {
  const { team, target, uninstalling, hasVolumes } = observed;
  if ([target, uninstalling, hasVolumes].some((read) => read?.state === 'unknown')) return { name: 'Unknown' };
  const found = ifPresent(target);
  if (found && wasReleasedBy(team, found.namespace)) return { name: 'Done' };
  const state = outcomeOf(observed, protection, clock);
  // Past our finalizer, one thing is left to act on: a reference that would take a namespace which should stay.
  return hasFinalizer(team) || ('namespace' in state && isOwnedBy(state.namespace, team)) ? state : { name: 'Done' };
}

function outcomeOf({ team, target, uninstalling }: Observed, protection: Protection, clock: Clock): DeletionState {
  const { policy, grace } = protection;
  const found = ifPresent(target);
  const uid = team.status?.namespaceUID;
  if (!found?.ownership.ours || needsAdoption(found.ownership)) return { name: uid ? 'Deleted' : 'None', uid };
  const { namespace } = found;
  const deleted: DeletionState = { name: 'Deleted', uid: namespace.metadata.uid };
  const scheduled = (deleteAfter: string): DeletionState => ({ name: 'Scheduled', namespace, deleteAfter });
  if (isDeleting(namespace)) return deleted;
  if (ifPresent(uninstalling)) return { name: 'Detached', namespace };
  if (isMarkedBy(team, namespace)) return scheduled(deleteAfterOf(namespace) as string);
  const confirmed = confirmedGrace(team, namespace) ?? (isJustCreated(team, namespace) ? grace : undefined);
  // Under `--cascade=orphan` the collector removes the reference within milliseconds, and then its own finalizer.
  const exposed = confirmed !== undefined || (isOwnedBy(namespace, team) && isReferenceConfirmed(team, namespace));
  if (policy !== 'Delete' || !exposed || team.metadata.finalizers?.includes('orphan'))
    return { name: 'Retained', namespace };
  // The grace counts from now, since until now nothing has told the team of its deletion.
  const wait = longest(grace, confirmed);
  return wait ? scheduled(timeAfter(clock.now, durationMs(wait))) : deleted;
}
