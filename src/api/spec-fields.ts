/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
/** The fields that a TeamSpace and the defaults of a TeamSpaceClass have in common. */
import type { Static, TObject } from '@sinclair/typebox';
import { LAST_APPLIED } from '../kube/objects.js';
import { BYTES_RULE, CORES_RULE, QUOTA_RULES } from './amount-rules.js';
import { flag, integer, list, map, object, oneOf, required, text } from './fields.js';
import {
  duration,
  IS_QUALIFIED,
  KEY_RULE,
  labelValue,
  namespaceName,
  objectName,
  quantity,
  quantityText,
} from './formats.js';
import type { InstallOptions } from './installation.js';
import { GROUP, Label } from './names.js';
import { copies, objects } from './objects.js';
import { peer } from './peer.js';
import { rules } from './rules.js';
import { ADMISSION_ONLY, DNS_SUBDOMAIN, INSTALLED_VALUES, type Rule } from './schema.js';
import { KIB, MOST_ANNOTATIONS, storedTotalRule, totalRule } from './size.js';
import { sleep } from './sleep.js';

/** Each from the loosest to the strictest. */
export const ISOLATION_LEVELS = ['None', 'Ingress', 'Full'] as const;
export const POD_SECURITY_LEVELS = ['privileged', 'baseline', 'restricted'] as const;

export const CONTAINER_RESOURCES = ['cpu', 'memory', 'ephemeral-storage'] as const;
export type ContainerResource = (typeof CONTAINER_RESOURCES)[number];

/** Quota keys that `pods`, `cpu` and `memory` already set. */
export const DEDICATED_QUOTA_KEYS = ['pods', 'cpu', 'requests.cpu', 'memory', 'requests.memory'];

const UNPREFIXED_QUOTA_KEYS =
  '^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|' +
  'persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|' +
  '(requests[.])?hugepages-.+)$';

export const OUR_METADATA_KEY = `^([^/]*[.])?${GROUP.replaceAll('.', '[.]')}/`;
const RESERVED_METADATA_KEYS = [Label.namespaceName, Label.podSecurity, LAST_APPLIED];
const POD_SECURITY = 'pod-security.kubernetes.io/';

const QUOTA_KEY_RULE: Rule = {
  rule: `self.all(k, ${IS_QUALIFIED} && (k.contains('/') || k.matches('${UNPREFIXED_QUOTA_KEYS}')))`,
  message:
    'each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or ' +
    '"requests.nvidia.com/gpu"',
};

export const quotaMap = (description: string, value: string, most: number | undefined, ...checks: Rule[]) =>
  map(description, quantity(value), most, QUOTA_KEY_RULE, ...QUOTA_RULES, ...checks);

/** Kubernetes refuses a namespace with any other. */
const POD_SECURITY_RULE: Rule = {
  rule:
    `self.all(k, !k.startsWith('${POD_SECURITY}') || (k.matches('/(enforce|audit|warn)-version$') ? self[k].matches('^(latest|v1[.](0|[1-9][0-9]*))$') : ` +
    `k.matches('/(enforce|audit|warn)$') && self[k] in ${JSON.stringify(POD_SECURITY_LEVELS)}))`,
  message: `under ${POD_SECURITY}, audit and warn take a level such as "restricted", and each *-version takes "latest" or such as "v1.30"`,
};

const METADATA_KEY_RULES: Rule[] = [
  KEY_RULE,
  {
    rule: `self.all(k, !k.matches('${OUR_METADATA_KEY}') && !(k in ${JSON.stringify(RESERVED_METADATA_KEYS)}))`,
    message: `keys under ${GROUP} are reserved, and so are ${RESERVED_METADATA_KEYS.join(', ')}. Use podSecurity for the enforced level`,
  },
];

const containerAmounts = (description: string) =>
  object(description, {
    cpu: quantity('CPU, such as "50m".', CORES_RULE),
    memory: quantity('Memory, such as "64Mi".', BYTES_RULE),
    'ephemeral-storage': quantity('Local scratch space, such as "1Gi".', BYTES_RULE),
  });

export const containerResources = (description: string) =>
  object(description, {
    requests: containerAmounts('What a container is guaranteed.'),
    limits: containerAmounts('The most that a container may use.'),
  });

export const member = (roles: readonly string[]) =>
  object(
    'Someone who gets a role in the namespace.',
    {
      kind: required(oneOf('What the name refers to.', ['User', 'Group', 'ServiceAccount'])),
      name: required(text('The name, as the cluster authenticates it.', { minLength: 1, maxLength: 253 })),
      namespace: namespaceName('Where the ServiceAccount lives. Unset: the namespace that is being bound.'),
      role: required(
        text('The ClusterRole to bind. The list is chosen when TeamSpace is installed.', {
          enum: [...roles],
          [INSTALLED_VALUES]: true,
        }),
      ),
    },
    {
      rule: "self.kind == 'ServiceAccount' || !has(self.__namespace__)",
      message: 'a User or a Group has no namespace: remove it',
    },
    {
      rule: `self.kind != 'ServiceAccount' || self.name.matches('^${DNS_SUBDOMAIN}$')`,
      message: 'write the plain name of the ServiceAccount, such as "deployer", and put its namespace in namespace',
    },
  );

