/** When the worker deletes a team that has `expiresAt`. */
import type { TeamSpace } from '../../api/teamspace.js';
import { warning } from '../../apply/actions.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import { type Clock, liesAhead, untilDue } from '../../util/clock.js';
import type { StatusPart } from '../model/spec.js';
import { clockSkew, EXTENSION_MS, timeAfter } from './pending.js';
import type { ProtectionInputs } from './protection.js';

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

export function expiryOf({ team, claim, restored }: ProtectionInputs, context: ExpiryContext): Expiry | undefined {
  const { spec, status, metadata } = team;
  if (spec?.expiresAt === undefined) return undefined;
  const seen = status?.expiresAt ?? restored?.expiresAt;
  // Only a date that a worker saw coming deletes: a typo, or a GitOps tool's re-creation, must not. A claim's team has
  // its date from the worker, and must not shed it by shortening it.
  const counts = seen === spec.expiresAt || liesAhead(spec.expiresAt, context);
  const at = counts ? spec.expiresAt : claim && (seen ?? spec.expiresAt);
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
    (claim && !seen && Date.parse(metadata.creationTimestamp ?? '') <= Date.parse(at));
  return !expiry.due || observed ? expiry : timed(timeAfter(context.now, EXTENSION_MS));
}

export function expiryStatus({ status }: TeamSpace, expiry: Expiry | undefined, clock: Clock): StatusPart {
  const { at, extendedTo, due, dueInMs } = expiry ?? {};
  const message = `It was found overdue since ${at}, as after a restore, so it is kept until ${extendedTo}. To keep it longer, set a later expiresAt, or raise its claim's ttl`;
  return {
    status: { expiresAt: at, expiryExtendedTo: extendedTo },
    conditions: expiry && clockSkew(clock),
    events: extendedTo && extendedTo !== status?.expiryExtendedTo ? [warning('DeletionOverdue', message)] : [],
    requeueAfterMs: !due && dueInMs,
  };
}
