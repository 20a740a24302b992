import { execFile } from 'node:child_process';
import { type Binaries, executablesNamed, isolatedEnvironment, PROGRAM_NAMES } from './program-set.js';

const OLDEST_KUBERNETES = '1.29.0';
// The first release with --unsafe-no-fsync.
const OLDEST_ETCD = '3.4.10';
const VERSION_TIMEOUT_MS = 20_000;

type SearchResult = { binaries: Binaries } | { unusable: string };

/**
 * Completes `apiServer` with programs from `folders` whose versions go with it.
 * When a version is `chosen`, every Kubernetes program must have exactly that one.
 */
export async function completeSet(apiServer: string, folders: string[], chosen?: string): Promise<SearchResult> {
  const version = await versionOf(apiServer, ['--version']);
  if (!version) return { unusable: 'it does not report a version' };
  if (chosen && version !== chosen) return { unusable: `it is version ${version}, not ${chosen}` };
  if (!chosen && isOlder(version, OLDEST_KUBERNETES)) {
    return { unusable: `version ${version} is older than ${OLDEST_KUBERNETES}` };
  }

  const withinMinors = (skew: number) => (other: string) =>
    chosen ? other === chosen : Math.abs(minorOf(other) - minorOf(version)) <= skew;
  const [etcd, controllerManager, kubectl] = await Promise.all([
    firstThatFits(PROGRAM_NAMES.etcd, ['--version'], folders, (other) => !isOlder(other, OLDEST_ETCD)),
    firstThatFits(PROGRAM_NAMES.controllerManager, ['--version'], folders, withinMinors(0)),
    firstThatFits(PROGRAM_NAMES.kubectl, ['version', '--client'], folders, withinMinors(1)),
  ]);
  if (!etcd) return { unusable: `found no etcd ${OLDEST_ETCD} or later` };
  if (!controllerManager) return { unusable: `found no kube-controller-manager to go with version ${version}` };
  if (!kubectl) return { unusable: `found no kubectl to go with version ${version}` };
  return { binaries: { etcd, apiServer, controllerManager, kubectl } };
}

async function firstThatFits(
  name: string,
  versionArgs: string[],
  folders: string[],
  fits: (version: string) => boolean,
): Promise<string | undefined> {
  for (const path of executablesNamed(name, folders)) {
    const version = await versionOf(path, versionArgs);
    if (version && fits(version)) return path;
  }
  return undefined;
}

function versionOf(path: string, args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(path, args, { env: isolatedEnvironment(), timeout: VERSION_TIMEOUT_MS }, (error, output) =>
      resolve(error ? undefined : /\d+\.\d+\.\d+/.exec(output)?.[0]),
    );
  });
}

function minorOf(version: string): number {
  return Number(version.split('.')[1]);
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
