import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ClusterFlags, examples, outputOption, subject, usingCluster, withClusterFlags } from '../../cli/flags.js';
import { formatted, note, print } from '../../cli/output.js';
import { listCsv, listTable, otherAccessTable } from './format.js';
import { type ListOptions, listTeams, SORT_KEYS } from './list.js';

interface Flags extends ClusterFlags, Omit<ListOptions, 'className' | 'ready'> {
  class?: string;
  ready?: string;
  notReady?: boolean;
  output: string;
}

export function addList(program: Command): void {
  withClusterFlags(program.command('list'))
    .description('List teams, with their use against their quota')
    .option('-l, --selector <selector>', 'only teams with these labels, on the TeamSpace or on its namespace')
    .option(
      '--member <Kind:name>',
      'only teams in whose namespace a RoleBinding names this one, such as User:kim, and their access elsewhere. Repeat it for their groups',
      (text: string, earlier: ListOptions['member'] = []) => [...earlier, subject(text)],
    )
    .addOption(groupByOption())
    .option('--class <name>', 'only teams of this class; "" for those with none')
    .addOption(new Option('--ready [boolean]', 'only teams that are Ready').choices(['true', 'false']).preset('true'))
    .addOption(new Option('--not-ready', 'only teams that are not, or are above their budget').conflicts('ready'))
    .option('--over-quota', 'only teams that use more than their quota, or are above their budget')
    .addOption(
      new Option('--sort-by <key>', 'the order; the oldest or the largest use comes first')
        .choices(SORT_KEYS)
        .default('name'),
    )
    .addOption(outputOption('table', 'json', 'yaml', 'csv'))
    .addHelpText(
      'after',
      examples(
        'teamspace list --sort-by cpu',
        'teamspace list --class standard --not-ready',
        'teamspace list --member User:kim',
        'teamspace list --group-by label:cost-center',
        'teamspace list -l cost-center=4711 -o csv > teams.csv',
      ),
    )
    .action(async (flags: Flags) => {
      const { selector, class: className, overQuota, member, output } = flags;
      const ready = flags.notReady ? false : flags.ready === undefined ? undefined : flags.ready === 'true';
      const isFiltered = [selector, className, ready, overQuota, member].some((filter) => filter !== undefined);
      const listing = await usingCluster(flags, (client) => listTeams(client, { ...flags, className, ready }));
      if (output !== 'table') print(formatted(output, listing, listCsv));
      else {
        if (listing.teams.length > 0) print(listTable(listing, Date.now()));
        else note(isFiltered ? 'No TeamSpace matches.' : 'No TeamSpaces were found.');
        if (listing.otherAccess?.length) print(`\n${otherAccessTable(listing.otherAccess)}`);
      }
      if (listing.unread) note(`warning: you may not list ${listing.unread.join(', ')}, so there may be more access.`);
    });
}

export function groupByOption(): Option {
  return new Option('--group-by <key>', 'totals for each class, parent or label:KEY').argParser((text) => {
    if (/^(class|parent|label:.+)$/.test(text)) return text;
    throw new InvalidArgumentError('Write class, parent or label:KEY.');
  });
}
