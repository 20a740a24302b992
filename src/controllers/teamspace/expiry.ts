/** When the worker deletes a team that has `expiresAt`. It is pure. */
import type { ReconcileContext } from '../../apply/reconcile.js';
import { liesAhead, untilDue } from '../../support/clock.js';
import { claimOf } from './claimed.js';
import type { Declaration } from './declaration.js';
import { EXTENSION_MS, timeAfter } from './pending.js';

export type ExpiryContext = Omit<ReconcileContext, 'resync'>;

export interface Expiry {
  at: string;
  /** Set once it was found overdue. */
  extendedTo?: string;
  due: boolean;
  dueInMs: number;
  /** For the next reconcile to find as `observedDeadline`. */
  deadline: string;
}

export function expiryOf({ team, restored }: Declaration, context: ExpiryContext): Expiry | undefined {
  const { spec, status, metadata } = team;
  if (spec?.expiresAt === undefined) return undefined;
  const seen = status?.expiresAt ?? restored?.expiresAt;
  // Only a date that a worker saw coming deletes: a typo, or a GitOps tool's re-creation, must not. A claim's team has
  // its date from the worker, and must not shed it by shortening it.
  const counts = seen === spec.expiresAt || liesAhead(spec.expiresAt, context);
  const at = counts ? spec.expiresAt : claimOf(team) && (seen ?? spec.expiresAt);
  if (at === undefined) return undefined;

  const timed = (extendedTo: string | undefined): Expiry => {
    const dueInMs = untilDue(extendedTo ?? at, context);
    return { at, extendedTo, due: dueInMs <= 0, dueInMs, deadline: `${metadata.uid} ${extendedTo ?? at}` };
  };
  const expiry = timed(status?.expiresAt === at ? status.expiryExtendedTo : undefined);
  const observed =
    context.observedDeadline === expiry.deadline ||
    (context.singlePass && expiry.extendedTo) ||
    // A short ttl can run out before the first reconcile.
    (claimOf(team) && !seen && Date.parse(metadata.creationTimestamp ?? '') <= Date.parse(at));
  return !expiry.due || observed ? expiry : timed(timeAfter(context.now, EXTENSION_MS));
}
