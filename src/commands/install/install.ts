/** Plans, shows the plan, carries it out, and checks the result. */
import { findCondition } from '../../api/conditions.js';
import { entriesOf, type InstallProps, isGiven, OPTION_MISSING } from '../../api/installation.js';
import { WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import type { ClusterFlags } from '../../cli/flags.js';
import { listed, note, print } from '../../cli/output.js';
import { EXIT_CODES } from '../../cli/verdicts.js';
import { diagnose, present } from '../../doctor/doctor.js';
import { isBehind } from '../../doctor/objects.js';
import { flagsFor } from '../../installation/advice.js';
import type { Step } from '../../installation/parts.js';
import { DEPLOYMENT } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { ApiError, explain, TransportError } from '../../kube/errors.js';
import { pause } from '../../util/async.js';
import { CliError, Exit, type ExitCode } from '../../util/errors.js';
import { printable } from '../../util/text.js';
import { type InstallPlan, planInstall } from './plan.js';

const TIMEOUT_MS = 300_000;
const POLL_MS = 500;
/** Longer than a new leader takes to get a Lease that was not released. */
const QUIET_MS = 20_000;

export interface InstallFlags extends ClusterFlags, InstallProps {
  deployment?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  wait: boolean;
  timeout?: number;
}

export async function install(connection: KubeClient, flags: InstallFlags): Promise<ExitCode> {
  const client = connection.within({ fieldManager: 'teamspace-install' });
  const plan = await planInstall(client, Object.fromEntries(entriesOf(flags)), flags.deployment);
  print(printable(describePlan(plan, client.transport.credentials.server.origin)));
  if (flags.dryRun) return Exit.good;
  if (plan.impacts.length > 0 && !flags.yes)
    throw new CliError('nothing was changed. To go on with what is named above, add --yes', Exit.usage);
  for (const step of plan.steps) await run(step);

  const { namespace } = plan.options;
  if (!plan.deployment) note(`The worker has no Deployment. Run this release's, with --namespace ${namespace}.`);
  if (!flags.wait) return Exit.good;
  const deadline = performance.now() + (flags.timeout ?? TIMEOUT_MS);
  if (plan.deployment) await awaitRollout(client, namespace, deadline);
  await awaitTeams(client, deadline);
  const diagnosis = await diagnose(client, namespace, note);
  print(`\n${present(diagnosis)}`);
  return EXIT_CODES[diagnosis.verdict];
}

function describePlan({ options, deployment, steps, impacts }: InstallPlan, server: string): string {
  const chosen = entriesOf(options).filter(([name]) => name !== 'image' && isGiven(options, name));
  const worker = deployment ? flagsFor({ image: options.image }) : ['--no-deployment'];
  const descriptions = steps.map(({ description }) => description);
  return [
    `Options: ${[...worker, ...flagsFor(Object.fromEntries(chosen))].join(' ')}`,
    ...(steps.length > 0 ? listed(`On ${server}, this will:`, descriptions) : [`${server} is up to date.`]),
    ...listed('What this refuses, takes away or changes for teams:', impacts),
  ].join('\n');
}

async function run(step: Step): Promise<void> {
  try {
    await step.run();
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof TransportError)) throw error;
    const next = 'The steps before it are done. Run the same command again to go on';
    const exitCode = error instanceof ApiError ? Exit.wrong : Exit.unknown;
    throw new CliError(`could not ${step.description}: ${explain(error)}. ${next}`, exitCode);
  }
  note(`done: ${step.description}`);
}

/** Until every pod is the new template's, and ready. `deadline` is on the clock of `performance`. */
async function awaitRollout(client: KubeClient, namespace: string, deadline: number): Promise<void> {
  const subject = `Deployment ${namespace}/${WORKER_NAME}`;
  note(`waiting for ${subject}`);
  for (; ; await pause(POLL_MS)) {
    const { metadata, spec, status = {} } = (await client.get(DEPLOYMENT, WORKER_NAME, namespace)) ?? {};
    const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = status;
    const seen = status.observedGeneration === metadata?.generation;
    if (seen && [replicas, updatedReplicas, availableReplicas].every((count) => count === spec?.replicas)) return;
    if (performance.now() < deadline) continue;
    const refusal = status.conditions?.find(({ type }) => type === 'ReplicaFailure')?.message;
    const state = `${subject} wants ${spec?.replicas} pods, and has ${updatedReplicas} new and ${availableReplicas} ready`;
    const next = `Look at them with "kubectl describe pods -n ${namespace}", check --image, and run this command again`;
    throw new CliError(
      ['everything is applied, but the worker is not ready in time', state, refusal, next].filter(Boolean).join('. '),
    );
  }
}

/** Gives the worker time for as long as it makes progress. What is left then is for `doctor` to name. */
async function awaitTeams(client: KubeClient, deadline: number): Promise<void> {
  const isDue = (team: TeamSpace): boolean =>
    isBehind(team) || findCondition(team.status, 'Stalled')?.reason === OPTION_MISSING;
  for (let fewest = Infinity, since = 0; ; await pause(2 * POLL_MS)) {
    const due = (await client.snapshot(TEAMSPACE, {}, (team) => isDue(team) || undefined)).items.length;
    if (due < fewest) [fewest, since] = [due, performance.now()];
    if (due === 0 || performance.now() > Math.min(deadline, since + QUIET_MS)) return;
  }
}
