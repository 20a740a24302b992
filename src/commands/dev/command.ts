import type { Command } from 'commander';
import { examples } from '../../cli/flags.js';
import { logLevelOption } from '../../cli/logger.js';
import { Exit, CliError } from '../../util/errors.js';
import type { DevFlags } from './dev.js';

export function addDev(program: Command): void {
  program
    .command('dev')
    .description('Run the worker with an example, on a throwaway local control plane or on a cluster that you name')
    .option('--context <name>', "use this context's cluster. It shows what it will install, and asks first")
    .option('--kubeconfig <file>', 'where that context is (default: $KUBECONFIG, or ~/.kube/config)')
    .option('-y, --yes', 'do not ask first')
    .addOption(logLevelOption())
    .addHelpText('after', examples('teamspace dev', 'teamspace dev --context kind-kind'))
    .action(async (flags: DevFlags) => {
      const { context, kubeconfig } = flags;
      if (context) return (await import('./dev.js')).runOnNamedCluster(flags);
      if (context !== undefined || kubeconfig !== undefined)
        throw new CliError('dev never uses the current context. Name one with --context NAME', Exit.usage);
      return (await import('./dev.js')).runOnLocalCluster(flags);
    });
}
