/** The reconciling of one kind, for as long as this worker leads. */
import type { Action } from '../apply/actions.js';
import { reconcile, type Reconciler, type ReconcileResult, writeThrough } from '../apply/reconcile.js';
import type { Change, WatchSpec } from '../apply/watch.js';
import type { KubeClient } from '../kube/client.js';
import { ApiError, TransportError } from '../kube/errors.js';
import { isDeleting, keyOf } from '../kube/objects.js';
import { Controller, Interrupted, type Result } from '../runtime/controller.js';
import type { EventSender } from '../runtime/events.js';
import type { Task } from '../runtime/queue.js';
import type { Logger } from '../util/log.js';
import type { Cache } from './cache.js';
import { eventSubject, type Reporter } from './reporter.js';

const DRAIN_MS = 5000;

export interface Leadership {
  /** It refuses to write once the term is lost. */
  client: KubeClient;
  lost: AbortSignal;
  cache: Cache;
  events: EventSender;
  log: Logger;
  reporter: Reporter;
  /** `seconds` is unset if it was only a part of a reconcile. */
  onReconciled?: (kind: string, result: ReconcileResult, seconds?: number) => void;
}

export class ActiveController {
  readonly controller: Controller<Action[]>;
  readonly name: string;
  private readonly writeThrough;
  private readonly deadlines = new Map<string, string>();

  constructor(
    readonly reconciler: Reconciler,
    private readonly options: Leadership,
  ) {
    this.name = reconciler.name ?? reconciler.watch.kind.kind;
    const isLarge = (key: string): boolean => {
      const held = options.cache.store(reconciler.watch)?.get(key);
      return held !== undefined && reconciler.isLarge?.(held, options.cache) === true;
    };
    this.controller = new Controller((task, signal) => this.reconcile(task, signal), reconciler.tenancy, isLarge);
    this.writeThrough = writeThrough([reconciler], options.cache.trusted);
  }

  /** Queues every object. Those that are known to have work go ahead of the rest. */
  pass(): void {
    const store = this.options.cache.store(this.reconciler.watch);
    for (const key of this.keys()) {
      const held = store?.get(key);
      const isBehind = held && (held.status?.observedGeneration !== held.metadata.generation || isDeleting(held));
      this.controller.queue.add(key, isBehind ? 'bulk' : 'pass', true);
    }
  }

  /** The first pass. Whatever changed while nobody led is found by comparing, long before the pass reaches it. */
  begin(): void {
    this.pass();
    for (const key of this.keys()) this.controller.queue.add(key, 'startup');
  }

  /** A cache that cannot be trusted rules nothing out. */
  private get isTrusted(): boolean {
    return this.reconciler.handlers.every(({ watch }) => this.options.cache.trusted(watch));
  }

  private keys(): string[] {
    const [{ reconciler, isTrusted }, { cache }] = [this, this.options];
    const store = cache.store(reconciler.watch);
    return (store?.keys() ?? []).filter((key) => {
      const held = store?.get(key);
      return !held || !isTrusted || reconciler.concerns?.(held, cache) !== false;
    });
  }

  onChange(watch: WatchSpec, change: Change): void {
    const handler = this.reconciler.handlers.find((candidate) => candidate.watch === watch);
    for (const request of handler?.requests(change, this.options.cache) ?? []) {
      this.controller.enqueue(request, change.object.metadata.resourceVersion);
    }
  }

  /** Lets what is running finish, unless the term is lost or that takes too long. */
  async end(): Promise<void> {
    const { lost } = this.options;
    const abort = (): void => this.controller.abort(lost.reason ?? new Error('the worker is stopping'));
    const timer = setTimeout(abort, lost.aborted ? 0 : DRAIN_MS);
    await this.controller.queue.close();
    clearTimeout(timer);
  }

  private async reconcile(task: Task & { undo?: Action[] }, signal: AbortSignal): Promise<Result> {
    const { key, resync, urgentOnly } = task;
    const undo = task.undo && this.isTrusted ? task.undo : undefined;
    const { client, cache, events, log, lost, onReconciled } = this.options;
    const kind = this.name;
    const { onWarning, report } = this.options.reporter.during(kind, key);
    const written = new Set<string>();
    const started = performance.now();
    try {
      const result = await reconcile(this.reconciler, key, resync, {
        client: client.within({ signal, onWarning }),
        trusted: cache.trusted,
        deadlines: this.deadlines,
        urgentOnly,
        undo,
        onWritten: (writtenKind, object, gone) => {
          written.add(object.metadata.resourceVersion);
          this.controller.queue.progress(key);
          this.writeThrough(writtenKind, object, gone);
        },
      });
      if (lost.aborted) return { written };
      // What failed only because it was cut short is no news, and the request that did it comes next.
      const interrupted = signal.reason instanceof Interrupted;
      if (interrupted) result.readiness = undefined;
      report(result, events);
      const isWhole = !urgentOnly && !undo && !interrupted;
      onReconciled?.(kind, result, isWhole ? (performance.now() - started) / 1000 : undefined);
      const { readiness, requeueAfterMs, done } = result;
      const what = done.flatMap(({ fieldManagers, event }) => (fieldManagers && event ? event.message : [])).join();
      const repair = what ? { what, onFight: () => this.announceFight(result) } : undefined;
      const failure = readiness?.error ? failureOf(readiness.error) : undefined;
      return { written, requeueAfterMs, repair, failure, unsettled: readiness && readiness.state !== 'ready' };
    } catch (error) {
      const message = 'the reconcile failed unexpectedly, which is a bug. It will be tried again';
      log.error({ kind, name: key, err: error }, message);
      return { written, failure: 'outage' };
    }
  }

  private announceFight({ object, done }: ReconcileResult): void {
    const managers = [...new Set(done.flatMap((action) => action.fieldManagers ?? []))].join(', ') || 'Something';
    const message = `${managers} keeps changing what is declared here, so repairs are slowed down. Stop it, or change the spec to agree`;
    const { events, log } = this.options;
    if (object) events.send(eventSubject(object), { type: 'Warning', reason: 'FieldFight', message });
    log.warn({ kind: object?.kind, name: object && keyOf(object.metadata), reason: 'FieldFight' }, message);
  }
}

function failureOf(error: unknown): Result['failure'] {
  const overloaded = error instanceof ApiError && (error.status === 429 || error.status >= 500);
  return overloaded || error instanceof TransportError ? 'outage' : 'refusal';
}
