/**
 * When a rollout stops an old pod before it starts a new one. Each begins with a surge, and changes over only once a
 * quota has refused that. It then stays so to its end, because the pod that it stops makes room.
 */
import { Annotation, Label, QUOTA_NAME } from '../../api/names.js';
import { amountOf, canonicalResources, largestOf, type ResourceList, sumOf } from '../../api/resource-list.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Action, setField } from '../../apply/actions.js';
import { DEPLOYMENT, type Deployment, type Pod, POD, RESOURCE_QUOTA } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { isDeleting, pointer, type Stored, timestamp } from '../../kube/objects.js';
import { lastApplied } from '../../team/model/spec.js';
import { useOf } from '../../team/quota/count.js';
import { isPodKey, nextPodUse, type Workload } from '../../team/quota/demand.js';
import { isUnscoped } from '../../team/quota/usage.js';
import { isOurValue } from './admitted.js';
import { teamDefaults } from './fit.js';
import { refusalOf, stillCounts } from './rollout.js';

export const REVISION = 'deployment.kubernetes.io/revision';
/** By then the ReplicaSet has tried again, so it is refused for what `Room` misses: a scoped quota, or a sidecar. */
const PATIENCE_MS = 120_000;

const isOverQuota = (deployment: Deployment): boolean => refusalOf(deployment)?.includes('exceeded quota') ?? false;
const hasOldPods = ({ status }: Deployment): boolean => (status?.replicas ?? 0) > (status?.updatedReplicas ?? 0);
const isNowOverQuota = (deployment: Deployment): boolean =>
  deployment.status?.observedGeneration === deployment.metadata.generation && isOverQuota(deployment);

function wasChangedOver(deployment: Deployment): boolean {
  const surge = deployment.spec?.strategy?.rollingUpdate?.maxSurge;
  return surge === 0 && isOurValue(deployment, ['spec', 'strategy', 'rollingUpdate', 'maxSurge']);
}

/** Whether a quota refuses the extra pod of a rollout. */
export function awaitsRoom(deployment: Deployment): boolean {
  const surged = (deployment.status?.replicas ?? 0) > (deployment.spec?.replicas ?? 0);
  return isNowOverQuota(deployment) && hasOldPods(deployment) && !surged && !wasChangedOver(deployment);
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
  if (!revision || !(madeWay || roomChanged) || !isNowOverQuota(deployment)) return [];
  const cause = madeWay ? (status?.updatedReplicas ?? 0) : `${room}/${timestamp(now)}`;
  const value = `${revision}/${cause}`;
  if (metadata.annotations?.[Annotation.retried] === value) return [];
  return [setField(DEPLOYMENT, deployment, pointer('metadata', 'annotations', Annotation.retried), value)];
}

/** `free`: one more pod fits. `full`: the new pods fit only in place of the old. `short`: not even then. */
export type Room = 'free' | 'full' | 'short';

interface Demand {
  /** The limits of each quota. */
  quotas: ResourceList[];
  /** What each of the app's pods uses. */
  own: ResourceList[];
  /** What all other pods use. */
  others: ResourceList;
  /** What one new pod needs. */
  need: ResourceList;
  replicas: number;
}

export function evaluateRoom({ quotas, own, others, need, replicas }: Demand): Room {
  const fits = (kept: ResourceList[], added: number): boolean => {
    const used = sumOf([others, ...kept]);
    return quotas.every((hard) =>
      Object.keys(hard).every((key) => {
        const more = amountOf(need, key) * BigInt(added);
        return more === 0n || amountOf(used, key) + more <= amountOf(hard, key);
      }),
    );
  };
  if (!fits([], replicas)) return 'short';
  // The extra pod is there already, though the Deployment's status still tells of its refusal.
  if (own.length > replicas || fits(own, 1)) return 'free';
  return own.some((_, index) => fits(own.toSpliced(index, 1), 1)) ? 'full' : 'short';
}

/** Use is added up from the pods, since a quota's own count follows a deletion a moment late. */
export async function readRoom(client: KubeClient, deployment: Deployment, team: TeamSpace): Promise<Room> {
  const { name, namespace } = deployment.metadata;
  const unscoped = (await client.list(RESOURCE_QUOTA, { namespace })).filter(isUnscoped);
  // Room that can be borrowed counts, as a plain Deployment would wait for it too.
  const burst = canonicalResources(lastApplied(team)?.burst);
  const quotas = unscoped.map(({ metadata, spec: { hard = {} } = {} }) =>
    metadata.name === QUOTA_NAME ? largestOf([hard, burst], Object.keys(hard)) : hard,
  );
  const limited = new Set(quotas.flatMap((hard) => Object.keys(hard)));
  const keys = [...limited].filter(isPodKey);
  const { items } = await client.snapshot(POD, { namespace }, (pod) => ({
    isOwn: pod.metadata.labels?.[Label.webApp] === name,
    leaving: isDeleting(pod) || !stillCounts(pod),
    use: useOf([pod], keys),
  }));
  return evaluateRoom({
    quotas,
    own: items.filter(({ isOwn, leaving }) => isOwn && !leaving).map(({ use }) => use),
    others: sumOf(items.filter(({ isOwn }) => !isOwn).map(({ use }) => use)),
    need: nextPodUse(deployment as Workload, teamDefaults(team), keys),
    replicas: deployment.spec?.replicas ?? 0,
  });
}
