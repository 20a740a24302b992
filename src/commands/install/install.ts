/** Plans, shows the plan, carries it out, and checks the result. */
import type { InstallProps } from '../../../charts/options.js';
import type { ClusterFlags } from '../../cli/flags.js';
import { note, print, printable } from '../../cli/output.js';
import { EXIT_CODES } from '../../cli/verdicts.js';
import { entriesOf, flagsFor } from '../../installation/advice.js';
import type { Step } from '../../installation/parts.js';
import type { KubeClient } from '../../kube/client.js';
import { ApiError, explain, TransportError } from '../../kube/errors.js';
import { Exit, type ExitCode, Failure } from '../../support/errors.js';
import { diagnose } from '../doctor/doctor.js';
import { present } from '../doctor/format.js';
import { type InstallPlan, planInstall } from './plan.js';
import { awaitRollout, awaitTeams } from './wait.js';

const FIELD_MANAGER = 'teamspace-install';
const TIMEOUT_MS = 300_000;

export interface InstallFlags extends ClusterFlags, InstallProps {
  deployment?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  wait: boolean;
  timeout?: number;
}

export async function install(connection: KubeClient, flags: InstallFlags): Promise<ExitCode> {
  const client = connection.within({ fieldManager: FIELD_MANAGER });
  const plan = await planInstall(client, Object.fromEntries(entriesOf(flags)), flags.deployment);
  print(printable(describePlan(plan, client.transport.credentials.server.origin)));
  if (flags.dryRun) return Exit.good;
  if (plan.impacts.length > 0 && !flags.yes)
    throw new Failure('nothing was changed. To go on with what is named above, add --yes', Exit.usage);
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
  const chosen = options.given?.filter((name) => name !== 'image').map((name) => [name, options[name as 'image']]);
  const flags = [
    ...(deployment ? flagsFor({ image: options.image }) : ['--no-deployment']),
    ...flagsFor(Object.fromEntries(chosen ?? []) as InstallProps),
  ];
  const list = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [heading, ...items.map((item) => `  - ${item}`)] : [];
  const descriptions = steps.map(({ description }) => description);
  return [
    `Options: ${flags.join(' ')}`,
    ...(steps.length > 0 ? list(`On ${server}, this will:`, descriptions) : [`${server} is up to date.`]),
    ...list('What this refuses, takes away or changes for teams:', impacts),
  ].join('\n');
}

async function run(step: Step): Promise<void> {
  try {
    await step.run();
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof TransportError)) throw error;
    const next = 'The steps before it are done. Run the same command again to go on';
    throw new Failure(
      `could not ${step.description}: ${explain(error)}. ${next}`,
      error instanceof ApiError ? Exit.wrong : Exit.unknown,
    );
  }
  note(`done: ${step.description}`);
}
