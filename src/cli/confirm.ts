import { createInterface } from 'node:readline/promises';
import { Exit, CliError } from '../util/errors.js';
import { io } from '../util/io.js';

/** Asks on standard error, and throws unless the answer is yes. Call it before anything is changed. */
export async function confirm(): Promise<void> {
  const lines = createInterface({ input: io().stdin });
  io().stderr.write('Go on? [y/N] ');
  const answer = (await lines[Symbol.asyncIterator]().next()) as IteratorResult<string, undefined>;
  lines.close();
  if (answer.done)
    throw new CliError('there was no answer, so nothing was changed. Pass --yes to go on without asking', Exit.usage);
  if (!/^y(es)?$/i.test(answer.value.trim())) throw new CliError('cancelled, and nothing was changed');
}
