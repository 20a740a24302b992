/** A member asks for more quota, for a role, or to stay awake, for a time. */
import { type Command, Option } from 'commander';
import { currentReason, isReady } from '../../api/conditions.js';
import {
  LONGEST_WAKE,
  TEAMSPACE_REQUEST,
  TeamSpaceRequest,
  type TeamSpaceRequestSpec,
} from '../../api/teamspace-request.js';
import { type AmountFlags, quotaFrom, withAmountFlags } from '../../cli/amount-flags.js';
import {
  type ClusterFlags,
  duration,
  examples,
  teamNamespaceOption,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { note, print } from '../../cli/output.js';
import { chosenNamespace, requireTeamNamespace } from '../../cli/select.js';
import { isStalled, nameFrom, readyMessage, refuseInvalid, timeoutOption, waitFor } from '../../cli/submit.js';
import type { KubeClient } from '../../kube/client.js';
import { keyOf, nameOf } from '../../kube/objects.js';
import { whoAmI } from '../../kube/reviews.js';
import { APPROVED, PENDING } from '../../team/grants/request.js';
import { durationMs, formatDuration } from '../../util/duration.js';
import { CliError, Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { printable } from '../../util/text.js';

interface Flags extends ClusterFlags, AmountFlags {
  namespace?: string;
  for?: number;
  reason?: string;
  role?: string;
  wait?: boolean;
  timeout?: number;
}

export function addRequest(program: Command): void {
  const command = withClusterFlags(program.command('request'))
    .description('Ask for more quota in your namespace, or for a role there, for a time')
    .addOption(teamNamespaceOption())
    .option('--for <duration>', 'how long it is to last once it is approved, such as 12h', duration)
    .option('--reason <text>', 'why, for whoever answers');
  withAmountFlags(command, (key) => `raise ${key} to at least this`)
    .option('--role <role>', 'a role for yourself, such as admin')
    .option('--wait', 'wait for the answer, and exit 0 only once it is in force')
    .option(
      '--timeout <duration>',
      'how long to wait (default: 30s for the worker, or with --wait until the answer)',
      duration,
    )
    .addHelpText('after', examples('teamspace request --for 12h --reason "Load test before the sale" --pods 40 --wait'))
    .action(async (flags: Flags) => {
      const [{ for: forMs, reason, role }, quota] = [flags, quotaFrom(flags)];
      if (!forMs || !reason) throw new CliError('say for how long and why: --for 12h --reason TEXT', Exit.usage);
      if (!quota && !role)
        throw new CliError('say what you need: --pods, --cpu, --memory, --quota or --role', Exit.usage);
      await usingCluster(flags, (client) => ask(client, { quota, role, for: formatDuration(forMs), reason }, flags));
    });
}

export function addWake(program: Command): void {
  withClusterFlags(program.command('wake'))
    .description('Wake your namespace, or keep it awake, for a time')
    .addOption(teamNamespaceOption('edit'))
    .addOption(
      new Option('--for <duration>', `how long, at most ${LONGEST_WAKE}`)
        .argParser(duration)
        .default(durationMs('2h'), '2h'),
    )
    .option('--reason <text>', 'why, for the record', 'Wake')
    .addOption(timeoutOption('30s'))
    .addHelpText('after', examples('teamspace wake --for 2h'))
    .action(async (flags: Flags & { for: number; reason: string }) => {
      if (flags.for === 0 || flags.for > durationMs(LONGEST_WAKE))
        throw new CliError(`--for must be above 0, and at most ${LONGEST_WAKE}. Run it again for more`, Exit.usage);
      const asked = { wake: true, for: formatDuration(flags.for), reason: flags.reason };
      await usingCluster(flags, (client) => ask(client, asked, { ...flags, wait: true }));
    });
}

async function ask(client: KubeClient, asked: Omit<TeamSpaceRequestSpec, 'requester'>, flags: Flags): Promise<void> {
  const namespace = nameOf(await requireTeamNamespace(client, chosenNamespace(client, flags)));
  const { apiVersion, kind } = TEAMSPACE_REQUEST;
  const [metadata, spec] = [
    { name: nameFrom(asked.reason), namespace },
    { ...asked, requester: await whoAmI(client) },
  ];
  const created = await client.create(TEAMSPACE_REQUEST, { apiVersion, kind, metadata, spec }).catch(refuseInvalid);
  const until = (isDone: (request: TeamSpaceRequest) => boolean, usualMs: number): Promise<TeamSpaceRequest> =>
    waitFor(client, TEAMSPACE_REQUEST, created, (one) => isStalled(one) || isDone(one), flags.timeout ?? usualMs);
  const line = (request: TeamSpaceRequest): string =>
    `Request ${keyOf(metadata)}: ${currentReason(request)}: ${readyMessage(request)}`;

  let request = await until(({ status }) => status?.conditions !== undefined, 30_000);
  if (flags.wait && !isStalled(request)) {
    if (!asked.wake) note(line(request));
    request = await until(isReady, Infinity);
  }
  print(printable(line(request)));
  if (![PENDING, APPROVED].includes(currentReason(request))) io().exitCode = Exit.wrong;
}
