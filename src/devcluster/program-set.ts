/** The four programs of a control plane, and how to find a set of them that is already installed. */
import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { isExecutable } from '../kube/exec-plugin.js';
import { mapValues } from '../util/json.js';

const OLDEST_KUBERNETES = '1.29.0';
// The first release with --unsafe-no-fsync.
const OLDEST_ETCD = '3.4.10';
const VERSION_TIMEOUT_MS = 20_000;

export const PROGRAM_NAMES = {
  etcd: 'etcd',
  apiServer: 'kube-apiserver',
  controllerManager: 'kube-controller-manager',
  kubectl: 'kubectl',
};

/** The absolute paths of the programs that make a control plane. */
export type Binaries = typeof PROGRAM_NAMES;

export type Progress = (line: string) => void;

export function binariesIn(folder: string): Binaries {
  return mapValues(PROGRAM_NAMES, (name) => join(folder, name)) as Binaries;
}

export function missingFrom(folder: string): string[] {
  return Object.values(PROGRAM_NAMES).filter((name) => !isExecutable(join(folder, name)));
}

export function foldersOnPath(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? '').split(delimiter).filter(Boolean);
}

export function executablesNamed(name: string, folders: string[]): string[] {
  return folders.map((folder) => resolve(folder, name)).filter(isExecutable);
}

/** Keeps the user's kubeconfig, proxies and ETCD_ variables away from the programs. */
export function isolatedEnvironment(): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    KUBECONFIG: devNull,
    // etcd 3.4 refuses to start on Arm without this.
    ...(process.arch === 'arm64' && { ETCD_UNSUPPORTED_ARCH: 'arm64' }),
  };
}

/** The first set in KUBEBUILDER_ASSETS or on PATH that fits together. It says why it passes one over. */
export async function findInstalled(
  env: NodeJS.ProcessEnv,
  chosen: string | undefined,
  progress: Progress,
): Promise<Binaries | undefined> {
  const assets = env.KUBEBUILDER_ASSETS ? [env.KUBEBUILDER_ASSETS] : [];
  if (assets.length > 0 && executablesNamed(PROGRAM_NAMES.apiServer, assets).length === 0)
    progress(`KUBEBUILDER_ASSETS (${env.KUBEBUILDER_ASSETS}) has no ${PROGRAM_NAMES.apiServer}`);
  const folders = [...new Set([...assets, ...foldersOnPath(env)])];
  for (const apiServer of executablesNamed(PROGRAM_NAMES.apiServer, folders)) {
    const result = await completeSet(apiServer, folders, chosen);
    if (typeof result !== 'string') return result;
    progress(`Not using ${apiServer}: ${result}`);
  }
  return undefined;
}

/**
 * Completes `apiServer` with programs from `folders` whose versions go with it, or says why it cannot.
 * When a version is `chosen`, every Kubernetes program must have exactly that one.
 */
async function completeSet(apiServer: string, folders: string[], chosen?: string): Promise<Binaries | string> {
  const version = await versionOf(apiServer);
  if (!version) return 'it does not report a version';
  if (chosen && version !== chosen) return `it is version ${version}, not ${chosen}`;
  if (!chosen && isOlder(version, OLDEST_KUBERNETES)) return `version ${version} is older than ${OLDEST_KUBERNETES}`;

  const first = async (name: string, fits: (version: string) => boolean): Promise<string | undefined> => {
    for (const path of executablesNamed(name, folders)) {
      const other = await versionOf(path);
      if (other && fits(other)) return path;
    }
    return undefined;
  };
  const withinMinors = (skew: number) => (other: string) =>
    chosen ? other === chosen : Math.abs(minorOf(other) - minorOf(version)) <= skew;
  const [etcd, controllerManager, kubectl] = await Promise.all([
    first(PROGRAM_NAMES.etcd, (other) => !isOlder(other, OLDEST_ETCD)),
    first(PROGRAM_NAMES.controllerManager, withinMinors(0)),
    first(PROGRAM_NAMES.kubectl, withinMinors(1)),
  ]);
  if (!etcd) return `found no etcd ${OLDEST_ETCD} or later`;
  if (!controllerManager) return `found no kube-controller-manager to go with version ${version}`;
  return kubectl ? { etcd, apiServer, controllerManager, kubectl } : `found no kubectl to go with version ${version}`;
}

async function versionOf(path: string): Promise<string | undefined> {
  const args = basename(path) === PROGRAM_NAMES.kubectl ? ['version', '--client'] : ['--version'];
  const running = promisify(execFile)(path, args, { env: isolatedEnvironment(), timeout: VERSION_TIMEOUT_MS });
  return (await running.catch(() => undefined))?.stdout.match(/\d+\.\d+\.\d+/)?.[0];
}

function minorOf(version: string): number {
  return Number(version.split('.')[1]);
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
