/** From what was observed of a team to what is to be done: resolve, revoke, and then desire, secure and diff, or finalize. */
import { TEAMSPACE } from '../api/teamspace.js';
import { type Action, hasFinalizer, normal, type Plan, secureOwner } from '../apply/actions.js';
import type { Execution } from '../apply/execute.js';
import type { ReconcileContext } from '../apply/reconcile.js';
import { firstOf, type Readiness } from '../apply/status.js';
import type { ArchiveRecord } from '../archive/record.js';
import type { RemovalStep } from './access/unbind.js';
import { desire, type Desired, ownershipMetadata } from './desire.js';
import { diff } from './diff.js';
import { awaitedChildren, finalize } from './finalize.js';
import type { Origin } from './namespace/ownership.js';
import { objectsNotReady } from './objects/declared.js';
import { failedRead, type Observed } from './observed.js';
import { planOf, type Steps } from './phases.js';
import { resolve, type Resolved } from './resolve.js';
import { revoke } from './revoke.js';
import { secure } from './secure.js';

export interface TeamPlan extends Plan<ArchiveRecord>, Partial<Desired> {
  resolved: Resolved;
  /** Why the spec is not applied, even if every action succeeds. */
  notReady?: Readiness;
  removals: RemovalStep[];
  /** Set if the namespace is the team's, or will be when the actions are done. */
  origin?: Origin;
  /** The same actions, by phase. A deletion has an order of its own. */
  steps?: Steps;
}

export type TeamExecution = Execution<ArchiveRecord>;

export function planTeam(observed: Observed, context: ReconcileContext): TeamPlan {
  const { team, fieldErrors, claimChanged } = observed;
  const resolved = resolve(observed, context);
  const { removals, ...revoked } = revoke(observed, resolved, context);
  const unread = failedRead(observed, resolved.overlays);
  const { expiry, protection } = resolved;
  // The rest of the plan stands, for a policy may refuse this. Without our finalizer there would be no record.
  const expires = expiry?.due && !claimChanged && hasFinalizer(team);
  const event = expires && normal('Expired', `Deleted, because expiresAt was ${expiry.at}`);
  const expire: Action[] = event ? [{ type: 'delete', kind: TEAMSPACE, object: team, final: true, event }] : [];
  const planned = (own: Steps, origin?: Origin, desired?: Desired): TeamPlan => {
    const steps = { ...revoked, expire, ...own };
    const notReady = firstOf(firstOf(resolved.notReady, objectsNotReady(desired?.objects ?? [])), unread);
    return { ...planOf(steps), ...desired, steps, origin, resolved, removals, notReady };
  };

  switch (resolved.mode) {
    case 'finalize': {
      const notReady = unread ?? awaitedChildren(observed);
      return { ...finalize(observed, protection, revoked, !unread, context), resolved, removals, notReady };
    }
    case 'blocked':
      // An invalid team that has no namespace has nothing to clean up, and before 1.30 the server would refuse the finalizer.
      return planned({ finalizer: fieldErrors.length > 0 ? [] : secureOwner(TEAMSPACE, team, false) });
    case 'apply':
    case 'hold':
    case 'suspended': {
      const ownership = ownershipMetadata(observed, protection, expiry?.at);
      const desired =
        resolved.effective && !context.urgentOnly ? desire(observed, resolved, ownership, context) : undefined;
      const secured = secure(observed, resolved, ownership, { objects: desired?.objects, removals });
      const changes = desired && diff(observed, resolved, desired, context.resync);
      return planned({ ...secured, ...changes }, protection.origin, desired);
    }
  }
}
