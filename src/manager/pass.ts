/**
 * Reconciles until nothing changes, with no watch and no timer: `teamspace reconcile` on a cluster, `plan` and `render`
 * on a simulated one. Each write goes through the reconcilers' own handlers, as its watch event would.
 */
import type { OnWritten } from '../apply/execute.js';
import { Snapshot, type TrustedStores } from '../apply/reader.js';
import { type Reconciler, type ReconcileResult, SHORT_WAIT_MS, writeThrough } from '../apply/reconcile.js';
import type { Change, WatchSpec } from '../apply/watch.js';
import type { KubeClient } from '../kube/client.js';
import type { KubeObject } from '../kube/objects.js';
import type { Store } from '../runtime/store.js';
import { mapConcurrently, pause } from '../util/async.js';

/** One object may lead to work for another, as a claim does for a team. This ends the pass whatever they do. */
const MOST_ROUNDS = 12;

export interface Turn {
  reconciler: Reconciler;
  key: string;
  resync: boolean;
  onWritten: OnWritten;
}

export class Pass {
  /** By reconciler, the keys that are still to run, and whether each is a resync. */
  readonly pending: ReadonlyMap<Reconciler, Map<string, boolean>>;
  private readonly stores = new Map<WatchSpec, Store>();
  private readonly writeThrough: OnWritten;
  private writer?: Pick<Turn, 'reconciler' | 'key'>;

  readonly trusted: TrustedStores = <T extends KubeObject>(watch: WatchSpec<T>) =>
    this.stores.get(watch) as Store<T> | undefined;

  constructor(reconcilers: readonly Reconciler[]) {
    this.pending = new Map(reconcilers.map((reconciler) => [reconciler, new Map()]));
    this.writeThrough = writeThrough(reconcilers, this.trusted);
  }

  /** Lists the watches that are not held yet. What cannot be listed is read live, and its changes start no reconcile. */
  async load(client: KubeClient, watches: readonly WatchSpec[]): Promise<Snapshot> {
    const missing = [...new Set(watches)].filter((watch) => !this.stores.has(watch));
    const snapshot = await Snapshot.take(client, missing);
    for (const store of missing.flatMap((watch) => snapshot.trusted(watch) ?? [])) {
      store.onChange = (change) => this.route(store.watch, change);
      this.stores.set(store.watch, store);
    }
    return snapshot;
  }

  add(reconciler: Reconciler, key: string, resync = false): void {
    const keys = this.pending.get(reconciler);
    if (!keys?.has(key)) keys?.set(key, resync);
  }

  /** Takes the answers to one writer's writes. A reconcile does not run again for its own. */
  onWrittenBy(writer?: Pick<Turn, 'reconciler' | 'key'>): OnWritten {
    return (...answer) => {
      this.writer = writer;
      this.writeThrough(...answer);
    };
  }

  async settle(run: (turn: Turn) => Promise<ReconcileResult>, concurrency = 16): Promise<void> {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      for (const [reconciler, keys] of this.pending) {
        const batch = [...keys];
        keys.clear();
        await mapConcurrently(batch, reconciler.tenancy?.running === 1 ? 1 : concurrency, async ([key, resync]) => {
          const onWritten = this.onWrittenBy({ reconciler, key });
          const { requeueAfterMs = Infinity } = await run({ reconciler, key, resync, onWritten });
          if (requeueAfterMs > SHORT_WAIT_MS) return;
          if (requeueAfterMs > 0) await pause(requeueAfterMs);
          this.add(reconciler, key);
        });
      }
    }
  }

  private route(watch: WatchSpec, change: Change): void {
    for (const reconciler of this.pending.keys()) {
      const handler = reconciler.handlers.find((candidate) => candidate.watch === watch);
      for (const { key } of handler?.requests(change, { store: this.trusted }) ?? [])
        if (this.writer?.reconciler !== reconciler || this.writer.key !== key) this.add(reconciler, key);
    }
  }
}
