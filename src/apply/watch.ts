/** How a reconciler says what to watch, what to hold of it, and whom a change concerns. */
import type { Kind } from '../kube/kinds.js';
import {
  FIELD_MANAGER,
  keyOf,
  type KubeObject,
  LAST_APPLIED,
  type ManagedFields,
  type Stored,
} from '../kube/objects.js';
import type { Request as QueueRequest } from '../runtime/controller.js';
import type { Change, Store, WatchSpec } from '../runtime/store.js';
import { filterKeys, nonEmpty } from '../util/json.js';
import type { Action } from './actions.js';

export type { Change, WatchSpec };
export type Request = QueueRequest<Action[]>;

/** The stores as they are, for routing a change. A reconcile reads through a `Reader`, which knows when to distrust them. */
export interface Stores {
  store<T extends KubeObject>(watch: WatchSpec<T>): Store<T> | undefined;
}

export interface EventHandler<T extends KubeObject = KubeObject> {
  watch: WatchSpec<T>;
  requests(change: Change<T>, stores: Stores): Request[];
}

/** With no `requests`, the watch is only read. */
export function handler<T extends KubeObject>(
  watch: WatchSpec<T>,
  requests: EventHandler<T>['requests'] = () => [],
): EventHandler {
  return { watch, requests };
}

/** Holds the spec and the status of every object of one of our own kinds. */
export function ownWatch<T extends KubeObject>(kind: Kind<T>): WatchSpec<T> {
  return { kind, transform: (object) => compact(object, ['spec', 'status'], 'none'), covers: () => true };
}

export function inNamespace({ metadata }: KubeObject): string[] {
  return [metadata.namespace ?? ''];
}

/** The keys of all objects of a watch in one namespace, the oldest first. The watch has to be indexed by namespace. */
export function keysIn(
  stores: Stores,
  watch: WatchSpec,
  namespace: string,
  wanted: (object: Stored) => boolean = () => true,
): string[] {
  const store = stores.store(watch);
  const held = store?.byIndex(namespace).filter(wanted) ?? [];
  held.sort((a, b) => Date.parse(a.metadata.creationTimestamp ?? '') - Date.parse(b.metadata.creationTimestamp ?? ''));
  return [...held.map(({ metadata }) => keyOf(metadata)), ...(store?.overflowed(namespace) ?? [])];
}

/** Which managers' records to hold: none, other people's (to name who made a change), or ours too. */
type Managers = 'none' | 'others' | 'all';

/** The object with only these top-level fields, and without the metadata that is large and unread. */
export function compact<T extends KubeObject>(
  object: Stored<T>,
  fields: readonly string[],
  managers: Managers,
): Stored<T> {
  const { metadata } = object;
  const wanted = ({ manager, subresource }: ManagedFields): boolean =>
    subresource !== 'status' && (managers === 'all' || manager !== FIELD_MANAGER);
  const kept: KubeObject = {
    apiVersion: object.apiVersion,
    kind: object.kind,
    metadata: {
      name: metadata.name,
      namespace: metadata.namespace,
      uid: metadata.uid,
      resourceVersion: metadata.resourceVersion,
      generation: metadata.generation,
      creationTimestamp: metadata.creationTimestamp,
      deletionTimestamp: metadata.deletionTimestamp,
      labels: metadata.labels,
      annotations: metadata.annotations?.[LAST_APPLIED]
        ? nonEmpty(filterKeys(metadata.annotations, (key) => key !== LAST_APPLIED))
        : metadata.annotations,
      finalizers: metadata.finalizers,
      ownerReferences: metadata.ownerReferences,
      managedFields: managers === 'none' ? undefined : nonEmpty(metadata.managedFields?.filter(wanted)),
    },
  };
  for (const field of fields) kept[field] = object[field];
  return kept as Stored<T>;
}
