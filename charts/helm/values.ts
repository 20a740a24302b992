/** The chart's values. One schema gives `values.schema.json`, and `values.yaml` with its comments. */
import { Document, isMap, isScalar } from 'yaml';
import { DEFAULT_OPTIONS, type InstallOptions, isGiven, type OptionName } from '../../src/api/installation.js';
import { COPIES_NAME, SYSTEM_NAMESPACE } from '../../src/api/names.js';
import { nameOfResource, RESOURCE_NAME, usualResources } from '../../src/api/object-kinds.js';
import { DNS_LABEL, DURATION, QUALIFIED_NAME } from '../../src/api/schema.js';
import { mapValues } from '../../src/support/json.js';
import { IMAGE, MOST_PODS, ROLE_NAME } from '../options.js';

type Value = { description: string; default?: unknown; properties?: Values } & Record<string, unknown>;
type Values = Record<string, Value>;

const value = (type: string, description: string, initial: unknown, limits: object = {}): Value => ({
  type,
  description,
  default: initial,
  ...limits,
});
const group = (description: string, properties: Values): Value => ({
  type: 'object',
  description,
  properties,
  additionalProperties: false,
});
const TEXT_MAP = { additionalProperties: { type: 'string' } };

/** Each of these is the pod's field of the same name. */
export const POD_VALUES: Values = {
  nodeSelector: value('object', "The labels that the worker's nodes must have.", {}, TEXT_MAP),
  tolerations: value('array', "The taints that the worker's pods tolerate.", [], { items: { type: 'object' } }),
  affinity: value('object', "The affinity of the worker's pods.", {}),
  priorityClassName: value('string', "The PriorityClass of the worker's pods.", ''),
  imagePullSecrets: value('array', "Secrets in the worker's namespace, each as {name: NAME}.", [], {
    items: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
  }),
};

function optionValues(options: InstallOptions): Record<OptionName, Value> {
  return {
    image: value('string', "The worker's image.", options.image, { pattern: IMAGE }),
    namespace: value(
      'string',
      `The worker's namespace. Empty: the release's, or ${SYSTEM_NAMESPACE} if that is "default".`,
      options.namespace === SYSTEM_NAMESPACE ? '' : options.namespace,
      { pattern: `^$|${DNS_LABEL}`, maxLength: 63 },
    ),
    maxPods: value('integer', 'The most that spec.pods may be.', options.maxPods, { minimum: 1, maximum: MOST_PODS }),
    roles: value('array', 'The ClusterRoles that members may be given.', options.roles, {
      minItems: 1,
      items: { type: 'string', pattern: ROLE_NAME, not: { const: COPIES_NAME } },
    }),
    objectKinds: value(
      'array',
      'All the kinds that objects may hold, each as Role or as <plural>.<group>. For Secrets, use copySecrets.',
      options.objectKinds,
      {
        items: {
          type: 'string',
          anyOf: [
            { enum: usualResources().map(nameOfResource) },
            { pattern: RESOURCE_NAME, not: { const: 'secrets' } },
          ],
        },
      },
    ),
    copySecrets: value('boolean', 'Whether copies may name Secrets.', options.copySecrets),
    maxGrant: value('string', 'The longest that a grant may last, such as 12h or 7d.', options.maxGrant, {
      pattern: DURATION,
    }),
    policies: value('boolean', 'The admission policies. They need Kubernetes 1.30.', options.policies),
    webapps: value('boolean', "WebApp, and the worker's rights over workloads.", options.webapps),
    claims: value('boolean', "TeamSpaceClaim, and the worker's right to create TeamSpaces.", options.claims),
  };
}

export function chartValues(options: InstallOptions, pods: { replicas: unknown; resources: unknown }): Values {
  const forPrometheus = (what: string): Value =>
    group(`${what} It needs the Prometheus Operator.`, {
      enabled: value('boolean', 'Whether to make it.', false),
      labels: value('object', 'The labels by which your Prometheus selects it.', {}, TEXT_MAP),
    });
  return {
    // A default in values.yaml could not be told from a value that was given.
    ...mapValues(optionValues(options), ({ default: initial, ...option }, name) =>
      isGiven(options, name as OptionName)
        ? { ...option, default: initial }
        : { ...option, description: `${option.description} Default: ${JSON.stringify(initial)}` },
    ),
    replicas: value('integer', 'How many pods run. One of them leads.', pods.replicas, { minimum: 0 }),
    resources: value('object', "The worker's requests and limits.", pods.resources),
    ...POD_VALUES,
    metricLabels: value('array', "The keys of teams' labels that the metric teamspace_team_info carries.", [], {
      items: { type: 'string', pattern: QUALIFIED_NAME },
    }),
    podMonitor: forPrometheus('A PodMonitor that scrapes the worker.'),
    prometheusRule: forPrometheus('A PrometheusRule with the alerts and the recording rules.'),
  };
}

export function valuesSchema(values: Values): object {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    // A parent chart passes on these two.
    ...group('The values of the TeamSpace chart.', {
      ...values,
      global: value('object', 'Not used.', undefined),
      enabled: value('boolean', 'For the condition of a parent chart.', undefined),
    }),
    // `null` takes a value out.
    required: Object.keys(values).filter(
      (name) => !(name in POD_VALUES || name in DEFAULT_OPTIONS) && name !== 'resources',
    ),
  };
}

export function valuesFile(values: Values): string {
  const defaults = (level: Values): object =>
    mapValues(level, ({ properties, default: initial }) => (properties ? defaults(properties) : initial));
  const document = new Document(defaults(values));
  const comment = (node: unknown, level: Values = {}): void => {
    for (const { key, value: inner } of isMap(node) ? node.items : []) {
      const described = isScalar(key) ? level[String(key.value)] : undefined;
      if (isScalar(key) && described) key.commentBefore = ` ${described.description}`;
      comment(inner, described?.properties);
    }
  };
  comment(document.contents, values);
  const unset = Object.entries(values).filter(([, each]) => each.default === undefined && !each.properties);
  document.commentBefore = [
    ' An option that is not set keeps its installed value. The defaults are for a first installation.',
    ...unset.map(([name, { description }]) => `   ${name}: ${description}`),
  ].join('\n');
  return document.toString();
}
