/** The kinds that `objects` may hold, as `--object-kinds` names them. */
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

/** For where there is no cluster to ask. */
export function usualPlural(kind: string): string {
  return `${kind
    .toLowerCase()
    .replace(/(?<=[^aeiou])y$/, 'ie')
    .replace(/(?<=s|x|ch|sh)$/, 'e')}s`;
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

export function objectResources({
  objectKinds = DEFAULT_OBJECT_KINDS,
}: {
  objectKinds?: readonly string[];
}): Resource[] {
  return objectKinds.flatMap((name) => resourceNamed(name) ?? []);
}
