/**
 * A cluster as it would be: what was written stays in memory, and all else is read from the source.
 *
 * Nothing here can reach a real cluster with a write. The source has two verbs, which both read, and the client has no
 * connection. Of an API server it has what the reconcilers rely on, and no admission, defaults or other controllers.
 */
import { JsonPatch } from 'cdk8s';
import { hasFinalizer } from '../apply/actions.js';
import { type ChildKind, findDrift, undo } from '../apply/drift.js';
import { NAMESPACE } from '../kube/builtin.js';
import { KubeClient, NEVER_A_VERSION, type Selector } from '../kube/client.js';
import { ApiError } from '../kube/errors.js';
import { groupKind, type Kind } from '../kube/kinds.js';
import {
  isDeleting,
  keyOf,
  type KubeObject,
  type Metadata,
  type PatchOperation,
  type Stored,
  timestamp,
} from '../kube/objects.js';
import type { Transport } from '../kube/transport.js';
import { sameJson } from '../util/json.js';

/** How the UID of an object that does not exist yet begins. */
export const UNASSIGNED = 'not-yet-assigned';

export type Source = Pick<KubeClient, 'get' | 'snapshot'>;

/** By key. `undefined` is an object that was removed. */
type Written = Map<string, Stored | undefined>;

/** What all clients share. */
export class Memory {
  /** By kind, and then by namespace. */
  private readonly written = new Map<string, Map<string | undefined, Written>>();
  /** Above any that a cluster has given, so that a store takes each write for the newer. */
  private version = 10n ** 19n;
  private readonly createdAt: string;

  /** With `inOrder`, each new object is younger than the last. Otherwise they are as old as if applied in one second. */
  constructor(
    readonly source: Source,
    readonly serverNow: () => number,
    private readonly inOrder: boolean,
  ) {
    this.createdAt = timestamp(serverNow());
  }

  writtenIn(kind: Kind, namespace?: string): Written | undefined {
    return this.written.get(groupKind(kind))?.get(namespace);
  }

  /** Of one namespace or of all. It is a copy, since other reconciles write while the source answers a list. */
  copyOfWritten(kind: Kind, namespace?: string): Written {
    if (namespace !== undefined) return new Map(this.writtenIn(kind, namespace));
    return new Map([...(this.written.get(groupKind(kind))?.values() ?? [])].flatMap((objects) => [...objects]));
  }

  /** Whether the namespace was removed or made here, so that the source has nothing in it. */
  isEmptied(name: string | undefined): boolean {
    const namespaces = this.writtenIn(NAMESPACE);
    return name !== undefined && namespaces?.has(name) === true && !isReal(namespaces.get(name));
  }

  set(kind: Kind, metadata: Metadata, object: Stored | undefined): void {
    const namespaces = this.written.get(groupKind(kind)) ?? new Map<string | undefined, Written>();
    const objects = namespaces.get(metadata.namespace) ?? (new Map() as Written);
    this.written.set(groupKind(kind), namespaces.set(metadata.namespace, objects.set(keyOf(metadata), object)));
  }

  stamped(object: KubeObject, before: Stored | undefined): Stored {
    const resourceVersion = String(++this.version);
    const {
      uid = `${UNASSIGNED}-${resourceVersion}`,
      creationTimestamp = this.inOrder ? this.createdAt.replace('Z', `.${resourceVersion}Z`) : this.createdAt,
      generation: earlier = 0,
    } = before?.metadata ?? {};
    const generation = before && sameJson(before.spec, object.spec) ? earlier : earlier + 1;
    return { ...object, metadata: { ...object.metadata, uid, resourceVersion, creationTimestamp, generation } };
  }
}

export function isReal(object: KubeObject | undefined): boolean {
  return object?.metadata.uid?.startsWith(UNASSIGNED) === false;
}

/** The reconcilers select by one label, and by name. */
function matches({ metadata: { name, labels } }: KubeObject, { labelSelector, fieldSelector }: Selector): boolean {
  const [key, value] = labelSelector?.split('=') ?? [];
  const labelled = key === undefined || (labels?.[key] !== undefined && (value ?? labels[key]) === labels[key]);
  return labelled && (fieldSelector === undefined || fieldSelector === `metadata.name=${name}`);
}

/** The API's verbs on a `Memory`. */
export class MemoryClient extends KubeClient {
  constructor(
    private readonly memory: Memory,
    private readonly onWritten: (kind: Kind, object: Stored, gone: boolean, before?: Stored) => void,
  ) {
    // A reconcile asks the transport for the time, and for nothing else.
    super({ serverNow: memory.serverNow() } as Transport);
  }

  override get<T extends KubeObject>(kind: Kind<T>, name: string, namespace?: string): Promise<Stored<T> | undefined> {
    const [written, key] = [this.memory.writtenIn(kind, namespace), keyOf({ name, namespace })];
    if (!written?.has(key) && !this.memory.isEmptied(namespace)) return this.memory.source.get(kind, name, namespace);
    return Promise.resolve(written?.get(key) as Stored<T> | undefined);
  }

