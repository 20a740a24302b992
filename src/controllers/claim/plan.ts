/** Decides what to do for a claim. It is pure. */
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { isAppliedFromGit } from '../../api/tracking.js';
import {
  type Action,
  hasFinalizer,
  noted,
  type Notice,
  type Plan,
  secureOwner,
  setFinalizer,
} from '../../apply/actions.js';
import { converge } from '../../apply/converge.js';
import type { ChildKind } from '../../apply/drift.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import { unreadable, type Verdict } from '../../apply/status.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { untilDue } from '../../support/clock.js';
import { isMarked } from '../teamspace/claimed.js';
import type { ClaimObservation } from './observe.js';
import { markOf, notAllowed, resolveClaim } from './resolve.js';

const CLAIMED_TEAM: ChildKind<TeamSpace> = { ...TEAMSPACE, body: ['spec'] };

export interface ClaimPlan extends Plan {
  /** Why the claim is not served, even if every action succeeds. */
  obstacle?: Verdict;
  /** The TeamSpace that was made for it, if there is one. */
  team?: Stored<TeamSpace>;
  /** That TeamSpace as it should be. */
  desired?: TeamSpace;
  /** It is over, and stays only so that it is not created again. */
  expired?: true;
}

export function planClaim(
  { claim, problems, surroundings, uninstalling }: ClaimObservation,
  context: ReconcileContext,
): ClaimPlan {
  const blocked = (obstacle: Verdict): ClaimPlan => ({ urgent: [], stages: [], obstacle });
  if (surroundings.state === 'unknown') return blocked(unreadable("the claim's team", surroundings.error));
  if (uninstalling?.state === 'unknown') return blocked(unreadable('the TeamSpaceClaim CRD', uninstalling.error));
  const around = ifPresent(surroundings);
  const team = around?.team && isMarked(around.team, markOf(claim, around)) ? around.team : undefined;

  if (isDeleting(claim)) {
    // A claim that goes with its CRD or with its namespace was not deleted for its own sake.
    const meant =
      hasFinalizer(claim) &&
      !claim.metadata.finalizers?.includes('orphan') &&
      !around?.terminating &&
      !(uninstalling && ifPresent(uninstalling));
    const removal: Action[] =
      meant && team && !isDeleting(team) ? [{ type: 'delete', kind: TEAMSPACE, object: team }] : [];
    return { urgent: [], stages: [removal, setFinalizer(TEAMSPACE_CLAIM, claim, false)], team };
  }
  if (!around) return blocked(notAllowed(`No TeamSpace owns namespace ${claim.metadata.namespace}.`));

  const resolved = resolveClaim(claim, problems, around, context);
  const [desired, obstacle] = 'state' in resolved ? [undefined, resolved as Verdict] : [resolved, undefined];
  const hold = team ? secureOwner(TEAMSPACE_CLAIM, claim, false) : [];
  const { expiresAt } = claim.status ?? {};
  // Its TeamSpace expires by itself, and must not be made again.
  if (expiresAt && untilDue(expiresAt, context) <= 0 && (team ? isDeleting(team) : !around.team)) {
    const message = `It expired at ${expiresAt}, and its namespace is deleted. Remove it from Git, and claim anew under another name.`;
    if (isAppliedFromGit(claim.metadata))
      return { urgent: [], stages: [], obstacle: { state: 'ready', reason: 'Expired', message }, expired: true };
    const notice: Notice = {
      type: 'Normal',
      reason: 'Expired',
      message: `Deleted, because it expired at ${expiresAt}`,
    };
    return {
      urgent: [],
      stages: [[{ type: 'delete', kind: TEAMSPACE_CLAIM, object: claim, final: true, notice }]],
      team,
    };
  }
  if (!desired) return { urgent: [], stages: [hold], obstacle, team };
  if (team ? isDeleting(team) : around.namespace && isDeleting(around.namespace)) {
    const message = 'An earlier namespace of this name is still being deleted. The claim goes on when it is gone.';
    return { urgent: [], stages: [hold], obstacle: { state: 'waiting', reason: 'NamespaceTerminating', message } };
  }
  const notice: Notice = { type: 'Normal', reason: 'Created', message: `Created TeamSpace ${desired.metadata.name}` };
  const actions = converge(
    { kind: CLAIMED_TEAM, desired, live: team },
    { resync: context.resync, repair: false, guarded: true },
  );
  return {
    urgent: [],
    stages: [secureOwner(TEAMSPACE_CLAIM, claim, !team), noted(actions, !team && { notice })],
    team,
    desired,
  };
}
