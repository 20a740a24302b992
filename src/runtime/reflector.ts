/**
 * Keeps a store true: a paged list, then a watch. The library's informer is not used, because it stays dead after an
 * API server restart and goes stale in silence on a frozen connection.
 *
 * After a restore of etcd, a watch from a version that does not exist yet is accepted, and shows nothing. So every
 * interruption is followed by a list, and so is every pass. Such a list is read while the watch runs.
 */
import type { KubeClient } from '../kube/client.js';
import { ApiError, explain, hasStatus } from '../kube/errors.js';
import type { KubeObject } from '../kube/objects.js';
import { backoff, childAbort, Notifier, pause } from '../util/async.js';
import type { Logger } from '../util/log.js';
import type { Store } from './store.js';

/** Short, because a watch that outlives its timeout is the only sign of a frozen connection. */
const WATCH_SECONDS = 25;
const WATCH_JITTER_SECONDS = 10;
/** A watch that opens this late, or ends this early, may have met another server than the one before it. */
const SLACK_MS = 3000;
/** A pass lists again only after this many times as long as the last list took. */
const RELIST_SPACING = 10;
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 5000;
/** About 6 s of them. By then the store is too old to act on, and only a list makes it fit again. */
const FAILURES_UNTIL_STALE = 6;

/** `polling`: the store is as of the last list, and `refresh` lists again. `refused`: the same, but not by choice. */
type ReflectorState = 'starting' | 'watching' | 'polling' | 'refused' | 'failing';

export interface ReflectorOptions {
  watch: boolean;
  log: Logger;
  /** `recovered`: it was failing before. */
  onStateChange: (recovered: boolean) => void;
}

export class Reflector<T extends KubeObject = KubeObject> {
  state: ReflectorState = 'starting';
  /** Why it is failing. */
  error: unknown;
  /** Whether the store is recent enough to be read. */
  synced = false;
  /** When the API server last answered, on the monotonic clock. */
  lastContact = performance.now();
  private listsDone = 0;
  private listWanted = true;
  private nextRelistAt = 0;
  private readonly notifier = new Notifier();

  constructor(
    readonly store: Store<T>,
    private readonly options: ReflectorOptions,
  ) {}

  /** Runs until the signal aborts. It never rejects. */
  async run(unscoped: KubeClient, signal: AbortSignal): Promise<void> {
    for (let failures = 0, resumable = false; !signal.aborted;) {
      const started = performance.now();
      try {
        if (this.listWanted && !resumable) await this.list(unscoped.within({ signal }));
        resumable = true;
        const ending = await this.follow(unscoped, signal);
        if (ending === 'unavailable') await this.notifier.until(() => this.listWanted, signal);
        // A watch that keeps ending at once must not become a busy loop.
        failures = ending === 'ended' && performance.now() - started < 1000 ? failures + 1 : 0;
      } catch (error) {
        if (signal.aborted) break;
        failures = performance.now() - started > LONGEST_RETRY_MS ? 1 : failures + 1;
        this.listWanted = true;
        // While no watch opens, only lists keep the store true.
        if (isHistoryLost(error) || this.state === 'failing') resumable = false;
        if (!isHistoryLost(error)) this.enter('failing', error);
        if (failures >= FAILURES_UNTIL_STALE || (error instanceof ApiError && error.isKindMissing)) this.synced = false;
      }
      resumable &&= this.synced && !this.isPolling;
      if (failures > 0) await pause(backoff(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS), signal);
    }
    this.synced = false;
  }

  /** Brings the store up to date if no watch does. */
  async refresh(signal: AbortSignal): Promise<void> {
    if (!this.isPolling) return;
    const before = this.listsDone;
    this.wantList();
    await this.notifier.until(() => this.listsDone > before || !this.isPolling, signal);
  }

  /** Checks in the background that the watch has missed nothing. */
  audit(): void {
    if (this.state === 'watching' && performance.now() >= this.nextRelistAt) this.wantList();
  }

  private wantList(): void {
    this.listWanted = true;
    this.notifier.notify();
  }

  private get isPolling(): boolean {
    return this.state === 'polling' || this.state === 'refused';
  }

  private async list(client: KubeClient): Promise<void> {
    const started = performance.now();
    try {
      await this.store.list(client);
      this.synced = true;
      this.listWanted = false;
      this.lastContact = performance.now();
      this.nextRelistAt = started + RELIST_SPACING * (this.lastContact - started);
    } catch (error) {
      this.synced = false;
      throw error;
    } finally {
      this.listsDone++;
      this.notifier.notify();
    }
  }

  /** Watches until the server ends it, or until a list has been read, from whose version it then has to start again. */
  private async follow(unscoped: KubeClient, signal: AbortSignal): Promise<'ended' | 'relisted' | 'unavailable'> {
    if (!this.options.watch) {
      this.enter('polling');
      return 'unavailable';
    }
    const over = childAbort(signal);
    let opened = false;
    const relist = async (): Promise<boolean> => {
      await this.notifier.until(() => opened && this.listWanted, over.signal);
      if (over.signal.aborted) return false;
      await this.list(unscoped.within({ signal })).finally(() => over.abort());
      return true;
    };
    const client = unscoped.within({ signal: over.signal });
    const watching = this.watch(client, () => (opened = true)).finally(() => over.abort());
    const [watched, relisted] = await Promise.allSettled([watching, relist()]);
    if (relisted.status === 'rejected') throw relisted.reason;
    if (relisted.value) return 'relisted';
    if (watched.status === 'fulfilled') return 'ended';
    if (!hasStatus(watched.reason, 403, 405)) throw watched.reason;
    this.enter('refused', watched.reason);
    return 'unavailable';
  }

  private async watch(client: KubeClient, onOpen: () => void): Promise<void> {
    const { store } = this;
    const timeoutSeconds = WATCH_SECONDS + Math.floor(Math.random() * WATCH_JITTER_SECONDS);
    const started = performance.now();
    await client.watch(store.watch.kind, {
      ...store.watch.selector,
      resourceVersion: store.version,
      timeoutSeconds,
      onOpen: () => {
        this.lastContact = performance.now();
        this.listWanted ||= this.lastContact - started > SLACK_MS;
        onOpen();
        this.enter('watching');
        this.notifier.notify();
      },
      onEvent: ({ type, object }) => {
        this.lastContact = performance.now();
        if (type === 'BOOKMARK') store.version = object.metadata.resourceVersion;
        else store.observe(object, type === 'DELETED');
      },
    });
    this.listWanted ||= performance.now() - started < timeoutSeconds * 1000 - SLACK_MS;
  }

  private enter(state: ReflectorState, error?: unknown): void {
    const before = this.state;
    this.error = error;
    if (state === before) return;
    this.state = state;
    const { log } = this.options;
    const fields = { resource: this.store.watch.kind.plural };
    if (state === 'failing')
      log.error(fields, `cannot read ${fields.resource}, and will keep trying: ${explain(error)}`);
    else if (state === 'refused')
      log.warn(fields, `watch refused, so falling back to 3-second passes: ${explain(error)}`);
    else if (before !== 'starting') log.info(fields, `${state} ${fields.resource} again`);
    this.notifier.notify();
    this.options.onStateChange(before === 'failing');
  }
}

/** The server no longer has the version to resume from, or (after a restore of etcd) does not have it yet. */
function isHistoryLost(error: unknown): boolean {
  return hasStatus(error, 410) || (hasStatus(error, 504) && /too large resource version/i.test(error.message));
}
