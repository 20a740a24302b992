/** The kstatus rules, which let `kubectl wait`, Flux and Argo CD read a status. */
import { type CommonStatus, type Condition, findCondition } from '../api/conditions.js';
import { type FieldError, formatFieldError } from '../api/validate.js';
import { explain } from '../kube/errors.js';
import { type KubeObject, timestamp } from '../kube/objects.js';
import type { Read } from '../kube/read.js';
import type { Event } from '../runtime/events.js';
import { truncate } from '../util/text.js';
import { otherFinalizers } from './actions.js';
import { describeFailure, type Failed, ImmutableFields } from './execute.js';

const LONGEST_MESSAGE = 2048;

export interface Readiness {
  /**
   * `progressing`: applied, and others have yet to act. `retrying`: not applied yet, and the worker will try again.
   * `waiting`: not applied yet, for a reason that is no trouble. `stalled`: a person has to act. `paused`: a person asked for nothing to be done.
   */
  state: 'ready' | 'progressing' | 'retrying' | 'waiting' | 'stalled' | 'paused';
  reason: string;
  message: string;
  /** The message without what it says of the worker, for a command that does the worker's job. */
  cause?: string;
  /** What went wrong in talking to the API server or the archive, if that is the cause. */
  error?: unknown;
}

const inState =
  (state: Readiness['state']) =>
  (reason: string, message: string): Readiness => ({ state, reason, message });

export const ready = inState('ready');
export const progressing = inState('progressing');
export const waiting = inState('waiting');
export const stalled = inState('stalled');

export function invalid(fieldErrors: readonly FieldError[], subject = 'the spec'): Readiness {
  return stalled('InvalidSpec', `Correct ${subject}. ${fieldErrors.map(formatFieldError).join('; ')}`);
}

export function unreadable(what: string, error: unknown): Readiness {
  return { state: 'retrying', reason: 'ReadFailed', message: `Cannot read ${what}: ${explain(error)}`, error };
}

/** Unset unless the read has failed. */
export function ifUnread(what: string, read: Read<unknown> | undefined): Readiness | undefined {
  return read?.state === 'unknown' ? unreadable(what, read.error) : undefined;
}

export function failureReadiness<R>(failed: readonly Failed<R>[]): Readiness | undefined {
  if (failed.length === 0) return undefined;
  const reason = failed.some(({ action }) => action.type === 'store') ? 'ArchiveFailed' : 'ApplyFailed';
  const cause = failed.map((failure) => describeFailure(failure).replace(/\.?$/, '.')).join(' ');
  const first = failed.find(({ error }) => !(error instanceof ImmutableFields));
  if (first)
    return { state: 'retrying', reason, message: `${cause} The worker keeps trying.`, cause, error: first.error };
  const advice = 'Undo the change, use another name, or delete the object to have it made anew.';
  return stalled('ImmutableField', `${cause} A replacement could lose data. ${advice}`);
}

/** The first gives the reason. If the second is a failure, it is still told, and still retried. */
export function firstOf(first: Readiness | undefined, second: Readiness | undefined): Readiness | undefined {
  if (!first || !second?.error || first.error === second.error) return first ?? second;
  return { ...second, reason: first.reason, message: `${first.message.replace(/\.?$/, '.')} ${second.message}` };
}

/** For an object that is being deleted, and that we no longer hold. */
export function heldByOthers(object: KubeObject, detail = ''): Readiness {
  const finalizers = otherFinalizers(object).join(', ');
  const message = `Deletion waits for other finalizers: ${finalizers}. Their controllers have to remove them. ${detail}`;
  return progressing('Deleting', message.trim());
}

export interface ExtraCondition {
  type: string;
  reason: string;
  message: string;
}

export function commonStatus(
  object: KubeObject & { status?: CommonStatus },
  { state, reason, message }: Readiness,
  now: number,
  extra: readonly ExtraCondition[] = [],
): CommonStatus {
  const generation = object.metadata.generation ?? 0;
  const condition = (fields: ExtraCondition, status: Condition['status'] = 'True'): Condition => {
    const before = findCondition(object.status, fields.type);
    const lastTransitionTime = before?.status === status ? before.lastTransitionTime : timestamp(now);
    const text = truncate(fields.message, LONGEST_MESSAGE);
    return { ...fields, message: text, status, observedGeneration: generation, lastTransitionTime };
  };
  const abnormal = state === 'stalled' ? 'Stalled' : state !== 'ready' && state !== 'paused' && 'Reconciling';
  return {
    observedGeneration: state === 'retrying' || state === 'waiting' ? object.status?.observedGeneration : generation,
    conditions: [
      condition({ type: 'Ready', reason, message }, state === 'ready' ? 'True' : 'False'),
      ...(abnormal ? [condition({ type: abnormal, reason, message })] : []),
      ...extra.map((fields) => condition(fields)),
    ],
  };
}

export interface StatusUpdate {
  readiness: Readiness;
  /** Unset for a kind whose status is not ours to write. */
  status?: CommonStatus;
  /** When to look again though nothing changed. */
  requeueAfterMs?: number;
  /** Sent as Events once the status is written. */
  events?: Event[];
}

/** A timer counts elapsed time, so a far time is compared with the calendar again this often. */
const LONGEST_WAIT_MS = 3_600_000;

export function soonest(...waits: (number | false | undefined)[]): number | undefined {
  const given = waits.filter((wait) => typeof wait === 'number');
  return given.length > 0 ? Math.max(0, Math.min(...given, LONGEST_WAIT_MS)) : undefined;
}
