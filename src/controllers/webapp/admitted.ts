/**
 * Tells what admission made of the worker's own write, such as a mirror before the image, from someone's change.
 * The answer to a write shows the former, and the status keeps a digest of each such difference. It is pure.
 */
import type { WebApp, WebAppStatus } from '../../api/webapp.js';
import type { Pair } from '../../apply/diff.js';
import { type ChildKind, type Difference, findDrift, writersOf } from '../../apply/drift.js';
import type { Execution } from '../../apply/execute.js';
import { FIELD_MANAGER, type KubeObject } from '../../kube/objects.js';
import { digest } from '../../team/objects/marks.js';
import { nonEmpty } from '../../util/json.js';

/** It covers both values, so it lapses when either the spec or the live field changes. */
const digestOf = ({ path, desired, live }: Difference): string => digest([path, desired, live]);

/** The kind, for comparing this WebApp's child. */
export function accepting(kind: ChildKind, { status }: WebApp): ChildKind {
  const admitted = status?.admitted?.[kind.kind];
  return admitted ? { ...kind, accepts: (difference) => admitted.includes(digestOf(difference)) } : kind;
}

/** For the status. A child that was not written, or only in part, keeps its record. */
export function admittedAfter(app: WebApp, compared: Pair[], execution: Execution): WebAppStatus['admitted'] {
  const admitted = { ...app.status?.admitted };
  for (const { kind, desired } of compared) {
    const answer = desired && execution.answer(kind, desired.metadata.name, desired.metadata.namespace);
    const failed = execution.failed.some(({ action }) => 'kind' in action && action.kind.kind === kind.kind);
    if (!answer || failed) continue;
    // Our label and reference are how the child is found, so those have to hold.
    const drift = findDrift({ ...kind, accepts: undefined }, desired, answer);
    const digests = drift.filter(({ path }) => path[0] !== 'metadata').map(digestOf);
    if (digests.length > 0) admitted[kind.kind] = digests;
    else delete admitted[kind.kind];
  }
  return nonEmpty(admitted);
}

/** Whoever changes a value takes it out of our entry in managedFields. Admission does not. */
export function isOurValue(live: KubeObject, path: Difference['path']): boolean {
  const writers = writersOf(live, path);
  return writers.length > 0 && writers.every((manager) => manager === FIELD_MANAGER);
}

/** Whether all that differs is a value that the worker wrote, in this release or an earlier one, so nobody is to blame. */
export function differsByOurWrites({ kind, desired, live }: Pair): boolean {
  if (!desired || !live) return false;
  return findDrift(kind, desired, live).every(
    ({ path, live: value }) => value !== undefined && typeof value !== 'object' && isOurValue(live, path),
  );
}
