import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { CliError, Exit, messageOf } from '../util/errors.js';
import { condaMayServe, condaInstaller, type Installer, OFFICIAL_RELEASES, releaseInstaller } from './installers.js';
import { type Binaries, binariesIn, findInstalled, missingFrom, PROGRAM_NAMES, type Progress } from './program-set.js';
import { Workspace } from './workspace.js';

export type { Binaries };

const DEFAULT_VERSION = '1.34.3';

interface FindOptions {
  progress?: Progress;
  env?: NodeJS.ProcessEnv;
  releases?: typeof OFFICIAL_RELEASES;
}

/** Finds the control plane's programs in KUBEBUILDER_ASSETS, on PATH or in the cache, or else installs them. */
export async function findBinaries(options: FindOptions = {}): Promise<Binaries> {
  const { env = process.env, releases = OFFICIAL_RELEASES, progress = (): void => undefined } = options;
  if (releases.platform === 'win32') {
    throw new CliError('The Kubernetes API server does not run on Windows. Use WSL or a Linux container.');
  }
  // Without it, any supported version that is already installed will do.
  const asked = env.TEAMSPACE_K8S_VERSION;
  const chosen = /^v?(\d+\.\d+\.\d+)$/.exec(asked ?? '')?.[1];
  if (asked && !chosen) {
    const message = `"${asked}" is not a Kubernetes version. Give all three numbers, as in ${DEFAULT_VERSION}.`;
    throw new CliError(message, Exit.usage);
  }
  const version = chosen ?? DEFAULT_VERSION;
  const entry = cacheEntry(version, env);

  const found = (await findInstalled(env, chosen, progress)) ?? readCache(entry);
  if (found) return found;

  const condaMayWork = condaMayServe(releases);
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
      if (!(error instanceof CliError)) throw error;
      cause = error.message;
      if (installer === conda && download) progress(`${cause}\nTrying the release files instead`);
    }
  }
  throw new CliError(`${cause}\n${otherWays}`);
}

function cacheEntry(version: string, env: NodeJS.ProcessEnv): string {
  const configured = env.XDG_CACHE_HOME;
  const root = configured && isAbsolute(configured) ? configured : join(env.HOME || homedir(), '.cache');
  return join(root, 'teamspace', `kubernetes-${version}`);
}

function readCache(entry: string): Binaries | undefined {
  const folder = join(entry, 'bin');
  return missingFrom(folder).length === 0 ? binariesIn(folder) : undefined;
}

/** Installs beside the entry and then renames, so that an entry is whole or absent, and no lock is needed. */
async function fillCache(entry: string, install: Installer): Promise<Binaries> {
  const workspace = new Workspace(`${entry}.partial-`, 'XDG_CACHE_HOME');
  try {
    const prefix = join(workspace.directory, 'prefix');
    await install(prefix, workspace);
    const missing = missingFrom(join(prefix, 'bin'));
    if (missing.length > 0) throw new CliError(`The install did not provide ${missing.join(', ')}.`);
    try {
      if (existsSync(entry) && !readCache(entry)) await rename(entry, join(workspace.directory, 'damaged'));
      await rename(prefix, entry);
    } catch (error) {
      // Losing to a concurrent install is as good as winning.
      if (!readCache(entry))
        throw new CliError(`Cannot write ${entry} (${messageOf(error)}). Remove it and try again.`);
    }
    return binariesIn(join(entry, 'bin'));
  } finally {
    await workspace.dispose();
  }
}
