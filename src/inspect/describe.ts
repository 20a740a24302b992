/** A team for a person. It starts from the objects in the namespace, which every viewer can read, and adds what else it may. */
import { currentReason, findCondition, isReady } from '../api/conditions.js';
import { DEFAULT_OPTIONS } from '../api/installation.js';
import { Annotation, Label, LIMITS_NAME, NAMESPACE_PREFIX } from '../api/names.js';
import type { Rules } from '../api/rules.js';
import type { Member } from '../api/spec-fields.js';
import { TEAMSPACE_CLAIM } from '../api/teamspace-claim.js';
import { TEAMSPACE_REQUEST } from '../api/teamspace-request.js';
import { TEAMSPACE, type TeamSpace } from '../api/teamspace.js';
import { Reader } from '../apply/reader.js';
import { namespaceOfTeam, requireTeam, requireTeamNamespace } from '../cli/select.js';
import {
  namespaceSummary,
  type NamespaceSummary,
  stallReason,
  type Summary,
  summaryOf,
} from '../controllers/summary/summary.js';
import { teamSetup } from '../controllers/teamspace/observe.js';
import { readTeamInputs } from '../informers/teams.js';
import { byParent, TEAMS } from '../informers/watches.js';
import { LIMIT_RANGE, type Namespace } from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { isServed } from '../kube/discovery.js';
import { explain, hasStatus, ignoreForbidden } from '../kube/errors.js';
import type { Kind } from '../kube/kinds.js';
import type { KubeObject } from '../kube/objects.js';
import { attempt, ifPresent, orThrow } from '../kube/read.js';
import { describeGift, openGrants } from '../team/grants/overlay.js';
import { askedFor, wakeEnd } from '../team/grants/request.js';
import { allMembers } from '../team/model/members.js';
import { lastApplied } from '../team/model/spec.js';
import { deleteAfterOf } from '../team/namespace/pending.js';
import { overlaySummary } from '../team/overlays.js';
import { markedRules } from '../team/rules/marks.js';
import { ASLEEP, SLEEP_BLOCKED } from '../team/sleep/overlay.js';
import { nonEmpty } from '../util/json.js';
import { type Limits, limitsIn } from './limits.js';

/** Most of the status, and the members, are only for a reader of the TeamSpace. */
export interface TeamDescription extends Omit<Summary, 'overBudget' | 'stalled'>, Partial<NamespaceSummary>, Limits {
  name: string;
  parent?: string;
  deletionPolicy?: string;
  deletionGrace?: string;
  /** Set if the team was deleted, and the namespace waits for this time. */
  deleteAfter?: string;
  /** Those in force, from the namespace's marks. */
  rules?: Rules;
  members?: Member[];
  /** Whether a person has to act on the TeamSpace. */
  stalled?: boolean;
  /** Those that are pending or in force. */
  requests?: { name: string; requester?: string; asks: string; reason: string; expiresAt?: string }[];
  claimed?: Pick<NamespaceSummary, 'name' | 'reason' | 'message' | 'namespace' | 'expiresAt'>[];
  notes: string[];
  /** What could not be read, and so is missing. */
  unread: string[];
}

type Part = Partial<TeamDescription>;

export async function describeTeam(client: KubeClient, name: string): Promise<TeamDescription> {
  const team = await requireTeam(client, name, 'describe');
  return describe(client, name, team, await namespaceOfTeam(client, team));
}

export async function describeNamespace(client: KubeClient, name: string): Promise<TeamDescription> {
  const namespace = await requireTeamNamespace(client, name);
  const teamName = namespace.metadata.labels?.[Label.team] ?? '';
  const team = await client.get(TEAMSPACE, teamName).catch(ignoreForbidden);
  return describe(client, teamName, team, namespace);
}

async function describe(
  client: KubeClient,
  name: string,
  team: TeamSpace | undefined,
  namespace: Namespace | undefined,
): Promise<TeamDescription> {
  const { labels = {}, annotations = {} } = namespace?.metadata ?? {};
  const parent = team?.spec?.parent ?? labels[Label.parent];
  const description: TeamDescription = {
    name,
    namespace: namespace?.metadata.name,
    parent,
    claim: labels[Label.claim],
    deleteAfter: namespace && deleteAfterOf(namespace),
    rules: namespace && markedRules(namespace.metadata),
    notes: [],
    unread: [],
  };
  const read = async (what: string, part: Promise<Part>): Promise<void> => {
    const result = await attempt(part);
    if (result.state === 'unknown') description.unread.push(`${what}: ${explain(result.error)}`);
    Object.assign(description, ifPresent(result));
  };
  if (namespace) await read('the objects in the namespace', limitsIn(client, namespace));
  if (namespace && !parent) await read('the claims', claimsIn(client, namespace.metadata.name));

  if (namespace) await read('the requests', requestsIn(client, namespace.metadata.name));
  const rootNamespace = parent
    ? (annotations[Annotation.parentNamespace] ?? NAMESPACE_PREFIX + parent)
    : namespace?.metadata.name;
  const family = team ? liveSummary(client, parent ?? name) : publishedSummary(client, rootNamespace ?? '');
  const hidden = (error: unknown): undefined => {
    if (team || !parent || !hasStatus(error, 403)) throw error;
    description.notes.push(`The budget is shown to viewers of namespace ${rootNamespace}.`);
  };
  const budget = family.catch(hidden).then((summary) => partFor(name, parent, summary));
  await read('the budget', budget);
  if (!team && parent && namespace) await read('the grants, loans and sleep', ownPart(client, namespace));
  const troubles = team?.status?.conditions?.filter(
    ({ type }) => !['Ready', 'Stalled', 'Reconciling', ASLEEP, SLEEP_BLOCKED].includes(type),
  );
  description.notes.push(...(troubles ?? []).map(({ type, message }) => `${type}: ${message}`));
  return { ...description, ...(team && statusOf(team)) };
}

