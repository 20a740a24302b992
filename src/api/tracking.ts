/** Which deployment tool would delete an object once it leaves Git, and what stops that. It is pure. */
import { HELM_RELEASE } from './names.js';
import type { Metadata } from '../kube/objects.js';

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
];

const TRACKING_KEYS = [
  /^(kustomize|helm)\.toolkit\.fluxcd\.io\/(name|namespace|checksum)$/,
  /^argocd\.argoproj\.io\/(tracking-id|installation-id|instance)$/,
  /^(app\.kubernetes\.io\/instance|helm\.sh\/chart|meta\.helm\.sh\/.*)$/,
  /^(config\.k8s\.io\/owning-inventory|applyset\.kubernetes\.io\/part-of|kapp\.k14s\.io\/.*)$/,
  /^([^/]*\.)?(capsule\.clastix\.io|projectcapsule\.dev)\//,
];

/** A label or an annotation by which a tool knows what is its own. In a spec, the worker would keep putting it back. */
export function isTrackingMark(key: string, value: string): boolean {
  return (
    TRACKING_KEYS.some((pattern) => pattern.test(key)) || (key === 'app.kubernetes.io/managed-by' && value === 'Helm')
  );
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
