/** One reconcile of one object: observe, plan, execute, conclude, write the status. `plan` and `conclude` are pure. */
import { type CommonStatus, findCondition } from '../api/conditions.js';
import type { KubeClient } from '../kube/client.js';
import { explain, hasStatus } from '../kube/errors.js';
import { type KubeObject, splitKey, type Stored } from '../kube/objects.js';
import type { Tenancy } from '../runtime/queue.js';
import { pause } from '../support/async.js';
import { type Clock, readClock } from '../support/clock.js';
import { sameJson } from '../support/json.js';
import type { Action, Notice, Plan } from './actions.js';
import { Execution, type Writer } from './execute.js';
import { unreadable, type Verdict } from './status.js';
import { type TrustedStores, View } from './view.js';
import type { EventHandler, WatchSpec } from './watch.js';

/** The first attempt reads the cache. These are the waits before the others, which read live. */
const RETRY_WAITS_MS = [0, 100];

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
}

export interface Conclusion {
  verdict: Verdict;
  /** Unset for a kind whose status is not ours to write. */
  status?: CommonStatus;
  /** When to look again though nothing changed. */
  recheckInMs?: number;
  /** Sent as Events once the status is written. */
  notices?: Notice[];
}

/** A timer counts elapsed time, so a far time is compared with the calendar again this often. */
const LONGEST_WAIT_MS = 3_600_000;

export function soonest(...waits: (number | false | undefined)[]): number | undefined {
  const given = waits.filter((wait) => typeof wait === 'number');
  return given.length > 0 ? Math.max(0, Math.min(...given, LONGEST_WAIT_MS)) : undefined;
}

/** What was decided for one object, and how to judge the result. */
interface Decision<R = never> {
  plan: Plan<R>;
  /** Names a deletion that this leader has seen coming. One that it finds overdue may come from a restore of etcd. */
  deadline?: string;
  conclude(execution: Execution<R>): Conclusion;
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
  /** Observes and plans. It writes nothing. */
  decide(object: Stored<T>, view: View, context: ReconcileContext): Promise<Decision<R>>;
  store?(this: void, record: R, client: KubeClient): Promise<void>;
  onStatusWritten?(before: Stored<T>, after: Stored<T>): void;
}

interface ReconcileOptions extends Pick<Writer, 'client' | 'onWritten'> {
  trusted?: TrustedStores;
  /** By key, for one term of leadership. Unset in a single pass. */
  deadlines?: Map<string, string>;
  /** Only the urgent actions, and no status. A whole reconcile has to follow. */
  urgentOnly?: boolean;
}

export interface ReconcileResult {
  /** As last read or written. Unset if it did not exist, or could not be read. */
  object?: Stored<StatusObject>;
  /** Unset once the object is gone. */
  verdict?: Verdict;
  recheckInMs?: number;
  done: Action<unknown>[];
  notices: Notice[];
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
  const { client, onWritten, deadlines } = options;
  const result: ReconcileResult = { done: [], notices: [], changed: false };
  for (let attempt = 0; ; attempt++) {
    const last = attempt === RETRY_WAITS_MS.length;
    if (attempt > 0) await pause(RETRY_WAITS_MS[attempt - 1] ?? 0);
    const view = new View(client, attempt === 0 ? options.trusted : undefined, true);
    const read = await view.get(reconciler.watch, name, namespace);
    if (read.state === 'absent') {
      deadlines?.delete(key);
      return result;
    }
    if (read.state === 'unknown') return { ...result, verdict: unreadable(key, read.error) };
    result.object = read.value;

    const decision = await reconciler.decide(read.value, view, {
      resync,
      urgentOnly: options.urgentOnly,
      ...readClock(client.transport.serverNow),
      observedDeadline: deadlines?.get(key),
      singlePass: !deadlines,
    });
    if (decision.deadline) deadlines?.set(key, decision.deadline);
    else deadlines?.delete(key);
    const plan = options.urgentOnly ? { ...decision.plan, stages: [] } : decision.plan;
    const execution = await Execution.of(plan, { client, onWritten, store: reconciler.store }, last);
    result.done.push(...execution.done);
    result.notices.push(...execution.done.flatMap(({ notice }) => notice ?? []));
    // An object that the plan deleted is still held by our finalizer, and the next attempt sees to that.
    if ((execution.outdated || execution.ended) && !last) continue;

    const object = execution.latest(read.value);
    if (!object || options.urgentOnly) return result;
    const { verdict, status, recheckInMs, notices = [] } = decision.conclude(execution);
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
      return { ...result, verdict: unwritten(verdict, error), recheckInMs };
    }
    result.notices.push(...notices);
    const troubled = verdict.state === 'stalled' || verdict.state === 'retrying';
    if (changed && troubled) result.notices.push({ type: 'Warning', reason: verdict.reason, message: verdict.message });
    return { ...result, verdict, recheckInMs, changed };
  }
}

function unwritten(verdict: Verdict, error: unknown): Verdict {
  if (verdict.state === 'retrying' && verdict.error) return verdict;
  const cause = `Cannot write the status: ${explain(error)}`;
  const message = verdict.state === 'stalled' ? `${verdict.message} ${cause}` : cause;
  return { state: 'retrying', reason: 'StatusFailed', message, error };
}
