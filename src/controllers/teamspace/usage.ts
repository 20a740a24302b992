import type { Amounts } from '../../api/amounts.js';
import { parseQuantity, sameQuantity } from '../../api/quantity.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { entry, nonEmpty } from '../../support/json.js';

/** A little over 10 s, so that two writes are that far apart when they arrive, too. */
const USAGE_INTERVAL_MS = 10_250;

/** Use of each key of the quota. A key that Kubernetes has not counted yet keeps its `earlier` value, or stays out. */
export function currentUse(quota: ResourceQuota, earlier: Amounts | undefined): Amounts | undefined {
  const counted = Object.keys(quota.spec?.hard ?? {}).flatMap((key): [string, string][] => {
    const amount = entry(quota.status?.used, key) ?? entry(earlier, key);
    return amount === undefined ? [] : [[key, amount]];
  });
  return nonEmpty(Object.fromEntries(counted));
}

/** A quota with scopes counts only some of the pods. */
export function isUnscoped({ spec }: ResourceQuota): boolean {
  return !spec?.scopes?.length && !spec?.scopeSelector;
}

/** `pods 5/3` for each key whose use is above its limit. */
export function overQuota(hard: Amounts | undefined, used: Amounts | undefined): string[] {
  return Object.entries(hard ?? {}).flatMap(([key, limit]) => {
    const amount = entry(used, key) ?? '0';
    return (parseQuantity(amount) ?? 0n) > (parseQuantity(limit) ?? 0n) ? [`${key} ${amount}/${limit}`] : [];
  });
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

/** Remembers when each team's usage was last written. */
export class UsagePace {
  private readonly writtenAt = new Map<string, number>();

  dueInMs(uid: string): number {
    return Math.max(0, (this.writtenAt.get(uid) ?? -Infinity) + USAGE_INTERVAL_MS - performance.now());
  }

  written(uid: string): void {
    this.writtenAt.delete(uid);
    this.writtenAt.set(uid, performance.now());
    // The map is in order of time.
    for (const oldest of this.writtenAt.keys()) {
      if (this.dueInMs(oldest) > 0) break;
      this.writtenAt.delete(oldest);
    }
  }
}
