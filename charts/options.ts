import { DEFAULT_OPTIONS, type InstallOptions, OPTION_NAMES } from '../src/api/installation.js';
import { COPIES_NAME, Label, SHARED_NAMESPACE, WORKER_NAME } from '../src/api/names.js';
import { nameOfResource, type Resource, resourceNamed } from '../src/api/object-kinds.js';
import { DURATION, isDnsLabel } from '../src/api/schema.js';
import { KEPT_BY_EVERY_TOOL } from '../src/api/tracking.js';
import { Exit, Failure } from '../src/support/errors.js';
import { sameJson } from '../src/support/json.js';

/** Every chart takes these. The defaults are those of `dist/`. */
export type InstallProps = Partial<InstallOptions>;

export const INSTALLATION_LABELS = { [Label.partOf]: WORKER_NAME };
/** For what holds or guards teams' data, so that `helm uninstall`, and pruning by Flux or Argo CD, leave it. */
export const NEVER_PRUNED = KEPT_BY_EVERY_TOOL;

export const IMAGE = '^[!-~]+$';
export const ROLE_NAME = '^[A-Za-z0-9][-A-Za-z0-9_.:]*$';
export const MOST_PODS = 2 ** 31 - 1;

/** Fills in the defaults. The values end up in CEL rules, object names and a unit file, so their form is checked here. */
export function resolveOptions(props: InstallProps = {}): InstallOptions {
  const set = Object.fromEntries(Object.entries(props).filter(([, value]) => value !== undefined));
  const options: InstallOptions = { ...DEFAULT_OPTIONS, ...set };
  const { namespace, maxPods, roles, image } = options;
  const demand = (holds: boolean, message: string): void => {
    if (!holds) throw new Failure(message, Exit.usage);
  };
  demand(
    isDnsLabel(namespace),
    `--namespace ${JSON.stringify(namespace)} is no namespace name. Use lower-case letters, digits and "-"`,
  );
  demand(
    Number.isInteger(maxPods) && maxPods >= 1 && maxPods <= MOST_PODS,
    '--max-pods must be a whole number, 1 or more',
  );
  demand(new RegExp(DURATION).test(options.maxGrant ?? ''), '--max-grant must be a duration such as 12h or 7d');
  demand(new RegExp(IMAGE).test(image), '--image must name an image, without spaces');
  demand(roles.length > 0, '--roles must name at least one ClusterRole, such as admin,edit,view');
  for (const role of roles)
    demand(
      new RegExp(ROLE_NAME).test(role),
      `--roles: ${JSON.stringify(role)} is no ClusterRole name. Write them as admin,edit,view`,
    );
  demand(!roles.includes(COPIES_NAME), `--roles: ${COPIES_NAME} is the worker's own. Leave it out`);
  demand(namespace !== SHARED_NAMESPACE, `--namespace: ${SHARED_NAMESPACE} holds the sources of copies. Name another`);
  const objectKinds = options.objectKinds?.map((name) => {
    const resource = resourceNamed(name);
    const next = /^secrets?$/i.test(name)
      ? 'is never written inline. Use --copy-secrets'
      : 'is no built-in kind. Write it as <plural>.<group>, as "kubectl api-resources -o name" does';
    demand(resource !== undefined, `--object-kinds: ${JSON.stringify(name)} ${next}`);
    return nameOfResource(resource as Resource);
  });
  // Options that were resolved before have every value, and say themselves which were given.
  const given = OPTION_NAMES.filter(
    (name) => (props.given?.includes(name) ?? name in set) || !sameJson(options[name], DEFAULT_OPTIONS[name]),
  );
  return { ...options, roles: [...new Set(roles)], objectKinds: [...new Set(objectKinds)], given };
}

export function workerUser({ namespace }: Pick<InstallOptions, 'namespace'>): string {
  return `system:serviceaccount:${namespace}:${WORKER_NAME}`;
}
