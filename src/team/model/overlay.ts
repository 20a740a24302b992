/**
 * An overlay is a temporary change to a team. It is laid over the effective spec and never merged into it, so it changes no
 * default, and cannot outlast its time in `status.applied`. Its source puts it in the status before anything is given, with all
 * that it takes to end it on time, should the source be unreadable then.
 */
import type { ResourceList } from '../../api/resource-list.js';
import type { Member } from '../../api/spec-fields.js';
import type { Share, TeamSpace, TeamSpaceStatus } from '../../api/teamspace.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import type { Readiness } from '../../apply/status.js';
import type { ResourceQuota, RoleBinding } from '../../kube/builtin.js';
import type { Clock } from '../../util/clock.js';
import type { Members } from './members.js';
import type { EffectiveSpec, StatusPart } from './spec.js';

export interface Overlay {
  /** What it comes from, as `kind/name`, or a word for one of which a team has only one. */
  source: string;
  /** For a person. */
  description: string;
  /** Unset if no time ends it. */
  until?: string;
  /** Quota keys that it raises. A key that the team does not limit is left alone. */
  atLeast?: ResourceList;
  /** Quota keys that it lowers, whatever raises them. */
  atMost?: ResourceList;
  /** Whether its raise is charged to the budget. */
  charged?: true;
  /** For the namespace. */
  labels?: Record<string, string>;
  members?: Member[];
  /** Whether the status says that it was applied. */
  started: boolean;
  /** What other RoleBindings gave its members before it started. That stays at its end. */
  heldAtStart?: string[];
  /** Known only from the status, which may be out of date. */
  unconfirmed?: boolean;
}

/** One team's overlays, at one time. */
export interface Overlays {
  inForce: Overlay[];
  /** Those that are no longer in force, and that the status has not seen end. */
  ending: Overlay[];
  /** All whose time is not over, whether or not the team has taken them up. */
  declared: Overlay[];
  /** What has to be in the status before those in force are applied. */
  statusAhead?: TeamSpaceStatus;
  /** The team's share, if a source has changed it. */
  share?: Share;
  /** Whether someone else's RoleBinding was last seen to hold a member of one that has ended. */
  stillBound?: boolean;
  /** What is in no cache, and has to be read for a right answer. */
  needs: ('waiting' | 'brokenTemplates')[];
  unread?: Readiness;
  statusParts: ((outcome: OverlayOutcome) => StatusPart)[];
}

/** What overlays are laid over. */
export interface OverlayBasis {
  mode: 'apply' | 'hold' | 'suspended' | 'blocked' | 'finalize';
  /** What is applied, or else what was. */
  spec?: EffectiveSpec;
  share?: Share;
  quota?: ResourceQuota;
  /** Those in force that the sources before this one gave. */
  earlier: readonly Overlay[];
}

/** How a reconcile went, as far as overlays are concerned. */
export interface OverlayOutcome {
  /** Whether the plan set out to apply those in force. */
  planned: boolean;
  given: boolean;
  /** Whether every write of the quota was made. */
  limited: boolean;
  /** Whether those that are ending have lost their quota and their members. */
  takenBack: boolean;
  /** The RoleBindings that the worker did not make, as the plan left them. Unset unless they were read. */
  foreignBindings?: RoleBinding[];
}

export type OverlayContext = Clock & Pick<ReconcileContext, 'inspects' | 'urgentOnly'>;

/** `I` is what has to be read for it. */
export interface OverlaySource<I> {
  /** Those that the status has not seen end. */
  recorded(team: TeamSpace): Overlay[];
  resolve(inputs: I, context: OverlayContext, basis: OverlayBasis): Partial<Overlays>;
}

export function withOverlayMembers<T extends Members>(access: T, overlays: readonly Overlay[]): T {
  const added = overlays.flatMap(({ members = [] }) => members);
  return added.length > 0 ? { ...access, members: [...(access.members ?? []), ...added] } : access;
}
