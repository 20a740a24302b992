import { findCondition } from '../../api/conditions.js';
import { OPTION_MISSING } from '../../api/installation.js';
import { WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { note } from '../../cli/output.js';
import { DEPLOYMENT } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { pause } from '../../support/async.js';
import { Failure } from '../../support/errors.js';
import { isBehind } from '../doctor/objects.js';

const POLL_MS = 500;
/** Longer than a new leader takes to get a Lease that was not released. */
const QUIET_MS = 20_000;

/** Until every pod is the new template's, and ready. `deadline` is on the clock of `performance`. */
export async function awaitRollout(client: KubeClient, namespace: string, deadline: number): Promise<void> {
  const subject = `Deployment ${namespace}/${WORKER_NAME}`;
  note(`waiting for ${subject}`);
  for (; ; await pause(POLL_MS)) {
    const { metadata, spec, status = {} } = (await client.get(DEPLOYMENT, WORKER_NAME, namespace)) ?? {};
    const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = status;
    const seen = status.observedGeneration === metadata?.generation;
    if (seen && [replicas, updatedReplicas, availableReplicas].every((count) => count === spec?.replicas)) return;
    if (performance.now() < deadline) continue;
    const refusal = status.conditions?.find(({ type }) => type === 'ReplicaFailure')?.message;
    const state = `${subject} wants ${spec?.replicas} pods, and has ${updatedReplicas} new and ${availableReplicas} ready`;
    const next = `Look at them with "kubectl describe pods -n ${namespace}", check --image, and run this command again`;
    throw new Failure(
      ['everything is applied, but the worker is not ready in time', state, refusal, next].filter(Boolean).join('. '),
    );
  }
}

/** Gives the worker time for as long as it makes progress. What is left then is for `doctor` to name. */
export async function awaitTeams(client: KubeClient, deadline: number): Promise<void> {
  const isDue = (team: TeamSpace): boolean =>
    isBehind(team) || findCondition(team.status, 'Stalled')?.reason === OPTION_MISSING;
  for (let fewest = Infinity, since = 0; ; await pause(2 * POLL_MS)) {
    const due = (await client.snapshot(TEAMSPACE, {}, (team) => isDue(team) || undefined)).items.length;
    if (due < fewest) [fewest, since] = [due, performance.now()];
    if (due === 0 || performance.now() > Math.min(deadline, since + QUIET_MS)) return;
  }
}
