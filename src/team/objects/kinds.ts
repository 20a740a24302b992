/** The kinds that `objects` and `copies` may have in one installation, and how each is compared. */
import type { InstallOptions } from '../../api/installation.js';
import { nameOfResource, objectResources, type Resource } from '../../api/object-kinds.js';
import type { Copy } from '../../api/objects.js';
import type { ChildKind } from '../../apply/drift.js';
import { type Readiness, stalled } from '../../apply/status.js';
import { CONFIG_MAP, ROLE, SECRET, SERVICE_ACCOUNT } from '../../kube/builtin.js';
import { groupKind, groupOf, isKind, type Kind, usualPlural } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { TEAM_CHILDREN } from '../model/children.js';

export interface KindOptions extends InstallOptions {
  /** What the cluster serves of the kinds that have to be looked up. Unset where there is no cluster. */
  readonly served?: readonly Kind[];
}

export const NOT_ALLOWED = 'KindNotAllowed';

type Type = Pick<KubeObject, 'apiVersion' | 'kind'>;

const partial = (kind: Kind): ChildKind => ({ ...kind, body: [], partial: true });

/** The whole body of these is the worker's. They are copies, so that a step's kind tells an object from a child. */
export const WHOLE_KINDS: readonly ChildKind[] = [
  ...TEAM_CHILDREN.map((kind) => ({ ...kind })),
  { ...ROLE, body: ['rules'] },
];
const KNOWN_KINDS = [...WHOLE_KINDS, partial(CONFIG_MAP), partial(SERVICE_ACCOUNT)];

export const COPY_KINDS: Record<Copy['kind'], ChildKind> = {
  ConfigMap: { ...CONFIG_MAP, body: ['data', 'binaryData', 'immutable'], immutable: ['immutable'] },
  Secret: { ...SECRET, body: ['data', 'type', 'immutable'], immutable: ['type', 'immutable'], confidential: true },
};

const isOf = (kind: Kind, { plural, group }: Resource): boolean => kind.plural === plural && groupOf(kind) === group;

/** The allowed kinds that only the cluster can tell about. */
export function unknownResources(options: InstallOptions): Resource[] {
  return objectResources(options).filter((resource) => !KNOWN_KINDS.some((kind) => isOf(kind, resource)));
}

export class ObjectKinds {
  private readonly allowed: Resource[];
  /** Those that the worker can read. That includes the kinds of a team's own children, allowed or not. */
  readonly readable: ChildKind[];

  constructor(readonly options: KindOptions) {
    this.allowed = objectResources(options);
    const known = KNOWN_KINDS.filter((kind) => this.allows(kind) || TEAM_CHILDREN.some((child) => isKind(kind, child)));
    const secrets = options.copySecrets ? [COPY_KINDS.Secret] : [];
    this.readable = [...known, ...secrets, ...(options.served ?? []).map(partial)];
  }

  get copyable(): Copy['kind'][] {
    return (['ConfigMap', 'Secret'] as const).filter((name) => this.find(COPY_KINDS[name]));
  }

  /** In any version. */
  find(type: Type): ChildKind | undefined {
    return this.readable.find((kind) => isKind(type, kind));
  }

  ofObject(type: Type): ChildKind | Readiness {
    const kind = this.readable.find(({ apiVersion, kind }) => apiVersion === type.apiVersion && kind === type.kind);
    if (kind && this.allows(kind)) return kind;
    const guess = this.guess(type);
    if (!this.allows(guess)) return this.notAllowed(guess);
    if (!this.options.served && !this.find(type)) return partial(guess);
    const cause = `The cluster serves no namespaced ${type.kind} in ${type.apiVersion}`;
    return stalled('KindNotServed', `${cause}. Install its CRD, or correct the apiVersion.`);
  }

  ofCopy({ kind }: Copy): ChildKind | Readiness {
    if (this.copyable.includes(kind)) return COPY_KINDS[kind];
    if (kind !== 'Secret') return this.notAllowed(CONFIG_MAP);
    return stalled(NOT_ALLOWED, 'Secrets are copied only in an installation made with --copy-secrets.');
  }

  flagToAllow(type: Type): string {
    const resources = [...this.allowed, { plural: this.guess(type).plural, group: groupOf(type) }];
    return `--object-kinds ${resources.map(nameOfResource).join()}`;
  }

  private guess({ apiVersion, kind }: Type): Kind {
    return { apiVersion, kind, plural: this.find({ apiVersion, kind })?.plural ?? usualPlural(kind) };
  }

  private allows(kind: Kind): boolean {
    return this.allowed.some((resource) => isOf(kind, resource));
  }

  private notAllowed(kind: Kind): Readiness {
    const cause = `${groupKind(kind)} is not among the installation's kinds`;
    return stalled(NOT_ALLOWED, `${cause}. Install with ${this.flagToAllow(kind)}`);
  }
}
