/** What a controller or a platform keeps. In a spec it would outlive its withdrawal, and undo their changes. It is pure. */
import { inHelmRelease } from '../api/tracking.js';
import { writersOf } from './drift.js';
import { type Namespace, RESOURCE_QUOTA, ROLE_BINDING, SERVICE_ACCOUNT } from '../kube/builtin.js';
import type { KubeObject, OwnerReference } from '../kube/objects.js';

export const GKE = 'GKE';

const RANCHER_KEY = /^([^/]*\.)?cattle\.io\//;
const OPENSHIFT_BINDINGS = ['system:image-pullers', 'system:image-builders', 'system:deployers'];
const OPENSHIFT_ACCOUNTS = ['builder', 'deployer'];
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
  ['OpenShift Pipelines', /^openshift-pipelines\.tekton\.dev\//],
  ['OLM', /^(olm\.operatorgroup(\.uid)?|operators\.coreos\.com)\//],
  ['HNC', /^([^/]*\.)?hnc\.x-k8s\.io\//],
];

const PLATFORM_NAMESPACES = [
  /^(openshift(-.+)?|(gke|cattle|config-management|aks)-.+|gmp-(system|public)|fleet-(default|local))$/,
  /^(amazon-(cloudwatch|guardduty)|tigera-operator|calico-apiserver|cert-manager|ingress-nginx|argocd|kyverno)$/,
  /^(app-routing|calico|capsule|flux|gatekeeper|hnc|istio|longhorn|metallb|resource-group)-system$/,
];

/** Whether the cluster or one of its add-ons runs there. */
export function isPlatforms({ metadata: { name, labels = {} } }: Namespace): boolean {
  return (
    PLATFORM_NAMESPACES.some((pattern) => pattern.test(name)) ||
    'addonmanager.kubernetes.io/mode' in labels ||
    labels['kubernetes.azure.com/managedby'] === 'aks'
  );
}

function isCapsule({ apiVersion, kind }: OwnerReference): boolean {
  return (
    apiVersion.startsWith('capsule.clastix.io/') && ['Tenant', 'GlobalResourceQuota', 'ResourcePool'].includes(kind)
  );
}

export function isTenant(owner: OwnerReference): boolean {
  return owner.kind === 'Tenant' && isCapsule(owner);
}

export function tenantOf({ metadata }: Namespace): string | undefined {
  return metadata.ownerReferences?.find(isTenant)?.name ?? metadata.labels?.['capsule.clastix.io/tenant'];
}

export function capsuleOwnerOf({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata.ownerReferences?.find(isCapsule);
}

/** The tool that a TeamSpace takes the place of. It rewrites this object for as long as it runs, and then removes it. */
export function predecessorOf(object: KubeObject): 'Capsule' | 'HNC' | undefined {
  if (object.kind === RESOURCE_QUOTA.kind && object.metadata.name === 'hrq.hnc.x-k8s.io') return 'HNC';
  return capsuleOwnerOf(object) && 'Capsule';
}

/** Any owner counts, since the object goes when its owner does. Capsule does not: a TeamSpace takes its place. */
export function keeperOf({ kind, metadata }: KubeObject): string | undefined {
  if (inHelmRelease(metadata)) return 'Helm';
  if (kind === RESOURCE_QUOTA.kind && metadata.name === 'gke-resource-quotas') return GKE;
  if (kind === ROLE_BINDING.kind && OPENSHIFT_BINDINGS.includes(metadata.name)) return 'OpenShift';
  const keys = Object.keys({ ...metadata.labels, ...metadata.annotations });
  const [maker] = MAKERS.find(([, pattern]) => keys.some((key) => pattern.test(key))) ?? [];
  const onOpenShift = keys.some((key) => key.startsWith('openshift.io/'));
  if (kind === SERVICE_ACCOUNT.kind && onOpenShift && OPENSHIFT_ACCOUNTS.includes(metadata.name)) return 'OpenShift';
  const owner = metadata.ownerReferences?.find((reference) => !isCapsule(reference));
  return maker ?? (owner && `${owner.kind} ${owner.name}`);
}

export function keeperOfKey(object: KubeObject, field: 'labels' | 'annotations', key: string): string | undefined {
  if (writersOf(object, ['metadata', field, key]).includes(OPENSHIFT_LABELLER)) return 'OpenShift';
  return WRITERS.find(([, pattern]) => pattern.test(key))?.[0];
}