  override async snapshot<T extends KubeObject, R>(
    kind: Kind<T>,
    selector: Selector,
    keep: (object: Stored<T>, listVersion: string) => R | undefined,
  ): Promise<{ items: R[]; resourceVersion: string }> {
    const written = this.memory.copyOfWritten(kind, selector.namespace);
    const take = (one: Stored): R | undefined => keep(one as Stored<T>, NEVER_A_VERSION);
    const unlessWritten = (one: Stored): R | undefined => (written.has(keyOf(one.metadata)) ? undefined : take(one));
    const { items } = this.memory.isEmptied(selector.namespace)
      ? { items: [] }
      : await this.memory.source.snapshot(kind, selector, unlessWritten);
    const kept = [...written.values()].map((one) => (one && matches(one, selector) ? take(one) : undefined));
    return { items: [...items, ...kept.filter((one) => one !== undefined)], resourceVersion: NEVER_A_VERSION };
  }

  override async create<T extends KubeObject>(
    kind: Kind<T>,
    object: KubeObject,
    { dryRun = false } = {},
  ): Promise<Stored<T>> {
    if (dryRun) return object as Stored<T>;
    return this.write(kind, object.metadata, (old) => (old ? refuse(409, 'already exists', object.metadata) : object));
  }

  /** Whatever is there, if anything. */
  override replace<T extends KubeObject>(kind: Kind<T>, object: T): Promise<Stored<T>> {
    return this.write(kind, object.metadata, () => object);
  }

  /** Only what has drifted is rewritten, so neither the server's defaults nor its spelling show up as changes. */
  override apply<T extends KubeObject>(kind: Kind<T>, object: KubeObject): Promise<Stored<T>> {
    if (object.metadata.resourceVersion === NEVER_A_VERSION) return this.create(kind, object);
    return this.write(kind, object.metadata, (current) => {
      if (!current) return object;
      const { labels = {}, annotations = {} } = current.metadata;
      const metadata = { ...current.metadata, labels, annotations };
      return patched({ ...current, metadata }, undo(findDrift(kind as ChildKind<T>, object, current)));
    });
  }

  override patch<T extends KubeObject>(
    kind: Kind<T>,
    metadata: Metadata,
    operations: readonly PatchOperation[],
    subresource?: string,
  ): Promise<Stored<T>> {
    return this.write(kind, metadata, (current = refuse(404, 'not found', metadata)) =>
      patched(subresource ? { ...current, status: current.status ?? {} } : current, operations),
    );
  }

  override async delete(kind: Kind, metadata: Metadata): Promise<void> {
    const deletionTimestamp = timestamp(this.memory.serverNow());
    await this.write(kind, metadata, (old) => old && { ...old, metadata: { ...old.metadata, deletionTimestamp } });
  }

  /** As from a server, the answer to a write that removes an object is that object. */
  private async write<T extends KubeObject>(
    kind: Kind<T>,
    metadata: Metadata,
    change: (current: Stored | undefined) => KubeObject | undefined,
  ): Promise<Stored<T>> {
    const read = await this.get<KubeObject>(kind, metadata.name, metadata.namespace);
    // Another reconcile may have written it during the read.
    const written = this.memory.writtenIn(kind, metadata.namespace);
    const before = written?.has(keyOf(metadata)) ? written.get(keyOf(metadata)) : read;
    const next = change(before);
    // Others' finalizers are taken to finish, so only ours holds an object.
    const after = next && (!isDeleting(next) || hasFinalizer(next)) ? this.memory.stamped(next, before) : undefined;
    this.memory.set(kind, metadata, after);
    const object = after ?? before;
    if (object) this.onWritten(kind, object, !after, before);
    return (after ?? next) as Stored<T>;
  }
}

function refuse(status: number, cause: string, { name }: Metadata): never {
  throw new ApiError(status, { message: `"${name}" ${cause}`, details: { name } });
}

/** The library refuses the key `__proto__`, which is a fine name for a file, so it goes by another meanwhile. */
function patched(object: KubeObject, operations: readonly PatchOperation[]): KubeObject {
  const steps = operations.map((step) => {
    const path = step.path.replace(/\/__proto__$/, '$& ');
    if (step.op === 'copy') return JsonPatch.copy(step.from, path);
    return step.op === 'remove' ? JsonPatch.remove(path) : JsonPatch[step.op](path, step.value);
  });
  const text = JSON.stringify(object);
  const result = JsonPatch.apply(JSON.parse(text.replaceAll('"__proto__":', '"__proto__ ":')), ...steps) as KubeObject;
  if (!text.includes('"__proto__":') && !operations.some(({ path }) => path.endsWith('/__proto__'))) return result;
  return JSON.parse(JSON.stringify(result).replaceAll('"__proto__ ":', '"__proto__":')) as KubeObject;
}
