/** The parts of Kubernetes' object model that every kind shares, as plain JSON. */

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

/** A tree of `f:<field>` and `k:<list key>` names: the fields that one manager wrote. */
export interface FieldSet {
  [name: string]: FieldSet | undefined;
}

export interface ManagedFields {
  manager: string;
  operation: 'Apply' | 'Update';
  apiVersion?: string;
  subresource?: string;
  time?: string;
  fieldsV1?: FieldSet;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFields[];
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  [field: string]: unknown;
}

/** An object that came from the API server, and so has an identity. */
export type Stored<T extends KubeObject = KubeObject> = T & { metadata: { uid: string; resourceVersion: string } };

export type PatchOperation =
  | { op: 'add' | 'replace' | 'test'; path: string; value: unknown }
  | { op: 'remove'; path: string }
  | { op: 'copy'; from: string; path: string };

/** A JSON pointer. Label keys hold slashes, which have to be escaped. */
export function pointer(...segments: readonly (string | number)[]): string {
  return segments.map((segment) => `/${String(segment).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** `namespace/name`, or the name alone for a cluster-scoped object. */
export function keyOf({ name, namespace }: { name: string; namespace?: string }): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function nameOf({ metadata }: KubeObject): string {
  return metadata.name;
}

export function splitKey(key: string): { name: string; namespace?: string } {
  const slash = key.indexOf('/');
  return slash < 0 ? { name: key } : { namespace: key.slice(0, slash), name: key.slice(slash + 1) };
}

/**
 * Orders two resourceVersions, as for a sort. They are integers on every API server that etcd backs, and may be larger
 * than a number holds exactly. With one unknown it gives NaN, so that every comparison fails.
 */
export function compareVersions(a: string | undefined, b: string | undefined): number {
  if (a === undefined || b === undefined) return NaN;
  return a.length - b.length || (a < b ? -1 : Number(a > b));
}

/** No more than it takes to name this version of the object. */
export function stub({ apiVersion, kind, metadata: { name, namespace, uid, resourceVersion } }: Stored): Stored {
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion } };
}

export function controllerOf({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller);
}

export function isDeleting(object: KubeObject): boolean {
  return object.metadata.deletionTimestamp !== undefined;
}

/** `ResourceQuota team-a/team-quota`, for messages. */
export function describeObject(object: KubeObject): string {
  return `${object.kind} ${keyOf(object.metadata)}`;
}

/** A time as the API server writes it: UTC, in whole seconds. */
export function timestamp(epochMs: number): string {
  return new Date(epochMs).toISOString().replace(/\.\d+Z$/, 'Z');
}

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export const FIELD_MANAGER = 'teamspace';
