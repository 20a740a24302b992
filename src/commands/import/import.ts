/** Reads existing namespaces, and describes each as a TeamSpace. It writes nothing. */
import { installedOptions } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import type { SchemaOptions } from '../../api/installation.js';
import { Label, NAMESPACE_PREFIX } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { validatorFor } from '../../api/validate.js';
import { findNodeAccess } from '../../controllers/node-access/workloads.js';
import { stillCounts } from '../../controllers/webapp/rollout.js';
import {
  CRD,
  LIMIT_RANGE,
  NAMESPACE,
  type Namespace,
  NETWORK_POLICY,
  POD,
  RESOURCE_QUOTA,
  ROLE,
  ROLE_BINDING,
  SERVICE,
  SERVICE_ACCOUNT,
} from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import type { Kind } from '../../kube/kinds.js';
import { isDeleting, type KubeObject } from '../../kube/objects.js';
import { mapConcurrently } from '../../support/async.js';
import { entry } from '../../support/json.js';
import { refuseBadSelector } from '../list/select.js';
import { withWholeLimits } from './capsule.js';
import { describeNamespace, type Description } from './describe.js';
import type { NamespaceContents } from './draft.js';
import { chooseNames, type Refusal } from './naming.js';
import { groupsOf, withParents } from './parents.js';

const CONCURRENCY = 4;
const PROGRESS_EVERY = 100;

interface ImportRequest {
  names: readonly string[];
  selector?: string;
  /** The label whose values name the parents. */
  parentBy?: string;
  /** A platform's own namespace is imported too. */
  force?: boolean;
  workerNamespace: string;
  progress: (line: string) => void;
}

export interface Imported {
  options: SchemaOptions;
  parents: TeamSpace[];
  described: Description[];
  skipped: Refusal[];
}

/** A read that fails throws: a quota that could not be listed must not pass for no quota. */
export async function importNamespaces(client: KubeClient, request: ImportRequest): Promise<Imported> {
  const { selector, parentBy, force, workerNamespace, progress } = request;
  const crd = await client.get(CRD, crdName(TEAMSPACE));
  if (!crd) progress('TeamSpace is not installed yet, so this goes by the limits of a default installation.');
  const options = installedOptions(crd, workerNamespace);
  const validate = validatorFor(TEAMSPACE, options);

  const names = [...new Set(request.names)];
  const namespaces =
    selector === undefined
      ? await mapConcurrently(names, CONCURRENCY, (name) => client.get(NAMESPACE, name))
      : await client.list(NAMESPACE, { labelSelector: selector }).catch(refuseBadSelector);
  const found = namespaces.filter((namespace) => namespace !== undefined);
  const teams = crd ? await client.list(TEAMSPACE) : [];

  let done = 0;
  const results = await mapConcurrently(chooseNames(found, teams, validate, force), CONCURRENCY, async (naming) => {
    if ('reason' in naming) return naming;
    const contents = await readContents(client, naming.namespace);
    if (++done % PROGRESS_EVERY === 0) progress(`read ${done} of ${found.length} namespaces`);
    return describeNamespace(naming.name, contents, options, validate);
  });
  const skipped = [
    ...names
      .filter((_, index) => !namespaces[index])
      .map((namespace): Refusal => ({ namespace, cause: 'missing', reason: 'it does not exist' })),
    ...results.filter((result) => 'reason' in result),
  ];

  const groups = groupsOf(found, parentBy);
  if (parentBy !== undefined && !found.some(({ metadata }) => entry(metadata.labels, parentBy)))
    progress(`No namespace has a value for the label ${parentBy}.`);
  const all = groups.size > 0 ? (await client.list(NAMESPACE)).map(({ metadata }) => metadata.name) : [];
  const taken = [
    ...teams.map(({ metadata }) => metadata.name),
    ...all.flatMap((name) => (name.startsWith(NAMESPACE_PREFIX) ? name.slice(NAMESPACE_PREFIX.length) : [])),
  ];
  const described = results.filter((result) => 'manifest' in result);
  return { options, skipped, ...withParents(described, groups, taken) };
}

async function readContents(client: KubeClient, namespace: Namespace): Promise<NamespaceContents> {
  const selector = { namespace: namespace.metadata.name };
  // What is being deleted was taken away on purpose, and must not come back.
  const list = async <T extends KubeObject>(kind: Kind<T>): Promise<T[]> =>
    (await client.list(kind, selector)).filter((object) => !isDeleting(object));
  const [quotas, limitRanges, bindings, roles, networkPolicies, serviceAccounts, pods, services] = await Promise.all([
    list(RESOURCE_QUOTA),
    list(LIMIT_RANGE),
    list(ROLE_BINDING),
    list(ROLE),
    list(NETWORK_POLICY),
    list(SERVICE_ACCOUNT),
    list(POD),
    list(SERVICE),
  ]);
  const hasLevel = namespace.metadata.labels?.[Label.podSecurity] !== undefined;
  return {
    namespace,
    quotas: await Promise.all(quotas.map((quota) => withWholeLimits(client, quota))),
    limitRanges,
    bindings,
    roles,
    networkPolicies,
    serviceAccounts,
    pods: pods.filter(stillCounts),
    services,
    nodeAccess: hasLevel ? undefined : await findNodeAccess(client, selector.namespace),
  };
}
