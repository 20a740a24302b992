/** Reads all that one WebApp's plan depends on. */
import { Label } from '../../api/names.js';
import type { FieldError, Validator } from '../../api/validate.js';
import { WEBAPP, type WebApp } from '../../api/webapp.js';
import { isBeingUninstalled } from '../../apply/crd.js';
import type { ChildKind } from '../../apply/drift.js';
import type { Reader } from '../../apply/reader.js';
import { readTeamNamespace, type TeamNamespace } from '../../informers/teams.js';
import { APP_CHILD_WATCHES, APP_PODS } from '../../informers/webapps.js';
import { DEPLOYMENT, type Deployment, type Pod } from '../../kube/builtin.js';
import { isDeleting, keyOf, type Stored } from '../../kube/objects.js';
import { ABSENT, attempt, ifPresent, known, type Read } from '../../kube/read.js';
import { resourceErrors } from '../../team/quota/limit-range.js';
import { awaitsRoom, readRoom, type Room } from './strategy.js';

export interface AppObservation {
  app: Stored<WebApp>;
  fieldErrors: FieldError[];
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

export function appErrors(app: WebApp, validate: Validator): FieldError[] {
  const fieldErrors = validate(app);
  return fieldErrors.length > 0 ? fieldErrors : resourceErrors('resources', app.spec?.resources);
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

export async function observeApp(app: Stored<WebApp>, cached: Reader, validate: Validator): Promise<AppObservation> {
  const { name, namespace = '' } = app.metadata;
  const reader = isDeleting(app) ? cached.live : cached;
  const uninstalling = isDeleting(app) ? await isBeingUninstalled(reader.client, WEBAPP, app) : undefined;
  const teamNamespace = isDeleting(app) ? ABSENT : await readTeamNamespace(namespace, reader);
  const team = ifPresent(teamNamespace)?.team;
  const children: AppObservation['children'] = new Map();
  if (team || (uninstalling && (ifPresent(uninstalling) || app.status?.adopting))) {
    for (const [kind, watch] of APP_CHILD_WATCHES) children.set(kind, await reader.get(watch, name, namespace));
  }
  const selector = { namespace, labelSelector: `${Label.webApp}=${name}` };
  const pods = team ? await reader.byIndex(APP_PODS, keyOf(app.metadata), selector) : known([]);
  const fieldErrors = appErrors(app, validate);
  const observation: AppObservation = { app, fieldErrors, teamNamespace, children, pods, uninstalling };
  const deployment = currentDeployment(observation);
  if (team && !team.status?.sleep?.asleep && deployment && awaitsRoom(deployment))
    observation.room = await attempt(readRoom(reader.client, deployment, team));
  return observation;
}
