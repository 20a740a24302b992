import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { parseKubeconfig } from '../../../src/kube/kubeconfig-file.js';
import { selectTarget } from '../../../src/kube/kubeconfig.js';
import { createRoute, proxyFor, requestOnce } from '../../../src/kube/route.js';
import { firstSightings, parseWarnings } from '../../../src/kube/warnings.js';

test.each([
  ['a.test', '', true],
  ['a.test', '*', false],
  ['a.test', 'b.test, A.TEST ', false],
  ['api.a.test', 'a.test', false],
  ['data.test', 'a.test', true],
  ['a.test', '.a.test', true],
  ['a.test', '*.a.test', true],
  ['api.a.test', '*.a.test', false],
  ['a.test', 'a.test:443', false],
  ['a.test:6443', 'a.test:443', true],
  ['a.test', 'b.test a.test', true],
  ['a.test', ':443,.,/8,192.0.2.0/99', true],
  ['bücher.test', 'bücher.test', false],
  ['192.0.2.7', '192.0.2.7', false],
  ['192.0.2.7', '192.0.2.7:80', true],
  ['192.0.2.7', '192.0.2.1/24', false],
  ['192.0.2.7', '192.0.2.128/25,192.0.2.0/99,::/0', true],
  ['[2001:db8::1]', '2001:db8:0::1', false],
  ['[2001:db8::1]:6443', '[2001:db8::1]:6443', false],
  ['[2001:db8::1]', '2001:db8::/32', false],
  ['[2001:db8::1]', '0.0.0.0/0', true],
  ['localhost:6443', '', false],
  ['127.8.0.1', '', false],
  ['[::1]', '', false],
])('%s with NO_PROXY=%p is proxied: %p', (host, NO_PROXY, proxied) =>
  expect(proxyFor(new URL(`https://${host}`), { HTTPS_PROXY: 'p:1', NO_PROXY })).toBe(
    proxied ? 'http://p:1' : undefined,
  ),
);

test.each([
  ['https', { HTTP_PROXY: 'a', ALL_PROXY: 'a' }, undefined],
  ['http', { HTTPS_PROXY: 'a', http_proxy: 'b' }, 'http://b'],
  ['https', { HTTPS_PROXY: 'socks5://a', https_proxy: 'b' }, 'socks5://a'],
  ['https', { HTTPS_PROXY: '', https_proxy: 'b' }, 'http://b'],
  ['https', { HTTPS_PROXY: 'a', no_proxy: '*' }, undefined],
])('%s with %j goes through %p', (scheme, env, proxy) =>
  expect(proxyFor(new URL(`${scheme}://a.test`), env)).toBe(proxy),
);

const user = (entry) => ({ users: [{ name: 'u', user: entry }] });
const cluster = (entry) => ({ clusters: [{ name: 'c', cluster: entry }] });
const context = (name, entry) => ({ 'current-context': name, contexts: [{ name, context: entry }] });
const BASE = {
  ...context('x', { cluster: 'c', user: 'u' }),
  ...cluster({ server: 'https://a.test' }),
  ...user({ token: 't' }),
};
const select = (configs, fallback?) =>
  selectTarget(
    configs.map((config, index) => ({ path: `/${index}/config`, config })),
    {},
    fallback,
  );

test.each([
  ['the first user wins whole', [user({ as: 'kim' })], { as: 'kim' }],
  ['an empty user wins too', [user(null)], {}],
  ['the first current context wins', [{ 'current-context': '' }, context('y', { cluster: 'c' })], {}],
  ['a path starts from its own file', [{}, user({ tokenFile: '../t/f' })], { tokenFile: '/t/f' }],
  ['a bare command stays', [user({ exec: { command: 'test-plugin' } })], { exec: { command: 'test-plugin' } }],
  ['a command with a folder is a path', [user({ exec: { command: 'b/p' } })], { exec: { command: '/0/b/p' } }],
  ['unused twins do no harm', [{ users: [{ name: 'v' }, { name: 'v' }, null] }], { token: 't' }],
  ['plain HTTP only impersonates', [cluster({ server: 'a.test' }), user({ token: 't', as: 'kim' })], { as: 'kim' }],
  ['even with no check of TLS', [cluster({ server: 'http://a.test', 'insecure-skip-tls-verify': true })], {}],
])('merging: %s', (_, configs, expected) => expect(select([...configs, BASE]).user).toEqual(expected));