async function ownPart(client: KubeClient, { metadata }: Namespace): Promise<Part> {
  const summary = await publishedSummary(client, metadata.name);
  const { grants, sleep, sleepBlocked, burst, borrowed, waitsForLoan } = summary ?? {};
  return { grants, sleep, sleepBlocked, burst, borrowed, waitsForLoan, ...stallIn(summary) };
}

function stallIn(summary: Summary | undefined): Part {
  const { stalled: reason, overBudget: message, lacks } = summary ?? {};
  return reason ? { stalled: true, reason, message, lacks } : {};
}

/** A child shares its parent's budget, and is itself among the children. */
function partFor(name: string, parent: string | undefined, summary: Summary | undefined): Part {
  const { overBudget, stalled, ...own } = summary ?? {};
  if (!parent) return { ...own, ...stallIn(summary) };
  const { className, reason, message, expiresAt, lacks } =
    summary?.children?.find((child) => child.name === name) ?? {};
  return { budget: summary?.budget, className, reason, message, expiresAt, lacks };
}

function statusOf(team: TeamSpace): Part {
  const { className, reason, expiresAt } = namespaceSummary(team);
  const ready = findCondition(team.status, 'Ready');
  return {
    className: className ?? team.spec?.className,
    reason,
    stalled: stallReason(team) ? true : undefined,
    // That of an earlier generation would pass for one about this generation.
    message: ready?.reason === reason ? ready.message : undefined,
    expiresAt,
    deletionPolicy: team.status?.deletionPolicy,
    deletionGrace: team.status?.deletionGrace,
    members: allMembers(lastApplied(team) ?? {}),
    ...overlaySummary(team),
    grants: nonEmpty(openGrants(team)),
  };
}

async function liveSummary(client: KubeClient, name: string): Promise<Summary | undefined> {
  const [reader, root] = [new Reader(client), await client.get(TEAMSPACE, name)];
  if (!root) return undefined;
  // The worker has validated the spec, by limits that this reader may not be able to see.
  const setup = { ...teamSetup(DEFAULT_OPTIONS), validateTeam: () => [], validateClass: () => [] };
  const inputs = await readTeamInputs(root, reader, setup);
  if (inputs.teamClass) orThrow(inputs.teamClass);
  return summaryOf(inputs, orThrow(await reader.byIndex(TEAMS, byParent(name))) ?? [], Infinity);
}

export async function publishedSummary(client: KubeClient, namespace: string): Promise<Summary | undefined> {
  const text = (await client.get(LIMIT_RANGE, LIMITS_NAME, namespace))?.metadata.annotations?.[Annotation.summary];
  return text === undefined ? undefined : (JSON.parse(text) as Summary);
}

function listIn<T extends KubeObject>(client: KubeClient, kind: Kind<T>, namespace: string): Promise<T[]> {
  return client.listIfServed(kind, { namespace }).catch(async (error: unknown) => {
    // Without the kind no role gives the right, and the server asks about rights first.
    if (await isServed(client, kind)) throw error;
    return [];
  });
}

async function requestsIn(client: KubeClient, namespace: string): Promise<Part> {
  const open = (await listIn(client, TEAMSPACE_REQUEST, namespace)).filter(
    ({ status }) => status && !status.finishedAt,
  );
  const requests = open.map((request) => ({
    name: request.metadata.name,
    requester: request.spec?.requester,
    asks: request.spec?.wake ? 'to stay awake' : describeGift(askedFor(request)),
    reason: currentReason(request),
    expiresAt: request.status?.approval?.expiresAt ?? wakeEnd(request),
  }));
  return { requests: nonEmpty(requests) };
}

async function claimsIn(client: KubeClient, namespace: string): Promise<Part> {
  const claimed = (await listIn(client, TEAMSPACE_CLAIM, namespace)).map((claim) => {
    const { namespace: got, expiresAt } = claim.status ?? {};
    const message = isReady(claim) ? undefined : findCondition(claim.status, 'Ready')?.message;
    return { name: claim.metadata.name, reason: currentReason(claim), message, namespace: got, expiresAt };
  });
  return { claimed: nonEmpty(claimed) };
}
