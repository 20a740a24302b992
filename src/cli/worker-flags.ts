/** What the commands that do the worker's job, or read its archive, share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Archive } from '../archive/archive.js';
import { ConfigMapArchive } from '../archive/config-maps.js';
import { FolderArchive } from '../archive/folder.js';
import type { Logger } from '../util/log.js';
import { type ClusterFlags, withClusterFlags, workerNamespaceOption } from './flags.js';
import { createLogger, type LogFlags, logLevelOption } from './logger.js';

export type WorkerFlags = ClusterFlags & ArchiveFlags & LogFlags & { namespace: string };

export function withWorkerFlags(command: Command): Command {
  return withClusterFlags(command)
    .addOption(archiveOption())
    .addOption(workerNamespaceOption())
    .addOption(logLevelOption());
}

export function workerOptions(flags: WorkerFlags): { archive: Archive; log: Logger; namespace: string } {
  return { archive: archiveFrom(flags), log: createLogger(flags), namespace: flags.namespace };
}

export interface ArchiveFlags {
  archiveDir?: string;
}

export function archiveOption(): Option {
  const help = 'keep records in this folder (default: as ConfigMaps in teamspace-archive)';
  return new Option('--archive-dir <dir>', help).argParser((text) => {
    if (text === '') throw new InvalidArgumentError('Name a folder, or leave the flag out to use ConfigMaps.');
    return text;
  });
}

export function archiveFrom({ archiveDir }: ArchiveFlags): Archive {
  return archiveDir === undefined ? new ConfigMapArchive() : new FolderArchive(archiveDir);
}
