/** Reads the RoleBindings that a team's admins make. They are in no cache, so only when access begins or ends. */
import type { TeamSpace } from '../../api/teamspace.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import type { View } from '../../apply/view.js';
import { ROLE_BINDING, type RoleBinding } from '../../kube/builtin.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { attempt, type Read } from '../../kube/read.js';
import { type Clock, until } from '../../support/clock.js';
import { type Declaration, isSourceAway } from './declaration.js';
import { endingGrants, grantsInForce } from './grants.js';
import { targetNamespace } from './ownership.js';

export function needsBindings(declaration: Declaration, context: Clock & Partial<ReconcileContext>): boolean {
  const { team, grants } = declaration;
  const { removals = [], grants: recorded = [] } = team.status ?? {};
  const inForce = grantsInForce(team, grants, context);
  // A revocation waits for no other read.
  if (context.urgentOnly) return false;
  return (
    // There is no later reconcile.
    isDeleting(team) ||
    endingGrants(team, inForce).some(({ members }) => members) ||
    inForce.some(({ members, heldAtStart }) => members && !heldAtStart) ||
    removals.some(
      ({ changedAt, waitsUntil }) =>
        changedAt && !(waitsUntil && isSourceAway(declaration) && until(waitsUntil, context) > 0),
    ) ||
    (context.resync === true &&
      (removals.some(({ takenFrom }) => takenFrom) || recorded.some(({ stillHeldBy }) => stillHeldBy)))
  );
}

export function readBindings(team: TeamSpace, { client }: View): Promise<Read<Stored<RoleBinding>[]>> {
  const keep = ({ apiVersion, kind, metadata, roleRef, subjects }: Stored<RoleBinding>): Stored<RoleBinding> => {
    const { name, namespace, uid, resourceVersion, creationTimestamp } = metadata;
    return {
      apiVersion,
      kind,
      metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
      roleRef,
      subjects,
    };
  };
  return attempt(client.list(ROLE_BINDING, { namespace: targetNamespace(team) }, keep));
}
