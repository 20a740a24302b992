/** The kstatus rules, which let `kubectl wait`, Flux and Argo CD read a status. */
import { type CommonStatus, type Condition, findCondition } from '../api/conditions.js';
import { formatProblem, type Problem } from '../api/validate.js';
import { explain } from '../kube/errors.js';
import { type KubeObject, timestamp } from '../kube/objects.js';
import { truncate } from '../support/text.js';
import { otherFinalizers } from './actions.js';
import { describeFailure, type Failed } from './execute.js';
import { ImmutableFields } from './replace.js';

const LONGEST_MESSAGE = 2048;

export interface Verdict {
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

export function stalled(reason: string, message: string): Verdict {
  return { state: 'stalled', reason, message };
}

export function invalid(problems: readonly Problem[], subject = 'the spec'): Verdict {
  return stalled('InvalidSpec', `Correct ${subject}. ${problems.map(formatProblem).join('; ')}`);
}

export function unreadable(what: string, error: unknown): Verdict {
  return { state: 'retrying', reason: 'ReadFailed', message: `Cannot read ${what}: ${explain(error)}`, error };
}

export function failedVerdict<R>(failed: readonly Failed<R>[]): Verdict | undefined {
  if (failed.length === 0) return undefined;
  const reason = failed.some(({ action }) => action.type === 'store') ? 'ArchiveFailed' : 'ApplyFailed';
  const cause = failed.map((failure) => describeFailure(failure).replace(/\.?$/, '.')).join(' ');
  const first = failed.find(({ error }) => !(error instanceof ImmutableFields));
  if (!first)
    return stalled(
      'ImmutableField',
      `${cause} A replacement could lose data. Undo the change, use another name, or delete the object to have it made anew.`,
    );
  return { state: 'retrying', reason, message: `${cause} The worker keeps trying.`, cause, error: first.error };
}

/** The first gives the reason. If the second is a failure, it is still told, and still retried. */
export function firstOf(first: Verdict | undefined, second: Verdict | undefined): Verdict | undefined {
  if (!first || !second?.error || first.error === second.error) return first ?? second;
  return { ...second, reason: first.reason, message: `${first.message.replace(/\.?$/, '.')} ${second.message}` };
}

/** For an object that is being deleted, and that we no longer hold. */
export function heldByOthers(object: KubeObject, detail = ''): Verdict {
  const finalizers = otherFinalizers(object).join(', ');
  const message = `Deletion waits for other finalizers: ${finalizers}. Their controllers have to remove them. ${detail}`;
  return { state: 'progressing', reason: 'Deleting', message: message.trim() };
}

export interface ExtraCondition {
  type: string;
  reason: string;
  message: string;
}

export function commonStatus(
  object: KubeObject & { status?: CommonStatus },
  { state, reason, message }: Verdict,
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
