/**
 * Works out the steps from what is in the cluster to this release. It changes nothing.
 *
 * The CRDs go first, with the record of the options, so the worker stops making what the next steps remove. Its rights
 * are narrowed only after that, since they tell a second run what is left to clear up. It is confined before it gains one.
 */
import { installationObjects } from '../../../charts/installation.js';
import { resolveOptions } from '../../../charts/options.js';
import { newerCrd, unusableCrd } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import type { InstallOptions, InstallProps } from '../../api/installation.js';
import { definitionsOf } from '../../api/kinds.js';
import { Annotation, MEMBERS_NAMESPACE, PolicyName, VERSION, WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../api/teamspace-grant.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { note } from '../../cli/output.js';
import { flagsFor, reinstall } from '../../installation/advice.js';
import { planClearUp } from '../../installation/clear-up.js';
import { Holdings } from '../../installation/holdings.js';
import { planMigration } from '../../installation/migrate.js';
import { deletion, isAmong, listParts, type Step, WORKER_KINDS } from '../../installation/parts.js';
import { findInstallation, type Installation } from '../../installation/read.js';
import { CLUSTER_ROLE_BINDING, CRD, LEASE, ROLE_BINDING, type RoleBinding } from '../../kube/builtin.js';
import { type KubeClient, serverTime } from '../../kube/client.js';
import { identityOf, isKind } from '../../kube/kinds.js';
import type { KubeObject, Stored } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { mapConcurrently } from '../../util/async.js';
import { CliError, Exit } from '../../util/errors.js';
import { sameJson } from '../../util/json.js';
import { planPart } from './apply.js';
import { defaultImpacts, optionImpacts, policyImpacts } from './impact.js';
import { chooseOptions, type Installed, readInstalled } from './options.js';

const CONCURRENCY = 4;

export interface InstallPlan {
  options: InstallOptions;
  /** Whether the worker runs in the cluster. */
  deployment: boolean;
  steps: Step[];
  /** What someone has to agree to. */
  impacts: string[];
}

export async function planInstall(client: KubeClient, given: InstallProps, inCluster?: boolean): Promise<InstallPlan> {
  // A bad value is refused before the cluster is asked anything.
  resolveOptions(given);
  const installation = await findInstallation(client);
  const migration = (options: InstallOptions): Promise<Step[]> =>
    planMigration(client, installation, options, { release: given.storageVersion === VERSION, progress: note });
  if (isOnlyMigration(installation, given) && inCluster === undefined) {
    const { options, deployment } = installation;
    return { options, deployment: deployment !== undefined, steps: await migration(options), impacts: [] };
  }
  refuseOthers(installation, given);
  if (given.policies && !installation.servesPolicies)
    throw new CliError('admission policies need Kubernetes 1.30 or later. Leave out --policies', Exit.usage);
  const [parts, teams, classes, grants] = await Promise.all([
    listParts(client),
    client.listIfServed(TEAMSPACE),
    client.listIfServed(TEAMSPACE_CLASS),
    client.listIfServed(TEAMSPACE_GRANT),
  ]);
  const [installed, holdings] = [readInstalled(installation, parts), new Holdings(client, teams)];
  const { options, recovered } = await chooseOptions(installed, given, holdings, grants);
  const deployment = inCluster ?? (installed.inCluster || given.image !== undefined);

  const desired = installationObjects(options).filter((object) => deployment || !isAmong(WORKER_KINDS)(object));
  const former = parts.filter((part) => bindsFormerAccount(part, options.namespace));
  const apply = async (objects: KubeObject[]): Promise<Step[]> => {
    const steps = await mapConcurrently(objects, CONCURRENCY, (object) => {
      const isTeamCrd = object.metadata.name === crdName(TEAMSPACE);
      const marks = isTeamCrd ? { [Annotation.workerImage]: deployment ? options.image : '' } : undefined;
      return planPart(client, { desired: object, marks, former: installed.deployment }, former);
    });
    return steps.flat();
  };
  const clearUp = await planClearUp(client, options, holdings, given, installed.rules);
  const removals = obsolete(parts, desired, options).map((part) => deletion(client, part));
  const steps = [
    ...(await apply(desired.filter(isAmong([CRD])))),
    ...clearUp,
    // The policies are about to confine another account.
    ...former.map((binding) => deletion(client, binding)),
    ...(await apply(desired.filter((object) => !isKind(object, CRD)))),
    ...removals,
    ...(await migration(options)),
  ];

  const guardsNodes = parts.some(({ metadata }) => metadata.name === PolicyName.nodeAccess);
  const impacts = [
    ...flagsFor(recovered).map((flag) => `Teams use an option that was left out, so it is given again: ${flag}`),
    ...releaseImpacts(installation, installed, options, deployment),
    ...optionImpacts(installed.options, options, { teams, classes, grants }, serverTime(client)),
    ...(options.policies && !guardsNodes ? await policyImpacts(client) : []),
    ...(installed.predatesGiven ? await defaultImpacts(client, teams, classes) : []),
    ...clearUp.map(({ description }) => `It will ${description}`),
    ...(removals.length > 0 ? [`It will delete ${removals.length} of the installation's objects, listed above`] : []),
  ];
  return { options, deployment, steps, impacts };
}

/** Neither Helm nor a GitOps tool rewrites objects, and doing that for them changes nothing that they own. */
function isOnlyMigration({ release, gitOps, options, teamCrd }: Installation, given: InstallProps): boolean {
  const isCurrent = !unusableCrd(TEAMSPACE, teamCrd);
  return Boolean(release ?? gitOps) && isCurrent && sameJson(given, { storageVersion: options.storageVersion });
}

function refuseOthers(installation: Installation, given: InstallProps): void {
  const { release, gitOps } = installation;
  const flags = flagsFor(given).join(' ');
  const move = given.storageVersion
    ? `\nThen move the objects with: teamspace install --storage-version ${given.storageVersion}`
    : '';
  if (gitOps) {
    const step = release
      ? `Change the chart's version and values in the source of the release ${release.name}${flags && `, to match ${flags}`}`
      : `Commit this release's chart, or the output of "teamspace manifests${flags && ` ${flags}`}" with the options that are there now`;
    const stale = `If it no longer does, remove its labels and annotations from the CRD ${crdName(TEAMSPACE)}, and from the worker's ClusterRole, ServiceAccount and Deployment`;
    throw new CliError(
      `${gitOps} manages this installation and would undo a change, so nothing was changed. ${step}. ${stale}${move}`,
    );
  }
  if (release)
    throw new CliError(
      `this installation is the Helm release ${release.name}, so nothing was changed. In a checkout of this release, run: ${reinstall(installation, given)}${move}`,
    );
}

function bindsFormerAccount(part: Stored, namespace: string): boolean {
  const needsPolicies =
    isKind(part, CLUSTER_ROLE_BINDING) || (isKind(part, ROLE_BINDING) && part.metadata.namespace === MEMBERS_NAMESPACE);
  if (!needsPolicies || part.metadata.name !== WORKER_NAME) return false;
  const { subjects = [] } = part as Stored<RoleBinding>;
  return subjects.some((subject) => subject.name === WORKER_NAME && subject.namespace !== namespace);
}

/** What another release or other options had. The policies go last. */
function obsolete(parts: readonly Stored[], desired: readonly KubeObject[], options: InstallOptions): Stored[] {
  const wanted = new Set(desired.map((object) => identityOf(object, object.metadata)));
  wanted.add(identityOf(LEASE, { name: WORKER_NAME, namespace: options.namespace }));
  return parts.filter((part) => !wanted.has(identityOf(part, part.metadata)));
}

function releaseImpacts(
  { crds }: Installation,
  installed: Installed,
  options: InstallOptions,
  deployment: boolean,
): string[] {
  const present = definitionsOf(options).filter((definition) => ifPresent(crds.get(definition)));
  const isUpgrade = present.some((definition) => unusableCrd(definition, ifPresent(crds.get(definition))));
  const newer = present.flatMap((definition) => newerCrd(definition, ifPresent(crds.get(definition))) ?? []);
  const keepsImage = deployment && installed.deployment && options.image === installed.options.image;
  const { namespace } = installed.options;
  return [
    ...(isUpgrade ? [] : newer.map((cause) => `Stored objects lose the fields that this release lacks: ${cause}`)),
    ...(keepsImage && (isUpgrade || newer.length > 0)
      ? [`The CRDs change release, but the worker keeps running ${options.image}. Give this release's --image`]
      : []),
    ...(present.length > 0 && namespace !== options.namespace
      ? [`The worker moves out of ${namespace}. That namespace stays, with any pull secret that the worker uses`]
      : []),
  ];
}
