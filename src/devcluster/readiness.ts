import { isDeepStrictEqual } from 'node:util';
import type { Role } from '../kube/builtin.js';
import { createRoute, requestOnce } from '../kube/route.js';
import type { Identity } from './authority.js';

// Each check throws until its program is ready. They verify TLS, so another's server on the same port never passes.

const REQUEST_TIMEOUT_MS = 3000;

export interface Endpoint extends Identity {
  url: string;
  ca: string;
}

export async function checkEtcd(etcd: Endpoint): Promise<void> {
  await read(etcd, '/health');
}

export async function checkApiServer(api: Endpoint): Promise<void> {
  // This covers the bootstrap roles, but not the namespaces.
  await read(api, '/readyz');
  await read(api, '/api/v1/namespaces/default');
  await read(api, '/api/v1/namespaces/kube-system');
}

export async function checkControllerManager(api: Endpoint): Promise<void> {
  await read(api, '/api/v1/namespaces/default/serviceaccounts/default');
  const list = await read(api, '/apis/rbac.authorization.k8s.io/v1/clusterroles');
  const { items } = JSON.parse(list) as { items: Role[] };
  // Rules flow from view to edit to admin in separate steps, so a role that has some rules may still lack others.
  for (const name of ['view', 'edit', 'admin']) {
    const present = items.find((role) => role.metadata.name === name)?.rules ?? [];
    const complete = items
      .filter((role) => role.metadata.labels?.[`rbac.authorization.k8s.io/aggregate-to-${name}`] === 'true')
      .flatMap((role) => role.rules ?? [])
      .every((wanted) => present.some((rule) => isDeepStrictEqual(rule, wanted)));
    if (!complete) throw new Error(`the cluster role ${name} is not aggregated`);
  }
}

async function read({ url, ...identity }: Endpoint, path: string): Promise<string> {
  const route = createRoute(new URL(url), identity, {});
  const { status, body } = await requestOnce(route, { path, timeoutMs: REQUEST_TIMEOUT_MS });
  if (status !== 200) throw new Error(`${path} answered ${status}`);
  return body;
}
