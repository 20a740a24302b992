/**
 * Removes the product and keeps all data. It needs no worker, and every step can be repeated. Once the CRDs are
 * terminating, the worker's own rule applies: detach, store the record, remove the finalizer.
 */
import { ALL_DEFINITIONS } from '../../../charts/crds.js';
import { crdName } from '../../api/definition.js';
import { DEFAULT_SCHEMA_OPTIONS } from '../../api/installation.js';
import { Annotation, Label, SYSTEM_NAMESPACE, WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { WEBAPP } from '../../api/webapp.js';
import { hasFinalizer, otherFinalizers, type Plan, setFinalizer } from '../../engine/actions.js';
import { describeFailure, Execution } from '../../engine/execute.js';
import { reconcile, type Reconciler } from '../../engine/reconcile.js';
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  CRD,
  DEPLOYMENT,
  DISRUPTION_BUDGET,
  LEASE,
  NAMESPACE,
} from '../../kube/builtin.js';
import { POLICY, POLICY_BINDING, ROLE, ROLE_BINDING, SERVICE_ACCOUNT } from '../../kube/builtin.js';
import type { KubeClient, Selector } from '../../kube/client.js';
import { ApiError } from '../../kube/errors.js';
import { type Kind, pathOf } from '../../kube/kinds.js';
import { describeObject, isDeleting, keyOf, type Stored } from '../../kube/objects.js';
import { mapConcurrently, pause } from '../../support/async.js';
import { Failure } from '../../support/errors.js';
import type { Archive } from '../../teamspace/archive/archive.js';
import { teamReconciler } from '../../teamspace/reconciler.js';
import { webAppReconciler } from '../../webapp/reconciler.js';

const CONCURRENCY = 16;
const POLL_MS = 200;
const PATIENCE_MS = 60_000;

export interface Step {
  description: string;
  run(): Promise<void>;
}

export async function planUninstall(client: KubeClient, archive: Archive): Promise<{ steps: Step[]; kept: string }> {
  const installed = { labelSelector: `${Label.partOf}=${WORKER_NAME}` };
  const remove = async (kind: Kind, selector: Selector = installed): Promise<Step[]> =>
    (await listIfServed(client, kind, selector)).map((object) => ({
      description: `delete ${describeObject(object)}`,
      run: () => client.delete(kind, { ...object.metadata, resourceVersion: undefined }),
    }));
  const removeAll = async (kinds: Kind[]): Promise<Step[]> =>
    (await Promise.all(kinds.map((kind) => remove(kind)))).flat();

  const reconcilers: Reconciler[] = [
    webAppReconciler(DEFAULT_SCHEMA_OPTIONS),
    teamReconciler(archive, DEFAULT_SCHEMA_OPTIONS),
  ];
  const steps = await removeAll([DEPLOYMENT, DISRUPTION_BUDGET]);
  for (const definition of ALL_DEFINITIONS.toSorted((a, b) => Number(b === WEBAPP) - Number(a === WEBAPP))) {
    if (!(await client.get(CRD, crdName(definition)))) continue;
    const reconciler = reconcilers.find((candidate) => candidate.definition === definition);
    const count = (await listIfServed(client, definition)).length;
    const saving =
      definition === TEAMSPACE
        ? `, after detaching their namespaces and storing their records in ${archive.location}`
        : '';
    steps.push({
      description: `delete the CRD ${crdName(definition)} and its ${count} ${definition.plural}${definition === WEBAPP ? ', after detaching their workloads' : saving}`,
      run: () => removeCrd(client, definition, reconciler),
    });
  }
  // The worker's rights go before the policies that confine them.
  steps.push(
    ...(await removeAll([
      CLUSTER_ROLE_BINDING,
      CLUSTER_ROLE,
      ROLE_BINDING,
      ROLE,
      SERVICE_ACCOUNT,
      POLICY_BINDING,
      POLICY,
    ])),
  );
  steps.push(...(await remove(LEASE, { fieldSelector: `metadata.name=${WORKER_NAME}` })));
  // A namespace of the user's choosing may hold other things, and stays.
  const own = await client.get(NAMESPACE, SYSTEM_NAMESPACE);
  if (own && !isDeleting(own))
    steps.push(...(await remove(NAMESPACE, { fieldSelector: `metadata.name=${SYSTEM_NAMESPACE}` })));

  const namespaces = await client.list(NAMESPACE, { labelSelector: Label.team });
  const names = namespaces.slice(0, 20).map(({ metadata }) => metadata.name);
  const listed = names.length > 0 ? ` (${names.join(', ')}${namespaces.length > names.length ? ', …' : ''})` : '';
  return {
    steps,
    kept: `It keeps ${namespaces.length} team namespaces${listed} with all that is in them, and every record.`,
  };
}

