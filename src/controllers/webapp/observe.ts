/** Reads all that one WebApp's plan depends on. */
import { Label } from '../../api/names.js';
import type { Problem, Validator } from '../../api/validate.js';
import { WEBAPP, type WebApp } from '../../api/webapp.js';
import { isBeingUninstalled } from '../../apply/crd.js';
import type { ChildKind } from '../../apply/drift.js';
import type { View } from '../../apply/view.js';
import { DEPLOYMENT, type Deployment, type Pod } from '../../kube/builtin.js';
import { isDeleting, keyOf, type Stored } from '../../kube/objects.js';
import { ABSENT, attempt, ifPresent, known, type Read } from '../../kube/read.js';
import { resourceProblems } from '../teamspace/settings.js';
import { readTeamNamespace, type TeamNamespace } from '../teamspace/team-namespace.js';
import { teamDefaults } from './fit.js';
import { readRoom, type Room } from './room.js';
import { awaitsRoom } from './strategy.js';
import { APP_CHILD_WATCHES, APP_PODS } from './watches.js';

export interface AppObservation {
  app: Stored<WebApp>;
  problems: Problem[];
  /** Absent if no TeamSpace owns the namespace. */
  teamNamespace: Read<TeamNamespace>;
  /** Whatever has the WebApp's name, whether or not it is ours. */
  children: Map<ChildKind, Read<Stored>>;
  pods: Read<Pod[]>;
  /** Read only while a quota holds up a rollout. */
  room?: Read<Room>;
  /** Read only for a WebApp that is being deleted. */
  uninstalling?: Read<boolean>;
}

export function appProblems(app: WebApp, validate: Validator): Problem[] {
  const problems = validate(app);
  return problems.length > 0 ? problems : resourceProblems('resources', app.spec?.resources);
}

export function foundChildren({ children }: AppObservation): Stored[] {
  return [...children.values()].flatMap((read) => ifPresent(read) ?? []);
}

/** The Deployment, unless the spec has changed since it was applied. */
export function currentDeployment(observation: AppObservation): Stored<Deployment> | undefined {
  const { app } = observation;
  if (app.status?.observedGeneration !== app.metadata.generation) return undefined;
  return foundChildren(observation).find(({ kind }) => kind === DEPLOYMENT.kind);
}

export async function observeApp(app: Stored<WebApp>, cached: View, validate: Validator): Promise<AppObservation> {
  const { name, namespace = '' } = app.metadata;
  const observation: AppObservation = {
    app,
    problems: appProblems(app, validate),
    teamNamespace: ABSENT,
    children: new Map(),
    pods: known([]),
  };
  const view = isDeleting(app) ? cached.live : cached;
  if (isDeleting(app)) observation.uninstalling = await isBeingUninstalled(view.client, WEBAPP, app);
  else observation.teamNamespace = await readTeamNamespace(namespace, view);

  const { teamNamespace, uninstalling } = observation;
  if (teamNamespace.state === 'present' || (uninstalling && (ifPresent(uninstalling) || app.status?.adopting))) {
    for (const [kind, watch] of APP_CHILD_WATCHES)
      observation.children.set(kind, await view.get(watch, name, namespace));
  }
  if (teamNamespace.state === 'present') {
    observation.pods = await view.byIndex(APP_PODS, keyOf(app.metadata), {
      namespace,
      labelSelector: `${Label.webApp}=${name}`,
    });
    const deployment = currentDeployment(observation);
    if (deployment && awaitsRoom(deployment))
      observation.room = await attempt(readRoom(view.client, deployment, teamDefaults(teamNamespace.value.team)));
  }
  return observation;
}
