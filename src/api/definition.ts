import type { Kind } from '../kube/kinds.js';
import type { KubeObject } from '../kube/objects.js';
import type { InstallOptions } from './installation.js';
import { API_VERSION, GROUP } from './names.js';
import { ratcheted } from './ratchet.js';
import { DNS_LABEL, type Rule, type Schema } from './schema.js';

interface PrinterColumn {
  name: string;
  type: 'string' | 'integer' | 'boolean' | 'date';
  jsonPath: string;
  /** 1 shows the column only under `-o wide`. */
  priority?: number;
}

/** One of our kinds: all that its CRD is made from. */
export interface Definition<T extends KubeObject = KubeObject> extends Kind<T> {
  readonly scope: 'Cluster' | 'Namespaced';
  readonly subresources?: { status?: object; scale?: object };
  readonly columns: PrinterColumn[];
  schema(options: InstallOptions): Schema;
}

export interface CustomResource<Spec, Status> extends KubeObject {
  /** It may be missing or malformed in an object that was stored under a laxer CRD: validate before trusting it. */
  spec?: Spec;
  status?: Status;
}

export const READY_COLUMNS: PrinterColumn[] = [
  { name: 'Ready', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
  { name: 'Reason', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
];
export const AGE_COLUMNS: PrinterColumn[] = [
  { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  { name: 'Message', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].message', priority: 1 },
];

export function crdName(kind: Kind): string {
  return `${kind.plural}.${GROUP}`;
}

interface Parts extends Pick<Definition, 'kind' | 'plural' | 'scope' | 'columns'> {
  description: string;
  /** A DNS label, unless it has a pattern of its own. */
  name: { maxLength: number; pattern?: string; hint?: string };
  spec: (options: InstallOptions) => object;
  status?: object;
  scale?: object;
  /** Unset if the spec may be left out. */
  smallestSpec?: string;
  /** Rules about the whole object, over fields that never change. */
  rules?: Rule[];
}

export function define<T extends KubeObject>(parts: Parts): Definition<T> {
  const { kind, plural, scope, columns, status, scale } = parts;
  const subresources = status && { status: {}, ...(scale && { scale }) };
  const schema = (options: InstallOptions): Schema => rootSchema(parts, options);
  return { apiVersion: API_VERSION, kind, plural, scope, subresources, columns, schema };
}

/**
 * A rule at the root runs on every write, so it would refuse even the removal of a finalizer from an object that was
 * stored under a laxer schema. These rules therefore let an object pass that already broke them.
 */
function rootSchema(parts: Parts, options: InstallOptions): Schema {
  const { description, name, spec, smallestSpec, status, rules = [] } = parts;
  const { policies } = options;
  const forgiving = ({ rule, ...rest }: Rule, brokenBefore = 'true'): Rule =>
    policies
      ? { ...rest, rule: `(${rule}) || (oldSelf.hasValue() && ${brokenBefore})`, optionalOldSelf: true }
      : { ...rest, rule };
  const specRule = { rule: 'has(self.spec)', message: `spec is required: write at least "spec: ${smallestSpec}"` };
  const { maxLength, pattern = DNS_LABEL, hint = 'starting and ending with a letter or a digit' } = name;
  const nameRule: Rule = {
    rule: `self.metadata.name.matches('${pattern}') && size(self.metadata.name) <= ${maxLength}`,
    message: `the name must be at most ${maxLength} lower-case letters, digits and "-", ${hint}`,
    fieldPath: '.metadata.name',
  };
  return {
    type: 'object',
    description,
    properties: {
      apiVersion: { type: 'string', description: 'The group and version of this object.' },
      kind: { type: 'string', description: 'The kind of this object.' },
      metadata: { type: 'object', properties: { name: { type: 'string', pattern, maxLength } } },
      spec: policies ? ratcheted(spec(options)) : spec(options),
      status,
    },
    'x-kubernetes-validations': [
      ...(smallestSpec ? [forgiving(specRule, '!oldSelf.value().?spec.hasValue()')] : []),
      ...[nameRule, ...rules].map((rule) => forgiving(rule)),
    ],
  } as Schema;
}
