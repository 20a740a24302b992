/** The choices that are made when TeamSpace is installed. Flags, Helm values and the record on the CRD all come from one table. */
import { entry, mapValues } from '../util/json.js';
import { COPIES_NAME, OTHER_USES, SYSTEM_NAMESPACE, VERSION, VERSIONS } from './names.js';
import { DEFAULT_OBJECT_KINDS, nameOfResource, RESOURCE_NAME, resourceNamed, usualResources } from './object-kinds.js';
import { DNS_LABEL, DURATION, isDnsLabel } from './schema.js';

export const MOST_PODS = 2 ** 31 - 1;
const IMAGE = '^[!-~]+$';
const ROLE_NAME = '^[A-Za-z0-9][-A-Za-z0-9_.:]*$';

export type OptionValue = string | number | boolean | readonly string[];

export interface InstallOption<T = OptionValue> {
  default: T;
  /** As `--help` shows it. A switch names the side that is not the default. */
  flag: [usage: string, help: string];
  /** Helm's value, with the keywords of JSON Schema that say what `check` does. */
  value: { description: string; [keyword: string]: unknown };
  /** What is wrong with a value. Values end up in CEL rules, object names and a unit file. */
  check?(value: T): string | false | undefined;
  /** For a value that the charts write into objects: one that occurs nowhere else, by which Helm's templates find it. */
  placeholder?: T;
  /** Whether `render` takes it too. */
  render?: true;
}

const option = <T>(row: InstallOption<T>): InstallOption<T> => row;

export const OPTIONS = {
  image: option<string>({
    default: 'localhost/teamspace:dev',
    flag: ['--image <image>', "the worker's image"],
    value: { description: "The worker's image.", pattern: IMAGE },
    check: (image) => !new RegExp(IMAGE).test(image) && '--image must name an image, without spaces',
    placeholder: 'placeholder-image',
  }),
  namespace: option<string>({
    default: SYSTEM_NAMESPACE,
    flag: ['-n, --namespace <name>', "the worker's namespace"],
    value: {
      description: `The worker's namespace. Empty: the release's, or ${SYSTEM_NAMESPACE} if that is "default".`,
      pattern: `^$|${DNS_LABEL}`,
      maxLength: 63,
    },
    check: (name) =>
      isDnsLabel(name)
        ? entry(OTHER_USES, name) && `--namespace: ${name} ${OTHER_USES[name]}. Name another`
        : `--namespace ${JSON.stringify(name)} is no namespace name. Use lower-case letters, digits and "-"`,
    placeholder: 'placeholder-namespace',
    render: true,
  }),
  maxPods: option<number>({
    default: 50,
    flag: ['--max-pods <number>', 'the most that spec.pods may be'],
    value: { description: 'The most that spec.pods may be.', minimum: 1, maximum: MOST_PODS },
    check: (n) => !(Number.isInteger(n) && n >= 1 && n <= MOST_PODS) && '--max-pods must be a whole number, 1 or more',
    placeholder: MOST_PODS - 1,
    render: true,
  }),
  roles: option<readonly string[]>({
    default: ['admin', 'edit', 'view'],
    flag: ['--roles <list>', 'the ClusterRoles that members may be given'],
    value: {
      description: 'The ClusterRoles that members may be given.',
      minItems: 1,
      items: { type: 'string', pattern: ROLE_NAME, not: { const: COPIES_NAME } },
    },
    check(roles) {
      if (roles.length === 0) return '--roles must name at least one ClusterRole, such as admin,edit,view';
      const bad = JSON.stringify(roles.find((role) => !new RegExp(ROLE_NAME).test(role)));
      if (bad) return `--roles: ${bad} is no ClusterRole name. Write them as admin,edit,view`;
      return roles.includes(COPIES_NAME) && `--roles: ${COPIES_NAME} is the worker's own. Leave it out`;
    },
    placeholder: ['placeholder-role'],
    render: true,
  }),
  objectKinds: option<readonly string[]>({
    default: DEFAULT_OBJECT_KINDS,
    flag: ['--object-kinds <list>', 'all the kinds that objects may hold, each as Role or as <plural>.<group>'],
    value: {
      description:
        'All the kinds that objects may hold, each as Role or as <plural>.<group>. For Secrets, use copySecrets.',
      items: {
        type: 'string',
        anyOf: [{ enum: usualResources().map(nameOfResource) }, { pattern: RESOURCE_NAME, not: { const: 'secrets' } }],
      },
    },
    check(kinds) {
      const bad = JSON.stringify(kinds.find((name) => !resourceNamed(name)));
      if (/^"secrets?"$/i.test(bad)) return `--object-kinds: ${bad} is never written inline. Use --copy-secrets`;
      const next = 'Write it as <plural>.<group>, as "kubectl api-resources -o name" does';
      return bad && `--object-kinds: ${bad} is no built-in kind. ${next}`;
    },
    render: true,
  }),
  copySecrets: option<boolean>({
    default: false,
    flag: ['--copy-secrets', "let copies name Secrets, and the worker write those in teams' namespaces"],
    value: { description: 'Whether copies may name Secrets.' },
    render: true,
  }),
  maxGrant: option<string>({
    default: '7d',
    flag: ['--max-grant <duration>', 'the longest that a grant may last'],
    value: { description: 'The longest that a grant may last, such as 12h or 7d.', pattern: DURATION },
    check: (text) => !new RegExp(DURATION).test(text) && '--max-grant must be a duration such as 12h or 7d',
  }),
  storageVersion: option<string>({
    default: VERSION,
    flag: ['--storage-version <version>', `the API version that objects are stored in: ${VERSIONS.join(' or ')}`],
    value: { description: 'The API version that objects are stored in.', enum: VERSIONS },
    check: (name) =>
      !VERSIONS.some((version) => version === name) && `--storage-version must be ${VERSIONS.join(' or ')}`,
  }),
  // The CRDs go by it too, since `optionalOldSelf` came with the same version of Kubernetes.
  policies: option<boolean>({
    default: true,
    flag: ['--no-policies', 'leave out the admission policies, for Kubernetes before 1.30'],
    value: { description: 'The admission policies. They need Kubernetes 1.30.' },
  }),
  webapps: option<boolean>({
    default: true,
    flag: ['--no-webapps', "leave out WebApp, and the worker's rights over workloads"],
    value: { description: "WebApp, and the worker's rights over workloads." },
  }),
  claims: option<boolean>({
    default: true,
    flag: ['--no-claims', "leave out TeamSpaceClaim, and the worker's right to create TeamSpaces"],
    value: { description: "TeamSpaceClaim, and the worker's right to create TeamSpaces." },
  }),
  sleep: option<boolean>({
    default: true,
    flag: ['--no-sleep', "leave out sleep, and the worker's right to delete pods"],
    value: { description: "Sleep, and the worker's right to delete pods." },
    render: true,
  }),
};

