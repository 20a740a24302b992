/** Runs `teamspace`, and keeps what it prints. */
import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { eventually } from './wait.js';

export const BUNDLE = resolve('build/teamspace.cjs');

/** No kubeconfig can be found in here, so a command reaches only the cluster that a test names. */
const ISOLATED = { PATH: process.env.PATH, HOME: join(tmpdir(), 'teamspace-no-such-home') };

export interface RunOptions {
  input?: string | Buffer;
  env?: Record<string, string | undefined>;
}

export abstract class Command {
  stdout = '';
  stderr = '';
  exited: Promise<number | null>;

  abstract stop(signal?: NodeJS.Signals): Promise<number | null>;

  async result() {
    const code = await this.exited;
    return { code, stdout: this.stdout, stderr: this.stderr };
  }

  /** The whole lines of the structured log. */
  get log() {
    return this.stderr
      .split('\n')
      .slice(0, -1)
      .filter((line) => line.startsWith('{'))
      .map((line) => JSON.parse(line));
  }

  /** Waits for a line of the log whose message matches. */
  logged(pattern: RegExp, timeoutMs?: number) {
    return eventually(() => {
      const line = this.log.find(({ msg }) => pattern.test(msg));
      if (!line) throw new Error(`nothing like ${pattern} was logged:\n${this.stderr.slice(-3000)}`);
      return line;
    }, timeoutMs);
  }

  /** Needs `--listen`. */
  async probe(path: string) {
    const { port } = await this.logged(/^starting$/);
    const response = await fetch(`http://127.0.0.1:${port}${path}`);
    return { status: response.status, text: await response.text() };
  }
}

/** The built command as a process of its own, as users run it. */
export class Running extends Command {
  readonly child: ChildProcess;

  constructor(args: string[], { input, env }: RunOptions = {}) {
    super();
    this.child = spawn(process.execPath, [BUNDLE, ...args], { env: { ...ISOLATED, ...env } });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.child.stdin.on('error', () => undefined).end(input);
    this.exited = once(this.child, 'close').then(([code]) => code);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.child.kill(signal);
    return this.exited;
  }
}

/** The same command within this process, which takes a fraction of the time. It can be stopped, but not killed. */
export class InProcess extends Command {
  private readonly signals = new EventEmitter();

  constructor(args: string[], input: string | Buffer = '') {
    super();
    const into = (stream: 'stdout' | 'stderr') =>
      new Writable({ decodeStrings: false, write: (text, _, done) => ((this[stream] += text), done()) });
    const io = Object.assign(this.signals, {
      stdin: Readable.from([Buffer.from(input)], { objectMode: false }),
      stdout: into('stdout'),
      stderr: into('stderr'),
      env: ISOLATED,
      exitCode: 0,
    });
    this.exited = host.run(args, io).then(() => io.exitCode);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM') {
    if (signal === 'SIGKILL') throw new Error('Only a process can be killed. Use spawnWorker, launch or Running.');
    this.signals.emit(signal);
    this.signals.removeAllListeners();
    return this.exited;
  }
}

/** Runs a command to its end. With `env` that takes a process, as commander reads the process's variables. */
export function teamspace(args: string[], options: RunOptions = {}) {
  return (options.env ? new Running(args, options) : new InProcess(args, options.input)).result();
}

export function scratchDirectory(parent = tmpdir()) {
  return mkdtempSync(join(parent, 'teamspace-test-'));
}
