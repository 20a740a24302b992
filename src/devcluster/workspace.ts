import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { CliError, messageOf } from '../util/errors.js';
import { type Command, Program } from './program.js';

// Each input line lists the process groups alive. The input ends when this process does, even by SIGKILL.
// A dying program may still write a file, hence the second removal.
const JANITOR_SCRIPT = `
trap '' INT TERM HUP
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }
`;

/** A private temporary folder and the programs that run in it. Neither outlives this process, however it ends. */
export class Workspace {
  readonly directory: string;
  private readonly programs = new Set<Program>();
  private readonly janitor: ChildProcessByStdio<Writable, null, null>;
  private readonly janitorEnded: Promise<unknown>;
  private disposal?: Promise<void>;

  /** The folder's path is `prefix` and a random suffix. `variable` is the one that would move it elsewhere. */
  constructor(prefix: string, variable: string) {
    try {
      mkdirSync(dirname(prefix), { recursive: true });
      this.directory = mkdtempSync(resolve(prefix));
    } catch (error) {
      throw new CliError(
        `Cannot create a folder in ${dirname(prefix)} (${messageOf(error)}). Set ${variable} to a writable folder.`,
      );
    }
    this.janitor = spawn('/bin/sh', ['-c', JANITOR_SCRIPT, 'teamspace-janitor', this.directory], {
      detached: true,
      env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.janitorEnded = new Promise((resolve) => this.janitor.on('exit', resolve).on('error', resolve));
    // An orderly disposal does not depend on the janitor, so its loss is no reason to crash.
    this.janitor.stdin.on('error', () => undefined);
  }

  run(command: Command): Program {
    if (this.disposal) throw new CliError(`Cannot start ${command.name} after a stop. Start a new control plane.`);
    const program = new Program(command, this.directory, join(this.directory, `${command.name}.log`));
    this.programs.add(program);
    this.informJanitor();
    // The system reuses process ids, so the janitor must forget an ended one.
    void program.ended.then(() => {
      this.programs.delete(program);
      this.informJanitor();
    });
    return program;
  }

  dispose(): Promise<void> {
    return (this.disposal ??= this.killAndRemove());
  }

  private async killAndRemove(): Promise<void> {
    await Promise.all([...this.programs].map((program) => program.kill()));
    this.janitor.stdin.end();
    await this.janitorEnded;
    await rm(this.directory, { recursive: true, force: true });
  }

  private informJanitor(): void {
    this.janitor.stdin.write(`${[...this.programs].flatMap((program) => program.pid ?? []).join(' ')}\n`);
  }
}
