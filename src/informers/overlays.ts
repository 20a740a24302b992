/** The table of what is watched and read for the sources of overlays. */
import { currentReason } from '../api/conditions.js';
import type { InstallOptions } from '../api/installation.js';
import { QUOTA_NAME } from '../api/names.js';
import type { ResourceList } from '../api/resource-list.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrant } from '../api/teamspace-grant.js';
import { TEAMSPACE_REQUEST, type TeamSpaceRequest } from '../api/teamspace-request.js';
import type { TeamSpace } from '../api/teamspace.js';
import type { Reader } from '../apply/reader.js';
import { type EventHandler, handler, inNamespace, ownWatch, type Request, type Stores } from '../apply/watch.js';
import { EVENT } from '../kube/builtin.js';
import { type KubeObject, stub } from '../kube/objects.js';
import { known, type Read } from '../kube/read.js';
import type { Change, WatchSpec } from '../runtime/store.js';
import { ENDING, type GrantChecker, grantChecker } from '../team/grants/evaluate.js';
import { openGrants } from '../team/grants/overlay.js';
import { requestChecker, wakeEnd } from '../team/grants/request.js';
import type { OverlayInputs } from '../team/overlays.js';
import { quotaRefusal } from '../team/quota/demand.js';
import { isKindMissing, remembering } from './teams.js';
import { byNamespace, TEAMS, teamsIn } from './watches.js';

/** Members can make any number of requests and Events, so many take one reconcile. */
const GATHER_MS = 100;

/** Indexed by team. */
export const GRANTS: WatchSpec<TeamSpaceGrant> = {
  ...ownWatch(TEAMSPACE_GRANT),
  indexes: ({ spec }) => [String(spec?.teamSpace)],
};

/** A grant's status changes at its end, which interrupts a reconcile that hangs. */
function grantRequests({ object, before, after }: Change<TeamSpaceGrant>, stores: Stores): Request[] {
  const team = stores.store(TEAMS)?.get(String(object.spec?.teamSpace));
  if (!team) return [];
  const isOpen = openGrants(team).some(({ uid }) => uid === object.metadata.uid);
  const ends = !after || before?.metadata.generation !== after.metadata.generation || currentReason(after) === ENDING;
  const key = team.metadata.name;
  return [isOpen && ends ? { key, priority: 'access', interrupts: true } : { key, priority: 'event' }];
}

async function readGrants(team: TeamSpace, reader: Reader, check: GrantChecker): Promise<Read<TeamSpaceGrant[]>> {
  const read = await reader.byIndex(GRANTS, team.metadata.name);
  if (read.state === 'present') return known(read.value.filter((grant) => !check(grant)));
  // `uninstall` removes that CRD first, which ends them all.
  return isKindMissing(read) ? known([]) : read;
}

export function overlayReader(
  options: InstallOptions,
): (team: TeamSpace, reader: Reader) => Promise<Pick<OverlayInputs, 'grants'>> {
  const checkGrant = remembering(grantChecker(options));
  return async (team, reader) => ({ grants: await readGrants(team, reader, checkGrant) });
}

/** Indexed by namespace, and by UID. */
export const REQUESTS: WatchSpec<TeamSpaceRequest> = {
  ...ownWatch(TEAMSPACE_REQUEST),
  bounded: true,
  indexes: (request) => [...inNamespace(request), byUid(request.metadata.uid)],
};

export const byUid = (uid: string): string => `uid/${uid}`;

function wakeRequests({ object, before, after }: Change<TeamSpaceRequest>, stores: Stores): Request[] {
  if (!object.spec?.wake || (before && after && wakeEnd(before) === wakeEnd(after))) return [];
  const teams = teamsIn(stores, byNamespace(object.metadata.namespace ?? '')).filter(({ status }) => status?.sleep);
  return teams.map(({ metadata }) => ({ key: metadata.name, priority: 'event', delayMs: GATHER_MS }));
}

/** When each valid request to wake ends. */
export function wakeReader(options: InstallOptions): (namespace: string, reader: Reader) => Promise<Read<string[]>> {
  const check = remembering(requestChecker(options));
  const isOn = ({ spec, status }: TeamSpaceRequest): boolean => spec?.wake === true && !status?.finishedAt;
  return async (namespace, reader) => {
    const read = await reader.byIndex(REQUESTS, namespace, { namespace }, isOn);
    if (read.state !== 'present') return isKindMissing(read) ? known([]) : read;
    return known(read.value.flatMap((request) => (isOn(request) && !check(request) && wakeEnd(request)) || []));
  };
}

export interface Refusal extends KubeObject {
  involvedObject?: { uid?: string };
  message?: string;
  lastTimestamp?: string | null;
  eventTime?: string | null;
  /** Unset unless it was the team's quota that refused. */
  requested?: ResourceList;
}

/** The Events of controllers that were refused, indexed by namespace. An editor can forge them. */
export const REFUSALS: WatchSpec<Refusal> = {
  kind: EVENT,
  selector: { fieldSelector: 'reason=FailedCreate' },
  bounded: true,
  workerOnly: true,
  transform(event) {
    const { quota, requested } = quotaRefusal(event.message?.slice(0, 2048) ?? '') ?? {};
    // Those of a team that is asleep are many, and ask for nothing.
    if (/limited: (\S+,)?pods=0/.test(event.message ?? '')) return undefined;
    return {
      ...stub(event),
      involvedObject: { uid: event.involvedObject?.uid },
      lastTimestamp: event.lastTimestamp ?? event.eventTime,
      requested: quota === QUOTA_NAME ? requested : undefined,
    };
  },
  indexes: inNamespace,
};

function refusalRequests({ object, after }: Change<Refusal>, stores: Stores): Request[] {
  const teams = after ? teamsIn(stores, byNamespace(object.metadata.namespace ?? '')) : [];
  return teams.flatMap(({ metadata, status }) =>
    status?.applied?.burst ? { key: metadata.name, priority: 'bulk', delayMs: GATHER_MS } : [],
  );
}

/** Which teams a change of a source concerns. */
export const OVERLAY_HANDLERS: readonly EventHandler[] = [
  handler(GRANTS, grantRequests),
  handler(REQUESTS, wakeRequests),
  handler(REFUSALS, refusalRequests),
];
