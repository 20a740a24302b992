/** For the suites that run against a cluster or a host which the user provides. */
import { execFileSync } from 'node:child_process';

export function required(name: string, meaning: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name} to ${meaning}. See docs/development.md.`);
  return value;
}

/** Runs programs against that one cluster, never the user's current context. Each throws if it fails. */
export function toolsFor(kubeconfig: string) {
  const run = (program: string, args: string[], input?: object) =>
    execFileSync(program, args, {
      env: { ...process.env, KUBECONFIG: kubeconfig },
      input: input && JSON.stringify(input),
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const kubectl = (command: string, input?: object) => run('kubectl', command.split(' '), input);
  return { run, kubectl, get: (what: string) => JSON.parse(kubectl(`get -o json ${what}`)) };
}
