/** The shape of an admission policy, and pieces of CEL that several of them use. */
import type { InstallOptions } from '../../src/api/installation.js';
import { GROUP, Label } from '../../src/api/names.js';
import { objectResources } from '../../src/api/object-kinds.js';
import { SECRET } from '../../src/kube/builtin.js';
import { defineKind, groupOf, type Kind } from '../../src/kube/kinds.js';
import { uniqueBy } from '../../src/util/json.js';

type Operation = 'CREATE' | 'UPDATE' | 'DELETE';

export interface Policy {
  name: string;
  rules: object[];
  except?: object[];
  /** Selectors cost the API server next to nothing, so they do as much of the matching as they can. */
  namespaceSelector?: object;
  objectSelector?: object;
  /** It is evaluated once for each object of this kind, as `params`. While the kind is not served, it admits. */
  params?: Kind;
  /** It admits, with a warning. */
  warns?: true;
  /** In place of its one binding: by the end of its name, what each does, and in which namespaces. */
  bindings?: Record<string, { validationActions: string[]; namespaceSelector?: object }>;
  /** The policy applies only if all of these hold. */
  when?: Record<string, string>;
  /** Named expressions. Each is evaluated only if it is used. */
  variables?: Record<string, string>;
  validations: { expression: string; message?: string; messageExpression?: string }[];
}

/** A write through a subresource can change the metadata too, so a rule has to name those that matter. */
export function on(kind: Kind, operations: Operation[], subresources: string[] = []): object {
  const resources = [kind.plural, ...subresources.map((name) => `${kind.plural}/${name}`)];
  return { apiGroups: [groupOf(kind)], apiVersions: ['*'], resources, operations };
}

/** These kinds, and all others that `objects` and `copies` may have. Copies of Secrets can outlast `--copy-secrets`. */
export function objectKindsOf(options: InstallOptions, covered: readonly Kind[]): Kind[] {
  const declared = objectResources(options).map(({ group, plural }) =>
    defineKind(group ? `${group}/*` : '*', '', plural),
  );
  return uniqueBy([...covered, ...declared, SECRET], (kind) => `${kind.plural}.${groupOf(kind)}`);
}

export const all = (...conditions: string[]): string => conditions.map((condition) => `(${condition})`).join(' && ');
export const any = (...conditions: string[]): string => conditions.join(' || ');
export const unchanged = (field: string): string => `object.?${field} == oldObject.?${field}`;

/** Only through that subresource. */
export function onSubresource(kind: Kind, operations: Operation[], subresource: string): object {
  return { ...on(kind, operations), resources: [`${kind.plural}/${subresource}`] };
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

/** Whether the namespace has the label of a pending deletion, with its own UID in it. */
export function isMarkedForDeletion(subject: string): string {
  return `${label(subject, Label.pendingDeletion)}.startsWith(${subject}.metadata.uid + '.')`;
}

/** The list of references to owners of one of our kinds. */
export function owners(subject: string, { kind }: Kind): string {
  return `${subject}.metadata.?ownerReferences.orValue([]).filter(o, o.apiVersion.startsWith('${GROUP}/') && o.kind == '${kind}')`;
}

/** Whether the labels or annotations for whose key `k` the condition holds are as they were. */
export function sameKeys(field: string, isGuarded: string): string {
  const [now, before] = ['object', 'oldObject'].map((subject) => `${subject}.metadata.?${field}`);
  return all(
    ...[now, before].map((map) => `${map}.orValue({}).all(k, !(${isGuarded}) || ${now}[?k] == ${before}[?k])`),
  );
}
