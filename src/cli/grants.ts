/** Makes, ends and denies, with no right but those of `teamspace-on-call`. Times go by the API server's clock. */
import { currentReason } from '../api/conditions.js';
import { endOf, TEAMSPACE_GRANT, TeamSpaceGrant, type TeamSpaceGrantSpec } from '../api/teamspace-grant.js';
import { TEAMSPACE_REQUEST, TeamSpaceRequest } from '../api/teamspace-request.js';
import { type KubeClient, serverTime } from '../kube/client.js';
import { unlessRefused } from '../kube/errors.js';
import { keyOf, type Stored, timestamp } from '../kube/objects.js';
import { whoAmI } from '../kube/reviews.js';
import { ENDED, IN_FORCE } from '../team/grants/evaluate.js';
import { isOpen, timesOutAt } from '../team/grants/request.js';
import { CliError } from '../util/errors.js';
import { isStalled, nameFrom, readyMessage, refuseInvalid, waitFor } from './submit.js';

/** A date has four digits for the year. */
const LATEST = Date.parse('9999-01-01T00:00:00Z');

/** Gives the grant once it is in force. One that is refused is ended, since it could start later, when nobody expects it. */
export async function makeGrant(
  client: KubeClient,
  given: Omit<TeamSpaceGrantSpec, 'expiresAt'>,
  forMs: number,
  timeoutMs: number,
): Promise<Stored<TeamSpaceGrant>> {
  const { apiVersion, kind } = TEAMSPACE_GRANT;
  const grantedBy = await whoAmI(client);
  const spec = { ...given, grantedBy, expiresAt: timestamp(Math.min(serverTime(client) + forMs, LATEST)) };
  const metadata = { name: nameFrom(spec.reason, spec.teamSpace) };
  const created = await client.create(TEAMSPACE_GRANT, { apiVersion, kind, metadata, spec }).catch(refuseInvalid);
  const isSettled = (grant: TeamSpaceGrant): boolean =>
    [IN_FORCE, ENDED].includes(currentReason(grant)) || isStalled(grant);
  const grant = await waitFor(client, TEAMSPACE_GRANT, created, isSettled, timeoutMs);
  if (currentReason(grant) === IN_FORCE) return grant;
  await shorten(client, grant);
  throw new CliError(`nothing was granted. ${currentReason(grant)}: ${readyMessage(grant)}`);
}

export const hasEnded = (grant: TeamSpaceGrant): boolean => currentReason(grant) === ENDED;

export function shorten(client: KubeClient, grant: Stored<TeamSpaceGrant>): Promise<Stored<TeamSpaceGrant>> {
  const value = timestamp(serverTime(client));
  if (Date.parse(endOf(grant)) <= Date.parse(value)) return Promise.resolve(grant);
  const { name, uid } = grant.metadata;
  return client.patch(TEAMSPACE_GRANT, { name, uid }, [
    { op: 'add', path: grant.spec?.endedAt ? '/spec/expiresAt' : '/spec/endedAt', value },
  ]);
}

export function grantLine(grant: TeamSpaceGrant): string {
  return `Grant ${grant.metadata.name}: ${readyMessage(grant)}`;
}

export function requireOpen(client: KubeClient, request: TeamSpaceRequest): void {
  if (isOpen(request) && Date.parse(timesOutAt(request)) > serverTime(client)) return;
  const state = request.status?.denial ? 'Denied' : isOpen(request) ? 'TimedOut' : currentReason(request);
  throw new CliError(`request ${keyOf(request.metadata)} is no longer pending, but ${state}. Nothing was changed`);
}

/** The write holds only for the version that was seen to be open, so it cannot cross an approval. */
export async function denyRequest(
  client: KubeClient,
  request: Stored<TeamSpaceRequest>,
  reason: string,
): Promise<void> {
  const { name, namespace, uid } = request.metadata;
  requireOpen(client, request);
  const value = { ...request.status, denial: { by: await whoAmI(client), reason } };
  const written = client.patch(TEAMSPACE_REQUEST, request.metadata, [{ op: 'add', path: '/status', value }], 'status');
  if (await unlessRefused(written, ({ status }) => status === 409).catch(refuseInvalid)) return;
  const again = await client.get(TEAMSPACE_REQUEST, name, namespace);
  if (again?.metadata.uid !== uid) throw new CliError(`request ${keyOf(request.metadata)} was deleted`);
  return denyRequest(client, again, reason);
}
