/** What the plan says of one team: what its reconciles wrote, and what a reviewer should know besides. */
import { findCondition } from '../../api/conditions.js';
import { Annotation, Label, QUOTA_NAME } from '../../api/names.js';
import { keysAbove, type ResourceList, sumOf } from '../../api/resource-list.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { isOwnedBy } from '../../apply/actions.js';
import type { Reader } from '../../apply/reader.js';
import type { Readiness } from '../../apply/status.js';
import { countUse } from '../../controllers/teamspace/observe-budget.js';
import { fitTo } from '../../controllers/webapp/fit.js';
import { byNamespace, byParent, TEAMS } from '../../informers/watches.js';
import { NAMESPACE, RESOURCE_QUOTA, ROLE_BINDING, type RoleBinding } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { identityOf, isKind } from '../../kube/kinds.js';
import { describeObject, isDeleting } from '../../kube/objects.js';
import { attempt } from '../../kube/read.js';
import type { Outcome, Simulation } from '../../simulate/simulation.js';
import { oldestFirst, overBudget } from '../../team/budget/allocate.js';
import { targetNamespace } from '../../team/model/spec.js';
import { ownershipOf } from '../../team/namespace/ownership.js';
import { isCountedFromPods } from '../../team/quota/count.js';
import { DEFAULTS_CONFLICT } from '../../team/quota/limit-range.js';
import { overQuota } from '../../team/quota/usage.js';
import { entry, sameJson } from '../../util/json.js';
import { accessChanges, changeOf, changesOf, noteOutsideBindings } from './changes.js';
import { nodeAccessWarnings, podSecurityWarnings } from './pod-security.js';
import { type Context, itemOf, noteReadiness, orUnknown, type PlanItem, type Subject, warn } from './report.js';
import { noteViolations, violationsOfChanges, violationsOfRules } from './rules.js';

export type Team = Subject<TeamSpace>;

export interface TeamResult {
  item: PlanItem;
  /** As it would be. Unset if it would have no namespace. */
  team?: TeamSpace;
  used?: ResourceList;
  /** Whether something changes that the team's WebApps are made from. */
  affectsApps?: boolean;
}

/** For a namespace that awaits consent, the plan shows what consent would bring. It gives what each such team reports without. */
export async function giveConsent(teams: readonly Team[], simulation: Simulation): Promise<Map<string, Readiness>> {
  const { client, reader } = simulation;
  const conflicts = new Map<string, Readiness>();
  for (const { object: team } of teams) {
    const { readiness } = simulation.outcomeOf(team);
    if (readiness?.reason !== 'NamespaceConflict') continue;
    const namespace = await client.get(NAMESPACE, targetNamespace(team));
    if (!namespace || namespace.metadata.annotations?.[Annotation.adopt]) continue;
    const ownership = ownershipOf(team, namespace, competitorsOf(team, reader));
    if (ownership.ours || ownership.holder) continue;
    conflicts.set(team.metadata.name, readiness);
    const annotations = { ...namespace.metadata.annotations, [Annotation.adopt]: team.metadata.name };
    await client.replace(NAMESPACE, { ...namespace, metadata: { ...namespace.metadata, annotations } });
    simulation.enqueue(team);
  }
  await simulation.settle();
  return conflicts;
}

function competitorsOf(team: TeamSpace, reader: Reader): TeamSpace[] {
  const requesters = reader.cachedByIndex(TEAMS, byNamespace(targetNamespace(team)));
  return requesters.filter(({ metadata }) => metadata.name !== team.metadata.name);
}

export async function teamResult(subject: Team, context: Context, conflict?: Readiness): Promise<TeamResult> {
  const [{ object: before }, { simulation, cluster }] = [subject, context];
  const [item, outcome, name] = [itemOf(subject), simulation.outcomeOf(before), targetNamespace(before)];
  const { readiness, plan, writes } = outcome;
  if (isDeleting(before)) return { item };
  const team = simulation.reader.cached(TEAMS, before.metadata.name);
  if (!team) {
    const expired = `It has expired, so the worker deletes it, and ${namespaceFate(outcome)}.`;
    warn(item, expired);
    return { item: { ...item, changes: [changeOf(before, undefined) ?? []].flat(), notes: [...item.notes, expired] } };
  }
  noteBudget(item, team, simulation.reader);
  noteReadiness(item, conflict ?? readiness);
  if (conflict) {
    item.notes.push('The changes in the namespace are those that consent would bring.');
    if (readiness?.error) noteReadiness(item, readiness);
    else if (plan.notReady)
      item.notes.push(`With consent it would report ${plan.notReady.reason}: ${plan.notReady.message}`);
  }
  item.notes.push(
    ...[findCondition(team.status, DEFAULTS_CONFLICT)?.message ?? []].flat(),
    ...(plan.resolved?.overlays.inForce ?? []).map(({ description }) => `${description}.`),
    // The worker names a competing team only once that one has the namespace. Before that, its advice to adopt would mislead.
    ...competitorsOf(team, simulation.reader)
      .slice(0, 1)
      .map((other) => `${describeObject(other)} asks for namespace ${name} too. Only one can have it.`),
  );
  // Without its live objects, all that the team has would read as new.
  if (item.unknown) return { item };

  const namespace = await simulation.client.get(NAMESPACE, name);
  const write = writes.get(identityOf(NAMESPACE, { name }));
  const existing = write ? write.before : namespace;
  if (existing) noteExpiry(item, before, outcome);
  const changes = changesOf(outcome, (was, is) =>
    isKind(was, NAMESPACE)
      ? !before.status?.namespaceUID && !isOwnedBy(was, before)
      : !was.metadata.labels?.[Label.team] && is.metadata.labels?.[Label.team] !== undefined,
  );
  item.changes.push(...changes);
  item.access = accessChanges(changes);
  if (existing && item.access.length > 0) {
    const bindings = await listBindings(item, simulation.client, name);
    item.access = accessChanges(changes, bindings);
    noteOutsideBindings(item, changes, bindings, team.status?.removals);
  }
  if (!plan.origin || !namespace) return { item };
  const running = existing ? await violationsOfRules(item, existing, namespace, context) : [];
  noteViolations(item, [...violationsOfChanges(changes, existing, namespace), ...running]);
  if (!existing) return { item, team };
  const used = await noteUse(item, name, simulation.client);
  const change = { namespace: name, before: existing.metadata.labels ?? {}, after: namespace.metadata.labels ?? {} };
  for (const check of [podSecurityWarnings, ...(context.policies ? [nodeAccessWarnings] : [])])
    for (const warning of await check(cluster, change)) warn(item, warning);
  const [was, is] = [fitTo({ team: before, namespace: existing }, undefined), fitTo({ team, namespace }, undefined)];
  return { item, team, used, affectsApps: !sameJson(was, is) };
}

