/** Commands that apply the manifests again. Each keeps the installation's options, since `dist/` has only the defaults. */
import { crdProblem, installedOptions } from '../api/crd.js';
import { crdName, type Definition } from '../api/definition.js';
import { DEFAULT_MAX_GRANT, DEFAULT_OPTIONS, type InstallOptions } from '../api/installation.js';
import { SYSTEM_NAMESPACE } from '../api/names.js';
import { DEFAULT_OBJECT_KINDS } from '../api/object-kinds.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { CRD } from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { type ExitCode, Failure } from '../support/errors.js';
import { shellWord } from '../support/shell.js';
import { type Installation, readInstallation } from './read.js';

type File = '1-crds' | '2-policies' | '3-rbac';

function choices({
  namespace,
  maxPods,
  roles,
  policies,
  webapps,
  claims,
  objectKinds = DEFAULT_OBJECT_KINDS,
  copySecrets,
  maxGrant = DEFAULT_MAX_GRANT,
}: InstallOptions): string[] {
  return [
    ...(namespace === SYSTEM_NAMESPACE ? [] : ['--namespace', namespace]),
    ...(maxPods === DEFAULT_OPTIONS.maxPods ? [] : ['--max-pods', String(maxPods)]),
    ...(roles.join() === DEFAULT_OPTIONS.roles.join() ? [] : ['--roles', roles.join()]),
    ...(objectKinds.join() === DEFAULT_OBJECT_KINDS.join() ? [] : ['--object-kinds', objectKinds.join()]),
    ...(copySecrets ? ['--copy-secrets'] : []),
    ...(maxGrant === DEFAULT_MAX_GRANT ? [] : ['--max-grant', maxGrant]),
    ...(policies ? [] : ['--no-policies']),
    ...(webapps ? [] : ['--no-webapps']),
    ...(claims === false ? ['--no-claims'] : []),
  ];
}

/** The command that applies these files of `dist/`, or all of them. Where `dist/` would undo a choice, all with that choice. */
export function reapply({ options, release }: Pick<Installation, 'options' | 'release'>, ...files: File[]): string {
  // kubectl would undo the release's other values, such as its replicas.
  if (release) {
    const target = `${shellWord(release.name)} dist/helm/teamspace -n ${shellWord(release.namespace)}`;
    const policies = options.policies && files.join() === '2-policies' ? ' --set policies=true' : '';
    return `helm upgrade ${target} --reset-then-reuse-values${policies}`;
  }
  const image = options.image === DEFAULT_OPTIONS.image ? [] : ['--image', options.image];
  const flags = choices(options);
  if (flags.length === 0 && files.length > 0)
    return `kubectl apply ${files.map((file) => `-f dist/${file}.k8s.yaml`).join(' ')}`;
  if (flags.length + image.length === 0) return 'kubectl apply -f dist/';
  return `teamspace manifests ${[...flags, ...image].map(shellWord).join(' ')} | kubectl apply -f -`;
}

/** What to do about a CRD that is missing or too old. */
export async function upgradeAdvice(client: KubeClient, namespace: string): Promise<string> {
  const read = (where: string): Promise<Installation | undefined> =>
    readInstallation(client, where).catch(() => undefined);
  const first = await read(namespace);
  const installation = first?.elsewhere ? await read(first.elsewhere) : first;
  if (!installation?.optionsKnown) return `Apply this release's manifests first: "teamspace doctor" prints the command`;
  const { deployment, crdsOnly, crds } = installation;
  // A worker that runs outside the cluster needs no Deployment.
  const outside = !deployment && crds.get(TEAMSPACE)?.state === 'present';
  const files: File[] = crdsOnly ? ['1-crds'] : ['1-crds', '2-policies', '3-rbac'];
  const command = outside ? reapply(installation, ...files) : reapply(installation);
  return `Apply ${command.startsWith('kubectl') ? 'dist/' : "this release's manifests"} first: ${command}`;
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
