import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { pause } from '../util/async.js';
import { CliError, messageOf, orUndefined } from '../util/errors.js';

const POLL_MS = 50;
const QUOTED_LINES = 12;
const QUOTED_LINE_LENGTH = 400;

export interface Command {
  name: string;
  path: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** Another process took the port between its being chosen and being bound. */
export class PortTaken extends CliError {}

/** A child process that logs to a file. It has its own process group, which the terminal's Ctrl-C does not reach. */
export class Program {
  /** Resolves, never rejects, once the process is gone. */
  readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private outcome?: string;

  constructor(
    private readonly command: Command,
    directory: string,
    private readonly logFile: string,
  ) {
    const log = openSync(logFile, 'w');
    const { path, args, env } = command;
    try {
      this.child = spawn(path, args, { cwd: directory, env, detached: true, stdio: ['ignore', log, log] });
    } finally {
      closeSync(log);
    }
    this.ended = once(this.child, 'exit').then(
      ([code, signal]) => void (this.outcome = signal ? `was ended by ${signal}` : `exited with code ${code}`),
      (error) => void (this.outcome = `could not be run (${messageOf(error)})`),
    );
  }

  /** The process id, for as long as the process runs. */
  get pid(): number | undefined {
    return this.outcome ? undefined : this.child.pid;
  }

  async kill(): Promise<void> {
    // It may just have exited by itself.
    orUndefined(() => this.pid && process.kill(-this.pid, 'SIGKILL'));
    await this.ended;
  }

  async waitForSuccess(nextStep: string): Promise<void> {
    await this.ended;
    if (this.child.exitCode !== 0) throw new CliError(this.explain(this.outcome ?? 'failed', nextStep));
  }

  /** Polls until `check` stops throwing. */
  async waitUntilReady(check: () => Promise<unknown>, timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    while (!this.outcome) {
      try {
        await check();
        return;
      } catch (error) {
        if (performance.now() > deadline) {
          const cause = `was not ready after ${timeoutMs / 1000} s (${messageOf(error)})`;
          throw new CliError(this.explain(cause, 'Check that the machine has memory and CPU to spare, and try again.'));
        }
      }
      await pause(POLL_MS);
    }
    if (this.readLog().includes('address already in use')) {
      throw new PortTaken(this.explain('found its port taken', 'Try again.'));
    }
    const nextStep = `Fix what the log names, or set KUBEBUILDER_ASSETS to a folder with another ${this.command.name}.`;
    throw new CliError(this.explain(this.outcome, nextStep));
  }

  private explain(cause: string, nextStep: string): string {
    const lines = this.readLog().split('\n').filter(Boolean).slice(-QUOTED_LINES);
    const quote = lines.map((line) => `  ${line.slice(0, QUOTED_LINE_LENGTH)}`);
    const headline = `${this.command.name} ${cause}.${quote.length > 0 ? ' Its log ends:' : ''}`;
    return [headline, ...quote, nextStep].join('\n');
  }

  private readLog(): string {
    // The folder is gone when a stop overtakes a start.
    return orUndefined(() => readFileSync(this.logFile, 'utf8')) ?? '';
  }
}
