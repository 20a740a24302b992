/** Access that a change seems to end, and does not. It is pure. */
import { currentReason } from '../../api/conditions.js';
import { Label } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { subjectId } from '../../controllers/teamspace/members.js';
import type { Settings } from '../../controllers/teamspace/settings.js';
import type { RoleBinding } from '../../kube/builtin.js';
import { some } from '../verify/check.js';
import { accessChanges, holdersOf } from './changes.js';
import { title } from './format.js';
import { type Holder, type ObjectChange, type PlanItem, warn } from './report.js';

export function noteKept(item: PlanItem, holders: readonly Holder[], cause: string): void {
  if (holders.length === 0) return;
  item.keptAccess = [...(item.keptAccess ?? []), ...holders];
  warn(item, `${cause}: ${some(holders.map(({ subject, role }) => `${title(subject)} keeps ${role}`))}.`);
}

/** An admin can bind themselves, and so outlast their place among the members. */
export function noteOutsideBindings(
  item: PlanItem,
  changes: readonly ObjectChange[],
  existing: readonly RoleBinding[],
): void {
  const losers = accessChanges(changes).flatMap(({ change, subject }) => (change === 'lose' ? subjectId(subject) : []));
  const outside = existing.filter(
    ({ metadata }) =>
      !metadata.labels?.[Label.team] &&
      !changes.some(({ kind, name }) => kind === 'RoleBinding' && name === metadata.name),
  );
  const holders = [...holdersOf(outside).values()].filter(({ subject }) => losers.includes(subjectId(subject)));
  noteKept(item, holders, 'A RoleBinding that is not declared stays');
}

/** A team that loses its class or its parent is stalled with all that those gave it. */
export function noteInheritedMembers(item: PlanItem, team: TeamSpace, kept: Settings | undefined): void {
  const { reason = '' } = item.stalled ?? {};
  if (!['ClassNotFound', 'ParentNotFound'].includes(reason) || currentReason(team) === reason) return;
  const members = [...(kept?.parentMembers ?? []), ...(kept?.classMembers ?? [])];
  const holders = members.map(({ role, ...subject }) => ({ role, subject }));
  noteKept(item, holders, 'The members that it inherited stay');
}
