/** What `dev` adds to a cluster that it did not make. It only creates, so what is there keeps its options. */
import { crdProblem, newerCrd } from '../../api/crd.js';
import type { InstallOptions } from '../../api/installation.js';
import { ARCHIVE_NAMESPACE, WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { withoutWorkload } from '../../devcluster/local-cluster.js';
import { upgradeAdvice } from '../../installation/advice.js';
import { renewedAt } from '../../installation/lease.js';
import { kindOf } from '../../installation/parts.js';
import { findInstallation } from '../../installation/read.js';
import * as builtin from '../../kube/builtin.js';
import { type KubeClient, serverTime } from '../../kube/client.js';
import { describeObject, isDeleting, type KubeObject } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { mapConcurrently } from '../../support/async.js';
import { Failure } from '../../support/errors.js';
import { EXAMPLE_NAMESPACES } from './example.js';

const CONCURRENCY = 8;
const STALE_LEASE_MS = 30_000;

export interface Setup {
  options: InstallOptions;
  /** In the order of creating. */
  missing: KubeObject[];
  /** Whether the cluster had the TeamSpace CRD already. */
  installed: boolean;
  teams: number;
  /** The example goes only where it can meet nothing of the user's. */
  example: boolean;
  /** The namespaces that the worker will make, and that `uninstall` keeps. */
  namespaces: string[];
}

export async function planSetup(client: KubeClient): Promise<Setup> {
  const { options, crds, deployment } = await findInstallation(client);
  if (deployment ?? (await isLed(client, options.namespace)))
    throw new Failure(
      'that cluster has a worker of its own, which this one could take over from. Name another cluster',
    );
  const wanted = withoutWorkload(options);
  const found = await mapConcurrently(wanted, CONCURRENCY, (object) =>
    client.get(kindOf(object), object.metadata.name, object.metadata.namespace),
  );
  const going = found.find((object) => object && isDeleting(object));
  if (going) throw new Failure(`${describeObject(going)} is being deleted. Try again once it is gone`);
  for (const [definition, read] of crds) {
    const problem = read.state === 'present' && crdProblem(definition, read.value);
    if (problem) throw new Failure(`${problem}. ${await upgradeAdvice(client, options.namespace)}`);
    const newer = newerCrd(definition, ifPresent(read));
    if (newer) throw new Failure(`${newer}. Update this checkout`);
  }
  const installed = crds.get(TEAMSPACE)?.state === 'present';
  const areFree = async (names: string[]): Promise<boolean> =>
    (await Promise.all(names.map((name) => client.get(builtin.NAMESPACE, name)))).every((each) => !each);
  const example = !installed && (await areFree(EXAMPLE_NAMESPACES));
  return {
    options,
    missing: wanted.filter((_, index) => !found[index]),
    installed,
    teams: installed ? (await client.list(TEAMSPACE)).length : 0,
    example,
    namespaces: [
      ...(example ? EXAMPLE_NAMESPACES : []),
      // Where there are teams already, it will hold their records.
      ...(!installed && (await areFree([ARCHIVE_NAMESPACE])) ? [ARCHIVE_NAMESPACE] : []),
    ],
  };
}

async function isLed(client: KubeClient, namespace: string): Promise<boolean> {
  const lease = await client.get(builtin.LEASE, WORKER_NAME, namespace);
  if (!lease?.spec?.holderIdentity) return false;
  const renewed = renewedAt(lease) ?? Date.parse(lease.spec.renewTime ?? '');
  return serverTime(client) - renewed < STALE_LEASE_MS;
}

export function create(client: KubeClient, object: KubeObject): Promise<KubeObject> {
  return client.create(kindOf(object), object);
}
