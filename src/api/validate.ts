/**
 * Checks an object against a CRD's schema without a cluster, as the API server does when it is created. The CEL
 * rules are evaluated from the same text that the CRD carries.
 */
import { isIP } from 'node:net';
import type { KubeObject } from '../kube/objects.js';
import { orUndefined } from '../util/errors.js';
import { entry, isRecord } from '../util/json.js';
import { evaluateCel } from './cel.js';
import type { Definition } from './definition.js';
import { type InstallOptions, isGiven } from './installation.js';
import { forStored } from './ratchet.js';
import { type Rule, type Schema, SPELLING } from './schema.js';
import { declaredSize, MOST_STORED, tooLarge } from './size.js';

export type Path = readonly (string | number)[];

export interface FieldError {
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

export type Validator = (object: KubeObject) => FieldError[];

/**
 * Looks at the name, the spec and the size. The rest of the metadata, and the status, are not the schema's to check.
 * An object that is `stored` is spared the rules that only refuse new input.
 */
export function validatorFor(
  definition: Definition,
  options: InstallOptions,
  age: 'new' | 'stored' = 'new',
): Validator {
  // This form has the rules as they hold for a new object, with no allowance for what was stored before.
  const { properties, 'x-kubernetes-validations': rootRules } = definition.schema({ ...options, policies: false });
  const spec = properties?.spec ?? {};
  const root: Schema = { type: 'object', properties: { spec: age === 'new' ? spec : forStored(spec) } };
  return (object) => {
    const errors: FieldError[] = [];
    const value = check(root, { spec: object.spec }, [], errors) as object;
    checkRules(rootRules, { ...value, metadata: { name: object.metadata.name } }, [], errors);
    const size = declaredSize(object);
    if (size > MOST_STORED && errors.length === 0) errors.push({ path: [], message: tooLarge('the object', size) });
    return age === 'new' ? errors : errors.map((error) => withMissingOption(error, options));
  };
}

function withMissingOption(error: FieldError, options: InstallOptions): FieldError {
  const field = error.path.at(-1);
  if (field === 'role' && error.message.startsWith('must be one of') && !isGiven(options, 'roles'))
    return { ...error, missingOption: '--roles' };
  if (field === 'pods' && error.message === `must be at most ${options.maxPods}` && !isGiven(options, 'maxPods'))
    return { ...error, missingOption: '--max-pods' };
  return error;
}

/** What the API server refuses only on an update: the rules that compare the spec with the stored one. */
export function changeValidatorFor(
  definition: Definition,
  options: InstallOptions,
): (object: KubeObject, stored: KubeObject) => FieldError[] {
  const spec = definition.schema({ ...options, policies: false }).properties?.spec ?? {};
  const compare = (schema: Schema, self: unknown, oldSelf: unknown, path: Path): FieldError[] => {
    if (self === undefined || oldSelf === undefined) return [];
    const broken = schema['x-kubernetes-validations']?.filter(
      ({ rule }) => rule.includes('oldSelf') && !holds(rule, { self, oldSelf }),
    );
    const errors = (broken ?? []).map((rule) => ruleError(rule, path));
    if (!isRecord(self) || !isRecord(oldSelf)) return errors;
    for (const [key, field] of Object.entries(schema.properties ?? {}))
      errors.push(...compare(field, self[celName(key)], oldSelf[celName(key)], [...path, key]));
    return errors;
  };
  return (object, stored) =>
    compare(spec, check(spec, object.spec, [], []), check(spec, stored.spec, [], []), ['spec']);
}

/** Checks any value against a schema. */
export function schemaErrors(schema: Schema, value: unknown, path: Path): FieldError[] {
  const errors: FieldError[] = [];
  check(schema, value, path, errors);
  return errors;
}

export function formatPath(path: Path): string {
  const step = (segment: string | number): string =>
    typeof segment === 'string' && /^[A-Za-z][\w-]*$/.test(segment) ? `.${segment}` : `[${JSON.stringify(segment)}]`;
  return path.map(step).join('').replace(/^\./, '');
}

export function formatFieldError({ path, message }: FieldError): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}

const NEEDS_QUOTES = 'needs quotes';

export function quoteAdvice(spelling: string): string {
  return `${NEEDS_QUOTES}: write "${spelling}"`;
}

/** These are reserved words in CEL. */
function celName(key: string): string {
  return ['namespace', 'for'].includes(key) ? `__${key}__` : key;
}

/** Gives the value as CEL sees it, or `undefined` if it is too malformed for a rule to evaluate. */
function check(schema: Schema, value: unknown, path: Path, errors: FieldError[]): unknown {
  const message = ownError(schema, value);
  if (message)
    return void errors.push({ path, message, ...(message.startsWith(NEEDS_QUOTES) && { needsQuotes: true }) });
  let seen = typeof value === 'number' ? BigInt(value) : value;
  if (Array.isArray(value)) {
    seen = value.map((item, index) => check(schema.items ?? {}, item, [...path, index], errors));
  } else if (isRecord(value)) seen = checkFields(schema, value, path, errors);
  if (seen !== undefined) checkRules(schema['x-kubernetes-validations'], seen, path, errors);
  return seen;
}

