/** How a reconcile reads the cluster. The same code runs on the worker's cache, on a snapshot, or on live reads. */
import type { KubeClient, Selector, Transform } from '../kube/client.js';
import { keyOf, type KubeObject, type Stored } from '../kube/objects.js';
import { ABSENT, attempt, ifPresent, known, orThrow, type Read } from '../kube/read.js';
import { Store, type WatchSpec } from '../runtime/store.js';

/** Gives a watch's store, if it can be trusted. */
export type TrustedStores = <T extends KubeObject>(watch: WatchSpec<T>) => Store<T> | undefined;

export class Reader {
  constructor(
    readonly client: KubeClient,
    private readonly trusted: TrustedStores = () => undefined,
    /** Whether a live list, too, gives only what the cache would hold. The worker's does, to bound its memory. */
    private readonly compacts = false,
  ) {}

  /** The same reader with no cache. */
  get live(): Reader {
    return new Reader(this.client, undefined, this.compacts);
  }

  cached<T extends KubeObject>(watch: WatchSpec<T>, name: string, namespace?: string): Stored<T> | undefined {
    return this.trusted(watch)?.get(keyOf({ name, namespace }));
  }

  /** For what is worth finding, and not worth a list of its own. */
  cachedByIndex<T extends KubeObject>(watch: WatchSpec<T>, key: string): Stored<T>[] {
    return this.trusted(watch)?.byIndex(key) ?? [];
  }

  /** A miss in a filtered cache proves nothing, so then it asks the server. */
  async get<T extends KubeObject>(watch: WatchSpec<T>, name: string, namespace?: string): Promise<Read<Stored<T>>> {
    const held = this.cached(watch, name, namespace);
    if (held) return known(held);
    if (this.trusted(watch)?.isComplete(namespace) && watch.covers?.(name)) return ABSENT;
    return attempt(this.client.get(watch.kind, name, namespace));
  }

  /** The objects under an index key, or under any of several. `selector` changes what a live list asks for, and `wanted` what it keeps. */
  async byIndex<T extends KubeObject>(
    watch: WatchSpec<T>,
    key: string | readonly string[],
    selector: Selector = {},
    wanted: (object: Stored<T>) => boolean = () => true,
  ): Promise<Read<Stored<T>[]>> {
    const store = this.trusted(watch);
    if (store?.isComplete(selector.namespace))
      return known(
        typeof key === 'string' ? store.byIndex(key) : [...new Set(key.flatMap((one) => store.byIndex(one)))],
      );
    const keys = new Set([key].flat());
    const keep: Transform<T> = (object) => {
      if (!watch.indexes?.(object).some((one) => keys.has(one)) || !wanted(object)) return undefined;
      return this.compacts ? watch.transform(object) : object;
    };
    return attempt(this.client.list(watch.kind, { ...watch.selector, ...selector }, keep));
  }
}

/** Lists each watch once, for a command that looks at many objects and then exits. */
export class Snapshot {
  private readonly stores = new Map<WatchSpec, Read<Store>>();

  /** A watch that cannot be listed is read live instead, which reports the failure where it matters. */
  static async take(client: KubeClient, watches: readonly WatchSpec[]): Promise<Snapshot> {
    const snapshot = new Snapshot();
    const fill = async (watch: WatchSpec): Promise<Store> => {
      const store = new Store(watch);
      await store.list(client);
      return store;
    };
    await Promise.all(watches.map(async (watch) => snapshot.stores.set(watch, await attempt(fill(watch)))));
    return snapshot;
  }

  readonly trusted: TrustedStores = <T extends KubeObject>(watch: WatchSpec<T>) =>
    ifPresent(this.stores.get(watch)) as Store<T> | undefined;

  /** Throws what the list threw: a failed read is never an empty result. */
  store<T extends KubeObject>(watch: WatchSpec<T>): Store<T> {
    const store = orThrow(this.stores.get(watch) ?? ABSENT);
    if (!store) throw new Error(`${watch.kind.plural} are not in this snapshot`);
    return store as unknown as Store<T>;
  }
}
