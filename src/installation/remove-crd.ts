/** Deletes one of our CRDs. While it is terminating, the worker's own rule applies to each object: detach, record, let go. */
import { installedOptions } from '../api/crd.js';
import { crdName, type Definition } from '../api/definition.js';
import { Annotation, SYSTEM_NAMESPACE } from '../api/names.js';
import { TEAMSPACE_CLAIM } from '../api/teamspace-claim.js';
import { TEAMSPACE_GRANT } from '../api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../api/teamspace-request.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { WEBAPP } from '../api/webapp.js';
import { actionsOf, hasFinalizer, otherFinalizers, type Plan, setFinalizer } from '../apply/actions.js';
import { planRescue, readActiveCrd } from '../apply/crd.js';
import { describeFailure, Execution } from '../apply/execute.js';
import { Snapshot, type TrustedStores } from '../apply/reader.js';
import { reconcile, type Reconciler } from '../apply/reconcile.js';
import type { Archive } from '../archive/archive.js';
import { managedKinds } from '../controllers/kinds.js';
import { CRD } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import type { Kind } from '../kube/kinds.js';
import { describeObject, isDeleting, keyOf, type Stored } from '../kube/objects.js';
import { mapConcurrently, pause } from '../util/async.js';
import { CliError } from '../util/errors.js';
import type { Step } from './parts.js';

const CONCURRENCY = 16;
const POLL_MS = 200;
const PATIENCE_MS = 60_000;

export async function crdSteps(client: KubeClient, definition: Definition, archive: Archive): Promise<Step[]> {
  // Neither has a finalizer. A grant's team takes it back when that is finalized.
  const finalized = managedKinds(archive).filter(
    (kind) => kind.definition !== TEAMSPACE_GRANT && kind.definition !== TEAMSPACE_REQUEST,
  );
  const managed = finalized.find((kind) => kind.definition === definition);
  const care = new Map<Definition, string>([
    [TEAMSPACE_GRANT, ', which ends them'],
    [TEAMSPACE_CLAIM, ', and keep what they claimed'],
    [WEBAPP, ', after detaching their workloads'],
    [TEAMSPACE, `, after detaching their namespaces and storing their records in ${archive.location}`],
  ]);
  const name = crdName(definition);
  const crd = await client.get(CRD, name);
  if (crd) {
    const count = (await client.listIfServed(definition)).length;
    const description = `delete the CRD ${name} and its ${count} ${definition.plural}${care.get(definition) ?? ''}`;
    const options = installedOptions(crd, SYSTEM_NAMESPACE);
    return [{ description, run: () => removeCrd(client, definition, managed?.reconcilers(options)[0]) }];
  }
  const rescue = (): Promise<Plan> => planRescue(client, definition, managed?.owned ?? []);
  const orphans = actionsOf(await rescue()).length;
  if (orphans === 0) return [];
  const description = `detach ${orphans} objects from ${definition.plural} that went with their CRD`;
  return [{ description, run: () => carryOut(client, rescue) }];
}

async function removeCrd(client: KubeClient, kind: Definition, reconciler: Reconciler | undefined): Promise<void> {
  const name = crdName(kind);
  if (reconciler) {
    // An object without our finalizer would go at once, with no record, and the collector would follow its references.
    await carryOut(client, async () => {
      const unheld = (await client.listIfServed(kind)).filter((object) => !isDeleting(object));
      return { urgent: unheld.flatMap((object) => setFinalizer(kind, object, true)), stages: [] };
    });
  }
  const crd = await readActiveCrd(client, kind);
  if (crd) {
    const annotations = { ...crd.metadata.annotations, [Annotation.allowDelete]: 'true' };
    await client.patch(CRD, { name }, [{ op: 'add', path: '/metadata/annotations', value: annotations }]);
    await client.delete(CRD, { name, uid: crd.metadata.uid });
  }
  let left = Infinity;
  for (let deadline = performance.now() + PATIENCE_MS; await client.get(CRD, name); await pause(POLL_MS)) {
    const remaining = await client.listIfServed(kind);
    const ours = remaining.filter((object) => isDeleting(object) && hasFinalizer(object));
    if (reconciler && ours.length > 0) {
      // Each team looks for its children, which would otherwise be a list of all teams for each.
      const { trusted } = await Snapshot.take(client, [reconciler.watch]);
      await mapConcurrently(ours, CONCURRENCY, (object) => finalize(client, reconciler, object, trusted));
      if (ours.length !== left) deadline = performance.now() + PATIENCE_MS;
      left = ours.length;
    } else if (remaining.length > 0 && remaining.every(isDeleting)) await failIfStuck(client, kind);
    if (performance.now() > deadline)
      throw new CliError(`the CRD ${name} is still terminating. Run this command again`);
  }
}

export async function carryOut(client: KubeClient, plan: () => Promise<Plan>): Promise<void> {
  // A running worker may write the same objects, so one conflict is no failure yet.
  for (let tries = 3; ; tries--) {
    const [failure] = (await Execution.of(await plan(), { client }, true)).failed;
    if (!failure) return;
    if (tries === 1) throw new CliError(`${describeFailure(failure)}. Then run this command again`);
  }
}

async function finalize(
  client: KubeClient,
  reconciler: Reconciler,
  { metadata }: Stored,
  trusted: TrustedStores,
): Promise<void> {
  const { object, readiness } = await reconcile(reconciler, keyOf(metadata), false, { client, trusted });
  if (!readiness?.error) return;
  const { name, namespace } = metadata;
  const now = await client.listIfServed(reconciler.watch.kind, { namespace, fieldSelector: `metadata.name=${name}` });
  if (!now.some(hasFinalizer)) return;
  const subject = object ? describeObject(object) : name;
  throw new CliError(`${subject} is not finished. ${readiness.cause ?? readiness.message} Then run this command again`);
}

/** Other controllers get a moment. Their finalizers are never ours to remove. */
async function failIfStuck(client: KubeClient, kind: Kind): Promise<void> {
  await pause(10 * POLL_MS);
  const held = (await client.listIfServed(kind)).filter((object) => otherFinalizers(object).length > 0);
  if (held.length === 0) return;
  const lines = held.slice(0, 20).map((each) => `  ${describeObject(each)}: ${otherFinalizers(each).join(', ')}`);
  const heading = `other controllers' finalizers hold up the CRD ${crdName(kind)}:`;
  throw new CliError([heading, ...lines, 'Once they are gone, run this command again'].join('\n'));
}
