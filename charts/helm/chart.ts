/** The files of the Helm chart. */
import { readFileSync } from 'node:fs';
import { App, type Chart, Yaml } from 'cdk8s';
import type { k8s } from 'cdk8s-plus-28';
import { parse } from 'yaml';
import manifest from '../../package.json' with { type: 'json' };
import {
  DEFAULT_OPTIONS,
  type InstallOptions,
  type InstallProps,
  OPTION_NAMES,
  type OptionName,
} from '../../src/api/installation.js';
import {
  HELM_NAMESPACE,
  HELM_RELEASE,
  Label,
  MEMBERS_NAMESPACE,
  PolicyName,
  SHARED_NAMESPACE,
  SYSTEM_NAMESPACE,
  WORKER_NAME,
} from '../../src/api/names.js';
import { NAMESPACE, POLICY, POLICY_BINDING } from '../../src/kube/builtin.js';
import type { KubeObject } from '../../src/kube/objects.js';
import { mapValues } from '../../src/util/json.js';
import { CrdsChart } from '../crds.js';
import { DeploymentChart, POD_LABELS, PORT_NAME } from '../deployment.js';
import { INSTALLATION_LABELS } from '../options.js';
import { PoliciesChart } from '../policies/chart.js';
import { RbacChart } from '../rbac.js';
import { OPTIONS_HELPER, READ_OPTIONS } from './options.js';
import { fillIn, PLACEHOLDERS } from './placeholders.js';
import { raw, valueOf, when, withSwitches } from './template.js';
import { chartValues, POD_VALUES, valuesFile, valuesSchema } from './values.js';

type ChartClass = new (app: App, id: string, props: InstallProps) => Chart;

/** Those that are on by default are the outer conditions. */
const SWITCHES = [true, false].flatMap((initial) => OPTION_NAMES.filter((name) => DEFAULT_OPTIONS[name] === initial));
const RULE_FILES = ['monitoring/recording-rules.yaml', 'monitoring/alerts.yaml'];

const NOTES = `The worker runs in the namespace {{ $options.namespace }}. To check it:

  teamspace doctor --namespace {{ $options.namespace }}

"helm uninstall" stops the worker, and leaves the CRDs, the admission policies and every team.`;

/** The options that were given become the chart's own values. */
export function helmChart(options: InstallOptions): Record<string, string | object> {
  const { spec, container } = workerPods(options);
  const values = chartValues(options, { replicas: spec.replicas, resources: container.resources });
  const { name, version, description } = manifest;
  const templates = {
    // Not in `crds/`, which Helm never upgrades.
    'crds.yaml': templateOf(CrdsChart, SWITCHES),
    'policies.yaml': when('$options.policies', [
      ...templateOf(
        PoliciesChart,
        SWITCHES.filter((name) => name !== 'policies'),
      ),
      '{{- else }}',
      ...noPoliciesLeft(),
    ]),
    'rbac.yaml': templateOf(RbacChart, SWITCHES),
    'namespace.yaml': [
      ...workerNamespace(),
      ...sharedNamespace(),
      ...unlessForeign(`"${MEMBERS_NAMESPACE}"`, namespaceLines(MEMBERS_NAMESPACE, {})),
    ],
    'deployment.yaml': deployment(),
    'monitoring.yaml': monitoring(),
    'NOTES.txt': [NOTES],
  };
  const text = (lines: string[]): string => `${[READ_OPTIONS, ...lines].join('\n').trimEnd()}\n`;
  return {
    'Chart.yaml': Yaml.stringify({ apiVersion: 'v2', name, description, version, appVersion: version }),
    'values.yaml': valuesFile(values),
    'values.schema.json': valuesSchema(values),
    'templates/_options.tpl': `${OPTIONS_HELPER}\n`,
    ...Object.fromEntries(Object.entries(templates).map(([file, lines]) => [`templates/${file}`, text(lines)])),
  };
}

function synthesize(chart: ChartClass, props: InstallProps): KubeObject[] {
  return new chart(new App(), 'chart', { ...PLACEHOLDERS, ...props }).toJson() as KubeObject[];
}

function templateOf(chart: ChartClass, switches: readonly OptionName[]): string[] {
  return withSwitches(switches, (setting) =>
    fillIn(synthesize(chart, setting as InstallProps).filter(({ kind }) => kind !== NAMESPACE.kind)),
  );
}

