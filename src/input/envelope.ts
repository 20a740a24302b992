/** What the API server checks around the spec, under kubectl's strict validation: the top level and the metadata. */
import type { Definition } from '../api/definition.js';
import { isDnsLabel, LABEL_VALUE, matching, QUALIFIED_NAME, type Rule, type Schema } from '../api/schema.js';
import { type Problem, schemaProblems } from '../api/validate.js';
import { filterKeys, isRecord } from '../support/json.js';

const MAX_ANNOTATION_BYTES = 256 * 1024;
const NAME_FORM = 'at most 63 letters, digits, "-", "_" and ".", with an optional prefix: "example.com/owner"';

const TEXT: Schema = { type: 'string' };
const FLAG: Schema = { type: 'boolean' };
const FILLED: Schema = { type: 'string', minLength: 1 };
const checked = (schema: Schema, ...rules: Rule[]): Schema => ({ ...schema, 'x-kubernetes-validations': rules });
const qualified = (name: string): string => `${name}.matches('${QUALIFIED_NAME}') && !${name}.matches('^[^/]{254,}/')`;
const TIME = checked(
  TEXT,
  matching('^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]{8,}(Z|[-+][0-9:]{5})$', 'must be a time, or be left out'),
);

export const METADATA: Schema = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { ...FILLED, description: 'Give the object a name.' },
    namespace: TEXT,
    labels: checked(
      {
        type: 'object',
        additionalProperties: checked(
          TEXT,
          matching(LABEL_VALUE, 'must be at most 63 letters, digits, "-", "_" and ".". Put other text in annotations'),
        ),
      },
      { rule: `self.all(k, ${qualified('k')})`, message: `the key must be ${NAME_FORM}` },
    ),
    annotations: checked(
      { type: 'object', additionalProperties: TEXT },
      { rule: `self.all(k, ${qualified('k.lowerAscii()')})`, message: `the key must be ${NAME_FORM}` },
    ),
    finalizers: { type: 'array', items: checked(TEXT, { rule: qualified('self'), message: `must be ${NAME_FORM}` }) },
    ownerReferences: {
      type: 'array',
      items: {
        type: 'object',
        required: ['apiVersion', 'kind', 'name', 'uid'],
        properties: {
          ...{ apiVersion: FILLED, kind: FILLED, name: FILLED, uid: FILLED },
          ...{ controller: FLAG, blockOwnerDeletion: FLAG },
        },
      },
    },
    generateName: TEXT,
    selfLink: TEXT,
    uid: TEXT,
    resourceVersion: TEXT,
    generation: { type: 'integer' },
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    deletionGracePeriodSeconds: { type: 'integer' },
    managedFields: { type: 'array', items: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
  },
};

/** `root` is the schema of the whole object. */
export function envelopeProblems(object: Record<string, unknown>, { scope }: Definition, root: Schema): Problem[] {
  const knownFields = Object.keys(root.properties ?? {});
  const strangers = Object.keys(filterKeys(object, (key) => !knownFields.includes(key)));
  const metadata = object.metadata ?? {};
  // A status is dropped on the way in, but only after it has been searched for unknown fields.
  const status = root.properties?.status && schemaProblems(root.properties.status, object.status, ['status']);
  return [
    ...strangers.map((key) => ({ path: [key], message: 'is not a known field', knownFields })),
    ...schemaProblems(METADATA, metadata, ['metadata']),
    ...(isRecord(metadata) ? otherMetadataProblems(metadata, scope) : []),
    ...(status?.filter((problem) => problem.knownFields) ?? []),
  ];
}

function otherMetadataProblems(
  { namespace, annotations }: Record<string, unknown>,
  scope: Definition['scope'],
): Problem[] {
  const problems: Problem[] = [];
  // The namespace of a cluster-scoped object is ignored.
  const used = scope === 'Namespaced' && typeof namespace === 'string' && namespace !== '';
  if (used && !isDnsLabel(namespace)) {
    const message = 'must be a namespace name: at most 63 lower-case letters, digits and "-"';
    problems.push({ path: ['metadata', 'namespace'], message });
  }
  const texts = Object.entries(isRecord(annotations) ? annotations : {}).flat();
  const bytes = texts.reduce<number>((sum, text) => sum + (typeof text === 'string' ? Buffer.byteLength(text) : 0), 0);
  if (bytes > MAX_ANNOTATION_BYTES)
    problems.push({ path: ['metadata', 'annotations'], message: 'must be at most 256 KiB in all: shorten them' });
  return problems;
}
