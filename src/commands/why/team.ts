/** The causes that lie with the team, its budget or its claims. It is pure. */
import {
  amountOf,
  describeResources,
  keysAbove,
  type ResourceList,
  resourcesFor,
  sumOf,
} from '../../api/resource-list.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import type { TeamDescription } from '../../inspect/describe.js';
import { AWAITING_BUDGET, OVER_BUDGET } from '../../team/budget/share.js';
import { withWallTime } from '../../team/sleep/schedule.js';
import { entry, filterKeys, nonEmpty } from '../../util/json.js';
import { askPlatform, type Cause, type Remedy } from './cause.js';

/** Members are told only the reason of a stall, since its message may name what they may not read. */
const MEANINGS: Record<string, string> = {
  ClassNotFound: 'its class does not exist',
  ExceedsClass: 'it asks for more than its class allows',
  ParentNotFound: 'its parent does not exist',
  HostConflict: "one of its hosts is another team's",
  InvalidSpec: 'its spec has a mistake',
  BurstWithoutBudget: 'no budget limits what it would borrow',
  SleepNotAllowed: 'the installation leaves out sleep',
  Suspended: 'it is suspended',
};

/** `lacks` is how much more of the budget is needed than is held. */
function budgetCause(
  subject: string,
  { name, parent, budget }: TeamDescription,
  message: string,
  lacks?: ResourceList,
): Cause {
  const needed = sumOf([budget?.allocated, lacks], Object.keys(lacks ?? {}));
  const raised = nonEmpty(filterKeys(needed, (key) => keysAbove(needed, budget?.hard).includes(key)));
  const free: Remedy = {
    text: 'Free some of the budget, such as with "teamspace claim NAME --delete", or ask for less.',
  };
  const raise =
    budget && raised
      ? askPlatform(parent ?? name, { budget: raised })
      : { text: `Ask for a higher budget on TeamSpace ${parent ?? name}.` };
  return { reason: 'Budget', objects: [subject], message, remedies: [raise, free] };
}

export function stallCauses(team: TeamDescription): Cause[] {
  const { name, stalled, reason = '', message, lacks } = team;
  const subject = `${TEAMSPACE.kind} ${name}`;
  if (!stalled) return [];
  if (reason === OVER_BUDGET) return [budgetCause(subject, team, message ?? '', lacks)];
  const meaning = entry(MEANINGS, reason);
  const cause = `It is stalled with ${reason}${meaning ? `, as ${meaning}` : ''}. It keeps what it had, and nothing is raised.`;
  const text = 'Ask whoever writes the TeamSpaces. This tells them the cause and the next step:';
  return [
    {
      reason: 'Stalled',
      objects: [subject],
      message: [cause, message].filter(Boolean).join(' '),
      remedies: [{ text, commands: [`teamspace describe ${name}`] }],
    },
  ];
}

/** `objects` are those that lack pods. With none, it is still why a bare pod is refused. */
export function sleepCause({ name, namespace, sleep }: TeamDescription, objects: string[]): Cause {
  const until = sleep?.until ? `until ${withWallTime(sleep.until, sleep)}` : 'until it is woken';
  return {
    reason: 'Asleep',
    objects: nonEmpty(objects) ?? [`${TEAMSPACE.kind} ${name}`],
    message: `The team is asleep ${until}, so no pod is admitted. What is deployed meanwhile starts then.`,
    remedies: [{ text: 'As an editor, wake it now:', commands: [`teamspace wake -n ${namespace} --for 2h`] }],
  };
}

/** For a team that may borrow: why that does not give it the quota that would be `enough`. */
export function loanNote(team: TeamDescription, enough: ResourceList): { text: string; remedy?: Remedy } | undefined {
  const { name, parent, burst, budget, hard, claim } = team;
  const keys = Object.keys(enough).filter((key) => entry(burst, key) !== undefined);
  if (keys.length === 0) return undefined;
  const only = (wanted: string[], list: ResourceList | undefined): ResourceList =>
    filterKeys(list, (key) => wanted.includes(key));
  const capped = keysAbove(only(keys, enough), burst);
  if (capped.length > 0) {
    const raised = { burst: only(capped, enough) };
    const remedy = claim && parent ? askPlatform(parent, { claims: { defaults: raised } }) : askPlatform(name, raised);
    return { text: `It may borrow up to ${describeResources(only(capped, burst))}, and no more.`, remedy };
  }
  if (team.stalled) return { text: 'It borrows no more while it is stalled.' };
  const needed = resourcesFor(
    keys,
    (key) => amountOf(budget?.allocated, key) + amountOf(enough, key) - amountOf(hard, key),
  );
  const short = budget ? keysAbove(needed, budget.hard) : keys;
  if (!team.waitsForLoan && (!budget || short.length === 0))
    return { text: 'It may borrow that, once its pods ask for it.' };
  const text = `It waits to borrow that from the budget of TeamSpace ${parent ?? name}. Others' loans return once they have been idle for 30 s, and a share that waits goes first.`;
  const remedy = budget && short.length > 0 ? askPlatform(parent ?? name, { budget: only(short, needed) }) : undefined;
  return { text, remedy };
}

const ON_THEIR_WAY = ['Applied', 'Expired', 'Pending', 'Provisioning', 'Deleting', AWAITING_BUDGET];

export function claimCauses(team: TeamDescription): Cause[] {
  const waiting = team.claimed?.filter(({ reason }) => !ON_THEIR_WAY.includes(reason)) ?? [];
  return waiting.map(({ name, reason, message = '' }): Cause => {
    const subject = `${TEAMSPACE_CLAIM.kind} ${name}`;
    if (reason === OVER_BUDGET)
      return budgetCause(subject, team, message, team.children?.find(({ claim }) => claim === name)?.lacks);
    const more =
      reason === 'TooManyClaims' && team.claims
        ? [askPlatform(team.name, { claims: { max: team.claims.max + 1 } })]
        : [];
    return { reason: 'Claim', objects: [subject], message: `${reason}: ${message}`, remedies: more };
  });
}
