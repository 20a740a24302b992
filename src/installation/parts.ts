/** The objects that an installation is made of, as they are in the cluster. */
import { type CommonStatus, findCondition } from '../api/conditions.js';
import { Label, SYSTEM_NAMESPACE, WORKER_NAME } from '../api/names.js';
import * as builtin from '../kube/builtin.js';
import type { KubeClient, Selector } from '../kube/client.js';
import { isKind, type Kind } from '../kube/kinds.js';
import { describeObject, isDeleting, type KubeObject, type Stored } from '../kube/objects.js';
import { until } from '../util/until.js';
import { readOptions } from './read.js';

const INSTALLED: Selector = { labelSelector: `${Label.partOf}=${WORKER_NAME}` };

/** What runs the worker in the cluster. */
export const WORKER_KINDS: Kind[] = [builtin.DEPLOYMENT, builtin.DISRUPTION_BUDGET, builtin.NETWORK_POLICY];
export const POLICIES: Kind[] = [builtin.POLICY_BINDING, builtin.POLICY];
/** In the order of removing: the worker stops, and its rights go before the policies that confine them. */
const REMOVABLE: Kind[] = [
  ...WORKER_KINDS,
  builtin.CLUSTER_ROLE_BINDING,
  builtin.CLUSTER_ROLE,
  builtin.ROLE_BINDING,
  builtin.ROLE,
  builtin.SERVICE_ACCOUNT,
  builtin.FLOW_SCHEMA,
  ...POLICIES,
  builtin.LEASE,
];

/** One change to the cluster. It can be repeated, and is worked out from what is there, so a command can be run again. */
export interface Step {
  description: string;
  run(): Promise<void>;
}

export function kindOf(object: KubeObject): Kind {
  const kind = [builtin.CRD, builtin.NAMESPACE, ...REMOVABLE].find((candidate) => isKind(object, candidate));
  if (!kind) throw new Error(`the installation has a ${object.kind}, which is not known here`);
  return kind;
}

export function isAmong(kinds: readonly Kind[]): (object: KubeObject) => boolean {
  return (object) => kinds.some((kind) => isKind(object, kind));
}

/** Of any release and any options, in the order of removing. CRDs and namespaces hold data, and are not among them. */
export async function listParts(client: KubeClient): Promise<Stored[]> {
  const namespaces = [
    SYSTEM_NAMESPACE,
    // A Helm release's own namespace has no label of ours.
    (await readOptions(client)).namespace,
    ...(await client.list(builtin.NAMESPACE, INSTALLED)).map(({ metadata }) => metadata.name),
  ];
  // Anyone may use that label, so the name and the place have to fit too.
  const isOurs = (object: Stored): boolean => {
    const { name, namespace = SYSTEM_NAMESPACE } = object.metadata;
    return `${name}-`.startsWith(`${WORKER_NAME}-`) && namespaces.includes(namespace) && !isDeleting(object);
  };
  const lists = REMOVABLE.map((kind) =>
    client.listIfServed(kind, kind === builtin.LEASE ? { fieldSelector: `metadata.name=${WORKER_NAME}` } : INSTALLED),
  );
  return (await Promise.all(lists)).flat().filter(isOurs);
}

export function readPart(client: KubeClient, object: KubeObject): Promise<Stored | undefined> {
  return client.get(kindOf(object), object.metadata.name, object.metadata.namespace);
}

export function deletion(client: KubeClient, object: Stored): Step {
  return {
    description: `delete ${describeObject(object)}`,
    run: () => client.delete(kindOf(object), { ...object.metadata, resourceVersion: undefined }),
  };
}

/** Only a CRD takes a moment. */
export async function awaitServed(client: KubeClient, object: KubeObject, stop?: AbortSignal): Promise<void> {
  if (!isKind(object, builtin.CRD)) return;
  const established = async (): Promise<boolean> => {
    const crd = await client.get<KubeObject>(builtin.CRD, object.metadata.name);
    return findCondition(crd?.status as CommonStatus | undefined, 'Established')?.status === 'True';
  };
  await until(established, `${describeObject(object)} was not established. Its status says why`, stop);
}
