/** What the API server serves. Anyone who is authenticated may ask. */
import type { V1APIResource } from '@kubernetes/client-node/dist/gen/models/all.js';
import type { KubeClient } from './client.js';
import { unlessRefused } from './errors.js';
import { type Kind, type TypeMeta, versionPath } from './kinds.js';

function ifServed<T>(client: KubeClient, path: string): Promise<T | undefined> {
  return unlessRefused(client.json<T>({ method: 'GET', path }), ({ status }) => status === 404);
}

/** Without the subresources. A group version that is not served has none. */
async function resourcesOf(client: KubeClient, apiVersion: string): Promise<V1APIResource[]> {
  const answer = await ifServed<{ resources: V1APIResource[] }>(client, versionPath(apiVersion));
  return answer?.resources.filter(({ name }) => !name.includes('/')) ?? [];
}

/** Admission policies came with Kubernetes 1.30. */
export async function hasAdmissionPolicies(client: KubeClient): Promise<boolean> {
  const { minor } = await client.json<{ minor: string }>({ method: 'GET', path: '/version' });
  return parseInt(minor) >= 30;
}

export async function isServed(client: KubeClient, { apiVersion, plural }: Kind): Promise<boolean> {
  return (await resourcesOf(client, apiVersion)).some(({ name }) => name === plural);
}

/** A namespaced resource in each version that is served, the preferred one first. */
export async function servedVersions(client: KubeClient, group: string, plural: string): Promise<Kind[]> {
  const answer = group ? await ifServed<{ versions: { groupVersion: string }[] }>(client, `/apis/${group}`) : undefined;
  const versions = group ? (answer?.versions.map(({ groupVersion }) => groupVersion) ?? []) : ['v1'];
  const inVersion = async (apiVersion: string): Promise<Kind[]> =>
    (await resourcesOf(client, apiVersion))
      .filter(({ name, namespaced }) => name === plural && namespaced)
      .map(({ kind }) => ({ apiVersion, kind, plural }));
  return (await Promise.all(versions.map(inVersion))).flat();
}

/** A namespaced kind by its name. Unset if it is not served in that version. */
export async function findKind(client: KubeClient, { apiVersion, kind }: TypeMeta): Promise<Kind | undefined> {
  const served = (await resourcesOf(client, apiVersion)).find((each) => each.kind === kind && each.namespaced);
  return served && { apiVersion, kind, plural: served.name };
}
