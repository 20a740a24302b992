import { createHash } from 'node:crypto';
import type { KubeClient } from '../kube/client.js';
import { explain } from '../kube/errors.js';
import { pause } from '../support/async.js';
import { messageOf } from '../support/errors.js';
import { sameJson } from '../support/json.js';
import type { Logger } from '../support/log.js';
import { type Amendment, type ArchiveRecord, parseRecord } from './record.js';

const PRUNE_INTERVAL_MS = 6 * 3_600_000;

/** Where records are kept. The client is the caller's, so that its deadline and its leadership bound the writes. */
export interface Archive {
  readonly location: string;
  /** Makes the place, and throws if it cannot be written. */
  prepare(client: KubeClient): Promise<void>;
  /** The record is durable once this resolves. There is one for each UID, however often it is stored. */
  store(record: ArchiveRecord, client: KubeClient): Promise<void>;
  /** A record that is missing or corrupt stays so. */
  amend(amendment: Amendment, client: KubeClient): Promise<void>;
  /** Removes the records of claims that are too old or too many. Storing one keeps to the number by itself. */
  prune(client: KubeClient): Promise<void>;
  /** Throws if the archive cannot be read. A single record that cannot be read is named, and the rest are given. */
  read(client: KubeClient): Promise<Contents>;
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
  try {
    await archive.prepare(client);
  } catch (error) {
    if (!stop?.aborted) log.error({}, `deletions will wait until records can be stored: ${explain(error)}`);
  }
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
export function recordIn(text: string): ArchiveRecord | undefined {
  try {
    return parseRecord(text);
  } catch {
    return undefined;
  }
}

/** The text if it is fit to be part of a file's or an object's name, or else a digest that stands for it. */
export function namePart(text: string): string {
  return /^[a-z0-9]([-a-z0-9]{0,98}[a-z0-9])?$/.test(text) ? text : digest(text);
}

export function digest(text: string | Buffer): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
