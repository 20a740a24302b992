/** What a team's members may know of objects that they cannot read. `teamspace describe` shows it. It is pure. */
import { currentReason, findCondition } from '../../api/conditions.js';
import { amountOf, keysAbove, type ResourceList, resourcesFor } from '../../api/resource-list.js';
import type { ClaimsPolicy } from '../../api/spec-fields.js';
import type { BudgetStatus, TeamSpace } from '../../api/teamspace.js';
import { OVER_BUDGET, withoutBorrowers } from '../../team/budget/share.js';
import { claimOf } from '../../team/model/claim.js';
import type { TeamInputs } from '../../team/model/inputs.js';
import { type OverlaySummary, overlaySummary } from '../../team/overlays.js';
import { SUSPENDED } from '../../team/spec.js';
import { filterKeys, nonEmpty } from '../../util/json.js';
import { truncate } from '../../util/text.js';

/** An annotation is small, and so is a screen. */
const MOST_CHILDREN = 100;
const LONGEST_MESSAGE = 512;

export interface NamespaceSummary {
  name: string;
  namespace?: string;
  className?: string;
  claim?: string;
  reason: string;
  message?: string;
  hard?: ResourceList;
  used?: ResourceList;
  expiresAt?: string;
  lacks?: ResourceList;
}

export interface Summary extends OverlaySummary {
  /** The message of a team that does not fit in its budget. */
  overBudget?: string;
  /** The reason of a team that is stalled or suspended. */
  stalled?: string;
  lacks?: ResourceList;
  budget?: Pick<BudgetStatus, 'hard' | 'allocated' | 'used' | 'lent' | 'contended'>;
  claims?: ClaimsPolicy;
  children?: NamespaceSummary[];
  /** How many children are left out. */
  more?: number;
}

const SHOWN_KEYS = ['pods', 'requests.cpu', 'requests.memory'];

/** The one message that members are shown. Others can name members, objects and teams that they may not read. */
export function overBudgetMessage(team: TeamSpace): string | undefined {
  const message = currentReason(team) === OVER_BUDGET ? findCondition(team.status, 'Ready')?.message : undefined;
  return message && truncate(withoutBorrowers(message), LONGEST_MESSAGE);
}

export function stallReason(team: TeamSpace): string | undefined {
  const reason = findCondition(team.status, 'Ready')?.reason;
  return findCondition(team.status, 'Stalled') || reason === SUSPENDED.reason ? reason : undefined;
}

/** How much more of the budget it waits for. */
function lacking(team: TeamSpace): ResourceList | undefined {
  const { requested, hard } = (currentReason(team) === OVER_BUDGET && team.status?.share) || {};
  return nonEmpty(resourcesFor(keysAbove(requested, hard), (key) => amountOf(requested, key) - amountOf(hard, key)));
}

export function namespaceSummary(team: TeamSpace): NamespaceSummary {
  const { metadata, status } = team;
  const shown = (list: ResourceList | undefined): ResourceList | undefined =>
    list && filterKeys(list, (key) => SHOWN_KEYS.includes(key));
  return {
    name: metadata.name,
    namespace: status?.namespace,
    className: status?.applied?.className,
    claim: claimOf(team)?.claim,
    reason: currentReason(team),
    message: overBudgetMessage(team),
    hard: shown(status?.hard),
    used: shown(status?.used),
    expiresAt: status?.expiresAt,
    lacks: lacking(team),
  };
}

/** Unset for a team that has nothing to tell beyond the objects in its namespace. */
export function summaryOf(
  inputs: TeamInputs,
  children: readonly TeamSpace[],
  most = MOST_CHILDREN,
): Summary | undefined {
  const { namespaces, ...budget } = inputs.team.status?.budget ?? {};
  const sorted = children.toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  return nonEmpty({
    overBudget: overBudgetMessage(inputs.team),
    stalled: stallReason(inputs.team),
    lacks: lacking(inputs.team),
    budget: nonEmpty(budget),
    claims: inputs.parent ? undefined : inputs.family?.claims,
    ...overlaySummary(inputs.team),
    children: nonEmpty(sorted.slice(0, most).map(namespaceSummary)),
    more: children.length > most ? children.length - most : undefined,
  });
}
