import { Chart } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import type { InstallProps } from '../src/api/installation.js';
import { Label, WORKER_NAME } from '../src/api/names.js';
import { INSTALLATION_LABELS, resolveOptions } from './options.js';

const PORT = 8080;
export const PORT_NAME = 'http';
export const POD_LABELS = { 'app.kubernetes.io/name': WORKER_NAME };

/** The worker as two pods, one of which leads. Leave it out to run the worker under systemd. */
export class DeploymentChart extends Chart {
  constructor(scope: Construct, id: string, props?: InstallProps) {
    const { namespace, image } = resolveOptions(props);
    super(scope, id, { namespace, labels: INSTALLATION_LABELS });
    const metadata = { name: WORKER_NAME };
    const selector = { matchLabels: POD_LABELS };
    const probe = (path: string): k8s.HttpGetAction => ({ path, port: k8s.IntOrString.fromString(PORT_NAME) });
    const amount = (text: string): k8s.Quantity => k8s.Quantity.fromString(text);

    new k8s.KubeDeployment(this, 'deployment', {
      metadata,
      spec: {
        replicas: 2,
        selector,
        template: {
          metadata: { labels: POD_LABELS },
          spec: {
            serviceAccountName: WORKER_NAME,
            // No user is named: OpenShift admits only one of the namespace's range, and elsewhere the image's holds.
            securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
            topologySpreadConstraints: [
              {
                maxSkew: 1,
                topologyKey: 'kubernetes.io/hostname',
                whenUnsatisfiable: 'ScheduleAnyway',
                labelSelector: selector,
              },
            ],
            containers: [
              {
                name: 'worker',
                image,
                imagePullPolicy: 'IfNotPresent',
                args: ['run', '--namespace', namespace, '--listen', `:${PORT}`],
                ports: [{ name: PORT_NAME, containerPort: PORT }],
                readinessProbe: { httpGet: probe('/readyz'), periodSeconds: 5, timeoutSeconds: 3 },
                livenessProbe: {
                  httpGet: probe('/healthz'),
                  periodSeconds: 10,
                  timeoutSeconds: 5,
                  failureThreshold: 3,
                },
                // The request fits 1,000 teams and the limit 10,000 plain ones: see docs/performance.md.
                resources: {
                  requests: { cpu: amount('50m'), memory: amount('128Mi') },
                  limits: { memory: amount('512Mi') },
                },
                securityContext: {
                  allowPrivilegeEscalation: false,
                  readOnlyRootFilesystem: true,
                  capabilities: { drop: ['ALL'] },
                },
              },
            ],
          },
        },
      },
    });
    new k8s.KubePodDisruptionBudget(this, 'budget', {
      metadata,
      spec: { selector, maxUnavailable: k8s.IntOrString.fromNumber(1) },
    });
    // The metrics name every team, and have no authentication.
    const noTeam = { matchExpressions: [{ key: Label.team, operator: 'DoesNotExist' }] };
    new k8s.KubeNetworkPolicy(this, 'isolation', {
      metadata,
      spec: { podSelector: selector, policyTypes: ['Ingress'], ingress: [{ from: [{ namespaceSelector: noTeam }] }] },
    });
  }
}
