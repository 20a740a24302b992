/** Building blocks that give a CRD's structural schema and its TypeScript type from one declaration. */
import { type TObject, type TProperties, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';
import { mapValues } from '../support/json.js';
import { type Quantity, QUANTITY_PATTERN } from './quantity.js';

/** Marks a rule that refuses new input, and does not stall an object that is already stored. A symbol stays out of the CRD. */
export const ADMISSION_ONLY = Symbol();

/** Gives what was probably meant, for a command to suggest. A CRD's message cannot quote so long a value. */
export const SPELLING = Symbol();

/** Marks an enum that an installation option sets. A list may keep a value that it already has. */
export const INSTALLED_VALUES = Symbol();

export interface Rule {
  [ADMISSION_ONLY]?: true;
  [SPELLING]?: (value: string, key?: string) => string | undefined;
  rule: string;
  /** Says what to write. */
  message: string;
  fieldPath?: string;
  optionalOldSelf?: boolean;
}

/** The subset of OpenAPI that the CRDs use. */
export interface Schema {
  [INSTALLED_VALUES]?: true;
  type?: 'object' | 'array' | 'string' | 'integer' | 'boolean';
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  items?: Schema;
  enum?: string[];
  default?: unknown;
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  maxProperties?: number;
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-validations'?: Rule[];
}

export const DNS_LABEL = '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$';
export const LABEL_VALUE = '^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$';
export const DNS_SUBDOMAIN = '[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*';
export const QUALIFIED_NAME = `^(${DNS_SUBDOMAIN}/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`;

const DAY_OF_ANY_YEAR = '(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31';
const LEAP_YEAR = '[0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00';
const CLOCK = '([01][0-9]|2[0-3]):[0-5][0-9]';
const DATE_TIME = `^([0-9]{4}-(${DAY_OF_ANY_YEAR})|(${LEAP_YEAR})-02-29)T${CLOCK}:[0-5][0-9]([.][0-9]+)?(Z|[-+]${CLOCK})$`;

export const optional = Type.Optional.bind(Type);

function rules(list: readonly Rule[]): Pick<Schema, 'x-kubernetes-validations'> {
  return list.length > 0 ? { 'x-kubernetes-validations': [...list] } : {};
}

/** A rule rather than a `pattern`, whose refusal would only quote the regular expression. */
export function matching(pattern: string, message: string): Rule {
  return { rule: `self.matches('${pattern}')`, message };
}

export function object<P extends TProperties>(description: string, properties: P, ...checks: Rule[]): TObject<P> {
  return Type.Object(properties, { description, ...rules(checks) });
}

export function text(description: string, limits: Schema = {}, ...checks: Rule[]): TUnsafe<string> {
  return Type.Unsafe({ type: 'string', description, ...limits, ...rules(checks) });
}

export function integer(description: string, limits: Schema = {}): TUnsafe<number> {
  return Type.Unsafe({ type: 'integer', description, ...limits });
}

export function flag(description: string): TUnsafe<boolean> {
  return Type.Unsafe({ type: 'boolean', description });
}

export function oneOf<const V extends string>(description: string, values: readonly V[]): TUnsafe<V> {
  return Type.Unsafe({ type: 'string', description, enum: [...values] });
}

export function list<S extends TSchema>(
  description: string,
  items: S,
  limits: Schema,
  ...checks: Rule[]
): TUnsafe<S['static'][]> {
  return Type.Unsafe({ type: 'array', description, items, ...limits, ...rules(checks) });
}

export function map<S extends TSchema>(
  description: string,
  values: S,
  maxProperties: number | undefined,
  ...checks: Rule[]
): TUnsafe<Record<string, S['static']>> {
  return Type.Unsafe({ type: 'object', description, additionalProperties: values, maxProperties, ...rules(checks) });
}

/** A map that server-side apply treats as one value. */
export function atomic<S extends TSchema>(schema: S): TUnsafe<S['static']> {
  return Type.Unsafe({ ...schema, 'x-kubernetes-map-type': 'atomic' });
}

export function isDnsLabel(name: string): boolean {
  return name.length <= 63 && new RegExp(DNS_LABEL).test(name);
}

export function namespaceName(description: string, ...checks: Rule[]): TUnsafe<string> {
  const form = matching(
    DNS_LABEL,
    'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"',
  );
  return text(description, { maxLength: 63 }, form, ...checks);
}

export function dateTime(description: string): TUnsafe<string> {
  const form = matching(DATE_TIME, 'must be a real date with a time and a zone, such as "2027-03-01T00:00:00Z"');
  return text(description, { maxLength: 40 }, form);
}

export const DURATION = '^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$';
export const NO_TIME = '^0[smhd]$';

export function duration(description: string, pattern = DURATION): TUnsafe<string> {
  const form = matching(pattern, 'must be a duration such as "90m", "12h" or "7d"');
  return text(description, { maxLength: 24 }, form);
}

export function objectName(description: string, what: string): TUnsafe<string> {
  return text(description, { maxLength: 63 }, matching(DNS_LABEL, `must be the name of ${what}`));
}

export function quantityText(description: string, examples: string, ...checks: Rule[]): TUnsafe<string> {
  return text(
    description,
    { maxLength: 32 },
    matching(QUANTITY_PATTERN, `must be a quantity such as ${examples}`),
    ...checks,
  );
}

/**
 * An integer or a string. The API server takes such a value to be megabytes long when it prices a rule, so the
 * pattern decides, and a cheap rule puts the usual mistakes into words. Even `type(self) == int` is too dear on 1.30.
 */
export function quantity(description: string, ...checks: Rule[]): TUnsafe<Quantity> {
  const looksRight = "type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))";
  return Type.Unsafe({
    'x-kubernetes-int-or-string': true,
    description,
    pattern: QUANTITY_PATTERN,
    maxLength: 32,
    minimum: 0,
    ...rules([
      { rule: looksRight, message: 'must be a whole number, or a quantity such as "500m" or "8Gi"' },
      ...checks,
    ]),
  });
}

/** The same shape with no limits, for a status that records a value which was checked when it came in. */
export function unchecked<S extends TSchema>(schema: S, description?: string): TUnsafe<S['static']> {
  const strip = (node: Schema): Schema => ({
    type: node.type,
    description: node.description,
    'x-kubernetes-int-or-string': node['x-kubernetes-int-or-string'],
    'x-kubernetes-preserve-unknown-fields': node['x-kubernetes-preserve-unknown-fields'],
    properties: node.properties && mapValues(node.properties, strip),
    additionalProperties: node.additionalProperties && strip(node.additionalProperties),
    items: node.items && strip(node.items),
  });
  return Type.Unsafe({ ...strip(schema), ...(description ? { description } : {}) });
}
