/** Finds the cluster and the user the way kubectl does, except that it never falls back to localhost. */
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve, sep } from 'node:path';
// The package's index would load every generated model and client too.
import { KubeConfig, makeAbsolutePath } from '@kubernetes/client-node/dist/config.js';
import { CliError, codeOf, Exit, messageOf } from '../util/errors.js';
import { type Entries, Files, isOn, type Kubeconfig, parseKubeconfig, type User } from './kubeconfig-file.js';

export interface ClusterSelection {
  kubeconfig?: string;
  context?: string;
  as?: string;
  asGroup?: string[];
  /** Where KUBECONFIG, HOME and the proxies are looked up, and what a plugin inherits. @default process.env */
  env?: NodeJS.ProcessEnv;
}

/** What one context comes to. Its paths are absolute. */
export interface Target extends Pick<Entries, 'cluster' | 'user'> {
  context: string;
  namespace: string;
  server: URL;
  /** Where the user is written down. */
  origin?: { path: string; name: string };
}

interface Source {
  path: string;
  config: Kubeconfig;
}

export function loadKubeconfig(selection: ClusterSelection, files = new Files()): Target {
  const { kubeconfig, env = process.env } = selection;
  const sources = (kubeconfig ? [kubeconfig] : usualPaths(env)).flatMap((path) => {
    try {
      return [{ path: resolve(path), config: parseKubeconfig(files.read(path)) }];
    } catch (error) {
      if (!kubeconfig && codeOf(error) === 'ENOENT') return [];
      throw usage(`cannot read the kubeconfig ${path}: ${messageOf(error)}. Mend it, or pass --kubeconfig FILE`);
    }
  });
  // A mistyped KUBECONFIG must not lead to the cluster that the pod happens to run in.
  if (sources.length === 0 && (env.KUBECONFIG || !env.KUBERNETES_SERVICE_HOST)) {
    const cause = env.KUBECONFIG ? `KUBECONFIG names no file that exists` : 'no kubeconfig was found';
    throw usage(`${cause}. Pass --kubeconfig FILE, set KUBECONFIG, or run inside the cluster`);
  }
  return selectTarget(sources, selection, env.KUBERNETES_SERVICE_HOST ? () => inCluster(env) : undefined);
}

/** Asked only when no file is named, since a user that systemd makes up may have no home, and `homedir` then throws. */
function usualPaths(env: NodeJS.ProcessEnv): string[] {
  if (env.KUBECONFIG) return [...new Set(env.KUBECONFIG.split(delimiter))].filter(Boolean);
  return [join(env.HOME || homedir(), '.kube', 'config')];
}

type Home = Pick<Target, 'cluster' | 'user'> & { namespace?: string };

/** Only the entries that the context names are checked. `fallback` serves when no cluster is named at all. */
export function selectTarget(sources: Source[], selection: ClusterSelection, fallback?: () => Home): Target {
  const name = selection.context || sources.map(({ config }) => config['current-context']).find(Boolean) || '';
  const context = find(sources, 'context', name)?.entry;
  const cluster = context && find(sources, 'cluster', context.cluster);
  const user = context && find(sources, 'user', context.user);
  let home: Home | undefined;
  if (cluster) home = { cluster: withPaths(cluster, ['certificate-authority']), user: user ? userWithPaths(user) : {} };
  else if (context ? !context.cluster : !name) home = fallback?.();
  if (!home) {
    const cause = name ? `has no cluster for context "${name}"` : 'has no current context';
    const names = new Set(sources.flatMap(({ config }) => config.contexts?.flatMap((item) => item?.name ?? []) ?? []));
    throw usage(`the kubeconfig ${cause}. Pass --context NAME (it has: ${[...names].join(', ') || 'none'})`);
  }
  const server = serverUrl(String(home.cluster.server ?? ''));
  const hasAuthority = home.cluster['certificate-authority'] || home.cluster['certificate-authority-data'];
  if (server.protocol === 'https:' && hasAuthority && isOn(home.cluster['insecure-skip-tls-verify']))
    throw usage(`the cluster of context "${name}" has both an authority and insecure-skip-tls-verify. Remove one`);
  const identity = {
    // Like kubectl, it never sends credentials in the clear.
    ...(server.protocol === 'https:' ? home.user : {}),
    as: selection.as || home.user.as,
    'as-groups': selection.asGroup?.length ? selection.asGroup : home.user['as-groups'],
    'as-uid': home.user['as-uid'],
    'as-user-extra': home.user['as-user-extra'],
  };
  const ambiguity = ambiguityOf(identity);
  if (ambiguity) throw usage(`the user of context "${name}" ${ambiguity}`);
  return {
    context: name,
    namespace: String(context?.namespace || home.namespace || 'default'),
    server,
    cluster: home.cluster,
    user: identity,
    origin: user && { path: user.path, name: context.user ?? '' },
  };
}

