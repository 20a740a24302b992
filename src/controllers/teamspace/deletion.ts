/**
 * Decides what becomes of the namespace of a team that is being deleted. It is pure.
 *
 * Guarantees: a namespace that is to stay for good loses our reference before anything can fail. Our finalizer goes last, after
 * the revocations and the record. Stopping after any write gives the same outcome on the next attempt.
 * A namespace that stays is always written, so a write of the reference that is still under way fails.
 * Assumes: the observation is from live reads.
 * Cannot help: a foreground delete, in which the collector follows the reference before any finalizer runs.
 */
import { COPIES_NAME } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { type Action, detach, hasFinalizer, isOwnedBy, noted, type Plan, setFinalizer } from '../../apply/actions.js';
import { pairUp } from '../../apply/converge.js';
import { type ArchiveRecord, type NamespaceOutcome, recordOf } from '../../archive/record.js';
import { type Namespace, NAMESPACE, ROLE_BINDING, type RoleBinding } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import type { Clock } from '../../support/clock.js';
import { durationMs } from '../../support/duration.js';
import { forgetOrigin, markForDeletion, relabelFor, release } from './namespace.js';
import { written } from './objects/observe.js';
import { failedRead, type Observation, type ObservedNamespace, quotaAmong } from './observe.js';
import {
  isJustCreated,
  isReferenceConfirmed,
  isUntaken,
  type Origin,
  targetNamespace,
  wasReleasedBy,
} from './ownership.js';
import { deleteAfterOf, pendingDeletionOf, timeAfter, undoCommand } from './pending.js';
import { confirmedGrace, longest, protectionOf } from './protection.js';
import { endRaises } from './raises.js';
import { emptyOut } from './revoke.js';

type DeletionState =
  /** `Unknown`: a read that decides it failed. `Done`: all is done but for finalizers. */
  | { name: 'Unknown' | 'Done' }
  | { name: 'None' | 'Deleted'; uid?: string }
  | { name: 'Retained' | 'Detached'; namespace: Stored<Namespace> }
  | { name: 'Scheduled'; namespace: Stored<Namespace>; origin: Origin; deleteAfter: string };

/** `removals` take former members out of other bindings. A namespace that stays waits for them. */
export function planDeletion(observation: Observation, clock: Clock, removals: Action[] = []): Plan<ArchiveRecord> {
  const { team, kinds, children, others } = observation;
  const state = stateOf(observation, clock);
  const store = (outcome: NamespaceOutcome, uid: string | undefined, deleteAfter?: string): Action<ArchiveRecord>[] => [
    { type: 'store', record: recordOf(team, { name: targetNamespace(team), uid, outcome, deleteAfter }) },
  ];
  const finishAfter = (urgent: Action[], ...stages: Action<ArchiveRecord>[][]): ReturnType<typeof planDeletion> => ({
    urgent,
    // A retained namespace keeps its bindings, so a revocation that a failed read hides would be missed for good.
    stages: failedRead(observation) ? [] : [...stages, setFinalizer(TEAMSPACE, team, false)],
    waitForUrgent: true,
  });
  const detachChildren = pairUp(kinds, [], children).flatMap(({ kind, live }) =>
    live ? detach(kind, live, TEAMSPACE) : [],
  );
  const lowering = endRaises(quotaAmong([...children, ...others]), []);
  switch (state.name) {
    case 'Unknown':
      return { urgent: [], stages: [] };
    case 'Done':
      return finishAfter([]);
    case 'None':
    case 'Deleted':
      return finishAfter([], store(state.name, state.uid));
    case 'Scheduled': {
      const { name, namespace, origin, deleteAfter } = state;
      const message = `Namespace ${namespace.metadata.name} is kept until ${deleteAfter}. To undo: ${undoCommand(team.metadata.name)}`;
      const marking = isMarkedBy(team, namespace) ? [] : markForDeletion(namespace, team, origin, deleteAfter);
      return finishAfter(
        [],
        [...noted(marking, { notice: { type: 'Normal', reason: 'DeletionScheduled', message } }), ...detachChildren],
        [...ownBindings(observation).flatMap(remove), ...lowering, ...removals],
        store(name, namespace.metadata.uid, deleteAfter),
      );
    }
    case 'Retained':
    case 'Detached': {
      const { name, namespace } = state;
      // The worker may read Secrets only in a team's namespace.
      const right = ownBindings(observation).filter(({ metadata }) => metadata.name === COPIES_NAME);
      const { actions: relabel, after } = relabelFor([...detachChildren, ...lowering, ...removals], namespace, team);
      return finishAfter(
        [...relabel, ...detach(NAMESPACE, namespace, TEAMSPACE), ...detachChildren, ...right.flatMap(remove)],
        [...lowering, ...removals],
        store(name, namespace.metadata.uid),
        name === 'Retained' ? release(after, team) : forgetOrigin(namespace),
      );
    }
  }
}

