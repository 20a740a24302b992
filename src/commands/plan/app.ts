/** What the worker would do for one WebApp. */
import type { Validator } from '../../api/validate.js';
import type { WebApp } from '../../api/webapp.js';
import { actionsOf, isOwnedBy } from '../../apply/actions.js';
import type { View } from '../../apply/view.js';
import { overQuota } from '../../controllers/teamspace/usage.js';
import { NAMESPACES } from '../../controllers/teamspace/watches.js';
import { foundChildren, observeApp } from '../../controllers/webapp/observe.js';
import { planApp, type Synthesize } from '../../controllers/webapp/plan.js';
import { DEPLOYMENT, type Deployment } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { objectMap, play } from './changes.js';
import { BEING_DELETED, type Proposal, UNASSIGNED } from './proposal.js';
import { itemOf, noteObstacle, type PlanItem } from './report.js';

interface AppForecast {
  item: PlanItem;
  /** How many pods it adds to its team, which has `used` of `hard`. */
  pods?: { added: number; used: number; hard: string };
}

export async function forecastApp(
  { object: app, change, through, notes }: Proposal<WebApp>,
  view: View,
  validate: Validator,
  synthesize: Synthesize,
): Promise<AppForecast> {
  const item = { ...itemOf(app, change, through), notes: [...notes] };
  if (isDeleting(app)) return { item: { ...item, notes: [BEING_DELETED] } };
  const observation = await observeApp(app, view, validate);
  const plan = planApp(observation, synthesize, false, Date.now());
  noteObstacle(item, plan.obstacle);
  if (app.metadata.uid === UNASSIGNED) await noteMissingNamespace(item, view);
  const found = foundChildren(observation);
  const kinds = plan.compared.map(({ kind }) => kind);
  const { changes } = play(actionsOf(plan), objectMap(found), kinds, (child) => !isOwnedBy(child, app));
  item.changes.push(...changes);

  const { before, after } = changes.find(({ kind }) => kind === DEPLOYMENT.kind) ?? {};
  const replicas = (deployment?: Deployment): number => deployment?.spec?.replicas ?? 0;
  const { hard, used } = ifPresent(observation.teamNamespace)?.team.status ?? {};
  if (hard?.pods === undefined) return { item };
  return {
    item,
    pods: { added: replicas(after) - replicas(before), used: Number(used?.pods ?? 0), hard: hard.pods },
  };
}

async function noteMissingNamespace(item: PlanItem, view: View): Promise<void> {
  const { namespace = '' } = item;
  const read = await view.get(NAMESPACES, namespace);
  const refused = `Namespace ${namespace} does not exist, and until it does the API server refuses this WebApp.`;
  if (read.state === 'absent') item.notes.push(refused);
  else if (ifPresent(read)?.metadata.uid === UNASSIGNED) item.notes.push(`${refused} Apply its team first.`);
}

/** The apps of one namespace share its quota, so they are judged together. */
export function judgePodQuotas(forecasts: readonly AppForecast[]): void {
  const added = new Map<string | undefined, number>();
  for (const { item, pods } of forecasts)
    added.set(item.namespace, (added.get(item.namespace) ?? 0) + (pods?.added ?? 0));
  for (const { item, pods } of forecasts) {
    if (!pods || pods.added <= 0) continue;
    const total = pods.used + (added.get(item.namespace) ?? 0);
    item.overQuota = overQuota({ pods: pods.hard }, { pods: String(total) });
  }
}
