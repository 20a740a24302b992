/** Which declared objects may be deleted, and which are not made again. */
import { Annotation } from '../../api/names.js';
import { writersOf } from '../../apply/drift.js';
import { type ConfigMap, JOB, VOLUME_CLAIM } from '../../kube/builtin.js';
import { groupKind, isKind } from '../../kube/kinds.js';
import { FIELD_MANAGER, type KubeObject } from '../../kube/objects.js';
import { entry } from '../../util/json.js';
import { originOfObject } from './marks.js';

interface Spec {
  type?: string;
  ttlSecondsAfterFinished?: number | null;
  persistentVolumeClaimRetentionPolicy?: { whenDeleted?: string };
}

const specOf = (object: KubeObject): Spec => object.spec ?? {};

/** Of any other kind, nothing tells what its deletion would take with it. */
const HOLDS_NO_DATA: Record<string, (live: KubeObject) => boolean> = {
  'Job.batch': () => true,
  'Deployment.apps': () => true,
  'DaemonSet.apps': () => true,
  'StatefulSet.apps': (live) => specOf(live).persistentVolumeClaimRetentionPolicy?.whenDeleted !== 'Delete',
  // A load balancer's address would not come back.
  Service: (live) => specOf(live).type !== 'LoadBalancer',
  ConfigMap: (live) =>
    ['data', 'binaryData'].every((field) =>
      Object.keys((live as ConfigMap)[field] ?? {}).every((key) =>
        writersOf(live, [field, key]).includes(FIELD_MANAGER),
      ),
    ),
};

/** Whether it stays as it is when it leaves the spec. */
export function isKept({ kind, metadata }: KubeObject): boolean {
  return kind === VOLUME_CLAIM.kind || metadata.annotations?.[Annotation.prune] === 'false';
}

/** Whether deleting it, to make it anew, loses nothing. It takes the whole object. */
export function isReplaceable(live: KubeObject): boolean {
  return originOfObject(live) === 'Created' && !isKept(live) && entry(HOLDS_NO_DATA, groupKind(live))?.(live) === true;
}

/** Kubernetes deletes such a Job when it has run, so making it again would run it for ever. */
export function deletesItself(object: KubeObject): boolean {
  return isKind(object, JOB) && typeof specOf(object).ttlSecondsAfterFinished === 'number';
}
