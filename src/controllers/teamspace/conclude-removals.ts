/** The part of a team's status that follows former members out of other RoleBindings. It is pure. */
import type { Removal, TeamSpace } from '../../api/teamspace.js';
import type { Notice } from '../../apply/actions.js';
import type { Execution } from '../../apply/execute.js';
import { soonest } from '../../apply/reconcile.js';
import type { ExtraCondition } from '../../apply/status.js';
import { type Clock, until } from '../../support/clock.js';
import { nonEmpty } from '../../support/json.js';
import { type RemovalStep, SETTLE_MS } from './removals.js';

const MOST_FINISHED = 10;
const MOST_NAMES = 500;
const MOST_SHOWN = 10;

interface RemovalStatus {
  removals?: Removal[];
  conditions: ExtraCondition[];
  notices: Notice[];
  recheckInMs?: number;
}

/** `mayGoOn` is false while something else has to happen first, such as the retry of a failure. */
export function concludeRemovals(
  team: TeamSpace,
  steps: readonly RemovalStep[],
  { done }: Pick<Execution<unknown>, 'done'>,
  mayGoOn: boolean,
  clock: Clock,
): RemovalStatus {
  const next = steps.flatMap((step) => advance(step, done, clock) ?? []);
  const dropped = next.filter(({ changedAt }) => !changedAt).slice(0, -MOST_FINISHED);
  const removals = next.filter((removal) => !dropped.includes(removal));
  const unchecked = steps.some(({ removal, checked }) => removal.changedAt && !removal.waitsUntil && !checked);
  const waits = removals.map(({ waitsUntil, changedAt }) =>
    waitsUntil ? until(waitsUntil, clock) : changedAt !== undefined && mayGoOn && (unchecked ? 0 : SETTLE_MS),
  );
  const [before, conditions] = [putBack(team.status?.removals ?? []), putBack(removals)];
  const news = conditions.filter(({ message }) => message !== before[0]?.message);
  return {
    removals: nonEmpty(removals),
    conditions,
    notices: news.map(({ type, message }) => ({ type: 'Warning', reason: type, message })),
    recheckInMs: soonest(...waits),
  };
}

/** Unset once there is nothing left to do or to report. */
function advance({ removal, checked }: RemovalStep, done: readonly unknown[], clock: Clock): Removal | undefined {
  if (!checked) return removal;
  const { changedAt, wasAdmin, takenFrom: earlier = [] } = removal;
  const taken = [...checked.patches].flatMap(([action, name]) => (done.includes(action) ? name : []));
  const stillHeldBy = nonEmpty(checked.holders.filter((name) => earlier.includes(name)).slice(0, MOST_SHOWN));
  const takenFrom = nonEmpty([...earlier, ...taken].slice(-MOST_NAMES));
  if (taken.length > 0) return { ...removal, takenFrom, stillHeldBy, changedAt: new Date(clock.now).toISOString() };
  // Whoever could make bindings may have made one more while the last was taken away.
  const settling = (wasAdmin ?? takenFrom) && changedAt && until(changedAt, clock) + SETTLE_MS > 0;
  if (checked.patches.size > 0 || settling) return { ...removal, stillHeldBy };
  return takenFrom && { ...removal, stillHeldBy, changedAt: undefined };
}

function putBack(removals: readonly Removal[]): ExtraCondition[] {
  const held = removals.flatMap(({ subject, stillHeldBy }) =>
    stillHeldBy ? `${subject} is in RoleBinding ${stillHeldBy.join(', ')} again` : [],
  );
  const message = `${held.join('; ')}. It was taken out once, and is now left alone. Remove it where that binding comes from.`;
  return held.length > 0 ? [{ type: 'RemovedMemberBound', reason: 'BindingPutBack', message }] : [];
}
