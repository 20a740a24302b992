import { Command, Option } from 'commander';
import { withInstallFlags } from '../../../charts/flags.js';
import { type InstallProps, resolveOptions } from '../../../charts/options.js';
import { examples } from '../../cli/flags.js';
import { type InputFlags, usingInput, withInputFlags } from '../../cli/input-flags.js';
import { json, note, print, yaml } from '../../cli/output.js';
import { Exit } from '../../support/errors.js';

/** The flags of `manifests` that decide what a team may declare. */
const SCHEMA_FLAGS = ['--namespace', '--max-pods', '--roles', '--object-kinds', '--copy-secrets', '--no-copy-secrets'];

interface Flags extends InputFlags, InstallProps {
  output: 'yaml' | 'json';
}

export function addRender(program: Command): void {
  const command = withInputFlags(program.command('render'))
    .description(
      'Check TeamSpaces, classes, claims, grants and WebApps with no cluster, and print the objects that they get',
    )
    .addOption(new Option('-o, --output <format>', 'the format').choices(['yaml', 'json']).default('yaml'))
    .addHelpText('after', '\nExit codes: 0 good, 1 a team, a claim or an app would stall, 2 bad usage or input.')
    .addHelpText(
      'after',
      examples(
        'teamspace render -f payments.yaml -f classes/',
        'teamspace render -R -f teams/ --max-pods 200 > /dev/null',
        'kubectl get teamspaces,teamspaceclasses -o yaml | teamspace render -f - -o json',
      ),
    )
    .action(({ output, namespace, maxPods, roles, objectKinds, copySecrets, ...input }: Flags) => {
      const options = resolveOptions({ namespace, maxPods, roles, objectKinds, copySecrets });
      return usingInput(input, async (loaded, progress) => {
        const [{ accept }, { render }] = await Promise.all([import('../../input/input.js'), import('./render.js')]);
        const { objects, stalls, notes } = await render(accept(loaded, options), options, Date.now(), progress);
        // Set first, as a closed pipe ends the process.
        if (stalls.length > 0) process.exitCode = Exit.wrong;
        for (const text of notes) note(`note: ${text}`);
        for (const text of stalls) note(text);
        if (output === 'json') return print(json({ apiVersion: 'v1', kind: 'List', items: objects }));
        if (objects.length > 0) print(objects.map((object) => yaml(object)).join('---\n'));
      });
    });
  for (const option of withInstallFlags(new Command()).options)
    if (SCHEMA_FLAGS.includes(option.long ?? '')) command.addOption(option);
}
