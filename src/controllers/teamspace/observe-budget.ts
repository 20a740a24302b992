/** Reads the namespaces that a parent's budget is charged for, and the use that a team is still charged for. */
import { findCondition } from '../../api/conditions.js';
import { Label, QUOTA_NAME } from '../../api/names.js';
import { largestOf, type ResourceList, sumOf } from '../../api/resource-list.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { Reader } from '../../apply/reader.js';
import { readChild } from '../../informers/objects.js';
import { readFamily } from '../../informers/teams.js';
import { NAMESPACES, TEAMS } from '../../informers/watches.js';
import { POD, RESOURCE_QUOTA, type ResourceQuota, VOLUME_CLAIM } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import type { Kind } from '../../kube/kinds.js';
import { isDeleting } from '../../kube/objects.js';
import { attempt, ifPresent, orThrow } from '../../kube/read.js';
import type { BudgetMember } from '../../team/budget/allocate.js';
import { keysToConfirm, RECOUNT_MS } from '../../team/budget/status.js';
import { TEAM_QUOTA } from '../../team/model/children.js';
import { targetNamespace } from '../../team/model/spec.js';
import { holdsByUid } from '../../team/namespace/ownership.js';
import { recordedOverlays } from '../../team/overlays.js';
import { isCountedFromPods, isCountedFromVolumes, useOf, volumeUseOf } from '../../team/quota/count.js';
import { mapConcurrently } from '../../util/async.js';
import type { Clock } from '../../util/clock.js';
import { entry } from '../../util/json.js';

const CONCURRENCY = 16;
/** The quota controller counts everything again every five minutes. */
const FULL_RECOUNT_MS = 330_000;

/** It throws if one of them cannot be read. */
export async function readBudgetMembers(parent: TeamSpace, reader: Reader): Promise<BudgetMember[]> {
  const { children, namespaces } = await readFamily(parent.metadata.name, reader);
  const teams = new Map<string, TeamSpace | undefined>(namespaces.map(({ metadata }) => [metadata.name, undefined]));
  for (const team of [...children, parent]) {
    // Of two teams that ask for one namespace, only the one that can have it makes a request, or has it in its status.
    const other = teams.get(targetNamespace(team));
    if (!other || team.status?.share?.requested || (team.status?.namespace && !other.status?.share?.requested))
      teams.set(targetNamespace(team), team);
  }
  for (const name of Object.keys(parent.status?.budget?.namespaces ?? {}))
    if (!teams.has(name)) teams.set(name, undefined);
  const members = await mapConcurrently([...teams], CONCURRENCY, ([name, team]) => memberOf(name, reader, team));
  return members.filter((member) => member !== undefined);
}

async function memberOf(name: string, reader: Reader, asking?: TeamSpace): Promise<BudgetMember | undefined> {
  // A charge never ends because a cache has not seen the namespace yet.
  const namespace =
    orThrow(await reader.get(NAMESPACES, name)) ??
    (asking ? undefined : orThrow(await reader.live.get(NAMESPACES, name)));
  const label = namespace?.metadata.labels?.[Label.team];
  // What an earlier team left terminating stays charged as it was, whatever a new one of that name reports.
  const team =
    namespace && label && isDeleting(namespace) && asking && !holdsByUid(asking, namespace) ? undefined : asking;
  if (!team) {
    // One that was retained has lost our label, and one whose team has left the parent still has that team.
    const holder = label === undefined ? undefined : orThrow(await reader.get(TEAMS, label));
    if (!namespace || !label || (holder && holdsByUid(holder, namespace))) return undefined;
  }
  const quota = await readChild(reader, TEAM_QUOTA, name);
  const seen = findCondition(team?.status, 'Ready')?.observedGeneration === team?.metadata.generation;
  // A retained namespace keeps its quota, which is not that of a team that was made again since.
  const counts = !team || label === team.metadata.name || (namespace && holdsByUid(team, namespace));
  const overlays = team && recordedOverlays(team);
  const { share, borrowed } = team?.status ?? {};
  return { namespace: name, team, share, borrowed, seen, quota: counts ? quota : undefined, overlays };
}

/**
 * Finds out whether use has really fallen since a quota was lowered. After a change of the spec, the quota controller
 * counts again from its own cache, and its count can stay too low until the next time. A key that cannot be confirmed
 * is left out, and stays charged.
 */
export async function confirmUse(
  team: TeamSpace,
  cached: ResourceQuota | undefined,
  reader: Reader,
  { now }: Clock,
): Promise<ResourceList | undefined> {
  const { inUse, loweredAt = '' } = team.status?.share ?? {};
  const settledAt = (Date.parse(loweredAt) || 0) + RECOUNT_MS;
  if (now < settledAt || keysToConfirm(inUse, cached).length === 0) return undefined;
  const namespace = targetNamespace(team);
  const quota = ifPresent(await attempt(reader.client.get(RESOURCE_QUOTA, QUOTA_NAME, namespace)));
  const keys = keysToConfirm(inUse, quota);
  const reads = await Promise.all([
    attempt(countUse(reader.client, namespace, keys.filter(isCountedFromPods))),
    attempt(countUse(reader.client, namespace, keys.filter(isCountedFromVolumes), VOLUME_CLAIM)),
  ]);
  const counted = Object.assign({}, ...reads.map(ifPresent)) as ResourceList;
  // Nothing tells the controller's write of the status from admission's: on k3s they even have one manager's name.
  const isCertain = (key: string): boolean => entry(counted, key) !== undefined || now > settledAt + FULL_RECOUNT_MS;
  return largestOf([counted, quota?.status?.used], keys.filter(isCertain));
}

export async function countUse(
  client: KubeClient,
  namespace: string,
  keys: string[],
  kind: Kind = POD,
): Promise<ResourceList> {
  if (keys.length === 0) return {};
  const { items } = await client.snapshot(kind, { namespace }, (one) =>
    kind === POD ? useOf([one], keys) : volumeUseOf(one, keys),
  );
  return sumOf(items, keys);
}
