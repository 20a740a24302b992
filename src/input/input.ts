/** The reader behind `-f`. Loading needs nothing but the files. Accepting needs the limits of the installation. */
import type { Definition } from '../api/definition.js';
import { flag, integer, list, map, object, required, text } from '../api/fields.js';
import type { InstallOptions } from '../api/installation.js';
import { isDnsLabel, LABEL_VALUE, matching, QUALIFIED_NAME, type Rule, type Schema } from '../api/schema.js';
import { type FieldError, type Path, quoteAdvice, schemaErrors, validatorFor } from '../api/validate.js';
import { describeObject, type KubeObject, type Metadata } from '../kube/objects.js';
import { memoize } from '../util/async.js';
import { CliError, Exit } from '../util/errors.js';
import { entry, filterKeys, isRecord, mapValues } from '../util/json.js';
import { parseSources } from './documents.js';
import { formatPosition, type InputError, inputError, type Position, refuse } from './errors.js';
import type { Files } from './files.js';
import { type Candidate, findObjects } from './objects.js';
import { fieldAdvice } from './suggest.js';

export type Progress = (step: string) => void;

export interface Loaded {
  candidates: Candidate[];
  errors: InputError[];
  /** What was passed over. */
  notes: string[];
}

/** An object that the API server would accept. */
export interface Manifest<T extends KubeObject = KubeObject> {
  /** As it would be stored, with nothing that the server assigns: no status, and no UID. */
  object: T;
  /** The spec as it was written, with its nulls and without defaults. */
  writtenSpec: unknown;
  position(path?: Path): Position;
}

export function load({ sources, errors, skippedFolders }: Files, progress?: Progress): Loaded {
  const parsed = parseSources(sources, progress);
  const found = findObjects(parsed.documents);
  const notes = [
    ...(found.otherKinds.size > 0 ? [`skipped objects of other kinds: ${[...found.otherKinds].join(', ')}`] : []),
    ...(skippedFolders.length > 0 ? [`skipped ${skippedFolders.join(', ')}. Pass -R to read subfolders`] : []),
  ];
  const all = [...errors, ...parsed.errors, ...found.errors];
  if (all.length === 0 && found.candidates.length === 0) {
    const cause = `the input has no TeamSpace, TeamSpaceClass, TeamSpaceClaim, TeamSpaceGrant, TeamSpaceRequest or WebApp${notes.map((text) => ` (${text})`).join('')}`;
    throw new CliError(`${cause}. Pass a file that has one, or a folder of .yaml, .yml or .json files`, Exit.usage);
  }
  return { candidates: found.candidates, errors: all, notes };
}

/** Throws one failure with all that is wrong. An object that names no namespace gets `defaultNamespace`. */
export function accept(loaded: Loaded, options: InstallOptions, defaultNamespace?: string): Manifest[] {
  const errors = [...loaded.errors];
  const rootOf = memoize((definition: Definition) => rootSchema(definition, options));
  const validatorOf = memoize((definition: Definition) => validatorFor(definition, options));
  const seen = new Map<string, Candidate>();
  const manifests: Manifest[] = [];
  for (const candidate of loaded.candidates) {
    const { definition, value, locate } = candidate;
    const root = rootOf(definition);
    const metadata = metadataOf(candidate, defaultNamespace);
    const object = { apiVersion: definition.apiVersion, kind: definition.kind, metadata, spec: value.spec };
    const fieldErrors = [
      ...envelopeErrors(value, definition, root),
      // A missing name has been reported with the metadata.
      ...validatorOf(definition)(object).filter(({ path }) => metadata.name || path[0] !== 'metadata'),
    ];
    const subject = describeObject(object).trim();
    const first = metadata.name ? seen.get(subject) : undefined;
    if (first) {
      const message = `is also at ${formatPosition(first.locate(['metadata', 'name']).position)}. Remove or rename one`;
      fieldErrors.push({ path: ['metadata', 'name'], message });
    } else seen.set(subject, candidate);

    for (const error of fieldErrors) errors.push(explained(error, candidate, subject, root));
    if (errors.length > 0) continue;
    manifests.push({
      object: { ...object, spec: asStored(root.properties?.spec ?? {}, value.spec) },
      writtenSpec: value.spec,
      position: (path = []) => locate(path).position,
    });
  }
  refuse(errors);
  return manifests;
}

export function ofKind<T extends KubeObject>(manifests: readonly Manifest[], { kind }: Definition<T>): Manifest<T>[] {
  return manifests.filter(({ object }) => object.kind === kind) as Manifest<T>[];
}

function rootSchema(definition: Definition, options: InstallOptions): Schema {
  const { apiVersion = {}, kind = {}, spec = {}, status } = definition.schema(options).properties ?? {};
  // The spec comes ahead of the metadata, as the likelier home of a misplaced field.
  return { properties: { apiVersion, kind, spec, metadata: METADATA, ...(status && { status }) } };
}

