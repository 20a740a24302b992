/** The kinds that `objects` may hold, as `--object-kinds` names them. */
import { groupOf, usualPlural } from '../kube/kinds.js';
import { DNS_SUBDOMAIN } from './schema.js';

/** What RBAC and admission policies call a kind. */
export interface Resource {
  readonly plural: string;
  readonly group: string;
}

export const DEFAULT_OBJECT_KINDS = ['ServiceAccount', 'ConfigMap', 'NetworkPolicy', 'LimitRange', 'ResourceQuota'];

export const RESOURCE_NAME = `^([a-z][-a-z0-9]*)(?:[.](${DNS_SUBDOMAIN}))?$`;

const BUILT_IN = new Map(
  Object.entries({
    '': [
      'ServiceAccount',
      'ConfigMap',
      'LimitRange',
      'ResourceQuota',
      'Service',
      'PersistentVolumeClaim',
      'PodTemplate',
    ],
    'networking.k8s.io': ['NetworkPolicy', 'Ingress'],
    'rbac.authorization.k8s.io': ['Role', 'RoleBinding'],
    apps: ['Deployment', 'StatefulSet', 'DaemonSet'],
    batch: ['Job', 'CronJob'],
    policy: ['PodDisruptionBudget'],
    autoscaling: ['HorizontalPodAutoscaler'],
  }).flatMap(([group, kinds]) => kinds.map((kind): [string, Resource] => [kind, { plural: usualPlural(kind), group }])),
);

export function usualResources(): Resource[] {
  return [...BUILT_IN.values()];
}

/** `name` is a built-in kind such as `Role`, or `<plural>.<group>`. Unset if it is neither, or is Secret. */
export function resourceNamed(name: string): Resource | undefined {
  const [, plural, group = ''] = new RegExp(RESOURCE_NAME).exec(name) ?? [];
  return BUILT_IN.get(name) ?? (plural && name !== 'secrets' ? { plural, group } : undefined);
}

export function nameOfResource({ plural, group }: Resource): string {
  const [kind] = [...BUILT_IN].find(([, known]) => known.plural === plural && known.group === group) ?? [];
  return kind ?? (group ? `${plural}.${group}` : plural);
}

/** As `--object-kinds` names it. Where there is no cluster to ask, the plural is the usual one. */
export function nameOfKind(type: { apiVersion: string; kind: string; plural?: string }): string {
  return nameOfResource({ plural: type.plural ?? usualPlural(type.kind), group: groupOf(type) });
}

export function objectResources({ objectKinds }: { objectKinds: readonly string[] }): Resource[] {
  return objectKinds.flatMap((name) => resourceNamed(name) ?? []);
}
