import { Exit, Failure } from '../support/errors.js';
import { cacheEntry, fillCache, readCache } from './cache.js';
import { condaForgeMayServe, condaInstaller } from './conda.js';
import { type Binaries, executablesNamed, foldersOnPath, PROGRAM_NAMES } from './program-set.js';
import { OFFICIAL_RELEASES, releaseInstaller, type ReleaseSource } from './releases.js';
import { completeSet } from './search.js';

export type { Binaries };

const DEFAULT_VERSION = '1.34.3';

interface FindOptions {
  /** Defaults to TEAMSPACE_K8S_VERSION. With neither, any supported version that is already installed will do. */
  version?: string;
  progress?: (line: string) => void;
  env?: NodeJS.ProcessEnv;
  releases?: ReleaseSource;
}

/** Finds the control plane's programs in KUBEBUILDER_ASSETS, on PATH or in the cache, or else installs them. */
export async function findBinaries(options: FindOptions = {}): Promise<Binaries> {
  const { env = process.env, releases = OFFICIAL_RELEASES, progress = (): void => undefined } = options;
  if (releases.platform === 'win32') {
    throw new Failure('The Kubernetes API server does not run on Windows. Use WSL or a Linux container.');
  }
  const chosen = parseVersion(options.version || env.TEAMSPACE_K8S_VERSION);
  const version = chosen ?? DEFAULT_VERSION;
  const entry = cacheEntry(version, env);

  const found = (await findInstalled(env, chosen, progress)) ?? readCache(entry);
  if (found) return found;

  const condaMayWork = condaForgeMayServe(releases);
  const conda = condaMayWork ? condaInstaller(version, env, progress) : undefined;
  const download = releaseInstaller(version, releases, progress);
  const otherWays = [
    'Other ways:',
    '  - Use a cluster that you have, such as one of kind or Docker Desktop: npm start -- --context NAME',
    '    That runs "teamspace dev --context NAME". "kubectl config get-contexts" lists the names.',
    ...(condaMayWork && !conda ? ['  - Install micromamba, which fetches the programs from conda-forge.'] : []),
    ...(download ? [] : ['  - Work in a Linux container or virtual machine, where the tests run too.']),
    `  - Set KUBEBUILDER_ASSETS to a folder that has ${Object.values(PROGRAM_NAMES).join(', ')}.`,
  ].join('\n');

  let cause = `There is no control plane to download for ${releases.platform} on ${releases.arch}.`;
  for (const installer of [conda, download].filter((each) => each !== undefined)) {
    try {
      const installed = await fillCache(entry, installer);
      progress(`Installed Kubernetes ${version} in ${entry}`);
      return installed;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      cause = error.message;
      if (installer === conda && download) progress(`${cause}\nTrying the release files instead`);
    }
  }
  throw new Failure(`${cause}\n${otherWays}`);
}

async function findInstalled(
  env: NodeJS.ProcessEnv,
  chosen: string | undefined,
  progress: (line: string) => void,
): Promise<Binaries | undefined> {
  const assets = env.KUBEBUILDER_ASSETS ? [env.KUBEBUILDER_ASSETS] : [];
  if (assets.length > 0 && executablesNamed(PROGRAM_NAMES.apiServer, assets).length === 0) {
    progress(`KUBEBUILDER_ASSETS (${env.KUBEBUILDER_ASSETS}) has no ${PROGRAM_NAMES.apiServer}`);
  }
  const folders = [...new Set([...assets, ...foldersOnPath(env)])];
  for (const apiServer of executablesNamed(PROGRAM_NAMES.apiServer, folders)) {
    const result = await completeSet(apiServer, folders, chosen);
    if ('binaries' in result) return result.binaries;
    progress(`Not using ${apiServer}: ${result.unusable}`);
  }
  return undefined;
}

function parseVersion(text: string | undefined): string | undefined {
  if (!text) return undefined;
  const version = /^v?(\d+\.\d+\.\d+)$/.exec(text)?.[1];
  if (version) return version;
  throw new Failure(
    `"${text}" is not a Kubernetes version. Give all three numbers, as in ${DEFAULT_VERSION}.`,
    Exit.usage,
  );
}
