/** Compares a team's live objects with what the worker's own plan wants. */
import { keysAbove } from '../../api/amounts.js';
import { crdProblem, installedOptions, recordedOptions } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import type { SchemaOptions } from '../../api/installation.js';
import { SYSTEM_NAMESPACE } from '../../api/names.js';
import { DEFAULT_OBJECT_KINDS, nameOfResource, usualPlural } from '../../api/object-kinds.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import type { Pair } from '../../apply/converge.js';
import { View } from '../../apply/view.js';
import { allObjects } from '../../controllers/teamspace/access.js';
import { allocate } from '../../controllers/teamspace/budget.js';
import { TEAM_QUOTA } from '../../controllers/teamspace/children.js';
import { describeGrant } from '../../controllers/teamspace/conclude-grants.js';
import { budgetOf, teamSetup } from '../../controllers/teamspace/declaration.js';
import { allMembers } from '../../controllers/teamspace/members.js';
import { ownsMetadata } from '../../controllers/teamspace/namespace.js';
import { withServedKinds } from '../../controllers/teamspace/objects/kinds.js';
import { type Observation, type ObservedNamespace } from '../../controllers/teamspace/observe.js';
import { targetNamespace } from '../../controllers/teamspace/ownership.js';
import { planTeam } from '../../controllers/teamspace/plan.js';
import { isUnscoped, laggingKeys, overQuota } from '../../controllers/teamspace/usage.js';
import { CRD, type ResourceQuota, type RoleBinding, SECRET } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { groupOf } from '../../kube/kinds.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { readClock } from '../../support/clock.js';
import { entry } from '../../support/json.js';
import { type Check, fail, type Look, pass, type Question, unknown, unread } from './check.js';
import { checkName, leftToDo, matchCheck, ownerChecks, specCheck } from './common.js';
import { observeAsReader } from './observe.js';

export async function lookAtTeam(client: KubeClient, { target, uid }: Question): Promise<Look> {
  const [read, crd] = await Promise.all([
    attempt(client.get(TEAMSPACE, target.name)),
    attempt(client.get(CRD, crdName(TEAMSPACE))),
  ]);
  const team = ifPresent(read);
  const problem = crd.state === 'unknown' ? undefined : crdProblem(TEAMSPACE, ifPresent(crd));
  if (problem) return { checks: [unknown('crd', `${problem}. Run "teamspace doctor"`)], objects: [] };
  const look: Look = { checks: ownerChecks(read, uid), objects: team ? [team] : [] };
  if (!team || isDeleting(team)) return look;

  const options =
    crd.state === 'present'
      ? installedOptions(crd.value, recordedOptions(crd.value).namespace ?? SYSTEM_NAMESPACE)
      : optionsShownBy(team);
  const served = await attempt(withServedKinds(client, options));
  if (served.state !== 'present')
    return { ...look, checks: [...look.checks, unread('kinds', served.state === 'unknown' && served.error)] };
  const context = { resync: false, ...readClock(client.transport.serverNow) };
  const observation = await observeAsReader(team, new View(client), teamSetup(served.value), context);
  const plan = planTeam(observation, context);
  const { expiry } = plan.resolution;
  look.checks.push(expiry?.due ? fail('spec', `it expired at ${expiry.at}`) : specCheck(plan.obstacle));

  const teamClass = observation.teamClass && ifPresent(observation.teamClass);
  if (teamClass) look.objects.push(teamClass as Stored);
  const found = observation.target && ifPresent(observation.target);
  const children = plan.compared?.children ?? [];
  const extras = plan.objects?.flatMap(({ pair }) => pair ?? []) ?? [];
  const live = new Set([...observation.children, ...[...children, ...extras].flatMap((pair) => pair.live ?? [])]);
  if (found?.ownership.ours) look.objects.push(found.namespace, ...live);
  if (!plan.compared) return look;
  look.checks.push(namespaceCheck(team, plan.compared.namespace, found));
  if (found)
    look.checks.push(...childChecks(children, observation.childrenError), ...extras.map((pair) => matchCheck(pair)));
  look.checks.push(...budgetCheck(observation));
  look.checks.push(...plan.resolution.grants.map((grant) => pass(`grant/${grant.name}`, describeGrant(grant))));
  look.checks.push(...leftToDo(plan, look.checks));
  return { ...look, whole: true };
}

/** For a reader who may not see the CRD. Its limits are then taken to allow what the worker has applied before. */
function optionsShownBy({ status }: TeamSpace): SchemaOptions {
  const defaults = installedOptions(undefined, SYSTEM_NAMESPACE);
  const bindings = allObjects(status?.applied ?? {}) as Partial<RoleBinding>[];
  const roles = [
    ...allMembers(status?.applied ?? {}).map(({ role }) => role),
    ...bindings.flatMap(({ roleRef }) => roleRef?.name ?? []),
  ];
  const written = status?.inventory ?? [];
  return {
    ...defaults,
    maxPods: Math.max(defaults.maxPods, status?.applied?.pods ?? 0),
    roles: [...new Set([...defaults.roles, ...roles])],
    objectKinds: [
      ...DEFAULT_OBJECT_KINDS,
      ...written
        .filter(({ kind }) => kind !== SECRET.kind)
        .map((type) => nameOfResource({ plural: usualPlural(type.kind), group: groupOf(type) })),
    ],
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
function budgetCheck(observation: Observation): Check[] {
  const { team, accounts } = observation;
  const [hard, found] = [budgetOf(observation), accounts && ifPresent(accounts)];
  if (!hard || !found) return [];
  const { allocated } = allocate(
    team.metadata.name,
    hard,
    found.map(({ share, ...account }) => ({ ...account, seen: true })),
    team.status?.budget,
  );
  const evidence = Object.keys(hard)
    .map((key) => `${key} ${allocated?.[key]}/${hard[key]}`)
    .join(', ');
  return [
    keysAbove(allocated, hard).length > 0
      ? fail('budget', `more is charged than the budget has: ${evidence}`)
      : pass('budget', `${found.length} namespaces are charged ${evidence}`),
  ];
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
  const use = Object.keys(hard)
    .map((key) => `${key} ${entry(status?.used, key) ?? '?'}/${hard[key]}`)
    .join(', ');
  const over = overQuota(hard, status?.used);
  return pass(name, over.length > 0 ? `${use}. Above the quota, so no more is admitted: ${over.join(', ')}` : use);
}
