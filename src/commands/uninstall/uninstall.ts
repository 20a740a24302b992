/** The steps that remove the product and keep all data. They need no worker, and each can be repeated. */
import { installedOptions, recordedOptions } from '../../api/crd.js';
import { crdName, type Definition } from '../../api/definition.js';
import { Label, SYSTEM_NAMESPACE, WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../api/teamspace-grant.js';
import { WEBAPP } from '../../api/webapp.js';
import { actionsOf, type Plan } from '../../apply/actions.js';
import { planRescue } from '../../apply/crd.js';
import type { Archive } from '../../archive/archive.js';
import { type ManagedKind, managedKinds } from '../../controllers/kinds.js';
import { amendmentOf } from '../../controllers/reaper/plan.js';
import { PENDING_NAMESPACES } from '../../controllers/reaper/reconciler.js';
import { unmark } from '../../controllers/teamspace/namespace.js';
import * as builtin from '../../kube/builtin.js';
import type { KubeClient, Selector } from '../../kube/client.js';
import type { Kind } from '../../kube/kinds.js';
import { describeObject, isDeleting, type Stored } from '../../kube/objects.js';
import { carryOut, removeCrd } from './crd.js';

const INSTALLED: Selector = { labelSelector: `${Label.partOf}=${WORKER_NAME}` };
const WORKLOAD: Kind[] = [builtin.DEPLOYMENT, builtin.DISRUPTION_BUDGET];
/** The worker's rights go before the policies that confine them. */
const RIGHTS: Kind[] = [
  builtin.CLUSTER_ROLE_BINDING,
  builtin.CLUSTER_ROLE,
  builtin.ROLE_BINDING,
  builtin.ROLE,
  builtin.SERVICE_ACCOUNT,
  builtin.POLICY_BINDING,
  builtin.POLICY,
];
const MOST_NAMES = 20;

interface Step {
  description: string;
  run(): Promise<void>;
}

export async function planUninstall(client: KubeClient, archive: Archive): Promise<{ steps: Step[]; kept: string }> {
  const namespaces = [
    SYSTEM_NAMESPACE,
    // A Helm release's own namespace has no label of ours.
    recordedOptions(await client.get(builtin.CRD, crdName(TEAMSPACE))).namespace,
    ...(await client.list(builtin.NAMESPACE, INSTALLED)).map(({ metadata }) => metadata.name),
  ];
  // Anyone may use that label, so the name and the place have to fit too.
  const isOurs = (object: Stored): boolean => {
    const { name, namespace = SYSTEM_NAMESPACE } = object.metadata;
    return `${name}-`.startsWith(`${WORKER_NAME}-`) && namespaces.includes(namespace) && !isDeleting(object);
  };
  const remove = async (kinds: Kind[], selector: Selector): Promise<Step[]> => {
    const stepsFor = async (kind: Kind): Promise<Step[]> =>
      (await client.listIfServed(kind, selector)).filter(isOurs).map((object) => ({
        description: `delete ${describeObject(object)}`,
        run: () => client.delete(kind, { ...object.metadata, resourceVersion: undefined }),
      }));
    return (await Promise.all(kinds.map(stepsFor))).flat();
  };

  const managed = managedKinds(archive);
  const crd = (definition: Definition, care?: string): Promise<Step[]> =>
    crdSteps(
      client,
      definition,
      managed.find((kind) => kind.definition === definition),
      care,
    );
  const steps = [
    ...(await remove(WORKLOAD, INSTALLED)),
    // A grant has no finalizer. Its team takes it back when that is finalized.
    ...(await crdSteps(client, TEAMSPACE_GRANT, undefined, ', which ends them')),
    ...(await crd(TEAMSPACE_CLAIM, ', and keep what they claimed')),
    ...(await crd(WEBAPP, ', after detaching their workloads')),
    ...(await crd(TEAMSPACE, `, after detaching their namespaces and storing their records in ${archive.location}`)),
    ...(await cancelSteps(client, archive)),
    ...(await crd(TEAMSPACE_CLASS)),
    ...(await remove(RIGHTS, INSTALLED)),
    ...(await remove([builtin.LEASE], { fieldSelector: `metadata.name=${WORKER_NAME}` })),
    // A namespace of the user's choosing may hold other things, and stays.
    ...(await remove([builtin.NAMESPACE], { fieldSelector: `metadata.name=${SYSTEM_NAMESPACE}` })),
  ];
  const names = (await client.list(builtin.NAMESPACE, { labelSelector: Label.team })).map(
    ({ metadata }) => metadata.name,
  );
  const listed =
    names.length > 0 ? ` (${names.slice(0, MOST_NAMES).join(', ')}${names.length > MOST_NAMES ? ', …' : ''})` : '';
  return {
    steps,
    kept: `It keeps ${names.length} team namespaces${listed} with all that is in them, and every record.`,
  };
}

/** It comes after the teams are gone, since one that is being deleted now may yet mark its namespace. */
async function cancelSteps(client: KubeClient, archive: Archive): Promise<Step[]> {
  const waiting = (): Promise<Stored<builtin.Namespace>[]> =>
    client.list(builtin.NAMESPACE, PENDING_NAMESPACES.selector);
  const count = (await waiting()).length;
  if (count === 0 && !(await client.get(builtin.CRD, crdName(TEAMSPACE)))) return [];
  const run = async (): Promise<void> => {
    for (const namespace of (await waiting()).filter((each) => !isDeleting(each))) {
      const amendment = amendmentOf(namespace, 'Cancelled');
      if (amendment) await archive.amend(amendment, client);
    }
    await carryOut(client, async () => ({ urgent: (await waiting()).flatMap(unmark), stages: [] }));
  };
  return [{ description: `cancel the deletion of the namespaces that wait for it (${count} now)`, run }];
}

async function crdSteps(client: KubeClient, definition: Definition, managed?: ManagedKind, care = ''): Promise<Step[]> {
  const name = crdName(definition);
  const crd = await client.get(builtin.CRD, name);
  if (crd) {
    const count = (await client.listIfServed(definition)).length;
    const description = `delete the CRD ${name} and its ${count} ${definition.plural}${care}`;
    return [
      {
        description,
        run: () => removeCrd(client, definition, managed?.reconcilers(installedOptions(crd, SYSTEM_NAMESPACE))[0]),
      },
    ];
  }
  const rescue = (): Promise<Plan> => planRescue(client, definition, managed?.owned ?? []);
  const orphans = actionsOf(await rescue()).length;
  if (orphans === 0) return [];
  const description = `detach ${orphans} objects from ${definition.plural} that went with their CRD`;
  return [{ description, run: () => carryOut(client, rescue) }];
}
