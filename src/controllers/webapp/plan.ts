/** Decides what to do for a WebApp. It is pure. */
import { Label } from '../../api/names.js';
import { WEBAPP, type WebApp } from '../../api/webapp.js';
import {
  detach,
  isOwnedBy,
  normal,
  noted,
  patchStatus,
  type Plan,
  referenceTo,
  secureOwner,
  setFinalizer,
} from '../../apply/actions.js';
import { diffObject, type Pair, pairUp } from '../../apply/diff.js';
import { invalid, type Readiness, stalled, unreadable } from '../../apply/status.js';
import { controllerOf, describeObject, isDeleting, type KubeObject } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { accepting, differsByOurWrites } from './admitted.js';
import type { WebAppChartProps } from './chart.js';
import { describeFit, fitTo } from './fit.js';
import { type AppObservation, currentDeployment, foundChildren } from './observe.js';
import { retryRefused, stopsFirst } from './strategy.js';

export interface AppPlan extends Plan {
  /** Why the spec is not applied, even if every action succeeds. */
  notReady?: Readiness;
  /** What was synthesized, beside what is there. */
  compared: Pair[];
  /** What the objects depend on besides the spec. While it stays the same, a difference is someone's change. */
  madeFor?: string;
}

/** Passed in, because the chart's library is large, and is loaded only on a cluster that has WebApps. */
export type Synthesize = (props: WebAppChartProps) => KubeObject[];

const blocked = (notReady: Readiness): AppPlan => ({ stages: [], notReady, compared: [] });

/** By its reference, by the UID that we recorded, or, after a restore or a reinstall, by our label and no controller. */
export function isChildOf(app: WebApp, child: KubeObject): boolean {
  const { uid, labels } = child.metadata;
  if (isOwnedBy(child, app)) return true;
  if (controllerOf(child)) return false;
  return app.status?.children?.[child.kind] === uid || labels?.[Label.webApp] === app.metadata.name;
}

export function planApp(observation: AppObservation, synthesize: Synthesize, resync: boolean, now: number): AppPlan {
  const { app, fieldErrors, teamNamespace, children, pods, room } = observation;
  const { name, namespace = '', generation } = app.metadata;
  const unknown = unreadChild(observation);
  if (isDeleting(app)) return planDeletion(observation, unknown);
  if (teamNamespace.state === 'unknown')
    return blocked(unreadable(`the owner of namespace ${namespace}`, teamNamespace.error));
  if (teamNamespace.state === 'absent') {
    const message = `No TeamSpace owns namespace ${namespace}, so nothing is done here. Put the WebApp in a team's namespace.`;
    return blocked(stalled('NamespaceNotManaged', message));
  }
  if (isDeleting(teamNamespace.value.namespace))
    return blocked(stalled('NamespaceTerminating', `Namespace ${namespace} is being deleted.`));
  if (!app.spec || fieldErrors.length > 0) return blocked(invalid(fieldErrors));
  if (unknown) return blocked(unknown);
  const found = foundChildren(observation);
  const foreign = found.filter((child) => !isChildOf(app, child)).map(describeObject);
  if (foreign.length > 0) {
    const message = `${foreign.join(', ')} already exists and is not this WebApp's, so it is left alone. Remove it, or use another name.`;
    return blocked(stalled('NameConflict', message));
  }

  const current = currentDeployment(observation);
  const fit = fitTo(teamNamespace.value, current, app.status?.madeFor);
  const stopFirst = current && stopsFirst(current, ifPresent(room), now);
  const desired = synthesize({ name, namespace, spec: app.spec, owner: referenceTo(app), ...fit, stopFirst });
  const madeFor = describeFit(app.spec, fit);
  const repair = app.status?.observedGeneration === generation && app.status?.madeFor === madeFor;
  const kinds = [...children.keys()].map((kind) => accepting(kind, app));
  const compared = pairUp(kinds, desired, found);
  const created = normal('Created', `Created Deployment, Service and ConfigMap ${name}`);
  const stages = compared.map((pair, index) =>
    noted(
      diffObject(pair, { resync, repair: repair && !differsByOurWrites(pair), guarded: true, applyOnly: true }),
      found.length === 0 && index === compared.length - 1 && { event: created },
    ),
  );
  // A reference that lands after an orphan delete has begun would get the child deleted, so the status names it first.
  const adopting = found.filter((child) => !isOwnedBy(child, app)).map(({ metadata }) => metadata.uid);
  const first = [
    secureOwner(WEBAPP, app, found.length < children.size),
    adopting.length > 0 ? [patchStatus(WEBAPP, app, { adopting })] : [],
  ];
  const retry = current && pods.state === 'present' ? retryRefused(current, pods.value, ifPresent(room), now) : [];
  return { stages: [...first, ...stages, retry], compared, madeFor };
}

/** The garbage collector removes the children, unless it is the CRD that is going, or their reference came too late. */
function planDeletion({ app, children, uninstalling }: AppObservation, unknown: Readiness | undefined): AppPlan {
  if (uninstalling?.state === 'unknown') return blocked(unreadable('the WebApp CRD', uninstalling.error));
  if (unknown) return blocked(unknown);
  const detached = [...children].flatMap(([kind, read]) => {
    const child = ifPresent(read);
    const stays = child && (ifPresent(uninstalling) || app.status?.adopting?.includes(child.metadata.uid));
    return stays && isOwnedBy(child, app) ? detach(kind, child, WEBAPP) : [];
  });
  return { stages: [detached, setFinalizer(WEBAPP, app, false)], compared: [] };
}

function unreadChild({ app, children }: AppObservation): Readiness | undefined {
  for (const [{ kind }, read] of children)
    if (read.state === 'unknown') return unreadable(`${kind} ${app.metadata.name}`, read.error);
  return undefined;
}
