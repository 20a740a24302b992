import type { Command } from 'commander';
import {
  type ClusterFlags,
  examples,
  namespaceName,
  outputOption,
  teamNamespaceOption,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { formatted, print } from '../../cli/output.js';
import { chosenNamespace } from '../../cli/select.js';
import { describeNamespace, describeTeam } from '../../inspect/describe.js';
import { CliError, Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { descriptionText } from './format.js';

interface Flags extends ClusterFlags {
  namespace?: string;
  output: string;
}

export function addDescribe(program: Command): void {
  withClusterFlags(program.command('describe'))
    .description(
      'Show a team: its use against quota and budget, its defaults, its isolation, its rules, its namespaces and its claims',
    )
    .argument('[name]', "a TeamSpace's name (default: the team of the namespace)", namespaceName)
    .addOption(teamNamespaceOption())
    .addOption(outputOption('text', 'json', 'yaml'))
    .addHelpText('after', examples('teamspace describe payments', 'teamspace describe -n team-payments-dev'))
    .action(async (name: string | undefined, flags: Flags) => {
      if (name !== undefined && flags.namespace !== undefined)
        throw new CliError("give either a team's name or -n NAMESPACE", Exit.usage);
      const description = await usingCluster(flags, (client) =>
        name === undefined ? describeNamespace(client, chosenNamespace(client, flags)) : describeTeam(client, name),
      );
      if (description.unread.length > 0) io().exitCode = Exit.unknown;
      print(formatted(flags.output, description, descriptionText));
    });
}
