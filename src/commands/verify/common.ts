/** The checks that teams and WebApps share. */
import { actionsOf, type Plan } from '../../apply/actions.js';
import type { Pair } from '../../apply/diff.js';
import { blame, describeDifference, findDrift, type OwnsMetadata } from '../../apply/drift.js';
import type { StatusObject } from '../../apply/reconcile.js';
import type { Readiness } from '../../apply/status.js';
import { overall } from '../../cli/verdicts.js';
import { describeObject, isDeleting, type KubeObject, type Stored } from '../../kube/objects.js';
import type { Read } from '../../kube/read.js';
import { some } from '../../util/text.js';
import { type Check, fail, pass, unknown, unread } from './check.js';

export function checkName({ kind, metadata }: Pick<KubeObject, 'kind' | 'metadata'>): string {
  return `${kind.toLowerCase()}/${metadata.name}`;
}

export function pendingDeletion({ metadata }: KubeObject): string {
  const holders = metadata.finalizers?.length ? `: it waits for ${metadata.finalizers.join(', ')}` : '';
  return `deletion was requested (${metadata.deletionTimestamp}), and is not complete${holders}`;
}

/** That the object is there, is the one that was meant, and has been seen by the worker as it is now. */
export function ownerChecks(read: Read<Stored<StatusObject>>, wantedUid: string | undefined): Check[] {
  if (read.state === 'unknown') return [unread('exists', read.error)];
  if (read.state === 'absent') return [fail('exists', 'the API server says that there is no such object')];
  const { uid, generation } = read.value.metadata;
  const observed = read.value.status?.observedGeneration;
  const checks = [isDeleting(read.value) ? fail('exists', pendingDeletion(read.value)) : pass('exists', `UID ${uid}`)];
  if (wantedUid === uid) checks.push(pass('uid', 'the same as before'));
  else if (wantedUid) checks.push(fail('uid', `it is ${uid}, not ${wantedUid}: another object has this name`));
  const behind = observed === undefined ? 'none' : `only ${observed}`;
  const current = pass('generation', `${generation} is the current and the observed generation`);
  const outdated = `it is ${generation}, and the worker has observed ${behind}. Try "teamspace doctor"`;
  return [...checks, observed === generation ? current : fail('generation', outdated)];
}

export function specCheck(notReady: Readiness | undefined): Check {
  if (!notReady) return pass('spec', 'nothing stops it from being applied');
  return (notReady.error ? unknown : fail)('spec', `${notReady.reason}: ${notReady.message}`);
}

export function matchCheck({ kind, desired, live }: Pair, ownsMetadata?: OwnsMetadata): Check {
  const name = checkName(desired ?? (live as Stored));
  if (!desired) return fail(name, 'it has left the spec, and still exists');
  if (!live) return fail(name, 'it does not exist');
  if (isDeleting(live)) return fail(name, pendingDeletion(live));
  const drift = findDrift(kind, desired, live, ownsMetadata);
  if (drift.length === 0) return pass(name, `ours and as declared, UID ${live.metadata.uid}`);
  const writers = blame(live, drift).join(', ');
  return fail(name, some(drift.map(describeDifference), '; ') + (writers && ` (written by ${writers})`));
}

/** Whatever the other checks miss, nothing passes that the worker would still change. */
export function leftToDo(plan: Plan<unknown>, checks: readonly Check[]): Check[] {
  const writes = actionsOf(plan).flatMap((action) =>
    'object' in action && action.type !== 'confirm' ? [`${action.type} ${describeObject(action.object)}`] : [],
  );
  if (writes.length === 0 || overall(checks) !== 'pass') return [];
  return [fail('settled', `the worker has yet to ${some(writes)}`)];
}
