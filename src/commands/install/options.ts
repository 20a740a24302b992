/**
 * Works out which options to install with: those given, over those that teams use, over those installed. This is the
 * one place that guesses at what an earlier release did not record.
 */
import { resolveOptions } from '../../../charts/options.js';
import { recordedOptions, schemaOf } from '../../api/crd.js';
import { DEFAULT_OPTIONS, entriesOf, type InstallOptions, type InstallProps, isGiven } from '../../api/installation.js';
import { Annotation, Label, WORKER_NAME } from '../../api/names.js';
import { nameOfKind } from '../../api/object-kinds.js';
import type { TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { WEBAPP } from '../../api/webapp.js';
import type { Holdings } from '../../installation/holdings.js';
import type { Installation } from '../../installation/read.js';
import { CLUSTER_ROLE, type Deployment, DEPLOYMENT, type PolicyRule, SECRET } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { Stored } from '../../kube/objects.js';
import { longestStartedMs } from '../../team/grants/evaluate.js';
import { allMembers } from '../../team/model/members.js';
import { recordedOverlays } from '../../team/overlays.js';
import { durationMs } from '../../util/duration.js';
import { CliError, Exit } from '../../util/errors.js';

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

export function readInstalled({ crds, teamCrd: crd, options: read }: Installation, parts: Stored[]): Installed {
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
  const spec = schemaOf(crd).properties?.spec?.properties;
  return {
    options: {
      ...read,
      namespace,
      // These two are what the schema accepts, even if someone has patched it since.
      maxPods: spec?.pods?.maximum ?? read.maxPods,
      roles: spec?.members?.items?.properties?.role?.enum ?? read.roles,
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

/** `recovered` are those that an apply of the manifests left out while teams were using them. */
export async function chooseOptions(
  installed: Installed,
  given: InstallProps,
  holdings: Holdings,
  grants: readonly TeamSpaceGrant[],
): Promise<{ options: InstallOptions; recovered: InstallProps }> {
  const asked = withChanges(installed.options, given);
  const inUse = await optionsInUse(asked, holdings, grants);
  // An earlier release's record does not tell an option that was left out from one that was switched off.
  if (installed.predatesGiven && inUse.copySecrets && !asked.copySecrets)
    throw new CliError(
      'teams still have copies of Secrets, though the installation does not allow them. Give --copy-secrets to keep them, or --no-copy-secrets to delete them',
      Exit.usage,
    );
  const recovered = installed.predatesGiven ? {} : inUse;
  return { options: withChanges(asked, recovered), recovered };
}

function withChanges(options: InstallOptions, changes: InstallProps): InstallOptions {
  return resolveOptions({ ...options, ...changes, given: [...options.given, ...Object.keys(changes)] });
}

/**
 * The least that covers what is in use. It goes by what the worker once applied, in the status, and never by what a
 * team could write to get a right for itself.
 */
async function optionsInUse(
  options: InstallOptions,
  holdings: Holdings,
  grants: readonly TeamSpaceGrant[],
): Promise<InstallProps> {
  const { teams } = holdings;
  const applied = teams.flatMap(({ status }) => status?.applied ?? []);
  const running = teams.flatMap(recordedOverlays).filter(({ started }) => started);
  const inventory = teams.flatMap(({ status }) => status?.inventory ?? []).filter(({ uid }) => uid);

  const members = [...applied.flatMap(allMembers), ...running.flatMap((overlay) => overlay.members ?? [])];
  const roles = [...new Set([...options.roles, ...members.map(({ role }) => role)])];
  const maxPods = teams
    .flatMap(({ spec, status }) =>
      status?.applied
        ? [status.applied.pods, Number(status.applied.burst?.pods ?? 0), spec?.claims?.defaults?.pods ?? 0]
        : [],
    )
    .reduce((most, pods) => Math.max(most, pods), options.maxPods);
  const longestMs = longestStartedMs(teams, grants);
  const uids = new Set(inventory.map(({ uid }) => uid));
  const kinds = (isGiven(options, 'objectKinds') ? [] : await holdings.objectsBeyond(options))
    .filter(({ object }) => uids.has(object.metadata.uid))
    .map(({ kind }) => nameOfKind(kind));

  const needed: InstallProps = {
    ...(roles.length > options.roles.length && { roles }),
    ...(maxPods > options.maxPods && { maxPods }),
    ...(longestMs > durationMs(options.maxGrant) && { maxGrant: `${Math.ceil(longestMs / durationMs('1h'))}h` }),
    ...(kinds.length > 0 && { objectKinds: [...new Set([...options.objectKinds, ...kinds])] }),
    ...(inventory.some((entry) => isKind(entry, SECRET)) && { copySecrets: true }),
  };
  return Object.fromEntries(entriesOf(needed).filter(([name]) => !isGiven(options, name)));
}
