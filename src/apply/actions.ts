/** What a reconcile intends to do, as plain data. Each action carries its own preconditions, so it is safe to stop after any. */
import { FINALIZER } from '../api/names.js';
import { isKind, type Kind } from '../kube/kinds.js';
import {
  type KubeObject,
  type Metadata,
  type OwnerReference,
  type PatchOperation,
  pointer,
  type Stored,
} from '../kube/objects.js';
import type { Event } from '../runtime/events.js';
import { entry, nonEmpty, sameJson } from '../util/json.js';
import type { ChildKind } from './drift.js';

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
      /** Written by that create alone, as the next apply would take away those of an apply. */
      finalizers?: string[];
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
  event?: Event;
  /** Set if the action undoes someone's change: the managers who made it, where that is known. */
  fieldManagers?: string[];
}

export interface Plan<R = never> {
  /** Run first. Each is tried whatever becomes of the others, and none holds up the stages. */
  urgent?: Action<R>[];
  /** Every action of a stage is tried. The next stage starts only if all of them succeeded. */
  stages: Action<R>[][];
  /** The stages wait for the urgent actions after all. For a plan after which there is no other. */
  waitForUrgent?: boolean;
}

export function actionsOf<R>(plan: Plan<R>): Action<R>[] {
  return [...(plan.urgent ?? []), ...plan.stages.flat()];
}

/** The same actions, with this note on the one that completes them. */
export function noted(actions: readonly Action[], note: ActionNote | false | undefined): Action[] {
  return actions.map((action, index) => (index === actions.length - 1 ? { ...note, ...action } : action));
}

export function normal(reason: string, message: string): Event {
  return { type: 'Normal', reason, message };
}

export function warning(reason: string, message: string): Event {
  return { type: 'Warning', reason, message };
}

export function hasFinalizer(object: KubeObject): boolean {
  return object.metadata.finalizers?.includes(FINALIZER) ?? false;
}

export function otherFinalizers(object: KubeObject): string[] {
  return object.metadata.finalizers?.filter((finalizer) => finalizer !== FINALIZER) ?? [];
}

export function setField(kind: Kind, object: Stored, path: string, value: unknown): Action & { type: 'patch' } {
  return { type: 'patch', kind, object, operations: [{ op: 'add', path, value }] };
}

/** Never an apply, which would bring a deleted object back to life. */
export function setFinalizer(kind: Kind, object: Stored, present: boolean): Action[] {
  if (hasFinalizer(object) === present) return [];
  const value = [...otherFinalizers(object), ...(present ? [FINALIZER] : [])];
  return [setField(kind, object, '/metadata/finalizers', value)];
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
  return { ...setField(kind, owner, '/status', { ...(owner.status as object), ...fields }), subresource: 'status' };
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
  const { ownerReferences = [] } = child.metadata;
  const others = ownerReferences.filter((owner) => !isKind(owner, ownerKind));
  return others.length < ownerReferences.length ? [setField(kind, child, '/metadata/ownerReferences', others)] : [];
}

export type EditableMetadata = Pick<Metadata, 'labels' | 'annotations' | 'ownerReferences'>;

/** The patch that gives an object this metadata, if it has any other. */
export function editMetadata(kind: Kind, object: Stored, metadata: EditableMetadata): Action[] {
  const operations = (Object.keys(metadata) as (keyof EditableMetadata)[])
    .filter((field) => !sameJson(nonEmpty(metadata[field]), nonEmpty(object.metadata[field])))
    .flatMap((field) => operationsFor(field, object.metadata[field], metadata[field] ?? {}));
  return operations.length > 0 ? [{ type: 'patch', kind, object, operations }] : [];
}

/** Key by key, because the cache does not hold every annotation. */
function operationsFor(field: keyof EditableMetadata, before: object | undefined, after: object): PatchOperation[] {
  if (Array.isArray(after) || !before) return [{ op: 'add', path: pointer('metadata', field), value: after }];
  const [old, wanted] = [before, after] as Record<string, string>[];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key): PatchOperation[] => {
    const [path, value] = [pointer('metadata', field, key), entry(wanted, key)];
    if (value === entry(old, key)) return [];
    return [value === undefined ? { op: 'remove', path } : { op: 'add', path, value }];
  });
}
