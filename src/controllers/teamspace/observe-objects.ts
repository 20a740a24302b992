/** Reads the objects and copies that a team declares or has had, and the sources of the copies. */
import { bodyOf } from '../../api/manifests.js';
import { Label, SHARED_NAMESPACE } from '../../api/names.js';
import type { Copy } from '../../api/objects.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { Reader } from '../../apply/reader.js';
import { COPY_SOURCES } from '../../informers/objects.js';
import { NAMESPACES } from '../../informers/watches.js';
import { SECRET } from '../../kube/builtin.js';
import { groupKind } from '../../kube/kinds.js';
import { isDeleting, type KubeObject, type Stored } from '../../kube/objects.js';
import { ABSENT, attempt, ifPresent, known, type Read } from '../../kube/read.js';
import type { WatchSpec } from '../../runtime/store.js';
import { isAccess } from '../../team/model/members.js';
import { allObjects, type EffectiveSpec, objectId, targetNamespace } from '../../team/model/spec.js';
import { COPY_KINDS, type ObjectKinds } from '../../team/objects/kinds.js';
import { digestOf, isSummary, originOfObject } from '../../team/objects/marks.js';
import {
  COPIES_BINDING,
  isSecret,
  type ObservedObject,
  type ObservedObjects,
  refOf,
} from '../../team/objects/observed.js';
import { mapConcurrently } from '../../util/async.js';
import { filterKeys, uniqueBy } from '../../util/json.js';

const CONCURRENCY = 4;
/** A team's admin can mark any number of objects as ours. */
const MOST_UNTRACKED = 16;
const FULL_NAME = /^[^/%.][^/%]*$/;

interface Wanted {
  /** All that may be applied. */
  effective: EffectiveSpec[];
  /** Whether the namespace is the team's. */
  present: boolean;
  /** The bindings of the namespace, among which may be some that a restored status does not list. */
  bindings: Stored[];
  /** Part of a pass, which also finds a copy whose write landed after it was dropped. */
  resync?: boolean;
}

export async function readObjects(
  team: TeamSpace,
  { effective, present, bindings, resync }: Wanted,
  reader: Reader,
  kinds: ObjectKinds,
  watches: ReadonlyMap<string, WatchSpec>,
): Promise<ObservedObjects> {
  const namespace = targetNamespace(team);
  const inventory = new Map(team.status?.inventory?.map((entry) => [objectId(refOf(entry)), entry]));
  const copies = effective
    .flatMap(({ copies = [] }) => copies)
    .map(({ kind, name }) => refOf({ apiVersion: 'v1', kind, name }));
  const cached = present ? [...watches.values()].flatMap((watch) => reader.cachedByIndex(watch, namespace)) : [];
  const untrackedObjects = [...bindings, ...cached]
    .filter((object) => originOfObject(object) && !inventory.has(objectId(object)))
    .sort((a, b) => Number(isAccess(b)) - Number(isAccess(a)))
    .map(({ apiVersion, kind, metadata }) => refOf({ apiVersion, kind, name: metadata.name }));
  const named = [
    ...effective.flatMap(allObjects),
    ...copies,
    ...[...inventory.values()].map(refOf),
    ...uniqueBy(untrackedObjects, objectId).slice(0, MOST_UNTRACKED),
  ];
  const refs = uniqueBy([...named, ...(named.some(isSecret) ? [COPIES_BINDING] : [])], objectId).filter(
    (ref) => FULL_NAME.test(ref.metadata.name) && (!isDeleting(team) || isAccess(ref)),
  );
  const copied = copies.filter(({ kind }) => kinds.copyable.includes(kind as Copy['kind']));
  const shared = copied.length > 0 ? await reader.get(NAMESPACES, SHARED_NAMESPACE) : ABSENT;
  const labels = ifPresent(shared)?.metadata.labels;
  const sharedHolder = labels?.[Label.team] ?? labels?.[Label.retainedFrom];

  const observeOne = async (ref: KubeObject, readable: boolean): Promise<ObservedObject | undefined> => {
    const [id, exact] = [objectId(ref), kinds.ofObject(ref)];
    // The right over a namespace's Secrets is its own binding, which outlasts the option.
    const kind = isSecret(ref) ? COPY_KINDS.Secret : 'state' in exact ? kinds.find(ref) : exact;
    if (!kind) return undefined;
    const isCopy = copied.some((copy) => objectId(copy) === id);
    const source = isCopy ? (shared.state === 'unknown' ? shared : await readSource(ref, reader)) : undefined;
    const object = { ref, kind, entry: inventory.get(id), source };
    const live = readable ? await readLive(object, watches.get(groupKind(kind)), namespace, reader) : ABSENT;
    return { ...object, live };
  };
  const objects = new Map<string, ObservedObject>();
  const observeAll = async (list: KubeObject[], readable: boolean): Promise<void> => {
    for (const object of await mapConcurrently(list, CONCURRENCY, (ref) => observeOne(ref, readable)))
      if (object) objects.set(objectId(object.ref), object);
  };
  const watched = refs.filter((ref) => !isSecret(ref));
  await observeAll(watched, present);

  const right = objects.get(objectId(COPIES_BINDING));
  const copying = copied.some(isSecret);
  // With the right about to go, this is the last chance.
  const looksFor =
    right?.live.state === 'present' && !isDeleting(team) && (resync || !copying || !right.entry?.declared);
  const unlistedCopies = looksFor ? await attempt(listCopies(namespace, refs, reader)) : undefined;
  // Without the option, a right that is gone cannot be had again, and its Secrets are out of reach.
  const reachable = present && (kinds.copyable.includes('Secret') || right?.live.state !== 'absent');
  await observeAll([...refs.filter(isSecret), ...(ifPresent(unlistedCopies) ?? [])], reachable);
  return { objects, sharedHolder, unlistedCopies };
}

/** No cache has them. */
async function listCopies(namespace: string, known: readonly KubeObject[], reader: Reader): Promise<KubeObject[]> {
  const ids = new Set(known.map(objectId));
  const { items } = await reader.client.snapshot(SECRET, { namespace, labelSelector: Label.team }, (secret) => {
    const isUnlisted = originOfObject(secret) === 'Copied' && !ids.has(objectId(secret));
    return isUnlisted ? refOf({ ...SECRET, name: secret.metadata.name }) : undefined;
  });
  return items.slice(0, MOST_UNTRACKED);
}

async function readSource({ kind, metadata }: KubeObject, reader: Reader): Promise<Read<Stored>> {
  const read = await reader.get(COPY_SOURCES[kind as Copy['kind']], metadata.name, SHARED_NAMESPACE);
  // A copy has to follow its source, so it is never immutable.
  return read.state === 'present' ? known(filterKeys(read.value, (key) => key !== 'immutable') as Stored) : read;
}

/** The cache holds no body of most kinds, which is enough while nothing has changed. */
async function readLive(
  { ref, kind, entry, source }: Omit<ObservedObject, 'live'>,
  watch: WatchSpec | undefined,
  namespace: string,
  reader: Reader,
): Promise<Read<Stored>> {
  const { name } = ref.metadata;
  const cached = watch && reader.cached(watch, name, namespace);
  const original = ifPresent(source);
  if (cached && !isSummary(cached)) return known(cached);
  if (cached && original && digestOf(cached, 'body') === digestOf(original, 'body'))
    return known({ ...cached, ...bodyOf(original) });
  if (cached && !source && digestOf(cached, 'fields') === entry?.fields) return known(cached);
  return attempt(reader.client.get(kind, name, namespace));
}
