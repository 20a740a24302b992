import type { KubeClient, Selector } from '../kube/client.js';
import type { Kind } from '../kube/kinds.js';
import { compareVersions, keyOf, type KubeObject, splitKey, type Stored } from '../kube/objects.js';
import { sameJson } from '../util/json.js';

/** For each namespace and kind: how much JSON is held, and how many further objects are known by name. */
const NAMESPACE_BYTES = 2 ** 20;
const NAMESPACE_NAMES = 10_000;

/** Which objects of a kind are held in memory, and what is held of each. */
export interface WatchSpec<T extends KubeObject = KubeObject> {
  readonly kind: Kind<T>;
  readonly selector?: Selector;
  /** Teams can write such objects, so each namespace gets only so much of the memory. The rest is read live. */
  readonly bounded?: boolean;
  /** A command that only looks at the cluster does not list it. */
  readonly workerOnly?: boolean;
  /** The part of the object to hold, or `undefined` for an object of no interest. */
  transform(object: Stored<T>): Stored<T> | undefined;
  /** Whether an object of this name would be held if it existed, so that a miss means that it is absent. */
  covers?(name: string): boolean;
  /** The keys under which the object can be looked up. */
  indexes?(object: Stored<T>): string[];
}

export interface Change<T extends KubeObject = KubeObject> {
  /** The newest that is known of the object, even if it is gone or is not held. */
  object: Stored<T>;
  before?: Stored<T>;
  after?: Stored<T>;
  /** A list found it, so `before` may be from before an outage. */
  listed?: boolean;
}

/**
 * The objects of one watch. Answers to our own writes go in too, so that the next reconcile sees them at once, and
 * the watch's echo of them is no change. That takes comparing resource versions.
 */
export class Store<T extends KubeObject = KubeObject> {
  /** How far the list and the watch have come. */
  version = '0';
  onChange?: (change: Change<T>) => void;
  private readonly objects = new Map<string, Stored<T>>();
  private readonly index = new Map<string, string[]>();
  private readonly bytes = new Map<string | undefined, number>();
  /** By namespace, the version of each object that had no room. */
  private readonly overflow = new Map<string | undefined, Map<string, string>>();
  /** What changed while the last list was read, and at which version. `null` is any version. */
  private recent = { listing: false, keys: new Set<string>(), goneUids: new Map<string, string | null>() };

  constructor(readonly watch: WatchSpec<T>) {}

  get(key: string): Stored<T> | undefined {
    return this.objects.get(key);
  }

  /** Whether it is known to exist, held or not. */
  has(key: string): boolean {
    return this.versionOf(key) !== undefined;
  }

  /** Those that are held. */
  all(): IterableIterator<Stored<T>> {
    return this.objects.values();
  }

  byIndex(name: string): Stored<T>[] {
    return (this.index.get(name) ?? []).map((key) => this.objects.get(key) as Stored<T>);
  }

  /** Whether every object of interest in the namespace is held. */
  isComplete(namespace: string | undefined): boolean {
    return !this.overflow.has(namespace);
  }

  /** The keys of the objects that had no room, in one namespace or in all. */
  overflowed(namespace?: string): string[] {
    const maps = namespace === undefined ? [...this.overflow.values()] : [this.overflow.get(namespace)];
    return maps.flatMap((versions) => [...(versions?.keys() ?? [])]);
  }

  keys(): string[] {
    return [...this.objects.keys(), ...this.overflowed()];
  }

  /** Takes a watch event. */
  observe(object: Stored<T>, deleted: boolean): void {
    const { uid, resourceVersion } = object.metadata;
    this.version = resourceVersion;
    if (!deleted) return this.update(object);
    if (this.recent.listing) this.recent.goneUids.set(uid, resourceVersion);
    if (!(compareVersions(this.versionOf(keyOf(object.metadata)), resourceVersion) > 0)) this.set(object, undefined);
  }

  /** Takes the answer to a write. If the watch is already past it, the store knows better. */
  written(object: Stored<T>): void {
    if (compareVersions(object.metadata.resourceVersion, this.version) > 0) this.update(object);
  }

  /** Takes word that we removed this object. */
  removed({ metadata }: Stored<T>): void {
    const held = this.objects.get(keyOf(metadata));
    if (this.recent.listing) this.recent.goneUids.set(metadata.uid, null);
    if (held?.metadata.uid === metadata.uid) this.set(held, undefined);
  }

