/** What the worker would do for one team. */
import { Annotation, Label, QUOTA_NAME } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Action, actionsOf } from '../../apply/actions.js';
import { unreadable } from '../../apply/status.js';
import type { View } from '../../apply/view.js';
import { TEAM_NAMESPACE } from '../../controllers/teamspace/children.js';
import { defaultsConflict } from '../../controllers/teamspace/conclude.js';
import { describeGrant } from '../../controllers/teamspace/conclude-grants.js';
import type { TeamSetup } from '../../controllers/teamspace/declaration.js';
import { targetNamespace } from '../../controllers/teamspace/ownership.js';
import { planTeam, type TeamPlan } from '../../controllers/teamspace/plan.js';
import { countUse, isCountedFromPods } from '../../controllers/teamspace/pod-use.js';
import { overQuota } from '../../controllers/teamspace/usage.js';
import { byNamespace, NAMESPACES, TEAMS } from '../../controllers/teamspace/watches.js';
import { teamDefaults } from '../../controllers/webapp/fit.js';
import { NAMESPACE, type Namespace, RESOURCE_QUOTA, type ResourceQuota, ROLE_BINDING } from '../../kube/builtin.js';
import { identityOf, isKind } from '../../kube/kinds.js';
import { describeObject, isDeleting, type KubeObject, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { entry, sameJson } from '../../support/json.js';
import { observeAsReader } from '../verify/observe.js';
import { accessChanges, changeOf, type ObjectMap, objectMap, play } from './changes.js';
import { noteOutsideBindings } from './kept-access.js';
import { OverlayView } from './overlay.js';
import { nodeAccessWarnings, podSecurityWarnings } from './pod-security.js';
import { BEING_DELETED, type Proposal, reachedThrough, UNASSIGNED } from './proposal.js';
import { itemOf, noteObstacle, type PlanItem, warn } from './report.js';

export interface TeamContext {
  view: OverlayView;
  setup: TeamSetup;
  /** Whether the installation has the admission policies. */
  policies: boolean;
  now: number;
}

export interface TeamForecast {
  item: PlanItem;
  /** The team and its namespace as they would be, if it would have one. */
  teamNamespace?: {
    team: Stored<TeamSpace>;
    namespace: Stored<Namespace>;
    /** Whether something changes that the team's WebApps are made from. */
    affectsApps: boolean;
  };
}

export async function forecastTeam(proposal: Proposal<TeamSpace>, context: TeamContext): Promise<TeamForecast> {
  const { object: team, change, through, notes, overBudget = [] } = proposal;
  const { view, setup, now } = context;
  const item: PlanItem = {
    ...itemOf(team, change, through),
    notes: [...notes],
    overQuota: overBudget.map((excess) => `budget ${excess}`),
  };
  if (isDeleting(team)) return { item: { ...item, notes: [BEING_DELETED] } };

  let observation = await observeAsReader(team, view, setup, { now });
  let plan = planTeam(observation, { resync: false, now });
  noteObstacle(item, plan.obstacle);
  const unconsented = observation.target && ifPresent(observation.target);
  if (
    plan.obstacle?.reason === 'NamespaceConflict' &&
    unconsented?.ownership.ours === false &&
    !unconsented.ownership.holder &&
    !unconsented.namespace.metadata.annotations?.[Annotation.adopt]
  ) {
    observation = await observeAsReader(team, withConsent(view, unconsented.namespace, team), setup, { now });
    plan = planTeam(observation, { resync: false, now });
    item.notes.push('The changes in the namespace are those that consent would bring.');
    if (plan.obstacle?.error) noteObstacle(item, plan.obstacle);
    else if (plan.obstacle)
      item.notes.push(`With consent it would report ${plan.obstacle.reason}: ${plan.obstacle.message}`);
  }
  item.notes.push(...defaultsConflict(observation, plan).map(({ message }) => message));
  item.notes.push(...plan.resolution.grants.map((grant) => `${describeGrant(grant)}.`));
  if (plan.resolution.expiry?.due) {
    item.changes = [changeOf(team, undefined, ['spec']) ?? []].flat();
    const expired = `It has expired, so the worker deletes it, and ${namespaceFate(plan)}.`;
    item.notes.push(expired);
    warn(item, expired);
    return { item };
  }
  if (observation.target?.state === 'present') noteExpiry(item, team, plan);
  await noteCompetingTeams(item, team, view);
  if (plan.obstacle?.state === 'paused' && team.spec && plan.origin) {
    const resumed = await forecastTeam(
      reachedThrough({ ...team, spec: { ...team.spec, suspend: false } }, ''),
      context,
    );
    const differing = resumed.item.changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`);
    if (differing.length > 0)
      warn(item, `It is suspended, and not as declared. Resuming would ${differing.join(', ')}.`);
  }

  const target = observation.target && ifPresent(observation.target);
  const extras = [...observation.extras.objects.values()];
  const live = objectMap([
    ...(target ? [target.namespace] : []),
    ...observation.children,
    ...extras.flatMap(({ live }) => ifPresent(live) ?? []),
  ]);
  if (target) await findUnlabelled(actionsOf(plan), live, context, item);
  // Without its live objects, all that the team has would read as new.
  if (item.unknown) return { item };
  const adopting = target?.ownership.ours === true && target.ownership.by !== 'uid' && !team.status?.namespaceUID;
  const isAdopted = ({ kind, metadata }: KubeObject): boolean =>
    kind === NAMESPACE.kind ? adopting : metadata.labels?.[Label.team] === undefined;
  const kinds = [
    TEAM_NAMESPACE,
    ...observation.kinds,
    ...(plan.objects?.flatMap(({ pair }) => pair?.kind ?? []) ?? []),
    ...extras.map(({ kind }) => kind),
  ];
  const name = targetNamespace(team);
  let { changes, after } = play(actionsOf(plan), live, kinds, isAdopted);
  item.access = accessChanges(changes);
  if (target && (item.access.length > 0 || plan.removals?.length)) {
    const outsideBindings = await attempt(view.client.list(ROLE_BINDING, { namespace: name }));
    if (outsideBindings.state === 'unknown')
      noteObstacle(item, unreadable(`the RoleBindings in ${name}`, outsideBindings.error));
    const bindings = ifPresent(outsideBindings) ?? [];
    // The worker reads these in its next reconcile, and then takes former members out of them.
    const whole = planTeam({ ...observation, outsideBindings }, { resync: false, now });
    const isTakenOver = (object: KubeObject): boolean =>
      live.has(identityOf(object, object.metadata)) && isAdopted(object);
    ({ changes, after } = play(actionsOf(whole), new Map([...objectMap(bindings), ...live]), kinds, isTakenOver));
    item.access = accessChanges(changes, bindings);
    const left = [...after.values()].filter((object) => isKind(object, ROLE_BINDING));
    noteOutsideBindings(item, changes, left, whole.removals);
  }
  item.changes.push(...changes);
  const namespace = after.get(identityOf(NAMESPACE, { name }));
  if (!plan.origin || !namespace) return { item };
  const [held, quota] = [live, after].map((objects): ResourceQuota | undefined =>
    objects.get(identityOf(RESOURCE_QUOTA, { name: QUOTA_NAME, namespace: name })),
  );
  const hard = quota?.spec?.hard;
  const used = target ? await useIn(name, held, hard, view, item) : {};
  item.overQuota.unshift(...overQuota(hard, used));

  const { uid = UNASSIGNED, resourceVersion = '0', labels } = namespace.metadata;
  const security = target?.namespace.metadata.labels?.[Label.podSecurity];
  const relabelling = { namespace: name, before: target?.namespace.metadata.labels ?? {}, after: labels ?? {} };
  for (const check of target ? [podSecurityWarnings, ...(context.policies ? [nodeAccessWarnings] : [])] : [])
    for (const warning of await check(view.client, relabelling)) warn(item, warning);
  const applied = plan.resolution.settings ?? team.status?.applied;
  const next = { ...team, status: { ...team.status, namespaceUID: uid, hard, used, applied } };
  const sameDefaults = sameJson(teamDefaults(team)?.default, teamDefaults(next)?.default);
  return {
    item,
    teamNamespace: {
      team: next,
      namespace: { ...namespace, metadata: { ...namespace.metadata, uid, resourceVersion } },
      affectsApps:
        target !== undefined &&
        (security !== labels?.[Label.podSecurity] || held?.spec?.hard?.pods !== hard?.pods || !sameDefaults),
    },
  };
}

function namespaceFate({ protection }: TeamPlan): string {
  const { policy = 'Retain', grace } = protection ?? {};
  return `its namespace falls under ${policy}${grace ? `, after ${grace}` : ''}`;
}

/** No later plan comes between an expiry and the deletion. One that is put off, or was there already, is no news. */
function noteExpiry(item: PlanItem, { status }: TeamSpace, plan: TeamPlan): void {
  const at = plan.resolution.expiry?.at;
  if (!at) return;
  const sooner = !status?.expiresAt || Date.parse(at) < Date.parse(status.expiresAt);
  if (!sooner && (plan.protection?.policy !== 'Delete' || status.deletionPolicy === 'Delete')) return;
  item.deletesAt = at;
  warn(item, `The worker deletes it at ${at}, and ${namespaceFate(plan)}.`);
}

function withConsent(view: OverlayView, namespace: Stored<Namespace>, team: TeamSpace): View {
  const annotations = { ...namespace.metadata.annotations, [Annotation.adopt]: team.metadata.name };
  view.assume(NAMESPACES, { ...namespace, metadata: { ...namespace.metadata, annotations } });
  return view;
}

/** The worker names a competing team only once that one has the namespace. Before that, its advice to adopt would mislead. */
async function noteCompetingTeams(item: PlanItem, team: TeamSpace, view: View): Promise<void> {
  const name = targetNamespace(team);
  const requesters = ifPresent(await view.byIndex(TEAMS, byNamespace(name))) ?? [];
  const competitor = requesters.find(({ metadata }) => metadata.name !== team.metadata.name);
  if (competitor)
    item.notes.push(`${describeObject(competitor)} asks for namespace ${name} too. Only one can have it.`);
}

/** An object that has our name but not our label is taken over, and not created. */
async function findUnlabelled(
  actions: readonly Action<unknown>[],
  live: ObjectMap,
  { view, setup }: TeamContext,
  item: PlanItem,
): Promise<void> {
  for (const action of actions) {
    if (action.type !== 'apply' || live.has(identityOf(action.kind, action.object.metadata))) continue;
    const [, watch] = [...setup.children].find(([kind]) => isKind(action.kind, kind)) ?? [];
    const read = watch && (await view.get(watch, action.object.metadata.name, action.object.metadata.namespace));
    if (read?.state === 'present') live.set(identityOf(read.value, read.value.metadata), read.value);
    else if (read?.state === 'unknown') noteObstacle(item, unreadable(describeObject(action.object), read.error));
  }
}

async function useIn(
  namespace: string,
  held: ResourceQuota | undefined,
  hard: Record<string, string> | undefined,
  view: View,
  item: PlanItem,
): Promise<Record<string, string>> {
  const counted = held?.status?.used;
  const fresh = Object.keys(hard ?? {}).filter((key) => entry(counted, key) === undefined);
  const read = await attempt(countUse(view.client, namespace, fresh.filter(isCountedFromPods)));
  const used = { ...counted, ...ifPresent(read) };
  const missing = fresh.filter((key) => entry(used, key) === undefined);
  if (read.state === 'unknown') noteObstacle(item, unreadable(`the pods in ${namespace}`, read.error));
  else if (missing.length > 0)
    item.notes.push(`Use of ${missing.join(', ')} is not known: Kubernetes counts it only once the quota has it.`);
  return used;
}
