import { expect, test } from '@jest/globals';
import { teamspace } from '../../support/command.js';

test.each([
  [['run'], /no kubeconfig was found. Pass --kubeconfig/],
  [['reconcile', '--kubeconfig', 'missing.yaml'], /cannot read the kubeconfig missing.yaml/],
  [
    ['reconcile', '--kubeconfig', 'examples/minimal.yaml', '--context', 'x'],
    /no cluster for context "x". Pass --context/,
  ],
  [['run', '--intervall', '3s'], /Did you mean --interval/],
  [['run', '--interval', '3'], /Write a number with a unit/],
  [['run', '--interval', '0s'], /at least 100ms/],
  [['run', '--listen', '8080'], /Write HOST:PORT/],
  [['run', '--metric-labels', 'cost-center=4711'], /"cost-center=4711" is no label key/],
  [['run', '--metric-labels', 'a-b', '--metric-labels', 'a.b'], /"a-b" and "a.b" would both be label_a_b/],
  [['run', '--metric-labels', 'cost-center'], /does nothing without --listen/],
  [['manifests', '--max-pods', 'many'], /--max-pods must be a whole number/],
  [['manifests', '--systemd', '--namespace', 'a\nExecStart=/bin/x'], /is no namespace name/],
  [['manifests', '--roles', 'admin,'], /is no ClusterRole name/],
  [['dev', '--kubeconfig', 'missing.yaml'], /never uses the current context/],
  [['dev', '--context', ''], /never uses the current context/],
  [['frobnicate'], /unknown command/],
])('%j exits 2, and says what to do without a stack trace', async (args, message) => {
  const { code, stdout, stderr } = await teamspace(args);
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(stderr).not.toMatch(/^\s+at /m);
});
