/**
 * Checks an object against a CRD's schema without a cluster, as the API server does when it is created. The CEL
 * rules are evaluated from the same text that the CRD carries.
 */
import { isIP } from 'node:net';
import { Environment } from '@marcbachmann/cel-js';
import type { KubeObject } from '../kube/objects.js';
import { entry, isRecord } from '../support/json.js';
import type { Definition } from './definition.js';
import { isGiven, type SchemaOptions } from './installation.js';
import { forStored } from './ratchet.js';
import { type Rule, type Schema, SPELLING } from './schema.js';
import { declaredSize, MOST_STORED, tooLarge } from './size.js';

export type Path = readonly (string | number)[];

export interface Problem {
  path: Path;
  /** Says what to write. It reads on from the path: `spec.pods` `must be at most 50`. */
  message: string;
  /** For a field that the schema does not know: the ones that it does know at that place. */
  knownFields?: string[];
  /** Set for a number or a boolean where text belongs. Whoever has the source can quote it as it was typed. */
  needsQuotes?: true;
  /** For a stored value that only a default refuses: the option that may have been left out of an upgrade. */
  missingOption?: string;
}

export type Validator = (object: KubeObject) => Problem[];

/**
 * Looks at the name, the spec and the size. The rest of the metadata, and the status, are not the schema's to judge.
 * An object that is `stored` is spared the rules that only refuse new input.
 */
export function validatorFor(definition: Definition, options: SchemaOptions, age: 'new' | 'stored' = 'new'): Validator {
  // This form has the rules as they hold for a new object, with no allowance for what was stored before.
  const { properties, 'x-kubernetes-validations': rootRules } = definition.schema({ ...options, policies: false });
  const root: Schema = {
    type: 'object',
    properties: { spec: (age === 'new' ? properties?.spec : forStored(properties?.spec ?? {})) ?? {} },
  };
  return (object) => {
    const problems: Problem[] = [];
    const value = check(root, { spec: object.spec }, [], problems) as object;
    checkRules(rootRules, { ...value, metadata: { name: object.metadata.name } }, [], problems);
    const size = declaredSize(object);
    if (size > MOST_STORED && problems.length === 0) problems.push({ path: [], message: tooLarge('the object', size) });
    return age === 'new' ? problems : problems.map((problem) => withMissingOption(problem, options));
  };
}

function withMissingOption(problem: Problem, options: SchemaOptions): Problem {
  const [field, { message }] = [problem.path.at(-1), problem];
  if (field === 'role' && message.startsWith('must be one of') && !isGiven(options, 'roles'))
    return { ...problem, missingOption: '--roles' };
  if (field === 'pods' && message === `must be at most ${options.maxPods}` && !isGiven(options, 'maxPods'))
    return { ...problem, missingOption: '--max-pods' };
  return problem;
}

/** What the API server refuses only on an update: the rules that compare the spec with the stored one. */
export function changeValidatorFor(
  definition: Definition,
  options: SchemaOptions,
): (object: KubeObject, stored: KubeObject) => Problem[] {
  const spec = definition.schema({ ...options, policies: false }).properties?.spec ?? {};
  const compare = (schema: Schema, self: unknown, oldSelf: unknown, path: Path): Problem[] => {
    if (self === undefined || oldSelf === undefined) return [];
    const broken = schema['x-kubernetes-validations']?.filter(
      ({ rule }) => rule.includes('oldSelf') && !holds(rule, { self, oldSelf }),
    );
    const inner = Object.entries(isRecord(self) && isRecord(oldSelf) ? (schema.properties ?? {}) : {}).flatMap(
      ([key, field]) => {
        const [now, before] = [self, oldSelf].map((value) => (value as Record<string, unknown>)[celName(key)]);
        return compare(field, now, before, [...path, key]);
      },
    );
    return [...(broken ?? []).map((rule) => problemOf(rule, path)), ...inner];
  };
  return (object, stored) =>
    compare(spec, check(spec, object.spec, [], []), check(spec, stored.spec, [], []), ['spec']);
}

/** Checks any value against a schema. */
export function schemaProblems(schema: Schema, value: unknown, path: Path): Problem[] {
  const problems: Problem[] = [];
  check(schema, value, path, problems);
  return problems;
}

export function formatPath(path: Path): string {
  const step = (segment: string | number): string =>
    typeof segment === 'string' && /^[A-Za-z][\w-]*$/.test(segment) ? `.${segment}` : `[${JSON.stringify(segment)}]`;
  return path.map(step).join('').replace(/^\./, '');
}

export function formatProblem({ path, message }: Problem): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}

const NEEDS_QUOTES = 'needs quotes';

export function quoteAdvice(spelling: string): string {
  return `${NEEDS_QUOTES}: write "${spelling}"`;
}

