/** A quota on a resource refuses every pod that does not declare it, so each such resource gets a default. */
import type { Amounts } from '../../api/amounts.js';
import { manifestProblems } from '../../api/manifests.js';
import { formatQuantity, milli, sameQuantity } from '../../api/quantity.js';
import { CONTAINER_RESOURCES, type ContainerResource, type ContainerResources } from '../../api/settings.js';
import { LIMIT_RANGE, type LimitRange } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { entry, nonEmpty } from '../../support/json.js';
import { allObjects } from './access.js';
import { withDefaults } from './objects/defaults.js';
import { hardLimits, type Settings } from './settings.js';

/** A default request reserves capacity whether or not it is used, so it stays small however large the quota is. */
const LARGEST_REQUEST: Record<ContainerResource, bigint> = {
  cpu: milli('100m'),
  memory: milli('128Mi'),
  'ephemeral-storage': milli('256Mi'),
};
/** A limit of 0 means none. */
const LEAST_LIMIT: Record<ContainerResource, bigint> = {
  cpu: milli('1m'),
  memory: milli(1),
  'ephemeral-storage': milli(1),
};
const MEBIBYTE = milli('1Mi');

export interface ContainerLimits {
  type: 'Container';
  default?: Record<string, string>;
  defaultRequest?: Record<string, string>;
}

/** The LimitRange's one item. Every limit has its request spelt out, since the server would add one otherwise. */
export function containerLimits(settings: Settings): ContainerLimits {
  const hard = hardLimits(settings);
  const limits: Record<string, string> = {};
  const requests: Record<string, string> = {};
  const given = givenDefaults(settings);
  for (const resource of CONTAINER_RESOURCES) {
    const shares = (...keys: string[]): bigint[] =>
      keys.flatMap((key) => (hard[key] === undefined ? [] : [share(resource, milli(hard[key]), settings.pods)]));
    const [givenRequest, givenLimit] = [given.requests, given.limits].map((amounts) =>
      amounts?.[resource] === undefined ? undefined : milli(amounts[resource]),
    );
    const [limitShare] = shares(`limits.${resource}`);
    const limit =
      givenLimit ??
      (limitShare === undefined ? undefined : [limitShare, givenRequest ?? 0n, LEAST_LIMIT[resource]].reduce(largest));
    const bounds = [...shares(`requests.${resource}`), ...(limit === undefined ? [] : [limit])];
    const request =
      givenRequest ?? (bounds.length > 0 ? bounds.reduce(smallest, LARGEST_REQUEST[resource]) : undefined);
    if (limit !== undefined) limits[resource] = formatQuantity(limit, resource !== 'cpu');
    if (request !== undefined) requests[resource] = formatQuantity(request, resource !== 'cpu');
  }
  return { type: 'Container', default: nonEmpty(limits), defaultRequest: nonEmpty(requests) };
}

/** Of several LimitRanges any one may win, so ours repeats the defaults of those among the objects. */
function givenDefaults(settings: Settings): ContainerResources {
  const declared = allObjects(settings)
    .filter((object) => isKind(object, LIMIT_RANGE) && manifestProblems(object).length === 0)
    .map((range) => defaultsOf(withDefaults(range)));
  return [...declared, settings.containerDefaults].reduce<ContainerResources>(
    (all, next) => ({ requests: { ...all.requests, ...next?.requests }, limits: { ...all.limits, ...next?.limits } }),
    {},
  );
}

function defaultsOf({ spec }: LimitRange): Record<'requests' | 'limits', Amounts> {
  const items = spec?.limits?.filter(({ type }) => type === 'Container') ?? [];
  return {
    requests: Object.assign({}, ...items.map((item) => item.defaultRequest)) as Amounts,
    limits: Object.assign({}, ...items.map((item) => item.default)) as Amounts,
  };
}

/** Where another LimitRange gives other defaults than ours, in words. A bound with no default counts as one. */
export function defaultsConflicts(ours: LimitRange, others: readonly LimitRange[]): string[] {
  const own = defaultsOf(ours);
  return others.flatMap((other) =>
    Object.entries(defaultsOf(other)).flatMap(([side, amounts]) =>
      Object.entries(amounts).flatMap(([resource, amount]) => {
        const ourAmount = entry(own[side as keyof typeof own], resource);
        return ourAmount === undefined || sameQuantity(ourAmount, amount)
          ? []
          : [
              `LimitRange ${other.metadata.name} gives ${side}.${resource} ${amount}, and ${ours.metadata.name} gives ${ourAmount}`,
            ];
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

function smallest(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

function largest(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}
