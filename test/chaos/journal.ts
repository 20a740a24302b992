/**
 * Every version of every object that the invariants read, from watches of its own. All kinds share one etcd, so
 * resource versions put their changes in one exact order.
 */
import { TransportError } from '../../src/kube/errors.js';
import { describeObject, isDeleting } from '../../src/kube/objects.js';
import { childAbort, pause } from '../../src/util/async.js';

/** A bigint, since a resource version may be above 2^53. Where a revision is asked for, `Infinity` means now. */
export const revisionOf = ({ metadata }) => BigInt(metadata.resourceVersion);

export const latest = (revisions) => revisions.reduce((last, each) => (each > last ? each : last), 0n);

/** One UID, from its creation on. */
export class Life {
  readonly versions = [];
  readonly uid;
  readonly name;
  readonly bornAt;
  goneAt = Infinity;

  constructor(readonly first) {
    ({ uid: this.uid, name: this.name } = first.metadata);
    this.bornAt = revisionOf(first);
  }

  get last() {
    return this.versions.at(-1) ?? this.first;
  }

  get isGone() {
    return this.goneAt < Infinity;
  }

  /** The version with which its deletion began. */
  get deletion() {
    return this.versions.find(isDeleting) ?? (this.isGone ? this.last : undefined);
  }

  at(revision) {
    if (this.isGone && revision >= this.goneAt) return undefined;
    return this.versions.findLast((version) => revisionOf(version) <= revision);
  }
}

export class Journal {
  /** When an object last changed. */
  changedAt = performance.now();
  /** Set if a watch broke off, after which nothing can be checked. */
  failure;
  private readonly kinds = new Map();
  /** When each revision was seen, by the wall clock. */
  private readonly times = new Map();
  private readonly over = childAbort();

  constructor(
    private readonly client,
    private readonly timeline,
  ) {}

  /** In the order of their creation. */
  lives({ kind }) {
    const lives = this.kinds.get(kind);
    if (!lives) throw new Error(`${kind} is not watched: add it to WATCHED`);
    return [...lives.values()];
  }

  /** The objects as they were at a revision, or else as they are. */
  list(kind, namespace, revision = Infinity) {
    return this.lives(kind).flatMap((life) =>
      life.first.metadata.namespace === namespace ? (life.at(revision) ?? []) : [],
    );
  }

  get(kind, name, namespace, revision) {
    return this.list(kind, namespace, revision).find(({ metadata }) => metadata.name === name);
  }

  timeOf(revision) {
    return this.times.get(revision) ?? NaN;
  }

  /** The last revision that had been seen by then. */
  revisionAt(time) {
    return latest([...this.times].flatMap(([revision, seen]) => (seen <= time ? [revision] : [])));
  }

  /** The timeline gets a line whenever an object's `summary` changes. */
  async watch({ kind, summary }) {
    const lives = new Map();
    this.kinds.set(kind.kind, lives);
    const take = (object, gone = false) => {
      const life = lives.get(object.metadata.uid) ?? new Life(object);
      const say = (version) => `${isDeleting(version) ? 'terminating ' : ''}${JSON.stringify(summary(version))}`;
      const text = gone ? 'is gone' : say(object);
      if (!lives.has(life.uid) || text !== say(life.last))
        this.timeline.add(`#${revisionOf(object)}`, `${describeObject(object)} (${life.uid.slice(0, 4)}) ${text}`);
      lives.set(life.uid, life);
      life.versions.push(object);
      this.times.set(revisionOf(object), Date.now());
      if (gone) life.goneAt = revisionOf(object);
      this.changedAt = performance.now();
    };
    const { signal } = this.over;
    const listed = await this.client.snapshot(kind, {}, (object) => object);
    for (const object of listed.items) take(object);
    let { resourceVersion } = listed;
    const follow = async () => {
      // A watch that goes on from its last version misses nothing, so a lost connection does no harm.
      while (!signal.aborted) {
        await this.client
          .within({ signal })
          .watch(kind, {
            resourceVersion,
            timeoutSeconds: 600,
            onOpen: () => undefined,
            onEvent: ({ type, object }) => {
              ({ resourceVersion } = object.metadata);
              if (type !== 'BOOKMARK') take(object, type === 'DELETED');
            },
          })
          .catch((error) => (error instanceof TransportError ? pause(500) : Promise.reject(error)));
      }
    };
    follow().catch((cause) => (this.failure ??= new Error(`the watch of ${kind.plural} broke`, { cause })));
  }

  stop() {
    this.over.abort();
  }
}
