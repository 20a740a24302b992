/** Runs a credential plugin by the protocol of `client.authentication.k8s.io`. */
import { spawn } from 'node:child_process';
import { accessSync, constants, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { isatty } from 'node:tty';
import { messageOf, orUndefined } from '../util/errors.js';
import { type Cluster, type Exec, isOn, parseJsonOrYaml } from './kubeconfig-file.js';

const API_VERSIONS = ['client.authentication.k8s.io/v1', 'client.authentication.k8s.io/v1beta1'];
const CLUSTER_EXTENSION = 'client.authentication.k8s.io/exec';
/** Long enough to log in through a browser. */
const PATIENCE_MS = 120_000;
const PATIENCE_AT_A_TERMINAL_MS = 600_000;
const LONGEST_OUTPUT = 2 ** 20;

/** What a plugin or an issuer hands out. */
export interface Issued {
  token?: string;
  cert?: string;
  key?: string;
  /** By the wall clock, which goes on while a laptop sleeps. */
  expiresAt?: number;
}

interface PluginOptions {
  cluster: Cluster;
  ca?: string;
  env: NodeJS.ProcessEnv;
  /** Ends the plugin. */
  signal: AbortSignal;
  patienceMs?: number;
}

interface ExecCredential {
  apiVersion?: string;
  kind?: string;
  status?: { token?: string; clientCertificateData?: string; clientKeyData?: string; expirationTimestamp?: string };
}

export async function runPlugin(exec: Exec, options: PluginOptions): Promise<Issued> {
  const { apiVersion = '', command } = exec;
  if (!API_VERSIONS.includes(apiVersion))
    throw new Error(`its plugin's apiVersion is "${apiVersion}", and not ${API_VERSIONS.join(' or ')}`);
  if (!command) throw new Error('its plugin has no command');
  const program = locate(String(command), options.env);
  if (!program) throw new Error([`its plugin ${command} was not found`, exec.installHint].filter(Boolean).join('\n'));
  const interactive = isInteractive(exec.interactiveMode || 'IfAvailable');
  const cluster = isOn(exec.provideClusterInfo) ? clusterInfo(options) : undefined;
  const env = {
    ...options.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value ?? ''])),
    KUBERNETES_EXEC_INFO: JSON.stringify({ kind: 'ExecCredential', apiVersion, spec: { cluster, interactive } }),
  };
  return readAnswer(await run(program, exec.args ?? [], interactive, { ...options, env }), apiVersion);
}

/** On our own PATH, as kubectl does. Node would look on the one that the kubeconfig gives the plugin. */
function locate(command: string, { PATH = '' }: NodeJS.ProcessEnv): string | undefined {
  const folders = PATH.split(delimiter).filter((folder) => isAbsolute(folder));
  if (isAbsolute(command)) return statSync(command, { throwIfNoEntry: false }) && command;
  return folders.map((folder) => join(folder, command)).find(isExecutable);
}

function isInteractive(mode: string): boolean {
  if (!['Never', 'IfAvailable', 'Always'].includes(mode))
    throw new Error(`its plugin's interactiveMode is "${mode}", and not Never, IfAvailable or Always`);
  if (mode === 'Always' && !isatty(0))
    throw new Error('its plugin has interactiveMode: Always, and standard input is not a terminal');
  return mode !== 'Never' && isatty(0);
}

function clusterInfo({ cluster, ca }: PluginOptions): object {
  return {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'] || undefined,
    'insecure-skip-tls-verify': isOn(cluster['insecure-skip-tls-verify']) || undefined,
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    'proxy-url': cluster['proxy-url'] || undefined,
    'disable-compression': isOn(cluster['disable-compression']) || undefined,
    config: cluster.extensions?.find(({ name }) => name === CLUSTER_EXTENSION)?.extension ?? null,
  };
}

function run(program: string, args: string[], interactive: boolean, options: PluginOptions): Promise<string> {
  const { env, signal, patienceMs = interactive ? PATIENCE_AT_A_TERMINAL_MS : PATIENCE_MS } = options;
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    // It stays in our process group, so that it can prompt on the terminal and Ctrl-C reaches it.
    const child = spawn(program, args, { env, stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'] });
    let output = '';
    const finish = (failure?: string): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      if (child.pid && child.exitCode === null && child.signalCode === null) killWithDescendants(child.pid);
      child.stdout.destroy();
      if (failure) reject(new Error(`its plugin ${failure}`));
      else resolve(output);
    };
    const stop = (): void => finish('was stopped');
    const timer = setTimeout(() => finish(`gave no answer in ${patienceMs / 1000} s`), patienceMs);
    signal.addEventListener('abort', stop);
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      if ((output += text).length > LONGEST_OUTPUT) finish('printed more than a megabyte');
    });
    child.on('error', (error) => finish(`cannot be started: ${messageOf(error)}`));
    child.on('close', (code, killedBy) =>
      finish(code === 0 ? undefined : `${program} failed with ${killedBy ?? `exit code ${code}`}`),
    );
  });
}

/** A plugin is often a script around the program that hangs. Without /proc, only the plugin itself is found. */
function killWithDescendants(root: number): void {
  const processes = (orUndefined(() => readdirSync('/proc')) ?? []).map(Number).filter(Number.isInteger);
  const parents = processes.map((pid) => {
    const status = orUndefined(() => readFileSync(`/proc/${pid}/status`, 'utf8')) ?? '';
    return { pid, parent: Number(/^PPid:\s*(\d+)$/m.exec(status)?.[1]) };
  });
  const family = new Set([root]);
  for (const member of family) for (const { pid, parent } of parents) if (parent === member) family.add(pid);
  for (const pid of family) orUndefined(() => process.kill(pid, 'SIGKILL'));
}

function readAnswer(output: string, apiVersion: string): Issued {
  // An error never quotes the output, which may hold a secret.
  const answer = orUndefined(() => parseJsonOrYaml(output)) as ExecCredential | undefined;
  if (!answer?.status || (answer.kind ?? 'ExecCredential') !== 'ExecCredential')
    throw new Error('its plugin printed no ExecCredential with a status');
  if (answer.apiVersion !== apiVersion)
    throw new Error(`its plugin answered with apiVersion "${answer.apiVersion ?? ''}", and not ${apiVersion}`);
  const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp } = answer.status;
  if (!cert !== !key) throw new Error('its plugin gave only one of a certificate and its key');
  if (!token && !cert) throw new Error('its plugin gave neither a token nor a certificate');
  const expiresAt = expirationTimestamp ? Date.parse(expirationTimestamp) : undefined;
  if (Number.isNaN(expiresAt)) throw new Error(`its plugin's expirationTimestamp is not a time`);
  // Plugins in Go print the year 1 for "never".
  return { token, cert, key, expiresAt: expiresAt !== undefined && expiresAt >= 0 ? expiresAt : undefined };
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
