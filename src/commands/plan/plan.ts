/** What applying the input would change: it is applied to a simulation, and this says which objects the report covers. */
import { keysAbove } from '../../api/resource-list.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { WEBAPP } from '../../api/webapp.js';
import { withServedKinds } from '../../informers/objects.js';
import { TEAMS } from '../../informers/watches.js';
import { refuse } from '../../input/errors.js';
import { accept, type Loaded, type Progress } from '../../input/input.js';
import { kindsWithRules } from '../../inspect/violations.js';
import { requireInstalled } from '../../installation/advice.js';
import { type KubeClient, type Selector, serverTime } from '../../kube/client.js';
import { isKind, type Kind } from '../../kube/kinds.js';
import { describeObject, isDeleting } from '../../kube/objects.js';
import { CONCURRENCY, Simulation } from '../../simulate/simulation.js';
import { AWAITING_BUDGET } from '../../team/budget/share.js';
import { claimOf } from '../../team/model/claim.js';
import { targetNamespace } from '../../team/model/spec.js';
import { mapConcurrently, memoize } from '../../util/async.js';
import { Exit } from '../../util/errors.js';
import { uniqueBy } from '../../util/json.js';
import { appItems } from './app.js';
import { changeOf } from './changes.js';
import { propose } from './proposal.js';
import { deletionItem, missing, simulateDeletions } from './prune.js';
import { itemOf, keyIn, type PlanItem, type PlanReport, reportOf, type Subject, subjectsOf } from './report.js';
import { giveConsent, type Team, teamResult, warnOfSuspendedDrift } from './team.js';

interface Options {
  client: KubeClient;
  /** The worker's. */
  namespace: string;
  progress: Progress;
  /** Set if the teams and classes that these labels select are deleted when they are missing from the input. Claims need labels. */
  prune?: Selector;
}

/** It throws if the input would be refused, or if the cluster cannot say what it holds of the input's objects. */
export async function planInput(loaded: Loaded, { client, namespace, progress, prune }: Options): Promise<PlanReport> {
  progress('reading the cluster');
  const needed = new Set(loaded.candidates.map(({ definition }) => definition));
  const installed = await requireInstalled(client, needed, namespace, Exit.unknown).catch((error: unknown) => {
    refuse(loaded.errors);
    throw error;
  });
  const manifests = accept(loaded, installed, client.transport.credentials.defaultNamespace);
  const options = await withServedKinds(client, installed);
  const input = await propose(manifests, client, options);
  const simulation = new Simulation(options, { source: client, now: () => serverTime(client), progress });
  const served = memoize(kindsWithRules);
  const context = { simulation, cluster: client, policies: options.policies, kindsWithRules: () => served(client) };

  const rest = input.filter(({ object }) => !isKind(object, WEBAPP));
  const stored = prune || rest.length > 0 ? [...(await simulation.loadAllBut(WEBAPP)).store(TEAMS).all()] : [];
  const gone = prune ? await missing(input, prune, client) : [];
  for (const { object } of rest) await simulation.put(object);
  const deleted = await simulateDeletions(gone, simulation);

  const left = new Set(deleted.map(({ object }) => object.metadata.name));
  const staying = stored.filter((team) => !isDeleting(team) && !left.has(team.metadata.name));
  const teams = teamsReached(rest, gone, staying, simulation);
  const claims = uniqueBy([...subjectsOf(input, TEAMSPACE_CLAIM), ...(await claimsOf(teams, simulation))], keyIn);
  for (const { object } of [...teams, ...claims]) simulation.enqueue(object);
  await simulation.settle();
  const entries = [...teams, ...claimedTeams(claims, stored, simulation)];
  // Of two entries for one team, the later counts.
  const covered = [...new Map(entries.map((one) => [keyIn(one), one])).values()];
  const conflicts = await giveConsent(covered, simulation);
  covered.push(...reachedByBudgets(covered, simulation));

  const results = await mapConcurrently(covered, CONCURRENCY, (team, index) => {
    progress(`${index} of ${covered.length} teams planned`);
    return teamResult(team, context, conflicts.get(keyIn(team)));
  });
  const plainItem = (subject: Subject): PlanItem => itemOf(subject, simulation.outcomeOf(subject.object).readiness);
  const classes = subjectsOf(input, TEAMSPACE_CLASS);
  const items = [
    ...[...classes, ...gone.filter(({ object }) => !isKind(object, TEAMSPACE))].map(plainItem),
    ...(await mapConcurrently(deleted, CONCURRENCY, (team) => deletionItem(team, context))),
    ...[...claims, ...rest.filter(isForOneTeam)]
      .map(plainItem)
      .filter(({ through, stalled, unknown }) => !through || stalled || unknown),
    ...results.map(({ item }) => item),
    ...(await appItems(subjectsOf(input, WEBAPP), results, context)),
  ];
  await warnOfSuspendedDrift(results, simulation);
  return reportOf(items);
}

