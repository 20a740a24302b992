/**
 * What the worker would do, found by running its reconcilers on a `Memory` until nothing changes. Their status writes
 * play out every exchange between them, such as that for a share of a budget, so no rule is repeated here.
 */
import type { InstallOptions } from '../api/installation.js';
import { FINALIZER } from '../api/names.js';
import type { ChildKind } from '../apply/drift.js';
import { Execution } from '../apply/execute.js';
import { Reader, type Snapshot } from '../apply/reader.js';
import { reconcile, type Reconciler, type ReconcileResult } from '../apply/reconcile.js';
import type { Readiness } from '../apply/status.js';
import type { WatchSpec } from '../apply/watch.js';
import type { Archive } from '../archive/archive.js';
import type { ArchiveRecord } from '../archive/record.js';
import type { ClaimPlan } from '../controllers/claim/plan.js';
import { managedKinds } from '../controllers/kinds.js';
import { CLASSES, TEAMS } from '../informers/watches.js';
import { NAMESPACE, VOLUME_CLAIM } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { hasStatus } from '../kube/errors.js';
import { identityOf, isKind, type Kind } from '../kube/kinds.js';
import { isDeleting, keyOf, type KubeObject, splitKey, type Stored } from '../kube/objects.js';
import { orThrow } from '../kube/read.js';
import { Pass, type Turn } from '../manager/pass.js';
import type { KindOptions } from '../team/objects/kinds.js';
import type { TeamPlan } from '../team/plan.js';
import { Memory, MemoryClient, type Source } from './memory.js';

/** Up to this many objects are read one by one. Beyond it, listing the whole cluster once takes less. */
export const FEW = 20;
export const CONCURRENCY = 16;

/** What all the reconciles of one object came to. */
export interface Outcome {
  /** The object as its first reconcile found it. */
  found?: Stored;
  readiness?: Readiness;
  /** Of its last plan before any deletion. The actions are dropped, since they are large. */
  plan: Partial<Pick<TeamPlan, 'notReady' | 'resolved' | 'origin'> & Pick<ClaimPlan, 'desired'>>;
  /** Each other object that it wrote, before its first write and after its last. One that is being deleted counts as gone. */
  writes: Map<string, { kind: Kind | ChildKind; before?: Stored; after?: Stored }>;
  /** For a team that was deleted: what its record says of its namespace. */
  namespace?: ArchiveRecord['namespace'];
}

interface SimulationOptions {
  source: Source;
  /** The API server's time. */
  now?: () => number;
  /** Objects are created and reconciled one after the other, so the first is the oldest, and wins any race. */
  inOrder?: boolean;
  progress?: (step: string) => void;
}

export class Simulation {
  /** Reads the cluster as it would be by now. Its writes are a user's, and the worker reacts at the next `settle`. */
  readonly client: KubeClient;
  readonly reader: Reader;
  private readonly memory: Memory;
  private readonly pass: Pass;
  private readonly reconcilers: Reconciler[];
  private readonly outcomes = new Map<string, Outcome>();

  constructor(
    installation: InstallOptions & KindOptions,
    private readonly options: SimulationOptions,
  ) {
    const { now = Date.now, inOrder = false } = options;
    // `run` takes the records, and the reconcilers that are left out are the only others to use the archive.
    this.reconcilers = managedKinds({} as Archive).map(({ reconcilers }) => reconcilers(installation)[0]);
    this.pass = new Pass(this.reconcilers);
    this.memory = new Memory(this.cached(options.source), now, inOrder);
    this.client = new MemoryClient(this.memory, this.pass.onWrittenBy());
    this.reader = new Reader(this.client, this.pass.trusted);
  }

  /** Lists these once. A write starts other reconciles only for the kinds that were loaded. */
  load(watches: readonly WatchSpec[]): Promise<Snapshot> {
    return this.pass.load(this.client, watches);
  }

  /** Loads our kinds but for this one. */
  loadAllBut(kind: Kind): Promise<Snapshot> {
    return this.load([CLASSES, ...this.reconcilers.map(({ watch }) => watch)].filter((watch) => watch.kind !== kind));
  }

  /** Creates or replaces one of our objects. */
  async put(object: KubeObject): Promise<void> {
    await this.client.replace(this.kindOf(object), object);
    this.enqueue(object);
  }

  /** It is finalized even if no worker has seen it yet. */
  async delete(object: KubeObject): Promise<void> {
    const finalizers = this.reconcilerOf(object) && [FINALIZER];
    await this.put({ ...object, metadata: { ...object.metadata, finalizers } });
    await this.client.delete(this.kindOf(object), object.metadata);
  }

  enqueue(object: KubeObject): void {
    const reconciler = this.reconcilerOf(object);
    if (reconciler) this.pass.add(reconciler, keyOf(object.metadata));
  }

