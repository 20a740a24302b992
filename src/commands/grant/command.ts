import { type Command, InvalidArgumentError } from 'commander';
import type { Member } from '../../api/spec-fields.js';
import { TEAMSPACE_GRANT } from '../../api/teamspace-grant.js';
import { type AmountFlags, quotaFrom, withAmountFlags } from '../../cli/amount-flags.js';
import {
  type ClusterFlags,
  duration,
  examples,
  namespaceName,
  repeated,
  subject,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { grantLine, hasEnded, makeGrant, shorten } from '../../cli/grants.js';
import { print } from '../../cli/output.js';
import { requireTeam } from '../../cli/select.js';
import { timeoutOption, waitFor } from '../../cli/submit.js';
import type { KubeClient } from '../../kube/client.js';
import { CliError, Exit } from '../../util/errors.js';
import { printable, quoted } from '../../util/text.js';

interface Flags extends ClusterFlags, AmountFlags {
  for?: number;
  reason?: string;
  member?: Member[];
  end?: boolean;
  name?: string;
  timeout: number;
}

export function addGrant(program: Command): void {
  const command = withClusterFlags(program.command('grant'))
    .description("Raise a team's quota, or give access to its namespace, for a time")
    .argument('<name>', "a TeamSpace's name", namespaceName)
    .option('--for <duration>', 'how long it lasts, such as 12h', duration)
    .option('--reason <text>', 'why, such as the number of an incident');
  withAmountFlags(command, (key) => `raise ${key} to at least this`)
    .option('--member <Kind:name=role>', 'give a role, such as User:kim=admin. It may be repeated', repeated(member))
    .option('--end', "end all of the team's grants now")
    .option('--name <grant>', 'with --end: only this one')
    .addOption(timeoutOption('30s'))
    .addHelpText(
      'after',
      examples(
        'teamspace grant payments-prod --for 12h --reason INC-4711 --cpu 32 --member User:kim=admin',
        'teamspace grant payments-prod --end',
      ),
    )
    .action(async (teamSpace: string, flags: Flags) => {
      const [{ for: forMs, reason, member: members, timeout }, quota] = [flags, quotaFrom(flags)];
      const refusal = (message: string): CliError => new CliError(message, Exit.usage);
      if (flags.end) {
        if ([forMs, reason, quota, members].some((given) => given !== undefined))
          throw refusal('--end ends grants of the team, and takes nothing else but --name');
        return print(printable(await usingCluster(flags, (client) => endGrants(client, teamSpace, flags))));
      }
      if (flags.name !== undefined) throw refusal('--name goes with --end');
      if (!forMs || !reason) throw refusal('say for how long and why: --for 12h --reason TEXT');
      if (!quota && !members) throw refusal('say what to grant: --pods, --cpu, --memory, --quota or --member');
      const grant = await usingCluster(flags, async (client) => {
        await requireTeam(client, teamSpace);
        return makeGrant(client, { teamSpace, quota, members, reason }, forMs, timeout);
      });
      print(printable(grantLine(grant)));
    });
}

async function endGrants(client: KubeClient, teamSpace: string, { name, timeout }: Flags): Promise<string> {
  const own = (await client.list(TEAMSPACE_GRANT)).filter(({ spec }) => spec?.teamSpace === teamSpace);
  const chosen = own.filter((grant) => (name === undefined ? !hasEnded(grant) : grant.metadata.name === name));
  if (chosen.length === 0) await requireTeam(client, teamSpace);
  if (chosen.length === 0 && name !== undefined)
    throw new CliError(`TeamSpace ${teamSpace} has no grant ${quoted(name)}. "kubectl get teamspacegrants" lists them`);
  const shortened = await Promise.all(chosen.map((grant) => shorten(client, grant)));
  const ended = await Promise.all(shortened.map((grant) => waitFor(client, TEAMSPACE_GRANT, grant, hasEnded, timeout)));
  return ended.map(grantLine).join('\n') || `TeamSpace ${teamSpace} has no grant to end.`;
}

function member(text: string): Member {
  const [, who, role] = /^(.+)=([^=]+)$/.exec(text) ?? [];
  if (!who || !role) throw new InvalidArgumentError('Write it as Kind:NAME=ROLE, such as User:kim=admin.');
  return { ...subject(who), role };
}
