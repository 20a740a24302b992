import { createHash } from 'node:crypto';
import type { KubeClient } from '../kube/client.js';
import { explain } from '../kube/errors.js';
import { timestamp } from '../kube/objects.js';
import { pause } from '../util/async.js';
import { readClock, untilDue } from '../util/clock.js';
import { DAY_MS } from '../util/duration.js';
import { messageOf, orUndefined } from '../util/errors.js';
import { sameJson } from '../util/json.js';
import type { Logger } from '../util/log.js';
import { type Amendment, type ArchiveRecord, parseRecord, type RecordRef, spentClaim } from './record.js';

const PRUNE_INTERVAL_MS = 6 * 3_600_000;
/** For each parent. */
const MOST_CLAIM_RECORDS = 100;
const LONGEST_KEPT_MS = 30 * DAY_MS;

type Held = RecordRef & { deletedAt: number };

/**
 * Where records are kept. The client is the caller's, so that its deadline and its leadership bound the writes.
 * It bounds the records of claims, which a team's editors can make in a loop. No other record is ever removed.
 */
export abstract class Archive {
  abstract readonly location: string;
  /** The records that may go, so that a deletion need not list the archive. By parent and UID, in the order of storing. */
  private readonly parents = new Map<string, Map<string, Held>>();

  /** Makes the place, and throws if it cannot be written. */
  abstract prepare(client: KubeClient): Promise<void>;
  /** The record is durable once this resolves. There is one for each UID, however often it is stored. */
  abstract store(record: ArchiveRecord, client: KubeClient): Promise<void>;
  /** A record that is missing or corrupt stays so. */
  abstract amend(amendment: Amendment, client: KubeClient): Promise<void>;
  /** Throws if the archive cannot be read. A single record that cannot be read is named, and the rest are given. */
  abstract read(client: KubeClient): Promise<Contents>;
  /** Shows each record that opens, and holds none. */
  protected abstract scan(visit: (record: ArchiveRecord) => void, client: KubeClient): Promise<void>;
  /** Reads the record again, and removes it if it is a spent claim's. */
  protected abstract remove(ref: RecordRef, client: KubeClient): Promise<void>;

  /** Reads the whole archive, and removes the records of claims that are too old or too many. */
  async prune(client: KubeClient): Promise<void> {
    await this.scan((record) => this.note(record), client);
    const clock = readClock(client.transport.serverNow);
    const isDue = ({ deletedAt }: Held, index: number): boolean =>
      index >= MOST_CLAIM_RECORDS || untilDue(timestamp(deletedAt + LONGEST_KEPT_MS), clock) <= 0;
    for (const parent of [...this.parents.keys()])
      await this.drop(parent, this.newestFirst(parent).filter(isDue), client);
  }

  /** Follows the storing of a record, and never fails it: the next pruning reports what cannot be removed. */
  protected async trimAfter(record: ArchiveRecord, client: KubeClient): Promise<void> {
    const parent = this.note(record);
    if (parent === undefined) return;
    // A backlog is left to the pruning, or it would hold up this deletion.
    const surplus = this.newestFirst(parent).slice(MOST_CLAIM_RECORDS, MOST_CLAIM_RECORDS + 2);
    const others = surplus.filter(({ uid }) => uid !== record.uid);
    await this.drop(parent, others, client).catch(() => undefined);
  }

  private note(record: ArchiveRecord): string | undefined {
    const held = { name: record.name, uid: record.uid, deletedAt: Date.parse(String(record.deletedAt)) };
    const parent = Number.isNaN(held.deletedAt) ? undefined : spentClaim(record)?.parent;
    if (parent) this.parents.set(parent, (this.parents.get(parent) ?? new Map<string, Held>()).set(held.uid, held));
    return parent;
  }

  private newestFirst(parent: string): Held[] {
    return [...(this.parents.get(parent)?.values() ?? [])].reverse().sort((a, b) => b.deletedAt - a.deletedAt);
  }

  /** Each is forgotten first, so that two deletions at once do not pick the same. Pruning finds one that then stays. */
  private async drop(parent: string, records: readonly Held[], client: KubeClient): Promise<void> {
    const held = this.parents.get(parent);
    for (const record of records) if (held?.delete(record.uid)) await this.remove(record, client);
    if (held?.size === 0 && this.parents.get(parent) === held) this.parents.delete(parent);
  }
}

export interface Contents {
  /** For each name, the latest comes last. */
  records: ArchiveRecord[];
  corrupt: { source: string; problem: string }[];
}

/** A worker goes on without its archive: only deletions need it. It prunes once, or in the background until `stop`. */
export async function prepareOrWarn(
  archive: Archive,
  client: KubeClient,
  log: Logger,
  stop?: AbortSignal,
): Promise<void> {
  await archive.prepare(client).catch((error) => {
    if (!stop?.aborted) log.error({}, `deletions will wait until records can be stored: ${explain(error)}`);
  });
  const pruning = async (): Promise<void> => {
    do {
      await archive.prune(client).catch((error) => {
        if (!stop?.aborted) log.warn({}, `cannot remove old records of claims: ${explain(error)}`);
      });
      if (stop) await pause(PRUNE_INTERVAL_MS, stop);
    } while (stop && !stop.aborted);
  };
  if (stop) void pruning();
  else await pruning();
}

export async function collect(
  sources: readonly { source: string; text: () => Promise<string> | string }[],
): Promise<Contents> {
  const records = new Map<string, ArchiveRecord>();
  const corrupt: Contents['corrupt'] = [];
  for (const { source, text } of sources) {
    try {
      const record = parseRecord(await text());
      records.delete(record.uid);
      records.set(record.uid, record);
    } catch (error) {
      corrupt.push({ source, problem: messageOf(error) });
    }
  }
  return { records: [...records.values()], corrupt };
}

/** The record with the amendment. Unset if the text is no record of that UID, or says so already. */
export function amended(text: string, { uid, namespace }: Amendment): ArchiveRecord | undefined {
  const record = recordIn(text);
  return record?.uid === uid && !sameJson(record.namespace, namespace) ? { ...record, namespace } : undefined;
}

/** Unset if the text is no record. */
export function recordIn(text = ''): ArchiveRecord | undefined {
  return orUndefined(() => parseRecord(text));
}

/** The text if it is fit to be part of a file's or an object's name, or else a digest that stands for it. */
export function namePart(text: string): string {
  return /^[a-z0-9]([-a-z0-9]{0,98}[a-z0-9])?$/.test(text) ? text : digest(text);
}

export function digest(text: string | Buffer): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
