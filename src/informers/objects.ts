/** What the worker holds in memory of what is in a team's namespace, and of the sources of copies. */
import type { InstallOptions } from '../api/installation.js';
import { bodyOf } from '../api/manifests.js';
import { bindingName, Label, SHARED_NAMESPACE } from '../api/names.js';
import type { ChildKind } from '../apply/drift.js';
import type { Reader } from '../apply/reader.js';
import { compact, inNamespace, type WatchSpec } from '../apply/watch.js';
import { SECRET, SERVICE_ACCOUNT } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { servedVersions } from '../kube/discovery.js';
import { groupKind, isKind, type Kind } from '../kube/kinds.js';
import type { KubeObject, Stored } from '../kube/objects.js';
import { orThrow } from '../kube/read.js';
import { TEAM_CHILDREN, type TeamChildKind } from '../team/model/children.js';
import { COPY_KINDS, type KindOptions, type ObjectKinds, unknownResources } from '../team/objects/kinds.js';
import { digestOf, DIGESTS, originOfObject } from '../team/objects/marks.js';
import { memoize } from '../util/async.js';
import { uniqueBy } from '../util/json.js';

/** Indexed by namespace. There is one for each kind, whoever asks. */
export const childWatch = memoize((kind: TeamChildKind): WatchSpec => ({
  kind,
  selector: kind.watchesAll ? undefined : { labelSelector: Label.team },
  bounded: true,
  transform: (child) =>
    isOfInterest(kind, child) ? compact(child, [...kind.body, ...(kind.alsoRead ?? [])], 'others') : undefined,
  indexes: inNamespace,
}));

export function isOfInterest(kind: TeamChildKind, object: KubeObject): boolean {
  return kind.watchesAll === true || mayBeChild(kind, object) || originOfObject(object) !== undefined;
}

/** The one child of this kind, if it has our label. It throws if that cannot be told. */
export async function readChild(reader: Reader, kind: TeamChildKind, namespace: string): Promise<Stored | undefined> {
  const selector = { namespace, fieldSelector: `metadata.name=${kind.name}` };
  const found = orThrow(await reader.byIndex(childWatch(kind), namespace, selector));
  return found?.find(({ metadata }) => metadata.name === kind.name);
}

export function mayBeChild(kind: TeamChildKind, { metadata: { name } }: KubeObject): boolean {
  return kind.name ? name === kind.name : name.startsWith(bindingName(''));
}

/** What the cache holds: the metadata, and digests in place of the body. */
function summarize(object: Stored): Stored {
  const digests = { fields: digestOf(object, 'fields'), body: digestOf(object, 'body') };
  return Object.assign(compact(object, [], 'none'), { [DIGESTS]: digests });
}

/** Only what bears our mark is held. */
function marked(kind: Kind, hold: WatchSpec['transform']): WatchSpec {
  const transform: WatchSpec['transform'] = (object) => (originOfObject(object) ? hold(object) : undefined);
  return { kind, selector: { labelSelector: Label.team }, bounded: true, transform, indexes: inNamespace };
}

/** By group and kind. One watch serves all versions of a kind. Secrets have none, as the worker may not list them across the cluster. */
export function objectWatches(kinds: ObjectKinds): Map<string, WatchSpec> {
  const watchOf = (kind: ChildKind): WatchSpec => {
    const child = TEAM_CHILDREN.find((candidate) => isKind(kind, candidate));
    if (child) return childWatch(child);
    // Held whole, since each apply has to carry others' pull secrets.
    if (isKind(kind, SERVICE_ACCOUNT))
      return marked(kind, (object) => compact(object, Object.keys(bodyOf(object)), 'all'));
    return marked(kind, kind.partial ? summarize : (object) => compact(object, kind.body, 'others'));
  };
  const watched = uniqueBy(kinds.readable, groupKind).filter((kind) => !isKind(kind, SECRET));
  return new Map(watched.map((kind) => [groupKind(kind), watchOf(kind)]));
}

const sourceWatch = (kind: ChildKind): WatchSpec => ({
  kind,
  selector: { namespace: SHARED_NAMESPACE },
  transform: (source) => compact(source, kind.body, 'none'),
  covers: () => true,
  // Others read them by name, as they may be Secrets that no team asks for.
  workerOnly: true,
});

export const COPY_SOURCES = { ConfigMap: sourceWatch(COPY_KINDS.ConfigMap), Secret: sourceWatch(COPY_KINDS.Secret) };

/** Asks the cluster about the allowed kinds that are not known here. It asks nothing if there are none. */
export async function withServedKinds<T extends InstallOptions>(
  client: KubeClient,
  options: T,
): Promise<T & KindOptions> {
  const served = unknownResources(options).map(({ group, plural }) => servedVersions(client, group, plural));
  return { ...options, served: (await Promise.all(served)).flat() };
}
