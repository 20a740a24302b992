import type { Kind } from '../kube/kinds.js';
import type { KubeObject } from '../kube/objects.js';
import type { SchemaOptions } from './installation.js';
import { GROUP } from './names.js';
import { ratcheted } from './ratchet.js';
import type { Rule, Schema } from './schema.js';

interface PrinterColumn {
  name: string;
  type: 'string' | 'integer' | 'date';
  jsonPath: string;
  /** 1 shows the column only under `-o wide`. */
  priority?: number;
}

/** One of our kinds: all that its CRD is made from. */
export interface Definition<T extends KubeObject = KubeObject> extends Kind<T> {
  readonly scope: 'Cluster' | 'Namespaced';
  readonly subresources?: { status?: object; scale?: object };
  readonly columns: PrinterColumn[];
  schema(options: SchemaOptions): Schema;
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

interface RootParts {
  description: string;
  name: { pattern: string; maxLength: number; hint: string };
  spec: object;
  status?: object;
  /** Unset if the spec may be left out. */
  smallestSpec?: string;
  /** Rules about the whole object, over fields that never change. */
  rules?: Rule[];
}

/**
 * A rule at the root runs on every write, so it would refuse even the removal of a finalizer from an object that was
 * stored under a laxer schema. These rules therefore let an object pass that already broke them.
 */
export function rootSchema(
  { description, name, spec, smallestSpec, status, rules = [] }: RootParts,
  { policies }: SchemaOptions,
): Schema {
  const forgiving = ({ rule, ...rest }: Rule, brokenBefore = 'true'): Rule =>
    policies
      ? { ...rest, rule: `(${rule}) || (oldSelf.hasValue() && ${brokenBefore})`, optionalOldSelf: true }
      : { ...rest, rule };
  const specRule: Rule = {
    rule: 'has(self.spec)',
    message: `spec is required: write at least "spec: ${smallestSpec}"`,
  };
  const { hint, ...nameLimits } = name;
  const nameRule: Rule = {
    rule: `self.metadata.name.matches('${name.pattern}') && size(self.metadata.name) <= ${name.maxLength}`,
    message: `the name must be at most ${name.maxLength} lower-case letters, digits and "-", ${hint}`,
    fieldPath: '.metadata.name',
  };
  const schema = {
    type: 'object',
    description,
    properties: {
      apiVersion: { type: 'string', description: 'The group and version of this object.' },
      kind: { type: 'string', description: 'The kind of this object.' },
      metadata: { type: 'object', properties: { name: { type: 'string', ...nameLimits } } },
      spec: policies ? ratcheted(spec) : spec,
      status,
    },
    'x-kubernetes-validations': [
      ...(smallestSpec ? [forgiving(specRule, '!oldSelf.value().?spec.hasValue()')] : []),
      ...[nameRule, ...rules].map((rule) => forgiving(rule)),
    ],
  };
  return schema as Schema;
}
