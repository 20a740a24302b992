/** `dev` on a cluster that the user names. The worker runs here, and all else is installed there. */
import { workerUser } from '../../../charts/options.js';
import { WORKER_NAME } from '../../api/names.js';
import { confirm } from '../../cli/confirm.js';
import { usingCluster } from '../../cli/flags.js';
import type { LogFlags } from '../../cli/logger.js';
import { note, print, printable } from '../../cli/output.js';
import { stopSignal } from '../../cli/signals.js';
import { awaitServed } from '../../installation/parts.js';
import type { KubeClient } from '../../kube/client.js';
import { describeObject, type KubeObject } from '../../kube/objects.js';
import { createExample, thingsToTry } from './example.js';
import { usingIdentity } from './impersonate.js';
import { serve } from './serve.js';
import { create, planSetup, type Setup } from './setup.js';
import { type Spelling, spelling } from './spelling.js';

export interface NamedFlags extends LogFlags {
  context: string;
  kubeconfig?: string;
  yes?: boolean;
}

export function runOnNamedCluster(flags: NamedFlags): Promise<void> {
  const { kubeconfig, context } = flags;
  return usingCluster({ kubeconfig, context }, async (client) => {
    const setup = await planSetup(client);
    const place = `context ${context} (${client.transport.credentials.server.origin})`;
    print(printable(proposal(place, setup)));
    if (!flags.yes) await confirm();
    await installAndServe(client.within({ fieldManager: 'teamspace-dev' }), setup, place, flags);
  });
}

async function installAndServe(admin: KubeClient, setup: Setup, place: string, flags: NamedFlags): Promise<void> {
  const { kubeconfig, context, logLevel } = flags;
  const { options, missing, example } = setup;
  const commands = spelling(flags);
  const stop = stopSignal();
  const created: KubeObject[] = [];
  try {
    for (const object of missing) {
      stop.throwIfAborted();
      created.push(await create(admin, object));
      await awaitServed(admin, object, stop);
    }
    await usingIdentity({ kubeconfig, context }, workerUser(options), (client) =>
      serve(client, { logLevel, namespace: options.namespace }, stop, async () => {
        if (example) await createExample(admin, stop);
        print(greeting(place, setup, commands));
      }),
    );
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
    `On ${place}, this will:`,
    ...steps.map((step) => `  - ${step}`),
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
  const listed = created.map(describeObject).join(', ');
  if (!listed && missing.length > 0) return `Nothing was changed on ${place}.`;
  const whole = `the CRDs, policies and RBAC listed above${example ? ', and the example with its namespaces' : ''}`;
  const added = created.length < missing.length ? listed : whole;
  const left = installed ? `the installation${listed ? `, with ${listed} added,` : ''} and its teams` : added;
  return [
    `Stopped. Left on ${place}: ${left}.`,
    'Nothing is repaired there, and no deletion finishes, until a worker runs again.',
    installed ? 'To remove all of TeamSpace, also what was there before:' : 'To remove it:',
    `  ${teamspace('uninstall')}`,
    ...(namespaces.length > 0 ? [`  ${kubectl(`delete namespace --ignore-not-found ${namespaces.join(' ')}`)}`] : []),
  ].join('\n');
}
