/** The steps that take a team's namespace from what is there to what is desired, each in its phase. */
import { findCondition } from '../api/conditions.js';
import { Annotation } from '../api/names.js';
import { type Action, normal, noted, warning } from '../apply/actions.js';
import { diffObject, type Pair } from '../apply/diff.js';
import { describeDifference, findDrift } from '../apply/drift.js';
import type { Execution } from '../apply/execute.js';
import { progressing, type Readiness, stalled } from '../apply/status.js';
import { describeObject } from '../kube/objects.js';
import { ifPresent } from '../kube/read.js';
import { sameJson } from '../util/json.js';
import { enforceQuota } from './budget/share.js';
import type { Desired } from './desire.js';
import { TEAM_ISOLATION, TEAM_QUOTA } from './model/children.js';
import { isAccess, isRequesterBinding } from './model/members.js';
import { targetNamespace } from './model/spec.js';
import { ownsMetadata } from './namespace/writes.js';
import { holdsUpAccess, type PlannedObject } from './objects/plan.js';
import type { Observed } from './observed.js';
import type { Steps } from './phases.js';
import type { Resolved } from './resolve.js';

export const MUTATED = 'Mutated';

export function diff({ team, claim, target }: Observed, resolved: Resolved, desired: Desired, resync: boolean): Steps {
  const [{ share, overlays, protection }, { effective, compared, objects }] = [resolved, desired];
  const [{ status }, live] = [team, ifPresent(target)?.namespace];
  // Where this very spec was applied to this namespace, a difference is someone's change.
  const repair =
    live !== undefined &&
    status?.namespaceUID === live.metadata.uid &&
    // What admission changes has never been as declared.
    findCondition(status, 'Ready')?.reason !== MUTATED &&
    overlays.inForce.every(({ started }) => started) &&
    overlays.ending.length === 0 &&
    sameJson(status.applied, effective);
  const [was, is] = [live, compared.namespace.desired].map((one) => one?.metadata.annotations?.[Annotation.lifecycle]);
  const sameProtection =
    status?.deletionPolicy === protection.policy && status.deletionGrace === protection.grace && was === is;

  const options = { resync, repair, guarded: true };
  const owns = live && ownsMetadata(live, team);
  const namespace = diffObject(compared.namespace, {
    ...options,
    repair: repair && sameProtection,
    ownsMetadata: owns,
  });
  const children = (phase: 'limits' | 'prune' | 'access'): Action[] =>
    compared.children
      // Isolation that leaves the spec goes after the policies that take its place.
      .filter((pair) => (pair.kind === TEAM_ISOLATION && !pair.desired ? 'prune' : pair.kind.stage) === phase)
      .flatMap((pair) =>
        diffObject(pair, {
          ...options,
          // The status does not say whether this one was ever made.
          repair: repair && !(!pair.live && pair.desired && isRequesterBinding(pair.desired)),
          ownsMetadata: (_, key) => key === Annotation.unraised,
        }),
      );
  const declared = (stage: PlannedObject['stage']): Action[] =>
    objects.flatMap((one) => (one.stage === stage ? one.actions : []));

  // Where a team shares a budget, or made itself, the quota is enforced before access is given.
  const quota = (share ?? claim) && compared.children.find(({ kind }) => kind === TEAM_QUOTA);
  const { before = [], after = [] } = quota ? enforceQuota(quota, share) : {};
  const [held, name] = [holdsUpAccess(objects), targetNamespace(team)];
  const event = status?.namespaceUID
    ? warning('NamespaceRecreated', `Namespace ${name} had been deleted, and was made again. Its contents are gone`)
    : normal('Created', `Created namespace ${name}`);
  return {
    ...(!live && { adopt: noted(namespace, { event }) }),
    limits: [...(live ? namespace : []), ...before, ...children('limits')],
    enforce: after,
    objects: [...declared('limits'), ...declared('other')],
    prune: held ? [] : [...children('prune'), ...declared('leaving')],
    access: [...children('access'), ...(held ? [] : declared('access'))],
  };
}

/** Every action has succeeded, and yet something is not as declared. */
export function remainingDifference(plan: Partial<Desired>, execution: Execution<unknown>): Readiness | undefined {
  const declared = plan.objects?.flatMap(({ pair, entry }) => (entry && pair) ?? []) ?? [];
  const pairs: Pair[] = plan.compared ? [plan.compared.namespace, ...plan.compared.children, ...declared] : [];
  const differences = pairs.flatMap(({ kind, desired }) => {
    const answer =
      desired && !kind.partial && execution.answer(kind, desired.metadata.name, desired.metadata.namespace);
    return answer
      ? findDrift(kind, desired, answer).map((field) => `in ${describeObject(answer)}, ${describeDifference(field)}`)
      : [];
  });
  if (differences.length > 0) {
    const cause = `The API server does not store what is declared: ${differences.slice(0, 5).join('; ')}.`;
    const next = 'A mutating webhook or policy changes it: exempt the object there, or change the spec to agree.';
    return stalled(MUTATED, `${cause} ${next}`);
  }
  const held = pairs.flatMap(({ kind, desired, live }) => {
    // A binding that is held has been emptied, and gives nothing.
    if (desired || isAccess(kind) || !live?.metadata.finalizers?.length) return [];
    return `${describeObject(live)} (${live.metadata.finalizers.join(', ')})`;
  });
  if (held.length === 0) return undefined;
  return progressing('Pruning', `What left the spec stays in force until its finalizers go: ${held.join(', ')}.`);
}
