import type { KubeObject } from './objects.js';

/** Where a kind is served. `T` is the type of its objects. */
export interface Kind<T extends KubeObject = KubeObject> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  /** Never set: it only carries `T`. */
  readonly type?: T;
}

export interface Address {
  name?: string;
  namespace?: string;
  subresource?: string;
}

export function defineKind<T extends KubeObject = KubeObject>(
  apiVersion: string,
  kind: string,
  plural: string,
): Kind<T> {
  return { apiVersion, kind, plural };
}

export function groupOf({ apiVersion }: Kind): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

export function pathOf(kind: Kind, { name, namespace, subresource }: Address = {}): string {
  let path = `${kind.apiVersion === 'v1' ? '/api' : '/apis'}/${kind.apiVersion}`;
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
