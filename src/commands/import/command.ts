import { type Command, Option } from 'commander';
import {
  type ClusterFlags,
  examples,
  namespaceName,
  usingCluster,
  withClusterFlags,
  workerNamespaceOption,
} from '../../cli/flags.js';
import { json, note, print, yaml } from '../../cli/output.js';
import { Exit, Failure } from '../../support/errors.js';

interface Flags extends ClusterFlags {
  selector?: string;
  parentBy?: string;
  consent?: true;
  cleanup?: true;
  details?: true;
  force?: true;
  namespace: string;
  output: string;
}

export function addImport(program: Command): void {
  withClusterFlags(program.command('import'))
    .description('Print TeamSpaces that describe existing namespaces. It changes nothing')
    .argument('[namespace...]', 'the namespaces', (name: string, earlier: string[] = []) => [
      ...earlier,
      namespaceName(name),
    ])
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
    .addOption(new Option('-o, --output <format>', 'the format').choices(['yaml', 'json']).default('yaml'))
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
      const { selector, parentBy, force, namespace: workerNamespace } = flags;
      if (selector === '' || names.length > 0 === (selector !== undefined))
        throw new Failure('say which namespaces to import: give either their names or -l SELECTOR', Exit.usage);
      const { QUALIFIED_NAME } = await import('../../api/schema.js');
      if (parentBy !== undefined && !new RegExp(QUALIFIED_NAME).test(parentBy))
        throw new Failure('--parent-by takes the key of a label, such as example.com/team', Exit.usage);
      const [{ importNamespaces }, { consentFor, report }] = await Promise.all([
        import('./import.js'),
        import('./report.js'),
      ]);
      const imported = await usingCluster(flags, (client) =>
        importNamespaces(client, { names, selector, parentBy, force, workerNamespace, progress: note }),
      );
      const { parents, described } = imported;
      // Consent may be given after the file was applied, and again.
      const skipped = imported.skipped.filter(({ cause }) => !flags.consent || !['asked', 'held'].includes(cause));
      const served = described.length + imported.skipped.length - skipped.length;
      // A selector may well match what no team can have. A name that was asked for is owed, and so is what can be mended.
      if (served === 0 || skipped.some(({ cause }) => names.length > 0 || cause === 'pods' || cause === 'overwrite'))
        process.exitCode = Exit.wrong;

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