/** Helm keeps the policies, so they would stay in force and never be updated, not even for a worker that has moved. */
function noPoliciesLeft(): string[] {
  const { apiVersion, kind, plural } = POLICY_BINDING;
  const removal = `kubectl delete ${plural},${POLICY.plural} -l ${Label.partOf}=${WORKER_NAME}`;
  return when(
    `.Capabilities.APIVersions.Has "${apiVersion}/${kind}"`,
    when(`lookup "${apiVersion}" "${kind}" "" "${PolicyName.installation}"`, [
      `{{- fail "policies is false, but they are in the cluster, and Helm would leave them in force. To remove them: ${removal}" }}`,
    ]),
  );
}

function namespaceLines(name: string, props: InstallProps): string[] {
  return fillIn(
    synthesize(RbacChart, props).filter(({ kind, metadata }) => kind === NAMESPACE.kind && metadata.name === name),
  );
}

/** Helm refuses to install over an object that is not its release's, such as a namespace that `uninstall` has left. */
function unlessForeign(name: string, lines: string[]): string[] {
  const mark = (key: string): string => `(dig "metadata" "annotations" "${key}" "" $live)`;
  const isOwn = `and (eq ${mark(HELM_RELEASE)} .Release.Name) (eq ${mark(HELM_NAMESPACE)} .Release.Namespace)`;
  return [`{{- $live := lookup "v1" "${NAMESPACE.kind}" "" ${name} }}`, ...when(`or (not $live) (${isOwn})`, lines)];
}

/** Helm stores a release in its namespace, which therefore has to exist first and cannot be part of it. */
function workerNamespace(): string[] {
  const lines = when(`eq $options.namespace "${SYSTEM_NAMESPACE}"`, [
    ...namespaceLines(SYSTEM_NAMESPACE, { namespace: SYSTEM_NAMESPACE }),
    '{{- else }}',
    ...namespaceLines(PLACEHOLDERS.namespace, {}),
  ]);
  return when('ne $options.namespace .Release.Namespace', unlessForeign('$options.namespace', lines));
}

function sharedNamespace(): string[] {
  const lines = namespaceLines(SHARED_NAMESPACE, { copySecrets: true });
  return when('$options.copySecrets', unlessForeign(`"${SHARED_NAMESPACE}"`, lines));
}

function workerPods(props: InstallProps): {
  objects: KubeObject[];
  spec: k8s.DeploymentSpec;
  container: k8s.Container;
} {
  const objects = synthesize(DeploymentChart, props);
  const { spec } = objects[0] as KubeObject & { spec: k8s.DeploymentSpec };
  return { objects, spec, container: spec.template.spec?.containers[0] as k8s.Container };
}

function deployment(): string[] {
  const { objects, spec, container } = workerPods({});
  const labels = when('.Values.metricLabels', ['- --metric-labels', '- {{ join "," .Values.metricLabels | toJson }}']);
  container.args?.push(raw(labels.join('\n')));
  Object.assign(spec, { replicas: valueOf('.Values.replicas') });
  Object.assign(container, { resources: valueOf('.Values.resources') });
  Object.assign(
    spec.template.spec ?? {},
    mapValues(POD_VALUES, (_, name) => valueOf(`.Values.${name}`)),
  );
  // A field whose value is empty is left out.
  return fillIn(objects).flatMap((line) => {
    const name = Object.keys(POD_VALUES).find((key) => line.includes(`.Values.${key} `));
    return name ? when(`.Values.${name}`, [line]) : [line];
  });
}

function monitoring(): string[] {
  const optional = (value: string, kind: string, spec: object): string[] => {
    const labels = valueOf(
      `(merge (fromJson \`${JSON.stringify(INSTALLATION_LABELS)}\`) (default dict .Values.${value}.labels))`,
    );
    const metadata = { name: WORKER_NAME, namespace: PLACEHOLDERS.namespace, labels };
    return when(`.Values.${value}.enabled`, fillIn([{ apiVersion: 'monitoring.coreos.com/v1', kind, metadata, spec }]));
  };
  const groups = RULE_FILES.flatMap((file) => (parse(readFileSync(file, 'utf8')) as { groups: object[] }).groups);
  return [
    ...optional('podMonitor', 'PodMonitor', {
      selector: { matchLabels: POD_LABELS },
      // Or Prometheus would put the worker's namespace in place of the team's.
      podMetricsEndpoints: [{ port: PORT_NAME, honorLabels: true }],
    }),
    ...optional('prometheusRule', 'PrometheusRule', { groups }),
  ];
}
