import type { Command } from 'commander';
import { withInstallFlags } from '../../../charts/flags.js';
import { resolveOptions } from '../../../charts/options.js';
import { type InstallProps, OPTION_ROWS } from '../../api/installation.js';
import { examples, outputOption } from '../../cli/flags.js';
import { type InputFlags, usingInput, withInputFlags } from '../../cli/input-flags.js';
import { json, note, print, yaml } from '../../cli/output.js';
import { Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';

interface Flags extends InputFlags, InstallProps {
  output: 'yaml' | 'json';
}

export function addRender(program: Command): void {
  const command = withInputFlags(program.command('render'))
    .description(
      'Check TeamSpaces, classes, claims, grants, requests and WebApps with no cluster, and print the objects that they get',
    )
    .addOption(outputOption('yaml', 'json'))
    .addHelpText('after', '\nExit codes: 0 good, 1 a team, a claim or an app would stall, 2 bad usage or input.')
    .addHelpText(
      'after',
      examples(
        'teamspace render -f payments.yaml -f classes/',
        'teamspace render -R -f teams/ --max-pods 200 > /dev/null',
        'kubectl get teamspaces,teamspaceclasses -o yaml | teamspace render -f - -o json',
      ),
    )
    .action(({ output, ...input }: Flags) => {
      const options = resolveOptions(input);
      return usingInput(input, async (loaded, progress) => {
        const [{ accept }, { Renderer }] = await Promise.all([import('../../input/input.js'), import('./render.js')]);
        const { objects, stalls, notes } = await new Renderer(accept(loaded, options), options, progress).render();
        // Set first, as a closed pipe ends the process.
        if (stalls.length > 0) io().exitCode = Exit.wrong;
        for (const text of notes) note(`note: ${text}`);
        for (const text of stalls) note(text);
        if (output === 'json') return print(json({ apiVersion: 'v1', kind: 'List', items: objects }));
        if (objects.length > 0) print(objects.map((object) => yaml(object)).join('---\n'));
      });
    });
  const rows = OPTION_ROWS.filter(([, row]) => row.render);
  withInstallFlags(command, rows);
}
