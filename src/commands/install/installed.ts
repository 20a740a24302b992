/** The options in force, which are the starting point of a change. */
import { recordedOptions, schemaOf } from '../../api/crd.js';
import { DEFAULT_OPTIONS, type InstallOptions } from '../../api/installation.js';
import { Annotation, Label, WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { WEBAPP } from '../../api/webapp.js';
import type { Installation } from '../../installation/read.js';
import { CLUSTER_ROLE, type Deployment, DEPLOYMENT, type PolicyRule } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { Stored } from '../../kube/objects.js';
import { ABSENT, ifPresent } from '../../kube/read.js';

export interface Installed {
  options: InstallOptions;
  /** Whether the worker is meant to run in the cluster. */
  inCluster: boolean;
  deployment?: Stored<Deployment>;
  /** The worker's rights. Unset if it has no ClusterRole. */
  rules?: PolicyRule[];
  /** Whether it is from a release before the safe defaults, which did not record what was given. */
  predatesGiven: boolean;
}

export function readInstalled({ crds, options: read }: Installation, parts: readonly Stored[]): Installed {
  const crd = ifPresent(crds.get(TEAMSPACE) ?? ABSENT);
  const recorded = recordedOptions(crd);
  const named = parts.filter(({ metadata }) => metadata.name === WORKER_NAME);
  const rules = (named.find((part) => isKind(part, CLUSTER_ROLE))?.rules ?? undefined) as PolicyRule[] | undefined;
  const isOurs = crd?.metadata.labels?.[Label.partOf] === WORKER_NAME;
  const namespace = recorded.namespace ?? read.namespace;

  // The first release recorded nothing. Its `--no-policies` left the root rules without `optionalOldSelf`.
  const rootRules = schemaOf(crd)['x-kubernetes-validations'];
  const policies = !isOurs || (rootRules?.some(({ optionalOldSelf }) => optionalOldSelf) ?? true);
  const hasRights = rules?.some(({ resources }) => resources?.includes(WEBAPP.plural)) ?? false;
  const webapps = !isOurs || crds.get(WEBAPP)?.state === 'present' || hasRights;

  // In the middle of a move there are two, or only the old one.
  const deployments = named.filter((part): part is Stored<Deployment> => isKind(part, DEPLOYMENT));
  const deployment = deployments.find(({ metadata }) => metadata.namespace === namespace) ?? deployments[0];
  // Only this tells an installation that was interrupted before its Deployment from one that has none.
  const intended = crd?.metadata.annotations?.[Annotation.workerImage];
  const image = deployment?.spec?.template?.spec?.containers?.[0]?.image ?? intended;
  return {
    options: {
      ...read,
      namespace,
      policies: read.policies && (recorded.policies ?? policies),
      webapps: recorded.webapps ?? webapps,
      image: image || DEFAULT_OPTIONS.image,
    },
    inCluster: image === undefined ? !isOurs : image !== '',
    deployment,
    rules,
    predatesGiven: crd !== undefined && recorded.given === undefined,
  };
}
