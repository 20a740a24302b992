import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { findBinaries } from '../../../src/devcluster/binaries.js';
import { binariesIn } from '../../../src/devcluster/program-set.js';
import { useFolders, writePrograms, writeScript } from '../../support/programs.js';

const newFolder = useFolders();
// No search in this file may fall through to a download.
const releases = { kubernetes: '', etcd: '', platform: 'aix', arch: 'ppc64' };
let cache: string;
let lines: string[];

beforeEach(() => {
  cache = newFolder();
  lines = [];
});

const cached = (version: string) => join(cache, 'teamspace', `kubernetes-${version}`, 'bin');
const find = (env: NodeJS.ProcessEnv) =>
  findBinaries({ releases, env: { XDG_CACHE_HOME: cache, ...env }, progress: (line) => lines.push(line) });

describe('the search', () => {
  test('prefers KUBEBUILDER_ASSETS to PATH, and PATH to the cache', async () => {
    const [assets, PATH] = [writePrograms(newFolder(), '1.30.3'), writePrograms(newFolder(), '1.31.0')];
    writePrograms(cached('1.34.3'), '1.34.3');
    expect(await find({ KUBEBUILDER_ASSETS: assets, PATH })).toEqual(binariesIn(assets));
    expect(await find({ PATH })).toEqual(binariesIn(PATH));
    expect(await find({})).toEqual(binariesIn(cached('1.34.3')));
  });

  test('completes an envtest folder with a controller manager of the same minor version', async () => {
    const assets = writePrograms(newFolder(), '1.30.0', { 'kube-controller-manager': null });
    const PATH = writePrograms(newFolder(), '1.30.3');
    expect(await find({ KUBEBUILDER_ASSETS: assets, PATH })).toEqual({
      ...binariesIn(assets),
      controllerManager: join(PATH, 'kube-controller-manager'),
    });
  });

  test.each<[string, Record<string, string | null>]>([
    ['no kube-controller-manager', { 'kube-controller-manager': null }],
    ['no kube-controller-manager', { 'kube-controller-manager': '1.31.0' }],
    ['no kubectl', { kubectl: '1.20.0' }],
    ['no etcd', { etcd: '3.4.9' }],
    ['older than', { 'kube-apiserver': '1.9.0' }],
    ['does not report a version', { 'kube-apiserver': 'unknown' }],
  ])('passes over a folder and says "%s" for %j', async (reason, others) => {
    writePrograms(cached('1.34.3'), '1.34.3');
    const assets = writePrograms(newFolder(), '1.30.3', others);
    expect(await find({ KUBEBUILDER_ASSETS: assets })).toEqual(binariesIn(cached('1.34.3')));
    expect(lines).toEqual([expect.stringContaining(reason)]);
  });

  test('ignores a lone kubectl on PATH', async () => {
    writePrograms(cached('1.34.3'), '1.34.3');
    const PATH = dirname(writeScript(newFolder(), 'kubectl', 'echo v1.34.3'));
    expect(await find({ PATH })).toEqual(binariesIn(cached('1.34.3')));
  });

  test('never satisfies a chosen version with another', async () => {
    const PATH = writePrograms(newFolder(), '1.30.3');
    writePrograms(cached('1.29.4'), '1.29.4');
    expect(await find({ PATH, TEAMSPACE_K8S_VERSION: 'v1.29.4' })).toEqual(binariesIn(cached('1.29.4')));
    expect(lines).toEqual([expect.stringContaining('it is version 1.30.3, not 1.29.4')]);
    expect(await find({ PATH, TEAMSPACE_K8S_VERSION: '1.30.3' })).toEqual(binariesIn(PATH));
  });

  test.each(['1.30', 'latest', '../1.30.3'])('rejects the version %s', async (version) => {
    await expect(find({ TEAMSPACE_K8S_VERSION: version })).rejects.toThrow('is not a Kubernetes version');
  });

  test('names a platform that has no downloads', async () => {
    await expect(find({})).rejects.toThrow(/to download for aix on ppc64\.[^]*Install micromamba/);
    await expect(findBinaries({ releases: { ...releases, platform: 'win32' } })).rejects.toThrow('Use WSL');
  });
});

describe('an install through a conda tool', () => {
  const pathWith = (tool: string, ending = '') => {
    const programs = writePrograms(newFolder(), '1.34.3');
    const body = `echo "$@" >"$0.args"; mkdir -p "$4"; cp -R '${programs}' "$4/bin"; ${ending}`;
    return dirname(writeScript(newFolder(), tool, body));
  };

  test.each(['micromamba', 'mamba', 'conda'])('asks %s for pinned packages', async (tool) => {
    const PATH = pathWith(tool);
    expect(await find({ PATH, TEAMSPACE_K8S_VERSION: '1.30.3' })).toEqual(binariesIn(cached('1.30.3')));
    expect(readFileSync(join(PATH, `${tool}.args`), 'utf8')).toContain(
      '--override-channels --channel conda-forge kubernetes-server==1.30.3 kubernetes-client==1.30.3 etcd==3.4.16',
    );
  });

  test.each([
    ['echo disk full; exit 1', /conda exited with code 1\. Its log ends:\n {2}disk full\nCheck/],
    ['kill -KILL $$', /conda was ended by SIGKILL/],
    ['rm "$4/bin/etcd"', /did not provide etcd/],
  ])('caches nothing when it ends with: %s', async (ending, message) => {
    await expect(find({ PATH: pathWith('conda', ending) })).rejects.toThrow(message);
    expect(readdirSync(join(cache, 'teamspace'))).toEqual([]);
  });

  test.each(['arm64', 'x64'])(
    'is neither tried nor advised on a Mac with %s, which is led to a cluster',
    async (arch) => {
      const PATH = pathWith('conda');
      const mac = { ...releases, platform: 'darwin', arch };
      const { message } = await findBinaries({ releases: mac, env: { XDG_CACHE_HOME: cache, PATH } }).catch(
        (error) => error,
      );
      expect(message).toContain('npm start -- --context NAME');
      expect(message).not.toMatch(/mamba|conda/);
      expect(readdirSync(PATH)).toEqual(['conda']);
    },
  );

  test('replaces a cache entry that has lost a program', async () => {
    rmSync(join(writePrograms(cached('1.34.3'), '1.34.3'), 'etcd'));
    await find({ PATH: pathWith('micromamba') });
    expect(readdirSync(cached('1.34.3'))).toContain('etcd');
  });

  test('names the variable to change when the cache cannot be created', async () => {
    const file = writeScript(newFolder(), 'not-a-folder', '');
    await expect(find({ PATH: pathWith('conda'), XDG_CACHE_HOME: file })).rejects.toThrow('Set XDG_CACHE_HOME');
  });
});
