/** The cdk8s app that writes `dist/`. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { App, Yaml } from 'cdk8s';
import { Command } from 'commander';
import type { InstallProps } from '../src/api/installation.js';
import { definitionsOf } from '../src/api/kinds.js';
import { VERSIONS } from '../src/api/names.js';
import { CliError } from '../src/util/errors.js';
import { dashboard } from './dashboard.js';
import { withInstallFlags } from './flags.js';
import { helmChart } from './helm/chart.js';
import { addInstallation } from './installation.js';
import { jsonSchema, schemaFileName } from './json-schema.js';
import { resolveOptions } from './options.js';
import { SystemdUnit } from './systemd.js';

const command = withInstallFlags(new Command());
try {
  const options = resolveOptions(command.parse().opts<InstallProps>());
  const app = new App();
  addInstallation(app, options);
  const unit = new SystemdUnit(app, 'unit', options);
  app.synth();
  const write = (path: string, content: string | object): void => {
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
    mkdirSync(dirname(join(app.outdir, path)), { recursive: true });
    writeFileSync(join(app.outdir, path), text);
  };
  write(unit.fileName, unit.text);

  // `kubectl apply -f dist/` reads each .yaml and .json at the top, so the rest has no such ending or goes in a folder.
  write(
    'Kustomization',
    Yaml.stringify({
      apiVersion: 'kustomize.config.k8s.io/v1beta1',
      kind: 'Kustomization',
      // The order of the files, which confines the worker before it has rights.
      sortOptions: { order: 'fifo' },
      resources: app.charts.map(({ node }) => `${node.id}${app.outputFileExtension}`),
    }),
  );
  for (const [path, text] of Object.entries(helmChart(options))) write(`helm/teamspace/${path}`, text);
  for (const definition of definitionsOf(options))
    for (const version of VERSIONS)
      write(`schemas/${schemaFileName(definition, version)}`, jsonSchema(definition, options, version));
  write('grafana/teamspace.json', dashboard());
} catch (error) {
  if (!(error instanceof CliError)) throw error;
  command.error(`error: ${error.message}`, { exitCode: error.exitCode });
}
