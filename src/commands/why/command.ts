/** Says why pods are missing or something was refused, from how things are now, and what would mend that. */
import type { Command } from 'commander';
import { Label } from '../../api/names.js';
import {
  type ClusterFlags,
  examples,
  outputOption,
  repeated,
  teamNamespaceOption,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { formatted, print, yaml } from '../../cli/output.js';
import { chosenNamespace, requireTeamNamespace } from '../../cli/select.js';
import { describeNamespace } from '../../inspect/describe.js';
import { CRON_JOB, POD } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { ignoreForbidden } from '../../kube/errors.js';
import { isKind } from '../../kube/kinds.js';
import { type KubeObject, nameOf } from '../../kube/objects.js';
import { CliError, Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { nonEmpty } from '../../util/json.js';
import { printable, some } from '../../util/text.js';
import { otherRefusal, ruleCauses, securityCauses, volumeCauses } from './admission.js';
import { type Cause, type Remedy, retryCommand, titleOf } from './cause.js';
import { limitCauses, quotaCauses, usedUp } from './quota.js';
import { readContents, target, type Target, wantsInFiles } from './read.js';
import { claimCauses, sleepCause, stallCauses } from './team.js';
import { findWants, lineage, wantOfNew } from './wants.js';

interface Flags extends ClusterFlags {
  namespace?: string;
  filename?: string[];
  output: string;
}

interface Report {
  causes: Cause[];
  notes: string[];
  /** What could not be read, and so may hide a cause. */
  unread: string[];
}

export function addWhy(program: Command): void {
  withClusterFlags(program.command('why'))
    .description('Say why pods are missing or something was refused, and what would mend that')
    .argument('[object]', 'its KIND/NAME, such as deployment/web (default: all in the namespace)', target)
    .addOption(teamNamespaceOption())
    .option('-f, --filename <path>', 'a manifest that was refused, or - for stdin; may be repeated', repeated(String))
    .addOption(outputOption('text', 'json', 'yaml'))
    .addHelpText('after', '\nExit codes: 0 there is no cause, 1 it found one, 2 bad usage, 3 could not find out.')
    .addHelpText(
      'after',
      examples('teamspace why', 'teamspace why deployment/web -n team-payments', 'teamspace why -f service.yaml'),
    )
    .action(async (only: Target | undefined, flags: Flags) => {
      if (only && flags.filename) throw new CliError('give either KIND/NAME or -f', Exit.usage);
      const report = await usingCluster(flags, (client) => why(client, only, flags));
      if (report.causes.length > 0) io().exitCode = Exit.wrong;
      else if (report.unread.length > 0) io().exitCode = Exit.unknown;
      print(formatted(flags.output, report, present));
    });
}

async function why(client: KubeClient, only: Target | undefined, flags: Flags): Promise<Report> {
  const namespace = await requireTeamNamespace(client, chosenNamespace(client, flags));
  const [team, contents] = await Promise.all([
    describeNamespace(client, nameOf(namespace)),
    readContents(client, namespace),
  ]);
  const notes: string[] = [];
  let wants = flags.filename ? await wantsInFiles(client, contents, flags.filename) : findWants(contents);
  if (only) {
    const { kind, name } = only;
    const isMeant = (object: KubeObject): boolean =>
      lineage(object, contents).some((one) => one.name === name && isKind(one, kind));
    wants = wants.filter(({ owner, others }) => [owner, ...others].some(isMeant));
    if (wants.length === 0 && !(await client.get(kind, name, nameOf(namespace)).catch(ignoreForbidden))) {
      wants = [
        wantOfNew({ ...kind, metadata: { name }, spec: kind === POD ? { containers: [{ name }] } : undefined }, kind),
      ];
      notes.push(
        `There is no ${kind.kind} ${name} that you can read, so only the quotas were checked. "teamspace why -f FILE" checks its manifest.`,
      );
    }
  }

  const known = notes.length > 0 ? [] : wants;
  // Nobody writes the TeamSpace of a claim, and it has its parent's rules.
  const ruled = team.claim && team.parent ? team.parent : team.name;
  const causes = [
    ...known.flatMap((want) => [
      ...ruleCauses(want, contents, ruled),
      ...securityCauses(want, contents),
      ...limitCauses(want, contents),
      ...volumeCauses(want),
    ]),
    ...quotaCauses(wants, contents, team),
  ];
  const isAboutAll = !only && !flags.filename;
  const sleeping = wants.filter(({ owner, missing }) => missing > 0 || isKind(owner, CRON_JOB));
  if (namespace.metadata.labels?.[Label.asleep] && (isAboutAll || sleeping.length > 0))
    causes.unshift(
      sleepCause(
        team,
        sleeping.map(({ owner }) => titleOf(owner)),
      ),
    );
  for (const want of known.filter(({ owner }) => !causes.some(({ objects }) => objects.includes(titleOf(owner))))) {
    const other = otherRefusal(want, contents);
    if (other) causes.push(other);
    else if (want.refusal && !flags.filename)
      notes.push(
        `What refused ${titleOf(want.owner)} is over. Its controller tries again within 16 minutes, or at once after:\n  ${retryCommand(want.owner)}`,
      );
  }

  const claims = claimCauses(team).filter(
    ({ objects }) => isAboutAll || objects[0] === `${only?.kind.kind} ${only?.name}`,
  );
  const stalls = isAboutAll || causes.length > 0 ? stallCauses(team) : [];
  const full = causes.length === 0 ? usedUp(contents) : [];
  if (full.length > 0) notes.push(`These are used up, so whatever needs more is refused: ${full.join(', ')}.`);
  return { causes: [...causes, ...claims, ...stalls], notes, unread: [...contents.unread, ...team.unread] };
}

function present({ causes, notes, unread }: Report): string {
  const indented = (text: string): string => text.trimEnd().replace(/^/gm, '  ');
  const remedy = ({ text, patch, commands = [] }: Remedy, index: number): string =>
    [
      index === 0 ? text : `Or: ${text}`,
      ...(patch ? [indented(yaml(patch))] : []),
      ...(patch && commands.length > 0 ? ['Then run:'] : []),
      ...commands.map(indented),
    ].join('\n');
  const blocks = causes.map(({ objects, message, remedies }) =>
    [`${some(objects)}: ${message.replaceAll('\n', ' ')}`, ...remedies.map(remedy).map(indented)].join('\n'),
  );
  const none = unread.length > 0 ? 'Nothing that could be read is in the way.' : 'Nothing of the team is in the way.';
  const next = 'For a pod that exists and does not run, see "kubectl describe pod".';
  return printable(
    [...(nonEmpty(blocks) ?? [`${none} ${next}`]), ...notes, ...unread.map((what) => `Could not read ${what}`)].join(
      '\n\n',
    ),
  );
}
