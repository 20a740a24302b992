/** Turns the values of `-f` into bytes. */
import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, Exit, CliError, messageOf } from '../util/errors.js';
import { io } from '../util/io.js';
import type { InputError } from './errors.js';
import { MAX_MEBIBYTES } from './limits.js';

const STDIN = '-';
const MANIFEST = /\.(ya?ml|json)$/i;
const CAUSES: Record<string, string> = {
  ENOENT: 'does not exist. Check the path',
  EACCES: 'may not be read. Check its permissions',
};

export interface Source {
  file: string;
  bytes: Uint8Array;
}

export interface Files {
  sources: Source[];
  errors: InputError[];
  /** Subfolders that were not entered. */
  skippedFolders: string[];
}

export async function readFiles(paths: readonly string[], recursive = false): Promise<Files> {
  if (paths.filter((path) => path === STDIN).length > 1)
    throw new CliError('standard input can be read only once. Pass "-f -" once', Exit.usage);
  const files: Files = { sources: [], errors: [], skippedFolders: [] };
  const entered = new Set<string>();
  let room = MAX_MEBIBYTES * 2 ** 20;

  // Counted as it comes, because a pipe has no size.
  const take = async (file: string, stream: AsyncIterable<Buffer>): Promise<void> => {
    const chunks: Buffer[] = [];
    for await (const chunk of stream) {
      room -= chunk.length;
      if (room < 0) throw new CliError(`${file}: the input is over ${MAX_MEBIBYTES} MiB. Pass it in parts`, Exit.usage);
      chunks.push(chunk);
    }
    files.sources.push({ file, bytes: Buffer.concat(chunks) });
  };

  const enter = async (folder: string): Promise<void> => {
    // A link may lead back up.
    const real = await realpath(folder);
    if (entered.has(real)) return;
    entered.add(real);
    for (const name of (await readdir(folder)).sort()) {
      // Hidden entries are not manifests: .git, an editor's lock, the resource forks of macOS.
      if (name.startsWith('.')) continue;
      const path = join(folder, name);
      const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
      if (isFolder && !recursive) files.skippedFolders.push(path);
      else if (isFolder || MANIFEST.test(name)) await visit(path);
    }
  };

  const visit = async (path: string): Promise<void> => {
    try {
      if (path === STDIN) await take('<stdin>', io().stdin);
      else if (/^https?:\/\//.test(path))
        files.errors.push({ file: path, message: 'is a URL. Download it, and pass the file or pipe it to "-f -"' });
      else if ((await stat(path)).isDirectory()) await enter(path);
      else await take(path, createReadStream(path));
    } catch (error) {
      if (error instanceof CliError) throw error;
      files.errors.push({ file: path, message: CAUSES[codeOf(error) ?? ''] ?? `cannot be read: ${messageOf(error)}` });
    }
  };

  for (const path of paths) await visit(path);
  return files;
}
