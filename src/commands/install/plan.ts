/**
 * Works out the steps from what is in the cluster to this release. It changes nothing.
 *
 * The CRDs go first, with the record of the options, so the worker stops making what the next steps remove. Its rights
 * are narrowed only after that, since they tell a second run what is left to clear up. It is confined before it gains one.
 */
import { installationObjects } from '../../../charts/installation.js';
import { type InstallProps, resolveOptions } from '../../../charts/options.js';
import { crdProblem, newerCrd } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import type { InstallOptions } from '../../api/installation.js';
import { definitionsOf } from '../../api/kinds.js';
import { Annotation, Label, PolicyName, WORKER_NAME } from '../../api/names.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { flagsFor, reinstall } from '../../installation/advice.js';
import { deletion, isAmong, listParts, type Step, WORKLOAD } from '../../installation/parts.js';
import { findInstallation, type Installation } from '../../installation/read.js';
import { CLUSTER_ROLE_BINDING, CRD, LEASE, NAMESPACE, type RoleBinding } from '../../kube/builtin.js';
import { type KubeClient, serverTime } from '../../kube/client.js';
import { identityOf, isKind } from '../../kube/kinds.js';
import { describeObject, isDeleting, type KubeObject, type Stored } from '../../kube/objects.js';
import { mapConcurrently } from '../../support/async.js';
import { Exit, Failure } from '../../support/errors.js';
import { applyStep, type Part, planPart, readPart } from './apply.js';
import { planClearUp } from './clear-up.js';
import { readDeclarations } from './holdings.js';
import { defaultImpacts, optionImpacts, policyImpacts } from './impact.js';
import { type Installed, readInstalled } from './installed.js';
import { optionsInUse } from './recover.js';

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
  refuseOthers(installation, given);
  if (given.policies && !installation.servesPolicies)
    throw new Failure('admission policies need Kubernetes 1.30 or later. Leave out --policies', Exit.usage);
  const [parts, declarations] = await Promise.all([listParts(client), readDeclarations(client)]);
  const installed = readInstalled(installation, parts);
  const asked = withChanges(installed.options, given);
  // An earlier release's record does not tell an option that was left out from one that was switched off.
  const inUse = await optionsInUse(client, asked, declarations);
  if (installed.predatesGiven && inUse.copySecrets && !asked.copySecrets)
    throw new Failure(
      'teams still have copies of Secrets, though the installation does not allow them. Give --copy-secrets to keep them, or --no-copy-secrets to delete them',
      Exit.usage,
    );
  const recovered = installed.predatesGiven ? {} : inUse;
  const options = withChanges(asked, recovered);
  const deployment = inCluster ?? (installed.inCluster || given.image !== undefined);

  const desired = installationObjects(options).filter((object) => deployment || !isAmong(WORKLOAD)(object));
  const former = parts.filter((part) => bindsFormerAccount(part, options.namespace));
  const apply = (objects: KubeObject[]): Promise<Step[]> =>
    planParts(
      client,
      objects.map((object) => ({
        desired: object,
        former: installed.deployment,
        marks: isTeamCrd(object) ? { [Annotation.workerImage]: deployment ? options.image : '' } : undefined,
      })),
      former,
    );
  const clearUp = await planClearUp(client, options, declarations.teams, installed.rules, given);
  const removals = obsolete(parts, desired, options).map((part) => deletion(client, part));
  const steps = [
    ...(await apply(desired.filter(isAmong([CRD])))),
    ...clearUp,
    // The policies are about to confine another account.
    ...former.map((binding) => deletion(client, binding)),
    ...(await apply(desired.filter((object) => !isKind(object, CRD)))),
    ...removals,
  ];

  const guardsNodes = parts.some(({ metadata }) => metadata.name === PolicyName.nodeAccess);
  const impacts = [
    ...flagsFor(recovered).map((flag) => `Teams use an option that was left out, so it is given again: ${flag}`),
    ...releaseImpacts(installation, installed, options, deployment),
    ...optionImpacts(installed.options, options, declarations, serverTime(client)),
    ...(options.policies && !guardsNodes ? await policyImpacts(client) : []),
    ...(installed.predatesGiven ? await defaultImpacts(client, declarations) : []),
    ...clearUp.map(({ description }) => `It will ${description}`),
    ...(removals.length > 0 ? [`It will delete ${removals.length} of the installation's objects, listed above`] : []),
  ];
  return { options, deployment, steps, impacts };
}

function withChanges(options: InstallOptions, changes: InstallProps): InstallOptions {
  return resolveOptions({ ...options, ...changes, given: [...(options.given ?? []), ...Object.keys(changes)] });
}

function isTeamCrd({ metadata }: KubeObject): boolean {
  return metadata.name === crdName(TEAMSPACE);
}

function refuseOthers(installation: Installation, given: InstallProps): void {
  const { release, gitOps } = installation;
  const flags = flagsFor(given).join(' ');
  if (gitOps) {
    const step = release
      ? `Change the chart's version and values in the source of the release ${release.name}${flags && `, to match ${flags}`}`
      : `Commit this release's chart, or the output of "teamspace manifests${flags && ` ${flags}`}" with the options that are there now`;
    const stale = `If it no longer does, remove its labels and annotations from the CRD ${crdName(TEAMSPACE)}, and from the worker's ClusterRole, ServiceAccount and Deployment`;
    throw new Failure(
      `${gitOps} manages this installation and would undo a change, so nothing was changed. ${step}. ${stale}`,
    );
  }
  if (release)
    throw new Failure(
      `this installation is the Helm release ${release.name}, so nothing was changed. In a checkout of this release, run: ${reinstall(installation, given)}`,
    );
}

function bindsFormerAccount(part: Stored, namespace: string): boolean {
  if (!isKind(part, CLUSTER_ROLE_BINDING) || part.metadata.name !== WORKER_NAME) return false;
  const { subjects = [] } = part as Stored<RoleBinding>;
  return subjects.some((subject) => subject.name === WORKER_NAME && subject.namespace !== namespace);
}

/** `going` are deleted by an earlier step. */
async function planParts(client: KubeClient, parts: Part[], going: readonly Stored[]): Promise<Step[]> {
  const steps = await mapConcurrently(parts, CONCURRENCY, async (part) => {
    const live = await readPart(client, part);
    const subject = describeObject(part.desired);
    if (going.some(({ metadata }) => metadata.uid === live?.metadata.uid))
      return [applyStep(client, part, `create ${subject}`)];
    if (live && isDeleting(live)) {
      const next = isKind(live, CRD)
        ? 'Finish the command that began that, such as "teamspace uninstall"'
        : 'Wait until it is gone';
      throw new Failure(`${subject} is being deleted, so nothing was changed. ${next}, and run this command again`);
    }
    const team = live && isKind(live, NAMESPACE) && live.metadata.labels?.[Label.team];
    if (team)
      throw new Failure(
        `${subject} is TeamSpace ${team}'s, so nothing was changed. The installation needs it for itself`,
      );
    return planPart(client, part, live);
  });
  return steps.flat();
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
  const present = definitionsOf(options).flatMap((definition) => {
    const read = crds.get(definition);
    return read?.state === 'present' ? [[definition, read.value] as const] : [];
  });
  const isUpgrade = present.some(([definition, crd]) => crdProblem(definition, crd));
  const newer = present.flatMap(([definition, crd]) => newerCrd(definition, crd) ?? []);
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
