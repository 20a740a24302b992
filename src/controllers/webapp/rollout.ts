/** Whether a WebApp's present generation has fully rolled out, and if not, what is in the way. */
import { DEFAULT_REPLICAS, type WebAppSpec } from '../../api/webapp.js';
import { progressing, type Readiness, ready, stalled } from '../../apply/status.js';
import type { Deployment, Pod } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';

const PULL_FAILURES = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
const START_FAILURES = ['CrashLoopBackOff', 'CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];

/** How the kubelet says that a Secret, a ConfigMap or a key of one is not there. */
const MISSING_SOURCE = /^(secret|configmap) ".*" not found|^couldn't find key /;

/** The Deployment must already match the spec. */
export function evaluateRollout(spec: WebAppSpec, deployment: Deployment, pods: readonly Pod[]): Readiness {
  const target = spec.replicas ?? DEFAULT_REPLICAS;
  const { observedGeneration = 0, conditions = [] } = deployment.status ?? {};
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
  if (observedGeneration < (deployment.metadata.generation ?? 0))
    return progressing('RollingOut', 'Waiting for the Deployment to see the change.');

  if ([replicas, updatedReplicas, availableReplicas].every((count) => count === target)) {
    // A Deployment stops counting a pod as soon as it is told to stop, though it may still be serving.
    const running = pods.filter(stillCounts);
    if (running.length > target || running.some(isDeleting))
      return progressing('RollingOut', 'Waiting for old pods to stop.');
    return ready('RolledOut', `${target} of ${target} pods run this version.`);
  }
  const counts = `${updatedReplicas} of ${target} pods are updated, and ${availableReplicas} are available.`;
  const cause = refusal(deployment) ?? podTrouble(spec, deployment, pods);
  if (conditions.some(({ type, reason }) => type === 'Progressing' && reason === 'ProgressDeadlineExceeded')) {
    const next = cause?.message ?? "Look at the pods' logs and Events, and check port and healthPath.";
    return stalled('ProgressDeadlineExceeded', `The rollout missed its progress deadline: ${counts} ${next}`);
  }
  return cause ?? progressing('RollingOut', counts);
}

/** A pod counts until it is gone. Only one that has ended and is merely kept, as an evicted one is, does not. */
export function stillCounts(pod: Pod): boolean {
  return isDeleting(pod) || (pod.status?.phase !== 'Failed' && pod.status?.phase !== 'Succeeded');
}

/** Why the cluster refuses the Deployment a pod, if it does. */
export function refusalOf({ status }: Deployment): string | undefined {
  return status?.conditions?.find(({ type, status }) => type === 'ReplicaFailure' && status === 'True')?.message;
}

function refusal(deployment: Deployment): Readiness | undefined {
  const failure = refusalOf(deployment);
  if (failure === undefined) return undefined;
  const cause = failure.replace(/^pods "[^"]*" is forbidden: /, '');
  const overQuota = `The team's quota refuses a pod (${cause}). Lower replicas or resources, or ask for more.`;
  if (cause.includes('quota')) return progressing('QuotaExceeded', overQuota);
  return progressing('PodsRefused', `The cluster refuses a pod (${cause}). Change the WebApp to fit.`);
}

function podTrouble(spec: WebAppSpec, deployment: Deployment, pods: readonly Pod[]): Readiness | undefined {
  const { image, imagePullSecrets } = spec;
  // Admission may have given the Deployment another image, or the pod another registry.
  const lastPart = (name = ''): string => name.slice(name.lastIndexOf('/') + 1);
  const admitted = deployment.spec?.template?.spec?.containers?.find(({ name }) => name === 'app')?.image;
  const wanted = lastPart(admitted ?? image);
  const waiting = pods
    .filter((pod) => !isDeleting(pod))
    .filter((pod) => pod.spec?.containers?.some((container) => lastPart(container.image) === wanted))
    .flatMap(({ status }) => status?.containerStatuses?.flatMap(({ state }) => state?.waiting ?? []) ?? []);
  if (waiting.some(({ reason = '' }) => PULL_FAILURES.includes(reason))) {
    const secrets = imagePullSecrets?.map(({ name }) => name).join(', ');
    const access = secrets ? `that imagePullSecrets (${secrets}) exist and give access` : 'access';
    const message = `The image ${image} cannot be pulled. Check its name, its tag and ${access} to its registry.`;
    return progressing('ImagePullFailed', message);
  }
  const missing = waiting.find(({ message = '' }) => MISSING_SOURCE.test(message))?.message;
  if (missing) {
    const message = `The container cannot start (${missing}). Create what is missing, or correct env and envFrom.`;
    return progressing('ConfigMissing', message);
  }
  const failure = waiting.find(({ reason = '' }) => START_FAILURES.includes(reason))?.reason;
  if (!failure) return undefined;
  return progressing('ContainerFailing', `The container does not stay up (${failure}). Look at its logs.`);
}
