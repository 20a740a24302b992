/** The two ways to install a control plane: from conda-forge, and from its makers' release files. */
import { createHash } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { CliError, messageOf } from '../util/errors.js';
import { executablesNamed, foldersOnPath, PROGRAM_NAMES, type Progress } from './program-set.js';
import type { Workspace } from './workspace.js';

/** Puts the four programs in `prefix`/bin. The workspace is for everything else it needs. */
export type Installer = (prefix: string, workspace: Workspace) => Promise<void>;

const CONDA_TOOLS = ['micromamba', 'mamba', 'conda'];
const CONDA_ETCD = '3.4.16';
const CONDA_PROGRESS_MS = 10_000;
export const ETCD_RELEASE = 'v3.5.21';
const GO_ARCHITECTURES: Record<string, string> = { x64: 'amd64', arm64: 'arm64' };
const STALL_MS = 60_000;
const DOWNLOAD_PROGRESS_MS = 5000;

/** conda-forge has no Kubernetes server for Linux on arm64, and for no Mac both that and etcd. */
export function condaMayServe({ platform, arch }: ReleaseSource): boolean {
  return platform !== 'darwin' && arch !== 'arm64';
}

/** Installs through the first conda tool on PATH. There is no such installer where there is no such tool. */
export function condaInstaller(version: string, env: NodeJS.ProcessEnv, progress: Progress): Installer | undefined {
  const [path] = CONDA_TOOLS.flatMap((tool) => executablesNamed(tool, foldersOnPath(env)));
  if (!path) return undefined;
  const name = basename(path);
  const packages = [`kubernetes-server==${version}`, `kubernetes-client==${version}`, `etcd==${CONDA_ETCD}`];

  return async (prefix, workspace) => {
    progress(`Installing Kubernetes ${version} and etcd ${CONDA_ETCD} with ${name}`);
    const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
    const program = workspace.run({ name, path, args: [...args, ...packages], env });
    const started = performance.now();
    const report = (): void => progress(`Still installing (${Math.round((performance.now() - started) / 1000)} s)`);
    const timer = setInterval(report, CONDA_PROGRESS_MS);
    const nextStep = `Check the network and that conda-forge has Kubernetes ${version} for this platform.`;
    await program.waitForSuccess(nextStep).finally(() => clearInterval(timer));
  };
}

/** Where release files come from, and for which machine, in Node's names. */
export const OFFICIAL_RELEASES = {
  kubernetes: 'https://dl.k8s.io/release',
  etcd: 'https://github.com/etcd-io/etcd/releases/download',
  platform: process.platform as string,
  arch: process.arch as string,
};
type ReleaseSource = typeof OFFICIAL_RELEASES;

/** Installs the makers' own release files. Kubernetes publishes its servers only for Linux. */
export function releaseInstaller(version: string, source: ReleaseSource, progress: Progress): Installer | undefined {
  const arch = GO_ARCHITECTURES[source.arch];
  if (source.platform !== 'linux' || !arch) return undefined;

  return async (prefix, workspace) => {
    const bin = join(prefix, 'bin');
    await mkdir(bin, { recursive: true });
    for (const name of [PROGRAM_NAMES.apiServer, PROGRAM_NAMES.controllerManager, PROGRAM_NAMES.kubectl]) {
      const url = `${source.kubernetes}/v${version}/bin/linux/${arch}/${name}`;
      await download(url, `${url}.sha256`, join(bin, name), progress);
    }

    const release = `${source.etcd}/${ETCD_RELEASE}`;
    const folder = `etcd-${ETCD_RELEASE}-linux-${arch}`;
    const archive = join(workspace.directory, 'etcd.tar.gz');
    await download(`${release}/${folder}.tar.gz`, `${release}/SHA256SUMS`, archive, progress);
    // As root, tar would otherwise give the file to whichever user id packed it.
    const args = ['-xzf', archive, '--no-same-owner', '-C', bin, '--strip-components=1', `${folder}/etcd`];
    await workspace
      .run({ name: 'tar', path: 'tar', args, env: { PATH: process.env.PATH } })
      .waitForSuccess('Check that tar and gzip are installed and that the disk has room.');
  };
}

/**
 * Saves a new executable file, and checks it against a file with one bare SHA-256, or with lines as `sha256sum` prints
 * them. After a failure the caller must discard it.
 */
async function download(url: string, sumsUrl: string, path: string, progress: Progress): Promise<void> {
  const name = posix.basename(url);
  progress(`Downloading ${url}`);
  let sums = '';
  await receive(sumsUrl, (chunk) => (sums += Buffer.from(chunk).toString()));
  const lines = sums.split('\n').map((line) => /^([0-9a-f]{64})(?:\s+\*?(\S+))?$/.exec(line.trim()));
  const expected = lines.find((line) => line && (line[2] ?? name) === name)?.[1];
  if (!expected) throw new CliError(`${sumsUrl} has no checksum for ${name}. Try again.`);
  const hash = createHash('sha256');
  let bytes = 0;
  const timer = setInterval(() => progress(`${name}: ${Math.round(bytes / 1e6)} MB so far`), DOWNLOAD_PROGRESS_MS);
  await receive(url, (chunk) => {
    hash.update(chunk);
    bytes += chunk.length;
    appendFileSync(path, chunk, { mode: 0o755 });
  }).finally(() => clearInterval(timer));
  const actual = hash.digest('hex');
  if (actual !== expected)
    throw new CliError(`${url} has the checksum ${actual}, not the published ${expected}. Try again.`);
}

async function receive(url: string, consume: (chunk: Uint8Array) => unknown): Promise<void> {
  const abort = new AbortController();
  const stall = setTimeout(() => abort.abort(new Error(`no data for ${STALL_MS / 1000} s`)), STALL_MS);
  try {
    const response = await fetch(url, { signal: abort.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      stall.refresh();
      consume(chunk);
    }
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason in `cause`.
    const reason = messageOf((error as Error).cause ?? error);
    throw new CliError(`Cannot download ${url} (${reason}). Check the version and the network.`);
  } finally {
    clearTimeout(stall);
    abort.abort();
  }
}
