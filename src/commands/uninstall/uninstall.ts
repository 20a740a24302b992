/** The steps that remove the product and keep all data. They need no worker, and each can be repeated. */
import { installedOptions, recordedOptions } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import { Label, SYSTEM_NAMESPACE } from '../../api/names.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../api/teamspace-grant.js';
import { WEBAPP } from '../../api/webapp.js';
import type { Archive } from '../../archive/archive.js';
import { amendmentOf } from '../../controllers/reaper/plan.js';
import { PENDING_NAMESPACES } from '../../controllers/reaper/reconciler.js';
import { unmark } from '../../controllers/teamspace/namespace.js';
import { deletion, isAmong, listParts, POLICIES, type Step, WORKLOAD } from '../../installation/parts.js';
import * as builtin from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { planClearUp } from '../install/clear-up.js';
import { carryOut, crdSteps } from './crd.js';

const MOST_NAMES = 20;

export async function planUninstall(client: KubeClient, archive: Archive): Promise<{ steps: Step[]; kept: string }> {
  const parts = await listParts(client);
  const remove = (objects: Stored[]): Step[] => objects.map((object) => deletion(client, object));
  // A namespace of the user's choosing may hold other things, and stays.
  const own = await client.get(builtin.NAMESPACE, SYSTEM_NAMESPACE);
  const steps = [
    ...remove(parts.filter(isAmong(WORKLOAD))),
    ...(await crdSteps(client, TEAMSPACE_GRANT, archive)),
    ...(await crdSteps(client, TEAMSPACE_CLAIM, archive)),
    ...(await crdSteps(client, WEBAPP, archive)),
    ...(await crdSteps(client, TEAMSPACE, archive)),
    ...(await cancelSteps(client, archive)),
    ...(await crdSteps(client, TEAMSPACE_CLASS, archive)),
    ...remove(parts.filter((part) => !isAmong(WORKLOAD)(part))),
    ...remove(own && !isDeleting(own) ? [own] : []),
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

/** What Helm or a GitOps tool leaves of an option that is switched off. */
export async function planLeftovers(client: KubeClient): Promise<Step[]> {
  const crd = await client.get(builtin.CRD, crdName(TEAMSPACE));
  const options = installedOptions(crd, recordedOptions(crd).namespace ?? SYSTEM_NAMESPACE);
  const policies = options.policies ? [] : (await listParts(client)).filter(isAmong(POLICIES));
  return [
    ...(await planClearUp(client, options, await client.listIfServed(TEAMSPACE), undefined, options)),
    ...policies.map((policy) => deletion(client, policy)),
  ];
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
