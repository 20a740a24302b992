/** Gives back the options that an apply of the manifests left out while teams were using them. */
import type { InstallProps } from '../../../charts/options.js';
import { DEFAULT_MAX_GRANT, type InstallOptions, isGiven } from '../../api/installation.js';
import { nameOfResource } from '../../api/object-kinds.js';
import { allMembers } from '../../controllers/teamspace/members.js';
import { SECRET } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { groupOf, isKind } from '../../kube/kinds.js';
import { durationMs } from '../../support/duration.js';
import { type Declarations, objectsBeyond } from './holdings.js';

const HOUR_MS = 3_600_000;

/**
 * The least that covers what is in use. It goes by what the worker once applied, in the status, and never by what a
 * team could write to get a right for itself.
 */
export async function optionsInUse(
  client: KubeClient,
  options: InstallOptions,
  { teams, grants }: Declarations,
): Promise<InstallProps> {
  const applied = teams.flatMap(({ status }) => status?.applied ?? []);
  const running = teams.flatMap(({ status }) => status?.grants ?? []).filter((one) => one.startedAt && !one.endedAt);
  const inventory = teams.flatMap(({ status }) => status?.inventory ?? []).filter(({ uid }) => uid);

  const members = [...applied.flatMap(allMembers), ...running.flatMap((grant) => grant.members ?? [])];
  const roles = [...new Set([...options.roles, ...members.map(({ role }) => role)])];
  const maxPods = teams
    .flatMap(({ spec, status }) => (status?.applied ? [status.applied.pods, spec?.claims?.defaults?.pods ?? 0] : []))
    .reduce((most, pods) => Math.max(most, pods), options.maxPods);
  const longestMs = grants
    .filter(({ metadata }) => running.some(({ uid }) => uid === metadata.uid))
    .map(({ metadata, spec }) => Date.parse(spec?.expiresAt ?? '') - Date.parse(metadata.creationTimestamp ?? ''))
    .reduce((most, ms) => Math.max(most, ms), 0);
  const uids = new Set(inventory.map(({ uid }) => uid));
  const kinds = (isGiven(options, 'objectKinds') ? [] : await objectsBeyond(client, teams, options))
    .filter(({ object }) => uids.has(object.metadata.uid))
    .map(({ kind }) => nameOfResource({ plural: kind.plural, group: groupOf(kind) }));

  const needed: InstallProps = {
    ...(roles.length > options.roles.length && { roles }),
    ...(maxPods > options.maxPods && { maxPods }),
    ...(longestMs > durationMs(options.maxGrant ?? DEFAULT_MAX_GRANT) && {
      maxGrant: `${Math.ceil(longestMs / HOUR_MS)}h`,
    }),
    ...(kinds.length > 0 && { objectKinds: [...new Set([...(options.objectKinds ?? []), ...kinds])] }),
    ...(inventory.some((entry) => isKind(entry, SECRET)) && { copySecrets: true }),
  };
  return Object.fromEntries(Object.entries(needed).filter(([name]) => !isGiven(options, name as keyof InstallProps)));
}
