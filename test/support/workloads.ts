import { CRD } from '../../src/kube/builtin.js';
import { defineKind, type Kind } from '../../src/kube/kinds.js';
import { core } from './objects.js';

/** Pods, and the objects that make them or expose them. */
export const container = (name: string, more?: object) => ({ name, image: 'localhost/none', ...more });

export const main = (more?: object) => ({ containers: [container('main', more)] });

export const pod = (namespace: string, spec?: object, name = 'p') =>
  core('Pod', name, { namespace }, { spec: { ...main(), ...spec } });

/** It makes no pod. */
export function workload({ apiVersion, kind }: Kind, namespace: string, podSpec: object, podLabels?: object) {
  const labels = { app: 'w' };
  const restartPolicy = kind.endsWith('Job') ? 'Never' : 'Always';
  const template = {
    metadata: { labels: { ...labels, ...podLabels } },
    spec: { ...main(), restartPolicy, ...podSpec },
  };
  const spec = {
    CronJob: { suspend: true, schedule: '@daily', jobTemplate: { spec: { template } } },
    Job: { suspend: true, template },
    DaemonSet: { selector: { matchLabels: labels }, template },
    ReplicationController: { replicas: 0, template },
  }[kind] ?? { replicas: 0, selector: { matchLabels: labels }, template };
  return { apiVersion, kind, metadata: { name: 'w', namespace }, spec };
}

const of = (apiVersion: string, kind: string) => (namespace: string, spec?: object, annotations?: object) => ({
  apiVersion,
  kind,
  metadata: { name: 'x', namespace, annotations },
  spec,
});

export const BACKEND = { service: { name: 'web', port: { number: 80 } } };
export const ingress = of('networking.k8s.io/v1', 'Ingress');
export const httpRoute = of('gateway.networking.k8s.io/v1', 'HTTPRoute');
export const grpcRoute = of('gateway.networking.k8s.io/v1', 'GRPCRoute');
export const tlsRoute = of('gateway.networking.k8s.io/v1', 'TLSRoute');
export const openShiftRoute = of('route.openshift.io/v1', 'Route');
export const serviceOf = (namespace: string, spec?: object) =>
  of('v1', 'Service')(namespace, { ports: [{ port: 80 }], ...spec });

export const CLAIM_SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
export const volumeOf = (namespace: string, spec?: object, annotations?: object) =>
  of('v1', 'PersistentVolumeClaim')(namespace, { ...CLAIM_SPEC, ...spec }, annotations);

export const kindOfObject = ({ apiVersion, kind }) => defineKind(apiVersion, kind);

/** Another project's kind, with any spec. */
export function foreignCrd(sample) {
  const { kind, plural, apiVersion } = kindOfObject(sample);
  const [group, version] = apiVersion.split('/');
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return {
    apiVersion: CRD.apiVersion,
    kind: CRD.kind,
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved' } },
    spec: {
      group,
      scope: group.startsWith('capsule') ? 'Cluster' : 'Namespaced',
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}
