/** Takes a leaver out of everything that gives access to a team, and then checks the bindings. */
import type { Command } from 'commander';
import { confirm } from '../../cli/confirm.js';
import { type ClusterFlags, examples, subject, usingCluster, withClusterFlags } from '../../cli/flags.js';
import { listed, note, print } from '../../cli/output.js';
import { timeoutOption } from '../../cli/submit.js';
import { bindingsOf, type Someone } from '../../inspect/bindings.js';
import type { RoleBinding } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { explain } from '../../kube/errors.js';
import { describeObject, keyOf } from '../../kube/objects.js';
import { pause } from '../../util/async.js';
import { Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { printable, quoted } from '../../util/text.js';
import { bindingsInTeams, planRevocations } from './steps.js';

const POLL_MS = 250;

interface Flags extends ClusterFlags {
  dryRun?: boolean;
  yes?: boolean;
  timeout: number;
}

export function addRevoke(program: Command): void {
  withClusterFlags(program.command('revoke'))
    .description('Take a member out of every team, class, grant and hand-made binding')
    .argument('<member>', 'such as User:kim, Group:devs or ServiceAccount:ci/deployer', subject)
    .option('--dry-run', 'show what would be done, and change nothing')
    .option('-y, --yes', 'do not ask first')
    .addOption(timeoutOption('30s'))
    .addHelpText(
      'after',
      '\nExit codes: 0 the access is gone, 1 some stays or will come back, 2 bad usage, 3 could not find out.',
    )
    .addHelpText('after', examples('teamspace revoke User:kim --dry-run'))
    .action((member: Someone, flags: Flags) =>
      usingCluster(flags, (client) => revoke(client.within({ fieldManager: 'teamspace-revoke' }), member, flags)),
    );
}

async function revoke(client: KubeClient, member: Someone, flags: Flags): Promise<void> {
  const who = `${member.kind} ${quoted(keyOf(member))}`;
  const steps = await planRevocations(client, member, flags.timeout);
  const show = (heading: string, items: string[]): boolean => {
    for (const text of listed(heading, items)) print(printable(text));
    return items.length > 0;
  };
  if (
    !show(
      `For ${who}, this will:`,
      steps.map(({ description }) => description),
    )
  )
    print(`No team, class, grant or hand-made binding names ${who}.`);
  const comesBack = show(
    'These tools will put it back, so change it at their source too:',
    steps.flatMap(({ keeper, object }) => (keeper ? `${describeObject(object)}: ${keeper}` : [])),
  );
  if (steps.length > 0 && !flags.dryRun && !flags.yes) await confirm();

  const failures: string[] = [];
  for (const step of flags.dryRun ? [] : steps) {
    // One failure must not leave the rest of the access in place.
    await step.run().then(
      () => note(`done: ${step.description}`),
      (error: unknown) => failures.push(`${step.description}: ${explain(error)}`),
    );
  }
  const failed = show('This failed. Run the command again, and make any grant that is named here yourself:', failures);
  const held = flags.dryRun ? [] : await stillHeld(client, member, failed ? 0 : flags.timeout);
  const stays = show(
    'These still have it. Check that the worker runs, and see "teamspace access --member":',
    held.map(describeObject),
  );

  const [{ namespaced, clusterWide }, named] = await Promise.all([
    bindingsOf(client, [member]),
    flags.dryRun ? bindingsInTeams(client, member) : held,
  ]);
  const told = new Set(named.map(({ metadata }) => keyOf(metadata)));
  const outside = [
    ...(clusterWide ?? []),
    ...namespaced.filter(({ namespace, binding }) => !told.has(keyOf({ namespace, name: binding }))),
  ];
  const elsewhere = show(
    'These stay, since they are outside any team, or name one of its groups:',
    outside.map(
      ({ namespace, binding, role }) =>
        `${namespace ? `RoleBinding ${namespace}/` : 'ClusterRoleBinding '}${binding}, as ${role}`,
    ),
  );
  if (member.kind === 'User')
    note('Kubernetes does not know who is in a group. Take them out of their groups at your identity provider.');
  if (!clusterWide) note('warning: you may not list ClusterRoleBindings, so there may be more access.');
  io().exitCode = comesBack || failed || stays || elsewhere ? Exit.wrong : clusterWide ? Exit.good : Exit.unknown;
}

async function stillHeld(client: KubeClient, member: Someone, timeoutMs: number): Promise<RoleBinding[]> {
  for (const deadline = performance.now() + timeoutMs; ; await pause(POLL_MS)) {
    const held = await bindingsInTeams(client, member);
    if (held.length === 0 || performance.now() >= deadline) return held;
  }
}
