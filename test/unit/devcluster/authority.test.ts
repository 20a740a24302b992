import { createPrivateKey, X509Certificate } from 'node:crypto';
import { beforeAll, expect, test } from '@jest/globals';
import { Authority } from '../../../src/devcluster/authority.js';

let authority, root;

beforeAll(async () => {
  authority = await Authority.create();
  root = new X509Certificate(authority.cert);
});

test('a client certificate names the user and groups, and only its own authority verifies it', async () => {
  const { cert, key } = await authority.client('zoë', ['team-a', 'team-b']);
  const parsed = new X509Certificate(cert);
  expect(parsed.subject).toBe('O=team-a\nO=team-b\nCN=zoë');
  expect([root.ca, parsed.ca]).toEqual([true, false]);
  expect(parsed.checkPrivateKey(createPrivateKey(key))).toBe(true);
  expect(parsed.verify(root.publicKey)).toBe(true);
  expect(parsed.verify(new X509Certificate((await Authority.create()).cert).publicKey)).toBe(false);
});

test('a server certificate is for loopback alone', async () => {
  const { subjectAltName } = new X509Certificate((await authority.loopbackServer('etcd')).cert);
  expect(subjectAltName).toBe('DNS:localhost, IP Address:127.0.0.1');
});
