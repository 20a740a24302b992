/** The flags that name amounts of quota. */
import { type Command, InvalidArgumentError } from 'commander';
import { nonEmpty } from '../util/json.js';

export interface AmountFlags {
  pods?: string;
  cpu?: string;
  memory?: string;
  quota?: Record<string, string>;
}

/** `help` says what a flag does to its key. */
export function withAmountFlags(command: Command, help: (key: string) => string): Command {
  return command
    .option('--pods <number>', help('pods'))
    .option('--cpu <quantity>', help('requests.cpu'))
    .option('--memory <quantity>', help('requests.memory'))
    .option('--quota <key=value>', `${help('any quota key')}. It may be repeated`, addAmount);
}

export function quotaFrom({ pods, cpu, memory, quota }: AmountFlags): Record<string, string> | undefined {
  const named = Object.entries({ pods, 'requests.cpu': cpu, 'requests.memory': memory });
  return nonEmpty({
    ...quota,
    ...Object.fromEntries(named.filter(([, amount]) => amount !== undefined)),
  }) as AmountFlags['quota'];
}

function addAmount(text: string, earlier?: Record<string, string>): Record<string, string> {
  const [, key, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!key || !value) throw new InvalidArgumentError('Write it as KEY=VALUE, such as limits.memory=64Gi.');
  return { ...earlier, [key]: value };
}
