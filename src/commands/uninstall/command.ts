import type { Command } from 'commander';
import { SYSTEM_NAMESPACE } from '../../api/names.js';
import { confirm } from '../../cli/confirm.js';
import {
  type ArchiveFlags,
  archiveFrom,
  archiveOption,
  type ClusterFlags,
  examples,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { note, print, printable } from '../../cli/output.js';
import { refuseNewer } from '../../installation/advice.js';
import { NAMESPACE } from '../../kube/builtin.js';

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
    .action((flags: Flags) =>
      usingCluster(flags, async (client) => {
        const { planLeftovers, planUninstall } = await import('./uninstall.js');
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
      }),
    );
}