  /**
   * Makes the store equal to a list, page by page, while events may keep coming. Only what they change meanwhile can
   * be newer than the list: after a restore of etcd, the versions that were held before mean nothing.
   */
  async list(client: Pick<KubeClient, 'snapshot'>): Promise<void> {
    this.recent = { listing: true, keys: new Set(), goneUids: new Map() };
    const { recent } = this;
    const isAhead = (key: string, version: string): boolean =>
      recent.keys.has(key) && compareVersions(this.versionOf(key), version) > 0;
    const take = (object: Stored<T>, version: string): string | undefined => {
      const key = keyOf(object.metadata);
      if (!isAhead(key, version) && !this.isGone(object)) this.relisted(key, object);
      return this.has(key) ? key : undefined;
    };
    const { kind, selector = {} } = this.watch;
    const { items, resourceVersion } = await client
      .snapshot(kind, selector, take)
      .finally(() => (recent.listing = false));
    const listed = new Set(items);
    for (const key of this.keys().filter((held) => !listed.has(held) && !isAhead(held, resourceVersion))) {
      const named = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { ...splitKey(key), resourceVersion } };
      this.set(this.objects.get(key) ?? (named as Stored<T>), undefined, true);
    }
    this.version = resourceVersion;
  }

  private relisted(key: string, object: Stored<T>): void {
    const [held, kept] = [this.objects.get(key), this.watch.transform(object)];
    const overflowed = this.overflow.get(object.metadata.namespace)?.get(key);
    const changed = overflowed
      ? overflowed !== object.metadata.resourceVersion || this.fits(kept)
      : !sameJson(held, kept);
    if (changed) this.set(object, kept, true);
  }

  private update(object: Stored<T>): void {
    const key = keyOf(object.metadata);
    if (compareVersions(this.versionOf(key), object.metadata.resourceVersion) >= 0 || this.isGone(object)) return;
    if (this.recent.listing) this.recent.keys.add(key);
    this.set(object, this.watch.transform(object));
  }

  private isGone({ metadata }: Stored<T>): boolean {
    const goneAt = this.recent.goneUids.get(metadata.uid);
    return goneAt === null || compareVersions(goneAt, metadata.resourceVersion) >= 0;
  }

  private versionOf(key: string): string | undefined {
    return this.objects.get(key)?.metadata.resourceVersion ?? this.overflow.get(splitKey(key).namespace)?.get(key);
  }

  private sizeOf(object: Stored<T> | undefined): number {
    return object && this.watch.bounded ? JSON.stringify(object).length : 0;
  }

  private fits(object: Stored<T> | undefined, size = this.sizeOf(object)): boolean {
    return (this.bytes.get(object?.metadata.namespace) ?? 0) + size <= NAMESPACE_BYTES;
  }

  private set(object: Stored<T>, wanted: Stored<T> | undefined, listed?: boolean): void {
    const key = keyOf(object.metadata);
    const before = this.objects.get(key);
    const after = this.watch.bounded ? this.admit(key, before, wanted) : wanted;
    if (after) this.objects.set(key, after);
    else this.objects.delete(key);
    const [left = [], joined = []] = [before, after].map((version) => version && this.watch.indexes?.(version));
    for (const name of left.filter((index) => !joined.includes(index))) {
      const others = this.index.get(name)?.filter((member) => member !== key) ?? [];
      if (others.length > 0) this.index.set(name, others);
      else this.index.delete(name);
    }
    for (const name of joined.filter((index) => !left.includes(index))) {
      if (!this.index.get(name)?.push(key)) this.index.set(name, [key]);
    }
    this.onChange?.({ object, before, after, listed });
  }

  /** Gives the object if its namespace has room for it, and otherwise notes its version. */
  private admit(key: string, before?: Stored<T>, wanted?: Stored<T>): Stored<T> | undefined {
    const { namespace } = splitKey(key);
    const held = this.sizeOf(before);
    const growth = this.sizeOf(wanted) - held;
    const admitted = wanted && this.fits(wanted, growth) ? wanted : undefined;
    const bytes = (this.bytes.get(namespace) ?? 0) + (admitted ? growth : -held);
    if (bytes > 0) this.bytes.set(namespace, bytes);
    else this.bytes.delete(namespace);
    const versions = this.overflow.get(namespace) ?? new Map<string, string>();
    versions.delete(key);
    if (wanted && !admitted && versions.size < NAMESPACE_NAMES) versions.set(key, wanted.metadata.resourceVersion);
    if (versions.size > 0) this.overflow.set(namespace, versions);
    else this.overflow.delete(namespace);
    return admitted;
  }
}
