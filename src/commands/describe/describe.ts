/** A team for a person. It starts from the objects in the namespace, which every viewer can read, and adds what else it may. */
import type { Amounts } from '../../api/amounts.js';
import { currentReason, findCondition, isReady } from '../../api/conditions.js';
import { DEFAULT_SCHEMA_OPTIONS } from '../../api/installation.js';
import {
  Annotation,
  ISOLATION_NAME,
  Label,
  LIMITS_NAME,
  NAMESPACE_PREFIX,
  PolicyName,
  QUOTA_NAME,
} from '../../api/names.js';
import { nodeAccessMode } from '../../api/node-access.js';
import type { Member } from '../../api/settings.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { View } from '../../apply/view.js';
import { namespaceSummary, type Summary, summaryOf } from '../../controllers/summary/summary.js';
import { readDeclaration, teamSetup } from '../../controllers/teamspace/declaration.js';
import { openGrants } from '../../controllers/teamspace/grants.js';
import type { ContainerLimits } from '../../controllers/teamspace/limits.js';
import { allMembers } from '../../controllers/teamspace/members.js';
import { deleteAfterOf } from '../../controllers/teamspace/pending.js';
import { lastApplied } from '../../controllers/teamspace/settings.js';
import { OVER_BUDGET } from '../../controllers/teamspace/share.js';
import { currentUse } from '../../controllers/teamspace/usage.js';
import { byParent, TEAMS } from '../../controllers/teamspace/watches.js';
import {
  LIMIT_RANGE,
  NAMESPACE,
  type Namespace,
  NETWORK_POLICY,
  POLICY_BINDING,
  RESOURCE_QUOTA,
} from '../../kube/builtin.js';
import { KubeClient } from '../../kube/client.js';
import { isServed } from '../../kube/discovery.js';
import { explain, hasStatus } from '../../kube/errors.js';
import { attempt, ifPresent, orThrow } from '../../kube/read.js';
import { Exit, Failure } from '../../support/errors.js';
import { nonEmpty } from '../../support/json.js';
import { describeIsolation } from './isolation.js';

export interface TeamDescription extends Omit<Summary, 'overBudget'> {
  name: string;
  namespace?: string;
  parent?: string;
  claim?: string;
  className?: string;
  /** The rest of the status, and the members, are only for a reader of the TeamSpace. */
  reason?: string;
  message?: string;
  deletionPolicy?: string;
  deletionGrace?: string;
  /** Set if the team was deleted, and the namespace waits for this time. */
  deleteAfter?: string;
  expiresAt?: string;
  members?: Member[];
  hard?: Amounts;
  used?: Amounts;
  containerDefaults?: { requests?: Amounts; limits?: Amounts };
  podSecurity?: string;
  /** What becomes of a pod that reaches the node, where there is no Pod Security level. */
  nodeAccess?: 'Deny' | 'Warn' | 'Unmarked' | 'NoPolicy';
  network?: { isolation: string; locked: boolean; allowFrom: string[]; allowTo: string[] };
  claimed?: { name: string; reason: string; message?: string; namespace?: string; expiresAt?: string }[];
  notes: string[];
  /** What could not be read, and so is missing. */
  unread: string[];
}

export async function describeTeam(client: KubeClient, name: string): Promise<TeamDescription> {
  const team = await client.get(TEAMSPACE, name).catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
    throw new Failure(
      `you may not read TeamSpace ${name}. As a member, name its namespace: teamspace describe -n ${NAMESPACE_PREFIX}${name}`,
      Exit.unknown,
    );
  });
  if (!team) throw new Failure(`there is no TeamSpace ${name}. "teamspace list" shows them all`);
  const namespace = team.status?.namespace ? await client.get(NAMESPACE, team.status.namespace) : undefined;
  return describe(client, name, team, namespace?.metadata.uid === team.status?.namespaceUID ? namespace : undefined);
}

export async function describeNamespace(client: KubeClient, name: string): Promise<TeamDescription> {
  const namespace = await client.get(NAMESPACE, name);
  const teamName = namespace?.metadata.labels?.[Label.team];
  if (!teamName)
    throw new Failure(
      `namespace ${name} ${namespace ? "is no team's" : 'does not exist'}. Name a team's namespace with -n`,
    );
  const team = await client.get(TEAMSPACE, teamName).catch((error: unknown) => {
    if (!hasStatus(error, 403)) throw error;
  });
  return describe(client, teamName, team ?? undefined, namespace);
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
    notes: [],
    unread: [],
  };
  const read = async (what: string, part: Promise<Partial<TeamDescription>>): Promise<void> => {
    const result = await attempt(part);
    if (result.state === 'unknown') description.unread.push(`${what}: ${explain(result.error)}`);
    Object.assign(description, ifPresent(result));
  };
  if (namespace) await read('the objects in the namespace', limitsIn(client, namespace));
  if (namespace && !parent) await read('the claims', claimsIn(client, namespace.metadata.name));

  const rootNamespace = parent
    ? (annotations[Annotation.parentNamespace] ?? NAMESPACE_PREFIX + parent)
    : namespace?.metadata.name;
  const family = team ? liveSummary(client, parent ?? name) : publishedSummary(client, rootNamespace ?? '');
  const hidden = (error: unknown): undefined => {
    if (team || !parent || !hasStatus(error, 403)) throw error;
    description.notes.push(`The budget is shown to viewers of namespace ${rootNamespace}.`);
  };
  await read(
    'the budget',
    family.catch(hidden).then((summary) => partFor(name, parent, summary)),
  );
  if (!team && parent && namespace)
    await read(
      'the grants',
      publishedSummary(client, namespace.metadata.name).then((own) => ({ grants: own?.grants, ...stallIn(own) })),
    );
  const troubles = team?.status?.conditions?.filter(({ type }) => !['Ready', 'Stalled', 'Reconciling'].includes(type));
  description.notes.push(...(troubles ?? []).map(({ type, message }) => `${type}: ${message}`));
  return { ...description, ...(team && statusOf(team)) };
}

