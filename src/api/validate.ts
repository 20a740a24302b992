/**
 * Checks an object against a CRD's schema without a cluster, as the API server does when it is created. The CEL
 * rules are evaluated from the same text that the CRD carries.
 */
import { isIP } from 'node:net';
import { Environment } from '@marcbachmann/cel-js';
import type { KubeObject } from '../kube/objects.js';
import { entry, isRecord } from '../support/json.js';
import type { Definition } from './definition.js';
import type { SchemaOptions } from './installation.js';
import type { Rule, Schema } from './schema.js';

export type Path = readonly (string | number)[];

export interface Problem {
  path: Path;
  /** Says what to write. It reads on from the path: `spec.pods` `must be at most 50`. */
  message: string;
  /** For a field that the schema does not know: the ones that it does know at that place. */
  knownFields?: string[];
}

export type Validator = (object: KubeObject) => Problem[];

/** Looks at the name and the spec. The rest of the metadata, and the status, are not the schema's to judge. */
export function validatorFor(definition: Definition, options: SchemaOptions): Validator {
  // This form has the rules as they hold for a new object, with no allowance for what was stored before.
  const { properties, 'x-kubernetes-validations': rootRules } = definition.schema({ ...options, policies: false });
  const root: Schema = { type: 'object', properties: { spec: properties?.spec ?? {} } };
  return (object) => {
    const problems: Problem[] = [];
    const value = check(root, { spec: object.spec }, [], problems) as object;
    checkRules(rootRules, { ...value, metadata: { name: object.metadata.name } }, [], problems);
    return problems;
  };
}

export function formatPath(path: Path): string {
  const step = (segment: string | number): string =>
    typeof segment === 'string' && /^[A-Za-z][\w-]*$/.test(segment) ? `.${segment}` : `[${JSON.stringify(segment)}]`;
  return path.map(step).join('').replace(/^\./, '');
}

export function formatProblem({ path, message }: Problem): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}

/** Gives the value as CEL sees it, or `undefined` if it is too malformed for a rule to judge. */
function check(schema: Schema, value: unknown, path: Path, problems: Problem[]): unknown {
  const message = ownProblem(schema, value);
  if (message) return void problems.push({ path, message });
  let seen = typeof value === 'number' ? BigInt(value) : value;
  if (Array.isArray(value)) {
    seen = value.map((item, index) => check(schema.items ?? {}, item, [...path, index], problems));
  } else if (isRecord(value)) seen = checkFields(schema, value, path, problems);
  if (seen !== undefined) checkRules(schema['x-kubernetes-validations'], seen, path, problems);
  return seen;
}

function checkFields(schema: Schema, value: Record<string, unknown>, path: Path, problems: Problem[]): unknown {
  const { properties, additionalProperties } = schema;
  // The API server drops a null before it validates.
  const given = Object.entries(value).filter(([, field]) => field !== null && field !== undefined);
  if (additionalProperties) {
    return new Map(given.map(([key, field]) => [key, check(additionalProperties, field, [...path, key], problems)]));
  }
  const seen: Record<string, unknown> = {};
  let whole = true;
  for (const [key, field] of given) {
    const property = entry(properties, key);
    if (!property) {
      problems.push({
        path: [...path, key],
        message: 'is not a known field',
        knownFields: Object.keys(properties ?? {}),
      });
      continue;
    }
    const checked = check(property, field, [...path, key], problems);
    whole &&= checked !== undefined || !schema.required?.includes(key);
    // `namespace` is a reserved word in CEL. A malformed field is still there for `has`.
    seen[key === 'namespace' ? '__namespace__' : key] = checked ?? (property.type === 'object' ? {} : '');
  }
  for (const key of schema.required?.filter((name) => !given.some(([other]) => other === name)) ?? []) {
    problems.push({ path: [...path, key], message: `is required. ${properties?.[key]?.description ?? ''}`.trim() });
    whole = false;
  }
  return whole ? seen : undefined;
}

/** What is wrong with the value itself, leaving aside what it contains. */
function ownProblem(schema: Schema, value: unknown): string | undefined {
  const type = schema['x-kubernetes-int-or-string'] ? (Number.isInteger(value) ? 'integer' : 'string') : schema.type;
  switch (type) {
    case 'string':
      if (typeof value === 'string') return textProblem(schema, value);
      return typeof value === 'number' || typeof value === 'boolean'
        ? `needs quotes: write "${value}"`
        : 'must be text';
    case 'integer':
      if (typeof value === 'string' && /^\d+$/.test(value)) return `must be a number: write ${value} without quotes`;
      if (typeof value !== 'number' || !Number.isInteger(value) || Math.abs(value) >= 2 ** 63)
        return 'must be a whole number';
      if (value < (schema.minimum ?? -Infinity)) return `must be at least ${schema.minimum}`;
      return value > (schema.maximum ?? Infinity) ? `must be at most ${schema.maximum}` : undefined;
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'must be true or false, without quotes';
    case 'array':
      if (!Array.isArray(value)) return 'must be a list';
      if (value.length < (schema.minItems ?? 0)) return 'must not be empty: add an item, or leave the field out';
      return value.length > (schema.maxItems ?? Infinity) ? `must have at most ${schema.maxItems} items` : undefined;
    default:
      if (!isRecord(value)) return 'must be a map of keys and values';
      return Object.keys(value).length > (schema.maxProperties ?? Infinity)
        ? `must have at most ${schema.maxProperties} keys`
        : undefined;
  }
}

function textProblem(schema: Schema, value: string): string | undefined {
  const { maxLength = Infinity, pattern } = schema;
  if (schema.enum && !schema.enum.includes(value)) return `must be one of ${schema.enum.join(', ')}`;
  if (value.length < (schema.minLength ?? 0)) return 'must not be empty';
  if (value.length > maxLength && [...value].length > maxLength) return `must be at most ${maxLength} characters long`;
  if (schema.format === 'cidr' && !isCidr(value)) return 'must be a range of addresses such as "192.0.2.0/24"';
  if (pattern && !new RegExp(pattern).test(value)) {
    return schema['x-kubernetes-validations']?.[0]?.message ?? `must match ${pattern}`;
  }
  return undefined;
}

function isCidr(value: string): boolean {
  const [, address = '', bits] = /^([^/%]+)\/(\d+)$/.exec(value) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

const cel = new Environment({ unlistedVariablesAreDyn: true });
const programs = new Map<string, (variables: Record<string, unknown>) => unknown>();

function checkRules(rules: Rule[] | undefined, self: unknown, path: Path, problems: Problem[]): void {
  for (const { rule, message, fieldPath } of rules ?? []) {
    // A rule about a change has nothing to say about a new object.
    if (rule.includes('oldSelf')) continue;
    const program = programs.get(rule) ?? cel.parse(rule);
    programs.set(rule, program);
    if (program({ self }) === true) continue;
    problems.push({ path: [...path, ...(fieldPath?.split('.').slice(1) ?? [])], message });
  }
}
