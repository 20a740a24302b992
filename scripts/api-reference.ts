/** Renders the API reference from the schemas, so that it stays true. */
import { format } from 'prettier';
import { DEFAULT_SCHEMA_OPTIONS } from '../src/api/installation.js';
import { ALL_DEFINITIONS } from '../src/api/kinds.js';
import type { Schema } from '../src/api/schema.js';

const INTRODUCTION = `# API reference

All kinds are in \`platform.labhub.io/v1alpha1\`. \`npm run synth\` writes this page from the schemas, which also feed
\`kubectl explain\`. The limit on \`pods\` and the list of roles are the defaults of \`--max-pods\` and \`--roles\`.
[Teams and classes](teams.md) and the [other reference pages](../README.md#reference) say how the fields work together.
`;

/** They repeat a shape that is listed elsewhere on the page, or are the worker's own records. */
const NOT_EXPANDED = [
  'status.applied',
  'status.share',
  'status.inventory',
  'status.budget.namespaces',
  'status.declaredMembers',
  'status.conditions',
];

function typeOf(schema: Schema): string {
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (schema.additionalProperties) return `map of ${typeOf(schema.additionalProperties)}`;
  return schema.enum?.map((value) => `\`${value}\``).join(', ') ?? schema.type ?? 'quantity';
}

function limitsOf(schema: Schema, required: boolean): string {
  const { minimum, maximum, maxItems, maxProperties } = schema;
  const longest = schema.maxLength ?? schema.items?.maxLength ?? schema.additionalProperties?.maxLength;
  const limits = [
    required && 'required',
    maximum !== undefined && maximum !== minimum && `${minimum} to ${maximum}`,
    maxItems && `${maxItems} items`,
    maxProperties && `${maxProperties} keys`,
    longest && `${longest} characters`,
    schema.default !== undefined && `default \`${JSON.stringify(schema.default)}\``,
  ];
  return limits.filter(Boolean).join(', ');
}

function rowsOf(parent: Schema, prefix: string): string[] {
  return Object.entries(parent.properties ?? {}).flatMap(([name, field]) => {
    const path = `${prefix}.${name}`;
    const description = field.description?.replace('<name>', '&lt;name&gt;');
    const row = `| \`${path}\` | ${typeOf(field)} | ${limitsOf(field, parent.required?.includes(name) ?? false)} | ${description} |`;
    if (NOT_EXPANDED.includes(path) || path.endsWith('Selector')) return [row];
    return [row, ...(field.items ? rowsOf(field.items, `${path}[]`) : rowsOf(field, path))];
  });
}

export function apiReference(): Promise<string> {
  const sections = ALL_DEFINITIONS.map((definition) => {
    const { description, properties: { metadata, spec = {}, status = {} } = {} } =
      definition.schema(DEFAULT_SCHEMA_OPTIONS);
    const scope = definition.scope === 'Cluster' ? 'Cluster-scoped' : 'Namespaced';
    return [
      `## ${definition.kind}\n`,
      `${description} ${scope}. The name has at most ${metadata?.properties?.name?.maxLength} lower-case letters, digits and hyphens.\n`,
      '| Field | Type | Limits | Meaning |\n|---|---|---|---|',
      ...rowsOf(spec, 'spec'),
      ...rowsOf(status, 'status'),
    ].join('\n');
  });
  return format([INTRODUCTION, ...sections].join('\n\n'), { parser: 'markdown' });
}
