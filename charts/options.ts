import {
  DEFAULT_OPTIONS,
  entriesOf,
  type InstallOptions,
  type InstallProps,
  OPTION_NAMES,
  OPTION_ROWS,
} from '../src/api/installation.js';
import { Label, WORKER_NAME } from '../src/api/names.js';
import { nameOfResource, objectResources } from '../src/api/object-kinds.js';
import { CliError, Exit } from '../src/util/errors.js';
import { sameJson } from '../src/util/json.js';

export const INSTALLATION_LABELS = { [Label.partOf]: WORKER_NAME };

/** Fills in the defaults, and checks each value. */
export function resolveOptions(props: InstallProps = {}): InstallOptions {
  const set = Object.fromEntries(entriesOf(props));
  const options: InstallOptions = { ...DEFAULT_OPTIONS, ...set };
  for (const [name, row] of OPTION_ROWS) {
    const message = row.check?.(options[name]);
    if (message) throw new CliError(message, Exit.usage);
  }
  // Options that were resolved before have every value, and say themselves which were given.
  const given = OPTION_NAMES.filter(
    (name) => (props.given?.includes(name) ?? name in set) || !sameJson(options[name], DEFAULT_OPTIONS[name]),
  );
  const objectKinds = objectResources(options).map(nameOfResource);
  return { ...options, roles: [...new Set(options.roles)], objectKinds: [...new Set(objectKinds)], given };
}

export function workerUser({ namespace }: Pick<InstallOptions, 'namespace'>): string {
  return `system:serviceaccount:${namespace}:${WORKER_NAME}`;
}
