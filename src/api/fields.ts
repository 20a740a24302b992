/** Building blocks that give a CRD's structural schema and its TypeScript type from one definition. */
import { type TObject, type TOptional, type TProperties, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';
import { mapValues } from '../util/json.js';
import type { Rule, Schema } from './schema.js';

const REQUIRED = Symbol();
export interface RequiredField {
  [REQUIRED]: true;
}
type Fields<P extends TProperties> = { [K in keyof P]: P[K] extends RequiredField ? P[K] : TOptional<P[K]> };

/** As in OpenAPI, any other field of an object may be left out. */
export function required<S extends TSchema>(field: S): S & RequiredField {
  return { ...field, [REQUIRED]: true };
}

export function validations(list: readonly Rule[]): Pick<Schema, 'x-kubernetes-validations'> {
  return list.length > 0 ? { 'x-kubernetes-validations': [...list] } : {};
}

export function object<P extends TProperties>(description: string, fields: P, ...checks: Rule[]): TObject<Fields<P>> {
  const properties = mapValues<TSchema, TSchema>(fields, (field) => (REQUIRED in field ? field : Type.Optional(field)));
  return Type.Object(properties as Fields<P>, { description, ...validations(checks) });
}

export function text(description: string, limits: Schema = {}, ...checks: Rule[]): TUnsafe<string> {
  return Type.Unsafe({ type: 'string', description, ...limits, ...validations(checks) });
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
  limits: Schema = {},
  ...checks: Rule[]
): TUnsafe<S['static'][]> {
  return Type.Unsafe({ type: 'array', description, items, ...limits, ...validations(checks) });
}

export function map<S extends TSchema>(
  description: string,
  values: S,
  maxProperties?: number,
  ...checks: Rule[]
): TUnsafe<Record<string, S['static']>> {
  const entries = { additionalProperties: values, maxProperties };
  return Type.Unsafe({ type: 'object', description, ...entries, ...validations(checks) });
}

/** A map that server-side apply treats as one value. */
export function atomic<S extends TSchema>(schema: S): TUnsafe<S['static']> {
  return Type.Unsafe({ ...schema, 'x-kubernetes-map-type': 'atomic' });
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
