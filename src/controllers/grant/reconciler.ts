/** Ties a grant to the UID of its team, reports on it, and deletes it long after its end. */
import type { SchemaOptions } from '../../api/installation.js';
import { DNS_LABEL } from '../../api/schema.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { type Reconciler, soonest } from '../../apply/reconcile.js';
import { commonStatus, failedVerdict } from '../../apply/status.js';
import type { View } from '../../apply/view.js';
import { handler } from '../../apply/watch.js';
import { ABSENT, ifPresent, type Read } from '../../kube/read.js';
import { grantChecker } from '../teamspace/read-grants.js';
import { GRANTS, TEAMS } from '../teamspace/watches.js';
import { judgeGrant } from './plan.js';

export function grantReconciler(options: SchemaOptions): Reconciler<TeamSpaceGrant, never> {
  const refusalOf = grantChecker(options);
  return {
    watch: GRANTS,
    handlers: [
      handler(GRANTS, ({ object }) => [{ key: object.metadata.name, priority: 'event' }]),
      handler(TEAMS, ({ object }, stores) =>
        (stores.store(GRANTS)?.byIndex(object.metadata.name) ?? []).map(({ metadata }) => ({
          key: metadata.name,
          priority: 'event',
        })),
      ),
    ],

    async decide(grant, view, clock) {
      const { verdict, teamSpaceUID, stale, changesInMs } = judgeGrant(
        grant,
        refusalOf(grant),
        await readTeamOf(grant, view),
        clock,
      );
      return {
        plan: { urgent: stale ? [{ type: 'delete', kind: TEAMSPACE_GRANT, object: grant }] : [], stages: [] },
        conclude({ failed }) {
          const final = failedVerdict(failed) ?? verdict;
          const status = { ...commonStatus(grant, final, clock.now), teamSpaceUID };
          return { verdict: final, status, recheckInMs: soonest(changesInMs) };
        },
      };
    },
  };
}

async function readTeamOf({ spec, status }: TeamSpaceGrant, view: View): Promise<Read<TeamSpace>> {
  if (typeof spec?.teamSpace !== 'string' || !new RegExp(DNS_LABEL).test(spec.teamSpace)) return ABSENT;
  const read = await view.get(TEAMS, spec.teamSpace);
  // The tie is for good, so it is never made to a team that only a cache still has.
  return ifPresent(read) && !status?.teamSpaceUID ? view.live.get(TEAMS, spec.teamSpace) : read;
}
