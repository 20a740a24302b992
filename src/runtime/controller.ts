/** Decides when each key is reconciled. It knows nothing of what a reconcile does. */
import { backoff, childAbort } from '../util/async.js';
import { BY_NAMESPACE, type Limits, type Priority, SLOW_MS, type Task, WorkQueue } from './queue.js';
import { RepairRateLimiter } from './rate-limiter.js';

const LIMITS: Limits = { event: 32, access: 24, bulk: 16, startup: 16, large: 4, pass: 2 };
export const RECONCILE_DEADLINE_MS = 30_000;
const FIRST_RETRY_MS = 200;
/** A refusal ends when a person mends its cause, and that person is watching. An outage is better left in peace. */
const LONGEST_RETRY_MS = { refusal: 8000, outage: 60_000 };
/** Retries of all keys together are spaced by this, so that a cause which hits every team brings no storm. */
const RETRY_SPACING_MS = 40;

export interface Result {
  failure?: keyof typeof LONGEST_RETRY_MS;
  /** Something is not as declared, or is left alone on purpose. */
  unsettled?: boolean;
  requeueAfterMs?: number;
  /** Set if it repaired something. `onFight` is called when that has happened too often. */
  repair?: { what: string; onFight: () => void };
  /** The resource versions that this reconcile wrote. */
  written: ReadonlySet<string>;
}

export interface Request<U = unknown> {
  key: string;
  priority: Priority;
  /** A child changed, which may be another controller's doing. Such a request waits while the key is in a fight. */
  rateLimited?: boolean;
  /** Access may have to end, so a reconcile of the key that hangs is cut short. Stopping after any write is safe. */
  interrupts?: boolean;
  /** Waits this long, so that many changes take one reconcile. */
  delayMs?: number;
  /** Takes this change back. It runs ahead of the reconcile, and only if nothing else has happened since all was as declared. */
  undo?: U;
}

/** Must not reject. */
type Reconcile<U> = (task: Task & { undo?: U }, signal: AbortSignal) => Promise<Result>;

/** The reason of a reconcile's abort when a request interrupts it. */
export class Interrupted extends Error {}

interface Run {
  abort: AbortController;
  since: number;
  held: { request: Omit<Request, 'undo'>; version: string }[];
  interruption?: NodeJS.Timeout;
}

export class Controller<U = unknown> {
  readonly queue: WorkQueue;
  private readonly limiter = new RepairRateLimiter();
  /** How often in a row each key has failed, by tenant. */
  private readonly failures = new Map<string, Map<string, number>>();
  private readonly active = new Map<string, Run>();
  /** The keys that their last reconcile left so, or that have a request which is delayed. */
  private readonly unsettled = new Set<string>();
  private readonly undos = new Map<string, U>();

  constructor(
    private readonly reconcile: Reconcile<U>,
    private readonly tenancy = BY_NAMESPACE,
    isLarge?: (key: string) => boolean,
  ) {
    this.queue = new WorkQueue((task) => this.run(task), LIMITS, tenancy, isLarge);
  }

  /** `version` is that of the change. While the key runs, that may be the echo of its own write, so the request is held. */
  enqueue({ undo, ...request }: Request<U>, version?: string): void {
    const run = this.active.get(request.key);
    if (run && request.interrupts) {
      const interrupt = (): void => run.abort.abort(new Interrupted('a change of access goes first'));
      run.interruption ??= setTimeout(interrupt, Math.max(0, run.since + SLOW_MS - performance.now()));
    }
    if (run && version !== undefined) return void run.held.push({ request, version });
    const delay = request.rateLimited ? this.limiter.delayMs(request.key) : (request.delayMs ?? 0);
    if (delay > 0) this.unsettled.add(request.key);
    const settled = !run && !this.unsettled.has(request.key) && !this.queue.hasWork(request.key);
    if (undo && settled) this.undos.set(request.key, undo);
    else this.undos.delete(request.key);
    if (delay > 0) this.queue.addAfter(request.key, delay, request.priority);
    else this.queue.add(request.key, request.priority);
  }

  /** Cuts every backoff short, for when the API server is back. */
  retryFailed(): void {
    for (const keys of this.failures.values()) for (const key of keys.keys()) this.queue.add(key, 'bulk');
  }

  abort(reason: unknown): void {
    for (const { abort } of this.active.values()) abort.abort(reason);
  }

  private async run(task: Task): Promise<void> {
    const run: Run = { abort: childAbort(), since: performance.now(), held: [] };
    const timeUp = (): void => run.abort.abort(new DOMException('the reconcile ran out of time', 'TimeoutError'));
    const deadline = setTimeout(timeUp, RECONCILE_DEADLINE_MS);
    this.active.set(task.key, run);
    const undo = this.undos.get(task.key);
    this.undos.delete(task.key);
    if (undo) this.queue.add(task.key, 'event');
    const result = await this.reconcile({ ...task, undo }, run.abort.signal);
    this.active.delete(task.key);
    clearTimeout(deadline);
    clearTimeout(run.interruption);
    if (!task.urgentOnly) this.schedule(task.key, result);
    for (const { request, version } of run.held)
      if (request.interrupts || !result.written.has(version)) this.enqueue(request);
  }

  private schedule(key: string, { failure, unsettled, requeueAfterMs, repair }: Result): void {
    if (failure ?? unsettled) this.unsettled.add(key);
    else this.unsettled.delete(key);
    if (repair && this.limiter.record(key, repair.what)) repair.onFight();
    if (requeueAfterMs !== undefined) this.queue.addAfter(key, requeueAfterMs, 'bulk');
    if (!failure && this.failures.size === 0) return;
    const tenant = this.tenancy.of(key);
    const failing = this.failures.get(tenant) ?? new Map<string, number>();
    if (!failure) {
      if (failing.delete(key) && failing.size === 0) this.failures.delete(tenant);
      return;
    }
    const count = (failing.get(key) ?? 0) + 1;
    this.failures.set(tenant, failing.set(key, count));
    // Each failing tenant gets an equal share of the retries, however many keys it has.
    const turn = RETRY_SPACING_MS * this.failures.size * failing.size;
    this.queue.addAfter(key, Math.max(backoff(count, FIRST_RETRY_MS, LONGEST_RETRY_MS[failure]), turn), 'bulk');
  }
}
