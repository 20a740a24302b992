/** Access that a change seems to end, and does not. It is pure. */
import { Label } from '../../api/names.js';
import { subjectKey } from '../../controllers/teamspace/members.js';
import type { RemovalStep } from '../../controllers/teamspace/removals.js';
import type { KubeObject } from '../../kube/objects.js';
import { some } from '../verify/check.js';
import { accessChanges, holdersOf } from './changes.js';
import { title } from './format.js';
import { type Holder, type ObjectChange, type PlanItem, warn } from './report.js';

export function noteKept(item: PlanItem, holders: readonly Holder[], cause: string): void {
  if (holders.length === 0) return;
  item.keptAccess = [...(item.keptAccess ?? []), ...holders];
  warn(item, `${cause}: ${some(holders.map(({ subject, role }) => `${title(subject)} keeps ${role}`))}.`);
}

/**
 * Those who lose a role, and whom the worker leaves in a binding that is not declared: one who is still a member, the
 * namespace's own ServiceAccounts, and for a day those of a missing class or parent. `bindings` are as the plan leaves them.
 */
export function noteOutsideBindings(
  item: PlanItem,
  changes: readonly ObjectChange[],
  bindings: readonly KubeObject[],
  removals: readonly RemovalStep[] = [],
): void {
  const losers = accessChanges(changes).flatMap(({ change, subject }) =>
    change === 'lose' ? subjectKey(subject) : [],
  );
  const outside = bindings.filter(({ metadata }) => !metadata.labels?.[Label.team]);
  const holders = [...holdersOf(outside).values()].filter(({ subject }) => losers.includes(subjectKey(subject)));
  const waitOf = ({ subject }: Holder): string | undefined =>
    removals.find(({ removal }) => removal.subject === subjectKey(subject))?.removal.waitsUntil;
  for (const until of new Set(holders.map(waitOf))) {
    const wait = until ? ` until ${until}, in case the class or the parent comes back` : '';
    const kept = holders.filter((holder) => waitOf(holder) === until);
    noteKept(item, kept, `A RoleBinding that is not declared stays as it is${wait}`);
  }
}
