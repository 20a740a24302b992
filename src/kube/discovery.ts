/** What the API server serves. Anyone who is authenticated may ask. */
import type { KubeClient } from './client.js';
import { hasStatus } from './errors.js';
import { type Kind, versionPath } from './kinds.js';

interface ServedResource {
  name: string;
  kind: string;
  namespaced: boolean;
}

/** Without the subresources. A group version that is not served has none. */
async function resourcesOf(client: KubeClient, apiVersion: string): Promise<ServedResource[]> {
  try {
    const { resources } = await client.json<{ resources: ServedResource[] }>({
      method: 'GET',
      path: versionPath(apiVersion),
    });
    return resources.filter(({ name }) => !name.includes('/'));
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    return [];
  }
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
  const versions = group
    ? await client.json<{ versions: { groupVersion: string }[] }>({ method: 'GET', path: `/apis/${group}` }).then(
        (answer) => answer.versions.map(({ groupVersion }) => groupVersion),
        (error: unknown) => (hasStatus(error, 404) ? [] : Promise.reject(error as Error)),
      )
    : ['v1'];
  const inVersion = async (apiVersion: string): Promise<Kind[]> =>
    (await resourcesOf(client, apiVersion))
      .filter(({ name, namespaced }) => name === plural && namespaced)
      .map(({ kind }) => ({ apiVersion, kind, plural }));
  return (await Promise.all(versions.map(inVersion))).flat();
}

/** A namespaced kind by its name. Unset if it is not served in that version. */
export async function findKind(
  client: KubeClient,
  { apiVersion, kind }: Pick<Kind, 'apiVersion' | 'kind'>,
): Promise<Kind | undefined> {
  const served = (await resourcesOf(client, apiVersion)).find((each) => each.kind === kind && each.namespaced);
  return served && { apiVersion, kind, plural: served.name };
}
