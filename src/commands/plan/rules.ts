/** What would break a team's rules after a change, and did not before. */
import { Label } from '../../api/names.js';
import { findViolations, type ObjectViolation, violationsIn } from '../../inspect/violations.js';
import type { Namespace } from '../../kube/builtin.js';
import { describeObject, type KubeObject } from '../../kube/objects.js';
import { attempt } from '../../kube/read.js';
import { ruleChecker, type Violation } from '../../team/rules/evaluate.js';
import { markedRules } from '../../team/rules/marks.js';
import { groupBy, sameJson } from '../../util/json.js';
import { some } from '../../util/text.js';
import { type Context, type ObjectChange, orUnknown, type PlanItem, title, warn } from './report.js';

/** Under `Warn` nothing was refused, so all that breaks a rule is news once that is enforced. */
function newViolations(
  before: Namespace | undefined,
  after: Namespace,
): (was?: KubeObject, is?: KubeObject) => Violation[] {
  const begins = before?.metadata.labels?.[Label.rules] === 'Warn' && after.metadata.labels?.[Label.rules] !== 'Warn';
  const [checkBefore, checkAfter] = [ruleChecker(begins ? undefined : before), ruleChecker(after)];
  return (was, is) => {
    const found = is ? checkAfter(is) : [];
    const known = was && found.length > 0 ? checkBefore(was) : [];
    return found.filter((one) => !known.some(({ rule, found }) => rule === one.rule && found === one.found));
  };
}

/** The namespace is given as it is, and as it would be. */
export function violationsOfChanges(
  changes: readonly ObjectChange[],
  before: Namespace | undefined,
  after: Namespace,
): ObjectViolation[] {
  const added = newViolations(before, after);
  return changes.flatMap((change) =>
    change.after ? violationsIn(change.after, added(change.before, change.after)) : [],
  );
}

/** Among the others in the namespace, which are read only if its rules change. */
export async function violationsOfRules(
  item: PlanItem,
  before: Namespace,
  after: Namespace,
  context: Context,
): Promise<ObjectViolation[]> {
  const inForce = ({ metadata }: Namespace): unknown[] => [markedRules(metadata), metadata.labels?.[Label.podSecurity]];
  if (markedRules(before.metadata)?.mode === 'Enforce' && markedRules(after.metadata)?.mode !== 'Enforce')
    warn(item, `The rules of ${after.metadata.name} would no longer be enforced.`);
  if (!markedRules(after.metadata) || sameJson(inForce(before), inForce(after))) return [];
  const [added, { name }] = [newViolations(before, after), after.metadata];
  const changed = new Set(item.changes.map((change) => title(change)));
  const kinds = orUnknown(item, 'which kinds are served', await attempt(context.kindsWithRules())) ?? [];
  const { violations, unread } = await findViolations(context.cluster, kinds, name, (object) =>
    changed.has(describeObject(object)) ? [] : added(object, object),
  );
  if (unread.length > 0) item.unknown = `Cannot check the rules in ${name}. Cannot read ${unread[0]}`;
  return violations;
}

export function noteViolations(item: PlanItem, violations: ObjectViolation[]): void {
  if (violations.length === 0) return;
  item.violations = violations;
  for (const [rule, same] of groupBy(violations, (violation) => violation.rule)) {
    const found = some(
      same.map(({ kind, name, found }) => `${kind} ${name} has ${found}`),
      '; ',
    );
    warn(item, `This would break rules.${rule}, which ${same[0].asks}: ${found}.`);
  }
}
