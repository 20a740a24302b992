/** The `teamspace` command as a process of its own. */
import { basename } from 'node:path';
import { note } from './cli/output.js';
import { COMPLETE } from './commands/completion/command.js';
import { createProgram, runProgram } from './commands/program.js';
import { collectSooner, keepHeapSmall } from './manager/heap.js';
import { codeOf, Exit, messageOf } from './util/errors.js';

process.stdout.on('error', (error) => {
  // `teamspace list | head` closes the pipe early, which is no error.
  if (codeOf(error) === 'EPIPE') process.exit(process.exitCode);
  note(`error: cannot write the output: ${messageOf(error)}. Make room, or send it elsewhere`);
  process.exit(Exit.unknown);
});
// With nowhere to say so, the work and its exit code go on.
process.stderr.on('error', () => undefined);

const calledAs = basename(process.argv[1] ?? '');
const program = createProgram(calledAs.startsWith('kubectl-') ? 'kubectl teamspace' : undefined);
for (const [name, tune] of Object.entries({ run: keepHeapSmall, plan: collectSooner, violations: collectSooner }))
  program.commands.find((command) => command.name() === name)?.hook('preAction', tune);
void runProgram(program, [...(calledAs.startsWith('kubectl_complete-') ? [COMPLETE] : []), ...process.argv.slice(2)]);
