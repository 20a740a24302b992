/** Turns what was planned, and how it went, into a status. It is pure. */
import { findCondition } from '../../api/conditions.js';
import { Label } from '../../api/names.js';
import type { WebAppStatus } from '../../api/webapp.js';
import { isOwnedBy } from '../../apply/actions.js';
import type { Execution } from '../../apply/execute.js';
import {
  commonStatus,
  failureReadiness,
  heldByOthers,
  progressing,
  type Readiness,
  soonest,
  type StatusUpdate,
  unreadable,
} from '../../apply/status.js';
import { DEPLOYMENT, type Deployment } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { ASLEEP } from '../../team/sleep/overlay.js';
import { nonEmpty } from '../../util/json.js';
import { admittedAfter } from './admitted.js';
import type { AppObservation } from './observe.js';
import { type AppPlan, isChildOf } from './plan.js';
import { evaluateRollout } from './rollout.js';
import { awaitsRoom } from './strategy.js';

/** Someone else's object has no label of ours, so no watch tells when it goes. */
const CONFLICT_REQUEUE_MS = 5000;
/** Nor does one tell of the other pods that take up a quota. */
const ROOM_REQUEUE_MS = 15_000;

export function computeAppStatus(
  observation: AppObservation,
  plan: AppPlan,
  execution: Execution,
  now: number,
): StatusUpdate {
  const { app, children, pods, room } = observation;
  const { name, namespace } = app.metadata;
  const own = [...children]
    .flatMap(([kind, read]) => execution.answer(kind, name, namespace) ?? ifPresent(read) ?? [])
    .filter((child) => isChildOf(app, child));
  const deployment: Deployment | undefined = own.find(({ kind }) => kind === DEPLOYMENT.kind);

  const progress = (): Readiness => {
    if (isDeleting(app) || !app.spec || !deployment) return heldByOthers(execution.latest(app) ?? app);
    if (pods.state === 'unknown') return unreadable('the pods', pods.error);
    if (room?.state === 'unknown') return unreadable("the namespace's quotas and pods", room.error);
    const rollout = evaluateRollout(app.spec, deployment, ifPresent(pods) ?? []);
    const asleep = findCondition(ifPresent(observation.teamNamespace)?.team.status, ASLEEP);
    return asleep && rollout.state !== 'ready' ? progressing(ASLEEP, `The team is asleep. ${asleep.message}`) : rollout;
  };
  const readiness = plan.notReady ?? failureReadiness(execution.failed) ?? progress();
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment?.status ?? {};
  const status: WebAppStatus = {
    ...app.status,
    ...commonStatus(app, readiness, now),
    ...(deployment && { replicas, updatedReplicas, availableReplicas }),
    ...(plan.madeFor && execution.failed.length === 0 && { madeFor: plan.madeFor }),
    admitted: admittedAfter(app, plan.compared, execution),
    adopting: isDeleting(app)
      ? app.status?.adopting
      : nonEmpty(own.filter((child) => !isOwnedBy(child, app)).map(({ metadata }) => metadata.uid)),
    selector: `${Label.webApp}=${name}`,
    children: nonEmpty({
      ...app.status?.children,
      ...Object.fromEntries(own.map(({ kind, metadata }) => [kind, metadata.uid])),
    }),
  };
  const requeueAfterMs = soonest(
    readiness.reason === 'NameConflict' && CONFLICT_REQUEUE_MS,
    deployment && awaitsRoom(deployment) && ROOM_REQUEUE_MS,
  );
  return { readiness, status, requeueAfterMs };
}
