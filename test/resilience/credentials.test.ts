import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { delimiter, dirname, join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import { crdName } from '../../src/api/definition.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CRD, EVENT, SERVICE_ACCOUNT } from '../../src/kube/builtin.js';
import { KubeClient } from '../../src/kube/client.js';
import { Credentials } from '../../src/kube/credentials.js';
import { Transport } from '../../src/kube/transport.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { BUNDLE, Running, teamspace } from '../support/command.js';
import { Gateway, PREFIX } from '../support/gateway.js';
import { core } from '../support/objects.js';
import { listen, TcpProxy } from '../support/proxies.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ controllerManager: false, tlsVersion: 'TLSv1.3' });
const startAs = async (user, server?) =>
  cluster.startWorker('--kubeconfig', await cluster.local.writeKubeconfig(user, server));
const V1 = 'client.authentication.k8s.io/v1';
const execOf = (script, ...args) => ({
  apiVersion: V1,
  interactiveMode: 'Never',
  command: process.execPath,
  args: ['-e', script, ...args],
});

test('client certificates and proxy-url work, over few connections', async () => {
  const { cert, key } = await cluster.local.plane.clientCertificate(WORKER_USER, []);
  const proxy = await TcpProxy.start(cluster.local.plane.server, { connect: true });
  try {
    await startAs({ 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) }, { 'proxy-url': proxy.url });
    await cluster.readyTeam('first');
    const before = proxy.connections;
    for (let index = 0; index < 5; index++) await cluster.readyTeam(`proxied-${index}`);
    expect(before).toBeGreaterThan(0);
    expect(proxy.connections - before).toBeLessThan(15);
  } finally {
    proxy.stop();
  }
});

test('KUBECONFIG may list several files, and the first to give a name wins', async () => {
  const good = await cluster.local.workerKubeconfig();
  const broken = await cluster.local.writeKubeconfig({ token: 'wrong' });
  const codeWith = async (...files) =>
    (await teamspace(['reconcile'], { env: { KUBECONFIG: files.join(delimiter) } })).code;
  expect([await codeWith('missing', good, broken), await codeWith(broken, good)]).toEqual([0, 3]);
});

