/** Builds the command as one file that needs only Node, and the library that cdk8s apps import. */
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { withoutUnusedClients } from './without-unused-clients.js';

const COMMAND = 'build/teamspace.cjs';

const common: BuildOptions = { bundle: true, platform: 'node', target: 'node20', format: 'cjs', logLevel: 'warning' };

const { outputFiles } = await build({
  ...common,
  entryPoints: ['src/main.ts'],
  banner: { js: '#!/usr/bin/env node' },
  plugins: [withoutUnusedClients],
  // Node holds the source text in memory. Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  write: false,
});
// esbuild leaves regular expressions unescaped, and one such character doubles the size of the text in memory.
const ascii = (outputFiles[0]?.text ?? '').replace(
  /[\u0080-\uffff]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
);
mkdirSync('build/types', { recursive: true });
// Renamed into place, so that a command which starts meanwhile never reads half a file.
writeFileSync(`${COMMAND}.new`, ascii, { mode: 0o755 });
renameSync(`${COMMAND}.new`, COMMAND);

const external = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
await build({ ...common, entryPoints: ['charts/index.ts'], outfile: 'build/index.cjs', external });
// The library is CommonJS, which both kinds of module can import, and its declarations have to say so.
writeFileSync('build/types/package.json', '{ "type": "commonjs" }\n');