/** What the plan would make of the namespace. */
export function namespaceOutcome(
  observation: Observation,
  clock: Clock,
): { name: DeletionState['name']; deleteAfter?: string } {
  return stateOf(observation, clock);
}

function ownBindings({ children, extras }: Observation): Stored<RoleBinding>[] {
  const declared = [...extras.objects.values()].flatMap((observed) => written(observed) ?? []);
  return [...children, ...declared].filter((object): object is Stored<RoleBinding> => isKind(object, ROLE_BINDING));
}

function remove(binding: Stored<RoleBinding>): Action[] {
  return binding.subjects || !(isDeleting(binding) || binding.metadata.finalizers) ? emptyOut(binding, false) : [];
}

function isMarkedBy(team: TeamSpace, namespace: Namespace): boolean {
  const pending = pendingDeletionOf(namespace);
  return pending?.deleteAfter !== undefined && pending.team?.uid === team.metadata.uid;
}

function stateOf(observation: Observation, clock: Clock): DeletionState {
  const { team, target, uninstalling, hasVolumes } = observation;
  if ([target, uninstalling, hasVolumes].some((read) => read?.state === 'unknown')) return { name: 'Unknown' };
  const found = target && ifPresent(target);
  if (found && wasReleasedBy(team, found.namespace)) return { name: 'Done' };
  const state = outcomeOf(observation, found, (uninstalling && ifPresent(uninstalling)) ?? false, clock);
  // Past our finalizer, one thing is left to act on: a reference that would take a namespace which should stay.
  return hasFinalizer(team) || ('namespace' in state && isOwnedBy(state.namespace, team)) ? state : { name: 'Done' };
}

function outcomeOf(
  observation: Observation,
  found: ObservedNamespace | undefined,
  uninstalling: boolean,
  { now }: Clock,
): DeletionState {
  const { team } = observation;
  const uid = team.status?.namespaceUID;
  if (!found?.ownership.ours || isUntaken(found.ownership)) return { name: uid ? 'Deleted' : 'None', uid };
  const [{ namespace }, { origin }] = [found, found.ownership];
  const deleted: DeletionState = { name: 'Deleted', uid: namespace.metadata.uid };
  const scheduled = (deleteAfter: string): DeletionState => ({ name: 'Scheduled', namespace, origin, deleteAfter });
  if (isDeleting(namespace)) return deleted;
  if (uninstalling) return { name: 'Detached', namespace };
  if (isMarkedBy(team, namespace)) return scheduled(deleteAfterOf(namespace) as string);
  const { policy, grace } = protectionOf(observation, origin, namespace);
  const confirmed = confirmedGrace(team, namespace) ?? (isJustCreated(team, namespace) ? grace : undefined);
  // Under `--cascade=orphan` the collector removes the reference within milliseconds, and then its own finalizer.
  const exposed = confirmed !== undefined || (isOwnedBy(namespace, team) && isReferenceConfirmed(team, namespace));
  if (policy !== 'Delete' || !exposed || team.metadata.finalizers?.includes('orphan'))
    return { name: 'Retained', namespace };
  // The grace counts from now, since until now nothing has told the team of its deletion.
  const wait = longest(grace, confirmed);
  return wait ? scheduled(timeAfter(now, durationMs(wait))) : deleted;
}
