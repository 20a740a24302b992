/**
 * When a rollout stops an old pod before it starts a new one. Each begins with a surge, and changes over only once a
 * quota has refused that. It then stays so to its end, because the pod that it stops makes room. It is pure.
 */
import { Annotation } from '../../api/names.js';
import type { Action } from '../../apply/actions.js';
import { DEPLOYMENT, type Deployment, type Pod } from '../../kube/builtin.js';
import { pointer, type Stored, timestamp } from '../../kube/objects.js';
import { isOurValue } from './admitted.js';
import { refusalOf, stillCounts } from './rollout.js';
import type { Room } from './room.js';

export const REVISION = 'deployment.kubernetes.io/revision';
/** By then the ReplicaSet has tried again, so it is refused for what `Room` misses: a scoped quota, or a sidecar. */
const PATIENCE_MS = 120_000;

const isOverQuota = (deployment: Deployment): boolean => refusalOf(deployment)?.includes('exceeded quota') ?? false;
const hasOldPods = ({ status }: Deployment): boolean => (status?.replicas ?? 0) > (status?.updatedReplicas ?? 0);
const isObserved = ({ metadata, status }: Deployment): boolean => status?.observedGeneration === metadata.generation;

function wasChangedOver(deployment: Deployment): boolean {
  const surge = deployment.spec?.strategy?.rollingUpdate?.maxSurge;
  return surge === 0 && isOurValue(deployment, ['spec', 'strategy', 'rollingUpdate', 'maxSurge']);
}

/** Whether a quota refuses the extra pod of a rollout. */
export function awaitsRoom(deployment: Deployment): boolean {
  const surged = (deployment.status?.replicas ?? 0) > (deployment.spec?.replicas ?? 0);
  return (
    isObserved(deployment) &&
    isOverQuota(deployment) &&
    hasOldPods(deployment) &&
    !surged &&
    !wasChangedOver(deployment)
  );
}

/** The Deployment must have been made from the present spec. */
export function stopsFirst(deployment: Deployment, room: Room | undefined, now: number): boolean {
  if (wasChangedOver(deployment)) return hasOldPods(deployment) || isOverQuota(deployment);
  if (!awaitsRoom(deployment)) return false;
  return room === 'full' || (room === 'free' && now - (freeSince(deployment) ?? now) > PATIENCE_MS);
}

/** When this rollout was made to try again because there was room. */
function freeSince({ metadata: { annotations } }: Deployment): number | undefined {
  const [revision, cause, time = ''] = annotations?.[Annotation.retried]?.split('/') ?? [];
  return revision === annotations?.[REVISION] && cause === 'free' ? Date.parse(time) : undefined;
}

/**
 * A ReplicaSet that was refused waits up to 16 minutes, and is not told when there is room. A Deployment's annotations
 * are copied to it, so changing one makes it try at once. That is done once for each pod that has made way,
 * and whenever room has come.
 */
export function retryRefused(
  deployment: Stored<Deployment>,
  pods: readonly Pod[],
  room: Room | undefined,
  now: number,
): Action[] {
  const { metadata, spec, status } = deployment;
  const revision = metadata.annotations?.[REVISION];
  const madeWay = wasChangedOver(deployment) && pods.filter(stillCounts).length < (spec?.replicas ?? 0);
  const roomChanged =
    room !== undefined && awaitsRoom(deployment) && (room === 'free') !== (freeSince(deployment) !== undefined);
  if (!revision || !(madeWay || roomChanged) || !isObserved(deployment) || !isOverQuota(deployment)) return [];
  const cause = madeWay ? (status?.updatedReplicas ?? 0) : `${room}/${timestamp(now)}`;
  const value = `${revision}/${cause}`;
  if (metadata.annotations?.[Annotation.retried] === value) return [];
  const operations = [{ op: 'add', path: pointer('metadata', 'annotations', Annotation.retried), value } as const];
  return [{ type: 'patch', kind: DEPLOYMENT, object: deployment, operations }];
}
