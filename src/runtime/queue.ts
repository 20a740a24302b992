/**
 * A queue of keys, never of events. A key has one entry, never runs twice at once, and runs again if it was added
 * during its run. Tenants take turns, and a key that hangs gives its slot up.
 */
import { splitKey } from '../kube/objects.js';
import { MAX_TIMER_MS } from '../util/async.js';

/**
 * `event`: something changed for this key. `access`: one cause may take access away in many keys, which goes ahead of
 * the rest of their work. `bulk`: one cause concerns many keys. `startup`: it may have changed while nobody led.
 * `large`: either of those two, for a key that takes many requests, which must not keep small ones waiting.
 * `pass`: nothing is known to have changed.
 */
export const PRIORITIES = ['event', 'access', 'bulk', 'startup', 'large', 'pass'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** `bulk` and `startup` take turns. Each can be long, and either may hold access that has to end. */
const STARTUP_FIRST: readonly Priority[] = ['event', 'access', 'startup', 'bulk', 'large', 'pass'];
const isBacklog = (priority: Priority): boolean => priority === 'bulk' || priority === 'startup';

/** A key starts only while fewer than this many hold a slot, so a lower priority always leaves room for a higher. */
export type Limits = Record<Priority, number>;

/** A run that takes longer is waiting for something, such as a webhook, and no longer holds a slot. */
export const SLOW_MS = 1000;
/** Of each priority, this many times its limit may be slow. More would pile work onto a server that is overloaded. */
const SLOW_FACTOR = 4;
/**
 * In one turn of the event loop. A reconcile that finds nothing to do never waits, so many in a row would shut out the
 * watches and the Lease, whose requests need several turns each. `event` and `access` may each start their limit besides.
 */
const STARTS_PER_TURN = 2;
/** Further keys are dropped, and left to the next pass. */
const WAITING_PER_TENANT = 20_000;

/** A tenant is whoever can cause work for a key. */
export interface Tenancy {
  of(key: string): string;
  /** How many of one tenant's keys may run at once. */
  running: number;
}

export const BY_NAMESPACE: Tenancy = { of: (key) => splitKey(key).namespace ?? key, running: 4 };

export interface Task {
  key: string;
  /** Part of a pass: apply everything, not only what differs. */
  resync: boolean;
  /** Only take access away. The key is queued again for the rest. */
  urgentOnly: boolean;
}

interface Entry {
  tenant: string;
  priority: Priority;
  /** The priority at which a pass asked for it, if one did. */
  resyncAt?: Priority;
}

interface Run extends Entry {
  since: number;
  progressAt: number;
}

/** The waiting keys of each tenant. The tenant whose turn is next comes first. */
type Lane = Map<string, Set<string>>;

export class WorkQueue {
  private readonly waiting = new Map<string, Entry>();
  private readonly lanes = Object.fromEntries(PRIORITIES.map((each) => [each, new Map()])) as Record<Priority, Lane>;
  private readonly running = new Map<string, Run>();
  private readonly timers = new Map<string, { due: number; timer: NodeJS.Timeout }>();
  private order: readonly Priority[] = PRIORITIES;
  private closed = false;
  private dispatchPending = false;
  private readonly startedInTurn = new Map<string, number>();
  private nextTurn?: NodeJS.Immediate;
  private slowTimer?: NodeJS.Timeout;
  private onDrained?: () => void;

  /** `work` must not reject. */
  constructor(
    private readonly work: (task: Task) => Promise<void>,
    private readonly limits: Limits,
    private readonly tenancy = BY_NAMESPACE,
    private readonly isLarge: (key: string) => boolean = () => false,
  ) {}

  add(key: string, asked: Priority, resync = false): void {
    const priority = isBacklog(asked) && this.isLarge(key) ? 'large' : asked;
    const entry = this.waiting.get(key) ?? { tenant: this.tenancy.of(key), priority };
    if (this.closed || (this.lanes[priority].get(entry.tenant)?.size ?? 0) >= WAITING_PER_TENANT) return;
    if (PRIORITIES.indexOf(priority) < PRIORITIES.indexOf(entry.priority)) {
      this.leaveLane(key, entry);
      entry.priority = priority;
    }
    if (resync) entry.resyncAt = priority;
    this.waiting.set(key, entry);
    if (!this.running.has(key)) this.joinLane(key, entry);
    // Not at once: the caller may be half-way through updating the cache.
    if (!this.dispatchPending) queueMicrotask(() => this.dispatch());
    this.dispatchPending = true;
  }

  /** The earliest time wins, and any run of the key cancels it. A wait of weeks ends early rather than overflow. */
  addAfter(key: string, delayMs: number, priority: Priority): void {
    const due = performance.now() + delayMs;
    if (this.closed || (this.timers.get(key)?.due ?? Infinity) <= due) return;
    this.cancelTimer(key);
    const fire = (): void => {
      this.timers.delete(key);
      this.add(key, priority);
    };
    this.timers.set(key, { due, timer: setTimeout(fire, Math.min(delayMs, MAX_TIMER_MS)) });
  }

  /**
   * A write was answered, so a slow run of a backlog still counts against the rest of it: a busy server makes all of them
   * slow, and more would only add to its load. It keeps no other priority waiting.
   */
  progress(key: string): void {
    const run = this.running.get(key);
    if (run && isBacklog(run.priority)) run.progressAt = performance.now();
  }

  /** Whether the key waits for more than a pass. */
  hasWork(key: string): boolean {
    return (this.waiting.get(key)?.priority ?? 'pass') !== 'pass';
  }

  depth(priority: Priority): number {
    return [...this.lanes[priority].values()].reduce((sum, keys) => sum + keys.size, 0);
  }

  /** Whether anything but a pass is waiting or running. */
  get busy(): boolean {
    if (PRIORITIES.some((priority) => priority !== 'pass' && this.lanes[priority].size > 0)) return true;
    return [...this.running.values()].some(({ priority }) => priority !== 'pass');
  }

  /** The key that has been running for longest. */
  get oldest(): { key: string; ageMs: number } | undefined {
    const [first] = this.running;
    return first && { key: first[0], ageMs: performance.now() - first[1].since };
  }

  /** Starts nothing more, and resolves when what is running has finished. */
  close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.slowTimer);
    for (const key of this.timers.keys()) this.cancelTimer(key);
    return new Promise((resolve) => (this.running.size === 0 ? resolve() : (this.onDrained = resolve)));
  }

  private dispatch(): void {
    this.dispatchPending = false;
    if (this.closed) return;
    const slowBefore = performance.now() - SLOW_MS;
    const runs = (matches: (run: Run) => boolean): Run[] => [...this.running.values()].filter(matches);
    for (const priority of this.order) {
      const [lane, limit] = [this.lanes[priority], this.limits[priority]];
      const [group, starts] =
        priority === 'event' || priority === 'access' ? [priority, limit] : ['rest', STARTS_PER_TURN];
      // A tenant that is put back at the end comes round again in this very loop.
      for (const [tenant, keys] of lane) {
        const started = this.startedInTurn.get(group) ?? 0;
        if (started >= starts || runs(({ since }) => since > slowBefore).length >= limit) break;
        const alike = runs((run) => run.priority === priority || (isBacklog(run.priority) && isBacklog(priority)));
        if (alike.filter(({ progressAt }) => progressAt > slowBefore).length >= limit) break;
        if (alike.length >= limit * (1 + SLOW_FACTOR)) break;
        if (runs((run) => run.tenant === tenant).length >= this.tenancy.running) continue;
        const [key] = keys;
        lane.delete(tenant);
        lane.set(tenant, keys);
        this.startedInTurn.set(group, started + 1);
        if (isBacklog(priority)) this.order = priority === 'bulk' ? STARTUP_FIRST : PRIORITIES;
        this.dispatchInNextTurn();
        void this.start(key as string);
      }
    }
    if (this.slowTimer || this.waiting.size === 0) return;
    const times = [...this.running.values()].flatMap(({ since, progressAt }) => [since, progressAt]);
    const next = Math.min(...times.filter((time) => time > slowBefore));
    if (next < Infinity)
      this.slowTimer = setTimeout(() => ((this.slowTimer = undefined), this.dispatch()), next - slowBefore + 1);
  }

  private async start(key: string): Promise<void> {
    const entry = this.waiting.get(key) as Entry;
    const { priority, resyncAt } = entry;
    this.leaveLane(key, entry);
    this.waiting.delete(key);
    this.cancelTimer(key);
    const since = performance.now();
    this.running.set(key, { ...entry, since, progressAt: since });
    // What went ahead of a pass sends only what differs. The pass's applies follow in their turn.
    if (resyncAt && resyncAt !== priority) this.add(key, 'pass', true);
    if (priority === 'access') this.add(key, 'bulk');
    await this.work({ key, resync: resyncAt === priority, urgentOnly: priority === 'access' });
    this.running.delete(key);
    const again = this.waiting.get(key);
    if (again) this.joinLane(key, again);
    if (this.running.size === 0) this.onDrained?.();
    this.dispatchInNextTurn();
  }

  private dispatchInNextTurn(): void {
    this.nextTurn ??= setImmediate(() => {
      this.nextTurn = undefined;
      this.startedInTurn.clear();
      this.dispatch();
    });
  }

  private joinLane(key: string, { tenant, priority }: Entry): void {
    const lane = this.lanes[priority];
    lane.set(tenant, (lane.get(tenant) ?? new Set<string>()).add(key));
  }

  private leaveLane(key: string, { tenant, priority }: Entry): void {
    const keys = this.lanes[priority].get(tenant);
    if (keys?.delete(key) && keys.size === 0) this.lanes[priority].delete(tenant);
  }

  private cancelTimer(key: string): void {
    clearTimeout(this.timers.get(key)?.timer);
    this.timers.delete(key);
  }
}
