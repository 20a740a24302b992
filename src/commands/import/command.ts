import { type Command, Option } from 'commander';
import { QUALIFIED_NAME } from '../../api/schema.js';
import {
  type ClusterFlags,
  examples,
  namespaceName,
  outputOption,
  repeated,
  usingCluster,
  withClusterFlags,
  workerNamespaceOption,
} from '../../cli/flags.js';
import { json, note, print, yaml } from '../../cli/output.js';
import { CliError, Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { type ImportFlags, importNamespaces } from './import.js';
import { consentFor, report } from './report.js';

interface Flags extends ClusterFlags, ImportFlags {
  consent?: true;
  cleanup?: true;
  details?: true;
  output: string;
}

export function addImport(program: Command): void {
  withClusterFlags(program.command('import'))
    .description('Print TeamSpaces that describe existing namespaces. It changes nothing')
    .argument('[namespace...]', 'the namespaces', repeated(namespaceName))
    .option('-l, --selector <selector>', 'the namespaces with these labels, as for kubectl')
    .option('--parent-by <label>', 'group the namespaces under a parent for each value of this label')
    .option('--consent', 'print one command that consents for all, in place of the TeamSpaces')
    .addOption(
      new Option('--cleanup', 'print the commands that remove what the TeamSpaces replace, in place of them').conflicts(
        'consent',
      ),
    )
    .option('--force', "import a platform's own namespace too, such as openshift-ingress")
    .option('--details', 'list all that each note is about')
    .addOption(workerNamespaceOption())
    .addOption(outputOption('yaml', 'json'))
    .addHelpText(
      'after',
      examples(
        'teamspace import legacy-payments > payments.yaml',
        'teamspace import -l team --parent-by team > teams.yaml',
        'teamspace import -l team --consent | sh',
      ) +
        '\n\nWhat will differ, and whatever could not be carried over, goes to standard error. Read it before you apply.',
    )
    .action(async (names: string[], flags: Flags) => {
      const { selector, parentBy } = flags;
      if (selector === '' || names.length > 0 === (selector !== undefined))
        throw new CliError('say which namespaces to import: give either their names or -l SELECTOR', Exit.usage);
      if (parentBy !== undefined && !new RegExp(QUALIFIED_NAME).test(parentBy))
        throw new CliError('--parent-by takes the key of a label, such as example.com/team', Exit.usage);
      const imported = await usingCluster(flags, (client) => importNamespaces(client, names, flags));
      const { parents, described } = imported;
      // Consent may be given after the file was applied, and again.
      const skipped = imported.skipped.filter(({ cause }) => !flags.consent || !['asked', 'held'].includes(cause));
      const served = described.length + imported.skipped.length - skipped.length;
      // A selector may well match what no team can have. A name that was asked for is owed, and so is what can be mended.
      if (served === 0 || skipped.some(({ cause }) => names.length > 0 || cause === 'pods' || cause === 'overwrite'))
        io().exitCode = Exit.wrong;

      const items = [...parents, ...described.map(({ manifest }) => manifest)];
      const script = flags.consent
        ? [consentFor(described, imported.skipped)]
        : flags.cleanup && described.map(({ cleanup }) => cleanup);
      if (script) for (const line of script.filter((line) => line !== undefined)) print(line);
      else if (flags.output === 'json') print(json({ apiVersion: 'v1', kind: 'List', items }));
      else if (items.length > 0) print(yaml(...items));
      if (served + skipped.length === 0)
        note('error: no namespace matches the selector. "kubectl get namespaces --show-labels" shows their labels');
      for (const section of report({ ...imported, described: script ? [] : described, skipped }, flags.details))
        note(`\n${section}`);
    });
}
