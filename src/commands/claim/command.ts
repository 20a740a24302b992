/** Makes, extends or ends a claim. It is safe to run on every push. */
import type { Command } from 'commander';
import { currentReason, isReady } from '../../api/conditions.js';
import { canonicalResources } from '../../api/resource-list.js';
import { TEAMSPACE_CLAIM, TeamSpaceClaim } from '../../api/teamspace-claim.js';
import { type AmountFlags, quotaFrom, withAmountFlags } from '../../cli/amount-flags.js';
import {
  type ClusterFlags,
  duration,
  examples,
  namespaceName,
  teamNamespaceOption,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { note, print } from '../../cli/output.js';
import { chosenNamespace, requireTeamNamespace } from '../../cli/select.js';
import { isStalled, readyMessage, refuseInvalid, timeoutOption, waitFor } from '../../cli/submit.js';
import { publishedSummary } from '../../inspect/describe.js';
import { type KubeClient, serverTime } from '../../kube/client.js';
import { pathOf } from '../../kube/kinds.js';
import { isDeleting, keyOf, type Metadata, nameOf, type Stored } from '../../kube/objects.js';
import { OVER_BUDGET } from '../../team/budget/share.js';
import { durationMs, formatDuration } from '../../util/duration.js';
import { CliError, Exit } from '../../util/errors.js';
import { nonEmpty } from '../../util/json.js';
import { until } from '../../util/until.js';

/** The claim goes on by itself when there is room. */
const PASSING_STALLS = [OVER_BUDGET, 'TooManyClaims'];

interface Flags extends ClusterFlags, AmountFlags {
  namespace?: string;
  ttl?: number;
  delete?: boolean;
  timeout: number;
}

export function addClaim(program: Command): void {
  const command = withClusterFlags(program.command('claim'))
    .description("Make or extend a namespace of your team's own, wait until it is usable, and print its name")
    .argument('<name>', 'a name for it, such as pr-1234', namespaceName)
    .addOption(teamNamespaceOption('edit'))
    .option('--ttl <duration>', "how long from now it is to last (default: the team's maxTTL, or as it was)", duration);
  withAmountFlags(command, (key) => `its limit on ${key}`)
    .option('--delete', 'end the claim, which deletes its namespace')
    .addOption(timeoutOption('2m', 'the namespace'))
    .addHelpText(
      'after',
      examples('ns=$(teamspace claim pr-1234 --ttl 8h --pods 4)', 'teamspace claim pr-1234 --delete'),
    )
    .action(async (name: string, flags: Flags) => {
      if (flags.delete && (flags.ttl !== undefined || quotaFrom(flags)))
        throw new CliError('--delete takes no --ttl and no amount', Exit.usage);
      if (flags.ttl === 0) throw new CliError('--ttl must be more than 0. To end a claim, use --delete', Exit.usage);
      await usingCluster(flags, async (client) => {
        const namespace = nameOf(await requireTeamNamespace(client, chosenNamespace(client, flags)));
        await (flags.delete ? endClaim : makeClaim)(client, { name, namespace }, flags);
      });
    });
}

async function endClaim(client: KubeClient, metadata: Metadata): Promise<void> {
  const claim = await client.get(TEAMSPACE_CLAIM, metadata.name, metadata.namespace);
  if (claim) await client.delete(TEAMSPACE_CLAIM, metadata);
  note(
    claim
      ? `Claim ${keyOf(metadata)} is deleted, and its namespace goes with it.`
      : `There is no claim ${keyOf(metadata)}.`,
  );
}

async function makeClaim(client: KubeClient, metadata: Metadata, flags: Flags): Promise<void> {
  const { apiVersion, kind } = TEAMSPACE_CLAIM;
  let earlier: TeamSpaceClaim | undefined;
  await until(
    async () => {
      earlier = await client.get(TEAMSPACE_CLAIM, metadata.name, metadata.namespace);
      return !earlier || !isDeleting(earlier);
    },
    `an earlier claim ${keyOf(metadata)} is still being deleted. Check that the worker runs`,
  );

  const { pods, 'requests.cpu': cpu, 'requests.memory': memory, ...quota } = canonicalResources(quotaFrom(flags));
  const ttl = flags.ttl && (await ttlFor(client, earlier, flags.ttl));
  const spec = { pods: pods && /^\d+$/.test(pods) ? Number(pods) : pods, cpu, memory, quota: nonEmpty(quota), ttl };
  // A merge patch, so that what is not named stays as it was.
  const path = `${pathOf(TEAMSPACE_CLAIM, metadata)}?fieldManager=teamspace-claim`;
  const stored = await (
    earlier
      ? client.json<Stored<TeamSpaceClaim>>({
          method: 'PATCH',
          path,
          body: { spec },
          contentType: 'application/merge-patch+json',
        })
      : client.within({ fieldManager: 'teamspace-claim' }).create(TEAMSPACE_CLAIM, { apiVersion, kind, metadata, spec })
  ).catch(refuseInvalid);

  let told = '';
  const isSettled = (claim: TeamSpaceClaim): boolean => {
    const waits = isStalled(claim) && PASSING_STALLS.includes(currentReason(claim));
    if (waits && told !== readyMessage(claim)) note(`waiting: ${(told = readyMessage(claim))}`);
    return isReady(claim) || (isStalled(claim) && !waits);
  };
  const claim = await waitFor(client, TEAMSPACE_CLAIM, stored, isSettled, flags.timeout);
  const { namespace, expiresAt } = claim.status ?? {};
  if (!isReady(claim) || !namespace) throw new CliError(`${currentReason(claim)}: ${readyMessage(claim)}`);
  note(`Namespace ${namespace} is ready${expiresAt ? `, until ${expiresAt}` : ''}.`);
  print(namespace);
}

/** A claim's ttl counts from its start. Unset where it is to stay as it is: an extension never shortens it. */
async function ttlFor(
  client: KubeClient,
  claim: TeamSpaceClaim | undefined,
  fromNowMs: number,
): Promise<string | undefined> {
  if (!claim?.status?.teamSpace) return formatDuration(fromNowMs);
  const [end, wanted] = [Date.parse(claim.status.expiresAt ?? '') || Infinity, serverTime(client) + fromNowMs];
  if (wanted <= end) return undefined;
  const start =
    isReady(claim) && claim.spec?.ttl
      ? end - durationMs(claim.spec.ttl)
      : Date.parse(claim.metadata.creationTimestamp ?? '');
  const { maxTTL } = (await publishedSummary(client, claim.metadata.namespace ?? ''))?.claims ?? {};
  if (!maxTTL || wanted - start <= durationMs(maxTTL)) return formatDuration(wanted - start);
  note(`warning: this team's claims last at most ${maxTTL} from their start, so it is not extended beyond that.`);
  return start + durationMs(maxTTL) > end ? maxTTL : undefined;
}
