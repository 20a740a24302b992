/** What the commands that take `-f` share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Loaded, Progress } from '../input/input.js';
import { note } from './output.js';

const PROGRESS_EVERY_MS = 2000;

export interface InputFlags {
  filename: string[];
  recursive?: boolean;
}

export function withInputFlags(command: Command): Command {
  const files = new Option('-f, --filename <path>', 'a YAML or JSON file, a folder, or - for stdin; may be repeated')
    .argParser((path, earlier: string[] = []) => {
      if (path === '') throw new InvalidArgumentError('Name a file or a folder, or - for standard input.');
      return [...earlier, path];
    })
    .makeOptionMandatory();
  return command.addOption(files).option('-R, --recursive', 'read subfolders too');
}

/** Loads the input and runs the work on it. Quick work is silent, and long work says every so often where it is. */
export async function usingInput(
  { filename, recursive }: InputFlags,
  work: (loaded: Loaded, progress: Progress) => Promise<void>,
): Promise<void> {
  const [{ readFiles }, { load }] = await Promise.all([import('../input/files.js'), import('../input/input.js')]);
  const files = await readFiles(filename, recursive);
  let [latest, saidAt] = ['', performance.now()];
  const progress: Progress = (step) => {
    latest = step;
    if (!step || performance.now() - saidAt < PROGRESS_EVERY_MS) return;
    saidAt = performance.now();
    note(`${step}...`);
  };
  // Computing reports by itself, as no timer fires meanwhile. The timer covers waiting for the cluster.
  const timer = setInterval(() => progress(latest), PROGRESS_EVERY_MS);
  try {
    const loaded = load(files, progress);
    for (const text of loaded.notes) note(`note: ${text}`);
    await work(loaded, progress);
  } finally {
    clearInterval(timer);
  }
}
