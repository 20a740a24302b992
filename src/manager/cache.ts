import type { TrustedStores } from '../apply/reader.js';
import type { Stores } from '../apply/watch.js';
import type { KubeClient } from '../kube/client.js';
import type { KubeObject } from '../kube/objects.js';
import { Reflector, type ReflectorOptions } from '../runtime/reflector.js';
import { type Change, Store, type WatchSpec } from '../runtime/store.js';
import { childAbort } from '../util/async.js';

interface CacheOptions extends ReflectorOptions {
  onChange: (watch: WatchSpec, change: Change) => void;
}

/** One reflector for each watch that some reconciler follows. */
export class Cache implements Stores {
  private readonly followed = new Map<WatchSpec, { reflector: Reflector; followers: number; stop: AbortController }>();

  constructor(
    private readonly client: KubeClient,
    private readonly options: CacheOptions,
  ) {}

  /** Keeps the watch in memory until the signal aborts. */
  follow(watch: WatchSpec, signal: AbortSignal): void {
    if (signal.aborted) return;
    const entry = this.followed.get(watch) ?? this.start(watch);
    entry.followers++;
    signal.addEventListener('abort', () => {
      if (--entry.followers > 0) return;
      entry.stop.abort();
      this.followed.delete(watch);
    });
  }

  get reflectors(): Reflector[] {
    return [...this.followed.values()].map(({ reflector }) => reflector);
  }

  reflector(watch: WatchSpec): Reflector | undefined {
    return this.followed.get(watch)?.reflector;
  }

  store<T extends KubeObject>(watch: WatchSpec<T>): Store<T> | undefined {
    return this.reflector(watch)?.store as Store<T> | undefined;
  }

  readonly trusted: TrustedStores = (watch) => (this.reflector(watch)?.synced ? this.store(watch) : undefined);

  private start(watch: WatchSpec): { reflector: Reflector; followers: number; stop: AbortController } {
    const store = new Store(watch);
    store.onChange = (change) => this.options.onChange(watch, change);
    const reflector = new Reflector(store, this.options);
    const entry = { reflector, followers: 0, stop: childAbort() };
    this.followed.set(watch, entry);
    void reflector.run(this.client, entry.stop.signal);
    return entry;
  }
}