function stallIn(summary: Summary | undefined): Partial<TeamDescription> {
  return summary?.overBudget ? { reason: OVER_BUDGET, message: summary.overBudget } : {};
}

/** A child shares its parent's budget, and is itself among the children. */
function partFor(name: string, parent: string | undefined, summary: Summary | undefined): Partial<TeamDescription> {
  const { overBudget, ...own } = summary ?? {};
  if (!parent) return { ...own, ...stallIn(summary) };
  const { className, reason, message, expiresAt } = summary?.children?.find((child) => child.name === name) ?? {};
  return { budget: summary?.budget, className, reason, message, expiresAt };
}

function statusOf(team: TeamSpace): Partial<TeamDescription> {
  const { className, reason, expiresAt } = namespaceSummary(team);
  const ready = findCondition(team.status, 'Ready');
  return {
    className: className ?? team.spec?.className,
    reason,
    // That of an earlier generation would pass for the verdict on this one.
    message: ready?.reason === reason ? ready.message : undefined,
    expiresAt,
    deletionPolicy: team.status?.deletionPolicy,
    deletionGrace: team.status?.deletionGrace,
    members: allMembers(lastApplied(team) ?? {}),
    grants: nonEmpty(openGrants(team)),
  };
}

async function liveSummary(client: KubeClient, name: string): Promise<Summary | undefined> {
  const [view, root] = [new View(client), await client.get(TEAMSPACE, name)];
  if (!root) return undefined;
  // The worker has judged the spec, by limits that this reader may not be able to see.
  const setup = { ...teamSetup(DEFAULT_SCHEMA_OPTIONS), validateTeam: () => [], validateClass: () => [] };
  const declaration = await readDeclaration(root, view, setup);
  if (declaration.teamClass) orThrow(declaration.teamClass);
  return summaryOf(declaration, orThrow(await view.byIndex(TEAMS, byParent(name))) ?? [], Infinity);
}

async function publishedSummary(client: KubeClient, namespace: string): Promise<Summary | undefined> {
  const text = (await client.get(LIMIT_RANGE, LIMITS_NAME, namespace))?.metadata.annotations?.[Annotation.summary];
  return text === undefined ? undefined : (JSON.parse(text) as Summary);
}

async function limitsIn(
  client: KubeClient,
  { metadata: { name, labels } }: Namespace,
): Promise<Partial<TeamDescription>> {
  const [quota, limits, policy] = await Promise.all([
    client.get(RESOURCE_QUOTA, QUOTA_NAME, name),
    client.get(LIMIT_RANGE, LIMITS_NAME, name),
    client.get(NETWORK_POLICY, ISOLATION_NAME, name),
  ]);
  const [defaults] = (limits?.spec as { limits?: ContainerLimits[] } | undefined)?.limits ?? [];
  return {
    hard: quota?.spec?.hard,
    used: quota && currentUse(quota, undefined),
    containerDefaults: nonEmpty({ requests: defaults?.defaultRequest, limits: defaults?.default }),
    podSecurity: labels?.[Label.podSecurity],
    nodeAccess: await nodeAccessUnder(client, labels),
    network: { ...describeIsolation(policy), locked: labels?.[Label.networkLocked] !== undefined },
  };
}

/** A member may not see whether the policy is installed, and so goes by the mark alone. */
async function nodeAccessUnder(
  client: KubeClient,
  labels?: Record<string, string>,
): Promise<TeamDescription['nodeAccess']> {
  const mode = nodeAccessMode(labels);
  if (mode === 'PodSecurity') return undefined;
  const bindings = await client
    .listIfServed(POLICY_BINDING, { fieldSelector: `metadata.name=${PolicyName.nodeAccess}` })
    .catch((error: Error) => (hasStatus(error, 403) ? undefined : Promise.reject(error)));
  return bindings?.length === 0 ? 'NoPolicy' : mode;
}

async function claimsIn(client: KubeClient, namespace: string): Promise<Partial<TeamDescription>> {
  const claims = await client.listIfServed(TEAMSPACE_CLAIM, { namespace }).catch(async (error: unknown) => {
    // Without the kind no role gives the right, and the server asks about rights first.
    if (await isServed(client, TEAMSPACE_CLAIM)) throw error;
    return [];
  });
  const claimed = claims.map((claim) => {
    const { namespace: got, expiresAt } = claim.status ?? {};
    const message = isReady(claim) ? undefined : findCondition(claim.status, 'Ready')?.message;
    return { name: claim.metadata.name, reason: currentReason(claim), message, namespace: got, expiresAt };
  });
  return { claimed: nonEmpty(claimed) };
}
