/** A leader is live if its Lease is seen to be renewed. The times in it come from the leader's clock, and tell only of that. */
import { SYSTEM_NAMESPACE, WORKER_NAME } from '../../api/names.js';
import { renewedAt } from '../../installation/lease.js';
import type { Installation } from '../../installation/read.js';
import { LEASE, type Lease } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { pause } from '../../support/async.js';
import { MOST_SKEW_MS } from '../../support/clock.js';
import type { Finding } from './finding.js';

const check = 'leader';
const POLL_MS = 250;
const LONGEST_WAIT_S = 15;
/** A standby takes a released Lease within 2 s. */
const HANDOVER_S = 3;

export async function checkLeader(
  client: KubeClient,
  installation: Installation,
  progress: (line: string) => void,
): Promise<Finding[]> {
  const { namespace } = installation.options;
  const subject = `Lease ${namespace}/${WORKER_NAME}`;
  const { spec, status } = installation.deployment ?? {};
  const starting =
    spec?.replicas && !status?.availableReplicas
      ? " None of the worker's pods is ready yet. If they are only starting, wait."
      : '';
  const dead = (cause: string): Finding[] => [
    { check, verdict: 'fail', message: `There is no live leader: ${cause}${starting}`, fix: startWorker(installation) },
  ];
  const first = await client.get(LEASE, WORKER_NAME, namespace);
  if (!first) return dead(`${subject} does not exist. A worker under --no-leader-elect cannot be seen from here.`);

  const { holderIdentity, renewTime, leaseDurationSeconds = LONGEST_WAIT_S } = first.spec ?? {};
  const seconds = holderIdentity ? Math.min(leaseDurationSeconds, LONGEST_WAIT_S) : HANDOVER_S;
  progress(`waiting up to ${seconds} s for ${subject} to be renewed`);
  for (const deadline = performance.now() + seconds * 1000; performance.now() < deadline;) {
    await pause(POLL_MS);
    const lease = await client.get(LEASE, WORKER_NAME, namespace);
    if (lease?.spec?.holderIdentity && lease.spec.renewTime !== renewTime) {
      const message = `${lease.spec.holderIdentity} holds ${subject}, and renews it.`;
      return [{ check, verdict: 'pass', message }, checkClock(lease)];
    }
  }
  return dead(
    holderIdentity ? `${holderIdentity} did not renew ${subject} in ${seconds} s.` : `nobody holds ${subject}.`,
  );
}

function checkClock(lease: Lease): Finding {
  const check = 'clock';
  const aheadMs = Date.parse(lease.spec?.renewTime ?? '') - (renewedAt(lease) ?? NaN);
  if (Number.isNaN(aheadMs))
    return { check, verdict: 'unknown', message: 'Could not check: the Lease does not say when it was written.' };
  if (Math.abs(aheadMs) <= MOST_SKEW_MS)
    return { check, verdict: 'pass', message: "The leader's clock is within a minute of the API server's." };
  const offset = `${Math.round(Math.abs(aheadMs) / 1000)} s ${aheadMs > 0 ? 'ahead of' : 'behind'}`;
  const message = `The clock of ${lease.spec?.holderIdentity} is ${offset} the API server's, and nothing is deleted by a deadline until both have reached it. Synchronize the clocks of their hosts.`;
  return { check, verdict: 'fail', message };
}

export function startWorker({ deployment, options: { namespace } }: Installation): string {
  if (!deployment) return `teamspace run${namespace === SYSTEM_NAMESPACE ? '' : ` --namespace ${namespace}`}`;
  const workload = `deployment/${WORKER_NAME} -n ${namespace}`;
  if (deployment.spec?.replicas === 0) return `kubectl scale ${workload} --replicas=1`;
  // Pods that have yet to start gain nothing by a restart.
  return `kubectl rollout ${deployment.status?.availableReplicas ? 'restart' : 'status'} ${workload}`;
}
