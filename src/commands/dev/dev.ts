/** Runs the worker with the example, on a throwaway control plane or on a cluster that the user names. */
import { dirname } from 'node:path';
import { workerUser } from '../../../charts/options.js';
import { SYSTEM_NAMESPACE, WORKER_NAME } from '../../api/names.js';
import { confirm } from '../../cli/confirm.js';
import { usingCluster } from '../../cli/flags.js';
import type { LogFlags } from '../../cli/logger.js';
import { listed, note, print } from '../../cli/output.js';
import { stopSignal } from '../../cli/signals.js';
import { type WorkerFlags, workerOptions } from '../../cli/worker-flags.js';
import { LocalCluster } from '../../devcluster/local-cluster.js';
import { awaitServed, kindOf } from '../../installation/parts.js';
import type { KubeClient } from '../../kube/client.js';
import { describeObject, type KubeObject } from '../../kube/objects.js';
import { whoAmI } from '../../kube/reviews.js';
import { Manager } from '../../manager/manager.js';
import { childAbort } from '../../util/async.js';
import { CliError } from '../../util/errors.js';
import { shellWord } from '../../util/shell.js';
import { printable } from '../../util/text.js';
import { createExample, spelling, type Spelling, thingsToTry } from './example.js';
import { planSetup, type Setup } from './setup.js';

export async function runOnLocalCluster({ logLevel }: LogFlags): Promise<void> {
  // Until here, Ctrl-C ends the process, and the control plane's programs end with it.
  const cluster = await LocalCluster.start({ progress: note });
  try {
    const stop = stopSignal();
    note('Installing TeamSpace');
    await cluster.install();
    // After the CRDs, since the garbage collector looks for new kinds only every 30 s.
    await cluster.plane.startControllerManager();
    await usingCluster({ kubeconfig: await cluster.workerKubeconfig() }, (client) =>
      serve(client, { logLevel, namespace: SYSTEM_NAMESPACE }, stop, async () => {
        await createExample(cluster.admin, stop);
        print(localGreeting(cluster));
      }),
    );
  } finally {
    await cluster.stop();
  }
  note('Stopped. The control plane and its state are gone.');
}

function localGreeting({ plane, binaries }: LocalCluster): string {
  return `
TeamSpace is running on a local control plane. It has no node, so pods stay Pending. In another terminal:

export KUBECONFIG=${shellWord(plane.kubeconfig)}
export PATH=${shellWord(dirname(binaries.kubectl))}:"$PATH"   # if you have no kubectl

${thingsToTry(spelling())}

Ctrl-C stops it and throws everything away.
`;
}

export interface DevFlags extends LogFlags {
  context?: string;
  kubeconfig?: string;
  yes?: boolean;
}

/** The worker runs here, and all else is installed there. */
export function runOnNamedCluster(flags: DevFlags): Promise<void> {
  const { kubeconfig, context } = flags;
  return usingCluster({ kubeconfig, context }, async (client) => {
    const setup = await planSetup(client);
    const place = `context ${context} (${client.transport.credentials.server.origin})`;
    print(printable(proposal(place, setup)));
    if (!flags.yes) await confirm();
    await installAndServe(client.within({ fieldManager: 'teamspace-dev' }), setup, place, flags);
  });
}

async function installAndServe(admin: KubeClient, setup: Setup, place: string, flags: DevFlags): Promise<void> {
  const { kubeconfig, context, logLevel } = flags;
  const { options, missing, example } = setup;
  const commands = spelling(flags);
  const stop = stopSignal();
  const created: KubeObject[] = [];
  try {
    for (const object of missing) {
      stop.throwIfAborted();
      created.push(await admin.create(kindOf(object), object));
      await awaitServed(admin, object, stop);
    }
    // Impersonation leaves no token behind, and works with whatever credentials and proxy the context has.
    const as = workerUser(options);
    // Named, or the context's own groups would stay.
    const asGroup = ['system:serviceaccounts', `system:serviceaccounts:${options.namespace}`];
    await usingCluster({ kubeconfig, context, as, asGroup }, async (client) => {
      await requireIdentity(client, as);
      await serve(client, { logLevel, namespace: options.namespace }, stop, async () => {
        if (example) await createExample(admin, stop);
        print(greeting(place, setup, commands));
      });
    });
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    note(farewell(place, setup, created, commands));
  }
}

function proposal(place: string, { options, missing, installed, teams, example, namespaces }: Setup): string {
  const steps = [
    ...missing.map((object) => `create ${describeObject(object)}`),
    ...(example ? ['create the example: three TeamSpaces and a claim'] : []),
    `run the worker on this machine, as ServiceAccount ${options.namespace}/${WORKER_NAME}, for every TeamSpace (${teams} now)`,
    ...(namespaces.length > 0 ? [`have it make these namespaces: ${namespaces.join(', ')}`] : []),
  ];
  return [
    ...listed(`On ${place}, this will:`, steps),
    ...(installed ? ['TeamSpace is installed there already, and keeps its options.'] : []),
    ...(teams > 0 ? ['No other worker holds the Lease. If one runs without it, stop that first.'] : []),
  ].join('\n');
}

function greeting(place: string, { example }: Setup, commands: Spelling): string {
  return `
TeamSpace is running on ${place}. In another terminal:

${example ? thingsToTry(commands) : `${commands.kubectl('get teamspaces')}\n${commands.teamspace('doctor')}`}

Ctrl-C stops the worker, and leaves the rest there.
`;
}

function farewell(place: string, setup: Setup, created: KubeObject[], { kubectl, teamspace }: Spelling): string {
  const { installed, missing, example, namespaces } = setup;
  const names = created.map(describeObject).join(', ');
  if (!names && missing.length > 0) return `Nothing was changed on ${place}.`;
  const whole = `the CRDs, policies and RBAC listed above${example ? ', and the example with its namespaces' : ''}`;
  const added = created.length < missing.length ? names : whole;
  const left = installed ? `the installation${names ? `, with ${names} added,` : ''} and its teams` : added;
  return [
    `Stopped. Left on ${place}: ${left}.`,
    'Nothing is repaired there, and no deletion finishes, until a worker runs again.',
    installed ? 'To remove all of TeamSpace, also what was there before:' : 'To remove it:',
    `  ${teamspace('uninstall')}`,
    ...(namespaces.length > 0 ? [`  ${kubectl(`delete namespace --ignore-not-found ${namespaces.join(' ')}`)}`] : []),
  ].join('\n');
}

/** A proxy may drop the header that impersonates. */
async function requireIdentity(client: KubeClient, user: string): Promise<void> {
  const username = await whoAmI(client);
  if (username !== user)
    throw new CliError(`the cluster takes the worker for ${username}, not ${user}. Use a context that can impersonate`);
}

/** Runs the worker until it is told to stop, or `meanwhile` fails. */
async function serve(
  client: KubeClient,
  flags: WorkerFlags,
  stop: AbortSignal,
  meanwhile: () => Promise<void>,
): Promise<void> {
  const running = childAbort(stop);
  const manager = new Manager({ ...workerOptions(flags), client, watch: true, leaderElect: true }).run(running.signal);
  try {
    await meanwhile();
  } catch (error) {
    running.abort();
    if (!stop.aborted) throw error;
  } finally {
    await manager;
  }
}
