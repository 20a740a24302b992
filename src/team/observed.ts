/** All that one team's plan depends on, as it was read. */
import type { TeamSpace } from '../api/teamspace.js';
import { ifUnread, type Readiness, unreadable } from '../apply/status.js';
import type { RoleBinding } from '../kube/builtin.js';
import type { Stored } from '../kube/objects.js';
import type { Read } from '../kube/read.js';
import type { BudgetInputs } from './budget/status.js';
import type { Overlays } from './model/overlay.js';
import { targetNamespace } from './model/spec.js';
import type { ObjectInputs } from './objects/observed.js';
import type { OverlayInputs } from './overlays.js';
import type { HostInputs } from './rules/hosts.js';
import type { SpecInputs } from './spec.js';

export interface Children {
  /** Those that were found. One that is missing here may still exist without our label. */
  children: Stored[];
  /** Other objects of those kinds. One may stand where a child belongs. */
  others: Stored[];
  /** Set if some children could not be looked for. */
  childrenError?: unknown;
}

export interface Observed extends SpecInputs, ObjectInputs, BudgetInputs, HostInputs, OverlayInputs, Children {
  team: Stored<TeamSpace>;
  /** All RoleBindings of the namespace. They are in no cache, so they are read only when access begins or ends. */
  outsideBindings?: Read<Stored<RoleBinding>[]>;
  /** Read only for a claimed team whose time has come: whether its claim has a change that was not acted on yet. */
  claimChanged?: boolean;
  /** Read only while the CRD is being removed: the names of its children that have yet to be finalized. */
  unfinishedChildren?: Read<string[]>;
}

/** The first read that failed, if any did. */
export function failedRead(observed: Observed, overlays: Overlays): Readiness | undefined {
  const { team, target, uninstalling, hasVolumes, budgetMembers, outsideBindings, childrenError } = observed;
  return (
    ifUnread(`namespace ${targetNamespace(team)}`, target) ??
    ifUnread('the TeamSpace CRD', uninstalling) ??
    ifUnread("the team's children", observed.unfinishedChildren) ??
    ifUnread('the PersistentVolumeClaims', hasVolumes) ??
    ifUnread('the namespaces that share the budget', budgetMembers) ??
    ifUnread("other teams' hosts", observed.hostHolders) ??
    overlays.unread ??
    ifUnread('the RoleBindings', outsideBindings) ??
    observed.unreadSource ??
    (childrenError ? unreadable(`the objects in ${targetNamespace(team)}`, childrenError) : undefined)
  );
}
