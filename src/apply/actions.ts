/** What a reconcile intends to do, as plain data. Each action carries its own preconditions, so stopping after any converges. */
import { FINALIZER } from '../api/names.js';
import { isKind, type Kind } from '../kube/kinds.js';
import type { KubeObject, OwnerReference, PatchOperation, Stored } from '../kube/objects.js';
import type { Notice } from '../runtime/events.js';
import type { ChildKind } from './drift.js';

export type { Notice };

/** `R` is the type of the records that the reconciler stores outside the cluster's objects. */
export type Action<R = never> = (
  | {
      type: 'apply';
      kind: ChildKind;
      object: KubeObject;
      /** `absent`: only create it. An object: only update that very version. Unset: either. */
      onlyIf?: 'absent' | Stored;
      /** A plain create is tried first, which takes the API server less time. */
      likelyAbsent?: true;
      /** What to do if the server cannot change `onlyIf` in place. Unset: that is a failure like any other. */
      ifImmutable?: 'replace' | 'stall' | 'ignore';
    }
  | { type: 'patch'; kind: Kind; object: Stored; operations: PatchOperation[]; subresource?: 'status' }
  | {
      type: 'delete';
      kind: Kind;
      object: Stored;
      /** The rest of the plan is for when this fails. */
      final?: true;
      /** What a later action puts in its place. Nothing is deleted unless the server would take that. */
      replacement?: KubeObject;
    }
  /** Reads the object live, and stops the plan unless it is still this version. */
  | { type: 'confirm'; kind: Kind; object: Stored }
  | { type: 'store'; record: R }
) &
  ActionNote;

export interface ActionNote {
  /** A patch or a delete of whatever version is there, for an object that others keep writing. */
  anyVersion?: true;
  /** Its failure holds up no later stage. */
  optional?: true;
  /** Sent as an Event once the action has succeeded. */
  notice?: Notice;
  /** Set if the action undoes someone's change: the managers who made it, where that is known. */
  fieldManagers?: string[];
}

export interface Plan<R = never> {
  /** Run first. Each is tried whatever becomes of the others, and none holds up the stages. */
  urgent: Action<R>[];
  /** Every action of a stage is tried. The next stage starts only if all of them succeeded. */
  stages: Action<R>[][];
  /** The stages wait for the urgent actions after all. For a plan after which there is no other. */
  waitForUrgent?: boolean;
}

export function actionsOf<R>(plan: Plan<R>): Action<R>[] {
  return [...plan.urgent, ...plan.stages.flat()];
}

/** The same actions, with this note on the one that completes them. */
export function noted(actions: readonly Action[], note: ActionNote | false | undefined): Action[] {
  return actions.map((action, index) => (index === actions.length - 1 ? { ...note, ...action } : action));
}

export function hasFinalizer(object: KubeObject): boolean {
  return object.metadata.finalizers?.includes(FINALIZER) ?? false;
}

export function otherFinalizers(object: KubeObject): string[] {
  return object.metadata.finalizers?.filter((finalizer) => finalizer !== FINALIZER) ?? [];
}

/** Never an apply, which would bring a deleted object back to life. */
export function setFinalizer(kind: Kind, object: Stored, present: boolean): Action[] {
  if (hasFinalizer(object) === present) return [];
  const value = [...otherFinalizers(object), ...(present ? [FINALIZER] : [])];
  return [{ type: 'patch', kind, object, operations: [{ op: 'add', path: '/metadata/finalizers', value }] }];
}

/**
 * The first stage of a plan for an owner that is not being deleted. With `certain`, it proves that the owner is still
 * as it was read. That has to come before an ownerReference is written: under `--cascade=orphan` the collector removes
 * the reference, and putting it back would get the child deleted.
 */
export function secureOwner(kind: Kind, owner: Stored, certain: boolean): Action[] {
  if (!hasFinalizer(owner)) return setFinalizer(kind, owner, true);
  return certain ? [{ type: 'confirm', kind, object: owner }] : [];
}

/** A status write ahead of the plan's own. It fails if the owner has changed, or is being deleted, since it was read. */
export function patchStatus(kind: Kind, owner: Stored, fields: object): Action {
  const operations: PatchOperation[] = [
    { op: 'add', path: '/status', value: { ...(owner.status as object), ...fields } },
  ];
  return { type: 'patch', kind, object: owner, operations, subresource: 'status' };
}

export function referenceTo({ apiVersion, kind, metadata }: Stored): OwnerReference {
  return { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true, blockOwnerDeletion: true };
}

export function isOwnedBy(child: KubeObject, owner: KubeObject): boolean {
  return child.metadata.ownerReferences?.some(({ uid }) => uid === owner.metadata.uid) ?? false;
}

export function ownersOfKind(child: KubeObject, kind: Kind): OwnerReference[] {
  return child.metadata.ownerReferences?.filter((owner) => isKind(owner, kind)) ?? [];
}

/** Removes a child's references to owners of one kind, so that the garbage collector leaves it alone. */
export function detach(kind: Kind, child: Stored, ownerKind: Kind): Action[] {
  const ours = new Set(ownersOfKind(child, ownerKind));
  if (ours.size === 0) return [];
  const value = child.metadata.ownerReferences?.filter((owner) => !ours.has(owner));
  return [
    { type: 'patch', kind, object: child, operations: [{ op: 'add', path: '/metadata/ownerReferences', value }] },
  ];
}
