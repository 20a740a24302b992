/** What the API server says of the caller. Anyone who is authenticated may ask, and nothing is stored. */
import type { PolicyRule } from './builtin.js';
import type { KubeClient } from './client.js';

async function review<T>(client: KubeClient, group: string, kind: string, spec?: object): Promise<T> {
  const apiVersion = `${group}.k8s.io/v1`;
  const path = `/apis/${apiVersion}/${kind.toLowerCase()}s`;
  return (await client.json<{ status: T }>({ method: 'POST', path, body: { apiVersion, kind, spec } })).status;
}

export async function whoAmI(client: KubeClient): Promise<string> {
  return (await review<{ userInfo: { username: string } }>(client, 'authentication', 'SelfSubjectReview')).userInfo
    .username;
}

/** Those that RBAC gives. Another authorizer may allow more. */
export async function ownRules(client: KubeClient, namespace: string): Promise<PolicyRule[]> {
  type Status = { resourceRules?: PolicyRule[] | null };
  return (await review<Status>(client, 'authorization', 'SelfSubjectRulesReview', { namespace })).resourceRules ?? [];
}

/** With no subject, it asks about the caller. */
export async function isAllowed(client: KubeClient, resourceAttributes: object, subject?: object): Promise<boolean> {
  const kind = subject ? 'SubjectAccessReview' : 'SelfSubjectAccessReview';
  return (await review<{ allowed: boolean }>(client, 'authorization', kind, { ...subject, resourceAttributes }))
    .allowed;
}
