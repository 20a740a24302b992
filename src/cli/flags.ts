/** Flags that several commands share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import { SYSTEM_NAMESPACE } from '../api/names.js';
import { isDnsLabel } from '../api/schema.js';
import type { Member } from '../api/spec-fields.js';
import { type Connection, KubeClient } from '../kube/client.js';
import { splitKey } from '../kube/objects.js';
import { firstSightings } from '../kube/warnings.js';
import { parseDuration } from '../util/duration.js';
import { io } from '../util/io.js';
import { note } from './output.js';

export type ClusterFlags = Omit<Connection, 'env'>;

export function withClusterFlags(command: Command): Command {
  return command
    .option('--kubeconfig <file>', 'the kubeconfig (default: $KUBECONFIG, ~/.kube/config, or in-cluster credentials)')
    .option('--context <name>', "the kubeconfig's context (default: its current one)")
    .option('--as <user>', 'the user to impersonate')
    .option('--as-group <group>', 'a group to impersonate; may be repeated', repeated(String))
    .option(
      '--request-timeout <duration>',
      'the longest that one request may take; 0 is no limit (default: until the server is silent for 15s)',
      // kubectl takes a bare number for seconds.
      (text) => duration(/^\d+$/.test(text) ? `${text}s` : text),
    );
}

/** Runs the work on a client, and then closes its connections so that the process can end. */
export async function usingCluster<T>(
  { kubeconfig, context, as, asGroup, requestTimeout }: ClusterFlags,
  work: (client: KubeClient) => Promise<T>,
): Promise<T> {
  const client = KubeClient.connect({ kubeconfig, context, as, asGroup, requestTimeout, env: io().env });
  const isNew = firstSightings();
  client.transport.onWarning = (text) => {
    if (isNew(text)) note(`warning: ${text}`);
  };
  try {
    return await work(client);
  } finally {
    client.close();
  }
}

export function workerNamespaceOption(): Option {
  return new Option('-n, --namespace <name>', "the worker's namespace")
    .default(SYSTEM_NAMESPACE)
    .argParser(namespaceName);
}

/** The first format is the default. */
export function outputOption(...formats: string[]): Option {
  return new Option('-o, --output <format>', 'the format').choices(formats).default(formats[0]);
}

/** Makes a parser collect a value from each use of its flag. */
export function repeated<T>(parse: (text: string) => T): (text: string, earlier?: T[]) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function namespaceName(text: string): string {
  if (isDnsLabel(text)) return text;
  throw new InvalidArgumentError('A namespace name is at most 63 lower-case letters, digits and "-".');
}

/** `User:kim`, `Group:devs`, `ServiceAccount:deployer` or `ServiceAccount:ci/deployer`. */
export function subject(text: string): Omit<Member, 'role'> {
  const [, kind, name] = /^(User|Group|ServiceAccount):(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write User:NAME, Group:NAME or ServiceAccount:NAMESPACE/NAME.');
  return kind === 'ServiceAccount' ? { kind, ...splitKey(name) } : { kind: kind as Member['kind'], name };
}

export function duration(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError('Write a number with a unit, such as 30s, 10m or 1h.');
  return milliseconds;
}

/** Help text that shows how a command is used. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** For a command that a team's members can run. */
export function teamNamespaceOption(role = 'view'): Option {
  const help = `a team's namespace. The ${role} role in it is enough (default: the context's)`;
  return new Option('-n, --namespace <name>', help).argParser(namespaceName);
}
