/** The cdk8s app that writes `dist/`. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'cdk8s';
import { Command } from 'commander';
import { Failure } from '../src/support/errors.js';
import { withInstallFlags } from './flags.js';
import { addInstallation } from './installation.js';
import type { InstallProps } from './options.js';
import { SystemdUnit } from './systemd.js';

const command = withInstallFlags(new Command()).parse();
try {
  const props = command.opts<InstallProps>();
  const app = new App();
  addInstallation(app, props);
  const unit = new SystemdUnit(app, 'unit', props);
  app.synth();
  writeFileSync(join(app.outdir, unit.fileName), unit.text);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  command.error(`error: ${error.message}`, { exitCode: error.exitCode });
}
