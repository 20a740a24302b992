/** What the objects in a namespace want and do not have. It is pure. */
import type { Condition } from '../../api/conditions.js';
import { REVISION } from '../../controllers/webapp/strategy.js';
import { stillMatters } from '../../inspect/violations.js';
import {
  CRON_JOB,
  DEPLOYMENT,
  JOB,
  type LimitRange,
  type Namespace,
  type Pod,
  POD,
  REPLICA_SET,
  type ResourceQuota,
  STATEFUL_SET,
  VOLUME_CLAIM,
  WORKLOADS,
} from '../../kube/builtin.js';
import { isKind, type Kind, type TypeMeta } from '../../kube/kinds.js';
import { controllerOf, type KubeObject, nameOf } from '../../kube/objects.js';
import { missingPods, podOf, type Workload } from '../../team/quota/demand.js';
import { groupBy } from '../../util/json.js';

export interface FailureEvent extends KubeObject {
  involvedObject?: { uid?: string };
  message?: string;
  lastTimestamp?: string | null;
  eventTime?: string | null;
}

export interface Contents {
  namespace: Namespace;
  quotas: ResourceQuota[];
  limitRanges: LimitRange[];
  /** With the pods. */
  workloads: KubeObject[];
  volumes: KubeObject[];
  /** Those that tell of a refused create. */
  events: FailureEvent[];
}

export interface Refusal {
  message: string;
  /** In milliseconds. */
  at: number;
  /** It comes from a dry run just now, so it cannot be over. */
  isFresh?: true;
}

export interface Want {
  /** What its people edit. */
  owner: KubeObject;
  /** Its next pod. */
  pod?: Pod;
  /** How many pods it would create now, and how many until it is done. */
  missing: number;
  remaining?: number;
  /** For a Deployment in the middle of a rollout: all its pods, and how many it is to have. */
  rollout?: { pods: Pod[]; replicas: number };
  /** What else has to be created. */
  others: (KubeObject & { plural?: string })[];
  /** The latest, if it is about the present spec. */
  refusal?: Refusal;
}

/** When these fields were last written. */
export function changedAt({ metadata }: KubeObject, field = 'spec'): number {
  const entries = metadata.managedFields?.filter(
    ({ fieldsV1, subresource }) => fieldsV1?.[`f:${field}`] && subresource !== 'status',
  );
  return Math.max(0, ...(entries ?? []).map(({ time = '' }) => Date.parse(time) || 0));
}

const fromTemplate = (kind: Kind, name: string, template?: object): KubeObject => {
  const { metadata, spec } = (template ?? {}) as Partial<KubeObject>;
  return { ...kind, metadata: { ...metadata, name }, spec };
};

