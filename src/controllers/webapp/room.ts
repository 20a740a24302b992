/** Whether the namespace's quotas have room for a rollout. It is read only while they hold one up. */
import { amountOf, type Amounts, sumOf } from '../../api/amounts.js';
import { Label } from '../../api/names.js';
import { type Deployment, POD, type Pod, RESOURCE_QUOTA } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { isDeleting } from '../../kube/objects.js';
import type { ContainerLimits } from '../teamspace/limits.js';
import { isCountedFromPods, useOf } from '../teamspace/pod-use.js';
import { isUnscoped } from '../teamspace/usage.js';
import { stillCounts } from './rollout.js';

/** `free`: one more pod fits. `full`: the new pods fit only in place of the old. `short`: not even then. */
export type Room = 'free' | 'full' | 'short';

interface Demand {
  /** The limits of each quota. */
  quotas: Amounts[];
  /** What each of the app's pods uses. */
  own: Amounts[];
  /** What all other pods use. */
  others: Amounts;
  /** What one new pod needs. */
  need: Amounts;
  replicas: number;
}

export function judgeRoom({ quotas, own, others, need, replicas }: Demand): Room {
  const fits = (kept: Amounts[], added: number): boolean => {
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
export async function readRoom(client: KubeClient, deployment: Deployment, defaults?: ContainerLimits): Promise<Room> {
  const { name, namespace } = deployment.metadata;
  const quotas = (await client.list(RESOURCE_QUOTA, { namespace }))
    .filter(isUnscoped)
    .map(({ spec }) => spec?.hard ?? {});
  const keys = [...new Set(quotas.flatMap((hard) => Object.keys(hard)))].filter(
    (key) => key === 'count/pods' || isCountedFromPods(key),
  );
  const { items } = await client.snapshot(POD, { namespace }, (pod) => ({
    isOwn: pod.metadata.labels?.[Label.webApp] === name,
    leaving: isDeleting(pod) || !stillCounts(pod),
    use: useOf([pod], keys),
  }));
  return judgeRoom({
    quotas,
    own: items.filter(({ isOwn, leaving }) => isOwn && !leaving).map(({ use }) => use),
    others: sumOf(items.filter(({ isOwn }) => !isOwn).map(({ use }) => use)),
    need: useOf([nextPod(deployment, defaults)], keys),
    replicas: deployment.spec?.replicas ?? 0,
  });
}

/** With the requests and limits that it will be given. */
function nextPod(deployment: Deployment, defaults: ContainerLimits | undefined): Pod {
  const template = deployment.spec?.template?.spec;
  const containers = template?.containers?.map(({ resources: { requests, limits } = {} }) => ({
    resources: {
      requests: { ...defaults?.defaultRequest, ...limits, ...requests },
      limits: { ...defaults?.default, ...limits },
    },
  }));
  return {
    apiVersion: POD.apiVersion,
    kind: POD.kind,
    metadata: deployment.metadata,
    spec: { ...template, containers },
  };
}
