/** Compares a team's live objects with what the worker's own plan wants. */
import { installedOptions, unusableCrd } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import { DEFAULT_OPTIONS, type InstallOptions } from '../../api/installation.js';
import { DEFAULT_OBJECT_KINDS, nameOfKind } from '../../api/object-kinds.js';
import { keysAbove, type ResourceList } from '../../api/resource-list.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import type { Pair } from '../../apply/diff.js';
import { Reader } from '../../apply/reader.js';
import { observe, teamSetup } from '../../controllers/teamspace/observe.js';
import { withServedKinds } from '../../informers/objects.js';
import { CRD, type ResourceQuota, type RoleBinding, SECRET } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { hasStatus } from '../../kube/errors.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { allocate } from '../../team/budget/allocate.js';
import { TEAM_QUOTA } from '../../team/model/children.js';
import { allMembers } from '../../team/model/members.js';
import { allObjects, targetNamespace } from '../../team/model/spec.js';
import type { ObservedNamespace } from '../../team/namespace/ownership.js';
import { ownsMetadata } from '../../team/namespace/writes.js';
import type { Observed } from '../../team/observed.js';
import { planTeam } from '../../team/plan.js';
import { isUnscoped, laggingKeys, overQuota } from '../../team/quota/usage.js';
import { readClock } from '../../util/clock.js';
import { entry } from '../../util/json.js';
import { type Check, fail, type Look, pass, type Question, unknown, unread } from './check.js';
import { checkName, leftToDo, matchCheck, ownerChecks, specCheck } from './common.js';

export async function lookAtTeam(client: KubeClient, { target, uid }: Question): Promise<Look> {
  const [read, crd] = await Promise.all([
    attempt(client.get(TEAMSPACE, target.name)),
    attempt(client.get(CRD, crdName(TEAMSPACE))),
  ]);
  const team = ifPresent(read);
  const error = crd.state === 'unknown' ? undefined : unusableCrd(TEAMSPACE, ifPresent(crd));
  if (error) return { checks: [unknown('crd', `${error}. Run "teamspace doctor"`)], objects: [] };
  const look: Look = { checks: ownerChecks(read, uid), objects: team ? [team] : [] };
  if (!team || isDeleting(team)) return look;

  const options = crd.state === 'present' ? installedOptions(crd.value) : optionsShownBy(team);
  const served = await attempt(withServedKinds(client, options));
  if (served.state !== 'present')
    return { ...look, checks: [...look.checks, unread('kinds', served.state === 'unknown' && served.error)] };
  const context = { resync: false, inspects: 'cluster' as const, ...readClock(client.transport.serverNow) };
  const observation = await observe(team, new Reader(client), teamSetup(served.value), context);
  // One who may not list volumes goes by the status, which says if there were any.
  const { hasVolumes } = observation;
  if (hasVolumes?.state === 'unknown' && hasStatus(hasVolumes.error, 403)) observation.hasVolumes = undefined;
  const plan = planTeam(observation, context);
  const { expiry } = plan.resolved;
  look.checks.push(expiry?.due ? fail('spec', `it expired at ${expiry.at}`) : specCheck(plan.notReady));

  const teamClass = ifPresent(observation.teamClass);
  if (teamClass) look.objects.push(teamClass as Stored);
  const found = ifPresent(observation.target);
  const children = plan.compared?.children ?? [];
  const declared = plan.objects?.flatMap(({ pair }) => pair ?? []) ?? [];
  const paired = [...children, ...declared].flatMap(({ live }) => live ?? []);
  if (found?.ownership.ours) look.objects.push(found.namespace, ...new Set([...observation.children, ...paired]));
  if (!plan.compared) return look;
  look.checks.push(namespaceCheck(team, plan.compared.namespace, found));
  if (found)
    look.checks.push(...childChecks(children, observation.childrenError), ...declared.map((pair) => matchCheck(pair)));
  look.checks.push(...budgetCheck(observation));
  look.checks.push(...plan.resolved.overlays.inForce.map(({ source, description }) => pass(source, description)));
  look.checks.push(...leftToDo(plan, look.checks));
  return { ...look, whole: true };
}

