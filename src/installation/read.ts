/** Works out how TeamSpace was installed, so that a part left out on purpose is no fault, and advice keeps the options. */
import { installedOptions, recordedOptions } from '../api/crd.js';
import { crdName, type Definition } from '../api/definition.js';
import { DEFAULT_OPTIONS, type InstallOptions } from '../api/installation.js';
import { ALL_DEFINITIONS } from '../api/kinds.js';
import { HELM_NAMESPACE, HELM_RELEASE, Label, WORKER_NAME } from '../api/names.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { WEBAPP } from '../api/webapp.js';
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
import type { KubeObject } from '../kube/objects.js';
import { ABSENT, attempt, ifPresent, type Read } from '../kube/read.js';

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
  /** Whether the CRDs and the Deployment could be read, which say all that the manifests need. */
  optionsKnown: boolean;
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
  const rules = ifPresent(role)?.rules as { resources?: string[] }[] | null | undefined;
  const deployment = ifPresent(deployed);
  const pod = deployment?.spec;
  const boundNamespaces =
    ifPresent(binding)?.subjects?.flatMap((s) => (s.name === WORKER_NAME && s.namespace) || []) ?? [];
  if (binding.state === 'unknown') boundNamespaces.push(recordedOptions(teams).namespace ?? namespace);
  const crdsOnly = [account, role, binding].every(({ state }) => state === 'absent');
  const installed = installedOptions(teams, namespace);
  // With nothing of ours installed there is no choice to respect, and the default holds.
  const seemsToHave = (definition: Definition): boolean =>
    Boolean(
      ifPresent(crds.get(definition) ?? ABSENT) ??
      rules?.some(({ resources }) => resources?.includes(definition.plural)),
    ) ||
    (teams?.metadata.labels?.[Label.partOf] !== WORKER_NAME && !rules);
  // Not from a CRD, which keeps these annotations after the release is gone.
  const marks = [deployed, role, account].map((read) => ifPresent<KubeObject>(read)?.metadata.annotations);
  const { [HELM_RELEASE]: name, [HELM_NAMESPACE]: releasedIn } = marks.find((each) => each?.[HELM_RELEASE]) ?? {};
  return {
    options: {
      ...installed,
      policies: servesPolicies && installed.policies,
      webapps: recordedOptions(teams).webapps ?? seemsToHave(WEBAPP),
      // An installation from before claims made no choice about them.
      claims: recordedOptions(teams).claims ?? true,
      image: pod?.template?.spec?.containers?.[0]?.image ?? DEFAULT_OPTIONS.image,
    },
    crds,
    servesPolicies,
    crdsOnly,
    doubt: [...definitions, account, role, binding].find((read) => read.state === 'unknown')?.error,
    elsewhere: boundNamespaces.includes(namespace) ? undefined : boundNamespaces[0],
    deployment,
    release: name && releasedIn ? { name, namespace: releasedIn } : undefined,
    optionsKnown: [...definitions, deployed].every(({ state }) => state !== 'unknown'),
  };
}
