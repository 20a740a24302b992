import { keyOf, type KubeObject } from './objects.js';

/** Where a kind is served. `T` is the type of its objects. */
export interface Kind<T extends KubeObject = KubeObject> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  /** Never set: it only carries `T`. */
  readonly type?: T;
}

export type TypeMeta = Pick<Kind, 'apiVersion' | 'kind'>;

export interface Address {
  name?: string;
  namespace?: string;
  subresource?: string;
}

/** For where there is no cluster to ask. */
export function usualPlural(kind: string): string {
  const singular = kind.toLowerCase();
  return `${singular.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=s|x|ch|sh)$/, 'e')}s`;
}

export function defineKind<T extends KubeObject>(apiVersion: string, kind: string, plural?: string): Kind<T> {
  return { apiVersion, kind, plural: plural ?? usualPlural(kind) };
}

export function groupOf({ apiVersion }: Pick<Kind, 'apiVersion'>): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

/** `NetworkPolicy.networking.k8s.io`. The same name may be a kind of several groups, and a kind has several versions. */
export function groupKind(type: TypeMeta): string {
  return groupOf(type) ? `${type.kind}.${groupOf(type)}` : type.kind;
}

export function isKind(object: TypeMeta, kind: Kind): boolean {
  return object.kind === kind.kind && groupOf(object) === groupOf(kind);
}

/** Tells apart any two objects of a cluster. */
export function identityOf(type: TypeMeta, address: { name: string; namespace?: string }): string {
  return `${groupKind(type)} ${keyOf(address)}`;
}

export function versionPath(apiVersion: string): string {
  return `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}`;
}

export function pathOf(kind: Kind, { name, namespace, subresource }: Address = {}): string {
  let path = versionPath(kind.apiVersion);
  if (namespace !== undefined) path += `/namespaces/${segment(namespace)}`;
  path += `/${kind.plural}`;
  if (name !== undefined) path += `/${segment(name)}`;
  return subresource ? `${path}/${subresource}` : path;
}

function segment(name: string): string {
  // These three would address the collection or its parent, however they are encoded.
  if (name === '' || name === '.' || name === '..') throw new Error(`"${name}" is not the name of an object`);
  return encodeURIComponent(name);
}
