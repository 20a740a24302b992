/** What the controller remembers between reconciles, so as to time its reads and writes. */
import { keysAbove, type ResourceList } from '../../api/resource-list.js';
import type { ResourceQuota } from '../../kube/builtin.js';

const LEAST_MS = 3000;
/** Between two teams. */
const SPACING_MS = 100;

/** The worker may not watch Secrets across the cluster, so it looks at the copies in turn. */
export class PollSchedule {
  /** In order of time. */
  private readonly dueAt = new Map<string, number>();
  private last = 0;

  /** A team that is reconciled ahead of its turn keeps that turn. */
  nextInMs(uid: string, now = performance.now()): number {
    for (const [other, at] of this.dueAt) {
      // A timer may fire a little early.
      if (at > now + SPACING_MS) break;
      this.dueAt.delete(other);
    }
    if (!this.dueAt.has(uid)) this.dueAt.set(uid, (this.last = Math.max(now + LEAST_MS, this.last + SPACING_MS)));
    return (this.dueAt.get(uid) as number) - now;
  }
}

/** A little over 10 s, so that two writes are that far apart when they arrive, too. */
const USAGE_INTERVAL_MS = 10_250;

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

/** By then the quota controller's cache has the pods that were admitted. */
const SETTLE_MS = 1000;
/** Use that only rises stops at the limit. Where pods also go, it may never stop, and Kubernetes counts again all the time anyway. */
const CHURN_WAIT_MS = 10_000;

/**
 * Remembers where pods are being admitted. A change of a quota's limits makes the quota controller count again from its cache.
 * It misses the pods that are on their way, and as many more are then admitted beyond the limit.
 */
export class QuotaActivity {
  /** By namespace, in order of the last rise. `fellAt` is of the first fall of use within the wait. */
  private readonly waits = new Map<string, { roseAt: number; fellAt?: number }>();

  note(before: ResourceQuota, after: ResourceQuota, now = performance.now()): void {
    for (const [namespace, { roseAt }] of this.waits) {
      if (roseAt + CHURN_WAIT_MS > now) break;
      this.waits.delete(namespace);
    }
    const { namespace = '' } = after.metadata;
    const wait = this.waits.get(namespace);
    if (wait && keysAbove(before.status?.used, after.status?.used).length > 0) wait.fellAt ??= now;
    const amounts = ({ spec, status }: ResourceQuota): (ResourceList | undefined)[] => [
      spec?.hard,
      status?.hard,
      status?.used,
    ];
    if (!amounts(after).some((list, index) => keysAbove(list, amounts(before)[index]).length > 0)) return;
    this.waits.delete(namespace);
    this.waits.set(namespace, { ...wait, roseAt: now });
  }

  /** A wait goes on until a reconcile has seen it end, or pods that come just ahead of each reconcile could hold a loan for ever. */
  settlesInMs(namespace: string, now = performance.now()): number | undefined {
    const { roseAt = -Infinity, fellAt = Infinity } = this.waits.get(namespace) ?? {};
    const leftMs = Math.min(roseAt + SETTLE_MS, fellAt + CHURN_WAIT_MS) - now;
    if (leftMs <= 0) this.waits.delete(namespace);
    return leftMs > 0 ? leftMs : undefined;
  }
}
