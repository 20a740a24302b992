import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { get, type RequestOptions } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Authority } from '../../src/devcluster/authority.js';
import { type Binaries, findBinaries } from '../../src/devcluster/binaries.js';
import { ControlPlane } from '../../src/devcluster/control-plane.js';
import { writeScript } from '../support/programs.js';

const scratch = mkdtempSync(join(tmpdir(), 'local-test-'));
const progress: string[] = [];
let binaries: Binaries;
let plane: ControlPlane;

beforeAll(async () => {
  binaries = await findBinaries();
  // The first etcd is given its client port for its peers too, so it really finds a port taken.
  const etcd = writeScript(
    scratch,
    'etcd',
    `[ -e "$0.ran" ] && exec '${binaries.etcd}' "$@"
     touch "$0.ran"
     for flag; do case $flag in --listen-client-urls=*) url=\${flag#*=};; esac; done
     exec '${binaries.etcd}' "$@" --listen-peer-urls="$url"`,
  );
  plane = await ControlPlane.start({
    binaries: { ...binaries, etcd },
    auditLog: true,
    progress: (line) => progress.push(line),
  });
  await plane.startControllerManager();
});

// A stop closes the ports, removes the state and can be repeated. It is checked here, since no test can follow it.
afterAll(async () => {
  await Promise.all([plane?.stop(), plane?.stop()]);
  rmSync(scratch, { recursive: true });
  expect(existsSync(plane.directory)).toBe(false);
  for (const url of [plane.server, plane.etcdUrl]) await expect(statusOf(url)).rejects.toThrow('ECONNREFUSED');
});

async function kubectl(command: string): Promise<string> {
  const args = ['--kubeconfig', plane.kubeconfig, '--cache-dir', scratch, ...command.split(' ')];
  return (await promisify(execFile)(binaries.kubectl, args)).stdout.trim();
}

function statusOf(url: string, options: RequestOptions = {}): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    get(url, { ca: Buffer.from(plane.caData, 'base64'), agent: false, ...options }, (response) => {
      resolve(response.resume().statusCode);
    }).on('error', reject);
  });
}

test('starts again when a port is taken', () => {
  expect(progress.slice(0, 3)).toEqual(['Starting etcd', 'Starting etcd', 'Starting kube-apiserver']);
});

test('keeps its state and etcd from other local users', async () => {
  expect(statSync(plane.directory).mode & 0o777).toBe(0o700);
  // In TLS 1.2 the refusal is part of the handshake, so it cannot be taken for a broken connection.
  const health = (identity?) => statusOf(`${plane.etcdUrl}/health`, { maxVersion: 'TLSv1.2', ...identity });
  await expect(health()).rejects.toThrow('SSL alert');
  await expect(health(await (await Authority.create()).client('owner', []))).rejects.toThrow('SSL alert');
  expect(await health(await plane.clientCertificate('owner', []))).toBe(200);
});

test('authorizes client certificates by their groups, with the aggregated roles', async () => {
  await kubectl('create rolebinding readers --clusterrole admin --group readers');
  await expect(kubectl('auth can-i list pods --as ada --as-group readers')).resolves.toBe('yes');
  const pods = `${plane.server}/api/v1/namespaces/default/pods`;
  expect(await statusOf(pods, await plane.clientCertificate('ada', ['others', 'readers']))).toBe(200);
  expect(await statusOf(pods, await plane.clientCertificate('ada', ['others']))).toBe(403);
});

test("issues service account tokens, and audits everyone's requests but its own", async () => {
  await kubectl('create namespace teamspace-system');
  await kubectl('-n teamspace-system create serviceaccount worker');
  const token = await kubectl('-n teamspace-system create token worker');
  expect(await statusOf(`${plane.server}/api`, { headers: { authorization: `Bearer ${token}` } })).toBe(200);
  await kubectl('get --raw /api');

  const lines = readFileSync(plane.auditLog, 'utf8').trim().split('\n');
  const events = lines.map((line) => JSON.parse(line) as { user: { username: string }; stage: string });
  const users = new Set(events.map((event) => event.user.username));
  expect(users).toContain('admin');
  expect([...users].filter((user) => user.startsWith('system:'))).toEqual([
    'system:serviceaccount:teamspace-system:worker',
  ]);
  expect(events.filter((event) => !event.stage.startsWith('Response'))).toEqual([]);
});

test('keeps its port and state when the API server is killed and started again', async () => {
  await kubectl('create configmap kept');
  await plane.killApiServer();
  await expect(statusOf(`${plane.server}/readyz`)).rejects.toThrow('ECONNREFUSED');
  await plane.startApiServer();
  expect(await kubectl('get configmap kept -o name')).toBe('configmap/kept');
});

test('a failed start quotes the log and leaves nothing behind', async () => {
  const etcd = writeScript(scratch, 'traced-etcd', `echo $$ >"$0.pid"; pwd >"$0.cwd"; exec '${binaries.etcd}' "$@"`);
  const start = ControlPlane.start({ binaries: { ...binaries, etcd }, apiServerFlags: ['--no-such-flag'] });
  await expect(start).rejects.toThrow(/kube-apiserver exited with code 1.*unknown flag: --no-such-flag/s);
  expect(() => process.kill(Number(readFileSync(`${etcd}.pid`, 'utf8')), 0)).toThrow('ESRCH');
  expect(existsSync(readFileSync(`${etcd}.cwd`, 'utf8').trim())).toBe(false);
});
