import { type Command, Option } from 'commander';
import {
  type ClusterFlags,
  duration,
  examples,
  outputOption,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { age, formatted, note, print, yaml } from '../../cli/output.js';
import { KubeClient, serverTime } from '../../kube/client.js';
import { PEAK_WINDOW_MS } from '../../team/quota/history.js';
import { groupByOption } from './command.js';
import { groupsOf, readRows } from './list.js';
import { suggestion, totalOf, usageCsv, usageOf, usageTable } from './usage.js';

interface Flags extends ClusterFlags {
  selector?: string;
  idle?: number;
  groupBy?: string;
  suggest?: boolean;
  output: string;
}

export function addUsage(program: Command): void {
  withClusterFlags(program.command('usage'))
    .description("Show each team's quota, use and peak of the last 30 days, and since when it has had no pod")
    .option('-l, --selector <selector>', 'only teams with these labels, on the TeamSpace or on its namespace')
    .option('--idle <duration>', 'only teams that have had no pod for this long, such as 14d', duration)
    .addOption(groupByOption())
    .addOption(
      new Option('--suggest', 'print smaller quotas, a quarter above the peak, as a patch').conflicts([
        'groupBy',
        'output',
      ]),
    )
    .addOption(outputOption('table', 'json', 'yaml', 'csv'))
    .addHelpText(
      'after',
      examples(
        'teamspace usage --idle 14d',
        'teamspace usage --group-by parent -o csv',
        'teamspace usage --suggest > smaller.yaml',
      ),
    )
    .action((flags: Flags) => usingCluster(flags, (client) => showUsage(client, flags)));
}

async function showUsage(client: KubeClient, { selector, idle, groupBy, suggest, output }: Flags): Promise<void> {
  const [{ found }, now] = [await readRows(client, selector), serverTime(client)];
  const rows = found
    .map(([team, row]) => ({ ...row, team, usage: usageOf(team, row, now) }))
    .filter(({ usage }) => idle === undefined || now - Date.parse(usage.idleSince ?? '') >= idle);
  if (suggest) {
    const patches = rows.flatMap(({ team, usage }) => {
      const [patch, since] = [suggestion(team, usage), Date.parse(usage.recordedSince ?? '')];
      return patch && since
        ? `# By the peak of the last ${age(Math.min(now - since, PEAK_WINDOW_MS))}.\n${yaml(patch)}`
        : [];
    });
    return patches.length > 0 ? print(patches.join('---\n')) : note('No quota is more than a quarter above its peak.');
  }
  const teams = rows.map(({ usage }) => usage);
  const groups =
    groupBy === undefined
      ? undefined
      : groupsOf(rows, groupBy).map(([name, own]) => ({ name, ...totalOf(own.map(({ usage }) => usage)) }));
  const report = { teams, groups, totals: totalOf(teams) };
  if (output !== 'table') print(formatted(output, report, usageCsv));
  else if (teams.length > 0) print(usageTable(report, now));
  else note((selector ?? idle) === undefined ? 'No TeamSpaces were found.' : 'No TeamSpace matches.');
}
