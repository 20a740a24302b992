/** What to do about an installation that does not fit this release. */
import { installedOptions, newerCrd, unusableCrd } from '../api/crd.js';
import { crdName, type Definition } from '../api/definition.js';
import { entriesOf, type InstallOptions, type InstallProps } from '../api/installation.js';
import { ALL_DEFINITIONS } from '../api/kinds.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { CRD, type CustomResourceDefinition } from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { CliError, type ExitCode } from '../util/errors.js';
import { shellWord } from '../util/shell.js';
import { type Installation, readInstallation } from './read.js';

export const NEWER_ADVICE =
  'This release would ignore what that field protects. Use the release that the CRDs are from, or go back with "teamspace install"';

/** The options as the flags that give them. */
export function flagsFor(changes: InstallProps): string[] {
  return entriesOf(changes).map(([name, value]) => {
    const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    return typeof value === 'boolean' ? `--${value ? '' : 'no-'}${flag}` : `--${flag} ${shellWord(String(value))}`;
  });
}

/** The command that installs this release with these changes, and keeps the other options. */
export function reinstall({ release }: Pick<Installation, 'release'>, changes: InstallProps = {}): string {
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
  const [problem] = definitions.flatMap((definition, index) => unusableCrd(definition, crds[index]) ?? []);
  if (problem) throw new CliError(`${problem}. ${await upgradeAdvice(client, namespace)}`, exitCode);
  return installedOptions(crds[0], namespace);
}

/** Set if the CRD has a field that this release does not know. An earlier release's may have one that has gone since. */
export function unknownField(
  definition: Definition,
  crd: CustomResourceDefinition | undefined,
): { problem: string; cause: 'older' | 'newer' } | undefined {
  const newer = newerCrd(definition, crd);
  const older = newer && unusableCrd(definition, crd);
  return newer ? { problem: older ?? newer, cause: older ? 'older' : 'newer' } : undefined;
}

/** For a command that deletes or loosens. It throws if a later release's CRDs are installed, and else gives the CRDs. */
export async function refuseNewer(client: KubeClient): Promise<Map<Definition, CustomResourceDefinition | undefined>> {
  const crds = new Map<Definition, CustomResourceDefinition | undefined>();
  for (const definition of ALL_DEFINITIONS) {
    crds.set(definition, await client.get(CRD, crdName(definition)));
    const { problem, cause } = unknownField(definition, crds.get(definition)) ?? {};
    if (cause === 'newer') throw new CliError(`${problem}, so nothing was changed. ${NEWER_ADVICE}`);
  }
  return crds;
}
