/** What the controller remembers between reconciles, so as to spread its reads and writes. */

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
