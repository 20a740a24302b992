/** What the worker holds in memory for WebApps. */
import { Label } from '../api/names.js';
import { type WebApp, WEBAPP } from '../api/webapp.js';
import type { ChildKind } from '../apply/drift.js';
import { compact, inNamespace, ownWatch, type WatchSpec } from '../apply/watch.js';
import { type ContainerState, type Pod, POD } from '../kube/builtin.js';
import { keyOf, type KubeObject } from '../kube/objects.js';
import { WEBAPP_CHILDREN } from '../team/model/children.js';
import { filterKeys } from '../util/json.js';
import { truncate } from '../util/text.js';

/** Anyone may give a pod our label, so what is held of one is bounded. */
const MOST_CONTAINERS = 8;
const LONGEST_IMAGE = 512;
const LONGEST_MESSAGE = 640;
const OUR_LABEL = { labelSelector: Label.webApp };

/** Indexed by namespace. */
export const WEBAPPS: WatchSpec<WebApp> = { ...ownWatch(WEBAPP), bounded: true, indexes: inNamespace };

/** A child has its WebApp's name. Anything else that bears the label is of no interest. */
function appChildWatch(kind: ChildKind): WatchSpec {
  const managers = kind.defaulted ? 'all' : 'others';
  const transform: WatchSpec['transform'] = (child) =>
    appKeyOf(child) === keyOf(child.metadata) ? compact(child, [...kind.body, 'status'], managers) : undefined;
  return { kind, selector: OUR_LABEL, bounded: true, transform };
}

export const APP_CHILD_WATCHES = new Map(WEBAPP_CHILDREN.map((kind: ChildKind) => [kind, appChildWatch(kind)]));

export function appKeyOf({ metadata }: KubeObject): string {
  return keyOf({ namespace: metadata.namespace, name: metadata.labels?.[Label.webApp] ?? '' });
}

/** Only this reason's message is read. The others change with each retry. */
function whyWaiting({ waiting: { reason, message = '' } = {} }: ContainerState = {}): ContainerState {
  const isRead = reason === 'CreateContainerConfigError';
  return { waiting: { reason, ...(isRead && { message: truncate(message, LONGEST_MESSAGE) }) } };
}

/** Indexed by the key of their WebApp. */
export const APP_PODS: WatchSpec<Pod> = {
  kind: POD,
  selector: OUR_LABEL,
  bounded: true,
  transform({ apiVersion, kind, metadata, spec, status }) {
    const { name, namespace, uid, resourceVersion, deletionTimestamp } = metadata;
    const labels = filterKeys(metadata.labels, (key) => key === Label.webApp);
    const containers = spec?.containers?.slice(0, MOST_CONTAINERS);
    const statuses = status?.containerStatuses?.slice(0, MOST_CONTAINERS);
    return {
      apiVersion,
      kind,
      metadata: { name, namespace, uid, resourceVersion, deletionTimestamp, labels },
      spec: { containers: containers?.map(({ image = '' }) => ({ image: truncate(image, LONGEST_IMAGE) })) },
      status: { phase: status?.phase, containerStatuses: statuses?.map(({ state }) => ({ state: whyWaiting(state) })) },
    };
  },
  indexes: (pod) => [appKeyOf(pod)],
};
