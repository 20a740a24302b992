/** What to do about an installation that does not fit this release. */
import { crdProblem, installedOptions, newerCrd } from '../api/crd.js';
import { crdName, type Definition } from '../api/definition.js';
import { type InstallOptions, OPTION_NAMES, type OptionName } from '../api/installation.js';
import { ALL_DEFINITIONS } from '../api/kinds.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { CRD } from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { type ExitCode, Failure } from '../support/errors.js';
import { shellWord } from '../support/shell.js';
import { type Installation, readInstallation } from './read.js';

type Changes = Partial<InstallOptions>;
type Value = NonNullable<InstallOptions[OptionName]>;

export const NEWER_ADVICE =
  'This release would ignore what that field protects. Use the release that the CRDs are from, or go back with "teamspace install"';

/** The options among these that have a value. */
export function entriesOf(changes: Changes): [OptionName, Value][] {
  return OPTION_NAMES.flatMap((name) => (changes[name] === undefined ? [] : [[name, changes[name]]]));
}

export function flagOf(option: OptionName): string {
  return `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** The options as the flags that give them. */
export function flagsFor(changes: Changes): string[] {
  return entriesOf(changes).map(([name, value]) =>
    typeof value === 'boolean'
      ? flagOf(name).replace('--', value ? '--' : '--no-')
      : `${flagOf(name)} ${shellWord(String(value))}`,
  );
}

/** The command that installs this release with these changes, and keeps the other options. */
export function reinstall({ release }: Pick<Installation, 'release'>, changes: Changes = {}): string {
  if (!release) return ['teamspace install', ...flagsFor(changes)].join(' ');
  const values = entriesOf(changes).map(([name, value]) => {
    if (typeof value === 'object') return `--set-json ${shellWord(`${name}=${JSON.stringify(value)}`)}`;
    return `${typeof value === 'string' ? '--set-string' : '--set'} ${shellWord(`${name}=${value}`)}`;
  });
  const target = `${shellWord(release.name)} dist/helm/teamspace -n ${shellWord(release.namespace)}`;
  return [`helm upgrade ${target} --reset-then-reuse-values`, ...values].join(' ');
}

/** What to do about a CRD that is missing or too old. */
export async function upgradeAdvice(client: KubeClient, namespace: string): Promise<string> {
  // If Helm's marks cannot be read from here, `install` finds them and says so.
  const installation = await readInstallation(client, namespace).catch(() => ({}));
  return `Install this release first: ${reinstall(installation)}`;
}

/** The options of an installation whose CRDs for these kinds fit this release. It throws if one does not. */
export async function requireInstalled(
  client: KubeClient,
  kinds: Iterable<Definition>,
  namespace: string,
  exitCode: ExitCode,
): Promise<InstallOptions> {
  const definitions = [...new Set<Definition>([TEAMSPACE, ...kinds])];
  const crds = await Promise.all(definitions.map((definition) => client.get(CRD, crdName(definition))));
  const [problem] = definitions.flatMap((definition, index) => crdProblem(definition, crds[index]) ?? []);
  if (problem) throw new Failure(`${problem}. ${await upgradeAdvice(client, namespace)}`, exitCode);
  return installedOptions(crds[0], namespace);
}

/** For a command that deletes or loosens. It throws if a later release's CRDs are installed. */
export async function refuseNewer(client: KubeClient): Promise<void> {
  for (const definition of ALL_DEFINITIONS) {
    const crd = await client.get(CRD, crdName(definition));
    // An earlier release's CRD may have a field that has gone since.
    const newer = !crdProblem(definition, crd) && newerCrd(definition, crd);
    if (newer) throw new Failure(`${newer}, so nothing was changed. ${NEWER_ADVICE}`);
  }
}
