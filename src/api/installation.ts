import { SYSTEM_NAMESPACE } from './names.js';
import { DEFAULT_OBJECT_KINDS } from './object-kinds.js';

/** The choices, made when the charts are synthesized, that decide what a team may declare. */
export interface SchemaOptions {
  /** The worker's own namespace. */
  readonly namespace: string;
  /** The most that `spec.pods` may be. */
  readonly maxPods: number;
  /** The ClusterRoles that members may be given. */
  readonly roles: readonly string[];
  /** Whether the cluster has admission policies and `optionalOldSelf`, which both came with Kubernetes 1.30. */
  readonly policies: boolean;
  /** The kinds that `objects` may hold: built-in ones by name, and others as `<plural>.<group>`. */
  readonly objectKinds?: readonly string[];
  /** Whether `copies` may name Secrets. @default false */
  readonly copySecrets?: boolean;
  /** The longest that a grant may last. @default 7d */
  readonly maxGrant?: string;
  /** The options that someone chose. The others have their defaults, and may have been left out by mistake. */
  readonly given?: readonly string[];
}

/** The reason of a team that needs an option which was not given. `doctor` and `install` go by it. */
export const OPTION_MISSING = 'OptionMissing';

/** Only an option that was given takes away what teams already have. */
export function isGiven({ given }: SchemaOptions, option: keyof InstallOptions): boolean {
  return given?.includes(option) ?? false;
}

export const DEFAULT_MAX_GRANT = '7d';

export const DEFAULT_SCHEMA_OPTIONS: SchemaOptions = {
  namespace: SYSTEM_NAMESPACE,
  maxPods: 50,
  roles: ['admin', 'edit', 'view'],
  policies: true,
  objectKinds: DEFAULT_OBJECT_KINDS,
  copySecrets: false,
  maxGrant: DEFAULT_MAX_GRANT,
  given: [],
};

export interface InstallOptions extends SchemaOptions {
  /** The worker's image. */
  readonly image: string;
  /** Whether to install WebApp, and the worker's rights over workloads. */
  readonly webapps: boolean;
  /** Whether to install TeamSpaceClaim, and the worker's right to create TeamSpaces. @default true */
  readonly claims?: boolean;
}

export const DEFAULT_OPTIONS: InstallOptions = {
  ...DEFAULT_SCHEMA_OPTIONS,
  image: 'localhost/teamspace:dev',
  webapps: true,
  claims: true,
};

export type OptionName = Exclude<keyof InstallOptions, 'given'>;

export const OPTION_NAMES = Object.keys(DEFAULT_OPTIONS).filter((name) => name !== 'given') as OptionName[];