  /** The names of the teams that the worker reconciles when this object changes. */
  teamsConcerned(given: KubeObject): string[] {
    const object = given as Stored;
    const handler = this.reconcilerOf(TEAMS.kind)?.handlers.find(({ watch }) => isKind(object, watch.kind));
    return handler?.requests({ object, after: object }, { store: this.pass.trusted }).map(({ key }) => key) ?? [];
  }

  async settle(): Promise<void> {
    const busy = [...this.pass.pending].flatMap(([{ handlers }, keys]) => (keys.size > FEW ? handlers : []));
    await this.load(busy.flatMap(({ watch }) => (watch.workerOnly ? [] : watch)));
    await this.pass.settle((turn) => this.run(turn), this.options.inOrder ? 1 : CONCURRENCY);
  }

  outcomeOf(object: KubeObject): Outcome {
    return this.outcomes.get(identityOf(object, object.metadata)) ?? { plan: {}, writes: new Map() };
  }

  /** The objects of a kind that were reconciled, as they were found. */
  reconciled<T extends KubeObject>(kind: Kind<T>): Stored<T>[] {
    return [...this.outcomes.values()].flatMap(({ found }) =>
      found && isKind(found, kind) ? (found as Stored<T>) : [],
    );
  }

  private async run({ reconciler, key, onWritten }: Turn): Promise<ReconcileResult> {
    const id = identityOf(reconciler.watch.kind, splitKey(key));
    const outcome: Outcome = this.outcomes.get(id) ?? { plan: {}, writes: new Map() };
    this.outcomes.set(id, outcome);
    this.options.progress?.(`${this.outcomes.size} objects reconciled`);
    const client = new MemoryClient(this.memory, (kind, object, gone, before) => {
      const written = identityOf(kind, object.metadata);
      const after = gone || isDeleting(object) ? undefined : object;
      if (written !== id) outcome.writes.set(written, { kind, before, ...outcome.writes.get(written), after });
      onWritten(kind, object, gone);
    });
    let decision: Awaited<ReturnType<Reconciler['decide']>> | undefined;
    const inspects = this.options.inOrder ? 'files' : 'cluster';
    const recording: Reconciler = {
      ...reconciler,
      async decide(object, reader, context) {
        decision = await reconciler.decide(object, reader, { ...context, inspects });
        const { notReady, resolved, origin, desired } = decision.plan as Outcome['plan'];
        if (!isDeleting(object)) outcome.plan = { notReady, resolved, origin, desired };
        outcome.found ??= object;
        return decision;
      },
      store: (record) => this.collect((outcome.namespace = (record as ArchiveRecord).namespace)),
    };
    // With no deadline that it saw coming, as a worker that has just become the leader.
    const result = await reconcile(recording, key, false, { client, trusted: this.pass.trusted, deadlines: new Map() });
    // What its reconcile deletes gets no status, which would have said why.
    outcome.readiness = result.readiness ?? decision?.computeStatus(new Execution()).readiness ?? outcome.readiness;
    return result;
  }

  /** The garbage collector's part in a team's deletion. */
  private async collect(recorded: ArchiveRecord['namespace']): Promise<void> {
    const namespace = recorded?.outcome === 'Deleted' ? await this.client.get(NAMESPACE, recorded.name) : undefined;
    if (namespace && namespace.metadata.uid === recorded?.uid) await this.client.delete(NAMESPACE, namespace.metadata);
  }

  /** Answers from the lists that were loaded, if they hold all that a write or a diff needs of an object. */
  private cached(source: Source): Source {
    const watches = this.reconcilers.flatMap(({ handlers }) => handlers.map(({ watch }) => watch));
    const holdsBody = (kind: Partial<ChildKind>): boolean => kind.body !== undefined && !kind.partial;
    const whole = watches.filter((watch) => watch.covers !== undefined || holdsBody(watch.kind));
    const reader = new Reader(source as KubeClient, this.pass.trusted);
    return {
      get: async <T extends KubeObject>(kind: Kind<T>, name: string, namespace?: string) => {
        const watch = whole.find((candidate) => this.pass.trusted(candidate) && isKind(kind, candidate.kind));
        if (!watch) return source.get(kind, name, namespace);
        return orThrow(await reader.get(watch as WatchSpec<T>, name, namespace));
      },
      // One who may not list volumes goes by a team's status, which says if there were any.
      snapshot: (kind, selector, keep) =>
        source.snapshot(kind, selector, keep).catch((error: unknown) => {
          if (kind !== VOLUME_CLAIM || !selector.namespace || !hasStatus(error, 403)) throw error;
          return { items: [], resourceVersion: '' };
        }),
    };
  }

  private reconcilerOf(type: Pick<Kind, 'apiVersion' | 'kind'>): Reconciler | undefined {
    return this.reconcilers.find(({ watch }) => isKind(type, watch.kind));
  }

  private kindOf(object: KubeObject): Kind {
    return (this.reconcilerOf(object)?.watch ?? CLASSES).kind;
  }
}
