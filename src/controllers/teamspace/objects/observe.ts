/** Reads the objects and copies that a team declares or has had, and the sources of the copies. */
import { bodyOf } from '../../../api/manifests.js';
import { COPIES_NAME, Label, SHARED_NAMESPACE } from '../../../api/names.js';
import type { Copy, InventoryEntry } from '../../../api/objects.js';
import type { TeamSpace } from '../../../api/teamspace.js';
import type { View } from '../../../apply/view.js';
import { ROLE_BINDING, SECRET } from '../../../kube/builtin.js';
import { isKind } from '../../../kube/kinds.js';
import { isDeleting, type KubeObject, type Stored } from '../../../kube/objects.js';
import { ABSENT, attempt, ifPresent, known, type Read } from '../../../kube/read.js';
import { mapConcurrently } from '../../../support/async.js';
import { filterKeys, uniqueBy } from '../../../support/json.js';
import { allObjects, isAccess, objectId } from '../access.js';
import { targetNamespace } from '../ownership.js';
import type { Settings } from '../settings.js';
import { NAMESPACES } from '../watches.js';
import { COPY_KINDS, type ObjectKind, type ObjectKinds, SOURCES } from './kinds.js';
import { digestOf, isSummary, originOfObject } from './marks.js';

const CONCURRENCY = 4;
/** A team's admin can mark any number of objects as ours. */
const MOST_STRAYS = 16;
const FULL_NAME = /^[^/%.][^/%]*$/;

export interface ObservedObject {
  /** Its type and name. */
  ref: KubeObject;
  kind: ObjectKind;
  entry?: InventoryEntry;
  live: Read<Stored>;
  /** For a copy. It holds only what is copied. */
  source?: Read<Stored>;
}

export interface ObservedObjects {
  /** By `objectId`. One whose kind the worker cannot read is missing. */
  objects: Map<string, ObservedObject>;
  /** The team that holds the namespace of the sources, or held it and may still have access. */
  sharedHolder?: string;
  /** The copies of Secrets that the inventory lacks. Unset unless they were looked for. */
  unlistedCopies?: Read<KubeObject[]>;
}

export const COPIES_BINDING = { ...ROLE_BINDING, metadata: { name: COPIES_NAME } };

export function refOf({ apiVersion, kind, name }: InventoryEntry): KubeObject {
  return { apiVersion, kind, metadata: { name } };
}

/** Whether the worker wrote it, for this team or one that had the namespace before. The label may be gone, and so may the status. */
export function written({ live, entry }: ObservedObject): Stored | undefined {
  const object = ifPresent(live);
  const marked = object && originOfObject(object) && object.metadata.labels?.[Label.team] !== undefined;
  return marked || (object && entry?.uid === object.metadata.uid) ? object : undefined;
}

interface Wanted {
  /** All that may be applied. */
  settings: Settings[];
  /** Whether the namespace is the team's. */
  present: boolean;
  /** The bindings of the namespace, among which may be some that a restored status does not list. */
  bindings: Stored[];
  /** Part of a pass, which also finds a copy whose write landed after it was dropped. */
  resync?: boolean;
}

