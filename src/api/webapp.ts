/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import { type Static, Type } from '@sinclair/typebox';
import { commonStatus } from './conditions.js';
import { AGE_COLUMNS, type CustomResource, define, READY_COLUMNS } from './definition.js';
import { flag, integer, list, map, object, oneOf, required, text } from './fields.js';
import { KEY_RULE, labelValue } from './formats.js';
import { GROUP } from './names.js';
import type { Quantity } from './quantity.js';
import { DNS_SUBDOMAIN, matching, QUALIFIED_NAME, type Rule } from './schema.js';
import { KIB, totalRule } from './size.js';
import { containerResources, OUR_METADATA_KEY } from './spec-fields.js';

export const DEFAULT_REPLICAS = 1;
export const DEFAULT_PORT = 8080;

// What the pods take from their namespace is written in the shapes that a pod has for it.

const POD_FIELD = String.raw`^(metadata[.](name|namespace|uid|(labels|annotations)\['[-./\w]+'\])|spec[.](nodeName|serviceAccountName)|status[.](host|pod)IPs?)$`;

const nameOf = (kind: string, description = `The name of a ${kind} in this namespace.`) =>
  text(description, { maxLength: 253 }, matching(`^${DNS_SUBDOMAIN}$`, `must be the name of a ${kind}`));

const variableName = (description: string) =>
  text(
    description,
    { maxLength: 253 },
    matching('^[-._a-zA-Z][-._a-zA-Z0-9]*$', 'must be letters, digits, "-", "_" and ".", and not start with a digit'),
  );

const mayBeMissing = flag('Lets the container start without it.');

const KEY = matching('^[-._a-zA-Z0-9]+$', 'must be a key of letters, digits, "-", "_" and "."');

const keyOf = (kind: string) =>
  object(`One key of a ${kind}.`, {
    name: required(nameOf(kind)),
    key: required(text('The key.', { maxLength: 253 }, KEY)),
    optional: mayBeMissing,
  });

const allOf = (kind: string) =>
  object(`Every key of a ${kind}.`, { name: required(nameOf(kind)), optional: mayBeMissing });

const exactlyOne = (...fields: string[]): Rule => ({
  rule: `${fields.map((field) => `(has(self.${field}) ? 1 : 0)`).join(' + ')} == 1`,
  message: `write exactly one of ${fields.join(', ')}`,
});

/** An apply merges these lists by name, and refuses one that repeats a name. */
const UNIQUE_NAMES: Rule = {
  rule: 'self.map(x, self.exists_one(y, y.name == x.name) ? 0 : 1).sum() == 0',
  message: 'each name may appear only once',
};

const OF_A_POD: Rule = {
  rule: `self.matches(${JSON.stringify(POD_FIELD)})`,
  message: `must be a field that a pod offers, such as "metadata.name", "metadata.labels['app']" or "status.podIP"`,
};
const AN_AMOUNT = matching(
  '^(requests|limits)[.](cpu|memory|ephemeral-storage)$',
  'must be a request or a limit of cpu, memory or ephemeral-storage, such as "limits.memory"',
);

const valueFrom = object(
  'Where the value comes from.',
  {
    secretKeyRef: keyOf('Secret'),
    configMapKeyRef: keyOf('ConfigMap'),
    fieldRef: object('A field of the pod.', {
      apiVersion: oneOf("The version of the pod's schema.", ['v1']),
      fieldPath: required(text('The field, such as "metadata.name" or "status.podIP".', { maxLength: 512 }, OF_A_POD)),
    }),
    resourceFieldRef: object("One of the container's requests or limits.", {
      containerName: oneOf("The container. A WebApp's is named app.", ['app']),
      resource: required(text('The amount, such as "limits.memory".', { maxLength: 32 }, AN_AMOUNT)),
      divisor: Type.Unsafe<Quantity>({
        'x-kubernetes-int-or-string': true,
        description: 'The unit, such as "1m" or "1Mi". Unset: 1.',
        pattern: '^1([mkMGTPE]|[KMGTPE]i)?$',
        maxLength: 3,
        minimum: 1,
        maximum: 1,
      }),
    }),
  },
  exactlyOne('secretKeyRef', 'configMapKeyRef', 'fieldRef', 'resourceFieldRef'),
);

const env = list(
  'Environment variables, as in a container. They win over envFrom and config.',
  object(
    'One variable.',
    {
      name: required(variableName('Its name.')),
      value: text('Its value, in which $(NAME) stands for an earlier variable.', { maxLength: 32_768 }),
      valueFrom,
    },
    {
      rule: "!has(self.valueFrom) || !has(self.value) || self.value == ''",
      message: 'write value or valueFrom, not both',
    },
  ),
  { maxItems: 128 },
  UNIQUE_NAMES,
  totalRule('has(x.value) ? size(bytes(x.value)) : 0', 128 * KIB, 'the values'),
);

const envFrom = list(
  'Secrets and ConfigMaps whose keys become environment variables. A later one wins, and all win over config.',
  object(
    'One source.',
    {
      secretRef: allOf('Secret'),
      configMapRef: allOf('ConfigMap'),
      prefix: variableName('Put before each key.'),
    },
    exactlyOne('secretRef', 'configMapRef'),
  ),
  { maxItems: 32 },
);

