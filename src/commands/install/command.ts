import type { Command } from 'commander';
import { withInstallFlags } from '../../../charts/flags.js';
import { duration, examples, usingCluster, withClusterFlags } from '../../cli/flags.js';
import { io } from '../../util/io.js';
import type { InstallFlags } from './install.js';

export function addInstall(program: Command): void {
  withClusterFlags(withInstallFlags(program.command('install')))
    .description('Install or upgrade TeamSpace. An option that is not given keeps its installed value')
    .option('--deployment', 'run the worker in the cluster (default)')
    .option('--no-deployment', 'leave out the Deployment, for a worker under systemd')
    .option('--dry-run', 'show what would be done, and change nothing')
    .option('-y, --yes', 'go on though the change refuses or takes away something')
    .option('--no-wait', 'do not wait for the worker, and do not run doctor')
    .option('--timeout <duration>', 'how long to wait for the worker (default: 5m)', duration)
    .addHelpText(
      'after',
      examples(
        'teamspace install --image example.com/teamspace:0.1.0',
        'teamspace install --max-pods 200',
        'teamspace install --no-webapps --dry-run',
      ) + '\n\nExit codes: 0 done, 1 refused or unhealthy, 2 bad usage or --yes is needed, 3 could not find out.',
    )
    .action(async (flags: InstallFlags) => {
      // Loaded late, like every use of cdk8s-plus, which the worker would otherwise carry in memory.
      const { install } = await import('./install.js');
      io().exitCode = await usingCluster(flags, (client) => install(client, flags));
    });
}