/** An entry, and the file that it is in. */
type Found<T> = { entry: T; path: string };

/** The first file to give a name wins, with its whole entry. */
function find<K extends keyof Entries>(sources: Source[], kind: K, name?: string): Found<Entries[K]> | undefined {
  for (const { path, config } of sources) {
    const list: Kubeconfig['users'] = config[`${kind}s`];
    const [first, second] = list?.filter((item) => item && String(item.name ?? '') === String(name ?? '')) ?? [];
    if (second) throw usage(`the kubeconfig ${path} has two ${kind}s named "${name}". Remove one`);
    if (first) return { entry: first[kind] ?? {}, path };
  }
  return undefined;
}

/** Paths start from the file as it was named, and not from where a link leads. */
function withPaths<T extends object>({ entry, path }: Found<T>, keys: (keyof T)[]): T {
  const result = { ...entry };
  for (const key of keys) if (entry[key]) result[key] = makeAbsolutePath(dirname(path), String(entry[key])) as never;
  return result;
}

function userWithPaths(found: Found<User>): User {
  const user = withPaths(found, ['client-certificate', 'client-key', 'tokenFile']);
  // A bare command is looked for on PATH.
  if (user.exec && String(user.exec.command).includes(sep))
    user.exec = withPaths({ ...found, entry: user.exec }, ['command']);
  return user;
}

/** With no scheme it is plain HTTP, whatever else the cluster says. */
function serverUrl(server: string): URL {
  const text = server.includes('://') ? server : `http://${server}`;
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text);
  throw usage(`the kubeconfig's server "${server}" is not a URL. Write https://HOST:PORT`);
}

/** What leaves it open who is meant. kubectl refuses these too. */
function ambiguityOf(user: User): string | undefined {
  const extra = Object.keys(user['as-user-extra'] ?? {});
  if (!user.as && (user['as-groups']?.length || user['as-uid'] || extra.length > 0))
    return 'impersonates groups, a UID or extra fields, but no user. Pass --as NAME';
  if (user.token && (user.username || user.password)) return 'has both a token and a password. Remove one';
  if (user.exec && user['auth-provider']) return 'has both exec and auth-provider. Remove one';
  const has = (field: 'client-certificate' | 'client-key'): boolean => Boolean(user[field] || user[`${field}-data`]);
  if (has('client-certificate') && !has('client-key')) return 'has a client certificate but no key. Add client-key';
  return undefined;
}

function inCluster(env: NodeJS.ProcessEnv): Home {
  const config = new KubeConfig();
  config.loadFromCluster();
  const { server, caFile } = config.getCurrentCluster() ?? {};
  const provider = config.getCurrentUser()?.authProvider as User['auth-provider'];
  return {
    // The library takes some ports for plain HTTP.
    cluster: { server: server?.replace(/^http:/, 'https:'), 'certificate-authority': caFile },
    user: { tokenFile: provider?.config?.tokenFile },
    namespace: env.POD_NAMESPACE || config.getContexts()[0]?.namespace?.trim(),
  };
}

function usage(message: string): CliError {
  return new CliError(message, Exit.usage);
}
