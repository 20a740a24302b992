/** One reconcile of one object: observe, plan, execute, write the status. Planning and computing the status are pure. */
import { type CommonStatus, findCondition } from '../api/conditions.js';
import type { KubeClient } from '../kube/client.js';
import { explain, hasStatus } from '../kube/errors.js';
import { isKind } from '../kube/kinds.js';
import { type KubeObject, splitKey, type Stored } from '../kube/objects.js';
import { attempt, ifPresent } from '../kube/read.js';
import type { Event } from '../runtime/events.js';
import type { Tenancy } from '../runtime/queue.js';
import { pause } from '../util/async.js';
import { type Clock, readClock } from '../util/clock.js';
import { sameJson } from '../util/json.js';
import { type Action, type Plan, warning } from './actions.js';
import { Execution, type OnWritten, type Writer } from './execute.js';
import { Reader, type TrustedStores } from './reader.js';
import { failureReadiness, ifUnread, type Readiness, ready, type StatusUpdate, unreadable } from './status.js';
import type { EventHandler, Stores, WatchSpec } from './watch.js';

/** The first attempt reads the cache. These are the waits before the others, which read live. */
const RETRY_WAITS_MS = [0, 100];

/** The longest requeue that a single pass waits for. */
export const SHORT_WAIT_MS = 50;

export type StatusObject = KubeObject & { status?: CommonStatus };

export interface ReconcileContext extends Clock {
  /** Part of a pass: apply everything, not only what differs. */
  resync: boolean;
  /** The stages will be dropped, so they need not be planned. */
  urgentOnly?: boolean;
  /** The `deadline` of this leader's last decision on the object. */
  observedDeadline?: string;
  /** No earlier reconcile can have seen a deadline coming, so one that was extended before has to do. */
  singlePass?: boolean;
  /** Set by a command that only looks: at a cluster, or at files alone. What follows use is then left as it is. */
  inspects?: 'cluster' | 'files';
}

/** What was decided for one object, and how to make a status of the result. */
export interface Decision<R = never> {
  plan: Plan<R>;
  /** Names a deletion that this leader has seen coming. One that it finds overdue may come from a restore of etcd. */
  deadline?: string;
  computeStatus(execution: Execution<R>): StatusUpdate;
}

export interface Reconciler<T extends StatusObject = StatusObject, R = unknown> {
  /** For the log and the metrics. @default the kind that it watches */
  readonly name?: string;
  /** @default each namespace is a tenant */
  readonly tenancy?: Tenancy;
  /** The objects that it reconciles. They need not be of our own kinds. */
  readonly watch: WatchSpec<T>;
  /** Every watch that it reads or reacts to, its own among them. */
  readonly handlers: readonly EventHandler[];
  /** Whether a pass has to look at it, going by the cache. @default true */
  concerns?(object: Stored<T>, stores: Stores): boolean;
  /** Whether its reconcile may take many requests. @default false */
  isLarge?(object: Stored<T>, stores: Stores): boolean;
  /** Observes and plans. It writes nothing. */
  decide(object: Stored<T>, reader: Reader, context: ReconcileContext): Promise<Decision<R>>;
  store?(this: void, record: R, client: KubeClient): Promise<void>;
  onStatusWritten?(before: Stored<T>, after: Stored<T>): void;
}

/** For a reconciler that has no status of its own. `actions` reads `what`, and rejects if it cannot. */
export async function decideActions(what: string, actions: Promise<Action[]>): Promise<Decision> {
  const read = await attempt(actions);
  const unread = ifUnread(what, read);
  return {
    plan: { stages: [ifPresent(read) ?? []] },
    computeStatus: ({ failed }) => ({ readiness: unread ?? failureReadiness(failed) ?? ready('Done', '') }),
  };
}

interface ReconcileOptions extends Pick<Writer, 'client' | 'onWritten'> {
  trusted?: TrustedStores;
  /** By key, for one term of leadership. Unset in a single pass. */
  deadlines?: Map<string, string>;
  /** Only the urgent actions, and no status. A whole reconcile has to follow. */
  urgentOnly?: boolean;
  /** Only these actions, with no plan and no status. A whole reconcile has to follow, which reports what they could not do. */
  undo?: Action[];
}

export interface ReconcileResult {
  /** As last read or written. Unset if it did not exist, or could not be read. */
  object?: Stored<StatusObject>;
  /** Unset once the object is gone. */
  readiness?: Readiness;
  requeueAfterMs?: number;
  done: Action<unknown>[];
  events: Event[];
  /** Whether Ready changed its status, reason or message. */
  changed: boolean;
}

