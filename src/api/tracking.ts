/** Which deployment tool would delete an object once it leaves Git, and what stops that. It is pure. */
import type { Metadata } from '../kube/objects.js';
import { HELM_RELEASE } from './names.js';

type Marks = Pick<Metadata, 'labels' | 'annotations'>;

export interface Tracker {
  name: string;
  tracks(marks: Marks): boolean;
  /** The annotation that makes it leave an object alone. */
  key: string;
  /** Its value, given the one that is there. */
  keeping(value?: string): string;
  /** What that annotation does not prevent, if only the live object has it. */
  caveat?: string;
}

const ARGO_KEEPS = ['Prune=false', 'Delete=false'];

export function inHelmRelease({ annotations }: Marks): boolean {
  return annotations?.[HELM_RELEASE] !== undefined;
}

function inConfigSync({ annotations }: Marks): boolean {
  return annotations?.['configmanagement.gke.io/managed'] === 'enabled';
}

const DETACH = { key: 'client.lifecycle.config.k8s.io/deletion', keeping: () => 'detach' };

const TRACKERS: Tracker[] = [
  {
    name: 'Flux',
    tracks: ({ labels }) => labels?.['kustomize.toolkit.fluxcd.io/name'] !== undefined,
    key: 'kustomize.toolkit.fluxcd.io/prune',
    keeping: () => 'disabled',
  },
  {
    name: 'Argo CD',
    tracks: ({ labels = {}, annotations = {} }) =>
      'argocd.argoproj.io/tracking-id' in annotations ||
      'argocd.argoproj.io/instance' in labels ||
      // It can track by this label, which most charts set too.
      ('app.kubernetes.io/instance' in labels && !inHelmRelease({ annotations })),
    key: 'argocd.argoproj.io/sync-options',
    keeping(value = '') {
      const options = value.split(',').flatMap((option) => option.trim() || []);
      if (ARGO_KEEPS.every((option) => options.includes(option))) return value;
      return [...options.filter((option) => !/^(Prune|Delete)=/.test(option)), ...ARGO_KEEPS].join();
    },
  },
  {
    name: 'Helm',
    tracks: inHelmRelease,
    key: 'helm.sh/resource-policy',
    keeping: () => 'keep',
    caveat: '"helm uninstall" reads it from the release alone, so also put it in the chart, and upgrade.',
  },
  { name: 'Config Sync', tracks: inConfigSync, ...DETACH },
  {
    name: 'kpt',
    tracks: (marks) => marks.annotations?.['config.k8s.io/owning-inventory'] !== undefined && !inConfigSync(marks),
    ...DETACH,
  },
  {
    name: 'kapp',
    tracks: ({ labels }) => labels?.['kapp.k14s.io/app'] !== undefined,
    key: 'kapp.k14s.io/delete-strategy',
    keeping: () => 'orphan',
    caveat: '"kapp deploy" takes off what its manifest lacks, so also put it there, and deploy.',
  },
];

/** A tool that no annotation keeps from deleting what is its own. */
export interface Holder {
  name: string;
  holds(marks: Marks): boolean;
  /** When it deletes. */
  when: string;
  /** What makes it let go. */
  step: string;
}

const APPLY_SET = 'applyset.kubernetes.io/part-of';
const ANCHOR = 'hnc.x-k8s.io/subnamespace-of';
const MANAGED_BY_ARM = 'kubernetes.azure.com/managedByArm';

const HOLDERS: Holder[] = [
  {
    name: 'An ApplySet',
    // Config Sync sets the label too, and prunes by its own rules.
    holds: (marks) => marks.labels?.[APPLY_SET] !== undefined && !inConfigSync(marks),
    when: 'at the first "kubectl apply --prune" that lacks it',
    step: `Take it out of the manifests, and remove the label ${APPLY_SET} before the next apply.`,
  },
  {
    name: 'HNC',
    holds: ({ annotations }) => annotations?.[ANCHOR] !== undefined,
    when: 'with its SubnamespaceAnchor or its parent',
    step: `Remove the annotation ${ANCHOR}, and delete the anchor once its state is Conflict.`,
  },
  {
    name: 'AKS',
    holds: ({ labels }) => labels?.[MANAGED_BY_ARM] === 'true',
    when: 'with the managed namespace in Azure, if that has the delete policy Delete',
    step: 'Until it lets go it also refuses consent and the worker. Set the delete policy to Keep, and delete the managed namespace in Azure.',
  },
];

export function holdersOf(marks: Marks): Holder[] {
  return HOLDERS.filter((holder) => holder.holds(marks));
}

const TRACKING_KEYS = [
  /^(kustomize|helm)\.toolkit\.fluxcd\.io\/(name|namespace|checksum)$/,
  /^argocd\.argoproj\.io\/(tracking-id|installation-id|instance)$/,
  /^(app\.kubernetes\.io\/instance|helm\.sh\/chart|meta\.helm\.sh\/.*)$/,
  /^(config\.k8s\.io\/owning-inventory|applyset\.kubernetes\.io\/part-of|kapp\.k14s\.io\/(?!delete-strategy$).*)$/,
  /^(configmanagement|configsync)\.gke\.io\//,
  /^([^/]*\.)?(capsule\.clastix\.io|projectcapsule\.dev)\//,
];

/** A label or an annotation by which a tool knows what is its own. In a spec, the worker would keep putting it back. */
export function isTrackingMark(key: string, value: string): boolean {
  if (key === 'app.kubernetes.io/managed-by') return ['Helm', 'configmanagement.gke.io'].includes(value);
  return key === MANAGED_BY_ARM || TRACKING_KEYS.some((pattern) => pattern.test(key));
}

export function trackersOf(marks: Marks): Tracker[] {
  return TRACKERS.filter((tracker) => tracker.tracks(marks));
}

/** The annotations with which the object outlives its place in Git. */
export function keepingAnnotations(marks: Marks): Record<string, string> {
  return Object.fromEntries(
    trackersOf(marks).map((tracker) => [tracker.key, tracker.keeping(marks.annotations?.[tracker.key])]),
  );
}

/** The tools that could delete it as it is now. */
export function threatsTo(marks: Marks): Tracker[] {
  const wanted = keepingAnnotations(marks);
  return trackersOf(marks).filter(({ key, caveat }) => caveat ?? marks.annotations?.[key] !== wanted[key]);
}

/** Whether a tool would create it again at its next sync, if it were deleted. */
export function isAppliedFromGit(marks: Marks): boolean {
  const syncs = trackersOf(marks).some(({ name }) => ['Flux', 'Argo CD', 'Config Sync'].includes(name));
  return syncs || marks.labels?.['helm.toolkit.fluxcd.io/name'] !== undefined;
}

/** For what holds or guards teams' data, so that `helm uninstall`, and pruning by any of these tools, leave it. */
export const NEVER_PRUNED = Object.fromEntries(TRACKERS.map((tracker) => [tracker.key, tracker.keeping()]));
