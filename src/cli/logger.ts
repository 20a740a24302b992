import { Option } from 'commander';
import { destination, pino, stdTimeFunctions } from 'pino';
import { io } from '../util/io.js';
import type { Logger } from '../util/log.js';

export interface LogFlags {
  logLevel: string;
}

export function logLevelOption(): Option {
  return new Option('--log-level <level>', 'the least that is logged')
    .choices(['debug', 'info', 'warn', 'error'])
    .default('info');
}

/** One JSON object for each line, on standard error. */
export function createLogger({ logLevel }: LogFlags): Logger {
  const formatters = { level: (level: string) => ({ level }) };
  // A full disk under the log must not stop repairs. What cannot be written is dropped.
  const { fd } = io().stderr;
  const stderr = fd
    ? destination({ dest: fd, sync: true, maxLength: 2 ** 20 }).on('error', () => undefined)
    : io().stderr;
  // The lines of one reconcile take one system call.
  const lines: string[] = [];
  const write = (line: string): void => {
    if (lines.push(line) === 1) queueMicrotask(() => stderr.write(lines.splice(0).join('')));
  };
  return pino({ level: logLevel, base: null, timestamp: stdTimeFunctions.isoTime, formatters }, { write });
}
