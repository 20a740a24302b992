/** The tree of commands, and how a failure becomes an exit code. */
import { format } from 'node:util';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { note, print } from '../cli/output.js';
import { ApiError, explain, TransportError } from '../kube/errors.js';
import { CliError, Exit, type ExitCode } from '../util/errors.js';
import { io } from '../util/io.js';
import { addAccess } from './access/command.js';
import { addArchive } from './archive/command.js';
import { addClaim } from './claim/command.js';
import { addCompletion, COMPLETE, complete } from './completion/command.js';
import { addDescribe } from './describe/command.js';
import { addDev } from './dev/command.js';
import { addDoctor } from './doctor/command.js';
import { addGrant } from './grant/command.js';
import { addImport } from './import/command.js';
import { addInstall } from './install/command.js';
import { addList } from './list/command.js';
import { addUsage } from './list/usage-command.js';
import { addManifests } from './manifests/command.js';
import { addMine } from './mine/command.js';
import { addPlan } from './plan/command.js';
import { addReconcile } from './reconcile/command.js';
import { addRender } from './render/command.js';
import { addAnswers } from './request/answer.js';
import { addRequest, addWake } from './request/ask.js';
import { addRevoke } from './revoke/command.js';
import { addRun } from './run/command.js';
import { addUninstall } from './uninstall/command.js';
import { addVerify } from './verify/command.js';
import { addViolations } from './violations/command.js';
import { addWhy } from './why/command.js';

const COMMANDS = [
  addRun,
  addReconcile,
  addDev,
  addInstall,
  addManifests,
  addMine,
  addWhy,
  addClaim,
  addRequest,
  addWake,
  addList,
  addUsage,
  addDescribe,
  addRender,
  addPlan,
  addVerify,
  addViolations,
  addDoctor,
  addGrant,
  addAnswers,
  addAccess,
  addRevoke,
  addImport,
  addArchive,
  addUninstall,
  addCompletion,
];

export function createProgram(name = 'teamspace'): Command {
  const program = new Command(name)
    .description('Gives each team a namespace with a quota, and keeps both as declared.')
    .version(manifest.version)
    .addHelpText(
      'after',
      '\nExit codes: 0 good, 1 something is wrong or differs, 2 bad usage or input, 3 could not find out.',
    )
    .showHelpAfterError('Add --help to see how the command is used.')
    .configureOutput({ writeOut: (text) => io().stdout.write(text), writeErr: (text) => io().stderr.write(text) })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  return program;
}

/** It never rejects: a failure is printed, and sets the exit code. */
export async function runProgram(program: Command, args: string[]): Promise<void> {
  // Ahead of the parser, which would act on a flag among the words.
  if (args[0] === COMPLETE) return print(complete(program, args.slice(1)).join('\n'));
  await program.parseAsync(args, { from: 'user' }).catch((error: unknown) => (io().exitCode = exitCodeFor(error)));
}

function exitCodeFor(error: unknown): ExitCode {
  if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.good : Exit.usage;
  if (error instanceof CliError || error instanceof ApiError || error instanceof TransportError)
    note(`error: ${explain(error)}`);
  else io().stderr.write(`${format('teamspace failed unexpectedly, which is a bug:', error)}\n`);
  return error instanceof CliError ? error.exitCode : Exit.unknown;
}
