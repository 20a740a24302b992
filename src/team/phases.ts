/** The order in which a team's steps are taken. Every limit is in place before anyone is given access. */
import type { Action, Plan } from '../apply/actions.js';

/** Each step of these is tried whatever becomes of the others, and none holds up a later phase. */
const URGENT = [
  'revoke', // Take access away.
  'protect', // Take away a reference that could lose the namespace.
  'unbind', // Take former members out of others' bindings.
  'expire', // Delete the team.
] as const;

/** Each of these starts only if the one before it has succeeded. */
const STAGES = [
  'finalizer', // Add ours, or prove that the team is still as it was read.
  'record', // Put in the status what must not be forgotten, before it is written.
  'adopt', // Create or adopt the namespace.
  'secure', // Protect a namespace that was just adopted.
  'limits', // The namespace's metadata, the LimitRange, the quota and the NetworkPolicy.
  'enforce', // Make the quota hold at once.
  'objects', // Objects and copies, other than RoleBindings.
  'prune', // Remove the limits that have left the spec.
  'access', // Give access.
] as const;

type Phase = (typeof URGENT)[number] | (typeof STAGES)[number];
export type Steps = Partial<Record<Phase, Action[]>>;

export function planOf(steps: Steps): Plan {
  return { urgent: URGENT.flatMap((phase) => steps[phase] ?? []), stages: STAGES.map((phase) => steps[phase] ?? []) };
}

/** The stages up to and including this one. */
export function stepsThrough(steps: Steps, last: (typeof STAGES)[number]): Action[] {
  return STAGES.slice(0, STAGES.indexOf(last) + 1).flatMap((phase) => steps[phase] ?? []);
}
