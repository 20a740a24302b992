/** Where someone has access. From the bindings, so that those count which a grant or the team itself has made. */
import type { Member } from '../../api/settings.js';
import { subjectId } from '../../controllers/teamspace/members.js';
import { CLUSTER_ROLE_BINDING, ROLE_BINDING, type RoleBinding, type Subject } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { hasStatus } from '../../kube/errors.js';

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

function reaches({ metadata, subjects = [] }: RoleBinding, member: Someone): boolean {
  return subjects.some((written) => {
    const subject = canonical({ ...written, namespace: written.namespace ?? metadata.namespace });
    // An account that is named without its namespace stands for each of that name.
    if (subjectId(subject) === subjectId({ ...member, namespace: member.namespace ?? subject.namespace })) return true;
    return subject.kind === 'Group' && !metadata.labels?.[BOOTSTRAPPED] && isIn(subject.name, member);
  });
}

/** `clusterWide` is unset for a reader who may not list ClusterRoleBindings. */
export async function bindingsOf(
  client: KubeClient,
  members: readonly Someone[],
): Promise<{ namespaced: Binding[]; clusterWide?: Binding[] }> {
  const sought = members.map(canonical);
  const keep = (binding: RoleBinding): Binding | undefined =>
    sought.some((member) => reaches(binding, member))
      ? { namespace: binding.metadata.namespace, role: binding.roleRef.name, binding: binding.metadata.name }
      : undefined;
  const [namespaced, clusterWide] = await Promise.all([
    client.snapshot(ROLE_BINDING, {}, keep),
    client
      .snapshot(CLUSTER_ROLE_BINDING, {}, keep)
      .catch((error: Error) => (hasStatus(error, 403) ? undefined : Promise.reject(error))),
  ]);
  return { namespaced: namespaced.items, clusterWide: clusterWide?.items };
}
