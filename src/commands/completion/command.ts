/** Shell completion, from the tree of commands. It answers as kubectl expects of a plugin, and contacts no cluster. */
import { Argument, type Command } from 'commander';
import { examples } from '../../cli/flags.js';
import { print } from '../../cli/output.js';

export const COMPLETE = '__complete';

/** The last line of an answer. */
const [FILES, NO_FILES] = [':0', ':4'];

const SCRIPTS: Record<string, string> = {
  bash: `_teamspace() {
  local IFS=$'\\n'
  COMPREPLY=($(teamspace ${COMPLETE} "\${COMP_WORDS[@]:1:COMP_CWORD}" | grep -v '^:'))
}
complete -o default -F _teamspace teamspace`,
  zsh: `_teamspace() {
  local -a found=(\${(f)"$(teamspace ${COMPLETE} "\${(@)words[2,CURRENT]}" | grep -v '^:')"})
  compadd -a found || _files
}
compdef _teamspace teamspace`,
  fish: `complete -c teamspace -a '(teamspace ${COMPLETE} (commandline -opc)[2..] (commandline -ct | string collect -a) | string match -v ":*")'`,
};

export function addCompletion(program: Command): void {
  program
    .command('completion')
    .description('Print the script that completes commands and flags in a shell')
    .addArgument(new Argument('<shell>', 'the shell').choices(Object.keys(SCRIPTS)))
    .addHelpText('after', examples('source <(teamspace completion bash)'))
    .action((shell: string) => print(SCRIPTS[shell] ?? ''));
}

/** The last word is the one that is being typed. */
export function complete(program: Command, words: readonly string[]): string[] {
  const [typed = '', previous = ''] = words.toReversed();
  const command = words
    .slice(0, -1)
    .reduce((parent, word) => parent.commands.find((child) => child.name() === word) ?? parent, program);
  const awaiting = command.options.find(({ required, long, short }) => required && [long, short].includes(previous));
  const flags = command.options.flatMap(({ hidden, long }) => (!hidden && long) || []);
  const names = [
    ...command.commands.map((child) => child.name()),
    ...(command.registeredArguments[0]?.argChoices ?? []),
  ];
  const all = awaiting ? (awaiting.argChoices ?? []) : typed.startsWith('-') ? [...flags, '--help'] : names;
  const takesFile = /<(file|path|dir)>/.test(awaiting?.flags ?? '');
  return [...all.filter((word) => word.startsWith(typed)), takesFile ? FILES : NO_FILES];
}
