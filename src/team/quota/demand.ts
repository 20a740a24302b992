/** The pods that workloads lack, and what each would take of a quota. */
import type { Condition } from '../../api/conditions.js';
import { QUOTA_NAME } from '../../api/names.js';
import { parseQuantity } from '../../api/quantity.js';
import {
  amountOf,
  inWholeUnits,
  keysAbove,
  largestOf,
  type ResourceList,
  resourcesFor,
} from '../../api/resource-list.js';
import type { WaitingPods } from '../../api/teamspace.js';
import { DAEMON_SET, JOB, type Pod, POD, STATEFUL_SET } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { isDeleting, type KubeObject } from '../../kube/objects.js';
import { filterKeys } from '../../util/json.js';
import { isCountedFromPods, useOf } from './count.js';
import type { ContainerLimits } from './limit-range.js';

/** The fields that matter here of any kind that makes pods. */
export interface Workload extends KubeObject {
  spec?: {
    template?: Pick<Pod, 'metadata' | 'spec'>;
    jobTemplate?: Workload;
    volumeClaimTemplates?: KubeObject[];
    ordinals?: { start?: number };
    podManagementPolicy?: string;
    suspend?: boolean;
  } & Partial<Record<'replicas' | 'parallelism' | 'completions', number>>;
  status?: {
    conditions?: Partial<Condition>[];
    lastScheduleTime?: string;
  } & Partial<
    Record<
      | 'replicas'
      | 'readyReplicas'
      | 'active'
      | 'succeeded'
      | 'desiredNumberScheduled'
      | 'currentNumberScheduled'
      | 'observedGeneration',
      number
    >
  >;
}

export function podOf(object: Workload): Pod | undefined {
  const template = isKind(object, POD) ? object : (object.spec?.jobTemplate ?? object).spec?.template;
  return (
    template && ({ ...POD, metadata: { ...template.metadata, name: object.metadata.name }, spec: template.spec } as Pod)
  );
}

/** For one of `POD_CONTROLLERS`. */
export function missingPods(workload: Workload): number {
  const { replicas = 1, parallelism = 1, completions, suspend } = workload.spec ?? {};
  const { active = 0, succeeded = 0, conditions = [], ...status } = workload.status ?? {};
  const left = completions === undefined ? (succeeded > 0 ? 0 : parallelism) : completions - succeeded;
  const isOver = conditions.some(({ type = '', status }) => ['Complete', 'Failed'].includes(type) && status === 'True');
  if (isDeleting(workload) || suspend || isOver) return 0;
  if (isKind(workload, JOB)) return Math.max(0, Math.min(parallelism, left) - active);
  if (isKind(workload, DAEMON_SET))
    return Math.max(0, (status.desiredNumberScheduled ?? 0) - (status.currentNumberScheduled ?? 0));
  return Math.max(0, replicas - (status.replicas ?? 0));
}

/** Of those, the ones that its controller would create if the team's quota had room. */
export function creatablePods(workload: Workload): number {
  const { spec, status } = workload;
  const refusal = status?.conditions?.find(({ type }) => type === 'ReplicaFailure')?.message;
  if (refusal !== undefined && quotaRefusal(refusal)?.quota !== QUOTA_NAME) return 0;
  const inOrder = isKind(workload, STATEFUL_SET) && spec?.podManagementPolicy !== 'Parallel';
  if (!inOrder) return missingPods(workload);
  return (status?.readyReplicas ?? 0) < (status?.replicas ?? 0) ? 0 : Math.min(1, missingPods(workload));
}

const EXCEEDED = /([\w.]+) "[^"]*" is forbidden: exceeded quota: ([^,]+), requested: (\S+), used:/;

/** What the API server's refusal says. `requested` has only the keys that were exceeded. */
export function quotaRefusal(
  message: string,
): { resource: string; quota: string; requested: ResourceList } | undefined {
  const [, resource, quota, pairs] = EXCEEDED.exec(message) ?? [];
  if (!resource || !quota || !pairs) return undefined;
  const amounts = pairs.split(',').map((pair) => pair.split('='));
  const valid = amounts.filter(([key = '', text = '']) => {
    const amount = text.length <= 32 ? parseQuantity(text) : undefined;
    return amount !== undefined && amount === inWholeUnits(key, amount);
  });
  return { resource, quota, requested: Object.fromEntries(valid) as ResourceList };
}

export type Container = NonNullable<NonNullable<Pod['spec']>['containers']>[number];
export type ContainerDefaults = Partial<Record<'requests' | 'limits', ResourceList>>;

/** Its requests that have no limit of their own, and are above the one that they would be given. */
export function aboveDefault(container: Container, { limits: given = {} }: ContainerDefaults): ResourceList {
  const { requests = {}, limits = {} } = container.resources ?? {};
  const unlimited = filterKeys(requests as ResourceList, (key) => !(key in limits) && key in given);
  return filterKeys(unlimited, (key) => keysAbove(unlimited, given).includes(key));
}

/** With the requests and limits that it will be given. */
export function withDefaultResources(pod: Pod, defaults: ContainerDefaults): Pod {
  const fill = (container: Container): Container => {
    const { requests, limits } = container.resources ?? {};
    const filled = { ...defaults.limits, ...aboveDefault(container, defaults), ...limits };
    return { ...container, resources: { requests: { ...defaults.requests, ...limits, ...requests }, limits: filled } };
  };
  const { containers, initContainers } = pod.spec ?? {};
  return {
    ...pod,
    spec: { ...pod.spec, containers: containers?.map(fill), initContainers: initContainers?.map(fill) },
  };
}

/** What its next pod takes of these keys, under the team's LimitRange. */
export function nextPodUse(
  workload: Workload,
  limits: ContainerLimits | undefined,
  keys: readonly string[],
): ResourceList {
  const pod = podOf(workload);
  const defaults = { requests: limits?.defaultRequest, limits: limits?.default };
  return useOf(pod ? [withDefaultResources(pod, defaults)] : [], keys.filter(isPodKey));
}

export function isPodKey(key: string): boolean {
  return key === 'count/pods' || isCountedFromPods(key);
}

/** As many of the pods as fit, in their order. `total` is the use with them, and `short` has the keys that stop the rest. */
export function fitPods(
  waiting: readonly WaitingPods[],
  used: ResourceList,
  limits: ResourceList,
): { fitting: WaitingPods[]; total: ResourceList; short: string[] } {
  const keys = Object.keys(limits);
  const [fitting, short]: [WaitingPods[], Set<string>] = [[], new Set()];
  let total = largestOf([used], keys);
  for (const { count, each } of waiting) {
    const taken = keys.filter((key) => amountOf(each, key) > 0n);
    const room = (key: string): number =>
      Math.max(0, Number((amountOf(limits, key) - amountOf(total, key)) / amountOf(each, key)));
    const fit = Math.min(count, ...taken.map(room));
    for (const key of taken) if (room(key) === fit && fit < count) short.add(key);
    if (fit > 0) fitting.push({ count: fit, each });
    total = resourcesFor(keys, (key) => amountOf(total, key) + amountOf(each, key) * BigInt(fit));
  }
  return { fitting, total, short: [...short] };
}
