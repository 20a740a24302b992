/** Plays the exchange between a parent and its children, so that each team is planned with the answer that it would get. */
import { type Amounts, keysAbove, sumOf } from '../../api/amounts.js';
import type { BudgetStatus, TeamSpace, TeamSpaceStatus } from '../../api/teamspace.js';
import { readAccounts } from '../../controllers/teamspace/accounts.js';
import { type Account, allocate, oldestFirst, overBudget } from '../../controllers/teamspace/budget.js';
import { budgetOf, readDeclaration } from '../../controllers/teamspace/declaration.js';
import { quotaAmong } from '../../controllers/teamspace/observe.js';
import { planTeam } from '../../controllers/teamspace/plan.js';
import { hardLimits } from '../../controllers/teamspace/settings.js';
import { shareObstacle } from '../../controllers/teamspace/share.js';
import { TEAMS } from '../../controllers/teamspace/watches.js';
import { describeObject, isDeleting, type Stored } from '../../kube/objects.js';
import { orThrow } from '../../kube/read.js';
import { mapConcurrently } from '../../support/async.js';
import { entry, mapValues } from '../../support/json.js';
import { observeAsReader } from '../verify/observe.js';
import { type Proposal, reachedThrough } from './proposal.js';
import type { TeamContext } from './team.js';

const CONCURRENCY = 16;

/** Gives the same proposals with the statuses that they would come to, and adds the teams that the budget reaches. */
export async function foreseeBudgets(
  proposals: readonly Proposal<TeamSpace>[],
  context: TeamContext,
): Promise<Proposal<TeamSpace>[]> {
  const { view, setup, now } = context;
  const all = new Map(proposals.map((proposal) => [proposal.object.metadata.name, proposal]));
  const foreseen = new Map<string, Partial<Account>>();
  const withStatus = (team: Stored<TeamSpace>, status: TeamSpaceStatus): void => {
    const [object, proposal] = [{ ...team, status: { ...team.status, ...status } }, all.get(team.metadata.name)];
    view.assume(TEAMS, object);
    if (proposal) all.set(team.metadata.name, { ...proposal, object });
  };

  const parents = new Set<string>();
  await mapConcurrently(proposals, CONCURRENCY, async ({ object: team }) => {
    if (isDeleting(team) || !budgetOf(await readDeclaration(team, view, setup))) return;
    const observation = await observeAsReader(team, view, setup, { now });
    const { share, resolution } = planTeam(observation, { resync: false, now });
    if (!share) return;
    // What is lowered is lowered at once, and its use stays charged.
    const [live, limits] = [quotaAmong(observation.children), resolution.settings && hardLimits(resolution.settings)];
    const hard = mapValues(share.hard ?? {}, (amount, key) =>
      keysAbove(share.hard, limits).includes(key) ? (entry(limits, key) ?? amount) : amount,
    );
    foreseen.set(team.metadata.name, {
      share: { ...share, hard },
      seen: true,
      quota: live && { ...live, spec: { hard } },
    });
    withStatus(team, { share: { ...share, hard } });
    parents.add(share.parent);
  });

  for (const name of parents) {
    const parent = orThrow(await view.get(TEAMS, name));
    const hard = parent && budgetOf(await readDeclaration(parent, view, setup));
    if (!parent || !hard) continue;
    const found = orThrow(await readAccounts(parent, view)) ?? [];
    const accounts = found.map((account) => ({ ...account, ...foreseen.get(account.team?.metadata.name ?? '') }));
    const budget = allocate(name, hard, accounts, parent.status?.budget);
    for (const { team, share } of accounts) {
      const comesUp =
        team && share && shareObstacle(team, share, parent.status?.budget) && !shareObstacle(team, share, budget);
      if (comesUp && !all.has(team.metadata.name))
        all.set(
          team.metadata.name,
          reachedThrough(team as Stored<TeamSpace>, `the budget of ${describeObject(parent)}`),
        );
    }
    // A team that joins keeps its quota, so it can take the sum above the budget of a parent that is not in the input.
    const worse = keysAbove(budget.allocated, hard).filter((key) =>
      keysAbove(budget.allocated, parent.status?.budget?.allocated).includes(key),
    );
    if (worse.length > 0 && !all.has(name)) all.set(name, reachedThrough(parent, 'the shares of its children'));
    withStatus(parent, { budget });
    const own = all.get(name);
    if (own) all.set(name, { ...own, ...excess(accounts, budget, own.notes) });
  }
  return [...all.values()];
}

/** Nothing shrinks, so those that no longer fit are the youngest. */
function excess(
  accounts: readonly Account[],
  budget: BudgetStatus,
  notes: string[],
): Pick<Proposal, 'notes' | 'overBudget'> {
  let total: Amounts = {};
  const beyond = accounts.toSorted(oldestFirst).filter(({ namespace }) => {
    const next = sumOf([total, entry(budget.namespaces, namespace)?.charged]);
    if (keysAbove(next, budget.hard).length > 0) return true;
    total = next;
    return false;
  });
  const names = beyond.map(({ team, namespace }) => team?.metadata.name ?? namespace).join(', ');
  const note = `These would no longer fit in the budget: ${names}. They keep what they have, and nothing is raised on those keys until the sum fits.`;
  return { notes: beyond.length > 0 ? [...notes, note] : notes, overBudget: overBudget(budget) };
}
