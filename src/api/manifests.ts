/** The shapes of the built-in kinds that most `objects` have, so that a mistake is found with no cluster. */
import { type TProperties, type TSchema, Type } from '@sinclair/typebox';
import { type KubeObject, LAST_APPLIED } from '../kube/objects.js';
import { entry, filterKeys } from '../util/json.js';
import { LIMIT_RULES } from './amount-rules.js';
import { flag, integer, list, map, object, oneOf, required, text } from './fields.js';
import { KEY_RULE, labelValue, quantity } from './formats.js';
import { Annotation, GROUP } from './names.js';
import { cidr, labelSelector } from './peer.js';
import { DNS_SUBDOMAIN, matching, type Rule, type Schema } from './schema.js';
import { OUR_METADATA_KEY, quotaMap } from './spec-fields.js';
import { type FieldError, schemaErrors } from './validate.js';

const some = (fields: TProperties): TSchema => object('', fields);
const many = (item: TSchema): TSchema => list('', item);

const name = required(text('', { minLength: 1 }));
const words = many(text(''));
const amounts = map('', quantity(''), undefined, ...LIMIT_RULES);
const selector = labelSelector('', 1024);
const peer = some({
  podSelector: selector,
  namespaceSelector: selector,
  ipBlock: some({ cidr: required(cidr('')), except: many(cidr('')) }),
});
const portNumber = { minimum: 1, maximum: 65535 };
const port = Type.Unsafe({ 'x-kubernetes-int-or-string': true, ...portNumber });
const ports = many(some({ port, endPort: integer('', portNumber), protocol: oneOf('', ['TCP', 'UDP', 'SCTP']) }));
const files = map('', text(''), undefined, {
  rule: "self.all(k, k.matches('^[-._a-zA-Z0-9]{1,253}$'))",
  message: 'each key must be letters, digits, "-", "_" and "."',
});

const kindOf = (...kinds: string[]): TSchema => required(oneOf('', kinds));
const withSpec = (fields: TProperties): Schema => some({ spec: required(some(fields)) });

export const SUBJECT = some({
  kind: kindOf('User', 'Group', 'ServiceAccount'),
  name,
  apiGroup: text(''),
  namespace: text(''),
});
export const POLICY_RULE = some({
  apiGroups: required(words),
  resources: required(words),
  verbs: required(words),
  resourceNames: words,
});

const limit = some({
  type: name,
  max: amounts,
  min: amounts,
  default: amounts,
  defaultRequest: amounts,
  maxLimitRequestRatio: map('', quantity('')),
});

const BODIES: Record<string, Schema> = {
  'v1 ServiceAccount': some({
    imagePullSecrets: many(some({ name })),
    secrets: many(some({ name })),
    automountServiceAccountToken: flag(''),
  }),
  'v1 ConfigMap': some({ data: files, binaryData: files, immutable: flag('') }),
  'v1 LimitRange': withSpec({ limits: required(many(limit)) }),
  'v1 ResourceQuota': withSpec({
    hard: quotaMap('', '', undefined),
    scopes: words,
    scopeSelector: some({ matchExpressions: many(some({ scopeName: name, operator: name, values: words })) }),
  }),
  'networking.k8s.io/v1 NetworkPolicy': withSpec({
    podSelector: selector,
    policyTypes: many(oneOf('', ['Ingress', 'Egress'])),
    ingress: many(some({ from: many(peer), ports })),
    egress: many(some({ to: many(peer), ports })),
  }),
  'rbac.authorization.k8s.io/v1 Role': some({ rules: many(POLICY_RULE) }),
  'rbac.authorization.k8s.io/v1 RoleBinding': some({
    roleRef: required(some({ kind: kindOf('Role', 'ClusterRole'), name, apiGroup: text('') })),
    subjects: many(SUBJECT),
  }),
};

const OURS_RULE: Rule = {
  rule: `self.all(k, k == '${Annotation.prune}' || !(k.matches('${OUR_METADATA_KEY}') || k == '${LAST_APPLIED}'))`,
  message: `keys under ${GROUP} are reserved, but for ${Annotation.prune}, and so is kubectl's own`,
};
const metadata = (form: Rule): Schema =>
  some({
    name: required(text('', { maxLength: 253 }, form)),
    labels: map('', labelValue, undefined, KEY_RULE, OURS_RULE),
    annotations: map('', text(''), undefined, KEY_RULE, OURS_RULE),
  });
const STRICT_METADATA = metadata(matching(`^${DNS_SUBDOMAIN}$`, 'must be lower-case letters, digits, "-" and "."'));
const METADATA = metadata(matching('^[^/%.][^/%]*$', 'must not start with ".", or have "/" or "%"'));

const ENVELOPE = ['apiVersion', 'kind', 'metadata', 'status'];

export function bodyOf(object: KubeObject): Record<string, unknown> {
  return filterKeys(object, (key) => !ENVELOPE.includes(key));
}

/** Of any other kind, only the API server can check the body. */
export function manifestErrors(manifest: KubeObject): FieldError[] {
  const schema = entry(BODIES, `${manifest.apiVersion} ${manifest.kind}`);
  const body = bodyOf(manifest);
  const strictName = schema && !manifest.kind.startsWith('Role');
  const errors = schemaErrors(strictName ? STRICT_METADATA : METADATA, manifest.metadata, ['metadata']);
  if (schema) return [...errors, ...schemaErrors(schema, body, [])];
  const oddFields = Object.keys(body).filter((key) => !/^[A-Za-z][-\w]*$/.test(key));
  return [...errors, ...oddFields.map((key) => ({ path: [key], message: 'is not a known field' }))];
}
