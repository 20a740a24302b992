/** Reads how TeamSpace was installed, so that a part left out on purpose is no fault. */
import { installedOptions, recordedOptions } from '../api/crd.js';
import { crdName, type Definition } from '../api/definition.js';
import { DEFAULT_OPTIONS, type InstallOptions } from '../api/installation.js';
import { ALL_DEFINITIONS } from '../api/kinds.js';
import { HELM_NAMESPACE, HELM_RELEASE, SYSTEM_NAMESPACE, WORKER_NAME } from '../api/names.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { inHelmRelease, trackersOf } from '../api/tracking.js';
import * as builtin from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { hasAdmissionPolicies } from '../kube/discovery.js';
import { explain } from '../kube/errors.js';
import type { KubeObject } from '../kube/objects.js';
import { attempt, ifPresent, type Read } from '../kube/read.js';
import { CliError, Exit } from '../util/errors.js';

export interface Installation {
  options: InstallOptions;
  crds: Map<Definition, Read<builtin.CustomResourceDefinition>>;
  /** Unset if it is not there, or could not be read. */
  teamCrd?: builtin.CustomResourceDefinition;
  /** Whether this version of Kubernetes has admission policies. */
  servesPolicies: boolean;
  /** Nothing of the RBAC chart exists, so the worker runs on a person's kubeconfig. */
  crdsOnly: boolean;
  /** Set if something that tells the options could not be read. */
  doubt?: unknown;
  /** Where the ClusterRoleBinding says that the worker is, if that is not where it was looked for. */
  elsewhere?: string;
  deployment?: builtin.Deployment;
  /** The Helm release that the worker belongs to. */
  release?: { name: string; namespace: string };
  /** The GitOps tool that would undo a change. */
  gitOps?: string;
}

export async function readOptions(client: KubeClient): Promise<InstallOptions> {
  return installedOptions(await client.get(builtin.CRD, crdName(TEAMSPACE)));
}

/** Throws if the API server does not answer at all. */
export async function readInstallation(client: KubeClient, namespace: string): Promise<Installation> {
  const servesPolicies = await hasAdmissionPolicies(client);
  const [account, role, binding, deployed, ...definitions] = await Promise.all([
    attempt(client.get(builtin.SERVICE_ACCOUNT, WORKER_NAME, namespace)),
    attempt(client.get(builtin.CLUSTER_ROLE, WORKER_NAME)),
    attempt(client.get(builtin.CLUSTER_ROLE_BINDING, WORKER_NAME)),
    attempt(client.get(builtin.DEPLOYMENT, WORKER_NAME, namespace)),
    ...ALL_DEFINITIONS.map((definition) => attempt(client.get(builtin.CRD, crdName(definition)))),
  ]);
  const crds = new Map(definitions.map((read, index) => [ALL_DEFINITIONS[index] as Definition, read]));
  const teamCrd = ifPresent(crds.get(TEAMSPACE));
  const deployment = ifPresent(deployed);
  const boundNamespaces =
    ifPresent(binding)?.subjects?.flatMap((s) => (s.name === WORKER_NAME && s.namespace) || []) ?? [];
  if (binding.state === 'unknown') boundNamespaces.push(recordedOptions(teamCrd).namespace ?? namespace);
  const crdsOnly = [account, role, binding].every(({ state }) => state === 'absent');
  const installed = installedOptions(teamCrd, namespace);
  // Not from a CRD, which keeps these annotations after the release is gone.
  const parts = [deployed, role, account].flatMap((read) => ifPresent<KubeObject>(read)?.metadata ?? []);
  const { [HELM_RELEASE]: name, [HELM_NAMESPACE]: releasedIn } = parts.find(inHelmRelease)?.annotations ?? {};
  const managed = crdsOnly && teamCrd ? [teamCrd.metadata] : parts;
  const byFlux = parts.some(({ labels }) => labels?.['helm.toolkit.fluxcd.io/name']);
  return {
    options: {
      ...installed,
      policies: servesPolicies && installed.policies,
      image: deployment?.spec?.template?.spec?.containers?.[0]?.image ?? DEFAULT_OPTIONS.image,
    },
    crds,
    teamCrd,
    servesPolicies,
    crdsOnly,
    doubt: [...definitions, account, role, binding].find((read) => read.state === 'unknown')?.error,
    elsewhere: boundNamespaces.includes(namespace) ? undefined : boundNamespaces[0],
    deployment,
    release: name && releasedIn ? { name, namespace: releasedIn } : undefined,
    gitOps: byFlux ? 'Flux' : managed.flatMap(trackersOf).find((tool) => tool.name !== 'Helm')?.name,
  };
}

/** The installation, wherever its worker is. Throws if a part of it cannot be read. */
export async function findInstallation(client: KubeClient): Promise<Installation> {
  const first = await readInstallation(client, SYSTEM_NAMESPACE);
  const namespace = first.elsewhere ?? installedOptions(first.teamCrd).namespace;
  const installation = namespace === SYSTEM_NAMESPACE ? first : await readInstallation(client, namespace);
  if (installation.doubt)
    throw new CliError(`cannot tell what is installed: ${explain(installation.doubt)}`, Exit.unknown);
  return installation;
}

/** When the Lease was last renewed, by the API server's clock. Its `renewTime` is by the holder's. */
export function renewedAt({ metadata }: builtin.Lease): number | undefined {
  const time = metadata.managedFields?.find(({ fieldsV1 }) => fieldsV1?.['f:spec']?.['f:renewTime'])?.time;
  return time === undefined ? undefined : Date.parse(time);
}
