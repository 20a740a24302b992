/**
 * Makes one object of the installation what the release says. It replaces the object, since a server-side apply would
 * leave every field that `kubectl apply` wrote for an earlier release and this one lacks.
 */
import type { k8s } from 'cdk8s-plus-28';
import { Label } from '../../api/names.js';
import { awaitServed, kindOf, readPart, type Step } from '../../installation/parts.js';
import { CRD, DEPLOYMENT, NAMESPACE } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { explain, hasStatus } from '../../kube/errors.js';
import { isKind } from '../../kube/kinds.js';
import { describeObject, isDeleting, type KubeObject, LAST_APPLIED, type Stored } from '../../kube/objects.js';
import { CliError } from '../../util/errors.js';
import { filterKeys, nonEmpty, sameJson } from '../../util/json.js';

const TRIES = 5;

export interface Part {
  desired: KubeObject;
  /** Annotations that a later `kubectl apply` is not to remove. */
  marks?: Record<string, string>;
  /** Where the worker moves: the Deployment whose tuning it takes along. */
  former?: KubeObject;
}

/**
 * No step if it is as it should be. The API server checks it now, so that a refusal comes before any change. `going`
 * are deleted by an earlier step.
 */
export async function planPart(client: KubeClient, part: Part, going: readonly Stored[]): Promise<Step[]> {
  const live = await readPart(client, part.desired);
  const subject = describeObject(part.desired);
  const run = async (): Promise<void> =>
    awaitServed(client, await write(client, part, await readPart(client, part.desired)));
  if (going.some(({ metadata }) => metadata.uid === live?.metadata.uid))
    return [{ description: `create ${subject}`, run }];
  if (live && isDeleting(live)) {
    const next = isKind(live, CRD)
      ? 'Finish the command that began that, such as "teamspace uninstall"'
      : 'Wait until it is gone';
    throw new CliError(`${subject} is being deleted, so nothing was changed. ${next}, and run this command again`);
  }
  const team = live && isKind(live, NAMESPACE) && live.metadata.labels?.[Label.team];
  if (team)
    throw new CliError(
      `${subject} is TeamSpace ${team}'s, so nothing was changed. The installation needs it for itself`,
    );
  const description = `${live ? 'update' : 'create'} ${subject}`;
  try {
    if (sameContent(await write(client, part, live, { dryRun: true }), live)) return [];
  } catch (error) {
    if (hasStatus(error, 400, 403, 422))
      throw new CliError(`the API server would refuse to ${description}, so nothing was changed: ${explain(error)}`);
    // Its namespace or its role may be yet to be made.
    if (!hasStatus(error, 404)) throw error;
  }
  return [{ description, run }];
}

async function write(client: KubeClient, part: Part, live: Stored | undefined, options = {}): Promise<Stored> {
  for (let tries = TRIES; ; tries--) {
    try {
      return await client[live ? 'replace' : 'create'](kindOf(part.desired), merged(part, live), options);
    } catch (error) {
      // A controller may have written the status since.
      if (!hasStatus(error, 409) || tries === 1) throw error;
      live = await readPart(client, part.desired);
    }
  }
}

function sameContent(a: KubeObject, b: KubeObject | undefined): boolean {
  const content = ({ metadata: { labels, annotations }, status, ...body }: KubeObject): object => ({
    ...body,
    labels,
    annotations: nonEmpty(filterKeys(annotations, (key) => key !== LAST_APPLIED)),
  });
  return b !== undefined && sameJson(content(a), content(b));
}

/** Others' labels and annotations stay, and so do top-level fields such as an account's pull secrets. */
function merged({ desired, marks, former }: Part, live: KubeObject | undefined): KubeObject {
  const { labels, annotations } = desired.metadata;
  // kubectl goes by this, so it can take over again. In a user's namespace it may be of the user's own manifest.
  const lastApplied: Record<string, string> =
    desired.kind === 'Namespace' && live ? {} : { [LAST_APPLIED]: JSON.stringify(desired) };
  const metadata = {
    ...desired.metadata,
    ...live?.metadata,
    labels: { ...live?.metadata.labels, ...labels },
    annotations: { ...live?.metadata.annotations, ...annotations, ...marks, ...lastApplied },
  };
  const tuned = isKind(desired, DEPLOYMENT) ? (live ?? former) : undefined;
  const spec = tuned && { spec: keepTuning(desired.spec as k8s.DeploymentSpec, tuned.spec as k8s.DeploymentSpec) };
  return { ...live, ...desired, metadata, ...spec };
}

/** The replicas, resources and flags are the user's to tune, like all that the release does not set, such as placement. */
function keepTuning(desired: k8s.DeploymentSpec, live: k8s.DeploymentSpec): k8s.DeploymentSpec {
  const [ours, theirs] = [desired.template, live.template];
  const [worker] = ours.spec?.containers as [k8s.Container];
  const { args = [], ...running } = theirs.spec?.containers.find(({ name }) => name === worker.name) ?? worker;
  const isOurs = (word = ''): boolean =>
    word === '-n' || (word.startsWith('--') && worker.args?.includes(word) === true);
  const flags = args.filter((word, i) => i > 0 && !isOurs(word.split('=')[0]) && !isOurs(args[i - 1]));
  const containers = [
    { ...running, ...worker, resources: running.resources, args: [...(worker.args ?? []), ...flags] },
    ...(theirs.spec?.containers.filter(({ name }) => name !== worker.name) ?? []),
  ];
  const metadata = { ...theirs.metadata, labels: { ...theirs.metadata?.labels, ...ours.metadata?.labels } };
  const template = { metadata, spec: { ...theirs.spec, ...ours.spec, containers } };
  return { ...live, ...desired, replicas: live.replicas, template };
}