export async function readObjects(
  team: TeamSpace,
  { settings, present, bindings, resync }: Wanted,
  view: View,
  kinds: ObjectKinds,
): Promise<ObservedObjects> {
  const inventory = new Map(team.status?.inventory?.map((entry) => [objectId(refOf(entry)), entry]));
  const copies = settings
    .flatMap(({ copies = [] }) => copies)
    .map(({ kind, name }) => refOf({ apiVersion: 'v1', kind, name }));
  const cached = present ? kinds.watches.flatMap((watch) => view.cachedByIndex(watch, targetNamespace(team))) : [];
  const strays = [...bindings, ...cached]
    .filter((object) => originOfObject(object) && !inventory.has(objectId(object)))
    .sort((a, b) => Number(isAccess(b)) - Number(isAccess(a)))
    .map(({ apiVersion, kind, metadata }) => refOf({ apiVersion, kind, name: metadata.name }));
  const named = [
    ...settings.flatMap(allObjects),
    ...copies,
    ...[...inventory.values()].map(refOf),
    ...uniqueBy(strays, objectId).slice(0, MOST_STRAYS),
  ];
  const refs = uniqueBy([...named, ...(named.some(isSecret) ? [COPIES_BINDING] : [])], objectId).filter(
    (ref) => FULL_NAME.test(ref.metadata.name) && (!isDeleting(team) || isAccess(ref)),
  );
  const copied = copies.filter(({ kind }) => kinds.copyable.includes(kind as Copy['kind']));
  const shared = copied.length > 0 ? await view.get(NAMESPACES, SHARED_NAMESPACE) : ABSENT;
  const labels = ifPresent(shared)?.metadata.labels;
  const sharedHolder = labels?.[Label.team] ?? labels?.[Label.retainedFrom];

  const observeAll = async (list: KubeObject[], readable: boolean): Promise<[string, ObservedObject][]> => {
    const observed = await mapConcurrently(list, CONCURRENCY, async (ref): Promise<[string, ObservedObject][]> => {
      const [id, exact] = [objectId(ref), kinds.ofObject(ref)];
      // The right over a namespace's Secrets is its own binding, which outlasts the option.
      const kind = isSecret(ref) ? COPY_KINDS.Secret : 'state' in exact ? kinds.find(ref) : exact;
      if (!kind) return [];
      const isCopy = copied.some((copy) => objectId(copy) === id);
      const source = isCopy ? (shared.state === 'unknown' ? shared : await readSource(ref, view)) : undefined;
      const object = { ref, kind, entry: inventory.get(id), source };
      return [[id, { ...object, live: readable ? await readLive(object, targetNamespace(team), view) : ABSENT }]];
    });
    return observed.flat();
  };
  const objects = new Map(
    await observeAll(
      refs.filter((ref) => !isSecret(ref)),
      present,
    ),
  );

  const right = objects.get(objectId(COPIES_BINDING));
  const copying = copied.some(isSecret);
  // With the right about to go, this is the last chance.
  const looksFor =
    right?.live.state === 'present' && !isDeleting(team) && (resync || !copying || !right.entry?.declared);
  const unlistedCopies = looksFor ? await attempt(listCopies(targetNamespace(team), refs, view)) : undefined;
  // Without the option, a right that is gone cannot be had again, and its Secrets are out of reach.
  const reachable = present && (kinds.copyable.includes('Secret') || right?.live.state !== 'absent');
  const secrets = [...refs.filter(isSecret), ...((unlistedCopies && ifPresent(unlistedCopies)) ?? [])];
  for (const [id, object] of await observeAll(secrets, reachable)) objects.set(id, object);
  return { objects, sharedHolder, unlistedCopies };
}

export function isSecret(ref: KubeObject): boolean {
  return isKind(ref, SECRET);
}

/** No cache has them. */
async function listCopies(namespace: string, known: readonly KubeObject[], view: View): Promise<KubeObject[]> {
  const ids = new Set(known.map(objectId));
  const { items } = await view.client.snapshot(SECRET, { namespace, labelSelector: Label.team }, (secret) =>
    originOfObject(secret) === 'Copied' && !ids.has(objectId(secret))
      ? refOf({ ...SECRET, name: secret.metadata.name })
      : undefined,
  );
  return items.slice(0, MOST_STRAYS);
}

async function readSource({ kind, metadata }: KubeObject, view: View): Promise<Read<Stored>> {
  const read = await view.get(SOURCES[kind as Copy['kind']], metadata.name, SHARED_NAMESPACE);
  // A copy has to follow its source, so it is never immutable.
  return read.state === 'present' ? known(filterKeys(read.value, (key) => key !== 'immutable') as Stored) : read;
}

/** The cache holds no body of most kinds, which is enough while nothing has changed. */
async function readLive(
  { ref, kind, entry, source }: Omit<ObservedObject, 'live'>,
  namespace: string,
  view: View,
): Promise<Read<Stored>> {
  const { name } = ref.metadata;
  const cached = kind.watch && view.cached(kind.watch, name, namespace);
  const original = source && ifPresent(source);
  if (cached && !isSummary(cached)) return known(cached);
  if (cached && original && digestOf(cached, 'body') === digestOf(original, 'body'))
    return known({ ...cached, ...bodyOf(original) });
  if (cached && !source && digestOf(cached, 'fields') === entry?.fields) return known(cached);
  return attempt(view.client.get(kind, name, namespace));
}
