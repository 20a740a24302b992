/** Reads existing namespaces, and describes each as a TeamSpace. It writes nothing. */
import { createHash } from 'node:crypto';
import { installedOptions } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import type { InstallOptions } from '../../api/installation.js';
import { Label } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { validatorFor } from '../../api/validate.js';
import { capsuleOwnerOf, tenantOf } from '../../apply/keepers.js';
import { note } from '../../cli/output.js';
import { refuseBadSelector } from '../../cli/select.js';
import { findNodeAccess } from '../../controllers/node-access/reconciler.js';
import { stillCounts } from '../../controllers/webapp/rollout.js';
import {
  CRD,
  LIMIT_RANGE,
  NAMESPACE,
  type Namespace,
  NETWORK_POLICY,
  POD,
  RESOURCE_QUOTA,
  type ResourceQuota,
  ROLE,
  ROLE_BINDING,
  SERVICE,
  SERVICE_ACCOUNT,
} from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { defineKind, isKind, type Kind } from '../../kube/kinds.js';
import { isDeleting, type KubeObject, nameOf } from '../../kube/objects.js';
import { mapConcurrently } from '../../util/async.js';
import { entry, mapValues } from '../../util/json.js';
import { describeNamespace, type Description } from './describe.js';
import type { NamespaceContents } from './draft.js';
import { chooseNames, fixedName, type Refusal } from './naming.js';
import { groupsOf, withParents } from './parents.js';
import { TENANT, type Tenant } from './rules.js';

const CONCURRENCY = 4;
const PROGRESS_EVERY = 100;
const GLOBAL_QUOTA = 'GlobalResourceQuota';
const KINDS: Kind[] = [RESOURCE_QUOTA, LIMIT_RANGE, ROLE_BINDING, ROLE, NETWORK_POLICY, SERVICE_ACCOUNT, POD, SERVICE];

export interface ImportFlags {
  selector?: string;
  /** The label whose values name the parents. */
  parentBy?: string;
  /** A platform's own namespace is imported too. */
  force?: boolean;
  /** The worker's. */
  namespace: string;
}

export interface Imported {
  options: InstallOptions;
  parents: TeamSpace[];
  described: Description[];
  skipped: Refusal[];
}

/** A read that fails throws: a quota that could not be listed must not pass for no quota. */
export async function importNamespaces(client: KubeClient, asked: string[], flags: ImportFlags): Promise<Imported> {
  const { selector, parentBy, force } = flags;
  const crd = await client.get(CRD, crdName(TEAMSPACE));
  if (!crd) note('TeamSpace is not installed yet, so this goes by the limits of a default installation.');
  const options = installedOptions(crd, flags.namespace);
  const validate = validatorFor(TEAMSPACE, options);

  const names = [...new Set(asked)];
  const namespaces =
    selector === undefined
      ? await mapConcurrently(names, CONCURRENCY, (name) => client.get(NAMESPACE, name))
      : await client.list(NAMESPACE, { labelSelector: selector }).catch(refuseBadSelector);
  const found = namespaces.filter((namespace) => namespace !== undefined);
  const teams = crd ? await client.list(TEAMSPACE) : [];

  const ofCapsule = found.some((namespace) => tenantOf(namespace) !== undefined)
    ? await client.listIfServed(TENANT)
    : [];
  const tenants = new Map<string | undefined, Tenant>(ofCapsule.map((tenant) => [nameOf(tenant), tenant]));

  let done = 0;
  const results = await mapConcurrently(chooseNames(found, teams, validate, force), CONCURRENCY, async (naming) => {
    if ('reason' in naming) return naming;
    const contents = {
      ...(await readContents(client, naming.namespace)),
      tenant: tenants.get(tenantOf(naming.namespace)),
    };
    if (++done % PROGRESS_EVERY === 0) note(`read ${done} of ${found.length} namespaces`);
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
    note(`No namespace has a value for the label ${parentBy}.`);
  const all = groups.size > 0 ? (await client.list(NAMESPACE)).map(nameOf) : [];
  const taken = [...teams.map(nameOf), ...all.flatMap((name) => fixedName(name) ?? [])];
  const described = results.filter((result) => 'manifest' in result);
  return { options, skipped, ...withParents(described, groups, taken) };
}

async function readContents(client: KubeClient, namespace: Namespace): Promise<NamespaceContents> {
  const { name, labels } = namespace.metadata;
  const lists = await Promise.all(KINDS.map((kind) => client.list(kind, { namespace: name })));
  // What is being deleted was taken away on purpose, and must not come back.
  const live = lists.flat().filter((object) => !isDeleting(object) && (!isKind(object, POD) || stillCounts(object)));
  const objects = await Promise.all(
    live.map(async (each) => (isKind(each, RESOURCE_QUOTA) ? withWholeLimits(client, each) : each)),
  );
  const nodeAccess = labels?.[Label.podSecurity] === undefined ? await findNodeAccess(client, name) : undefined;
  return { namespace, objects, nodeAccess };
}

interface GlobalResourceQuota extends KubeObject {
  spec?: { quota?: { hard?: Record<string, string | number> } };
}

/** Where a Tenant's quota records the limit. Capsule uses a digest of a key that would make this too long. */
function limitAnnotation(key: string): string {
  const [prefix, name] = ['quota.capsule.clastix.io/hard-', key.replaceAll('/', '_')];
  return prefix + (prefix.length + name.length > 63 ? createHash('md5').update(name).digest('hex') : name);
}

/** Capsule gives each namespace of a shared quota only what the others leave at this moment. The limit itself is elsewhere. */
async function withWholeLimits(client: KubeClient, quota: ResourceQuota): Promise<ResourceQuota> {
  const owner = capsuleOwnerOf(quota);
  if (!owner) return quota;
  const kind = defineKind<GlobalResourceQuota>(owner.apiVersion, GLOBAL_QUOTA, 'globalresourcequotas');
  const selector = { fieldSelector: `metadata.name=${owner.name}` };
  const [shared] = owner.kind === GLOBAL_QUOTA ? await client.listIfServed(kind, selector) : [];
  const hard = mapValues(quota.spec?.hard ?? {}, (left, key) =>
    String(entry(shared?.spec?.quota?.hard, key) ?? entry(quota.metadata.annotations, limitAnnotation(key)) ?? left),
  );
  return { ...quota, spec: { ...quota.spec, hard } };
}
