/** Asks the API server about each right that the worker needs, so that it holds for any authorizer. */
import { workerUser } from '../../../charts/options.js';
import {
  clusterPermissions,
  NAMESPACE_PERMISSIONS,
  type Permission,
  SOURCE_PERMISSIONS,
} from '../../../charts/permissions.js';
import { SHARED_NAMESPACE, WORKER_NAME } from '../../api/names.js';
import { reinstall } from '../../installation/advice.js';
import type { Installation } from '../../installation/read.js';
import { SERVICE_ACCOUNT } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { mapConcurrently } from '../../support/async.js';
import { type Finding, orPass, unchecked } from './finding.js';

const check = 'permissions';
const CONCURRENCY = 8;

interface Access {
  verb: string;
  group: string;
  resource: string;
  subresource?: string;
  name?: string;
  namespace?: string;
}

export async function checkPermissions(client: KubeClient, installation: Installation): Promise<Finding[]> {
  const { options, crdsOnly, doubt } = installation;
  if (doubt) return [unchecked(check, doubt)];
  const { namespace } = options;
  const needed = [
    ...clusterPermissions(options).flatMap((permission) => expand(permission)),
    ...NAMESPACE_PERMISSIONS.flatMap((permission) => expand(permission, namespace)),
    ...(options.copySecrets ? SOURCE_PERMISSIONS : []).flatMap((permission) => expand(permission, SHARED_NAMESPACE)),
  ];
  const user = workerUser(options);
  const groups = ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'];
  const allowed = await mapConcurrently(needed, CONCURRENCY, (access) =>
    isAllowed(client, access, crdsOnly ? undefined : { user, groups }),
  );
  const lacking = describe(needed.filter((_, index) => !allowed[index]));
  const fix = reinstall(installation);
  if (crdsOnly) {
    const setting =
      'The worker has no account of its own, so it runs with the rights of the kubeconfig that it is given.';
    const [verdict, rights] =
      lacking.length === 0
        ? (['note', 'This one has all that it needs.'] as const)
        : (['unknown', `This one may not ${lacking[0]}: run doctor with the worker's.`] as const);
    return [{ check, verdict, message: `${setting} ${rights}`, fix }];
  }
  const messages = lacking.map((right) => `The worker may not ${right}.`);
  // A review answers for the name, whether or not an account has it.
  if (!(await client.get(SERVICE_ACCOUNT, WORKER_NAME, namespace)))
    messages.unshift(`ServiceAccount ${namespace}/${WORKER_NAME} does not exist.`);
  const findings = messages.map((message): Finding => ({ check, verdict: 'fail', message, fix }));
  return orPass(check, findings, `${user} has all ${needed.length} rights that the worker needs.`);
}

function expand({ apiGroups: [group], resources, verbs, resourceNames }: Permission, namespace?: string): Access[] {
  const [resource = '', subresource] = resources[0].split('/');
  return (resourceNames ?? [undefined]).flatMap((name) =>
    verbs.map((verb) => ({ verb, group, resource, subresource, name, namespace })),
  );
}

/** With no subject, it asks about the caller. A review is never stored. */
async function isAllowed(client: KubeClient, resourceAttributes: Access, subject?: object): Promise<boolean> {
  const apiVersion = 'authorization.k8s.io/v1';
  const kind = subject ? 'SubjectAccessReview' : 'SelfSubjectAccessReview';
  const { status } = await client.json<{ status: { allowed: boolean } }>({
    method: 'POST',
    path: `/apis/${apiVersion}/${kind.toLowerCase()}s`,
    body: { apiVersion, kind, spec: { ...subject, resourceAttributes } },
  });
  return status.allowed;
}

/** `patch, delete resourcequotas`, once for each resource. */
function describe(accesses: readonly Access[]): string[] {
  const verbs = new Map<string, string[]>();
  for (const { verb, group, resource, subresource, name, namespace } of accesses) {
    const what = [
      resource,
      group && `.${group}`,
      subresource && `/${subresource}`,
      name && ` named ${name}`,
      namespace && ` in ${namespace}`,
    ].join('');
    verbs.set(what, [...(verbs.get(what) ?? []), verb]);
  }
  return [...verbs].map(([what, list]) => `${list.join(', ')} ${what}`);
}