function checkFields(schema: Schema, value: Record<string, unknown>, path: Path, errors: FieldError[]): unknown {
  const { properties, additionalProperties, 'x-kubernetes-preserve-unknown-fields': open } = schema;
  // The API server drops a null before it validates, but only after it has looked for unknown fields.
  const given = Object.entries(value).filter(
    ([key, field]) => field !== undefined && (field !== null || !(additionalProperties ?? entry(properties, key))),
  );
  if (additionalProperties) {
    return new Map(given.map(([key, field]) => [key, check(additionalProperties, field, [...path, key], errors)]));
  }
  const seen: Record<string, unknown> = {};
  let whole = true;
  for (const [key, field] of given) {
    const property = entry(properties, key);
    if (!property) {
      const knownFields = Object.keys(properties ?? {});
      if (!open) errors.push({ path: [...path, key], message: 'is not a known field', knownFields });
      continue;
    }
    const checked = check(property, field, [...path, key], errors);
    whole &&= checked !== undefined || !schema.required?.includes(key);
    // A malformed field is still there for `has`.
    seen[celName(key)] = checked ?? (property.type === 'object' ? {} : '');
  }
  for (const key of schema.required?.filter((name) => !given.some(([other]) => other === name)) ?? []) {
    errors.push({ path: [...path, key], message: `is required. ${properties?.[key]?.description ?? ''}`.trim() });
    whole = false;
  }
  return whole ? seen : undefined;
}

/** What is wrong with the value itself, leaving aside what it contains. */
function ownError(schema: Schema, value: unknown): string | undefined {
  const type = schema['x-kubernetes-int-or-string'] ? (Number.isInteger(value) ? 'integer' : 'string') : schema.type;
  switch (type) {
    case 'string':
      if (typeof value === 'string') return textError(schema, value);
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

function textError(schema: Schema, value: string): string | undefined {
  const { maxLength = Infinity, pattern } = schema;
  if (schema.enum && !schema.enum.includes(value)) return `must be one of ${schema.enum.join(', ')}`;
  if (value.length < (schema.minLength ?? 0)) return 'must not be empty';
  if (value.length > maxLength && [...value].length > maxLength) return `must be at most ${maxLength} characters long`;
  if (schema.format === 'cidr' && !isCidr(value)) return 'must be a range of addresses such as "192.0.2.0/24"';
  if (!pattern || new RegExp(pattern).test(value)) return undefined;
  return schema['x-kubernetes-validations']?.[0]?.message ?? `must match ${pattern}`;
}

function isCidr(value: string): boolean {
  const [, written = '', bits] = /^([^/%]+)\/(\d+)$/.exec(value) ?? [];
  // The API server allows leading zeros, and Node does not.
  const address = written.replace(/(?<=^|[.:])0+(?=[0-9a-f])/gi, '');
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

/** As in the API server, a rule that cannot be evaluated is broken. */
const holds = (rule: string, variables: Record<string, unknown>): boolean =>
  orUndefined(() => evaluateCel(rule, variables)) === true;

function ruleError(rule: Rule, path: Path, value?: unknown, key?: string): FieldError {
  const meant = ['string', 'bigint'].includes(typeof value) && rule[SPELLING]?.(String(value), key);
  const message = meant ? `${rule.message}. Did you mean "${meant}"?` : rule.message;
  return { path: [...path, ...(rule.fieldPath?.split('.').slice(1) ?? [])], message };
}

function checkRules(rules: Rule[] | undefined, self: unknown, path: Path, errors: FieldError[]): void {
  // A rule about the values says nothing while one of them is malformed.
  const parts = self instanceof Map ? [...self.values()] : Array.isArray(self) ? self : [];
  const earlier = errors.length;
  for (const rule of rules ?? []) {
    // Such a rule takes a value that has the right form.
    if (rule[SPELLING] && !(self instanceof Map) && errors.length > earlier) continue;
    if (/^self\.map\(|self\[k]/.test(rule.rule) && parts.includes(undefined)) continue;
    // A rule about a change has nothing to say about a new object.
    if (rule.rule.includes('oldSelf') || holds(rule.rule, { self })) continue;
    // A rule about all keys is put to each alone, so that the error names the key.
    const entries = self instanceof Map && rule.rule.startsWith('self.all(') ? [...(self as Map<string, unknown>)] : [];
    const culprits = entries.filter(([key, value]) => !holds(rule.rule, { self: new Map([[key, value ?? '']]) }));
    if (culprits.length === 0) errors.push(ruleError(rule, path, self));
    for (const [key, value] of culprits) errors.push(ruleError(rule, [...path, key], value, key));
  }
}
