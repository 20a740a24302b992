/**
 * Makes one object of the installation what the release says. It replaces the object, since a server-side apply would
 * leave every field that `kubectl apply` wrote for an earlier release and this one lacks.
 */
import type { k8s } from 'cdk8s-plus-28';
import { awaitServed, kindOf, type Step } from '../../installation/parts.js';
import { DEPLOYMENT } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { explain, hasStatus } from '../../kube/errors.js';
import { isKind, pathOf } from '../../kube/kinds.js';
import { describeObject, type KubeObject, LAST_APPLIED, type Stored } from '../../kube/objects.js';
import { Failure } from '../../support/errors.js';
import { filterKeys, nonEmpty, sameJson } from '../../support/json.js';

const TRIES = 5;

export interface Part {
  desired: KubeObject;
  /** Annotations that a later `kubectl apply` is not to remove. */
  marks?: Record<string, string>;
  /** Where the worker moves: the Deployment whose settings it takes along. */
  former?: KubeObject;
}

export function readPart(client: KubeClient, { desired }: Part): Promise<Stored | undefined> {
  return client.get(kindOf(desired), desired.metadata.name, desired.metadata.namespace);
}

/** No step if it is as it should be. The API server judges it now, so that a refusal comes before any change. */
export async function planPart(client: KubeClient, part: Part, live: Stored | undefined): Promise<Step[]> {
  const description = `${live ? 'update' : 'create'} ${describeObject(part.desired)}`;
  try {
    if (sameContent(await dryRun(client, part, live), live)) return [];
  } catch (error) {
    // Its namespace or its role is yet to be made.
    if (!hasStatus(error, 404)) {
      if (!hasStatus(error, 400, 403, 422)) throw error;
      throw new Failure(`the API server would refuse to ${description}, so nothing was changed: ${explain(error)}`);
    }
  }
  return [applyStep(client, part, description)];
}

export function applyStep(client: KubeClient, part: Part, description: string): Step {
  const kind = kindOf(part.desired);
  const run = async (): Promise<void> => {
    for (let tries = TRIES; ; tries--) {
      try {
        const live = await readPart(client, part);
        await (live ? client.replace(kind, merged(part, live)) : client.create(kind, merged(part, live)));
        return await awaitServed(client, part.desired);
      } catch (error) {
        if (!hasStatus(error, 409) || tries === 1) throw error;
      }
    }
  };
  return { description, run };
}

function dryRun(client: KubeClient, part: Part, live: Stored | undefined): Promise<KubeObject> {
  const { name, namespace } = part.desired.metadata;
  const object = merged(part, live);
  const path = `${pathOf(kindOf(object), { name: live && name, namespace })}?dryRun=All`;
  const send = (body: KubeObject): Promise<KubeObject> => client.json({ method: live ? 'PUT' : 'POST', path, body });
  // A controller may have written the status since.
  return send(object).catch(async (error: unknown) => {
    if (!live || !hasStatus(error, 409)) throw error;
    return send(merged(part, await readPart(client, part)));
  });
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
export function keepTuning(desired: k8s.DeploymentSpec, live: k8s.DeploymentSpec): k8s.DeploymentSpec {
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
