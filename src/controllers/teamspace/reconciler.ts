import { CLAIM_SEPARATOR } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Reconciler, soonest } from '../../apply/reconcile.js';
import type { Archive } from '../../archive/archive.js';
import type { ArchiveRecord } from '../../archive/record.js';
import { SECRET } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { sameJson } from '../../support/json.js';
import { concludeTeam } from './conclude.js';
import { teamSetup } from './declaration.js';
import { teamHandlers } from './handlers.js';
import type { KindOptions } from './objects/kinds.js';
import { isPruned } from './objects/plan.js';
import { PollSchedule } from './objects/poll.js';
import { observe } from './observe.js';
import { planTeam } from './plan.js';
import { UsagePace } from './usage.js';
import { TEAMS } from './watches.js';

export function teamReconciler(archive: Archive, options: KindOptions): Reconciler<TeamSpace, ArchiveRecord> {
  const setup = teamSetup(options);
  const [pace, polls] = [new UsagePace(), new PollSchedule()];
  return {
    watch: TEAMS,
    // A team can cause work for the TeamSpaces of its claims, which must not hold up its own.
    tenancy: { of: (name) => name.slice(0, name.lastIndexOf(CLAIM_SEPARATOR) + 1) || name, running: 8 },
    handlers: teamHandlers(setup),
    store: (record, client) => archive.store(record, client),

    async decide(team, view, context) {
      let observation = await observe(team, view, setup, context);
      let plan = planTeam(observation, context);
      // An object that moves between a team and its class must not be deleted because one watch is behind the other.
      if ((observation.teamClass ?? observation.parent) && plan.objects?.some(isPruned)) {
        observation = await observe(team, view, setup, context, view.live);
        plan = planTeam(observation, context);
      }
      const usageDueInMs = pace.dueInMs(team.metadata.uid);
      return {
        plan,
        deadline: plan.resolution.expiry?.deadline,
        conclude(execution) {
          const conclusion = concludeTeam(observation, plan, execution, context, usageDueInMs);
          const unwatched = plan.objects?.some(({ manifest }) => isKind(manifest, SECRET));
          return {
            ...conclusion,
            recheckInMs: soonest(conclusion.recheckInMs, unwatched && polls.nextInMs(team.metadata.uid)),
          };
        },
      };
    },

    onStatusWritten(before, after) {
      const use = ({ status }: TeamSpace): unknown => [status?.used, status?.budget?.used];
      if (!sameJson(use(before), use(after))) pace.written(after.metadata.uid);
    },
  };
}
