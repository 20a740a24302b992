/** Records the answer to a request, and deletes the request when it has long been finished. It never makes a grant. */
import type { InstallOptions } from '../../api/installation.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { TEAMSPACE_REQUEST, type TeamSpaceRequest } from '../../api/teamspace-request.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { Reader } from '../../apply/reader.js';
import type { Reconciler } from '../../apply/reconcile.js';
import { commonStatus, failureReadiness, ifUnread, type Readiness, soonest } from '../../apply/status.js';
import { handler, keysIn, type Request, type Stores } from '../../apply/watch.js';
import { byUid, GRANTS, REQUESTS } from '../../informers/overlays.js';
import { readTeamNamespace } from '../../informers/teams.js';
import { NAMESPACES, TEAMS } from '../../informers/watches.js';
import { compareVersions, isDeleting, keyOf, splitKey } from '../../kube/objects.js';
import { attempt, orThrow } from '../../kube/read.js';
import type { Change } from '../../runtime/store.js';
import { grantChecker, type GrantChecker } from '../../team/grants/evaluate.js';
import {
  evaluateRequest,
  isOpen,
  isPending,
  MOST_PENDING,
  notingNames,
  requestChecker,
  type RequestContext,
} from '../../team/grants/request.js';
import { targetNamespace } from '../../team/model/spec.js';
import { sameJson } from '../../util/json.js';

const openIn = (
  stores: Stores,
  team: TeamSpace | undefined,
  wanted: (request: TeamSpaceRequest) => boolean,
): Request[] =>
  keysIn(stores, REQUESTS, team ? targetNamespace(team) : '', wanted).map((key) => ({ key, priority: 'bulk' }));

function grantRequests({ object: { spec } }: Change<TeamSpaceGrant>, stores: Stores): Request[] {
  if (spec?.request === undefined) return [];
  const [held] = stores.store(REQUESTS)?.byIndex(byUid(spec.request)) ?? [];
  if (held) return [{ key: keyOf(held.metadata), priority: 'event' }];
  // It may be among those that the cache had no room for.
  return openIn(stores, stores.store(TEAMS)?.get(spec.teamSpace), () => false);
}

function teamRequests({ object, before, after }: Change<TeamSpace>, stores: Stores): Request[] {
  const [was, is] = [before, after].map((team) => [
    team?.status?.namespaceUID,
    team?.spec?.suspend,
    team?.status?.sleep?.asleep,
  ]);
  return sameJson(was, is) ? [] : openIn(stores, object, ({ status }) => !status?.finishedAt);
}

export function requestReconciler(options: InstallOptions): Reconciler<TeamSpaceRequest, never> {
  const [refusalOf, checkGrant] = [requestChecker(options), grantChecker(options)];
  return {
    watch: REQUESTS,
    // One at a time in a namespace, so that each counts those before it.
    tenancy: { of: (key) => splitKey(key).namespace ?? key, running: 1 },
    handlers: [
      handler(REQUESTS, ({ object }) => [{ key: keyOf(object.metadata), priority: object.status ? 'event' : 'bulk' }]),
      handler(GRANTS, grantRequests),
      handler(TEAMS, teamRequests),
      handler(NAMESPACES),
    ],
    async decide(request, reader, clock) {
      const context = await attempt(readContext(request, reader, checkGrant));
      // The status stays as it is, since a pending request that lost its reason would lose its place.
      if (context.state !== 'present')
        return {
          plan: { stages: [] },
          computeStatus: () => ({ readiness: ifUnread("the request's team", context) as Readiness }),
        };
      const { readiness, stale, changesInMs, ...fields } = evaluateRequest(
        request,
        refusalOf(request),
        context.value,
        clock,
      );
      return {
        plan: { urgent: stale ? [{ type: 'delete', kind: TEAMSPACE_REQUEST, object: request }] : [], stages: [] },
        computeStatus({ failed }) {
          const common = commonStatus(request, notingNames(readiness, options), clock.now);
          const status = { ...common, denial: request.status?.denial, ...fields };
          return { readiness: failureReadiness(failed) ?? readiness, status, requeueAfterMs: soonest(changesInMs) };
        },
      };
    },
  };
}

async function readContext(request: TeamSpaceRequest, reader: Reader, check: GrantChecker): Promise<RequestContext> {
  const { namespace = '', uid } = request.metadata;
  const { finishedAt, approval } = request.status ?? {};
  const { team } = (finishedAt ? undefined : orThrow(await readTeamNamespace(namespace, reader))) ?? {};
  const listed = team ? (orThrow(await reader.byIndex(GRANTS, team.metadata.name)) ?? []) : [];
  // An end is for good, so it is never told from a cache alone.
  const isMissed = approval && !finishedAt && !listed.some(({ metadata }) => metadata.uid === approval.grantUID);
  const found = isMissed ? [(await reader.client.get(TEAMSPACE_GRANT, approval.grant)) ?? []].flat() : listed;
  const grants = found
    .filter((grant) => grant.spec?.request === uid && !isDeleting(grant) && !check(grant))
    .sort((a, b) => compareVersions(a.metadata.resourceVersion, b.metadata.resourceVersion));
  return { team, grants, isFull: isOpen(request) && !isPending(request) && (await isFull(namespace, reader)) };
}

/** In a flood, those that are held are enough to tell, and no list is needed. */
async function isFull(namespace: string, reader: Reader): Promise<boolean> {
  if (reader.cachedByIndex(REQUESTS, namespace).filter(isPending).length >= MOST_PENDING) return true;
  const all = orThrow(await reader.byIndex(REQUESTS, namespace, { namespace }, isPending)) ?? [];
  return all.filter(isPending).length >= MOST_PENDING;
}
