import { App } from 'cdk8s';
import type { Command } from 'commander';
import { withInstallFlags } from '../../../charts/flags.js';
import { SystemdUnit } from '../../../charts/systemd.js';
import type { InstallProps } from '../../api/installation.js';
import { examples } from '../../cli/flags.js';
import { print } from '../../cli/output.js';

export function addManifests(program: Command): void {
  withInstallFlags(program.command('manifests'))
    .description('Print what installs TeamSpace, for Git or another tool. See also install')
    .option('--systemd', 'print the systemd unit instead')
    .addHelpText(
      'after',
      examples(
        'teamspace manifests --image example.com/teamspace:0.1.0 | kubectl apply -f -',
        'teamspace manifests --systemd',
      ),
    )
    .action(async ({ systemd, ...props }: InstallProps & { systemd?: boolean }) => {
      const app = new App();
      if (systemd) return print(new SystemdUnit(app, 'unit', props).text);
      // Loaded late, like every use of cdk8s-plus, which the worker would otherwise carry in memory.
      (await import('../../../charts/installation.js')).addInstallation(app, props);
      print(app.synthYaml());
    });
}
