/** Bundles what every test file would otherwise load as a thousand small modules. */
import { mkdtempSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { withoutUnusedClients } from '../../../scripts/without-unused-clients.ts';

export default async function setUp() {
  const outdir = mkdtempSync(join(tmpdir(), 'teamspace-jest-'));
  process.once('exit', () => rmSync(outdir, { recursive: true, force: true }));
  const common = { bundle: true, platform: 'node', plugins: [withoutUnusedClients] };
  const host = { ...common, entryPoints: ['test/support/jest/host.ts'], outfile: join(outdir, 'host.cjs') };
  await build(host);

  // The libraries that the source imports. transform.cts leads the imports of tests and source to them.
  const { metafile } = await build({ ...host, packages: 'external', metafile: true, write: false });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports.map(({ path }) => path));
  const names = [...new Set(imports)].filter((name) => !isBuiltin(name));
  const contents = `module.exports = { ${names.map((name) => `'${name}': () => require('${name}')`)} };`;
  const stdin = { contents, resolveDir: process.cwd() };
  await build({ ...common, stdin, outfile: join(outdir, 'libraries.cjs'), minifyWhitespace: true, lineLimit: 500 });
  process.env.TEAMSPACE_TEST_BUNDLES = outdir;
  // For kubectl, which otherwise spends a quarter of its short life collecting garbage.
  process.env.GOGC = '400';
}
