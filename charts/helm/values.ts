/** The chart's values. One schema gives `values.schema.json`, and `values.yaml` with its comments. */
import { Document, isMap, isScalar } from 'yaml';
import { DEFAULT_OPTIONS, type InstallOptions, isGiven, type OptionName, OPTIONS } from '../../src/api/installation.js';
import { SYSTEM_NAMESPACE } from '../../src/api/names.js';
import { QUALIFIED_NAME } from '../../src/api/schema.js';
import { mapValues } from '../../src/util/json.js';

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

function optionValue(options: InstallOptions, name: OptionName): Value {
  const { description, ...limits } = OPTIONS[name].value;
  // An empty namespace stands for the release's.
  const initial = name === 'namespace' && options[name] === SYSTEM_NAMESPACE ? '' : options[name];
  const type = Array.isArray(initial) ? 'array' : typeof initial === 'number' ? 'integer' : typeof initial;
  // A default in values.yaml could not be told from a value that was given.
  return isGiven(options, name)
    ? { type, description, ...limits, default: initial }
    : { type, description: `${description} Default: ${JSON.stringify(initial)}`, ...limits };
}

export function chartValues(options: InstallOptions, pods: { replicas: unknown; resources: unknown }): Values {
  const forPrometheus = (what: string): Value =>
    group(`${what} It needs the Prometheus Operator.`, {
      enabled: value('boolean', 'Whether to make it.', false),
      labels: value('object', 'The labels by which your Prometheus selects it.', {}, TEXT_MAP),
    });
  return {
    ...mapValues<unknown, Value>(OPTIONS, (_, name) => optionValue(options, name as OptionName)),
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
