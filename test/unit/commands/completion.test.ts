import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { BUNDLE, scratchDirectory, teamspace } from '../../support/command.js';

test.each([
  [['req'], ['request', 'requests', ':4']],
  [
    ['archive', 're'],
    ['restore', ':4'],
  ],
  [
    ['request', '--for', '1h', '--r'],
    ['--request-timeout', '--reason', '--role', ':4'],
  ],
  [
    ['mine', '-o', ''],
    ['table', 'json', 'yaml', ':4'],
  ],
  [['why', '-f', ''], [':0']],
  [
    ['completion', 'z'],
    ['zsh', ':4'],
  ],
  [
    ['--version', 'mi'],
    ['mine', ':4'],
  ],
])('%j is completed to %j', async (words, expected) => {
  expect((await teamspace(['__complete', ...words])).stdout.trim().split('\n')).toEqual(expected);
});

test('bash completes through the script, and kubectl through the name that it looks for', () => {
  const bin = scratchDirectory();
  for (const name of ['teamspace', 'kubectl-teamspace', 'kubectl_complete-teamspace'])
    symlinkSync(BUNDLE, join(bin, name));
  const script = `source <(teamspace completion bash)
    COMP_WORDS=(teamspace why --na); COMP_CWORD=2; _teamspace; echo "\${COMPREPLY[@]}"
    kubectl_complete-teamspace mi
    kubectl-teamspace mine --help`;
  const output = execFileSync('bash', ['--norc', '-ec', script], { env: { PATH: `${bin}:${process.env.PATH}` } });
  rmSync(bin, { recursive: true });
  expect(String(output)).toMatch(/^--namespace\nmine\n:4\nUsage: kubectl teamspace mine/);
});
