import type { Plugin } from 'esbuild';

/** `KubeConfig` imports every generated client, and the libraries that it connects with, for methods that are never called here. */
export const withoutUnusedClients: Plugin = {
  name: 'without-unused-clients',
  setup(bundler) {
    const filter = /^(\.\/gen\/index\.js|node-fetch|hpagent|socks-proxy-agent|js-yaml|jsonpath-plus|openid-client)$/;
    bundler.onResolve({ filter }, ({ path, importer }) =>
      /client-node[\\/]dist[\\/]/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {};' }));
  },
};
