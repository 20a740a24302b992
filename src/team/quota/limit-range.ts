/** A quota on a resource refuses every pod that does not declare it, so each such resource gets a default. */
import { manifestErrors } from '../../api/manifests.js';
import { formatQuantity, milli, type Quantity, sameQuantity } from '../../api/quantity.js';
import { larger, type ResourceList, smaller } from '../../api/resource-list.js';
import { CONTAINER_RESOURCES, type ContainerResource, type ContainerResources } from '../../api/spec-fields.js';
import type { FieldError } from '../../api/validate.js';
import type { ExtraCondition } from '../../apply/status.js';
import { LIMIT_RANGE, type LimitRange } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { entry, nonEmpty } from '../../util/json.js';
import { withDefaults } from '../model/defaults.js';
import { allObjects, type EffectiveSpec, hardLimits } from '../model/spec.js';

/** A default request reserves capacity whether or not it is used, so it stays small however large the quota is. */
const LARGEST_REQUEST = { cpu: milli('100m'), memory: milli('128Mi'), 'ephemeral-storage': milli('256Mi') };
/** A limit of 0 means none. */
const LEAST_LIMIT = { cpu: milli('1m'), memory: milli(1), 'ephemeral-storage': milli(1) };
const MEBIBYTE = milli('1Mi');

export const DEFAULTS_CONFLICT = 'DefaultsConflict';

export interface ContainerLimits {
  type: 'Container';
  default?: Record<string, string>;
  defaultRequest?: Record<string, string>;
}

/** The LimitRange's one item. Every limit has its request spelt out, since the server would add one otherwise. */
export function containerLimits(effective: EffectiveSpec): ContainerLimits {
  const hard = hardLimits(effective);
  const limits: Record<string, string> = {};
  const requests: Record<string, string> = {};
  const given = givenDefaults(effective);
  for (const resource of CONTAINER_RESOURCES) {
    const shares = (...keys: string[]): bigint[] =>
      keys.flatMap((key) => (hard[key] === undefined ? [] : [share(resource, milli(hard[key]), effective.pods)]));
    const [givenRequest, givenLimit] = [given.requests, given.limits].map((amounts) =>
      amounts?.[resource] === undefined ? undefined : milli(amounts[resource]),
    );
    const [limitShare] = shares(`limits.${resource}`);
    const limit =
      givenLimit ??
      (limitShare === undefined ? undefined : [limitShare, givenRequest ?? 0n, LEAST_LIMIT[resource]].reduce(larger));
    const bounds = [...shares(`requests.${resource}`), ...(limit === undefined ? [] : [limit])];
    const request = givenRequest ?? (bounds.length > 0 ? bounds.reduce(smaller, LARGEST_REQUEST[resource]) : undefined);
    if (limit !== undefined) limits[resource] = formatQuantity(limit, resource !== 'cpu');
    if (request !== undefined) requests[resource] = formatQuantity(request, resource !== 'cpu');
  }
  return { type: 'Container', default: nonEmpty(limits), defaultRequest: nonEmpty(requests) };
}

/** Of several LimitRanges any one may win, so ours repeats the defaults of those among the objects. */
function givenDefaults(effective: EffectiveSpec): ContainerResources {
  const declared = allObjects(effective)
    .filter((object) => isKind(object, LIMIT_RANGE) && manifestErrors(object).length === 0)
    .map((range) => defaultsOf(withDefaults(range)));
  return [...declared, effective.containerDefaults].reduce<ContainerResources>(
    (all, next) => ({ requests: { ...all.requests, ...next?.requests }, limits: { ...all.limits, ...next?.limits } }),
    {},
  );
}

export function defaultsOf({ spec }: LimitRange): Record<'requests' | 'limits', ResourceList> {
  const items = spec?.limits?.filter(({ type }) => type === 'Container') ?? [];
  return {
    requests: Object.assign({}, ...items.map((item) => item.defaultRequest)) as ResourceList,
    limits: Object.assign({}, ...items.map((item) => item.default)) as ResourceList,
  };
}

/** Where another LimitRange gives other defaults than ours, in words. A bound with no default counts as one. */
export function defaultsConflicts(ours: LimitRange, others: readonly LimitRange[]): string[] {
  const own = defaultsOf(ours);
  return others.flatMap((other) =>
    Object.entries(defaultsOf(other)).flatMap(([side, amounts]) =>
      Object.entries(amounts).flatMap(([resource, amount]) => {
        const ourAmount = entry(own[side as keyof typeof own], resource);
        if (ourAmount === undefined || sameQuantity(ourAmount, amount)) return [];
        return `LimitRange ${other.metadata.name} gives ${side}.${resource} ${amount}, and ${ours.metadata.name} gives ${ourAmount}`;
      }),
    ),
  );
}

/** One pod's part of the total, rounded down to a unit that reads well. */
function share(resource: ContainerResource, total: bigint, pods: number): bigint {
  const exact = total / BigInt(pods);
  if (resource === 'cpu') return exact;
  return exact - (exact % (exact >= MEBIBYTE ? MEBIBYTE : 1000n));
}

/** A request above its limit. The CRD cannot see it, because one of the two may come from the class. */
export function resourceErrors(field: string, { requests, limits }: ContainerResources = {}): FieldError[] {
  return CONTAINER_RESOURCES.flatMap((resource) => {
    const [request, limit]: (Quantity | undefined)[] = [requests?.[resource], limits?.[resource]];
    if (request === undefined || limit === undefined || milli(request) <= milli(limit)) return [];
    const message = `is ${request}, above the limit of ${limit}: lower it, or raise the limit`;
    return [{ path: ['spec', field, 'requests', resource], message }];
  });
}

/** Of several LimitRanges, Kubernetes takes the defaults of any one, and then checks them against all. */
export function defaultsCondition(ours: LimitRange, others: readonly LimitRange[]): ExtraCondition[] {
  const found = defaultsConflicts(ours, others);
  const message = `${found.join('; ')}. Either may win, so a pod that names no resources may be refused. Make containerDefaults agree, or move that LimitRange into objects.`;
  return found.length > 0 ? [{ type: DEFAULTS_CONFLICT, reason: 'LimitRangesDiffer', message }] : [];
}