/** For a reader who may not see the CRD. Its limits are then taken to allow what the worker has applied before. */
function optionsShownBy({ status }: TeamSpace): InstallOptions {
  const bindings = allObjects(status?.applied ?? {}) as Partial<RoleBinding>[];
  const roles = [
    ...allMembers(status?.applied ?? {}).map(({ role }) => role),
    ...bindings.flatMap(({ roleRef }) => roleRef?.name ?? []),
  ];
  const written = status?.inventory ?? [];
  return {
    ...DEFAULT_OPTIONS,
    maxPods: Math.max(DEFAULT_OPTIONS.maxPods, status?.applied?.pods ?? 0),
    roles: [...new Set([...DEFAULT_OPTIONS.roles, ...roles])],
    objectKinds: [...DEFAULT_OBJECT_KINDS, ...written.filter(({ kind }) => kind !== SECRET.kind).map(nameOfKind)],
    copySecrets: written.some(({ kind }) => kind === SECRET.kind),
  };
}

function namespaceCheck(team: TeamSpace, pair: Pair, found: ObservedNamespace | undefined): Check {
  const name = `namespace/${targetNamespace(team)}`;
  if (!found) return fail(name, 'it does not exist');
  const { namespace, ownership } = found;
  if (!ownership.ours || ownership.by !== 'uid') return fail(name, 'the worker has not tied it to this TeamSpace yet');
  const recorded = team.status?.namespaceUID;
  if (recorded !== namespace.metadata.uid)
    return fail(name, `its UID is ${namespace.metadata.uid}, and the status names ${recorded ?? 'none'}`);
  return matchCheck(pair, ownsMetadata(namespace, team));
}

function childChecks(pairs: readonly Pair[], error: unknown): Check[] {
  const quota = pairs.find(({ kind }) => kind === TEAM_QUOTA)?.live;
  return [
    // What was not found may be among what could not be read.
    ...pairs.map((pair) =>
      error && pair.desired && !pair.live ? unread(checkName(pair.desired), error) : matchCheck(pair),
    ),
    ...(error ? [unread('leftovers', error)] : []),
    ...(quota ? [enforcementCheck(quota)] : []),
  ];
}

/** From the live quotas. A budget that was lowered below them is the one way in which their sum can be above it. */
function budgetCheck({ team, family, budgetMembers }: Observed): Check[] {
  const [hard, found] = [family?.budget, ifPresent(budgetMembers)];
  if (!hard || !found) return [];
  const members = found.map(({ share, ...member }) => ({ ...member, seen: true }));
  const { allocated } = allocate(team.metadata.name, hard, members, team.status?.budget);
  return keysAbove(allocated, hard).length > 0
    ? [fail('budget', `more is charged than the budget has: ${ratios(allocated, hard)}`)]
    : [pass('budget', `${found.length} namespaces are charged ${ratios(allocated, hard)}`)];
}

function ratios(used: ResourceList | undefined, hard: ResourceList): string {
  const each = Object.entries(hard).map(([key, most]) => `${key} ${used?.[key]}/${most}`);
  return each.join(', ');
}

/** Admission goes by the quota's status, which the controller manager writes some time after the spec. */
export function enforcementCheck(quota: ResourceQuota): Check {
  const { spec, status } = quota;
  const name = 'quota-enforced';
  if (!isUnscoped(quota)) return fail(name, 'the quota has scopes, which exempt some pods');
  const { hard = {} } = spec ?? {};
  const lagging = laggingKeys(quota);
  if (lagging.length > 0) {
    const next = 'If this lasts, check that the controller manager runs';
    return fail(name, `Kubernetes has not taken up the limit on ${lagging.join(', ')} yet. ${next}`);
  }
  const uncounted = Object.keys(hard).filter((key) => entry(status?.used, key) === undefined);
  if (uncounted.length > 0) {
    const next = 'Correct the key, or install the kind that it names. A new kind is counted within a minute';
    return fail(name, `Kubernetes does not count ${uncounted.join(', ')}, so that limits nothing. ${next}`);
  }
  const use = ratios(status?.used, hard);
  const over = overQuota(hard, status?.used);
  return pass(name, over.length > 0 ? `${use}. Above the quota, so no more is admitted: ${over.join(', ')}` : use);
}
