/** What `dev` adds to a cluster that it did not make. It only creates, so what is there keeps its options. */
import { newerCrd, unusableCrd } from '../../api/crd.js';
import type { InstallOptions } from '../../api/installation.js';
import { ARCHIVE_NAMESPACE, WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { withoutWorker } from '../../devcluster/local-cluster.js';
import { upgradeAdvice } from '../../installation/advice.js';
import { readPart } from '../../installation/parts.js';
import { findInstallation, renewedAt } from '../../installation/read.js';
import { LEASE, NAMESPACE } from '../../kube/builtin.js';
import { type KubeClient, serverTime } from '../../kube/client.js';
import { describeObject, isDeleting, type KubeObject } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { mapConcurrently } from '../../util/async.js';
import { CliError } from '../../util/errors.js';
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
  const { options, crds, teamCrd, deployment } = await findInstallation(client);
  if (deployment ?? (await isLed(client, options.namespace)))
    throw new CliError(
      'that cluster has a worker of its own, which this one could take over from. Name another cluster',
    );
  const wanted = withoutWorker(options);
  const found = await mapConcurrently(wanted, CONCURRENCY, (object) => readPart(client, object));
  const going = found.find((object) => object && isDeleting(object));
  if (going) throw new CliError(`${describeObject(going)} is being deleted. Try again once it is gone`);
  for (const [definition, read] of crds) {
    const error = read.state === 'present' && unusableCrd(definition, read.value);
    if (error) throw new CliError(`${error}. ${await upgradeAdvice(client, options.namespace)}`);
    const newer = newerCrd(definition, ifPresent(read));
    if (newer) throw new CliError(`${newer}. Update this checkout`);
  }
  const installed = teamCrd !== undefined;
  const areFree = async (names: string[]): Promise<boolean> =>
    (await Promise.all(names.map((name) => client.get(NAMESPACE, name)))).every((each) => !each);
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
  const lease = await client.get(LEASE, WORKER_NAME, namespace);
  if (!lease?.spec?.holderIdentity) return false;
  const renewed = renewedAt(lease) ?? Date.parse(lease.spec.renewTime ?? '');
  return serverTime(client) - renewed < STALE_LEASE_MS;
}
