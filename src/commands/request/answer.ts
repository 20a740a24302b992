/** Lists, approves and denies requests. `teamspace-on-call` is enough for each. */
import { type Command, InvalidArgumentError } from 'commander';
import { isDnsLabel } from '../../api/schema.js';
import { TEAMSPACE_REQUEST, TeamSpaceRequest } from '../../api/teamspace-request.js';
import { confirm } from '../../cli/confirm.js';
import { type ClusterFlags, examples, outputOption, usingCluster, withClusterFlags } from '../../cli/flags.js';
import { denyRequest, grantLine, makeGrant, requireOpen } from '../../cli/grants.js';
import { formatted, note, print } from '../../cli/output.js';
import { timeoutOption } from '../../cli/submit.js';
import type { KubeClient } from '../../kube/client.js';
import { keyOf, nameOf, splitKey, type Stored } from '../../kube/objects.js';
import { whoAmI } from '../../kube/reviews.js';
import { describeGift } from '../../team/grants/overlay.js';
import { askedFor } from '../../team/grants/request.js';
import { durationMs } from '../../util/duration.js';
import { CliError } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { printable, quoted } from '../../util/text.js';
import { requestsCsv, requestsTable, teamsByNamespace, waitingRequests } from './waiting.js';

interface Flags extends ClusterFlags {
  uid?: string;
  yes?: boolean;
  reason?: string;
  timeout: number;
}

type Address = { name: string; namespace: string };

function address(text: string): Address {
  const { name, namespace = '' } = splitKey(text);
  if (isDnsLabel(name) && isDnsLabel(namespace)) return { name, namespace };
  throw new InvalidArgumentError('Write NAMESPACE/NAME, as "teamspace requests" shows it.');
}

function answering(program: Command, name: string, description: string): Command {
  return withClusterFlags(program.command(name))
    .description(description)
    .argument('<request>', 'its NAMESPACE/NAME', address)
    .option('--uid <uid>', 'fail unless it is still this one, from "teamspace requests -o json"');
}

export function addAnswers(program: Command): void {
  withClusterFlags(program.command('requests'))
    .description("List the requests that wait for an answer, with their team's present use")
    .addOption(outputOption('table', 'json', 'yaml', 'csv'))
    .action(async (flags: ClusterFlags & { output: string }) => {
      const rows = await usingCluster(flags, waitingRequests);
      if (flags.output === 'table' && rows.length === 0) return note('No request is waiting.');
      print(
        formatted(flags.output, { requests: rows }, () => (flags.output === 'csv' ? requestsCsv : requestsTable)(rows)),
      );
    });
  answering(program, 'approve', 'Grant what a request asks for. On a terminal it shows that, and asks first')
    .option('-y, --yes', 'do not ask first')
    .addOption(timeoutOption('30s'))
    .addHelpText('after', examples('teamspace approve team-payments/load-test'))
    .action((which: Address, flags: Flags) => usingCluster(flags, (client) => approve(client, which, flags)));
  answering(program, 'deny', 'Refuse a request')
    .requiredOption('--reason <text>', 'why, for the requester')
    .addHelpText('after', examples('teamspace deny team-payments/load-test --reason "Not during the freeze"'))
    .action((which: Address, flags: Flags) =>
      usingCluster(flags, async (client) => {
        await denyRequest(client, await requireRequest(client, which, flags), flags.reason ?? '');
        print(`Request ${keyOf(which)} is denied.`);
      }),
    );
}

async function requireRequest(client: KubeClient, which: Address, { uid }: Flags): Promise<Stored<TeamSpaceRequest>> {
  const request = await client.get(TEAMSPACE_REQUEST, which.name, which.namespace);
  const next = '"teamspace requests" lists those that wait';
  if (!request) throw new CliError(`there is no request ${keyOf(which)}. ${next}`);
  if (uid !== undefined && uid !== request.metadata.uid)
    throw new CliError(`request ${keyOf(which)} was replaced by another of that name. ${next}`);
  return request;
}

async function approve(client: KubeClient, which: Address, flags: Flags): Promise<void> {
  const request = await requireRequest(client, which, flags);
  requireOpen(client, request);
  const team = (await teamsByNamespace(client)).get(which.namespace);
  const { requester = '', reason = '', for: length = '' } = request.spec ?? {};
  if (!team) throw new CliError(`no TeamSpace owns namespace ${which.namespace}, so there is nothing to grant`);
  if (requester === (await whoAmI(client)))
    throw new CliError('nothing was granted. SelfApproval: Nobody approves their own request. Ask someone else');

  const gift = askedFor(request);
  note(
    `${quoted(requester)} asks for ${describeGift(gift)} in TeamSpace ${nameOf(team)}, for ${length}: ${quoted(reason)}`,
  );
  if (io().stdin.isTTY && !flags.yes) await confirm();
  const spec = { teamSpace: nameOf(team), ...gift, reason, request: request.metadata.uid };
  print(printable(grantLine(await makeGrant(client, spec, durationMs(length), flags.timeout))));
}
