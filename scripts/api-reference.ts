/** Renders the API reference from the schemas, so that it stays true. What several fields share is printed once. */
import { format } from 'prettier';
import { DEFAULT_OPTIONS } from '../src/api/installation.js';
import { ALL_DEFINITIONS } from '../src/api/kinds.js';
import type { Schema } from '../src/api/schema.js';

const INTRODUCTION = `# API reference

All kinds are in \`platform.labhub.io/v1beta1\`, and the same in [\`v1alpha1\`](versions.md). \`npm run synth\` writes this page from the CRDs, and \`kubectl explain\`
also describes the fields that it only names. Sizes are maximums, and that of \`pods\` follows \`--max-pods\`. Write a
duration as \`45s\`, \`1h30m\` or \`7d\`, and a time as \`2040-03-01T00:00:00Z\`.
`;

/** Kubernetes' standard conditions, and the worker's own records. */
const NOT_EXPANDED = [
  'status.applied',
  'status.share',
  'status.loan',
  'status.earlierUse',
  'status.inventory',
  'status.budget.namespaces',
  'status.declaredMembers',
  'status.conditions',
];

/** Their fields are Kubernetes' own, or say no more than their names. */
const ONLY_NAMED = [
  'spec.containerDefaults.requests',
  'spec.objects',
  'spec.namespaceMetadata',
  'spec.env',
  'spec.envFrom',
  'spec.imagePullSecrets',
  'status.classProtection',
  'status.grants',
  'status.removals',
  'status.usage',
  'status.withheldMembers',
];

const code = (text: string): string => `\`${text}\``;
const fieldsOf = (schema: Schema): [string, Schema][] => Object.entries((schema.items ?? schema).properties ?? {});

function typeOf(schema: Schema): string {
  if (schema.items) return schema.items.type === 'object' ? 'list' : `list of ${typeOf(schema.items)}`;
  if (schema.additionalProperties) return `map of ${typeOf(schema.additionalProperties)}`;
  return schema.enum?.map((value) => code(`${value}`)).join(', ') ?? schema.type ?? 'quantity';
}

function limitsOf(schema: Schema, required: boolean): string[] {
  const { minimum, maximum, maxItems, maxProperties } = schema;
  const longest = schema.maxLength ?? schema.items?.maxLength ?? schema.additionalProperties?.maxLength;
  return [
    required && 'required',
    maximum !== undefined && maximum !== minimum && `${minimum} to ${maximum}`,
    maxItems && `${maxItems} items`,
    maxProperties && `${maxProperties} keys`,
    longest && `${longest} characters`,
    schema.default !== undefined && `default ${code(JSON.stringify(schema.default))}`,
  ].filter((limit) => typeof limit === 'string');
}

/** The names at every depth, with those of a field's own fields in brackets after it. */
function namesIn(schema: Schema): string {
  return fieldsOf(schema)
    .map(([name, field]) => (fieldsOf(field).length > 0 ? `${code(name)} (${namesIn(field)})` : code(name)))
    .join(', ');
}

/** Remembers what the page has shown, so that a later field can refer to it. */
class Page {
  /** Which kind first had a field of this name and schema. */
  private readonly kinds = new Map<string, string>();
  /** Which field first had these fields of its own. */
  private readonly shapes = new Map<string, { kind: string; path: string }>();

  linesOf(kind: string, parent: Schema, prefix: string): string[] {
    const shared = new Map<string, string[]>();
    const lines = fieldsOf(parent).flatMap(([name, field]) => {
      const path = `${prefix}.${name}`;
      const required = (parent.items ?? parent).required?.includes(name) ?? false;
      const key = JSON.stringify([name, field, required]);
      const first = this.kinds.get(key) ?? kind;
      if (first !== kind) {
        shared.set(first, [...(shared.get(first) ?? []), code(path)]);
        return [];
      }
      if (prefix === 'spec' || prefix === 'status') this.kinds.set(key, kind);
      return this.field(kind, path, field, required);
    });
    return [...[...shared].map(([first, paths]) => `- ${paths.join(', ')}: As in a ${first}.`), ...lines];
  }

  private field(kind: string, path: string, field: Schema, required: boolean): string[] {
    const facts = [typeOf(field), ...limitsOf(field, required)].join('; ');
    const line = `- ${code(path)} (${facts}): ${field.description?.replace('<name>', '&lt;name&gt;')}`;
    if (fieldsOf(field).length === 0 || NOT_EXPANDED.includes(path) || path.endsWith('Selector')) return [line];
    const shape = JSON.stringify(fieldsOf(field));
    const first = this.shapes.get(shape);
    if (first) return [`${line} Fields as in ${first.kind === kind ? '' : `a ${first.kind}'s `}${code(first.path)}.`];
    this.shapes.set(shape, { kind, path });
    if (ONLY_NAMED.includes(path)) return [`${line} Fields: ${namesIn(field)}.`];
    return [line, ...this.linesOf(kind, field, field.items ? `${path}[]` : path).map((each) => `  ${each}`)];
  }
}

export function apiReference(): Promise<string> {
  const page = new Page();
  const sections = ALL_DEFINITIONS.map((definition) => {
    const { description, properties: { metadata, spec = {}, status = {} } = {} } = definition.schema(DEFAULT_OPTIONS);
    const scope = definition.scope === 'Cluster' ? 'Cluster-scoped' : 'Namespaced';
    return [
      `## ${definition.kind}\n`,
      `${description} ${scope}. The name has at most ${metadata?.properties?.name?.maxLength} lower-case letters, digits and hyphens.\n`,
      ...page.linesOf(definition.kind, spec, 'spec'),
      ...page.linesOf(definition.kind, status, 'status'),
    ].join('\n');
  });
  return format([INTRODUCTION, ...sections].join('\n\n'), { parser: 'markdown' });
}
