/** Asks the API server itself whether someone may do something. */
export async function may(cluster, who, verb, resource, namespace, group = '') {
  const spec = {
    ...(typeof who === 'string' ? { user: who } : who),
    resourceAttributes: { verb, resource, namespace, group },
  };
  const body = { apiVersion: 'authorization.k8s.io/v1', kind: 'SubjectAccessReview', spec };
  const { status } = await cluster.admin.json({
    method: 'POST',
    path: '/apis/authorization.k8s.io/v1/subjectaccessreviews',
    body,
  });
  return status.allowed;
}

/** The highest of the three usual roles that someone holds in a namespace. */
export async function roleOf(cluster, who, namespace) {
  if (await may(cluster, who, 'create', 'rolebindings', namespace, 'rbac.authorization.k8s.io')) return 'admin';
  if (await may(cluster, who, 'create', 'pods', namespace)) return 'edit';
  return (await may(cluster, who, 'get', 'pods', namespace)) ? 'view' : 'none';
}
