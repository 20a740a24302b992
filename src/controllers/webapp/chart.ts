import { createHash } from 'node:crypto';
import { k8s } from 'cdk8s-plus-28';
import { Annotation, Label } from '../../api/names.js';
import type { Quantity } from '../../api/quantity.js';
import { DEFAULT_PORT, DEFAULT_REPLICAS, type WebAppSpec } from '../../api/webapp.js';
import { newChart, setUserMap, synthesize } from '../../apply/synthesize.js';
import type { KubeObject, OwnerReference } from '../../kube/objects.js';
import { filterKeys, mapValues, nonEmpty } from '../../util/json.js';
import { aboveDefaultLimit, type Fit } from './fit.js';

const CONFIG_PATH = '/etc/config';
const PORT_NAME = 'http';
const UNPRIVILEGED_ID = 65532;

export interface WebAppChartProps extends Fit {
  readonly name: string;
  readonly namespace: string;
  readonly spec: WebAppSpec;
  /** @default - the objects have no owner */
  readonly owner?: OwnerReference;
  /** A rollout stops an old pod before it starts a new one. @default - only if the replicas fill `podQuota` */
  readonly stopFirst?: boolean;
}

/**
 * The server's defaults are spelt out, so that they are put back like any other field. The `Kube*` classes are used
 * because the higher-level ones add fields that the server drops, which would read as drift.
 */
export function webAppObjects(props: WebAppChartProps): KubeObject[] {
  const { name, namespace, spec, owner, stopFirst, podQuota = Infinity } = props;
  const labels = { [Label.webApp]: name };
  const chart = newChart({ namespace, labels });
  const metadata = { name, ownerReferences: owner && [owner] };
  const { replicas = DEFAULT_REPLICAS, config = {} } = spec;

  setUserMap(new k8s.KubeConfigMap(chart, 'config', { metadata }), '/data', config);
  new k8s.KubeService(chart, 'service', {
    metadata,
    spec: {
      type: 'ClusterIP',
      selector: labels,
      // By name, so that each pod is reached on its own port while a change of port rolls out.
      ports: [{ name: PORT_NAME, port: 80, targetPort: k8s.IntOrString.fromString(PORT_NAME), protocol: 'TCP' }],
      sessionAffinity: 'None',
      internalTrafficPolicy: 'Cluster',
    },
  });
  // With no room for one more pod, a rollout has to stop an old one first.
  const surge = replicas < podQuota && !stopFirst ? 1 : 0;
  const [maxSurge, maxUnavailable] = [surge, 1 - surge].map((pods) => k8s.IntOrString.fromNumber(pods));
  const deployment = new k8s.KubeDeployment(chart, 'deployment', {
    metadata,
    spec: {
      replicas,
      selector: { matchLabels: labels },
      revisionHistoryLimit: 3,
      progressDeadlineSeconds: 600,
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge, maxUnavailable } },
      template: {
        metadata: { labels, annotations: { [Annotation.configHash]: hashOf(config) } },
        spec: podSpec(props),
      },
    },
  });
  setUserMap(deployment, '/spec/template/metadata/labels', { ...spec.podLabels, ...labels });
  setUserMap(deployment, '/spec/template/spec/nodeSelector', spec.nodeSelector ?? {});
  return synthesize(chart);
}

function podSpec({ name, spec, podSecurity, defaultLimits, platformAssignsUser }: WebAppChartProps): k8s.PodSpec {
  const containerPort = spec.port ?? DEFAULT_PORT;
  const port = k8s.IntOrString.fromNumber(containerPort);
  // Elsewhere the image keeps its own user and capabilities, which many images need.
  const restricted = podSecurity === 'restricted';
  const id = platformAssignsUser ? undefined : UNPRIVILEGED_ID;
  const user = { runAsNonRoot: true, runAsUser: id, runAsGroup: id };
  const { serviceAccountName, resources: { requests, limits } = {} } = spec;
  // A request above the default limit would be refused, so it is its own limit.
  const raised: string[] = aboveDefaultLimit(spec, defaultLimits);
  return {
    serviceAccountName,
    serviceAccount: serviceAccountName,
    // Left unset, the account's own setting decides.
    automountServiceAccountToken: serviceAccountName ? undefined : false,
    imagePullSecrets: nonEmpty(spec.imagePullSecrets),
    tolerations: nonEmpty(spec.tolerations?.map((one) => ({ ...one, value: one.value || undefined }))),
    enableServiceLinks: false,
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    terminationGracePeriodSeconds: 30,
    securityContext: { seccompProfile: { type: 'RuntimeDefault' }, ...(restricted && user) },
    volumes: [{ name: 'config', configMap: { name, defaultMode: 0o644 } }],
    containers: [
      {
        name: 'app',
        image: spec.image,
        imagePullPolicy: 'IfNotPresent',
        command: nonEmpty(spec.command),
        args: nonEmpty(spec.args),
        ports: [{ name: PORT_NAME, containerPort, protocol: 'TCP' }],
        env: nonEmpty(spec.env?.map(variable)),
        envFrom: [{ configMapRef: { name } }, ...(spec.envFrom ?? [])],
        volumeMounts: [{ name: 'config', mountPath: CONFIG_PATH, readOnly: true }],
        resources: nonEmpty({
          requests: quantities(requests),
          limits: quantities({ ...filterKeys(requests, (resource) => raised.includes(resource)), ...limits }),
        }),
        readinessProbe: {
          ...(spec.healthPath ? { httpGet: { path: spec.healthPath, port, scheme: 'HTTP' } } : { tcpSocket: { port } }),
          periodSeconds: 3,
          timeoutSeconds: 2,
          successThreshold: 1,
          failureThreshold: 3,
        },
        securityContext: { allowPrivilegeEscalation: false, ...(restricted && { capabilities: { drop: ['ALL'] } }) },
        terminationMessagePath: '/dev/termination-log',
        terminationMessagePolicy: 'File',
      },
    ],
  };
}

/** As the server stores it: with no empty value, and with the defaults of its source. */
function variable({ name, value, valueFrom }: NonNullable<WebAppSpec['env']>[number]): k8s.EnvVar {
  if (!valueFrom) return { name, value: value || undefined };
  const { fieldRef, resourceFieldRef } = valueFrom;
  const divisor = k8s.Quantity.fromString(String(resourceFieldRef?.divisor ?? 1));
  const defaulted = {
    fieldRef: fieldRef && { ...fieldRef, apiVersion: 'v1' },
    resourceFieldRef: resourceFieldRef && { ...resourceFieldRef, divisor },
  };
  return { name, valueFrom: { ...valueFrom, ...defaulted } };
}

function quantities(list: Record<string, Quantity> = {}): Record<string, k8s.Quantity> | undefined {
  return nonEmpty(mapValues(list, (amount) => k8s.Quantity.fromString(String(amount))));
}

function hashOf(config: Record<string, string>): string {
  const entries = Object.entries(config).sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash('sha256').update(JSON.stringify(entries)).digest('hex').slice(0, 16);
}
