/** Reads how TeamSpace was installed, so that a part left out on purpose is no fault. */
import { installedOptions, recordedOptions } from '../api/crd.js';
import { crdName, type Definition } from '../api/definition.js';
import { DEFAULT_OPTIONS, type InstallOptions } from '../api/installation.js';
import { ALL_DEFINITIONS } from '../api/kinds.js';
import { HELM_NAMESPACE, HELM_RELEASE, SYSTEM_NAMESPACE, WORKER_NAME } from '../api/names.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { inHelmRelease, trackersOf } from '../api/tracking.js';
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  CRD,
  type CustomResourceDefinition,
  type Deployment,
  DEPLOYMENT,
  SERVICE_ACCOUNT,
} from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { hasAdmissionPolicies } from '../kube/discovery.js';
import { explain } from '../kube/errors.js';
import type { KubeObject } from '../kube/objects.js';
import { ABSENT, attempt, ifPresent, type Read } from '../kube/read.js';
import { Exit, Failure } from '../support/errors.js';

export interface Installation {
  options: InstallOptions;
  crds: Map<Definition, Read<CustomResourceDefinition>>;
  /** Whether this version of Kubernetes has admission policies. */
  servesPolicies: boolean;
  /** Nothing of the RBAC chart exists, so the worker runs on a person's kubeconfig. */
  crdsOnly: boolean;
  /** Set if something that tells the options could not be read. */
  doubt?: unknown;
  /** Where the ClusterRoleBinding says that the worker is, if that is not where it was looked for. */
  elsewhere?: string;
  deployment?: Deployment;
  /** The Helm release that the worker belongs to. */
  release?: { name: string; namespace: string };
  /** The GitOps tool that would undo a change. */
  gitOps?: string;
}

/** Throws if the API server does not answer at all. */
export async function readInstallation(client: KubeClient, namespace: string): Promise<Installation> {
  const servesPolicies = await hasAdmissionPolicies(client);
  const [account, role, binding, deployed, ...definitions] = await Promise.all([
    attempt(client.get(SERVICE_ACCOUNT, WORKER_NAME, namespace)),
    attempt(client.get(CLUSTER_ROLE, WORKER_NAME)),
    attempt(client.get(CLUSTER_ROLE_BINDING, WORKER_NAME)),
    attempt(client.get(DEPLOYMENT, WORKER_NAME, namespace)),
    ...ALL_DEFINITIONS.map((definition) => attempt(client.get(CRD, crdName(definition)))),
  ]);
  const crds = new Map(definitions.map((read, index) => [ALL_DEFINITIONS[index] as Definition, read]));
  const teams = ifPresent(crds.get(TEAMSPACE) ?? ABSENT);
  const deployment = ifPresent(deployed);
  const pod = deployment?.spec;
  const boundNamespaces =
    ifPresent(binding)?.subjects?.flatMap((s) => (s.name === WORKER_NAME && s.namespace) || []) ?? [];
  if (binding.state === 'unknown') boundNamespaces.push(recordedOptions(teams).namespace ?? namespace);
  const crdsOnly = [account, role, binding].every(({ state }) => state === 'absent');
  const installed = installedOptions(teams, namespace);
  // Not from a CRD, which keeps these annotations after the release is gone.
  const parts = [deployed, role, account].flatMap((read) => ifPresent<KubeObject>(read)?.metadata ?? []);
  const { [HELM_RELEASE]: name, [HELM_NAMESPACE]: releasedIn } = parts.find(inHelmRelease)?.annotations ?? {};
  const managed = crdsOnly && teams ? [teams.metadata] : parts;
  const byFlux = parts.some(({ labels }) => labels?.['helm.toolkit.fluxcd.io/name']);
  return {
    options: {
      ...installed,
      policies: servesPolicies && installed.policies,
      image: pod?.template?.spec?.containers?.[0]?.image ?? DEFAULT_OPTIONS.image,
    },
    crds,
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
  const recorded = recordedOptions(ifPresent(first.crds.get(TEAMSPACE) ?? ABSENT));
  const namespace = first.elsewhere ?? recorded.namespace ?? SYSTEM_NAMESPACE;
  const installation = namespace === SYSTEM_NAMESPACE ? first : await readInstallation(client, namespace);
  if (installation.doubt)
    throw new Failure(`cannot tell what is installed: ${explain(installation.doubt)}`, Exit.unknown);
  return installation;
}