/** It rejects only on a bug. */
export async function reconcile(
  reconciler: Reconciler,
  key: string,
  resync: boolean,
  options: ReconcileOptions,
): Promise<ReconcileResult> {
  const { name, namespace } = splitKey(key);
  const { client, onWritten, deadlines, urgentOnly, undo } = options;
  const result: ReconcileResult = { done: [], events: [], changed: false };
  for (let attempt = 0; ; attempt++) {
    const last = attempt === RETRY_WAITS_MS.length;
    if (attempt > 0) await pause(RETRY_WAITS_MS[attempt - 1] ?? 0);
    const reader = new Reader(client, attempt === 0 ? options.trusted : undefined, true);
    const read = await reader.get(reconciler.watch, name, namespace);
    if (read.state === 'absent') {
      deadlines?.delete(key);
      return result;
    }
    if (read.state === 'unknown') return { ...result, readiness: unreadable(key, read.error) };
    result.object = read.value;
    const execute = async (plan: Plan<unknown>): Promise<Execution<unknown>> => {
      const execution = await Execution.of(plan, { client, onWritten, store: reconciler.store }, last);
      result.done.push(...execution.done);
      result.events.push(...execution.done.flatMap(({ event }) => event ?? []));
      return execution;
    };
    if (undo) return execute({ stages: [undo] }).then(() => result);

    const clock = readClock(client.transport.serverNow);
    const context = { ...clock, resync, urgentOnly, observedDeadline: deadlines?.get(key), singlePass: !deadlines };
    const decision = await reconciler.decide(read.value, reader, context);
    if (decision.deadline) deadlines?.set(key, decision.deadline);
    else deadlines?.delete(key);
    const execution = await execute(urgentOnly ? { ...decision.plan, stages: [] } : decision.plan);
    // An object that the plan deleted is still held by our finalizer, and the next attempt sees to that.
    if ((execution.outdated || execution.ended) && !last) continue;

    const object = execution.latest(read.value);
    if (!object || urgentOnly) return result;
    const { readiness, status, requeueAfterMs, events = [] } = decision.computeStatus(execution);
    const before = findCondition(object.status, 'Ready');
    const after = findCondition(status, 'Ready');
    const changed = after !== undefined && (before?.reason !== after.reason || before.message !== after.message);
    try {
      if (status && !sameJson(status, object.status)) {
        const operations = [{ op: 'add', path: '/status', value: status } as const];
        const answer = await client.patch(reconciler.watch.kind, object.metadata, operations, 'status');
        onWritten?.(reconciler.watch.kind, answer, false);
        reconciler.onStatusWritten?.(object, answer);
      }
    } catch (error) {
      if (hasStatus(error, 404, 409) && !last) continue;
      return { ...result, readiness: unwritten(readiness, error), requeueAfterMs };
    }
    result.events.push(...events);
    const troubled = readiness.state === 'stalled' || readiness.state === 'retrying';
    if (changed && troubled) result.events.push(warning(readiness.reason, readiness.message));
    return { ...result, readiness, requeueAfterMs, changed };
  }
}

function unwritten(readiness: Readiness, error: unknown): Readiness {
  if (readiness.state === 'retrying' && readiness.error) return readiness;
  const cause = `Cannot write the status: ${explain(error)}`;
  const message = readiness.state === 'stalled' ? `${readiness.message} ${cause}` : cause;
  return { state: 'retrying', reason: 'StatusFailed', message, error };
}

/** Puts the answer to each write into the cache, so that the next reconcile does not act on what came before it. */
export function writeThrough(reconcilers: readonly Reconciler[], trusted: TrustedStores): OnWritten {
  const watches = [...new Set(reconcilers.flatMap(({ handlers }) => handlers).map(({ watch }) => watch))];
  return (kind, object, gone) => {
    const { namespace, labels } = object.metadata;
    for (const watch of watches.filter((candidate) => isKind(kind, candidate.kind))) {
      // A watch's label selector is a bare key. Its watch would never tell of an object without that label again.
      const { labelSelector: label, namespace: only = namespace } = watch.selector ?? {};
      if (gone) trusted(watch)?.removed(object);
      else if (only === namespace && (label === undefined || labels?.[label] !== undefined))
        trusted(watch)?.written(object);
    }
  };
}
