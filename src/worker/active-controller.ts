/** The reconciling of one kind, for as long as this worker leads. */
import { reconcile, type Reconciler, type ReconcileResult, type StatusObject } from '../apply/reconcile.js';
import type { Change, WatchSpec } from '../apply/watch.js';
import { writeThrough } from '../apply/write-through.js';
import type { KubeClient } from '../kube/client.js';
import { ApiError, TransportError } from '../kube/errors.js';
import { isDeleting, keyOf } from '../kube/objects.js';
import { Controller, Interrupted, type Result } from '../runtime/controller.js';
import type { EventSender } from '../runtime/events.js';
import type { Task } from '../runtime/queue.js';
import { Store } from '../runtime/store.js';
import type { Logger } from '../support/log.js';
import type { Cache } from './cache.js';
import { report } from './report.js';
import type { ServerWarnings } from './server-warnings.js';

const DRAIN_MS = 5000;

export interface Leadership {
  /** It refuses to write once the term is lost. */
  client: KubeClient;
  lost: AbortSignal;
  cache: Cache;
  events: EventSender;
  log: Logger;
  warnings: ServerWarnings;
  onReconciled?: (kind: string, result: ReconcileResult, seconds: number) => void;
}

export class ActiveController {
  readonly controller: Controller;
  readonly name: string;
  private readonly writeThrough;
  private readonly deadlines = new Map<string, string>();

  constructor(
    readonly reconciler: Reconciler,
    private readonly options: Leadership,
  ) {
    this.name = reconciler.name ?? reconciler.watch.kind.kind;
    this.controller = new Controller((task, signal) => this.reconcile(task, signal), reconciler.tenancy);
    this.writeThrough = writeThrough([reconciler], options.cache.trusted);
  }

  /** Queues every object. Those that are known to have work go ahead of the rest. */
  pass(): void {
    const { store } = this;
    for (const key of store?.keys() ?? [])
      this.controller.queue.add(key, isBehind(store?.get(key)) ? 'bulk' : 'pass', true);
  }

  /** The first pass. Whatever changed while nobody led is found by comparing, long before the pass reaches it. */
  begin(): void {
    this.pass();
    for (const key of this.store?.keys() ?? []) this.controller.queue.add(key, 'bulk');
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

  private get store(): Store<StatusObject> | undefined {
    return this.options.cache.store(this.reconciler.watch);
  }

  private async reconcile({ key, resync, urgentOnly }: Task, signal: AbortSignal): Promise<Result> {
    const { client, cache, events, log, lost, onReconciled } = this.options;
    const kind = this.name;
    const { onWarning, announce } = this.options.warnings.during(kind, key);
    const written = new Set<string>();
    const started = performance.now();
    try {
      const result = await reconcile(this.reconciler, key, resync, {
        client: client.within({ signal, onWarning }),
        trusted: cache.trusted,
        deadlines: this.deadlines,
        urgentOnly,
        onWritten: (writtenKind, object, gone) => {
          written.add(object.metadata.resourceVersion);
          this.writeThrough(writtenKind, object, gone);
        },
      });
      if (lost.aborted) return { written };
      // What failed only because it was cut short is no news, and the request that did it comes next.
      if (signal.reason instanceof Interrupted) result.verdict = undefined;
      report(kind, key, result, log, events);
      announce(result.object, events);
      if (!urgentOnly && !(signal.reason instanceof Interrupted))
        onReconciled?.(kind, result, (performance.now() - started) / 1000);
      const { verdict, recheckInMs, done } = result;
      const what = done.flatMap(({ fieldManagers, notice }) => (fieldManagers && notice ? notice.message : [])).join();
      const repair = what ? { what, onFight: () => this.announceFight(result) } : undefined;
      return { written, recheckInMs, repair, failure: verdict?.error ? failureOf(verdict.error) : undefined };
    } catch (error) {
      log.error(
        { kind, name: key, err: error },
        'the reconcile failed unexpectedly, which is a bug. It will be tried again',
      );
      return { written, failure: 'outage' };
    }
  }

  private announceFight({ object, done }: ReconcileResult): void {
    const managers = [...new Set(done.flatMap((action) => action.fieldManagers ?? []))].join(', ') || 'Something';
    const message = `${managers} keeps changing what is declared here, so repairs are slowed down. Stop it, or change the spec to agree`;
    if (object) this.options.events.send(object, { type: 'Warning', reason: 'FieldFight', message });
    this.options.log.warn(
      { kind: object?.kind, name: object && keyOf(object.metadata), reason: 'FieldFight' },
      message,
    );
  }
}

function isBehind(object: StatusObject | undefined): boolean {
  return (
    object !== undefined && (object.status?.observedGeneration !== object.metadata.generation || isDeleting(object))
  );
}

function failureOf(error: unknown): Result['failure'] {
  const overloaded = error instanceof ApiError && (error.status === 429 || error.status >= 500);
  return overloaded || error instanceof TransportError ? 'outage' : 'refusal';
}