/** `namespace` is a reserved word in CEL. */
function celName(key: string): string {
  return key === 'namespace' ? '__namespace__' : key;
}

/** Gives the value as CEL sees it, or `undefined` if it is too malformed for a rule to judge. */
function check(schema: Schema, value: unknown, path: Path, problems: Problem[]): unknown {
  const message = ownProblem(schema, value);
  if (message)
    return void problems.push({ path, message, ...(message.startsWith(NEEDS_QUOTES) && { needsQuotes: true }) });
  let seen = typeof value === 'number' ? BigInt(value) : value;
  if (Array.isArray(value)) {
    seen = value.map((item, index) => check(schema.items ?? {}, item, [...path, index], problems));
  } else if (isRecord(value)) seen = checkFields(schema, value, path, problems);
  if (seen !== undefined) checkRules(schema['x-kubernetes-validations'], seen, path, problems);
  return seen;
}

function checkFields(schema: Schema, value: Record<string, unknown>, path: Path, problems: Problem[]): unknown {
  const { properties, additionalProperties, 'x-kubernetes-preserve-unknown-fields': open } = schema;
  // The API server drops a null before it validates, but only after it has looked for unknown fields.
  const given = Object.entries(value).filter(
    ([key, field]) => field !== undefined && (field !== null || !(additionalProperties ?? entry(properties, key))),
  );
  if (additionalProperties) {
    return new Map(given.map(([key, field]) => [key, check(additionalProperties, field, [...path, key], problems)]));
  }
  const seen: Record<string, unknown> = {};
  let whole = true;
  for (const [key, field] of given) {
    const property = entry(properties, key);
    if (!property && open) continue;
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
    // A malformed field is still there for `has`.
    seen[celName(key)] = checked ?? (property.type === 'object' ? {} : '');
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
      return typeof value === 'number' || typeof value === 'boolean' ? quoteAdvice(String(value)) : 'must be text';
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
      return Object.values(value).filter((field) => field !== null).length > (schema.maxProperties ?? Infinity)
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
  const [, written = '', bits] = /^([^/%]+)\/(\d+)$/.exec(value) ?? [];
  // The API server allows leading zeros, and Node does not.
  const address = written.replace(/(?<=^|[.:])0+(?=[0-9a-f])/gi, '');
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

/** With the functions of Kubernetes' own library that the rules use. */
const cel = new Environment({ unlistedVariablesAreDyn: true })
  .registerFunction('list.sum(): int', (items: bigint[]) => items.reduce((sum, item) => sum + item, 0n))
  .registerFunction(
    'string.findAll(string): list<string>',
    (text: string, pattern: string) => text.match(new RegExp(pattern, 'g')) ?? [],
  );
const programs = new Map<string, (variables: Record<string, unknown>) => unknown>();

function holds(rule: string, variables: Record<string, unknown>): boolean {
  const program = programs.get(rule) ?? cel.parse(rule);
  programs.set(rule, program);
  return program(variables) === true;
}

function problemOf(rule: Rule, path: Path, value?: unknown, key?: string): Problem {
  const meant = ['string', 'bigint'].includes(typeof value) && rule[SPELLING]?.(String(value), key);
  const message = meant ? `${rule.message}. Did you mean "${meant}"?` : rule.message;
  return { path: [...path, ...(rule.fieldPath?.split('.').slice(1) ?? [])], message };
}

function checkRules(rules: Rule[] | undefined, self: unknown, path: Path, problems: Problem[]): void {
  // A rule about the values says nothing while one of them is malformed.
  const parts = self instanceof Map ? [...self.values()] : Array.isArray(self) ? self : [];
  const earlier = problems.length;
  for (const rule of rules ?? []) {
    // Such a rule takes a value that has the right form.
    if (rule[SPELLING] && !(self instanceof Map) && problems.length > earlier) continue;
    if (/^self\.map\(|self\[k]/.test(rule.rule) && parts.includes(undefined)) continue;
    // A rule about a change has nothing to say about a new object.
    if (rule.rule.includes('oldSelf') || holds(rule.rule, { self })) continue;
    // A rule about all keys is put to each alone, so that the problem names the key.
    const keys =
      self instanceof Map && rule.rule.startsWith('self.all(') ? [...(self as Map<string, unknown>).keys()] : [];
    const culprits = keys.filter(
      (key) => !holds(rule.rule, { self: new Map([[key, (self as Map<string, unknown>).get(key) ?? '']]) }),
    );
    if (culprits.length === 0) problems.push(problemOf(rule, path, self));
    for (const key of culprits)
      problems.push(problemOf(rule, [...path, key], (self as Map<string, unknown>).get(key), key));
  }
}
