import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { findBinaries } from '../../../src/devcluster/binaries.js';
import { ETCD_RELEASE } from '../../../src/devcluster/installers.js';
import { useFolders, writeScript } from '../../support/programs.js';
import { eventually } from '../../support/wait.js';

const KUBERNETES = '/kubernetes/v1.34.3/bin/linux/amd64';
const ETCD_FOLDER = `etcd-${ETCD_RELEASE}-linux-amd64`;
const ETCD_ARCHIVE = `/etcd/${ETCD_RELEASE}/${ETCD_FOLDER}.tar.gz`;
const ETCD_SUMS = `/etcd/${ETCD_RELEASE}/SHA256SUMS`;

type Answer = string | Buffer | ((response: ServerResponse) => void) | undefined;

const newFolder = useFolders();
const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
let site: Record<string, Answer>;
let server: Server;
let cache: string;

beforeEach(async () => {
  cache = newFolder();
  const packed = newFolder();
  writeScript(join(packed, ETCD_FOLDER), 'etcd', 'echo etcd');
  const archive = execFileSync('tar', ['-czf', '-', '-C', packed, ETCD_FOLDER]);
  site = {
    [ETCD_ARCHIVE]: archive,
    [ETCD_SUMS]: `${sha256('other')}  other.zip\n${sha256(archive)}  ${ETCD_FOLDER}.tar.gz\n`,
  };
  for (const name of ['kube-apiserver', 'kube-controller-manager', 'kubectl']) {
    const program = `#!/bin/sh\necho ${name}\n`;
    site[`${KUBERNETES}/${name}`] = program;
    site[`${KUBERNETES}/${name}.sha256`] = sha256(program);
  }
  server = createServer((request, response) => {
    const answer = site[request.url ?? ''];
    if (typeof answer === 'function') answer(response);
    else response.writeHead(answer ? 200 : 404).end(answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
});

afterEach(() => {
  server.close().closeAllConnections();
});

function install({ arch = 'x64', PATH = '', progress = undefined } = {}) {
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const releases = { kubernetes: `${origin}/kubernetes`, etcd: `${origin}/etcd`, platform: 'linux', arch };
  return findBinaries({ env: { XDG_CACHE_HOME: cache, PATH }, releases, progress });
}

const cacheEntries = () => readdirSync(join(cache, 'teamspace'));

test('installs programs that run, following redirects, and then needs no network', async () => {
  site['/moved'] = site[ETCD_ARCHIVE];
  site[ETCD_ARCHIVE] = (response) => response.writeHead(302, { location: '/moved' }).end();
  const binaries = await install();
  const outputs = Object.values(binaries).map((path) => execFileSync(path, { encoding: 'utf8' }).trim());
  expect(outputs).toEqual(['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl']);
  site = {};
  expect(await install()).toEqual(binaries);
});

test.each([
  ['echo no such package; exit 1', /no such package[^]*Trying the release files/],
  ['exit 0', /did not provide etcd[^]*Trying the release files/],
])('takes over from a conda tool that ends with: %s', async (body, said) => {
  const lines = [];
  const PATH = dirname(writeScript(newFolder(), 'conda', body));
  const { kubectl } = await install({ PATH, progress: (line) => lines.push(line) });
  expect(execFileSync(kubectl, { encoding: 'utf8' })).toBe('kubectl\n');
  expect(lines).toContainEqual(expect.stringMatching(said));
  expect(cacheEntries()).toEqual(['kubernetes-1.34.3']);
});

test("on arm64 it asks for that architecture's files, and neither runs nor advises a conda tool", async () => {
  const PATH = dirname(writeScript(newFolder(), 'conda', 'echo >"$0.ran"'));
  const { message } = await install({ arch: 'arm64', PATH }).catch((error) => error);
  expect(message).toContain('/bin/linux/arm64/kube-apiserver.sha256 (HTTP 404)');
  expect(message).not.toContain('micromamba');
  expect(readdirSync(PATH)).toEqual(['conda']);
});

const cutShort: Answer = (response) => {
  response.writeHead(200, { 'content-length': 1000 }).write('start', () => response.destroy());
};

test.each<[string, string, Answer, RegExp]>([
  ['a bad Kubernetes checksum', `${KUBERNETES}/kubectl`, 'changed', /kubectl has the checksum \w+, not the published/],
  ['a bad etcd checksum', ETCD_ARCHIVE, 'changed', /tar\.gz has the checksum/],
  ['a page in place of checksums', ETCD_SUMS, '<html>', /has no checksum for etcd-/],
  ['a missing file', `${KUBERNETES}/kubectl`, undefined, /Cannot download .*kubectl \(HTTP 404\)/],
  ['a cut download', ETCD_ARCHIVE, cutShort, /Cannot download .*tar\.gz/],
])('caches nothing after %s, and a later install works', async (_, path, answer, message) => {
  const good = site[path];
  site[path] = answer;
  await expect(install()).rejects.toThrow(message);
  expect(cacheEntries()).toEqual([]);
  site[path] = good;
  await install();
  expect(cacheEntries()).toEqual(['kubernetes-1.34.3']);
});

test('concurrent installs show no entry until one is whole, and then share it', async () => {
  const archive = site[ETCD_ARCHIVE];
  const waiting: ServerResponse[] = [];
  site[ETCD_ARCHIVE] = (response) => waiting.push(response);
  const installs = Promise.all([install(), install()]);
  await eventually(() => expect(waiting).toHaveLength(2));
  expect(cacheEntries()).not.toContain('kubernetes-1.34.3');
  waiting.forEach((response) => response.end(archive));
  const [first, second] = await installs;
  expect(first).toEqual(second);
  expect(cacheEntries()).toEqual(['kubernetes-1.34.3']);
});
