/** Our kinds as JSON Schemas, for editors and for kubeconform. */
import type { Definition } from '../src/api/definition.js';
import type { InstallOptions } from '../src/api/installation.js';
import { GROUP } from '../src/api/names.js';
import type { Schema } from '../src/api/schema.js';
import { filterKeys, mapValues } from '../src/util/json.js';

/** The name that kubeconform looks for. */
export function schemaFileName({ kind }: Definition, version: string): string {
  return `${kind.toLowerCase()}_${version}.json`;
}

export function jsonSchema(definition: Definition, options: InstallOptions, version: string): object {
  // This form has the rules as they hold for a new object.
  const { description, properties = {}, ...root } = definition.schema({ ...options, policies: false });
  const needsSpec = root['x-kubernetes-validations']?.some(({ rule }) => rule === 'has(self.spec)');
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: definition.kind,
    type: 'object',
    description,
    properties: {
      apiVersion: { const: `${GROUP}/${version}` },
      kind: { const: definition.kind },
      metadata: properties.metadata,
      spec: properties.spec && convert(properties.spec),
      status: { type: 'object', description: 'Written by the worker.' },
    },
    required: ['apiVersion', 'kind', 'metadata', ...(needsSpec ? ['spec'] : [])],
    additionalProperties: false,
  };
}

function convert(schema: Schema, nullable = false): object {
  const { properties, items, additionalProperties, required } = schema;
  const types = schema['x-kubernetes-int-or-string'] ? ['integer', 'string'] : [schema.type];
  // Of the CEL rules, only those that are a pattern can be carried over.
  const [matching] = (schema['x-kubernetes-validations'] ?? []).flatMap(({ rule, message }) => {
    const [, pattern] = /^self\.matches\('([^'\\]*)'\)$/.exec(rule) ?? [];
    return pattern ? [{ pattern, patternErrorMessage: message }] : [];
  });
  return {
    ...filterKeys({ ...schema }, (key) => !key.startsWith('x-') && key !== 'format'),
    // The API server drops a field that is null, as one is while nothing is typed after its key.
    type: nullable ? [...types, 'null'] : types,
    enum: schema.enum && (nullable ? [...schema.enum, null] : schema.enum),
    ...matching,
    properties: properties && mapValues(properties, (field, name) => convert(field, !required?.includes(name))),
    items: items && convert(items),
    additionalProperties: additionalProperties
      ? convert(additionalProperties, true)
      : properties && Boolean(schema['x-kubernetes-preserve-unknown-fields']),
  };
}
