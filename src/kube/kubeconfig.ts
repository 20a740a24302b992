/** Finds the cluster and the user the way kubectl does, except that it never falls back to localhost. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
// The package's index would load every generated model and client too.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Cluster, Context, User } from '@kubernetes/client-node/dist/config_types.js';
import { parse } from 'yaml';
import { Exit, Failure, messageOf } from '../support/errors.js';

export interface ClusterSelection {
  kubeconfig?: string;
  context?: string;
}

export function loadKubeconfig(selection: ClusterSelection): KubeConfig {
  const files = kubeconfigFiles(selection);
  const config = new KubeConfig();
  if (files.length > 0) config.loadFromOptions(merge(files.map(readKubeconfig)));
  else if (process.env.KUBERNETES_SERVICE_HOST && !process.env.KUBECONFIG) config.loadFromCluster();
  else {
    const cause = process.env.KUBECONFIG ? `KUBECONFIG names no file that exists` : 'no kubeconfig was found';
    throw new Failure(`${cause}. Pass --kubeconfig FILE, set KUBECONFIG, or run inside the cluster`, Exit.usage);
  }
  if (selection.context !== undefined) config.setCurrentContext(selection.context);
  if (!config.getCurrentCluster()) {
    const chosen = config.getCurrentContext();
    const cause = chosen
      ? `the kubeconfig has no cluster for context "${chosen}"`
      : 'the kubeconfig has no current context';
    const names = config.getContexts().map((context) => context.name);
    throw new Failure(`${cause}. Pass --context NAME (it has: ${names.join(', ') || 'none'})`, Exit.usage);
  }
  return config;
}

function kubeconfigFiles({ kubeconfig }: ClusterSelection): string[] {
  if (kubeconfig !== undefined) return [kubeconfig];
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  return (listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')]).filter((file) => existsSync(file));
}

interface RawKubeconfig {
  users?: { name: string; user?: { tokenFile?: string } }[] | null;
}

function readKubeconfig(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    const raw = parse(readFileSync(file, 'utf8'), { prettyErrors: false, logLevel: 'error' }) as RawKubeconfig | null;
    if (raw === null) return config;
    config.loadFromFile(file);
    // The library ignores `tokenFile`.
    config.users = config.users.map((user) => {
      const tokenFile = raw.users?.find(({ name }) => name === user.name)?.user?.tokenFile;
      return tokenFile ? { ...user, token: readFileSync(resolve(dirname(file), tokenFile), 'utf8').trim() } : user;
    });
    return config;
  } catch (error) {
    // The first line only: a parser goes on to quote the file, which holds credentials.
    const cause = messageOf(error).split('\n')[0];
    throw new Failure(`cannot read the kubeconfig ${file}: ${cause}. Mend it, or pass --kubeconfig FILE`, Exit.usage);
  }
}

/** The first file to give a name wins, and lookups take the first match. */
function merge(configs: KubeConfig[]): {
  clusters: Cluster[];
  users: User[];
  contexts: Context[];
  currentContext: string;
} {
  return {
    clusters: configs.flatMap((config) => config.clusters),
    users: configs.flatMap((config) => config.users),
    contexts: configs.flatMap((config) => config.contexts),
    currentContext: configs.find((config) => config.currentContext)?.currentContext ?? '',
  };
}
