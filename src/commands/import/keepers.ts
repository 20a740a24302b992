/** What a controller or a platform keeps. In a spec it would outlive its withdrawal, and undo their changes. It is pure. */
import { writersOf } from '../../apply/drift.js';
import { type Namespace, RESOURCE_QUOTA, ROLE_BINDING } from '../../kube/builtin.js';
import type { KubeObject, OwnerReference } from '../../kube/objects.js';
import { inHelmRelease } from '../../api/tracking.js';

export const GKE = 'GKE';

const RANCHER_KEY = /^([^/]*\.)?cattle\.io\//;
const OPENSHIFT_BINDINGS = ['system:image-pullers', 'system:image-builders', 'system:deployers'];
const OPENSHIFT_LABELLER = 'pod-security-admission-label-synchronization-controller';

/** A key that shows who made an object, where it has no owner. */
const MAKERS: [string, RegExp][] = [
  ['OLM', /^olm\.(owner|managed)$/],
  ['Rancher', RANCHER_KEY],
  ['Kyverno', /^generate\.kyverno\.io\//],
  ['HNC', /^hnc\.x-k8s\.io\/inherited-from$/],
  ['the add-on manager', /^addonmanager\.kubernetes\.io\/mode$/],
];

/** Keys that a platform writes on what others made. */
const WRITERS: [string, RegExp][] = [
  ['Rancher', RANCHER_KEY],
  ['OpenShift', /^openshift\.io\/(sa\.scc\.|internal-registry-pull-secret-ref$)/],
  ['OpenShift', /^security\.openshift\.io\/MinimallySufficientPodSecurityStandard$/],
  ['OLM', /^(olm\.operatorgroup(\.uid)?|operators\.coreos\.com)\//],
  ['HNC', /^([^/]*\.)?hnc\.x-k8s\.io\//],
];

export function isTenant({ apiVersion, kind }: OwnerReference): boolean {
  return kind === 'Tenant' && apiVersion.startsWith('capsule.clastix.io/');
}

export function tenantOf({ metadata }: Namespace): string | undefined {
  return metadata.ownerReferences?.find(isTenant)?.name ?? metadata.labels?.['capsule.clastix.io/tenant'];
}

export function isCapsules({ metadata }: KubeObject): boolean {
  return metadata.ownerReferences?.some(isTenant) ?? false;
}

/** Any owner counts, since the object goes when its owner does. A Tenant does not: a TeamSpace takes its place. */
export function keeperOf({ kind, metadata }: KubeObject): string | undefined {
  if (inHelmRelease(metadata)) return 'Helm';
  if (kind === RESOURCE_QUOTA.kind && metadata.name === 'gke-resource-quotas') return GKE;
  if (kind === ROLE_BINDING.kind && OPENSHIFT_BINDINGS.includes(metadata.name)) return 'OpenShift';
  const keys = Object.keys({ ...metadata.labels, ...metadata.annotations });
  const [maker] = MAKERS.find(([, pattern]) => keys.some((key) => pattern.test(key))) ?? [];
  const owner = metadata.ownerReferences?.find((reference) => !isTenant(reference));
  return maker ?? (owner && `${owner.kind} ${owner.name}`);
}

export function keeperOfKey(object: KubeObject, field: 'labels' | 'annotations', key: string): string | undefined {
  if (writersOf(object, ['metadata', field, key]).includes(OPENSHIFT_LABELLER)) return 'OpenShift';
  return WRITERS.find(([, pattern]) => pattern.test(key))?.[0];
}
