/** Checks that a worker runs, and has the rights that it needs. */
import type { k8s } from 'cdk8s-plus-28';
import { workerUser } from '../../charts/options.js';
import {
  clusterPermissions,
  MEMBERSHIP_PERMISSIONS,
  NAMESPACE_PERMISSIONS,
  type Permission,
  SOURCE_PERMISSIONS,
} from '../../charts/permissions.js';
import { MEMBERS_NAMESPACE, SHARED_NAMESPACE, SYSTEM_NAMESPACE, WORKER_NAME } from '../api/names.js';
import { reinstall } from '../installation/advice.js';
import { type Installation, renewedAt } from '../installation/read.js';
import { LEASE, type Lease, SERVICE_ACCOUNT } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { isAllowed } from '../kube/reviews.js';
import { mapConcurrently, pause } from '../util/async.js';
import { MOST_SKEW_MS } from '../util/clock.js';
import { groupBy } from '../util/json.js';
import { type Finding, finding, orPass, unchecked } from './finding.js';

const CONCURRENCY = 8;
const POLL_MS = 250;
const LONGEST_WAIT_S = 15;
/** A standby takes a released Lease within 2 s. */
const HANDOVER_S = 3;

/** A leader is live if its Lease is seen to be renewed. The times in it come from the leader's clock, and tell only of that. */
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
    finding('fail', `There is no live leader: ${cause}${starting}`, startWorker(installation)),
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
      return [finding('pass', message), { check: 'clock', ...checkClock(lease) }];
    }
  }
  return dead(
    holderIdentity ? `${holderIdentity} did not renew ${subject} in ${seconds} s.` : `nobody holds ${subject}.`,
  );
}

function checkClock(lease: Lease): Finding {
  const aheadMs = Date.parse(lease.spec?.renewTime ?? '') - (renewedAt(lease) ?? NaN);
  if (Number.isNaN(aheadMs)) return finding('unknown', 'Could not check: the Lease does not say when it was written.');
  if (Math.abs(aheadMs) <= MOST_SKEW_MS)
    return finding('pass', "The leader's clock is within a minute of the API server's.");
  const offset = `${Math.round(Math.abs(aheadMs) / 1000)} s ${aheadMs > 0 ? 'ahead of' : 'behind'}`;
  const message = `The clock of ${lease.spec?.holderIdentity} is ${offset} the API server's, and nothing is deleted by a deadline until both have reached it. Synchronize the clocks of their hosts.`;
  return finding('fail', message);
}

export function startWorker({ deployment, options: { namespace } }: Installation): string {
  if (!deployment) return `teamspace run${namespace === SYSTEM_NAMESPACE ? '' : ` --namespace ${namespace}`}`;
  const workload = `deployment/${WORKER_NAME} -n ${namespace}`;
  if (deployment.spec?.replicas === 0) return `kubectl scale ${workload} --replicas=1`;
  // Pods that have yet to start gain nothing by a restart.
  return `kubectl rollout ${deployment.status?.availableReplicas ? 'restart' : 'status'} ${workload}`;
}

type Access = k8s.ResourceAttributes;

/** Asks the API server about each right, so that the answer holds for any authorizer. */
export async function checkPermissions(client: KubeClient, installation: Installation): Promise<Finding[]> {
  const { options, crdsOnly, doubt } = installation;
  if (doubt) return [unchecked(doubt)];
  const { namespace } = options;
  const needed = [
    ...clusterPermissions(options).flatMap((permission) => expand(permission)),
    ...NAMESPACE_PERMISSIONS.flatMap((permission) => expand(permission, namespace)),
    ...MEMBERSHIP_PERMISSIONS.flatMap((permission) => expand(permission, MEMBERS_NAMESPACE)),
    ...(options.copySecrets ? SOURCE_PERMISSIONS : []).flatMap((permission) => expand(permission, SHARED_NAMESPACE)),
  ];
  const user = workerUser(options);
  const groups = ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'];
  const allowed = await mapConcurrently(needed, CONCURRENCY, (access) =>
    isAllowed(client, access, crdsOnly ? undefined : { user, groups }),
  );
  const lacking = describe(needed.filter((_, index) => !allowed[index]));
  const fix = reinstall(installation);
  if (crdsOnly) {
    const cause =
      'The worker has no account of its own, so it runs with the rights of the kubeconfig that it is given.';
    return lacking.length === 0
      ? [finding('note', `${cause} This one has all that it needs.`, fix)]
      : [finding('unknown', `${cause} This one may not ${lacking[0]}: run doctor with the worker's.`, fix)];
  }
  const messages = lacking.map((right) => `The worker may not ${right}.`);
  // A review answers for the name, whether or not an account has it.
  if (!(await client.get(SERVICE_ACCOUNT, WORKER_NAME, namespace)))
    messages.unshift(`ServiceAccount ${namespace}/${WORKER_NAME} does not exist.`);
  const findings = messages.map((message) => finding('fail', message, fix));
  return orPass(findings, `${user} has all ${needed.length} rights that the worker needs.`);
}

function expand({ apiGroups: [group], resources, verbs, resourceNames }: Permission, namespace?: string): Access[] {
  const [resource = '', subresource] = resources[0].split('/');
  return (resourceNames ?? [undefined]).flatMap((name) =>
    verbs.map((verb) => ({ verb, group, resource, subresource, name, namespace })),
  );
}

/** `patch, delete resourcequotas`, once for each resource. */
function describe(accesses: readonly Access[]): string[] {
  const subjects = groupBy(accesses, ({ group, resource, subresource, name, namespace }) =>
    [
      resource,
      group && `.${group}`,
      subresource && `/${subresource}`,
      name && ` named ${name}`,
      namespace && ` in ${namespace}`,
    ].join(''),
  );
  return [...subjects].map(([what, own]) => `${own.map(({ verb }) => verb).join(', ')} ${what}`);
}
