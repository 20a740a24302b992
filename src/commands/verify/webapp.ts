/** Compares a WebApp's live objects with what the worker's own plan wants, and follows them down to the pods. */
import { DEFAULT_SCHEMA_OPTIONS } from '../../api/installation.js';
import { Label } from '../../api/names.js';
import { validatorFor } from '../../api/validate.js';
import { DEFAULT_PORT, WEBAPP } from '../../api/webapp.js';
import { isOwnedBy } from '../../apply/actions.js';
import { View } from '../../apply/view.js';
import { webAppObjects } from '../../controllers/webapp/chart.js';
import { foundChildren, observeApp } from '../../controllers/webapp/observe.js';
import { isChildOf, planApp } from '../../controllers/webapp/plan.js';
import { judgeRollout } from '../../controllers/webapp/rollout.js';
import { DEPLOYMENT, type Deployment, type Pod, REPLICA_SET } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { fail, type Look, pass, type Question, unread } from './check.js';
import { leftToDo, matchCheck, ownerChecks, specCheck } from './common.js';
import { askPods, followChain } from './pods.js';

export async function lookAtApp(client: KubeClient, { target, uid, expect }: Question): Promise<Look> {
  const { name, namespace } = target;
  const read = await attempt(client.get(WEBAPP, name, namespace));
  const app = ifPresent(read);
  const checks = ownerChecks(read, uid);
  const objects: Stored[] = app ? [app] : [];
  if (!app || isDeleting(app)) return { checks, objects };

  const observation = await observeApp(app, new View(client), validatorFor(WEBAPP, DEFAULT_SCHEMA_OPTIONS, 'stored'));
  const plan = planApp(observation, webAppObjects, false, Date.now());
  checks.push(specCheck(plan.obstacle));
  objects.push(...foundChildren(observation).filter((child) => isChildOf(app, child)));
  checks.push(...plan.compared.map((pair) => matchCheck(pair)));
  const deployment: Stored<Deployment> | undefined = objects.find(({ kind }) => kind === DEPLOYMENT.kind);
  if (plan.obstacle || !app.spec || !deployment) return { checks, objects };
  if (observation.pods.state === 'unknown')
    return { checks: [...checks, unread('rollout', observation.pods.error)], objects };

  const pods = (ifPresent(observation.pods) ?? []) as Stored<Pod>[];
  const rollout = judgeRollout(app.spec, deployment, pods);
  checks.push((rollout.state === 'ready' ? pass : fail)('rollout', rollout.message));
  const sets = await attempt(client.list(REPLICA_SET, { namespace, labelSelector: `${Label.webApp}=${name}` }));
  if (sets.state === 'unknown') return { checks: [...checks, unread('uid-chain', sets.error)], objects };

  const ownSets = (ifPresent(sets) ?? []).filter((set) => isOwnedBy(set, deployment));
  const chain = followChain(app, deployment, ownSets, pods);
  checks.push(...chain.checks);
  checks.push(...leftToDo(plan, checks));
  const port = app.spec.port ?? DEFAULT_PORT;
  return {
    checks,
    objects: [...objects, ...ownSets, ...pods],
    whole: true,
    probe: expect === undefined ? undefined : () => askPods(client, chain.current, port, expect),
  };
}
