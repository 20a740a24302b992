/** `<name>.json` is the latest record of a name. Those of earlier UIDs move to `earlier/<name>.<uid>.json`. */
import { randomUUID } from 'node:crypto';
import { access, constants, mkdir, open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { KubeClient } from '../kube/client.js';
import { CliError, codeOf, Exit, messageOf } from '../util/errors.js';
import { amended, Archive, collect, type Contents, digest, namePart, recordIn } from './archive.js';
import { type Amendment, type ArchiveRecord, formatRecord, type RecordRef, spentClaim } from './record.js';

const EARLIER = 'earlier';

export class FolderArchive extends Archive {
  readonly location: string;
  /** By team, the last write that was begun. Each reads the file that it replaces, so they take turns. */
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(directory: string) {
    super();
    this.location = resolve(directory);
  }

  prepare(): Promise<void> {
    return this.writing(async () => {
      await makeDirectory(this.location);
      await access(this.location, constants.W_OK);
    });
  }

  async store(record: ArchiveRecord, client: KubeClient): Promise<void> {
    await this.inTurn(record.name, async () => {
      const name = namePart(record.name);
      const latest = join(this.location, `${name}.json`);
      const existing = await readFile(latest).catch(ifMissing(undefined));
      const uid = existing && recordIn(existing.toString())?.uid;
      if (existing && uid !== record.uid) {
        // Copied before it is replaced, so that a crash in between loses nothing. A file that is no record is kept too.
        const earlier = `${name}.${uid ? namePart(uid) : digest(existing)}.json`;
        await writeDurably(join(this.location, EARLIER, earlier), existing);
      }
      // A leader that was paused must not put an old record over its successor's.
      client.assertMayWrite();
      await writeDurably(latest, formatRecord(record));
    });
    await this.trimAfter(record, client);
  }

  async amend(amendment: Amendment, client: KubeClient): Promise<void> {
    let written: ArchiveRecord | undefined;
    await this.inTurn(amendment.name, async () => {
      for (const path of this.pathsOf(amendment)) {
        const record = amended(await textOf(path), amendment);
        client.assertMayWrite();
        if (record) await writeDurably(path, formatRecord((written = record)));
      }
    });
    if (written) await this.trimAfter(written, client);
  }

  async read(): Promise<Contents> {
    const open = (paths: string[]): Promise<Contents> =>
      collect(paths.sort().map((source) => ({ source, text: () => readFile(source, 'utf8') })));
    try {
      const latest = await open(await filesIn(this.location));
      const earlier = await open(await filesIn(join(this.location, EARLIER)).catch(ifMissing([])));
      const uids = new Set(latest.records.map(({ uid }) => uid));
      const older = earlier.records.filter(({ uid }) => !uids.has(uid));
      older.sort((a, b) => String(a.deletedAt ?? '').localeCompare(String(b.deletedAt ?? '')));
      return { records: [...older, ...latest.records], corrupt: [...latest.corrupt, ...earlier.corrupt] };
    } catch (error) {
      const message = `cannot read the archive: ${messageOf(error)}. Give --archive-dir the worker's folder`;
      throw new CliError(message, Exit.unknown);
    }
  }

  protected async scan(visit: (record: ArchiveRecord) => void): Promise<void> {
    for (const directory of [join(this.location, EARLIER), this.location])
      for (const path of await filesIn(directory).catch(ifMissing([]))) {
        const record = recordIn(await textOf(path).catch(() => ''));
        if (record) visit(record);
      }
  }

  protected remove(ref: RecordRef, client: KubeClient): Promise<void> {
    return this.inTurn(ref.name, async () => {
      for (const path of this.pathsOf(ref)) {
        const record = recordIn(await textOf(path));
        client.assertMayWrite();
        if (record?.uid === ref.uid && spentClaim(record)) await rm(path, { force: true });
      }
    });
  }

  /** Where the record of this UID may be. */
  private pathsOf({ name, uid }: RecordRef): string[] {
    const files = [`${namePart(name)}.json`, join(EARLIER, `${namePart(name)}.${namePart(uid)}.json`)];
    return files.map((file) => join(this.location, file));
  }

  private inTurn(name: string, work: () => Promise<void>): Promise<void> {
    const turn = Promise.allSettled([this.turns.get(name)]).then(() => this.writing(work));
    this.turns.set(name, turn);
    return turn.finally(() => this.turns.get(name) === turn && this.turns.delete(name));
  }

  private async writing(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      // Without the path of the temporary file, so that the status does not change with each retry.
      const cause = messageOf(error).split(', ')[0];
      const next = 'Make it writable, or change --archive-dir';
      throw new CliError(`the archive folder ${this.location} cannot be written (${cause}). ${next}`);
    }
  }
}

async function filesIn(directory: string): Promise<string[]> {
  return (await readdir(directory)).filter((file) => file.endsWith('.json')).map((file) => join(directory, file));
}

/** Empty if there is no such file. */
function textOf(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(ifMissing(''));
}

function ifMissing<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    return fallback;
  };
}

/** The file holds either all of the content or what it held before, whenever the machine stops. */
async function writeDurably(path: string, content: string | Buffer): Promise<void> {
  await makeDirectory(dirname(path));
  const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await writeFile(temporary, content, { flag: 'wx', flush: true });
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
  await syncDirectory(dirname(path));
}

/** A new folder is durable only once its parent is synced. */
async function makeDirectory(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true });
  for (let made = path; first !== undefined && made.length >= first.length; made = dirname(made)) {
    await syncDirectory(dirname(made));
  }
}

async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path, 'r');
  await directory.sync().finally(() => directory.close());
}