const otherAmounts = {
  memory: quantityText("The quota's requests.memory.", '"512Mi" or "8Gi"', BYTES_RULE),
  quota: quotaMap('Any other ResourceQuota keys.', 'The limit.', 64, {
    rule: `self.all(k, !(k in ${JSON.stringify(DEDICATED_QUOTA_KEYS)}))`,
    message: 'pods, cpu and memory have fields of their own: remove the key here, and set that field',
  }),
};

/** The size of a claimed namespace. */
export const claimAmounts = ({ maxPods }: InstallOptions) => ({
  pods: integer('How many pods may run.', { minimum: 1, maximum: maxPods }),
  cpu: quantityText("The quota's requests.cpu.", '"2" or "500m"', CORES_RULE),
  ...otherAmounts,
});

/** A class and `claims.defaults` take these too. Neither is inherited from a parent. */
export const elasticFields = ({ maxPods }: Pick<InstallOptions, 'maxPods'>) => ({
  burst: quotaMap(
    "Quota keys, each with the most that it may be raised to by borrowing from the family's budget.",
    'The most.',
    64,
    {
      rule: `!('pods' in self) || double(self['pods']) <= double(${maxPods})`,
      message: `pods must be a plain number, and at most ${maxPods}`,
      [ADMISSION_ONLY]: true,
    },
  ),
  sleep,
});

export const deletionGrace = duration(
  'Under Delete, how long the namespace outlasts its TeamSpace. Until then the deletion can be undone. "0s" means none. Unset, with no deletionPolicy either: 24h once the namespace has held a volume.',
  { mayBeZero: true },
);

/** They count only on a team that has no parent. */
export const parentFields = (options: InstallOptions) => ({
  budget: quotaMap(
    'Quota keys, with the most that the team and its children may have together. It counts only on a team with no parent.',
    'The most.',
    64,
  ),
  claims: object("Lets the team's editors claim namespaces of their own. It counts only on a team with no parent.", {
    max: required(integer('How many claimed namespaces may exist at once.', { minimum: 0, maximum: 1000 })),
    maxTTL: duration('The longest that a claim may last. Unset: for ever.'),
    className: objectName(
      "The class of claimed namespaces. Unset: this team's.",
      'a TeamSpaceClass, such as "preview"',
    ),
    defaults: object('What a claim gets where it names no amount. Unset: 1 pod and 1 CPU.', {
      ...claimAmounts(options),
      ...elasticFields(options),
    }),
  }),
});

export const sharedFields = (roles: readonly string[]) => ({
  ...otherAmounts,
  containerDefaults: containerResources('Resources for containers that declare none.'),
  members: list(
    'Who may work in the namespace.',
    member(roles),
    { maxItems: 256 },
    storedTotalRule('x.name', 128 * KIB, 'the names'),
  ),
  network: object('Which traffic is allowed. It takes a network plugin that enforces NetworkPolicies.', {
    isolation: oneOf(
      'Ingress refuses incoming traffic, and Full also outgoing traffic but DNS. Unset: what the parent or the class gives, or None.',
      ISOLATION_LEVELS,
    ),
    allowFrom: list("Who may connect, besides the team's own namespace.", peer, { maxItems: 64 }),
    allowTo: list("Where pods may connect under Full, besides the team's own namespace.", peer, { maxItems: 64 }),
    locked: flag('Stops the team from writing NetworkPolicies, which could open the namespace up again.'),
  }),
  podSecurity: oneOf('The Pod Security level that the namespace enforces.', POD_SECURITY_LEVELS),
  rules,
  namespaceMetadata: object('Labels and annotations for the namespace.', {
    labels: map('Labels for the namespace.', labelValue, 64, ...METADATA_KEY_RULES, POD_SECURITY_RULE),
    annotations: map(
      'Annotations for the namespace.',
      text('The value.', { maxLength: 4096 }),
      64,
      ...METADATA_KEY_RULES,
      totalRule('size(x) + size(bytes(self[x]))', MOST_ANNOTATIONS, 'the keys and values'),
      storedTotalRule('self[x]', 400 * KIB, 'the values'),
    ),
  }),
  objects,
  copies,
});

export type Member = Static<ReturnType<typeof member>>;
export type ContainerResources = Static<ReturnType<typeof containerResources>>;
export type ClaimsPolicy = NonNullable<Static<TObject<ReturnType<typeof parentFields>>>['claims']>;
