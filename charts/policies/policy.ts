/** The shape of an admission policy, and pieces of CEL that several of them use. */
import { API_VERSION } from '../../src/api/names.js';
import { groupOf, type Kind } from '../../src/kube/kinds.js';

export type Operation = 'CREATE' | 'UPDATE' | 'DELETE';

export interface Policy {
  name: string;
  rules: object[];
  /** Selectors cost the API server next to nothing, so they do as much of the matching as they can. */
  namespaceSelector?: object;
  objectSelector?: object;
  /** The policy applies only if all of these hold. */
  when?: Record<string, string>;
  validations: { expression: string; message?: string; messageExpression?: string }[];
}

export function on(kind: Kind, operations: Operation[], resourceNames?: string[]): object {
  return { apiGroups: [groupOf(kind)], apiVersions: ['*'], resources: [kind.plural], operations, resourceNames };
}

export function labelled(key: string, operator: 'Exists' | 'DoesNotExist' = 'Exists'): object {
  return { matchExpressions: [{ key, operator }] };
}

/** A label's value, or `''`. */
export function label(subject: string, key: string): string {
  return `${subject}.metadata.?labels[?'${key}'].orValue('')`;
}

export function annotation(subject: string, key: string): string {
  return `${subject}.metadata.?annotations[?'${key}'].orValue('')`;
}

/** The list of references to owners of one of our kinds. */
export function owners(subject: string, { kind }: Kind): string {
  return `${subject}.metadata.?ownerReferences.orValue([]).filter(o, o.apiVersion == '${API_VERSION}' && o.kind == '${kind}')`;
}