async function listIfServed(client: KubeClient, kind: Kind, selector?: Selector): Promise<Stored[]> {
  try {
    return await client.list(kind, selector);
  } catch (error) {
    if (error instanceof ApiError && error.isKindMissing) return [];
    throw error;
  }
}

async function removeCrd(client: KubeClient, kind: Kind, reconciler: Reconciler | undefined): Promise<void> {
  const name = crdName(kind);
  if (reconciler) {
    // An object without our finalizer would go at once, with no record, and the collector would follow its references.
    await carryOut(client, async () => {
      const unheld = (await listIfServed(client, kind)).filter((object) => !isDeleting(object));
      return { urgent: unheld.flatMap((object) => setFinalizer(kind, object, true)), stages: [] };
    });
  }
  const crd = await client.get(CRD, name);
  if (crd && !isDeleting(crd)) {
    const body = { metadata: { annotations: { [Annotation.allowDelete]: 'true' } } };
    await client.json({
      method: 'PATCH',
      path: pathOf(CRD, { name }),
      body,
      contentType: 'application/merge-patch+json',
    });
    await client.delete(CRD, { name, uid: crd.metadata.uid });
  }
  for (let deadline = performance.now() + PATIENCE_MS; await client.get(CRD, name); await pause(POLL_MS)) {
    const remaining = await listIfServed(client, kind);
    const ours = remaining.filter((object) => isDeleting(object) && hasFinalizer(object));
    if (reconciler && ours.length > 0) {
      await mapConcurrently(ours, CONCURRENCY, (object) => finalize(client, reconciler, object));
      deadline = performance.now() + PATIENCE_MS;
    } else if (remaining.length > 0 && remaining.every(isDeleting)) await failIfStuck(client, kind);
    if (performance.now() > deadline)
      throw new Failure(`the CRD ${name} is still terminating. Run "teamspace uninstall" again`);
  }
}

async function carryOut(client: KubeClient, plan: () => Promise<Plan>): Promise<void> {
  // A running worker may write the same objects, so one conflict is no failure yet.
  for (let tries = 3; ; tries--) {
    const [failure] = (await Execution.of(await plan(), { client }, true)).failed;
    if (!failure) return;
    if (tries === 1) throw new Failure(`${describeFailure(failure)}. Then run "teamspace uninstall" again`);
  }
}

async function finalize(client: KubeClient, reconciler: Reconciler, { metadata }: Stored): Promise<void> {
  const { object, verdict } = await reconcile(reconciler, keyOf(metadata), false, { client });
  if (!verdict?.error) return;
  const now = await listIfServed(client, reconciler.definition, {
    namespace: metadata.namespace,
    fieldSelector: `metadata.name=${metadata.name}`,
  });
  if (!now.some(hasFinalizer)) return;
  const subject = object ? describeObject(object) : metadata.name;
  throw new Failure(
    `${subject} is not finished. ${verdict.message.replace(' The worker keeps trying.', '')} Then run "teamspace uninstall" again`,
  );
}

/** Other controllers get a moment. Their finalizers are never ours to remove. */
async function failIfStuck(client: KubeClient, kind: Kind): Promise<void> {
  await pause(10 * POLL_MS);
  const held = (await listIfServed(client, kind)).filter((object) => otherFinalizers(object).length > 0);
  if (held.length === 0) return;
  const lines = held
    .slice(0, 20)
    .map((object) => `\n  ${describeObject(object)}: ${otherFinalizers(object).join(', ')}`);
  throw new Failure(
    `other controllers' finalizers hold up the CRD ${crdName(kind)}:${lines.join('')}\nOnce they are gone, run "teamspace uninstall" again`,
  );
}
