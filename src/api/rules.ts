/** The field `rules`: what may run in a team's namespace. No entry can hold a comma, which is what separates them in the marks. */
import type { Static, TSchema, TUnsafe } from '@sinclair/typebox';
import { nonEmpty } from '../util/json.js';
import { list, map, object, oneOf, text } from './fields.js';
import { KEY_RULE, labelValue } from './formats.js';
import { cidr } from './peer.js';
import { LABEL_VALUE, matching, QUALIFIED_NAME } from './schema.js';

/** Each from the loosest to the strictest. */
export const RULE_MODES = ['Warn', 'Enforce'] as const;
export const IMAGE_VERSIONS = ['Tag', 'Digest'] as const;

/** With its registry. */
export const MOST_IMAGE_SEGMENTS = 8;
/** After its `*.`. */
export const MOST_WILDCARD_LABELS = 12;

const IMAGE_PREFIX = `^[A-Za-z0-9][-A-Za-z0-9._]*(:[0-9]+)?(/[a-z0-9][-a-z0-9._]*){0,${MOST_IMAGE_SEGMENTS - 2}}/?$`;
const HOST_LABEL = '([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+';
const HOST = `^([*]([.]${HOST_LABEL}){1,${MOST_WILDCARD_LABELS}}|${HOST_LABEL}([.]${HOST_LABEL})*)[.]?$`;
const TOLERATION = `${QUALIFIED_NAME.slice(0, -1)}(=${LABEL_VALUE.slice(1, -1)})?$`;

const entries = (description: string, item: TSchema, maxItems = 64): TUnsafe<string[]> =>
  list(description, item, { maxItems }) as TUnsafe<string[]>;

const entry = (description: string, pattern: string, advice: string): TSchema =>
  text(description, { maxLength: 253 }, matching(pattern, `must be ${advice}`));

const className = entry("A class's name.", '^[-A-Za-z0-9._/]*$', 'the name of a class, such as "standard"');

export const rules = object(
  'What may run in the namespace. The lists of class, parent and team are joined. One that none of them sets allows everything, and an empty one nothing.',
  {
    mode: oneOf(
      'Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce.',
      RULE_MODES,
    ),
    images: entries(
      'Where images may come from.',
      entry(
        "A registry, or the first path segments of an image's name.",
        IMAGE_PREFIX,
        'a registry or a path in one, with no scheme, tag or wildcard, such as "registry.example.com/" or "docker.io/library/nginx"',
      ),
      256,
    ),
    imageVersion: oneOf('Tag refuses an image with no tag or with latest. Digest needs a digest.', IMAGE_VERSIONS),
    serviceTypes: entries(
      'The types that a Service may have.',
      oneOf('A type.', ['ClusterIP', 'NodePort', 'LoadBalancer', 'ExternalName']),
    ),
    externalIPs: entries(
      "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged.",
      cidr('A range of addresses, such as "192.0.2.0/28".'),
    ),
    hosts: entries(
      'The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.',
      entry(
        'A host. "*." stands for any depth.',
        HOST,
        'a host name with no scheme or port, such as "shop.example.com" or "*.$(PARENT).apps.example.com"',
      ),
      256,
    ),
    ingressClasses: entries('The classes of Ingresses. "" allows one that has none.', className),
    storageClasses: entries('The classes of PersistentVolumeClaims. "" allows one that has none.', className),
    priorityClasses: entries('The PriorityClasses of pods. A pod may always have none.', className),
    runtimeClasses: entries('The RuntimeClasses of pods. A pod may always have none.', className),
    tolerations: entries(
      'The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.',
      entry('A key, or key=value.', TOLERATION, 'a key or key=value, such as "nvidia.com/gpu" or "pool=payments"'),
    ),
    nodeSelector: map(
      "Nodes' labels. For each key, a pod must select one of the values.",
      entries('The values.', labelValue),
      16,
      KEY_RULE,
    ),
    requiredLabels: entries(
      'The labels that each pod must have.',
      entry("A label's key.", QUALIFIED_NAME, 'the key of a label, such as "app.kubernetes.io/name"'),
    ),
  },
);

export type Rules = Static<typeof rules>;

export const RULE_LISTS = [
  'images',
  'serviceTypes',
  'externalIPs',
  'hosts',
  'ingressClasses',
  'storageClasses',
  'priorityClasses',
  'runtimeClasses',
  'tolerations',
  'requiredLabels',
] as const;
export type RuleList = (typeof RULE_LISTS)[number];

/** A mode alone is no rule. */
export function hasRules({ mode, ...rest }: Rules = {}): boolean {
  return nonEmpty({ ...rest, nodeSelector: nonEmpty(rest.nodeSelector) }) !== undefined;
}

/** The mode that a class holds its teams to. One that has rules and names no mode enforces them. */
export function leastMode(classRules: Rules | undefined): Rules['mode'] {
  return classRules?.mode ?? (hasRules(classRules) ? 'Enforce' : undefined);
}