const imagePullSecrets = list(
  "Secrets with access to the image's registry. Unset: those of the ServiceAccount.",
  object('One Secret.', { name: required(nameOf('Secret')) }),
  { maxItems: 16 },
  UNIQUE_NAMES,
);

const toleration = object(
  'As in a pod.',
  {
    key: text(
      "The taint's key. Unset: any.",
      { maxLength: 317 },
      matching(QUALIFIED_NAME, 'must be the key of a taint'),
    ),
    operator: oneOf('Exists matches any value. Unset: Equal.', ['Equal', 'Exists']),
    value: labelValue,
    effect: oneOf("The taint's effect. Unset: any.", ['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
    tolerationSeconds: integer('How long the pod stays on a node after it gets the taint.'),
  },
  {
    rule: "has(self.operator) && self.operator == 'Exists' ? !has(self.value) || self.value == '' : has(self.key)",
    message: 'write a key with its value, or operator: Exists with no value',
  },
  {
    rule: "!has(self.tolerationSeconds) || (has(self.effect) && self.effect == 'NoExecute')",
    message: 'tolerationSeconds goes with effect: NoExecute',
  },
);

const podLabels = map('Labels for the pods. A change rolls them.', labelValue, 64, KEY_RULE, {
  rule: `self.all(k, !k.matches('${OUR_METADATA_KEY}') && k != 'pod-template-hash')`,
  message: `keys under ${GROUP} are reserved, and so is pod-template-hash`,
});

const word = text('One word.', { maxLength: 16_384 });

const spec = object('What to run.', {
  image: required(
    text(
      'The container image. One that is already on the node is not pulled again.',
      { maxLength: 512 },
      matching('^[!-~]+$', 'must name an image, without spaces, such as "example.com/shop:1.4"'),
    ),
  ),
  replicas: integer('How many pods to run.', { minimum: 0, maximum: 1000, default: DEFAULT_REPLICAS }),
  port: integer('The port that the container listens on. The Service offers it as port 80.', {
    minimum: 1,
    maximum: 65535,
    default: DEFAULT_PORT,
  }),
  command: list("Replaces the image's entrypoint.", word, { maxItems: 128 }),
  args: list("Replaces the image's arguments.", word, { maxItems: 128 }),
  config: map(
    'Given to the container as environment variables, and as files in /etc/config. A change rolls the pods.',
    text('The value.', { maxLength: 65_536 }),
    256,
    {
      rule: "self.all(k, k.matches('^[-._a-zA-Z0-9]{1,253}$') && k != '.' && !k.startsWith('..'))",
      message: 'each key must be a file name of letters, digits, "-", "_" and ".", such as "LOG_LEVEL" or "app.conf"',
    },
    totalRule('size(bytes(self[x]))', 1024 * KIB, "the values, as a ConfigMap's,"),
  ),
  env,
  envFrom,
  serviceAccountName: nameOf(
    'ServiceAccount',
    'The ServiceAccount that the pods run as, and whose token they get. Unset: the default one, with no token.',
  ),
  imagePullSecrets,
  resources: containerResources("The container's resources. Unset: the team's defaults."),
  nodeSelector: map("The labels that the pods' nodes must have.", labelValue, 64, KEY_RULE),
  tolerations: list('The taints that the pods tolerate.', toleration, { maxItems: 64 }),
  podLabels,
  healthPath: text(
    'A pod is ready when a GET of this path succeeds. Unset: when the port accepts connections.',
    { maxLength: 1024 },
    matching('^/[!-~]*$', 'must be a path that starts with "/", such as "/healthz"'),
  ),
});

const status = object('How far the rollout has come.', {
  ...commonStatus,
  replicas: integer('Pods of any version.'),
  updatedReplicas: integer('Pods of the present version.'),
  availableReplicas: integer('Pods that serve.'),
  selector: text('The label selector of the pods, for autoscalers.'),
  madeFor: text('What the children were fitted to, such as the Pod Security level and the pod quota.'),
  admitted: map(
    "By kind, what admission changed in the worker's last write of each child.",
    list('The changes.', text('The digest of one.')),
  ),
  adopting: list('The UIDs of children whose ownerReference is being written.', text('A UID.')),
  children: map('The UID of each child, by kind.', text('A UID.')),
});

export type WebAppSpec = Static<typeof spec>;
export type WebAppStatus = Static<typeof status>;
export type WebApp = CustomResource<WebAppSpec, WebAppStatus>;

export const WEBAPP = define<WebApp>({
  kind: 'WebApp',
  plural: 'webapps',
  scope: 'Namespaced',
  scale: {
    specReplicasPath: '.spec.replicas',
    statusReplicasPath: '.status.replicas',
    labelSelectorPath: '.status.selector',
  },
  columns: [
    ...READY_COLUMNS,
    { name: 'Replicas', type: 'integer', jsonPath: '.spec.replicas' },
    { name: 'Available', type: 'integer', jsonPath: '.status.availableReplicas' },
    { name: 'Image', type: 'string', jsonPath: '.spec.image', priority: 1 },
    ...AGE_COLUMNS,
  ],
  description: "A Deployment, a Service and a ConfigMap in a team's namespace, kept as declared.",
  name: {
    pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$',
    maxLength: 63,
    hint: 'starting with a letter, as it also names a Service',
  },
  spec: () => spec,
  status,
  smallestSpec: '{image: IMAGE}',
});
