/** Bounds the records of claims, which a team's editors can make in a loop. No other record is ever removed. */
import { CLAIM_SEPARATOR, Label } from '../api/names.js';
import type { KubeClient } from '../kube/client.js';
import { readClock, untilDue } from '../support/clock.js';
import { timestamp } from '../kube/objects.js';
import type { ArchiveRecord } from './record.js';

/** For each parent. */
export const MOST_CLAIM_RECORDS = 100;
const LONGEST_KEPT_MS = 30 * 86_400_000;

export interface RecordRef {
  name: string;
  uid: string;
}

interface Held extends RecordRef {
  deletedAt: number;
}

/** The claim that the team was made for, if nothing is left of it but the record. */
export function spentClaim({ name, labels, namespace }: ArchiveRecord): { parent: string; claim: string } | undefined {
  const [parent, claim] = [labels?.[Label.parent], labels?.[Label.claim]];
  const isGone = namespace?.outcome === 'Deleted' || namespace?.outcome === 'None';
  return parent && claim && name === parent + CLAIM_SEPARATOR + claim && isGone ? { parent, claim } : undefined;
}

/** What an archive gives its retention. */
export interface Records {
  /** Shows each record that opens, and holds none. */
  scan(visit: (record: ArchiveRecord) => void, client: KubeClient): Promise<void>;
  /** Reads the record again, and removes it if it is a spent claim's. */
  remove(ref: RecordRef, client?: KubeClient): Promise<void>;
}

/** It remembers the records that may go, so that a deletion need not list the archive. */
export class Retention {
  /** By parent and UID, in the order of storing. */
  private readonly parents = new Map<string, Map<string, Held>>();

  constructor(private readonly records: Records) {}

  /** Follows the storing of a record, and never fails it: the next sweep reports what cannot be removed. */
  async stored(record: ArchiveRecord, client?: KubeClient): Promise<void> {
    const parent = this.note(record);
    // A backlog is the sweep's, or it would hold up this deletion.
    const surplus =
      parent === undefined ? [] : this.newestFirst(parent).slice(MOST_CLAIM_RECORDS, MOST_CLAIM_RECORDS + 2);
    const others = surplus.filter(({ uid }) => uid !== record.uid);
    if (parent !== undefined) await this.remove(parent, others, client).catch(() => undefined);
  }

  /** Reads the whole archive, and removes what is too old or too many. */
  async sweep(client: KubeClient): Promise<void> {
    await this.records.scan((record) => this.note(record), client);
    const clock = readClock(client.transport.serverNow);
    for (const parent of [...this.parents.keys()]) {
      const due = this.newestFirst(parent).filter(
        ({ deletedAt }, index) =>
          index >= MOST_CLAIM_RECORDS || untilDue(timestamp(deletedAt + LONGEST_KEPT_MS), clock) <= 0,
      );
      await this.remove(parent, due, client);
    }
  }

  private note(record: ArchiveRecord): string | undefined {
    const [{ name, uid }, deletedAt] = [record, Date.parse(String(record.deletedAt))];
    const parent = Number.isNaN(deletedAt) ? undefined : spentClaim(record)?.parent;
    if (parent !== undefined)
      this.parents.set(
        parent,
        (this.parents.get(parent) ?? new Map<string, Held>()).set(uid, { name, uid, deletedAt }),
      );
    return parent;
  }

  private newestFirst(parent: string): Held[] {
    return [...(this.parents.get(parent)?.values() ?? [])].reverse().sort((a, b) => b.deletedAt - a.deletedAt);
  }

  /** Each is forgotten first, so that two deletions at once do not pick the same. A sweep finds one that then stays. */
  private async remove(parent: string, records: readonly Held[], client?: KubeClient): Promise<void> {
    const held = this.parents.get(parent);
    for (const record of records) if (held?.delete(record.uid)) await this.records.remove(record, client);
    if (held?.size === 0 && this.parents.get(parent) === held) this.parents.delete(parent);
  }
}
