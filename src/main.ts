/** The `teamspace` command. */
import { basename } from 'node:path';
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { note } from './cli/output.js';
import { addArchive } from './commands/archive/command.js';
import { addDescribe } from './commands/describe/command.js';
import { addDev } from './commands/dev/command.js';
import { addDoctor } from './commands/doctor/command.js';
import { addGrant } from './commands/grant/command.js';
import { addImport } from './commands/import/command.js';
import { addInstall } from './commands/install/command.js';
import { addList } from './commands/list/command.js';
import { addManifests } from './commands/manifests/command.js';
import { addPlan } from './commands/plan/command.js';
import { addReconcile } from './commands/reconcile/command.js';
import { addRender } from './commands/render/command.js';
import { addRun } from './commands/run/command.js';
import { addUninstall } from './commands/uninstall/command.js';
import { addVerify } from './commands/verify/command.js';
import { ApiError, explain, TransportError } from './kube/errors.js';
import { codeOf, Exit, type ExitCode, Failure, messageOf } from './support/errors.js';

const COMMANDS = [
  addRun,
  addReconcile,
  addDev,
  addInstall,
  addManifests,
  addList,
  addDescribe,
  addRender,
  addPlan,
  addVerify,
  addDoctor,
  addGrant,
  addImport,
  addArchive,
  addUninstall,
];

function exitCodeFor(error: unknown): ExitCode {
  if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.good : Exit.usage;
  if (error instanceof Failure || error instanceof ApiError || error instanceof TransportError)
    note(`error: ${explain(error)}`);
  else console.error('teamspace failed unexpectedly, which is a bug:', error);
  return error instanceof Failure ? error.exitCode : Exit.unknown;
}

process.stdout.on('error', (error) => {
  // `teamspace list | head` closes the pipe early, which is no error.
  if (codeOf(error) === 'EPIPE') process.exit(process.exitCode);
  note(`error: cannot write the output: ${messageOf(error)}. Make room, or send it elsewhere`);
  process.exit(Exit.unknown);
});
// With nowhere to say so, the work and its exit code go on.
process.stderr.on('error', () => undefined);

const program = new Command(basename(process.argv[1] ?? '').startsWith('kubectl-') ? 'kubectl teamspace' : 'teamspace')
  .description('Gives each team a namespace with a quota, and keeps both as declared.')
  .version(manifest.version)
  .addHelpText(
    'after',
    '\nExit codes: 0 good, 1 something is wrong or differs, 2 bad usage or input, 3 could not find out.',
  )
  .showHelpAfterError('Add --help to see how the command is used.')
  .exitOverride();
for (const add of COMMANDS) add(program);
program.parseAsync().catch((error: unknown) => (process.exitCode = exitCodeFor(error)));
