/** Renders the docs' lists of flags from the commands' definitions, so that they stay true. */
import { type Argument, Command, Help, type Option } from 'commander';
import { format } from 'prettier';
import { withInstallFlags } from '../charts/flags.js';
import { withClusterFlags } from '../src/cli/flags.js';
import { createProgram } from '../src/commands/program.js';

export const FLAG_PAGES = ['docs/reference/install-options.md', 'docs/reference/commands.md'];

/** What a page has between `<!-- flags: NAME -->` and `<!-- /flags -->` is written here. */
const BLOCK = /^<!-- flags: (.+) -->\n[^]*?^<!-- \/flags -->$/gm;

const code = (text: string): string => `\`${text}\``;

/** The commands that can be run, by the words that name them. */
function leavesOf(parent: Command, words: string[] = []): [string, Command][] {
  return parent.commands.flatMap((command) => {
    const path = [...words, command.name()];
    return command.commands.length > 0 ? leavesOf(command, path) : [[path.join(' '), command]];
  });
}

function lineOf(option: Option): string {
  const text = new Help()
    .optionDescription(option)
    // A switch takes this default from its variable, which is meant for dist/ and must not reach the docs.
    .replace(/ \(default: (true|false)\)$/, '')
    .replaceAll('<', '&lt;')
    .replace(/"([^"\s]+)"/g, '`$1`')
    .replace(/(?<= )(--[a-z-]+|TEAMSPACE_\w+)/g, '`$1`');
  return `- ${code(option.flags)}: ${text}`;
}

/** Returns the pages with their blocks filled in. A command that has no block is an error, so none goes unlisted. */
export function withFlags(pages: string[]): Promise<string[]> {
  const connection = withClusterFlags(new Command()).options.map(lineOf);
  const installation = withInstallFlags(new Command()).options.map(lineOf);
  const groups = new Map([
    ['connection', connection],
    ['installation', installation],
  ]);
  const commands = new Map(leavesOf(createProgram()));
  const unlisted = new Set([...groups.keys(), ...commands.keys()]);

  function linesOf(name: string): string[] {
    const command = commands.get(name);
    if (!command) throw new Error(`The docs list the flags of "${name}", which is no command.`);
    const options = command.options.filter((option) => !option.hidden && !connection.includes(lineOf(option)));
    const shared = options.filter((option) => installation.includes(lineOf(option)));
    const names = shared.map((option) => code(option.long ?? option.flags)).join(', ');
    const link = '[installation options](install-options.md)';
    const usage = ['teamspace', name, ...command.registeredArguments.map(argumentOf)].join(' ');
    return [
      `${code(usage)}: ${command.description()}.\n`,
      ...command.registeredArguments.map((each) => `- ${code(each.name())}: ${new Help().argumentDescription(each)}`),
      ...options.filter((option) => !shared.includes(option)).map(lineOf),
      ...(shared.length === 0
        ? []
        : [shared.length === installation.length ? `- The ${link}` : `- The ${link} ${names}`]),
    ];
  }

  const filled = pages.map((page) =>
    page.replace(BLOCK, (_, name: string) => {
      unlisted.delete(name);
      return `<!-- flags: ${name} -->\n\n${(groups.get(name) ?? linesOf(name)).join('\n')}\n\n<!-- /flags -->`;
    }),
  );
  if (unlisted.size > 0) throw new Error(`Add a block of flags to ${FLAG_PAGES[1]} for: ${[...unlisted].join(', ')}.`);
  return Promise.all(filled.map((page) => format(page, { parser: 'markdown', printWidth: 120, singleQuote: true })));
}

function argumentOf(argument: Argument): string {
  const name = `${argument.name()}${argument.variadic ? '...' : ''}`;
  return argument.required ? `<${name}>` : `[${name}]`;
}