export function findWants(contents: Contents): Want[] {
  const events = groupBy(contents.events, ({ involvedObject }) => involvedObject?.uid);
  const owned = groupBy(contents.workloads, (workload) => controllerOf(workload)?.uid);
  const ownedBy = ({ metadata }: KubeObject): Workload[] => (owned.get(metadata.uid) ?? []) as Workload[];
  const volumes = new Set(contents.volumes.map(nameOf));
  const conditionOf = ({ status }: Workload, reason: string): Partial<Condition> | undefined =>
    status?.conditions?.find((condition) => condition.reason === reason);

  const refusalOf = (maker: Workload, since = changedAt(maker)): Refusal | undefined => {
    const told = (events.get(maker.metadata.uid) ?? []).map(({ message = '', lastTimestamp, eventTime }) => ({
      message,
      at: Date.parse(lastTimestamp ?? eventTime ?? ''),
    }));
    // An Event is kept for an hour. The condition stays, but with the first cause only.
    const { message, lastTransitionTime = '' } = conditionOf(maker, 'FailedCreate') ?? {};
    const latest = told
      .filter(({ at }) => at >= since)
      .sort((a, b) => a.at - b.at)
      .at(-1);
    return latest ?? (message ? { message, at: Date.parse(lastTransitionTime) } : undefined);
  };

  const ofDeployment = (owner: Workload): Partial<Want> => {
    const replicas = owner.spec?.replicas ?? 1;
    if (conditionOf(owner, 'ReplicaSetCreateError'))
      return { others: [fromTemplate(REPLICA_SET, owner.metadata.name)] };
    const revision = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[REVISION];
    const sets = ownedBy(owner);
    const newest = sets.find((set) => revision(set) === revision(owner));
    if (!newest || owner.status?.observedGeneration !== owner.metadata.generation) return {};
    const isRolling = sets.some((set) => set !== newest && set.status?.replicas);
    return {
      missing: missingPods(newest),
      remaining: replicas - (newest.status?.replicas ?? 0),
      rollout: isRolling ? { pods: sets.flatMap(ownedBy) as Pod[], replicas } : undefined,
      refusal: refusalOf(newest, 0),
    };
  };
  const ofStatefulSet = (owner: Workload): Partial<Want> => {
    const { replicas = 1, ordinals, volumeClaimTemplates = [] } = owner.spec ?? {};
    // More than a quota is likely to allow, and few enough to list.
    const pods = Array.from(
      { length: Math.min(replicas, 1000) },
      (_, i) => `${owner.metadata.name}-${(ordinals?.start ?? 0) + i}`,
    );
    const claims = pods.flatMap((pod) =>
      volumeClaimTemplates.map((one) => fromTemplate(VOLUME_CLAIM, `${one.metadata.name}-${pod}`, one)),
    );
    return {
      missing: missingPods(owner),
      others: missingPods(owner) > 0 ? claims.filter((one) => !volumes.has(nameOf(one))) : [],
    };
  };
  const ofCronJob = (owner: Workload): Partial<Want> => {
    const refusal = refusalOf(owner, Date.parse(owner.status?.lastScheduleTime ?? '') + 60_000 || 0);
    return { refusal, others: refusal && !owner.spec?.suspend ? [fromTemplate(JOB, owner.metadata.name)] : [] };
  };
  const ofPod = ({ metadata, spec }: Pod): Partial<Want> => {
    const claims = (spec?.nodeName ? [] : (spec?.volumes ?? [])).flatMap(
      ({ name, ephemeral, persistentVolumeClaim }) => {
        const claimName = ephemeral ? `${metadata.name}-${name}` : persistentVolumeClaim?.claimName;
        return claimName && !volumes.has(claimName)
          ? fromTemplate(VOLUME_CLAIM, claimName, ephemeral?.volumeClaimTemplate)
          : [];
      },
    );
    return { pod: undefined, others: claims };
  };
  const byKind: Record<string, (owner: never) => Partial<Want>> = {
    [DEPLOYMENT.kind]: ofDeployment,
    [STATEFUL_SET.kind]: ofStatefulSet,
    [CRON_JOB.kind]: ofCronJob,
    [POD.kind]: ofPod,
  };

  return (contents.workloads as Workload[]).filter(stillMatters).flatMap((owner): Want[] => {
    const own = byKind[owner.kind]?.(owner as never) ?? { missing: missingPods(owner) };
    const want: Want = {
      owner,
      pod: podOf(owner),
      others: [],
      refusal: refusalOf(owner),
      ...own,
      missing: own.missing ?? 0,
    };
    return want.missing > 0 || want.others.length > 0 ? [want] : [];
  });
}

/** The object, what controls it, and so on up. */
export function lineage(
  object: KubeObject,
  { workloads }: Pick<Contents, 'workloads'>,
): (TypeMeta & { name: string })[] {
  const controller = controllerOf(object);
  const found = workloads.find(({ metadata }) => metadata.uid === controller?.uid);
  const others = workloads.filter((each) => each !== found);
  const above = found ? lineage(found, { workloads: others }) : controller ? [controller] : [];
  return [{ apiVersion: object.apiVersion, kind: object.kind, name: object.metadata.name }, ...above];
}

/** For an object that is to be created. */
export function wantOfNew(object: KubeObject, { plural }: Kind, refusal?: Refusal): Want {
  const { spec } = object as Workload;
  const pod = WORKLOADS.some((kind) => isKind(object, kind)) ? podOf(object) : undefined;
  if (isKind(object, POD)) return { owner: object, pod, missing: 1, others: [], refusal };
  const missing = pod && !isKind(object, CRON_JOB) ? (spec?.replicas ?? spec?.parallelism ?? 1) : 0;
  return { owner: object, pod, missing, others: [{ ...object, plural }], refusal };
}
