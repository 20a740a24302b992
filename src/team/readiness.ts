/** What a team's Ready condition says, from what was planned and how it went. */
import { COPIES_NAME, Label, PolicyName } from '../api/names.js';
import type { Failed } from '../apply/execute.js';
import { failureReadiness, firstOf, heldByOthers, type Readiness, ready } from '../apply/status.js';
import type { ArchiveRecord } from '../archive/record.js';
import { ROLE_BINDING, SECRET } from '../kube/builtin.js';
import { isKind } from '../kube/kinds.js';
import { ifPresent } from '../kube/read.js';
import { messageOf } from '../util/errors.js';
import { remainingDifference } from './diff.js';
import { targetNamespace } from './model/spec.js';
import { lockedOut, terminationBlockers } from './namespace/ownership.js';
import { AWAITING_RIGHT, awaitsRight, RIGHT_AWAITED } from './objects/plan.js';
import type { Observed } from './observed.js';
import type { TeamExecution, TeamPlan } from './plan.js';

export function readinessOf(
  { team, target }: Observed,
  plan: TeamPlan,
  execution: TeamExecution,
  failure?: Readiness,
): Readiness {
  // A right whose binding was refused is not about to arrive.
  if (failure?.error && plan.notReady?.reason === AWAITING_RIGHT) return failure;
  const trouble = firstOf(plan.notReady, failure);
  if (trouble) return trouble;
  const applied = ready('Applied', `Namespace ${targetNamespace(team)} is as declared.`);
  if (plan.resolved.mode !== 'finalize') return remainingDifference(plan, execution) ?? applied;
  const found = ifPresent(target);
  const blockers = found?.ownership.ours ? terminationBlockers(found.namespace) : '';
  return heldByOthers(execution.latest(team) ?? team, blockers);
}

export function failureOf({ team, target }: Observed, execution: TeamExecution, now: number): Readiness | undefined {
  const { failed } = execution;
  const right = failed.length > 0 && execution.answer(ROLE_BINDING, COPIES_NAME, targetNamespace(team));
  const tooEarly = ({ action, error }: Failed<ArchiveRecord>): boolean =>
    action.type === 'apply' && isKind(action.kind, SECRET) && awaitsRight(right || undefined, error, now);
  if (right && failed.every(tooEarly)) return RIGHT_AWAITED;
  const label = ifPresent(target)?.namespace.metadata.labels?.[Label.team];
  const refused = failed.find(({ error }) => messageOf(error).includes(PolicyName.workerNamespaces));
  if (!refused || label !== undefined) return failureReadiness(failed);
  return { ...lockedOut(targetNamespace(team), team.metadata.name), error: refused.error };
}
