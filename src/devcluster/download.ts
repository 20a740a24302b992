import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { posix } from 'node:path';
import { Failure, messageOf } from '../support/errors.js';

const STALL_MS = 60_000;
const PROGRESS_INTERVAL_MS = 5000;

interface Download {
  url: string;
  /** A file with one bare SHA-256, or with lines as `sha256sum` prints them. */
  checksumUrl: string;
  destination: string;
}

/** Saves a file and checks it. After a failure the caller must discard `destination`. */
export async function download(
  { url, checksumUrl, destination }: Download,
  progress: (line: string) => void,
): Promise<void> {
  const name = posix.basename(url);
  progress(`Downloading ${url}`);
  const expected = await publishedChecksum(checksumUrl, name);
  const hash = createHash('sha256');
  const file = await open(destination, 'wx');
  let bytes = 0;
  const timer = setInterval(() => progress(`${name}: ${Math.round(bytes / 1e6)} MB so far`), PROGRESS_INTERVAL_MS);
  try {
    await receive(url, async (chunk) => {
      hash.update(chunk);
      bytes += chunk.length;
      await file.appendFile(chunk);
    });
  } finally {
    clearInterval(timer);
    await file.close();
  }
  const actual = hash.digest('hex');
  if (actual !== expected) {
    throw new Failure(`${url} has the checksum ${actual}, not the published ${expected}. Try again.`);
  }
}

async function publishedChecksum(url: string, name: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  await receive(url, (chunk) => void chunks.push(chunk));
  for (const line of Buffer.concat(chunks).toString().split('\n')) {
    const [, checksum, file = name] = /^([0-9a-f]{64})(?:\s+\*?(\S+))?$/.exec(line.trim()) ?? [];
    if (checksum && file === name) return checksum;
  }
  throw new Failure(`${url} has no checksum for ${name}. Try again.`);
}

async function receive(url: string, consume: (chunk: Uint8Array) => void | Promise<void>): Promise<void> {
  const abort = new AbortController();
  const stall = setTimeout(() => abort.abort(new Error(`no data for ${STALL_MS / 1000} s`)), STALL_MS);
  try {
    const response = await fetch(url, { signal: abort.signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`HTTP ${response.status}`);
    }
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      stall.refresh();
      await consume(chunk);
    }
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason in `cause`.
    const reason = messageOf((error as Error).cause ?? error);
    throw new Failure(`Cannot download ${url} (${reason}). Check the version and the network.`);
  } finally {
    clearTimeout(stall);
  }
}
