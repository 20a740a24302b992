/** Ties a grant to the UID of its team, reports on it, and deletes it long after its end. */
import type { InstallOptions } from '../../api/installation.js';
import { DNS_LABEL } from '../../api/schema.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import type { TeamSpaceRequest } from '../../api/teamspace-request.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { Reader } from '../../apply/reader.js';
import type { Reconciler } from '../../apply/reconcile.js';
import { commonStatus, failureReadiness, ifUnread, type Readiness, soonest } from '../../apply/status.js';
import { handler } from '../../apply/watch.js';
import { byUid, GRANTS, REQUESTS } from '../../informers/overlays.js';
import { byNamespace, TEAMS, teamsIn } from '../../informers/watches.js';
import { ABSENT, ifPresent, type Read } from '../../kube/read.js';
import { evaluateGrant, grantChecker } from '../../team/grants/evaluate.js';
import { awaitedApproval, notingNames } from '../../team/grants/request.js';

export function grantReconciler(options: InstallOptions): Reconciler<TeamSpaceGrant, never> {
  const refusalOf = grantChecker(options);
  return {
    watch: GRANTS,
    handlers: [
      handler(GRANTS, ({ object }) => [{ key: object.metadata.name, priority: 'event' }]),
      handler(TEAMS, ({ object }, stores) => {
        const grants = stores.store(GRANTS)?.byIndex(object.metadata.name) ?? [];
        return grants.map(({ metadata }) => ({ key: metadata.name, priority: 'event' }));
      }),
      handler(REQUESTS, ({ object }, stores) =>
        teamsIn(stores, byNamespace(object.metadata.namespace ?? ''))
          .flatMap(({ metadata }) => stores.store(GRANTS)?.byIndex(metadata.name) ?? [])
          .filter(({ spec }) => spec?.request === object.metadata.uid)
          .map(({ metadata }) => ({ key: metadata.name, priority: 'event' })),
      ),
    ],
    async decide(grant, reader, clock) {
      const team = await readTeamOf(grant, reader);
      const unapproved = await checkApproval(grant, ifPresent(team), reader);
      const { readiness, teamSpaceUID, stale, changesInMs } = evaluateGrant(
        grant,
        refusalOf(grant),
        team,
        clock,
        unapproved,
      );
      return {
        plan: { urgent: stale ? [{ type: 'delete', kind: TEAMSPACE_GRANT, object: grant }] : [], stages: [] },
        computeStatus({ failed }) {
          const final =
            failureReadiness(failed) ?? (grant.spec?.grantedBy ? notingNames(readiness, options) : readiness);
          const status = { ...commonStatus(grant, final, clock.now), teamSpaceUID };
          return { readiness: final, status, requeueAfterMs: soonest(changesInMs) };
        },
      };
    },
  };
}

async function readTeamOf({ spec, status }: TeamSpaceGrant, reader: Reader): Promise<Read<TeamSpace>> {
  if (typeof spec?.teamSpace !== 'string' || !new RegExp(DNS_LABEL).test(spec.teamSpace)) return ABSENT;
  const read = await reader.get(TEAMS, spec.teamSpace);
  // The tie is for good, so it is never made to a team that only a cache still has.
  return ifPresent(read) && !status?.teamSpaceUID ? reader.live.get(TEAMS, spec.teamSpace) : read;
}

/** The request is looked for in the team's namespace alone, and by its UID, which no other of that name has. */
async function checkApproval(
  grant: TeamSpaceGrant,
  team: TeamSpace | undefined,
  reader: Reader,
): Promise<Readiness | undefined> {
  const [uid, namespace] = [grant.spec?.request, team?.status?.namespace];
  if (uid === undefined || grant.status?.teamSpaceUID) return undefined;
  const find = (from: Reader): Promise<Read<TeamSpaceRequest[]>> => from.byIndex(REQUESTS, byUid(uid), { namespace });
  const cached = namespace ? await find(reader) : ABSENT;
  // The grant's watch may be ahead of the request's.
  const read = ifPresent(cached)?.length === 0 ? await find(reader.live) : cached;
  const request = ifPresent(read)?.find(({ metadata }) => metadata.namespace === namespace);
  return ifUnread('the request', read) ?? awaitedApproval(grant, request);
}