test('a token file and an exec plugin are read again when the token stops working, and not for every request', async () => {
  const [tokenFile, calls] = ['token', 'calls'].map((name) => join(cluster.directory(), name));
  const plugin = `
    fs.appendFileSync(process.argv[2], '.');
    console.log(JSON.stringify({ apiVersion: '${V1}', kind: 'ExecCredential', status: { token: fs.readFileSync(process.argv[1], 'utf8').trim() } }));`;
  const exec = execOf(plugin, tokenFile, calls);
  writeFileSync(tokenFile, `${await cluster.local.token()}\n`);
  // A second read of this kubeconfig would never end.
  const pipe = join(cluster.directory(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const piping = writeFile(pipe, readFileSync(await cluster.local.writeKubeconfig({ tokenFile })));
  const workers = [
    await cluster.spawnWorker('--kubeconfig', pipe),
    await cluster.spawnWorker('--kubeconfig', await cluster.local.writeKubeconfig({ exec })),
  ];
  await piping;
  await cluster.readyTeam('before');
  expect(readFileSync(calls, 'utf8')).toBe('.');

  // A new account of the same name makes the old token worthless, once the API server's own cache lets go of it.
  const old = KubeClient.connect({
    kubeconfig: await cluster.local.writeKubeconfig({ token: readFileSync(tokenFile, 'utf8').trim() }),
  });
  await old.text({ method: 'GET', path: '/api' });
  await cluster.remove(SERVICE_ACCOUNT, 'teamspace', 'teamspace-system');
  await cluster.admin.create(SERVICE_ACCOUNT, core('ServiceAccount', 'teamspace', { namespace: 'teamspace-system' }));
  writeFileSync(tokenFile, await cluster.local.token());
  await eventually(() =>
    expect(old.text({ method: 'GET', path: '/api' })).rejects.toMatchObject({ status: 401 }),
  ).finally(() => old.close());

  for (const [index, worker] of workers.entries()) {
    workers[1 - index].child.kill('SIGSTOP');
    worker.child.kill('SIGCONT');
    await cluster.readyTeam(`after-${index}`);
  }
  expect(readFileSync(calls, 'utf8').length).toBeLessThan(5);
});

const whoAmI = async (client: KubeClient) => {
  const body = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  return (await client.json({ method: 'POST', path, body })).status.userInfo;
};
const shell = (script, ...args) => ({ ...execOf(''), command: '/bin/sh', args: ['-c', script, ...args] });
const answer = (status, apiVersion = V1) => JSON.stringify({ apiVersion, kind: 'ExecCredential', status });
const printing = (...args) => shell('printf %s "$0"', answer(...args));
const run = (program, args, env) =>
  new Promise((resolve) =>
    execFile(program, args, { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ).stdin.end(),
  );

test('an exec plugin that hangs is killed with what it started, and the next request runs it again', async () => {
  const marker = join(cluster.directory(), 'hanging');
  // The first run hangs for as long as its marker is there. Later ones answer.
  const plugin = `
    if [ -e "$0" ]; then printf %s "$1"; exit; fi
    trap '' TERM; : > "$0"
    while [ -e "$0" ]; do sleep 1; done &
    echo $$ $! > "$0"; wait`;
  const exec = shell(plugin, marker, answer({ token: await cluster.local.token() }));
  const kubeconfig = await cluster.local.writeKubeconfig({ exec });
  const client = new KubeClient(new Transport(new Credentials({ kubeconfig, env: { PATH: process.env.PATH } }, 4000)));
  const isRunning = (pid) =>
    existsSync(`/proc/${pid}`) && !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  try {
    await expect(whoAmI(client.within({ signal: AbortSignal.abort(new Error('stopping')) }))).rejects.toThrow(
      'stopping',
    );
    await expect(whoAmI(client)).rejects.toMatchObject({
      message: expect.stringContaining('its plugin gave no answer in 4 s'),
      exitCode: 3,
    });
    await eventually(() =>
      expect(readFileSync(marker, 'utf8').trim().split(' ').map(isRunning)).toEqual([false, false]),
    );
    await eventually(async () => expect(await whoAmI(client)).toMatchObject({ username: WORKER_USER }));
  } finally {
    client.close();
    rmSync(marker, { force: true });
  }
});

test("a plugin's answer outlasts a new read of the kubeconfig, until it expires", async () => {
  const [calls, output] = ['calls', 'output'].map((name) => join(cluster.directory(), name));
  const give = async (user, expiry) => {
    const { cert, key } = await cluster.local.plane.clientCertificate(user, []);
    writeFileSync(output, answer({ clientCertificateData: cert, clientKeyData: key, expirationTimestamp: expiry }));
  };
  const kubeconfig = await cluster.local.writeKubeconfig({ exec: shell('printf . >> "$0"; cat "$1"', calls, output) });
  const client = KubeClient.connect({ kubeconfig, env: { PATH: process.env.PATH } });
  const { credentials } = client.transport;
  try {
    await give('brief', new Date());
    expect((await whoAmI(client)).username).toBe('brief');
    await give('lasting', new Date(Date.now() + 3_600_000));
    await eventually(async () => expect((await whoAmI(client)).username).toBe('lasting'));
    const held = await credentials.current();
    held.readAt -= 600_000;
    await eventually(async () => expect(await credentials.current()).not.toBe(held));
    expect(readFileSync(calls, 'utf8')).toBe('..');
  } finally {
    client.close();
  }
});

describe('beside kubectl', () => {
  let gateway: Gateway, proxy: TcpProxy, token: string, admin: { cert: string; key: string }, port: string;
  /** The test's folder, which is also its home. */
  let home: string;
  const ACCOUNT = 'system:serviceaccount:default:other';
  beforeAll(async () => {
    await cluster.admin.create(SERVICE_ACCOUNT, core('ServiceAccount', 'other', { namespace: 'default' }));
    token = await cluster.local.token('other', 'default');
    admin = await cluster.local.plane.clientCertificate('boss', ['system:masters']);
    gateway = await Gateway.start(cluster.local.plane, await cluster.local.token());
    proxy = await TcpProxy.start(cluster.local.plane.server, { connect: true });
    port = new URL(cluster.local.plane.server).port;
  });
  afterAll(() => [gateway, proxy].forEach((server) => server?.stop()));

  const write = (name, content) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    const text = typeof content === 'string' || Buffer.isBuffer(content) ? content : stringify(content);
    writeFileSync(join(home, name), text, { mode: 0o700 });
    return join(home, name);
  };
  const config = (user: object = { token }, more = {}) => {
    const { server, caData } = cluster.local.plane;
    return {
      'current-context': 'x',
      clusters: [{ name: 'c', cluster: { server, 'certificate-authority-data': caData, ...more } }],
      users: [{ name: 'u', user }],
      contexts: [{ name: 'x', context: { cluster: 'c', user: 'u' } }],
    };
  };
  const file = (user?, more?) => ({ kubeconfig: write('config', config(user, more)) });
  const boss = (more = {}) => ({
    'client-certificate-data': btoa(admin.cert),
    'client-key-data': btoa(admin.key),
    ...more,
  });
  const noCa = { 'certificate-authority-data': undefined };
  const atGateway = (ca?) => ({ server: `${gateway.url}${PREFIX}/`, 'certificate-authority-data': ca && btoa(ca) });
  // Go takes no proxy to a loopback address. This one is none, and still leads to this machine.
  const notLoopback = () => file({ token }, { server: `https://0.0.0.0:${port}`, 'tls-server-name': 'localhost' });
  const oidc = (more) => {
    const issuer = { 'idp-issuer-url': `${gateway.url}/issuer/`, 'idp-certificate-authority-data': btoa(gateway.root) };
    const expired = ['{}', '{"exp":1}', ''].map((part) => Buffer.from(part).toString('base64url')).join('.');
    const settings = { ...issuer, 'client-id': 'in-header', 'client-secret': 's&cret', 'id-token': expired, ...more };
    return { 'auth-provider': { name: 'oidc', config: settings } };
  };
  const isolated = (env = {}) => ({ PATH: process.env.PATH, HOME: home, KUBERC: 'off', ...env });

  /** Each gives the identity, or the text of its refusal. */
  async function kubectl({ kubeconfig, context, as, asGroup = [], env }) {
    const flags = Object.entries({ kubeconfig, context, as }).flatMap(([name, value]) =>
      value ? `--${name}=${value}` : [],
    );
    const args = ['auth', 'whoami', '-o', 'json', ...flags, ...asGroup.map((group) => `--as-group=${group}`)];
    const { code, stdout, stderr } = await run(cluster.local.binaries.kubectl, args, isolated(env));
    return code === 0 ? JSON.parse(stdout).status.userInfo : stderr;
  }
  async function we(selection) {
    let client;
    try {
      return await whoAmI((client = KubeClient.connect({ ...selection, env: isolated(selection.env) })));
    } catch (error) {
      return error.message;
    } finally {
      client?.close();
    }
  }

  test.each([
    ['~/.kube/config', ACCOUNT, () => write('.kube/config', config()) && {}],
    ['JSON with tabs', ACCOUNT, () => ({ kubeconfig: write('config', JSON.stringify(config(), null, '\t')) })],
    [
      'UTF-16',
      ACCOUNT,
      () => ({ kubeconfig: write('config', Buffer.from(`\ufeff${stringify(config())}`, 'utf16le')) }),
    ],
    [
      'YAML with a merge, a repeated key, "yes" and a second document',
      ACCOUNT,
      () => ({
        kubeconfig: write(
          'config',
          `
        shared: &shared {server: "https://0.0.0.0:${port}", insecure-skip-tls-verify: yes}
        clusters: [{name: c, cluster: {<<: *shared}}]
        users: [{name: u, user: {token: wrong, token: ${token}}}]
        contexts: [{name: x, context: {cluster: c, user: u}}]
        current-context: x\n---\ncurrent-context: other`,
        ),
      }),
    ],
    [
      'unused entries that are broken, and extensions',
      ACCOUNT,
      () => {
        const all = config({ token }, { extensions: [{ name: 'e', extension: { any: ['thing'] } }] });
        all.contexts.unshift({ name: 'empty', context: { cluster: '' } }, { name: 'bare' });
        all.users.unshift({ name: 'lost', user: { tokenFile: 'missing' } }, { name: 'odd', user: { exec: {} } });
        all.clusters.unshift({ name: 'none', cluster: { 'certificate-authority': 'missing' } });
        return { kubeconfig: write('config', all) };
      },
    ],
    [
      'a KUBECONFIG list, with paths from each file',
      ACCOUNT,
      () => {
        const { clusters, users, contexts } = config(
          { tokenFile: 'token' },
          { ...noCa, 'certificate-authority': '../ca' },
        );
        write('a/token', `${token}\n`);
        write('ca', atob(cluster.local.plane.caData));
        const files = [write('empty', ''), write('a/config', { users }), write('b/config', { clusters, contexts })];
        return { env: { KUBECONFIG: ['', 'missing', ...files, file(boss({ as: 'kim' })).kubeconfig].join(delimiter) } };
      },
    ],
    [
      '--context, and a relative path to a link',
      'boss',
      () => {
        const real = write('real/config', {
          ...config({ 'client-certificate': 'cert', 'client-key': 'key' }),
          'current-context': 'gone',
        });
        Object.entries(admin).forEach(([name, pem]) => write(name, pem));
        symlinkSync(real, join(home, 'link'));
        return { kubeconfig: relative('.', join(home, 'link')), context: 'x' };
      },
    ],
    ['a token file before a token', ACCOUNT, () => file({ token: 'wrong', tokenFile: write('token', token) })],
    ['a token beside a missing file', ACCOUNT, () => file({ token, tokenFile: 'missing' })],
    [
      'impersonation',
      'zoë',
      () =>
        file(
          boss({
            as: 'zoë',
            'as-uid': '7',
            'as-groups': ['a, b', '开发'],
            'as-user-extra': { 'example.com/(x)%': ['1', '2'] },
          }),
        ),
    ],
    ['--as over the file', 'kim', () => ({ ...file(boss({ as: 'ann', 'as-groups': ['a'] })), as: 'kim' })],
    [
      '--as-group over the file',
      'ann',
      () => ({ ...file(boss({ as: 'ann', 'as-groups': ['a'] })), asGroup: ['b', 'c'] }),
    ],
    [
      'no scheme, where the token stays at home',
      WORKER_USER,
      () => file({ token }, { server: `127.0.0.1:${gateway.plainPort}` }),
    ],
    ['http://, likewise', WORKER_USER, () => file({ token }, { server: `http://127.0.0.1:${gateway.plainPort}` })],
    ['a path prefix, and only an intermediate', ACCOUNT, () => file({ token }, atGateway(gateway.intermediate))],
    [
      "the system's authorities",
      ACCOUNT,
      () => ({ ...file({ token }, atGateway()), env: { SSL_CERT_FILE: write('ca', gateway.root) } }),
    ],
    [
      'IPv6, and an address as tls-server-name',
      ACCOUNT,
      () => file({ token }, { server: `https://[::ffff:127.0.0.1]:${port}`, 'tls-server-name': '127.0.0.1' }),
    ],
    [
      'proxy-url, whatever NO_PROXY says',
      ACCOUNT,
      () => ({
        ...file({ token }, { server: `https://[::1]:${port}`, 'tls-server-name': 'localhost', 'proxy-url': proxy.url }),
        env: { NO_PROXY: '*' },
        proxied: true,
      }),
    ],
    [
      'HTTPS_PROXY',
      ACCOUNT,
      () => ({ ...notLoopback(), env: { https_proxy: new URL(proxy.url).host }, proxied: true }),
    ],
    ['NO_PROXY', ACCOUNT, () => ({ ...notLoopback(), env: { HTTPS_PROXY: proxy.url, NO_PROXY: 'a.test, 0.0.0.0/8' } })],
    ['HTTPS_PROXY and loopback', ACCOUNT, () => ({ ...file(), env: { HTTPS_PROXY: proxy.url } })],
    [
      'a plugin beside the file',
      ACCOUNT,
      () => {
        write('bin/test-plugin', `#!/bin/sh\nprintf %s "$ANSWER"`);
        const env = [{ name: 'ANSWER', value: answer({ token }, `${V1}beta1`) }];
        return file({ exec: { apiVersion: `${V1}beta1`, command: './bin/test-plugin', env } });
      },
    ],
    [
      'a plugin on our PATH, and not its own',
      ACCOUNT,
      () => {
        const PATH = dirname(write('bin/test-plugin', `#!/bin/sh\nprintf %s '${answer({ token })}'`));
        const exec = { ...shell(''), command: 'test-plugin', env: [{ name: 'PATH', value: home }] };
        return { ...file({ exec }), env: { PATH } };
      },
    ],
    [
      "a plugin's certificate",
      'boss',
      () => file({ exec: printing({ clientCertificateData: admin.cert, clientKeyData: admin.key }) }),
    ],
    ['a token before a plugin', ACCOUNT, () => file({ token, exec: shell('exit 1') })],
    ['a certificate before a plugin', 'boss', () => file(boss({ exec: shell('exit 1') }))],
    ['an id-token that is still good', ACCOUNT, () => file(oidc({ 'id-token': token }))],
  ])('we are the same user with %s', async (_, username, arrange) => {
    home = cluster.directory();
    const { proxied = false, ...selection } = arrange();
    const results = [];
    for (const client of [kubectl, we]) {
      const before = proxy.connections;
      results.push({ identity: await client(selection), proxied: proxy.connections > before });
    }
    expect(results[0]).toMatchObject({ identity: { username }, proxied });
    expect(results[1]).toEqual(results[0]);
  });

  test.each([
    ['groups with no user', /but no user/, () => file(boss({ 'as-groups': ['a'] }))],
    [
      'two users of one name',
      /two users named "u"/,
      () => ({ kubeconfig: write('config', { ...config(), users: [...config().users, ...config(boss()).users] }) }),
    ],
    [
      'another authority',
      /cannot reach.*certificate/,
      () => file({ token }, atGateway(atob(cluster.local.plane.caData))),
    ],
    ['another tls-server-name', /cannot reach.*altnames/, () => file({ token }, { 'tls-server-name': 'other.test' })],
    [
      'a plugin that is missing',
      /not found\. Ask for it/,
      () => file({ exec: { ...shell(''), command: 'no-such-test-plugin', installHint: 'Ask for it' } }),
    ],
    ['a plugin that fails', /exit code 7/, () => file({ exec: shell('exit 7') })],
    [
      'a plugin that needs a terminal',
      /not a terminal/,
      () => file({ exec: { ...printing({ token }), interactiveMode: 'Always' } }),
    ],
    [
      'an answer of another version',
      /answered with apiVersion/,
      () => file({ exec: printing({ token }, `${V1}beta1`) }),
    ],
    [
      'a retired version',
      /apiVersion is/,
      () => file({ exec: { ...printing({ token }, `${V1}alpha1`), apiVersion: `${V1}alpha1` } }),
    ],
    [
      'a spent refresh-token',
      /invalid_grant.*log in again/,
      () => file(oidc({ 'client-id': 'in-form', 'refresh-token': 'spent' })),
    ],
  ])('both refuse %s', async (name, message, arrange) => {
    home = cluster.directory();
    const selection = arrange();
    expect(await kubectl(selection)).toMatch(/error|unable/i);
    // In this process, standard input may be a terminal.
    const refusal = name.includes('terminal')
      ? (await new Running(['list', '--kubeconfig', selection.kubeconfig]).result()).stderr
      : await we(selection);
    expect(refusal).toMatch(message);
  });

  test('a SOCKS proxy is given the name to resolve', async () => {
    home = cluster.directory();
    const selection = file(
      { token },
      { server: `https://localhost:${port}`, 'proxy-url': `socks5://127.0.0.1:${gateway.socksPort}` },
    );
    expect([await kubectl(selection), await we(selection)]).toMatchObject([
      { username: ACCOUNT },
      { username: ACCOUNT },
    ]);
    expect(gateway.socksNames).toEqual(['localhost', 'localhost']);
  });

  test('a plugin is told the same, and what it says on standard error is shown, with the kubeconfig in a pipe', async () => {
    home = cluster.directory();
    const status = { clientCertificateData: admin.cert, clientKeyData: admin.key };
    const plugin = shell('printf "%s\\n" "$KUBERNETES_EXEC_INFO" >&2; printf %s "$0"', answer(status));
    const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'a', tries: 2 } }];
    const exec = { ...plugin, interactiveMode: 'IfAvailable', provideClusterInfo: true };
    const { kubeconfig } = file({ exec }, { extensions, 'tls-server-name': 'localhost' });
    const told = async (...command) => {
      const args = ['--norc', '-c', '"$@" --kubeconfig <(cat "$0")', kubeconfig, ...command];
      const { code, stderr } = await run('bash', args, isolated());
      expect({ code, stderr }).toMatchObject({ code: 0 });
      return JSON.parse(stderr.split('\n')[0]);
    };
    const expected = await told(cluster.local.binaries.kubectl, 'auth', 'whoami');
    expect(expected.spec.cluster.config).toEqual({ audience: 'a', tries: 2 });
    expect(await told(process.execPath, BUNDLE, 'list')).toEqual(expected);
  });

  test.each([
    ['in-header', stringify],
    ['in-form', JSON.stringify],
  ])(
    'an expired id-token is refreshed for the client %s, and kubectl goes on from what we store',
    async (id, format) => {
      home = cluster.directory();
      gateway.refreshTokens.add(id);
      const user = oidc({ 'client-id': id, 'refresh-token': id });
      const kubeconfig = write('config', format(config(user)));
      const identity = await we({ kubeconfig });
      expect(identity).toMatchObject({ username: WORKER_USER });
      // With the id-token expired again, only the new refresh-token can serve.
      const stored = readFileSync(kubeconfig, 'utf8');
      expect(stored.match(/eyJ[\w-]+\.[\w.-]+/g)).toHaveLength(1);
      write('config', stored.replace(/eyJ[\w-]+\.[\w.-]+/, user['auth-provider'].config['id-token']));
      expect(await kubectl({ kubeconfig })).toEqual(identity);
      expect(gateway.refreshTokens).toContain(`${id}++`);
    },
  );
});

