import { once } from 'node:events';
import { createServer } from 'node:http';
import { get } from 'node:https';
import { expect, test } from '@jest/globals';
import { createRoute } from '../../../src/kube/route.js';

test("a proxy gets its password, and the agent's URL, which DEBUG prints, does not have it", async () => {
  const proxy = createServer().listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const proxyUrl = `http://ann:p%40ss@127.0.0.1:${proxy.address().port}`;
  const route = createRoute(new URL('https://cluster.invalid'), { proxyUrl }, {});
  const failed = once(get(route), 'error');
  const [request, socket] = await once(proxy, 'connect');
  socket.destroy();
  await failed;
  proxy.close();
  expect(request.headers['proxy-authorization']).toBe(`Basic ${btoa('ann:p@ss')}`);
  expect(route.agent.proxy.href).not.toContain('ann');
});
