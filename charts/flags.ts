import { type Command, Option } from 'commander';
import { type InstallOption, OPTION_ROWS } from '../src/api/installation.js';
import { CliError, Exit } from '../src/util/errors.js';

const ON = ['1', 'true', 'yes', 'on'];
const OFF = ['0', 'false', 'no', 'off'];

/**
 * The flags of `install`, `manifests` and the cdk8s app. Each can also come from a variable, for `cdk8s synth`.
 * Commander is told no default, so what it returns is what was given.
 */
export function withInstallFlags(command: Command, rows = OPTION_ROWS): Command {
  const options = rows.map(([, row]) => row);
  const isSwitch = (row: InstallOption): boolean => typeof row.default === 'boolean';
  const flags = [
    ...options.filter((row) => !isSwitch(row)).map(valued),
    ...options.filter(isSwitch).flatMap(({ flag }) => toggle(...flag)),
  ];
  for (const flag of flags) command.addOption(flag);
  return command;
}

function variableOf(flag: string): string {
  return `TEAMSPACE_${flag.slice(2).replaceAll('-', '_').toUpperCase()}`;
}

function valued(row: InstallOption): Option {
  const [usage, help] = row.flag;
  const option = new Option(usage, `${help} (default: ${String(row.default)})`);
  option.env(variableOf(option.long ?? ''));
  if (typeof row.default === 'string') return option;
  if (typeof row.default === 'number') return option.argParser(Number);
  // Where a list cannot be empty, a blank item is a mistake, which its check names.
  const keeps = (item: string): boolean => item !== '' || 'minItems' in row.value;
  return option.argParser((list) =>
    list
      .split(',')
      .map((item) => item.trim())
      .filter(keeps),
  );
}

/** A switch and its opposite. The variable is read here, since to commander one that exists is on. */
function toggle(flag: string, description: string): Option[] {
  const variable = variableOf(flag);
  const negated = flag.startsWith('--no-');
  const named = new Option(flag, `${description} (env: ${variable})`);
  const opposite = new Option(flag.replace(/^--(no-)?/, negated ? '--' : '--no-'), `the opposite of ${flag} (default)`);
  // Commander gives a --no- flag a default unless the other comes first.
  const [on, off] = negated ? [opposite, named] : [named, opposite];
  const text = process.env[variable]?.trim().toLowerCase();
  if (!text) return [on, off];
  if ([...ON, ...OFF].includes(text)) return [on.default(ON.includes(text) !== negated), off];
  // Only a command that has the flag is to fail.
  const refuse = (): never => {
    const values = `${ON.join(', ')} for ${flag}, or ${OFF.join(', ')} for ${opposite.long}`;
    throw new CliError(`${variable} is ${JSON.stringify(process.env[variable])}. Set it to ${values}`, Exit.usage);
  };
  return [on.env(variable).argParser(refuse), off];
}
