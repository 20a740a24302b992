/** The parts of a status that concern a budget: the team's own share, and a parent's allocation. It is pure. */
import { keysAbove } from '../../api/amounts.js';
import type { BudgetStatus, GrantEntry, Share, TeamSpaceStatus } from '../../api/teamspace.js';
import { Execution } from '../../apply/execute.js';
import { soonest } from '../../apply/reconcile.js';
import type { Verdict } from '../../apply/status.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { ifPresent } from '../../kube/read.js';
import { filterKeys, sameJson } from '../../support/json.js';
import { allocate } from './budget.js';
import { TEAM_QUOTA } from './children.js';
import { keysToConfirm, SETTLE_MS } from './confirm-use.js';
import { parentSettingsOf } from './declaration.js';
import { type Observation, quotaAmong } from './observe.js';
import type { TeamPlan } from './plan.js';
import { hardLimits } from './settings.js';
import { AWAITING_BUDGET, nextShare, OVER_BUDGET } from './share.js';

/** No watch tells when pods go that Kubernetes has stopped counting. */
const USE_RECHECK_MS = 3000;

export function concludeSharing(
  observation: Observation,
  plan: TeamPlan,
  { written, done }: Pick<Execution<unknown>, 'written' | 'done'>,
  grants: GrantEntry[] | undefined,
  { reason }: Verdict,
  now: number,
  usageDueInMs: number,
): { status: Pick<TeamSpaceStatus, 'share' | 'budget'>; recheckInMs?: number } {
  const { team, children, confirmedUse } = observation;
  // A quota that the team has yet to adopt is not its own.
  const live = plan.origin ? quotaAmong(children) : undefined;
  const versions = [live, ...written.map((object) => quotaAmong([object]))].filter((quota) => quota !== undefined);
  const [first, second] = done.filter((action) => action.type !== 'store' && action.kind === TEAM_QUOTA);
  // On a suspended team nothing is applied, and a quota that was lowered before still frees its share.
  const lowered = keysAbove(plan.share?.hard, live?.spec?.hard);
  const limits =
    plan.compared && plan.resolution.settings
      ? hardLimits(plan.resolution.settings)
      : filterKeys(live?.spec?.hard, (key) => lowered.includes(key));
  const exact = first?.type === 'patch' && first.subresource === 'status' && second !== undefined;
  const fenced = !live || versions.at(-1)?.metadata.resourceVersion !== live.metadata.resourceVersion;
  const share = plan.share && nextShare(plan.share, { limits, versions, exact, fenced }, confirmedUse, now);

  const before = team.status?.budget;
  const fresh = nextBudget(observation, share, versions.at(-1), grants);
  // Use changes with every pod, and is no reason of its own for a write.
  const onlyUse = before && fresh && usageDueInMs > 0 && sameJson({ ...fresh, used: before.used }, before);
  const budget = onlyUse ? before : fresh;
  const decidedOnItself = [AWAITING_BUDGET, OVER_BUDGET].includes(reason) && !sameJson(budget, before);
  return {
    status: { share, budget },
    recheckInMs: soonest(
      decidedOnItself && 0,
      !sameJson(budget?.used, fresh?.used) && usageDueInMs,
      keysToConfirm(share?.inUse, versions.at(-1)).length > 0 && (confirmedUse ? USE_RECHECK_MS : SETTLE_MS),
    ),
  };
}

/** The parent's own namespace is charged like a child's, as this reconcile leaves it. */
function nextBudget(
  observation: Observation,
  share: Share | undefined,
  quota?: ResourceQuota,
  grants = observation.team.status?.grants,
): BudgetStatus | undefined {
  const { team, accounts } = observation;
  if (team.spec?.parent !== undefined) return undefined;
  const settings = parentSettingsOf(observation);
  if (settings && !settings.budget) return undefined;
  const found = accounts && ifPresent(accounts);
  if (!settings?.budget || !found) return team.status?.budget;
  const current = found.map((account) =>
    account.team === team
      ? {
          ...account,
          team: { ...team, status: { ...team.status, grants } },
          share,
          seen: true,
          quota: quota ?? account.quota,
        }
      : account,
  );
  return allocate(team.metadata.name, settings.budget, current, team.status?.budget);
}
