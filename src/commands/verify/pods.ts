/** What the pods themselves show, whatever the Deployment's status says of them. */
import { DEFAULT_REPLICAS, type WebApp } from '../../api/webapp.js';
import { isOwnedBy } from '../../apply/actions.js';
import { show, writersOf } from '../../apply/drift.js';
import { stillCounts } from '../../controllers/webapp/rollout.js';
import { REVISION } from '../../controllers/webapp/strategy.js';
import { type Deployment, POD, type Pod } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { ApiError, explain } from '../../kube/errors.js';
import { pathOf } from '../../kube/kinds.js';
import { isDeleting, type KubeObject } from '../../kube/objects.js';
import { attempt, ifPresent, type Read } from '../../kube/read.js';
import { mapConcurrently } from '../../support/async.js';
import { type Check, fail, pass, some, unknown } from './check.js';

const CONCURRENCY = 8;
const ANSWER_LIMIT_MS = 5000;

interface Chain {
  checks: Check[];
  /** The pods of the present version. */
  current: Pod[];
}

/** `sets` are the ReplicaSets that the Deployment owns, and `pods` all that the Service selects. */
export function followChain(
  app: WebApp,
  deployment: Deployment,
  sets: readonly KubeObject[],
  pods: readonly Pod[],
): Chain {
  const broken = (evidence: string): Chain => ({ checks: [fail('uid-chain', evidence)], current: [] });
  const revisionOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[REVISION];
  if (!isOwnedBy(deployment, app)) return broken("no ownerReference of the Deployment names this WebApp's UID");
  const set = sets.find((candidate) => revisionOf(candidate) === revisionOf(deployment) && !isDeleting(candidate));
  if (!set) return broken('the Deployment owns no ReplicaSet of its present revision');

  const running = pods.filter(stillCounts);
  const current = running.filter((pod) => isOwnedBy(pod, set) && !isDeleting(pod));
  const strays = running.filter((pod) => !isOwnedBy(pod, set)).map(({ metadata }) => metadata.name);
  const links = [app, deployment, set].map(({ kind, metadata }) => `${kind} ${metadata.uid}`).join(' > ');
  const target = app.spec?.replicas ?? DEFAULT_REPLICAS;
  // The Deployment has a check of its own against the spec, which allows for what admission made of it.
  const image =
    deployment.spec?.template?.spec?.containers?.find(({ name }) => name === 'app')?.image ?? app.spec?.image;
  const troubles = current.flatMap((pod) => {
    const { metadata, status } = pod;
    if (!runs(pod, image)) return [`${metadata.name} does not run ${image}`];
    const ready = status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
    return ready ? [] : [`${metadata.name} is not Ready`];
  });
  if (current.length !== target) troubles.unshift(`there are ${current.length} current pods, not ${target}`);
  return {
    current,
    checks: [
      strays.length > 0
        ? fail('uid-chain', `the current ReplicaSet ${set.metadata.name} does not own ${some(strays)}`)
        : pass('uid-chain', `${links} > ${current.length} pods`),
      troubles.length > 0 ? fail('pods', some(troubles, '; ')) : pass('pods', `${target} of ${target} are Ready`),
    ],
  };
}

/** Or what admission made of that image when the pod was created: then the field is still its creator's. */
function runs(pod: Pod, image: string | undefined): boolean {
  return (pod.spec?.containers ?? []).some((container, index) => {
    if (container.image === image) return true;
    const writers = (field: string): string[] => writersOf(pod, ['spec', 'containers', index, field]);
    return container.name === 'app' && writers('name').some((creator) => writers('image').includes(creator));
  });
}

/** Each pod is asked by name, since the Service could send every request to the one that is right. */
export async function askPods(client: KubeClient, pods: readonly Pod[], port: number, text: string): Promise<Check[]> {
  if (pods.length === 0) return [fail('response', 'there is no current pod to ask')];
  return mapConcurrently(pods, CONCURRENCY, async ({ metadata: { name, namespace }, status }) => {
    const path = pathOf(POD, { name: `${name}:${port}`, namespace, subresource: 'proxy/' });
    const answer = await attempt(client.text({ method: 'GET', path, silenceLimitMs: ANSWER_LIMIT_MS }));
    const check = judgeAnswer(`response/${name}`, answer, text);
    return check.verdict === 'unknown' && !status?.podIP
      ? unknown(check.name, `it has no address yet, and ${check.evidence}`)
      : check;
  });
}

export function judgeAnswer(name: string, answer: Read<string>, text: string): Check {
  if (answer.state !== 'unknown') {
    const body = ifPresent(answer) ?? '';
    return body.includes(text)
      ? pass(name, `it answered ${show(body)}`)
      : fail(name, `it answered ${show(body)}, which does not hold ${show(text)}`);
  }
  const { error } = answer;
  // The API server's own refusals are Status objects. Any other answer came from the pod.
  return error instanceof ApiError && error.body.code === undefined
    ? fail(name, `it answered HTTP ${error.status} (${error.message})`)
    : unknown(name, `could not be asked: ${explain(error)}`);
}