export type OptionName = keyof typeof OPTIONS;

export type InstallOptions = { readonly [Name in OptionName]: (typeof OPTIONS)[Name]['default'] } & {
  /** The options that someone chose. The others have their defaults, and may have been left out by mistake. */
  readonly given: readonly string[];
};

/** Every chart takes these. The defaults are those of `dist/`. */
export type InstallProps = Partial<InstallOptions>;

export const OPTION_ROWS = Object.entries(OPTIONS) as [OptionName, InstallOption][];

/** The record has begun with these keys since its first release, and an upgrade is to show no change. Others follow. */
const FIRST_KEYS = ['namespace', 'maxPods', 'roles', 'policies', 'objectKinds', 'copySecrets', 'maxGrant', 'given'];

export const DEFAULT_OPTIONS = {
  ...Object.fromEntries(FIRST_KEYS.map((key) => [key, undefined])),
  ...mapValues<InstallOption, OptionValue>(OPTIONS, (row) => row.default),
  given: [],
} as object as InstallOptions;

export const OPTION_NAMES = Object.keys(DEFAULT_OPTIONS).filter((name) => name !== 'given') as OptionName[];

/** The reason of a team that needs an option which was not given. `doctor` and `install` go by it. */
export const OPTION_MISSING = 'OptionMissing';

/** Only an option that was given takes away what teams already have. */
export function isGiven({ given }: InstallOptions, option: OptionName): boolean {
  return given.includes(option);
}

/** The options among these, such as a command's flags, that have a value. */
export function entriesOf(props: InstallProps): [OptionName, OptionValue][] {
  return OPTION_NAMES.flatMap((name) => (props[name] === undefined ? [] : [[name, props[name]]]));
}
