import { createHash } from 'node:crypto';
import { Chart } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { Annotation, Label } from '../../api/names.js';
import type { Quantity } from '../../api/quantity.js';
import { DEFAULT_PORT, DEFAULT_REPLICAS, type WebAppSpec } from '../../api/webapp.js';
import { setUserMap, synthesize } from '../../apply/synthesize.js';
import type { KubeObject, OwnerReference } from '../../kube/objects.js';
import { filterKeys, mapValues, nonEmpty } from '../../support/json.js';
import { aboveDefaultLimit } from './fit.js';

const CONFIG_PATH = '/etc/config';
const PORT_NAME = 'http';
const UNPRIVILEGED_ID = 65532;

export interface WebAppChartProps {
  readonly name: string;
  readonly namespace: string;
  readonly spec: WebAppSpec;
  /** @default - the objects have no owner */
  readonly owner?: OwnerReference;
  /** The Pod Security level that the namespace enforces. @default - none */
  readonly podSecurity?: string;
  /** How many pods the team may run. @default - enough */
  readonly podQuota?: number;
  /** The limits that the namespace gives a container that declares none. @default - none */
  readonly defaultLimits?: Record<string, string>;
  /** The platform picks the user that a pod runs as. @default false */
  readonly platformAssignsUser?: boolean;
  /** A rollout stops an old pod before it starts a new one. @default - only if the replicas fill `podQuota` */
  readonly stopFirst?: boolean;
}

/**
 * The server's defaults are spelt out, so that they are put back like any other field. The `Kube*` classes are used
 * because the higher-level ones add fields that the server drops, which would read as drift.
 */
class WebAppChart extends Chart {
  constructor(scope: Construct, id: string, props: WebAppChartProps) {
    const { name, namespace, spec, owner, stopFirst, podQuota = Infinity } = props;
    const labels = { [Label.webApp]: name };
    super(scope, id, { namespace, labels });
    const metadata = { name, ownerReferences: owner && [owner] };
    const { replicas = DEFAULT_REPLICAS, config = {} } = spec;

    setUserMap(new k8s.KubeConfigMap(this, 'config', { metadata }), '/data', config);
    new k8s.KubeService(this, 'service', {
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
    new k8s.KubeDeployment(this, 'deployment', {
      metadata,
      spec: {
        replicas,
        selector: { matchLabels: labels },
        revisionHistoryLimit: 3,
        progressDeadlineSeconds: 600,
        strategy: {
          type: 'RollingUpdate',
          rollingUpdate: {
            maxSurge: k8s.IntOrString.fromNumber(surge),
            maxUnavailable: k8s.IntOrString.fromNumber(1 - surge),
          },
        },
        template: {
          metadata: { labels, annotations: { [Annotation.configHash]: hashOf(config) } },
          spec: podSpec(props),
        },
      },
    });
  }
}

export function webAppObjects(props: WebAppChartProps): KubeObject[] {
  return synthesize((app) => new WebAppChart(app, 'webapp', props));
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
  return {
    name,
    valueFrom: {
      ...valueFrom,
      fieldRef: fieldRef && { ...fieldRef, apiVersion: 'v1' },
      resourceFieldRef: resourceFieldRef && { ...resourceFieldRef, divisor },
    },
  };
}

function quantities(amounts: Record<string, Quantity> = {}): Record<string, k8s.Quantity> | undefined {
  return nonEmpty(mapValues(amounts, (amount) => k8s.Quantity.fromString(String(amount))));
}

function hashOf(config: Record<string, string>): string {
  const entries = Object.entries(config).sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash('sha256').update(JSON.stringify(entries)).digest('hex').slice(0, 16);
}