test.each([
  [cluster({}), /server "" is not a URL/],
  [
    cluster({ server: 'https://a.test', 'certificate-authority': 'ca', 'insecure-skip-tls-verify': true }),
    /Remove one/,
  ],
  [cluster({ server: 'ftp://a.test' }), /is not a URL/],
  [user({ token: 't', password: 'p' }), /both a token and a password/],
  [user({ exec: {}, 'auth-provider': {} }), /both exec and auth-provider/],
  [user({ 'client-certificate': 'c' }), /no key/],
  [user({ 'as-uid': '1' }), /but no user/],
  [{ 'current-context': 'gone' }, /no cluster for context "gone".*it has: x/],
])('%j is refused', (config, message) => expect(() => select([config, BASE])).toThrow(message));

test('in a pod, its own cluster serves only a kubeconfig that names none', () => {
  const pod = () => ({ cluster: { server: 'https://pod.test' }, user: {}, namespace: 'own' });
  expect(select([{}], pod)).toMatchObject({ cluster: pod().cluster, namespace: 'own' });
  expect(select([context('x', { namespace: 'set' })], pod)).toMatchObject({ cluster: pod().cluster, namespace: 'set' });
  expect(select([BASE], pod).server.host).toBe('a.test');
  expect(() => select([context('x', { cluster: 'gone' })], pod)).toThrow(/no cluster/);
});

test.each(['users: [{token: "secret', 'a: b\n  token: secret: c', 'secret', 'users: secret'])(
  'the broken file %p is not quoted',
  (text) => expect(() => parseKubeconfig(Buffer.from(text))).toThrow(/^(?!.*secret)(line \d|its? )/s),
);

test.each([
  ['299 - "a, b", 299 - "c \\"d\\" \\\\"', ['a, b', 'c "d" \\']],
  ['110 cache "stale" "Sat, 25 Aug 2012 23:34:45 GMT", 299 host:1 "zoÃ«"', ['zoë']],
  ['299 - "", 299 - "cut', []],
])('the header %s warns of %j', (header, texts) => expect(parseWarnings(header)).toEqual(texts));

test('only so many warnings are remembered', () =>
  expect([...'aabcba'].map(firstSightings(2))).toEqual([true, false, true, true, false, true]));

test.each([
  ['refuses', (socket) => socket.end('HTTP/1.1 404 Not Found\r\n\r\n'), 'Bad response: 404'],
  ['hangs up', (socket) => socket.end(), 'ended before'],
])("a proxy that %s is not taken for the server's answer", async (_, answer, message) => {
  const asked = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    asked.push([url, headers['proxy-authorization']]);
    answer(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const { port } = proxy.address();
  const route = createRoute(new URL(`https://[::1]:${port}`), { proxyUrl: `http://ann:p%40ss@127.0.0.1:${port}` }, {});
  await expect(requestOnce(route, { timeoutMs: 60_000 }).finally(() => proxy.close())).rejects.toThrow(message);
  expect(asked).toEqual([[`[::1]:${port}`, `Basic ${btoa('ann:p@ss')}`]]);
});

test('the first of two addresses is reached though its handshake takes a second', async () => {
  const program = `const server = http.createServer((_, response) => response.end('first'));
    server.listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => {
      fs.writeSync(1, String(server.address().port));
      fs.readSync(0, Buffer.alloc(1));
    });`;
  const slow = spawn(process.execPath, ['-e', program]);
  const second = createServer((_, response) => response.end('second'));
  const waiting = [];
  try {
    const port = Number(await once(slow.stdout, 'data'));
    await once(second.listen(port, '127.0.0.2'), 'listening');
    // While it accepts nothing and its queue is full, Linux drops a handshake, which is repeated after a second.
    waiting.push(connect(port, '127.0.0.1'), connect(port, '127.0.0.1'));
    await Promise.all(waiting.map((socket) => once(socket, 'connect')));
    const addresses = ['127.0.0.1', '127.0.0.2'].map((address) => ({ address, family: 4 }));
    const lookup = (_, __, done) => setImmediate(() => (done(null, addresses), slow.stdin.write('x')));
    const route = createRoute(new URL(`http://localhost:${port}`), {}, {});
    const [response] = await once(get({ ...route, lookup }), 'response');
    expect(await text(response)).toBe('first');
    route.agent.destroy();
  } finally {
    for (const socket of waiting) socket.destroy();
    slow.kill('SIGKILL');
    second.close();
  }
});
