/** Removes the product and keeps all data. The steps need no worker, and each can be repeated. */
import type { Command } from 'commander';
import { crdName } from '../../api/definition.js';
import { Label, SYSTEM_NAMESPACE } from '../../api/names.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../api/teamspace-request.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { WEBAPP } from '../../api/webapp.js';
import type { Archive } from '../../archive/archive.js';
import { confirm } from '../../cli/confirm.js';
import { type ClusterFlags, examples, usingCluster, withClusterFlags } from '../../cli/flags.js';
import { note, print } from '../../cli/output.js';
import { type ArchiveFlags, archiveFrom, archiveOption } from '../../cli/worker-flags.js';
import { amendmentOf } from '../../controllers/gc/plan.js';
import { PENDING_NAMESPACES } from '../../informers/watches.js';
import { refuseNewer } from '../../installation/advice.js';
import { planClearUp } from '../../installation/clear-up.js';
import { Holdings } from '../../installation/holdings.js';
import { deletion, isAmong, listParts, POLICIES, type Step, WORKER_KINDS } from '../../installation/parts.js';
import { readOptions } from '../../installation/read.js';
import { carryOut, crdSteps } from '../../installation/remove-crd.js';
import { CRD, NAMESPACE, type Namespace } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { isDeleting, nameOf, type Stored } from '../../kube/objects.js';
import { unmark } from '../../team/namespace/writes.js';
import { printable, some } from '../../util/text.js';

const MOST_NAMES = 20;

interface Flags extends ClusterFlags, ArchiveFlags {
  dryRun?: boolean;
  yes?: boolean;
  leftovers?: boolean;
}

export function addUninstall(program: Command): void {
  withClusterFlags(program.command('uninstall'))
    .description("Remove TeamSpace, and leave every team's namespace and every record")
    .option('--leftovers', 'remove only what Helm or a GitOps tool has left of the options that are switched off')
    .option('--dry-run', 'show what would be done, and change nothing')
    .option('-y, --yes', 'do not ask first')
    .addOption(archiveOption())
    .addHelpText('after', examples('teamspace uninstall --dry-run', 'teamspace uninstall --yes'))
    .action((flags: Flags) => usingCluster(flags, (client) => uninstall(client, flags)));
}

async function uninstall(client: KubeClient, flags: Flags): Promise<void> {
  await refuseNewer(client);
  const { steps, kept } = flags.leftovers
    ? { steps: await planLeftovers(client), kept: 'It keeps the installation and every team.' }
    : await planUninstall(client, archiveFrom(flags));
  const nothing = flags.leftovers ? 'Nothing is left over.' : 'TeamSpace is not installed.';
  if (steps.length === 0) return print(`${nothing} There is nothing to do.`);
  print(`On ${client.transport.credentials.server.origin}, this will:`);
  for (const step of steps) print(printable(`  - ${step.description}`));
  print(kept);
  if (flags.dryRun) return;
  if (!flags.yes) await confirm();
  for (const step of steps) {
    await step.run();
    note(`done: ${step.description}`);
  }
  if (flags.leftovers) return;
  print('TeamSpace is removed.');
  if (await client.get(NAMESPACE, SYSTEM_NAMESPACE))
    note(`Namespace ${SYSTEM_NAMESPACE} is still terminating. Wait until it is gone before you install again.`);
}

async function planUninstall(client: KubeClient, archive: Archive): Promise<{ steps: Step[]; kept: string }> {
  const parts = await listParts(client);
  const remove = (objects: Stored[]): Step[] => objects.map((object) => deletion(client, object));
  // A namespace of the user's choosing may hold other things, and stays.
  const own = await client.get(NAMESPACE, SYSTEM_NAMESPACE);
  const steps = [
    ...remove(parts.filter(isAmong(WORKER_KINDS))),
    ...(await crdSteps(client, TEAMSPACE_GRANT, archive)),
    ...(await crdSteps(client, TEAMSPACE_REQUEST, archive)),
    ...(await crdSteps(client, TEAMSPACE_CLAIM, archive)),
    ...(await crdSteps(client, WEBAPP, archive)),
    ...(await crdSteps(client, TEAMSPACE, archive)),
    ...(await cancelSteps(client, archive)),
    ...(await crdSteps(client, TEAMSPACE_CLASS, archive)),
    ...remove(parts.filter((part) => !isAmong(WORKER_KINDS)(part))),
    ...remove(own && !isDeleting(own) ? [own] : []),
  ];
  const namespaces = await client.list(NAMESPACE, { labelSelector: Label.team });
  const names = some(namespaces.map(nameOf), ', ', MOST_NAMES);
  const kept = `${namespaces.length} team namespaces${names && ` (${names})`}`;
  return { steps, kept: `It keeps ${kept} with all that is in them, and every record.` };
}

/** What Helm or a GitOps tool leaves of an option that is switched off. */
async function planLeftovers(client: KubeClient): Promise<Step[]> {
  const options = await readOptions(client);
  const policies = options.policies ? [] : (await listParts(client)).filter(isAmong(POLICIES));
  const holdings = new Holdings(client, await client.listIfServed(TEAMSPACE));
  return [...(await planClearUp(client, options, holdings)), ...policies.map((policy) => deletion(client, policy))];
}

/** It comes after the teams are gone, since one that is being deleted now may yet mark its namespace. */
async function cancelSteps(client: KubeClient, archive: Archive): Promise<Step[]> {
  const waiting = (): Promise<Stored<Namespace>[]> => client.list(NAMESPACE, PENDING_NAMESPACES.selector);
  const count = (await waiting()).length;
  if (count === 0 && !(await client.get(CRD, crdName(TEAMSPACE)))) return [];
  const run = async (): Promise<void> => {
    for (const namespace of (await waiting()).filter((each) => !isDeleting(each))) {
      const amendment = amendmentOf(namespace, 'Cancelled');
      if (amendment) await archive.amend(amendment, client);
    }
    await carryOut(client, async () => ({ urgent: (await waiting()).flatMap(unmark), stages: [] }));
  };
  return [{ description: `cancel the deletion of the namespaces that wait for it (${count} now)`, run }];
}
