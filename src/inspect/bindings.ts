/** Where someone has access. From the bindings, so that those count which a grant or the team itself has made. */
import { MEMBERS_NAMESPACE, NAMESPACE_PREFIX, REQUESTER_NAME } from '../api/names.js';
import type { Member } from '../api/spec-fields.js';
import { CLUSTER_ROLE_BINDING, ROLE_BINDING, type RoleBinding, type Subject } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { ignoreForbidden } from '../kube/errors.js';
import { isRequesterBinding, subjectId } from '../team/model/members.js';

export type Someone = Omit<Member, 'role'>;

export interface Binding {
  /** Unset for a ClusterRoleBinding, which holds in every namespace. */
  namespace?: string;
  role: string;
  binding: string;
}

const ACCOUNT_PREFIX = 'system:serviceaccount:';
/** Kubernetes' own bindings, which let everyone use discovery and the like. */
const BOOTSTRAPPED = 'kubernetes.io/bootstrapping';

/** RBAC knows an account by its user name too. */
function canonical({ kind, name, namespace }: Subject | Someone): Someone {
  if (kind === 'ServiceAccount') return { kind, name, namespace };
  const [home, account] = name.startsWith(ACCOUNT_PREFIX) ? name.slice(ACCOUNT_PREFIX.length).split(':') : [];
  return kind === 'User' && account
    ? { kind: 'ServiceAccount', name: account, namespace: home }
    : { kind: kind as Someone['kind'], name };
}

/** Of someone's groups, only those that the API server itself gives can be known. */
function isIn(group: string, { kind, namespace }: Someone): boolean {
  const ofAccounts = kind === 'ServiceAccount' ? ['system:serviceaccounts', `system:serviceaccounts:${namespace}`] : [];
  return ['system:authenticated', ...ofAccounts].includes(group);
}

/** `home` is the namespace of an account that is written without one. One that is sought without one stands for each of that name. */
export function isNamed(written: Subject, home: string | undefined, sought: Someone): boolean {
  const [subject, member] = [canonical({ ...written, namespace: written.namespace ?? home }), canonical(sought)];
  return subjectId(subject) === subjectId({ ...member, namespace: member.namespace ?? subject.namespace });
}

/** By name, or through a group that the API server gives. */
export function reaches({ metadata }: RoleBinding, subject: Subject, member: Someone): boolean {
  if (isNamed(subject, metadata.namespace, member)) return true;
  return subject.kind === 'Group' && !metadata.labels?.[BOOTSTRAPPED] && isIn(subject.name, canonical(member));
}

/** Those that only follow from a membership would repeat it. */
export function givesAccess(binding: RoleBinding): boolean {
  const { metadata, roleRef } = binding;
  const isEntry = metadata.namespace === MEMBERS_NAMESPACE && roleRef.name.startsWith(NAMESPACE_PREFIX);
  return !isEntry && !(isRequesterBinding(binding) && roleRef.name === REQUESTER_NAME);
}

/** `clusterWide` is unset for a reader who may not list ClusterRoleBindings. */
export async function bindingsOf(
  client: KubeClient,
  members: readonly Someone[],
): Promise<{ namespaced: Binding[]; clusterWide?: Binding[] }> {
  const keep = (binding: RoleBinding): Binding | undefined =>
    givesAccess(binding) &&
    binding.subjects?.some((subject) => members.some((member) => reaches(binding, subject, member)))
      ? { namespace: binding.metadata.namespace, role: binding.roleRef.name, binding: binding.metadata.name }
      : undefined;
  const [namespaced, clusterWide] = await Promise.all([
    client.snapshot(ROLE_BINDING, {}, keep),
    client.snapshot(CLUSTER_ROLE_BINDING, {}, keep).catch(ignoreForbidden),
  ]);
  return { namespaced: namespaced.items, clusterWide: clusterWide?.items };
}
