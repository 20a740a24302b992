/** Makes and ends grants, with no right but those of `teamspace-on-call`. Times go by the API server's clock. */
import { randomBytes } from 'node:crypto';
import { currentReason, findCondition } from '../../api/conditions.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { endOf, TEAMSPACE_GRANT, type TeamSpaceGrant, type TeamSpaceGrantSpec } from '../../api/teamspace-grant.js';
import { ENDED, IN_FORCE } from '../../controllers/grant/plan.js';
import { type KubeClient, serverTime } from '../../kube/client.js';
import { hasStatus } from '../../kube/errors.js';
import { type Stored, timestamp } from '../../kube/objects.js';
import { pause } from '../../support/async.js';
import { Exit, Failure } from '../../support/errors.js';

const POLL_MS = 100;
/** A date has four digits for the year. */
const LATEST = Date.parse('9999-01-01T00:00:00Z');

export async function makeGrant(
  client: KubeClient,
  spec: Omit<TeamSpaceGrantSpec, 'expiresAt'>,
  forMs: number,
  timeoutMs: number,
): Promise<string> {
  const { teamSpace, reason } = spec;
  await requireTeam(client, teamSpace);
  const words =
    reason
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.slice(0, 4)
      .map((word) => word.slice(0, 12)) ?? [];
  const name = [teamSpace, ...words, randomBytes(2).toString('hex')].join('-');
  const { apiVersion, kind } = TEAMSPACE_GRANT;
  const expiresAt = timestamp(Math.min(serverTime(client) + forMs, LATEST));
  const created = await client
    .create(TEAMSPACE_GRANT, { apiVersion, kind, metadata: { name }, spec: { ...spec, expiresAt } })
    .catch((error: unknown) => {
      throw hasStatus(error, 422) ? new Failure(error.message, Exit.usage) : error;
    });
  const isSettled = (grant: TeamSpaceGrant): boolean =>
    [IN_FORCE, ENDED].includes(currentReason(grant)) || findCondition(grant.status, 'Stalled') !== undefined;
  const grant = await waitFor(client, created, isSettled, timeoutMs);
  if (currentReason(grant) === IN_FORCE) return line(grant);
  // Left as it is, it could start later, when nobody expects it.
  await shorten(client, grant);
  throw new Failure(`nothing was granted. ${currentReason(grant)}: ${findCondition(grant.status, 'Ready')?.message}`);
}

export async function endGrants(client: KubeClient, teamSpace: string, timeoutMs: number): Promise<string> {
  const hasEnded = (grant: TeamSpaceGrant): boolean => currentReason(grant) === ENDED;
  const open = (await client.list(TEAMSPACE_GRANT)).filter(
    (grant) => grant.spec?.teamSpace === teamSpace && !hasEnded(grant),
  );
  if (open.length === 0) await requireTeam(client, teamSpace);
  const shortened = await Promise.all(open.map((grant) => shorten(client, grant)));
  const ended = await Promise.all(shortened.map((grant) => waitFor(client, grant, hasEnded, timeoutMs)));
  return ended.map(line).join('\n') || `TeamSpace ${teamSpace} has no grant to end.`;
}

async function requireTeam(client: KubeClient, name: string): Promise<void> {
  if (!(await client.get(TEAMSPACE, name)))
    throw new Failure(`there is no TeamSpace ${name}. "teamspace list" shows them all`);
}

function shorten(client: KubeClient, grant: Stored<TeamSpaceGrant>): Promise<Stored<TeamSpaceGrant>> {
  const value = timestamp(serverTime(client));
  if (Date.parse(endOf(grant)) <= Date.parse(value)) return Promise.resolve(grant);
  const { name, uid } = grant.metadata;
  return client.patch(TEAMSPACE_GRANT, { name, uid }, [
    { op: 'add', path: grant.spec?.endedAt ? '/spec/expiresAt' : '/spec/endedAt', value },
  ]);
}

async function waitFor(
  client: KubeClient,
  first: Stored<TeamSpaceGrant>,
  isDone: (grant: TeamSpaceGrant) => boolean,
  timeoutMs: number,
): Promise<Stored<TeamSpaceGrant>> {
  const { name } = first.metadata;
  for (const deadline = performance.now() + timeoutMs; ; await pause(POLL_MS)) {
    const grant = await client.get(TEAMSPACE_GRANT, name);
    if (!grant) throw new Failure(`grant ${name} was deleted, which ends it`);
    if (isDone(grant)) return grant;
    if (performance.now() < deadline) continue;
    const ready = findCondition(grant.status, 'Ready');
    const why =
      ready?.observedGeneration === grant.metadata.generation ? ready?.message : 'The worker has not seen it.';
    const next = `It takes effect as soon as it can. Follow it with: kubectl get teamspacegrant ${name} --watch`;
    throw new Failure(`grant ${name} is stored, and the wait is over. ${why} ${next}`, Exit.unknown);
  }
}

function line(grant: TeamSpaceGrant): string {
  return `Grant ${grant.metadata.name}: ${findCondition(grant.status, 'Ready')?.message}`;
}