function metadataOf({ definition, value }: Candidate, defaultNamespace: string | undefined): Metadata {
  const { name, namespace, labels, annotations } = isRecord(value.metadata) ? value.metadata : {};
  const textOf = (field: unknown): string => (typeof field === 'string' ? field : '');
  const texts = (field: unknown): Metadata['labels'] => (isRecord(field) ? mapValues(field, textOf) : undefined);
  return {
    name: textOf(name),
    namespace: definition.scope === 'Namespaced' ? textOf(namespace) || defaultNamespace : undefined,
    labels: texts(labels),
    annotations: texts(annotations),
  };
}

function explained(error: FieldError, { locate }: Candidate, subject: string, root: Schema): InputError {
  const { path, knownFields, needsQuotes } = error;
  const { position, spelling, hint } = locate(path);
  let { message } = error;
  if (knownFields) message += `. ${fieldAdvice(String(path.at(-1)), knownFields, root)}`;
  if (needsQuotes && spelling) message = quoteAdvice(spelling);
  return inputError(position, subject, { path, message: message + hint });
}

const MAX_ANNOTATION_BYTES = 256 * 1024;
const WORD_FORM = 'at most 63 letters, digits, "-", "_" and "."';
const NAME_FORM = `${WORD_FORM}, with an optional prefix: "example.com/owner"`;

const TEXT = text('');
const FILLED = required(text('', { minLength: 1 }));
const TIME_PATTERN = '^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{8,}(Z|[-+][0-9:]{5})$';
const TIME = text('', {}, matching(TIME_PATTERN, 'must be a time, or be left out'));
const LABEL = matching(LABEL_VALUE, `must be ${WORD_FORM}. Put other text in annotations`);
const qualified = (name: string): string => `${name}.matches('${QUALIFIED_NAME}') && !${name}.matches('^[^/]{254,}/')`;
const keyRule = (key: string): Rule => ({
  rule: `self.all(k, ${qualified(key)})`,
  message: `the key must be ${NAME_FORM}`,
});

const OWNER = { apiVersion: FILLED, kind: FILLED, name: FILLED, uid: FILLED };

const METADATA = object('', {
  name: { ...FILLED, description: 'Give the object a name.' },
  namespace: TEXT,
  labels: map('', text('', {}, LABEL), undefined, keyRule('k')),
  annotations: map('', TEXT, undefined, keyRule('k.lowerAscii()')),
  finalizers: list('', text('', {}, { rule: qualified('self'), message: `must be ${NAME_FORM}` })),
  ownerReferences: list('', object('', { ...OWNER, controller: flag(''), blockOwnerDeletion: flag('') })),
  generateName: TEXT,
  selfLink: TEXT,
  uid: TEXT,
  resourceVersion: TEXT,
  generation: integer(''),
  creationTimestamp: TIME,
  deletionTimestamp: TIME,
  deletionGracePeriodSeconds: integer(''),
  managedFields: list('', { ...object('', {}), 'x-kubernetes-preserve-unknown-fields': true }),
}) as Schema;

/** What kubectl's strict validation checks around the spec: the top level and the metadata. `root` is the whole schema. */
function envelopeErrors(value: Record<string, unknown>, { scope }: Definition, root: Schema): FieldError[] {
  const knownFields = Object.keys(root.properties ?? {});
  const unknown = Object.keys(value).filter((key) => !knownFields.includes(key));
  const errors: FieldError[] = [
    ...unknown.map((key) => ({ path: [key], message: 'is not a known field', knownFields })),
    ...schemaErrors(METADATA, value.metadata ?? {}, ['metadata']),
  ];
  const { namespace, annotations } = isRecord(value.metadata) ? value.metadata : {};
  // The namespace of a cluster-scoped object is ignored.
  if (scope === 'Namespaced' && typeof namespace === 'string' && namespace !== '' && !isDnsLabel(namespace)) {
    const message = 'must be a namespace name: at most 63 lower-case letters, digits and "-"';
    errors.push({ path: ['metadata', 'namespace'], message });
  }
  const texts = Object.entries(isRecord(annotations) ? annotations : {}).flat();
  if (Buffer.byteLength(texts.filter((each) => typeof each === 'string').join('')) > MAX_ANNOTATION_BYTES)
    errors.push({ path: ['metadata', 'annotations'], message: 'must be at most 256 KiB in all: shorten them' });
  // A status is dropped on the way in, but only after it has been searched for unknown fields.
  const status = root.properties?.status ? schemaErrors(root.properties.status, value.status, ['status']) : [];
  return errors.concat(status.filter((error) => error.knownFields));
}

/** A valid value as the API server would store it: nulls dropped, and the schema's defaults filled in. */
export function asStored({ properties = {}, additionalProperties, items = {} }: Schema, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => asStored(items, item));
  if (!isRecord(value)) return value;
  const isSet = (fields: Record<string, unknown>) => (key: string) => fields[key] !== null && fields[key] !== undefined;
  const defaults = mapValues(properties, (field) => field.default);
  const stored = { ...filterKeys(defaults, isSet(defaults)), ...filterKeys(value, isSet(value)) };
  return mapValues(stored, (field, key) => asStored(additionalProperties ?? entry(properties, key) ?? {}, field));
}
