/** What a command has of its process. Whoever runs several commands in one process gives each its own. */
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Readable } from 'node:stream';

export interface Io extends Pick<NodeJS.Process, 'env' | 'exitCode' | 'exit'> {
  stdin: Readable & { isTTY?: boolean };
  stdout: NodeJS.WritableStream & { isTTY?: boolean };
  stderr: NodeJS.WritableStream & { fd?: number };
  on(signal: NodeJS.Signals, listener: () => void): unknown;
}

const given = new AsyncLocalStorage<Io>();

export const io = (): Io => given.getStore() ?? process;

export const withIo = <T>(own: Io, work: () => T): T => given.run(own, work);
