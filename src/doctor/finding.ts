import { explain } from '../kube/errors.js';
import type { KubeObject } from '../kube/objects.js';
import { shellWord } from '../util/shell.js';
import type { Outcome } from '../cli/verdicts.js';

export interface Finding {
  /** @default the check that found it */
  check?: string;
  /** A `note` is worth knowing, and is no fault of the installation. */
  verdict: Outcome | 'note';
  message: string;
  /** The command that mends it. */
  fix?: string;
}

export function finding(verdict: Finding['verdict'], message: string, fix?: string): Finding {
  return { verdict, message, fix };
}

export function unchecked(error: unknown): Finding {
  return finding('unknown', `Could not check: ${explain(error)}`);
}

/** The findings, or a pass if there are none. */
export function orPass(findings: Finding[], message: string): Finding[] {
  return findings.length > 0 ? findings : [finding('pass', message)];
}

/** A command for a person to run on the object. */
export function kubectl(verb: string, { kind, metadata }: Pick<KubeObject, 'kind' | 'metadata'>, rest = ''): string {
  const target = shellWord(`${kind.toLowerCase()}/${metadata.name}`);
  return ['kubectl', verb, target, metadata.namespace && `-n ${metadata.namespace}`, rest].filter(Boolean).join(' ');
}

export function patchCommand(object: Pick<KubeObject, 'kind' | 'metadata'>, patch: object): string {
  const type = Array.isArray(patch) ? 'json' : 'merge';
  return kubectl('patch', object, `--type=${type} -p ${shellWord(JSON.stringify(patch))}`);
}
