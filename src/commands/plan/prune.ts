/** `--prune`: what is missing from the input is deleted, and the record that the worker stores tells of each namespace. */
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { type TeamSpace, TEAMSPACE } from '../../api/teamspace.js';
import type { Reader } from '../../apply/reader.js';
import { refuseBadSelector } from '../../cli/select.js';
import { CLASSES, TEAMS } from '../../informers/watches.js';
import { NAMESPACE, POD, VOLUME_CLAIM } from '../../kube/builtin.js';
import type { KubeClient, Selector } from '../../kube/client.js';
import { explain } from '../../kube/errors.js';
import type { Kind } from '../../kube/kinds.js';
import { describeObject, isDeleting, type KubeObject } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import type { Simulation } from '../../simulate/simulation.js';
import { TEAM_BINDING } from '../../team/model/children.js';
import { claimOf } from '../../team/model/claim.js';
import { targetNamespace } from '../../team/model/spec.js';
import { some } from '../../util/text.js';
import { accessChanges, changeOf, changesOf, holdersOf, noteKept } from './changes.js';
import {
  type Context,
  itemOf,
  noteReadiness,
  orUnknown,
  type PlanItem,
  type Subject,
  subjectsOf,
  warn,
} from './report.js';
import { listBindings, type Team } from './team.js';

/** A team that was made for a claim is in nobody's files. Most claims come from pipelines, so only labels can tell those that are. */
export async function missing(input: readonly Subject[], selector: Selector, client: KubeClient): Promise<Subject[]> {
  const named = new Set(input.map(({ object }) => describeObject(object)));
  const stored = [
    ...(await client.list(TEAMSPACE_CLASS, selector).catch(refuseBadSelector)),
    ...(await client.list(TEAMSPACE, selector)).filter((team) => !claimOf(team)),
    ...(selector.labelSelector ? await client.listIfServed(TEAMSPACE_CLAIM, selector) : []),
  ];
  return stored.flatMap((object) => (named.has(describeObject(object)) || isDeleting(object) ? [] : removal(object)));
}

function removal<T extends KubeObject>(object: T, through?: string): Subject<T> {
  return { object, through, change: changeOf(object, undefined) };
}

/** Gives the teams that are to go: those that are missing, and those of the claims that are. */
export async function simulateDeletions(gone: readonly Subject[], simulation: Simulation): Promise<Team[]> {
  const [teams, claims] = [subjectsOf(gone, TEAMSPACE), subjectsOf(gone, TEAMSPACE_CLAIM)];
  // A claim takes its team along only while its parent is there.
  for (const { object } of claims) await simulation.delete(object);
  if (claims.length > 0) await simulation.settle();
  const allowed = teams.filter(({ object }) => !isForbidden(object, simulation.reader));
  for (const { object } of [...allowed, ...subjectsOf(gone, TEAMSPACE_CLASS)]) await simulation.delete(object);
  const claimed = claims.flatMap(({ object: claim }) =>
    [...simulation.outcomeOf(claim).writes.values()].map(({ before }) =>
      removal(before as TeamSpace, describeObject(claim)),
    ),
  );
  return [...teams, ...claimed];
}

/** As our admission policies decide. */
function isForbidden({ spec, status }: TeamSpace, reader: Reader): boolean {
  const className = spec?.className ?? status?.applied?.className ?? '';
  const ofClass = reader.cached(CLASSES, className)?.spec?.defaults?.deletionPolicy;
  const policies = spec?.deletionPolicy ? [spec.deletionPolicy] : [status?.classProtection?.deletionPolicy, ofClass];
  return policies.includes('Forbid');
}

export async function deletionItem(subject: Team, { simulation, cluster }: Context): Promise<PlanItem> {
  const [item, team, where] = [itemOf(subject), subject.object, targetNamespace(subject.object)];
  const outcome = simulation.outcomeOf(team);
  const { outcome: fate, uid = team.status?.namespaceUID, deleteAfter } = outcome.namespace ?? {};
  if (outcome.readiness?.error) noteReadiness(item, outcome.readiness);
  const found = orUnknown(item, `namespace ${where}`, await attempt(cluster.get(NAMESPACE, where)));
  const namespace = found?.metadata.uid === uid ? found : undefined;
  const bindings = namespace ? await listBindings(item, fate === 'Deleted' ? cluster : simulation.client, where) : [];
  const left = simulation.reader.cached(TEAMS, team.metadata.name);
  if (left && !isDeleting(left)) {
    const message = 'It is missing from the input, and deletionPolicy Forbid refuses its deletion.';
    noteKept(item, [...holdersOf(bindings).values()], 'The team stays');
    return { ...item, stalled: { reason: 'DeletionForbidden', message } };
  }
  if (!namespace || !fate) return item;

  if (fate === 'Deleted' || fate === 'Scheduled') {
    item.changes.push(...[changeOf(namespace, undefined, []) ?? []].flat());
    const when = deleteAfter ? `at ${deleteAfter}, unless the team comes back` : 'at once';
    const contents = await Promise.all([POD, VOLUME_CLAIM].map((kind) => count(cluster, kind, where)));
    warn(item, `Namespace ${where} is deleted ${when}, with its Secrets and all else: ${contents.join('; ')}.`);
  } else if (fate === 'Retained') item.notes.push(`Namespace ${where} is retained, with all that is in it.`);
  if (fate === 'Deleted') {
    item.access = accessChanges(bindings.flatMap((binding) => changeOf(binding, undefined, TEAM_BINDING.body) ?? []));
    return item;
  }
  item.access = accessChanges(changesOf(outcome), bindings);
  const cause = `Namespace ${where} stays ${deleteAfter ? 'until then' : 'with no TeamSpace'}, and so do RoleBindings`;
  noteKept(item, [...holdersOf(bindings).values()], cause);
  return item;
}

async function count(client: KubeClient, kind: Kind, namespace: string): Promise<string> {
  const read = await attempt(client.snapshot(kind, { namespace }, ({ metadata }) => metadata.name));
  if (read.state === 'unknown') return `${kind.plural} could not be read (${explain(read.error)})`;
  const names = ifPresent(read)?.items ?? [];
  return `${kind.plural} ${names.length}${names.length > 0 && kind === VOLUME_CLAIM ? ` (${some(names)})` : ''}`;
}
