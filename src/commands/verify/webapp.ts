/** Compares a WebApp's live objects with what the worker's own plan wants, and follows them down to the pods. */
import { DEFAULT_OPTIONS } from '../../api/installation.js';
import { Label } from '../../api/names.js';
import { validatorFor } from '../../api/validate.js';
import { DEFAULT_PORT, DEFAULT_REPLICAS, WEBAPP, type WebApp } from '../../api/webapp.js';
import { isOwnedBy } from '../../apply/actions.js';
import { show, writersOf } from '../../apply/drift.js';
import { Reader } from '../../apply/reader.js';
import { webAppObjects } from '../../controllers/webapp/chart.js';
import { foundChildren, observeApp } from '../../controllers/webapp/observe.js';
import { isChildOf, planApp } from '../../controllers/webapp/plan.js';
import { evaluateRollout, stillCounts } from '../../controllers/webapp/rollout.js';
import { REVISION } from '../../controllers/webapp/strategy.js';
import { DEPLOYMENT, type Deployment, type Pod, POD, REPLICA_SET } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { ApiError, explain } from '../../kube/errors.js';
import { pathOf } from '../../kube/kinds.js';
import { isDeleting, type KubeObject, nameOf, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent, type Read } from '../../kube/read.js';
import { mapConcurrently } from '../../util/async.js';
import { some } from '../../util/text.js';
import { type Check, fail, type Look, pass, type Question, unknown, unread } from './check.js';
import { leftToDo, matchCheck, ownerChecks, specCheck } from './common.js';

const CONCURRENCY = 8;
const ANSWER_LIMIT_MS = 5000;

export async function lookAtApp(client: KubeClient, { target, uid, expect }: Question): Promise<Look> {
  const { name, namespace } = target;
  const read = await attempt(client.get(WEBAPP, name, namespace));
  const app = ifPresent(read);
  const checks = ownerChecks(read, uid);
  const objects: Stored[] = app ? [app] : [];
  if (!app || isDeleting(app)) return { checks, objects };

  const observation = await observeApp(app, new Reader(client), validatorFor(WEBAPP, DEFAULT_OPTIONS, 'stored'));
  const plan = planApp(observation, webAppObjects, false, Date.now());
  checks.push(specCheck(plan.notReady));
  objects.push(...foundChildren(observation).filter((child) => isChildOf(app, child)));
  checks.push(...plan.compared.map((pair) => matchCheck(pair)));
  const deployment: Stored<Deployment> | undefined = objects.find(({ kind }) => kind === DEPLOYMENT.kind);
  if (plan.notReady || !app.spec || !deployment) return { checks, objects };
  if (observation.pods.state === 'unknown')
    return { checks: [...checks, unread('rollout', observation.pods.error)], objects };

  const pods = (ifPresent(observation.pods) ?? []) as Stored<Pod>[];
  const rollout = evaluateRollout(app.spec, deployment, pods);
  checks.push((rollout.state === 'ready' ? pass : fail)('rollout', rollout.message));
  const sets = await attempt(client.list(REPLICA_SET, { namespace, labelSelector: `${Label.webApp}=${name}` }));
  if (sets.state === 'unknown') return { checks: [...checks, unread('uid-chain', sets.error)], objects };

  const ownSets = (ifPresent(sets) ?? []).filter((set) => isOwnedBy(set, deployment));
  const chain = followChain(app, deployment, ownSets, pods);
  checks.push(...chain.checks);
  checks.push(...leftToDo(plan, checks));
  const port = app.spec.port ?? DEFAULT_PORT;
  const probe: Look['probe'] = expect === undefined ? undefined : () => askPods(client, chain.current, port, expect);
  return { checks, objects: [...objects, ...ownSets, ...pods], whole: true, probe };
}

interface Chain {
  checks: Check[];
  /** The pods of the present version. */
  current: Pod[];
}

/**
 * What the pods themselves show, whatever the Deployment's status says of them. `sets` are the ReplicaSets that the
 * Deployment owns, and `pods` all that the Service selects.
 */
function followChain(app: WebApp, deployment: Deployment, sets: readonly KubeObject[], pods: readonly Pod[]): Chain {
  const broken = (evidence: string): Chain => ({ checks: [fail('uid-chain', evidence)], current: [] });
  const revisionOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[REVISION];
  if (!isOwnedBy(deployment, app)) return broken("no ownerReference of the Deployment names this WebApp's UID");
  const set = sets.find((candidate) => revisionOf(candidate) === revisionOf(deployment) && !isDeleting(candidate));
  if (!set) return broken('the Deployment owns no ReplicaSet of its present revision');

  const running = pods.filter(stillCounts);
  const current = running.filter((pod) => isOwnedBy(pod, set) && !isDeleting(pod));
  const untracked = running.filter((pod) => !isOwnedBy(pod, set)).map(nameOf);
  const links = [app, deployment, set].map(({ kind, metadata }) => `${kind} ${metadata.uid}`).join(' > ');
  const target = app.spec?.replicas ?? DEFAULT_REPLICAS;
  // The Deployment has a check of its own against the spec, which allows for what admission made of it.
  const image =
    deployment.spec?.template?.spec?.containers?.find(({ name }) => name === 'app')?.image ?? app.spec?.image;
  const troubles = current.flatMap((pod) => {
    if (!runs(pod, image)) return [`${nameOf(pod)} does not run ${image}`];
    const ready = pod.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
    return ready ? [] : [`${nameOf(pod)} is not Ready`];
  });
  if (current.length !== target) troubles.unshift(`there are ${current.length} current pods, not ${target}`);
  const checks = [
    untracked.length > 0
      ? fail('uid-chain', `the current ReplicaSet ${set.metadata.name} does not own ${some(untracked)}`)
      : pass('uid-chain', `${links} > ${current.length} pods`),
    troubles.length > 0 ? fail('pods', some(troubles, '; ')) : pass('pods', `${target} of ${target} are Ready`),
  ];
  return { checks, current };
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
async function askPods(client: KubeClient, pods: readonly Pod[], port: number, text: string): Promise<Check[]> {
  if (pods.length === 0) return [fail('response', 'there is no current pod to ask')];
  return mapConcurrently(pods, CONCURRENCY, async ({ metadata: { name, namespace }, status }) => {
    const path = pathOf(POD, { name: `${name}:${port}`, namespace, subresource: 'proxy/' });
    const answer = await attempt(client.text({ method: 'GET', path, silenceLimitMs: ANSWER_LIMIT_MS }));
    const check = checkAnswer(`response/${name}`, answer, text);
    return check.verdict === 'unknown' && !status?.podIP
      ? unknown(check.name, `it has no address yet, and ${check.evidence}`)
      : check;
  });
}

export function checkAnswer(name: string, answer: Read<string>, text: string): Check {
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
