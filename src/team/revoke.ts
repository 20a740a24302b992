/**
 * Takes access away. This is planned once, ahead of all else, from the inputs and the clock: it goes on in every mode, and
 * it never waits for another step.
 */
import { Label } from '../api/names.js';
import type { Removal } from '../api/teamspace.js';
import type { Action } from '../apply/actions.js';
import { isDeleting } from '../kube/objects.js';
import { ifPresent } from '../kube/read.js';
import type { Clock } from '../util/clock.js';
import { revokeBindings } from './access/bindings.js';
import { currentRemovals } from './access/removals.js';
import { planUnbinding, type RemovalStep } from './access/unbind.js';
import { withOverlayMembers } from './model/overlay.js';
import { needsAdoption } from './namespace/ownership.js';
import { narrowObjects } from './objects/revoke.js';
import type { Observed } from './observed.js';
import { recordedOverlays } from './overlays.js';
import type { Resolved } from './resolve.js';

export interface Revoked {
  /** Of the team's own bindings, and of its declared Roles and RoleBindings. */
  revoke: Action[];
  /** Of the bindings that others made. */
  unbind: Action[];
  removals: RemovalStep[];
}

export function revoke(observed: Observed, resolved: Resolved, clock: Clock): Revoked {
  const { team, target, children, others, outsideBindings, sourceAway, uninstalling } = observed;
  const { mode, allowedAccess, accessIfSourceReturns, lastAppliedSpec, specNotReady, overlays } = resolved;
  const { namespace, ownership } = ifPresent(target) ?? {};
  const adopting = needsAdoption(ownership);
  const unchecked = (removals: Removal[] = []): RemovalStep[] => removals.map((removal) => ({ removal }));
  // With no status and a source that cannot be read, anyone may be its member.
  if (!allowedAccess || (adopting && specNotReady))
    return { revoke: [], unbind: [], removals: unchecked(team.status?.removals) };

  const isLast = mode === 'finalize';
  // Once a retained namespace has lost its team, nothing would come back to it.
  const mayWait = sourceAway === true && !(isLast && !team.status?.deletionGrace && !ifPresent(uninstalling));
  const restored = namespace && ownership?.ours && ownership.by !== 'consent' ? { namespace, children } : undefined;
  const change = { allowed: allowedAccess, accessIfSourceReturns, mayWait, overlays, restored };
  const removals = currentRemovals(team, change, clock);
  if (adopting) return { revoke: [], unbind: [], removals: unchecked(removals) };

  const allowed = withOverlayMembers(allowedAccess, overlays.inForce);
  const given = team.status?.applied && withOverlayMembers(team.status.applied, recordedOverlays(team));
  const isLabelled =
    namespace && !isDeleting(namespace) && namespace.metadata.labels?.[Label.team] === team.metadata.name;
  // A deletion waits for no demotion, since giving the lower role can be refused.
  const staying = ownership?.ours && isLabelled && !isLast ? lastAppliedSpec : undefined;
  const revocations = [
    ...revokeBindings(team, children, others, { allowed, given, staying }),
    ...narrowObjects(observed, allowed),
  ];
  const bindings = ownership?.ours && ifPresent(outsideBindings);
  if (!bindings) return { revoke: revocations, unbind: [], removals: unchecked(removals) };
  const { steps, actions } = planUnbinding(removals, bindings, { allowed, revocations, isLast });
  return { revoke: revocations, unbind: actions, removals: steps };
}