function namespaceFate({ plan }: Outcome): string {
  const { policy = 'Retain', grace } = plan.resolved?.protection ?? {};
  return `its namespace falls under ${policy}${grace ? `, after ${grace}` : ''}`;
}

/** No later plan comes between an expiry and the deletion. One that is put off, or was there already, is no news. */
function noteExpiry(item: PlanItem, { status }: TeamSpace, outcome: Outcome): void {
  const { expiry, protection } = outcome.plan.resolved ?? {};
  const at = expiry?.at;
  if (!at) return;
  const sooner = !status?.expiresAt || Date.parse(at) < Date.parse(status.expiresAt);
  if (!sooner && (protection?.policy !== 'Delete' || status.deletionPolicy === 'Delete')) return;
  item.deletesAt = at;
  warn(item, `The worker deletes it at ${at}, and ${namespaceFate(outcome)}.`);
}

async function noteUse(item: PlanItem, namespace: string, client: KubeClient): Promise<ResourceList> {
  const quota = await client.get(RESOURCE_QUOTA, QUOTA_NAME, namespace);
  const [hard, counted] = [quota?.spec?.hard, quota?.status?.used];
  const fresh = Object.keys(hard ?? {}).filter((key) => entry(counted, key) === undefined);
  const read = await attempt(countUse(client, namespace, fresh.filter(isCountedFromPods)));
  const used = { ...counted, ...orUnknown(item, `the pods in ${namespace}`, read) };
  const missing = fresh.filter((key) => entry(used, key) === undefined);
  if (read.state !== 'unknown' && missing.length > 0)
    item.notes.push(`Use of ${missing.join(', ')} is not known: Kubernetes counts it only once the quota has it.`);
  item.overQuota.unshift(...overQuota(hard, used));
  return used;
}

/** It resumes the teams in the simulation, so it comes last. */
export async function warnOfSuspendedDrift(results: readonly TeamResult[], simulation: Simulation): Promise<void> {
  const suspended = results.flatMap(({ item, team }) => (team?.spec?.suspend ? { item, team } : []));
  for (const { team } of suspended) await simulation.put({ ...team, spec: { ...team.spec, suspend: false } });
  await simulation.settle();
  for (const { item, team } of suspended) {
    const changes = changesOf(simulation.outcomeOf(team)).map(({ action, kind, name }) => `${action} ${kind} ${name}`);
    if (changes.length > 0) warn(item, `It is suspended, and not as declared. Resuming would ${changes.join(', ')}.`);
  }
}

export async function listBindings(item: PlanItem, client: KubeClient, namespace: string): Promise<RoleBinding[]> {
  const read = await attempt(client.list(ROLE_BINDING, { namespace }));
  return orUnknown(item, `the RoleBindings in ${namespace}`, read) ?? [];
}

/** Nothing shrinks, so those that no longer fit are the youngest. */
function noteBudget(item: PlanItem, parent: TeamSpace, reader: Reader): void {
  const { budget } = parent.status ?? {};
  if (!budget || overBudget(budget).length === 0) return;
  const family = [...reader.cachedByIndex(TEAMS, byParent(parent.metadata.name)), parent];
  const teams = new Map(family.map((team) => [targetNamespace(team), team]));
  const members = Object.entries(budget.namespaces ?? {}).map(([namespace, { charged }]) => ({
    team: teams.get(namespace),
    name: teams.get(namespace)?.metadata.name ?? namespace,
    charged,
  }));
  let total: ResourceList = {};
  const beyond = members.sort(oldestFirst).filter(({ charged }) => {
    const next = sumOf([total, charged]);
    if (keysAbove(next, budget.hard).length > 0) return true;
    total = next;
    return false;
  });
  item.overQuota.push(...overBudget(budget).map((excess) => `budget ${excess}`));
  const effect = 'They keep what they have, and nothing is raised on those keys until the sum fits.';
  item.notes.push(`These would no longer fit in the budget: ${beyond.map(({ name }) => name).join(', ')}. ${effect}`);
}
