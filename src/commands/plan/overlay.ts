import { View } from '../../apply/view.js';
import type { WatchSpec } from '../../apply/watch.js';
import { NAMESPACE } from '../../kube/builtin.js';
import type { Selector } from '../../kube/client.js';
import { keyOf, type KubeObject, type Stored } from '../../kube/objects.js';
import { ABSENT, known, type Read } from '../../kube/read.js';

type Objects = Map<string, Stored>;

/** The cluster, with some objects as they would be. The worker's own code reads it like any other view. */
export class OverlayView extends View {
  private readonly assumed = new Map<WatchSpec, { all: Objects; indexes: Map<string, Objects> }>();
  private readonly gone = new Set<string>();

  assume<T extends KubeObject>(watch: WatchSpec<T>, object: Stored<T>): void {
    const held = this.assumed.get(watch) ?? { all: new Map() as Objects, indexes: new Map<string, Objects>() };
    this.assumed.set(watch, held);
    const key = keyOf(object.metadata);
    held.all.set(key, object);
    for (const index of watch.indexes?.(object) ?? [])
      held.indexes.set(index, (held.indexes.get(index) ?? new Map<string, Stored>()).set(key, object));
  }

  assumeGone(watch: WatchSpec, name: string): void {
    this.gone.add(`${watch.kind.kind} ${name}`);
  }

  assumeStays(watch: WatchSpec, name: string): void {
    this.gone.delete(`${watch.kind.kind} ${name}`);
  }

  /** An object that is gone for the plan is still there for a live read, so only a namespace's end shows in one. */
  override get live(): View {
    const live = new OverlayView(this.client);
    for (const id of this.gone) if (id.startsWith(`${NAMESPACE.kind} `)) live.gone.add(id);
    return live;
  }

  override async get<T extends KubeObject>(
    watch: WatchSpec<T>,
    name: string,
    namespace?: string,
  ): Promise<Read<Stored<T>>> {
    if (this.gone.has(`${watch.kind.kind} ${name}`)) return ABSENT;
    const object = this.assumed.get(watch)?.all.get(keyOf({ name, namespace }));
    return object ? known(object as Stored<T>) : super.get(watch, name, namespace);
  }

  override async byIndex<T extends KubeObject>(
    watch: WatchSpec<T>,
    key: string,
    narrow?: Selector,
    wanted?: (object: Stored<T>) => boolean,
  ): Promise<Read<Stored<T>[]>> {
    const read = await super.byIndex(watch, key, narrow, wanted);
    const held = this.assumed.get(watch);
    if (read.state !== 'present') return read;
    const others = read.value.filter(
      ({ metadata }) => !held?.all.has(keyOf(metadata)) && !this.gone.has(`${watch.kind.kind} ${metadata.name}`),
    );
    return known([...others, ...(held?.indexes.get(key)?.values() ?? [])] as Stored<T>[]);
  }
}
