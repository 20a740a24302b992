/** What deleting a team that is missing from the input would do. It asks the worker's own plan for a deletion. */
import { FINALIZER, Label } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { actionsOf } from '../../apply/actions.js';
import { unreadable } from '../../apply/status.js';
import { TEAM_BINDING } from '../../controllers/teamspace/children.js';
import { namespaceOutcome } from '../../controllers/teamspace/deletion.js';
import { failedRead } from '../../controllers/teamspace/observe.js';
import { planTeam } from '../../controllers/teamspace/plan.js';
import { classProtectionOf } from '../../controllers/teamspace/protection.js';
import { NAMESPACES, TEAMS } from '../../controllers/teamspace/watches.js';
import { POD, ROLE_BINDING, VOLUME_CLAIM } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { explain } from '../../kube/errors.js';
import type { Kind } from '../../kube/kinds.js';
import { type Stored, timestamp } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { filterKeys } from '../../support/json.js';
import { some } from '../verify/check.js';
import { observeAsReader } from '../verify/observe.js';
import { accessChanges, changeOf, holdersOf, objectMap, play } from './changes.js';
import { noteKept } from './kept-access.js';
import { itemOf, noteObstacle, type PlanItem, warn } from './report.js';
import type { TeamContext } from './team.js';

export async function forecastDeletion(team: Stored<TeamSpace>, { view, setup, now }: TeamContext): Promise<PlanItem> {
  const item = itemOf(team, changeOf(team, undefined, ['spec']));
  const metadata = { ...team.metadata, deletionTimestamp: timestamp(now), finalizers: [FINALIZER] };
  const observation = await observeAsReader({ ...team, metadata }, view, setup, { now });
  noteObstacle(item, failedRead(observation));
  const { name, deleteAfter } = namespaceOutcome(observation, { now });
  const found = observation.target && ifPresent(observation.target);
  const namespace = found?.ownership.ours ? found.namespace : undefined;
  const where = namespace?.metadata.name ?? '';
  const read = namespace && (await attempt(view.client.list(ROLE_BINDING, { namespace: where })));
  if (read?.state === 'unknown') noteObstacle(item, unreadable(`the RoleBindings in ${where}`, read.error));
  const bindings = (read && ifPresent(read)) ?? [];
  if ((team.spec?.deletionPolicy ?? classProtectionOf(observation)?.deletionPolicy) === 'Forbid') {
    const message = 'It is missing from the input, and deletionPolicy Forbid refuses its deletion.';
    view.assumeStays(TEAMS, team.metadata.name);
    noteKept(item, [...holdersOf(bindings).values()], 'The team stays');
    return { ...item, stalled: { reason: 'DeletionForbidden', message } };
  }
  if (!namespace) return item;

  if (name === 'Deleted' || name === 'Scheduled') {
    item.changes.push(...[changeOf(namespace, undefined, []) ?? []].flat());
    const when = deleteAfter ? `at ${deleteAfter}, unless the team comes back` : 'at once';
    const contents = await Promise.all([POD, VOLUME_CLAIM].map((kind) => count(view.client, kind, where)));
    warn(item, `Namespace ${where} is deleted ${when}, with its Secrets and all else: ${contents.join('; ')}.`);
  } else if (name === 'Retained') item.notes.push(`Namespace ${where} is retained, with all that is in it.`);
  // The teams that are planned next find the namespace as this leaves it. In its grace period it is still charged.
  if (name === 'Deleted') {
    view.assumeGone(NAMESPACES, where);
    item.access = accessChanges(bindings.flatMap((binding) => changeOf(binding, undefined, TEAM_BINDING.body) ?? []));
    return item;
  }
  const actions = actionsOf(planTeam(observation, { resync: false, now }));
  const { changes, after } = play(actions, objectMap(bindings), [TEAM_BINDING], () => false);
  if (name === 'Retained') {
    const labels = filterKeys(namespace.metadata.labels, (key) => key !== Label.team);
    view.assume(NAMESPACES, { ...namespace, metadata: { ...namespace.metadata, labels } });
  }
  item.access = accessChanges(changes, bindings);
  const cause = `Namespace ${where} stays ${deleteAfter ? 'until then' : 'with no TeamSpace'}, and so do RoleBindings`;
  noteKept(item, [...holdersOf(after.values()).values()], cause);
  return item;
}

async function count(client: KubeClient, kind: Kind, namespace: string): Promise<string> {
  const read = await attempt(client.snapshot(kind, { namespace }, ({ metadata }) => metadata.name));
  if (read.state === 'unknown') return `${kind.plural} could not be read (${explain(read.error)})`;
  const names = ifPresent(read)?.items ?? [];
  return `${kind.plural} ${names.length}${names.length > 0 && kind === VOLUME_CLAIM ? ` (${some(names)})` : ''}`;
}
