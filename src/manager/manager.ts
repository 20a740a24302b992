/** The long-running worker: the cache, the election, the passes, and one runner for each kind. */
import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { WORKER_NAME } from '../api/names.js';
import { type Archive, prepareOrWarn } from '../archive/archive.js';
import { managedKinds } from '../controllers/kinds.js';
import { CRD } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { explain } from '../kube/errors.js';
import { RECONCILE_DEADLINE_MS } from '../runtime/controller.js';
import { EventSender } from '../runtime/events.js';
import { LeaderElector, type Term } from '../runtime/leader.js';
import { childAbort, Notifier, pause, whenAborted } from '../util/async.js';
import type { Logger } from '../util/log.js';
import type { ActiveController, Leadership } from './active-controller.js';
import { Cache } from './cache.js';
import { reportClockSkew } from './clock-skew.js';
import { ControllerRunner } from './controller-runner.js';
import { Reporter } from './reporter.js';

const WATCHING_INTERVAL_MS = 600_000;
const POLLING_INTERVAL_MS = 3000;
const EVENT_FLUSH_MS = 1000;
/** Every request ends with the reconcile's deadline, so one that outlives it by this much is stuck on something else. */
const WEDGED_AFTER_MS = RECONCILE_DEADLINE_MS + 10_000;

interface ManagerOptions {
  client: KubeClient;
  archive: Archive;
  log: Logger;
  /** Where the Lease is. */
  namespace: string;
  watch: boolean;
  leaderElect: boolean;
  /** @default 10 minutes with watches, 3 seconds without */
  intervalMs?: number;
}

export class Manager {
  readonly cache: Cache;
  onReconciled?: Leadership['onReconciled'];
  private readonly notifier = new Notifier();
  private readonly runners: ControllerRunner[];
  private readonly reporter: Reporter;
  private readonly elector?: LeaderElector;
  private leadership?: Leadership;

  constructor(private readonly options: ManagerOptions) {
    const { client, archive, log, namespace, watch } = options;
    this.reporter = new Reporter(client, log);
    this.cache = new Cache(client, {
      watch,
      log,
      onChange: (watch, change) => {
        if (watch.kind === CRD) this.notifier.notify();
        else for (const { active } of this.runners) for (const each of active) each.onChange(watch, change);
      },
      onStateChange: (recovered) => {
        if (recovered) for (const { controller } of this.activeControllers) controller.retryFailed();
        this.notifier.notify();
      },
    });
    const shared = { ...options, cache: this.cache, notifier: this.notifier, leadership: () => this.leadership };
    this.runners = managedKinds(archive).map((kind) => new ControllerRunner(kind, shared));
    const identity = `${hostname()}_${randomBytes(4).toString('hex')}`;
    if (options.leaderElect) this.elector = new LeaderElector(client, { namespace, name: WORKER_NAME, identity, log });
  }

  get isLeader(): boolean {
    return this.leadership !== undefined;
  }

  get activeControllers(): ActiveController[] {
    return this.runners.flatMap(({ active }) => [...active]);
  }

  /** Resolves once it has drained and released the Lease. */
  async run(stop: AbortSignal): Promise<void> {
    const { signal } = childAbort(stop);
    const lead = (term: Term): Promise<void> => this.lead(term, signal);
    await Promise.all([
      ...this.runners.map((runner) => runner.run(signal)),
      this.makePasses(signal),
      reportClockSkew(this.options.client, this.options.log, signal),
      this.elector
        ? this.elector.run(signal, lead)
        : lead({ lost: new AbortController().signal, assertHeld: () => undefined }),
    ]);
  }

  /** What only a restart would cure. An API server that is down is not among it. */
  wedged(): string[] {
    return this.activeControllers.flatMap(({ controller, name }) => {
      const { key, ageMs = 0 } = controller.queue.oldest ?? {};
      return ageMs > WEDGED_AFTER_MS ? [`${name} ${key} has been reconciling for ${Math.round(ageMs / 1000)} s`] : [];
    });
  }

  /** Why it could not do its work right now. A standby that could is ready. */
  unready(): string[] {
    const unread = this.cache.reflectors.flatMap(({ state, error, store }) => {
      const { plural } = store.watch.kind;
      if (state === 'failing') return [`cannot read ${plural}: ${explain(error)}`];
      return state === 'starting' ? [`still reading ${plural}`] : [];
    });
    const problems = [...this.runners, this.elector].flatMap((part) => part?.problem ?? []);
    return [...problems, ...unread];
  }

  private async lead({ lost, assertHeld }: Term, stop: AbortSignal): Promise<void> {
    const { archive, log } = this.options;
    const background = childAbort(lost);
    const client = this.options.client.within({ beforeWrite: assertHeld, signal: background.signal });
    const isBusy = (): boolean => this.activeControllers.some(({ controller }) => controller.queue.busy);
    const events = new EventSender(client, log, isBusy);
    const prepared = prepareOrWarn(archive, client, log, background.signal);
    const { cache, reporter, onReconciled } = this;
    this.leadership = { client, lost, cache, events, log, reporter, onReconciled };
    this.notifier.notify();

    await whenAborted(childAbort(lost, stop).signal);
    this.leadership = undefined;
    this.notifier.notify();
    await this.notifier.until(() => this.activeControllers.length === 0, new AbortController().signal);
    await Promise.race([Promise.all([events.flush(), prepared]), pause(EVENT_FLUSH_MS, background.signal)]);
    background.abort(new Error('the worker is stopping'));
  }

  private async makePasses(signal: AbortSignal): Promise<void> {
    const { watch, intervalMs = watch ? WATCHING_INTERVAL_MS : POLLING_INTERVAL_MS } = this.options;
    const mustPoll = (): boolean =>
      this.cache.reflectors.some(({ state }) => state === 'refused') ||
      (!watch && this.runners.some(({ problem }) => problem));
    for (let auditedAt = performance.now(); !signal.aborted;) {
      const started = performance.now();
      await this.notifier.until(mustPoll, signal, intervalMs);
      await pause(started + Math.min(intervalMs, POLLING_INTERVAL_MS) - performance.now(), signal);
      await Promise.all(this.cache.reflectors.map((reflector) => reflector.refresh(signal)));
      // Passes that run into each other are one long pass, and lists would only slow it.
      const overlaps = this.activeControllers.some(({ controller }) => controller.queue.depth('pass') > 0);
      for (const active of this.activeControllers) active.pass();
      if (performance.now() - auditedAt < Math.max(intervalMs, overlaps ? WATCHING_INTERVAL_MS : 0) - 1) continue;
      auditedAt = performance.now();
      for (const reflector of this.cache.reflectors) reflector.audit();
    }
  }
}
