/** What the plan says of WebApps. They are simulated once their teams have settled, since no team depends on one. */
import { crdName } from '../../api/definition.js';
import { WEBAPP, type WebApp } from '../../api/webapp.js';
import { isOwnedBy } from '../../apply/actions.js';
import { podQuotaOf } from '../../controllers/webapp/fit.js';
import { readTeamNamespace } from '../../informers/teams.js';
import { NAMESPACES } from '../../informers/watches.js';
import { WEBAPPS } from '../../informers/webapps.js';
import { CRD, DEPLOYMENT, type Deployment } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { isReal } from '../../simulate/memory.js';
import { CONCURRENCY, FEW, type Simulation } from '../../simulate/simulation.js';
import { overQuota } from '../../team/quota/usage.js';
import { mapConcurrently } from '../../util/async.js';
import { uniqueBy } from '../../util/json.js';
import { changesOf } from './changes.js';
import { type Context, itemOf, keyIn, noteReadiness, orUnknown, type PlanItem, type Subject, title } from './report.js';
import { noteViolations, violationsOfChanges } from './rules.js';
import type { TeamResult } from './team.js';

export async function appItems(given: Subject<WebApp>[], teams: TeamResult[], context: Context): Promise<PlanItem[]> {
  const { simulation } = context;
  const apps = uniqueBy([...given, ...(await appsOf(teams, context))], keyIn);
  if (apps.length > FEW) await simulation.load([WEBAPPS]);
  for (const { object } of given) await simulation.put(object);
  for (const { object } of apps) simulation.enqueue(object);
  await simulation.settle();
  const items = await mapConcurrently(apps, CONCURRENCY, (app) => appItem(app, simulation));

  // The apps of one namespace share its quota.
  const added = new Map<string | undefined, number>();
  for (const item of items) added.set(item.namespace, (added.get(item.namespace) ?? 0) + podsAdded(item));
  const used = new Map(teams.map(({ team, used }) => [team?.status?.namespace, used]));
  await mapConcurrently(items, CONCURRENCY, async (item) => {
    if (podsAdded(item) <= 0) return;
    const { namespace = '' } = item;
    const { team } = ifPresent(await readTeamNamespace(namespace, simulation.reader)) ?? {};
    const [status, most] = [team?.status, team && podQuotaOf(team)];
    const total = Number((used.get(namespace) ?? status?.used)?.pods ?? 0) + (added.get(namespace) ?? 0);
    if (most !== undefined) item.overQuota = overQuota({ pods: String(most) }, { pods: String(total) });
  });
  return items.filter(({ through, changes, unknown }) => !through || changes.length > 0 || unknown);
}

/** A team's Pod Security level, pod quota and default limits go into its apps' Deployments. */
async function appsOf(teams: readonly TeamResult[], { simulation, cluster }: Context): Promise<Subject<WebApp>[]> {
  const changed = teams.filter(({ affectsApps }) => affectsApps);
  if (changed.length === 0 || !(await cluster.get(CRD, crdName(WEBAPP)))) return [];
  if (changed.length > FEW) await simulation.load([WEBAPPS]);
  const found = await mapConcurrently(changed, CONCURRENCY, async ({ item, team }) => {
    const namespace = team?.status?.namespace ?? '';
    const read = await simulation.reader.byIndex(WEBAPPS, namespace, { namespace });
    const apps = orUnknown(item, `the WebApps in ${namespace}`, read) ?? [];
    return apps.map((object) => ({ object, through: title(item) }));
  });
  return found.flat();
}

async function appItem(subject: Subject<WebApp>, simulation: Simulation): Promise<PlanItem> {
  const [item, app] = [itemOf(subject), subject.object];
  if (isDeleting(app)) return item;
  const outcome = simulation.outcomeOf(app);
  // The rest of an app's readiness is about its rollout, which is not simulated.
  const { plan, readiness } = outcome;
  noteReadiness(item, plan.notReady ?? (readiness?.reason === 'ApplyFailed' ? readiness : undefined));
  item.changes.push(...changesOf(outcome, (child) => !isOwnedBy(child, app)));
  const { namespace = '' } = item;
  const read = await simulation.reader.get(NAMESPACES, namespace);
  // What a change of the rules alone does to it is in its team's item.
  const own = item.changes.filter(({ kind }) => kind === WEBAPP.kind);
  if (read.state === 'present') noteViolations(item, violationsOfChanges(own, read.value, read.value));
  if (isReal(app)) return item;
  const refused = `Namespace ${namespace} does not exist, and until it does the API server refuses this WebApp.`;
  if (read.state === 'absent') item.notes.push(refused);
  else if (read.state === 'present' && !isReal(read.value)) item.notes.push(`${refused} Apply its team first.`);
  return item;
}

function podsAdded({ changes }: PlanItem): number {
  const { before, after } = changes.find(({ kind }) => kind === DEPLOYMENT.kind) ?? {};
  const replicas = (deployment?: Deployment): number => deployment?.spec?.replicas ?? 0;
  return replicas(after) - replicas(before);
}
