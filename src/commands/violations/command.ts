/** Lists what is in teams' namespaces and breaks the rules in force there. */
import { type Command, Option } from 'commander';
import { Label } from '../../api/names.js';
import { compact } from '../../apply/watch.js';
import {
  type ClusterFlags,
  examples,
  namespaceName,
  outputOption,
  teamNamespaceOption,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { formatted, print, table } from '../../cli/output.js';
import { chosenNamespace, namespaceOfTeam, requireTeam, requireTeamNamespace } from '../../cli/select.js';
import { findViolations, kindsWithRules, type ObjectViolation, unlistedDefaults } from '../../inspect/violations.js';
import { type Namespace, NAMESPACE } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { explain } from '../../kube/errors.js';
import { keyOf } from '../../kube/objects.js';
import { ruleChecker } from '../../team/rules/evaluate.js';
import { memoize } from '../../util/async.js';
import { CliError, Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { groupBy } from '../../util/json.js';
import { printable } from '../../util/text.js';

interface Flags extends ClusterFlags {
  all?: boolean;
  namespace?: string;
  output: string;
}

interface Report {
  violations: (ObjectViolation & { team?: string; mode?: string })[];
  /** How many of the namespaces have rules. */
  checked: number;
  notes: string[];
  /** What could not be read, and so may hold more. */
  unread: string[];
}

export function addViolations(program: Command): void {
  withClusterFlags(program.command('violations'))
    .description("List the objects and templates that break a team's rules. It changes nothing")
    .argument('[name]', "a TeamSpace's name (default: the team of the namespace)", namespaceName)
    .addOption(new Option('--all', 'every team').conflicts('namespace'))
    .addOption(teamNamespaceOption())
    .addOption(outputOption('table', 'json', 'yaml'))
    .addHelpText('after', '\nExit codes: 0 there is none, 1 there are some, 2 bad usage, 3 not all could be read.')
    .addHelpText('after', examples('teamspace violations payments', 'teamspace violations --all -o json'))
    .action(async (name: string | undefined, flags: Flags) => {
      if (name !== undefined && (flags.all ?? flags.namespace))
        throw new CliError('give only one of a name, --all and -n NAMESPACE', Exit.usage);
      const report = await usingCluster(flags, async (client) =>
        scan(client, await namespacesFor(client, name, flags)),
      );
      if (report.violations.length > 0) io().exitCode = Exit.wrong;
      else if (report.unread.length > 0) io().exitCode = Exit.unknown;
      print(formatted(flags.output, report, present));
    });
}

async function namespacesFor(client: KubeClient, name: string | undefined, flags: Flags): Promise<Namespace[]> {
  if (flags.all) return client.list(NAMESPACE, { labelSelector: Label.rules }, (each) => compact(each, [], 'none'));
  if (name === undefined) return [await requireTeamNamespace(client, chosenNamespace(client, flags))];
  const namespace = await namespaceOfTeam(client, await requireTeam(client, name, 'violations'));
  if (namespace) return [namespace];
  throw new CliError(`TeamSpace ${name} has no namespace. "teamspace describe ${name}" says why`, Exit.unknown);
}

async function scan(client: KubeClient, all: readonly Namespace[]): Promise<Report> {
  const namespaces = all.filter(({ metadata }) => metadata.labels?.[Label.rules]);
  if (namespaces.length === 0) return { violations: [], checked: 0, notes: [], unread: [] };
  const byName = new Map(namespaces.map((namespace) => [namespace.metadata.name, namespace]));
  const checkerOf = memoize((name: string) => ruleChecker(byName.get(name)));
  // Many namespaces take fewer requests together.
  const only = namespaces.length === 1 ? namespaces[0]?.metadata.name : undefined;
  const { violations, unread } = await findViolations(client, await kindsWithRules(client), only, (object) =>
    checkerOf(object.metadata.namespace ?? '')(object),
  );
  const notes = await unlistedDefaults(client, namespaces).catch((error: unknown) => [
    `Could not check that the cluster's default classes are listed: ${explain(error)}.`,
  ]);
  const rows = violations.map((violation) => {
    const labels = byName.get(violation.namespace ?? '')?.metadata.labels;
    return { team: labels?.[Label.team], mode: labels?.[Label.rules], ...violation };
  });
  return {
    violations: [...groupBy(rows, ({ team }) => team).values()].flat(),
    checked: namespaces.length,
    notes,
    unread,
  };
}

function present({ violations, checked, notes, unread }: Report): string {
  const rows = violations.map(({ team = '', mode = '', kind, name, rule, found }) => [
    team,
    mode,
    `${kind} ${name}`,
    rule,
    found,
  ]);
  const asked = new Set(violations.map(({ team, rule, asks }) => `${team}: rules.${rule} ${asks}`));
  const objects = new Set(violations.map((violation) => `${violation.kind} ${keyOf(violation)}`)).size;
  const none = unread.length > 0 ? 'Nothing that could be read breaks a rule.' : 'Nothing breaks a rule.';
  const summary = objects === 1 ? '1 object breaks a rule.' : objects > 1 ? `${objects} objects break a rule.` : none;
  return [
    rows.length > 0 && table([['TEAM', 'MODE', 'OBJECT', 'RULE', 'FOUND'], ...rows]),
    printable([...asked].join('\n')),
    printable([...notes, ...unread.map((what) => `Could not read ${what}`)].join('\n')),
    checked > 0 ? summary : 'No rules are in force.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
