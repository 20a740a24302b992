import { type Command, InvalidArgumentError, Option } from 'commander';
import { wantsColour } from '../../cli/colour.js';
import { type ClusterFlags, examples, usingCluster, withClusterFlags, workerNamespaceOption } from '../../cli/flags.js';
import { type InputFlags, usingInput, withInputFlags } from '../../cli/input-flags.js';
import { json, note, print } from '../../cli/output.js';
import { Exit, CliError } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { FINDINGS } from './report.js';

const EXIT_CODES = { unchanged: Exit.good, changed: Exit.wrong, unknown: Exit.unknown };

type Finding = keyof typeof FINDINGS;

interface Flags extends ClusterFlags, InputFlags {
  output: 'diff' | 'json' | 'markdown';
  prune?: boolean;
  selector?: string;
  summary?: boolean;
  failOn?: Finding[];
  namespace: string;
}

export function addPlan(program: Command): void {
  withClusterFlags(withInputFlags(program.command('plan')))
    .description('Show what applying TeamSpaces, classes, claims or WebApps would change. It writes nothing')
    .addOption(new Option('-o, --output <format>', 'the format').choices(['diff', 'json', 'markdown']).default('diff'))
    .option('--prune', 'also show the deletion of each TeamSpace and class that is missing from the input')
    .option('-l, --selector <selector>', 'with --prune: only of those that have these labels, and of such claims too')
    .option('--summary', 'a line for each team, in place of the diff')
    .option('--fail-on <list>', `exit 1 only for these: ${Object.keys(FINDINGS).join()}`, findings)
    .addOption(workerNamespaceOption())
    .addHelpText(
      'after',
      '\nExit codes: 0 no change, 1 a change, 2 bad usage or input, 3 the cluster could not be read.',
    )
    .addHelpText(
      'after',
      examples(
        'teamspace plan -f payments.yaml',
        'teamspace plan -f classes/standard.yaml',
        'teamspace plan -R -f teams/ --prune --fail-on stalled,delete -o markdown',
        "teamspace plan -R -f teams/ -o json | jq '.items[] | select(.overQuota != []) | .name'",
      ),
    )
    .action(run);
}

function findings(text: string, earlier: readonly Finding[] = []): Finding[] {
  const names = text.split(',');
  if (names.every((name) => Object.hasOwn(FINDINGS, name))) return [...earlier, ...(names as Finding[])];
  throw new InvalidArgumentError(`Name some of ${Object.keys(FINDINGS).join()}.`);
}

function run(flags: Flags): Promise<void> {
  const { output, summary, selector, failOn } = flags;
  if (selector !== undefined && !flags.prune)
    throw new CliError('-l limits --prune. Add that, or leave it out', Exit.usage);
  if (summary && output === 'json')
    throw new CliError('--summary is for people. Leave out that or -o json', Exit.usage);
  const prune = flags.prune ? { labelSelector: selector } : undefined;
  return usingInput(flags, (loaded, progress) =>
    usingCluster(flags, async (client) => {
      const { planInput } = await import('./plan.js');
      const { planText, planMarkdown, planSummary } = await import('./format.js');
      const report = await planInput(loaded, { client, namespace: flags.namespace, progress, prune });
      const found = failOn?.some((name) => report.items.some(FINDINGS[name]));
      io().exitCode =
        !failOn || report.verdict === 'unknown' ? EXIT_CODES[report.verdict] : found ? Exit.wrong : Exit.good;
      if (output === 'json') print(json(report));
      else if (output === 'markdown') print(planMarkdown(report, !summary));
      else print(summary ? planSummary(report) : planText(report, wantsColour()));
      const failed = report.items.find(({ unknown }) => unknown);
      if (failed) note(`error: the plan is not complete. ${failed.unknown}`);
    }),
  );
}
