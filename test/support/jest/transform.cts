/** Compiles TypeScript for jest. Node loads this file as it is, so it has no annotations. */
const { createHash } = require('node:crypto');
const { transformSync, version } = require('esbuild');

/** Takes a library from the bundle that global-setup.ts has made, if it is there. */
const withLibraries = (require) => (name) => {
  const bundles = !/^(\.|\/|node:|@?jest)/.test(name) && process.env.TEAMSPACE_TEST_BUNDLES;
  return (bundles && require(`${bundles}/libraries.cjs`)[name]?.()) || require(name);
};

const OPTIONS = {
  loader: 'ts',
  format: 'cjs',
  target: 'node20',
  supported: { 'dynamic-import': false },
  sourcemap: true,
  banner: `'use strict'; require = Object.assign((${withLibraries})(require), require);`,
};

exports.process = (source, sourcefile) => transformSync(source, { ...OPTIONS, sourcefile });

exports.getCacheKey = (source, path) =>
  createHash('sha256')
    .update(JSON.stringify([version, OPTIONS, path]))
    .update(source)
    .digest('hex');
