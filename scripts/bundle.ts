/** Builds the command as one file that needs only Node, and the library that cdk8s apps import. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { build, type BuildOptions, type Plugin } from 'esbuild';

/** `KubeConfig` imports every generated model and client for one method, `makeApiClient`, that is never called here. */
const withoutGeneratedClients: Plugin = {
  name: 'without-generated-clients',
  setup(bundler) {
    bundler.onLoad({ filter: /client-node[\\/]dist[\\/]gen[\\/]index\.js$/ }, () => ({
      contents: 'export let createConfiguration, ServerConfiguration;',
    }));
  },
};

const common: BuildOptions = { bundle: true, platform: 'node', target: 'node20', format: 'cjs', logLevel: 'warning' };

await Promise.all([
  build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'build/teamspace.cjs',
    banner: { js: '#!/usr/bin/env node' },
    plugins: [withoutGeneratedClients],
    // Node holds the source text in memory. Names stay, so that a stack trace can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
  }),
  build({ ...common, entryPoints: ['charts/index.ts'], outfile: 'build/index.cjs', packages: 'external' }),
]);
// The library is CommonJS, which both kinds of module can import, and its declarations have to say so.
mkdirSync('build/types', { recursive: true });
writeFileSync('build/types/package.json', '{ "type": "commonjs" }\n');
