import { crdName, type Definition } from '../api/definition.js';
import { VERSION } from '../api/names.js';
import { CRD, type CustomResourceDefinition } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { isDeleting, type KubeObject, type Stored } from '../kube/objects.js';
import { attempt, type Read } from '../kube/read.js';
import { memoize } from '../util/async.js';
import { type Action, detach, type Plan } from './actions.js';
import { compact, type WatchSpec } from './watch.js';

/** One CRD, selected by name so that the worker's rights can be limited to ours. */
export const crdWatch = memoize((definition: Definition): WatchSpec<CustomResourceDefinition> => ({
  kind: CRD,
  selector: { fieldSelector: `metadata.name=${crdName(definition)}` },
  transform(crd) {
    // The versions have one schema, and it is large.
    const versions = crd.spec.versions.map((version) => (version.name === VERSION ? version : { name: version.name }));
    return compact({ ...crd, spec: { versions } }, ['spec'], 'none');
  },
}));

/**
 * Whether an object is being deleted only because its CRD is. Always a live read: a cache may learn of the objects'
 * deletion before it learns of the CRD's.
 */
export function isBeingUninstalled(client: KubeClient, kind: Definition, object: KubeObject): Promise<Read<boolean>> {
  const { creationTimestamp: created = '', deletionTimestamp: deleted = '' } = object.metadata;
  // If a CRD's own finalizer is stripped, its half-deleted objects stay stored, and come back with the next CRD.
  const outlivedAnother = ({ metadata: { creationTimestamp: installed = '' } }: KubeObject): boolean =>
    created < installed && deleted <= installed;
  return attempt(readActiveCrd(client, kind).then((crd) => !crd || outlivedAnother(crd)));
}

/** Unset if it is gone or terminating. */
export async function readActiveCrd(client: KubeClient, kind: Definition): Promise<Stored | undefined> {
  const crd = await client.get(CRD, crdName(kind));
  return crd && !isDeleting(crd) ? crd : undefined;
}

/** Detaches all that objects of a kind owned, for when their CRD is gone and no finalizer could. */
export async function planRescue(client: KubeClient, owner: Definition, owned: readonly WatchSpec[]): Promise<Plan> {
  const urgent: Action[] = [];
  for (const { kind, selector = {} } of owned)
    urgent.push(...(await client.snapshot(kind, selector, (child) => detach(kind, child, owner)[0])).items);
  return { urgent, stages: [] };
}
