/** What a team's members may know of objects that they cannot read. `teamspace describe` shows it. It is pure. */
import type { Amounts } from '../../api/amounts.js';
import { currentReason, findCondition } from '../../api/conditions.js';
import type { ClaimsPolicy } from '../../api/settings.js';
import type { BudgetStatus, GrantEntry, TeamSpace } from '../../api/teamspace.js';
import { filterKeys, nonEmpty } from '../../support/json.js';
import { truncate } from '../../support/text.js';
import { claimOf } from '../teamspace/claimed.js';
import { type Declaration, parentSettingsOf } from '../teamspace/declaration.js';
import { openGrants } from '../teamspace/grants.js';
import { OVER_BUDGET } from '../teamspace/share.js';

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
  hard?: Amounts;
  used?: Amounts;
  expiresAt?: string;
}

export interface Summary {
  /** The message of a team that does not fit in its budget. */
  overBudget?: string;
  budget?: Pick<BudgetStatus, 'hard' | 'allocated' | 'used'>;
  claims?: ClaimsPolicy;
  /** The team's own that have not ended. Their members are left out, as a viewer cannot read bindings either. */
  grants?: Omit<GrantEntry, 'uid'>[];
  children?: NamespaceSummary[];
  /** How many children are left out. */
  more?: number;
}

const SHOWN_KEYS = ['pods', 'requests.cpu', 'requests.memory'];

/** The one message that members are shown. Others can name members, objects and teams that they may not read. */
export function overBudgetMessage(team: TeamSpace): string | undefined {
  const message = currentReason(team) === OVER_BUDGET ? findCondition(team.status, 'Ready')?.message : undefined;
  return message && truncate(message, LONGEST_MESSAGE);
}

export function namespaceSummary(team: TeamSpace): NamespaceSummary {
  const { metadata, status } = team;
  const shown = (amounts: Amounts | undefined): Amounts | undefined =>
    amounts && filterKeys(amounts, (key) => SHOWN_KEYS.includes(key));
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
  };
}

/** Unset for a team that has nothing to tell beyond the objects in its namespace. */
export function summaryOf(
  declaration: Declaration,
  children: readonly TeamSpace[],
  most = MOST_CHILDREN,
): Summary | undefined {
  const { namespaces, ...budget } = declaration.team.status?.budget ?? {};
  const sorted = children.toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  return nonEmpty({
    overBudget: overBudgetMessage(declaration.team),
    budget: nonEmpty(budget),
    claims: parentSettingsOf(declaration)?.claims,
    grants: nonEmpty(
      openGrants(declaration.team).map(({ name, reason, quota, expiresAt }) => ({ name, reason, quota, expiresAt })),
    ),
    children: nonEmpty(sorted.slice(0, most).map(namespaceSummary)),
    more: children.length > most ? children.length - most : undefined,
  });
}
