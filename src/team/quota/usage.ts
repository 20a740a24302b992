/** What a quota's status says of use, and the team's status of that. */
import { parseQuantity, sameQuantity } from '../../api/quantity.js';
import { type ResourceList, resourcesFor } from '../../api/resource-list.js';
import { type TeamSpaceStatus, UNLIMITED } from '../../api/teamspace.js';
import type { ExtraCondition } from '../../apply/status.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { entry, filterKeys, mapValues, nonEmpty, sameJson } from '../../util/json.js';
import type { StatusPart } from '../model/spec.js';
import { isAsleep } from './raises.js';

/** Use of each key of the quota. A key that Kubernetes has not counted yet keeps its `earlier` value, or stays out. */
export function currentUse(quota: ResourceQuota, earlier: ResourceList | undefined): ResourceList | undefined {
  const keys = Object.keys(quota.spec?.hard ?? {});
  return nonEmpty(resourcesFor(keys, (key) => entry(quota.status?.used, key) ?? entry(earlier, key)));
}

/** A quota with scopes counts only some of the pods. */
export function isUnscoped({ spec }: ResourceQuota): boolean {
  return !spec?.scopes?.length && !spec?.scopeSelector;
}

/** `pods 5/3` for each key whose use is above its limit. */
export function overQuota(hard: ResourceList | undefined, used: ResourceList | undefined): string[] {
  return Object.entries(hard ?? {}).flatMap(([key, limit]) => {
    const amount = entry(used, key) ?? '0';
    return (parseQuantity(amount) ?? 0n) > (parseQuantity(limit) ?? 0n) ? [`${key} ${amount}/${limit}`] : [];
  });
}

/** The same for a team's quota. Pods that are left to finish while it sleeps are no excess. */
export function excessUse(hard: ResourceList | undefined, used: ResourceList | undefined): string[] {
  return overQuota(
    filterKeys(hard, (key) => key !== 'pods' || !isAsleep(hard)),
    used,
  );
}

/** The keys that Kubernetes does not yet enforce and count. Admission goes by the status, which follows the spec. */
export function laggingKeys({ spec, status }: ResourceQuota): string[] {
  return Object.keys({ ...spec?.hard, ...status?.hard }).filter(
    (key) =>
      !sameQuantity(entry(spec?.hard, key) ?? '', entry(status?.hard, key) ?? '') ||
      // A key with a prefix may name a kind or a device that the cluster does not have, and is then never counted.
      (!key.includes('/') && entry(status?.used, key) === undefined),
  );
}

/** `fresh`: the namespace was just made, and so is empty. A change of use alone waits for `dueInMs`. */
export function usageStatus(
  before: TeamSpaceStatus,
  quota: ResourceQuota | undefined,
  fresh: boolean,
  dueInMs: number,
): StatusPart {
  const hard = quota?.spec?.hard;
  if (!hard) return { conditions: quotaExceeded(before.hard, before.used) };
  // Saying now that it is empty saves a second write once Kubernetes has counted.
  const current = currentUse(quota, fresh ? mapValues(hard, () => '0') : before.used);
  const held = before.used && filterKeys(before.used, (key) => Object.hasOwn(hard, key));
  const waits = dueInMs > 0 && !fresh && held !== undefined && !sameJson(current, held);
  const used = waits ? held : current;
  const ratio = (key: string): string => (hard[key] ? `${used?.[key] ?? '?'}/${hard[key]}` : UNLIMITED);
  return {
    status: { hard, used, usage: { pods: ratio('pods'), cpu: ratio('requests.cpu') } },
    conditions: quotaExceeded(hard, used),
    requeueAfterMs: waits && dueInMs,
  };
}

function quotaExceeded(hard?: ResourceList, used?: ResourceList): ExtraCondition[] {
  const over = excessUse(hard, used);
  const message = `Use is above the quota: ${over.join(', ')}. Nothing is evicted, but no more is admitted. Raise the quota, or scale down.`;
  return over.length > 0 ? [{ type: 'QuotaExceeded', reason: 'UseAboveQuota', message }] : [];
}