test('commands take --as and --as-group', async () => {
  const flags = ['list', '--as', 'kim', '--as-group', 'system:masters', '--as-group', 'other'];
  expect(await cluster.cli(flags.slice(0, 3))).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('User "kim"'),
  });
  expect(await cluster.cli(flags)).toMatchObject({ code: 0 });
});

test('--request-timeout ends an answer that trickles, and a warning is shown once', async () => {
  const server = createServer((_, response) => {
    response.setHeader('warning', ['299 - "mind \\"this\\""', '299 - "mind \\"this\\""']);
    const trickle = setInterval(() => response.write(' '), 50);
    response.on('close', () => clearInterval(trickle));
  });
  const kubeconfig = await cluster.local.writeKubeconfig({}, { server: `127.0.0.1:${await listen(server)}` });
  const { code, stderr } = await teamspace(['list', '--kubeconfig', kubeconfig, '--request-timeout', '4']);
  server.close();
  expect({ code, stderr }).toEqual({
    code: 3,
    stderr: expect.stringMatching(/^warning: mind "this"\nerror: .*no answer for 4 s/),
  });
});

test("the API server's warning goes once to the worker's log, and once to each team that causes it", async () => {
  const { admin } = cluster;
  const message = 'teams are "dear", they say';
  await cluster.edit(CRD, crdName(TEAMSPACE), [
    { op: 'add', path: '/spec/versions/0/deprecated', value: true },
    { op: 'add', path: '/spec/versions/0/deprecationWarning', value: message },
  ]);
  await eventually(async () => {
    const heard = [];
    await admin.within({ onWarning: (text) => heard.push(text) }).list(TEAMSPACE);
    expect(heard).toEqual([message]);
  });

  const worker = await startAs({ token: await cluster.local.token() });
  await cluster.readyTeam('warned');
  await cluster.editTeam('warned', { pods: 7 });
  await cluster.reaches('warned');
  // Events go out in order, so a second one for the first team would be there by now.
  await cluster.readyTeam('warned-too');
  expect((await cluster.event('warned-too', 'ServerWarning', /dear/)).type).toBe('Warning');
  const events = await admin.list(EVENT, { fieldSelector: 'involvedObject.name=warned,reason=ServerWarning' });
  expect(events.map((event) => event.message)).toEqual([message]);
  expect(worker.log.filter(({ reason }) => reason === 'ServerWarning')).toMatchObject([
    { level: 'warn', msg: message },
  ]);
});