/** Any further kind: it has no objects of its own, and its effects show on a team. */
function isForOneTeam({ object }: Subject): boolean {
  return ![TEAMSPACE, TEAMSPACE_CLASS, TEAMSPACE_CLAIM, WEBAPP].some((kind) => isKind(object, kind));
}

/** The teams of the input, and the stored ones that something in it, or missing from it, has a say in. */
function teamsReached(
  input: readonly Subject[],
  gone: readonly Subject[],
  staying: readonly TeamSpace[],
  simulation: Simulation,
): Team[] {
  const byName = (kind: Kind): Map<string | undefined, string> =>
    new Map(subjectsOf([...input, ...gone], kind).map(({ object }) => [object.metadata.name, describeObject(object)]));
  const [classes, parents] = [byName(TEAMSPACE_CLASS), byName(TEAMSPACE)];
  const classed = new Map(staying.map(({ metadata, spec }) => [metadata.name, classes.get(spec?.className)]));
  const named = new Map(
    input
      .filter(isForOneTeam)
      .flatMap(({ object }) => simulation.teamsConcerned(object).map((name) => [name, describeObject(object)])),
  );
  const reached = staying.flatMap((object) => {
    const [{ name }, parent = ''] = [object.metadata, object.spec?.parent];
    const through = classed.get(name) ?? parents.get(parent) ?? classed.get(parent) ?? named.get(name);
    return through ? { object, through } : [];
  });
  return uniqueBy([...subjectsOf(input, TEAMSPACE), ...reached], keyIn);
}

/** A parent's defaults go into the TeamSpaces of its claims. */
async function claimsOf(teams: readonly Team[], { reader }: Simulation): Promise<Subject[]> {
  const names = new Set(teams.map(({ object }) => claimOf(object)?.parent));
  const parents = teams.filter(({ object }) => names.has(object.metadata.name));
  const found = await mapConcurrently(parents, CONCURRENCY, async ({ object: parent }) =>
    (await reader.client.listIfServed(TEAMSPACE_CLAIM, { namespace: targetNamespace(parent) }))
      .filter(({ status }) => status?.teamSpace)
      .map((object) => ({ object, through: describeObject(parent) })),
  );
  return found.flat();
}

/** The teams of these claims, and of any other that could go on, as one that waited for a place. */
function claimedTeams(claims: readonly Subject[], stored: readonly TeamSpace[], simulation: Simulation): Team[] {
  const byName = new Map(stored.map((team) => [team.metadata.name, team]));
  const woken = simulation.reconciled(TEAMSPACE_CLAIM).filter((claim) => simulation.outcomeOf(claim).writes.size > 0);
  return [...claims.map(({ object }) => object), ...woken].flatMap((claim) => {
    const { plan, writes } = simulation.outcomeOf(claim);
    const [write] = writes.values();
    const object = plan.desired && (byName.get(plan.desired.metadata.name) ?? plan.desired);
    return object ? { object, change: changeOf(write?.before, write?.after), through: describeObject(claim) } : [];
  });
}

/** The teams beyond these that the simulation came to, if the input matters to them. */
function reachedByBudgets(covered: readonly Team[], simulation: Simulation): Team[] {
  const named = new Set(covered.map(({ object }) => object.metadata.name));
  const waiting = covered.filter(({ object }) => simulation.outcomeOf(object).readiness?.reason === AWAITING_BUDGET);
  const awaited = new Set(waiting.map(({ object }) => object.spec?.parent));
  return simulation.reconciled(TEAMSPACE).flatMap((object) => {
    const { name } = object.metadata;
    const { budget, share } = simulation.reader.cached(TEAMS, name)?.status ?? {};
    if (named.has(name) || isDeleting(object)) return [];
    if (share && keysAbove(share.hard, object.status?.share?.hard).length > 0)
      return { object, through: `the budget of TeamSpace ${share.parent}` };
    // A team that joins keeps its quota, so it can take the sum above the budget of a parent that is not in the input.
    const raised = keysAbove(budget?.allocated, object.status?.budget?.allocated);
    const worse = keysAbove(budget?.allocated, budget?.hard).some((key) => raised.includes(key));
    // A parent gives no answer if it cannot be read.
    return worse || awaited.has(name) ? { object, through: 'the shares of its children' } : [];
  });
}
