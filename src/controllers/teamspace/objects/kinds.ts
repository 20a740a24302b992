/** The kinds that `objects` and `copies` may have in one installation, and how each is held and compared. */
import type { SchemaOptions } from '../../../api/installation.js';
import { bodyOf } from '../../../api/manifests.js';
import { Label, SHARED_NAMESPACE } from '../../../api/names.js';
import { nameOfResource, objectResources, type Resource, usualPlural } from '../../../api/object-kinds.js';
import type { Copy } from '../../../api/objects.js';
import type { ChildKind } from '../../../apply/drift.js';
import { stalled, type Verdict } from '../../../apply/status.js';
import { compact, type WatchSpec } from '../../../apply/watch.js';
import { CONFIG_MAP, ROLE, SECRET, SERVICE_ACCOUNT } from '../../../kube/builtin.js';
import type { KubeClient } from '../../../kube/client.js';
import { servedVersions } from '../../../kube/discovery.js';
import { groupKind, groupOf, isKind, type Kind } from '../../../kube/kinds.js';
import type { KubeObject } from '../../../kube/objects.js';
import { TEAM_CHILDREN } from '../children.js';
import { childWatch } from '../watches.js';
import { originOfObject, summarize } from './marks.js';

export interface ObjectKind extends ChildKind {
  /** Unset for Secrets, which the worker may not list across the cluster. */
  readonly watch?: WatchSpec;
}

export interface KindOptions extends SchemaOptions {
  /** What the cluster serves of the kinds that have to be looked up. Unset where there is no cluster. */
  readonly served?: readonly Kind[];
}

export const NOT_ALLOWED = 'KindNotAllowed';

type Type = Pick<KubeObject, 'apiVersion' | 'kind'>;

function marked(kind: Kind, hold: WatchSpec['transform']): WatchSpec {
  const transform: WatchSpec['transform'] = (object) => (originOfObject(object) ? hold(object) : undefined);
  return {
    kind,
    selector: { labelSelector: Label.team },
    bounded: true,
    transform,
    indexes: ({ metadata }) => [metadata.namespace ?? ''],
  };
}

function partial(kind: Kind, watch = marked(kind, summarize)): ObjectKind {
  return { ...kind, body: [], partial: true, watch };
}

const INLINE_CONFIG_MAP = partial(CONFIG_MAP);

/** The whole body of these is the worker's. */
export const WHOLE_KINDS: readonly ObjectKind[] = [
  ...TEAM_CHILDREN.map((kind) => ({ ...kind, watch: childWatch(kind) })),
  { ...ROLE, body: ['rules'], watch: marked(ROLE, (role) => compact(role, ['rules'], 'others')) },
];
/** Held whole, since each apply has to carry others' pull secrets. */
const ACCOUNTS = marked(SERVICE_ACCOUNT, (account) => compact(account, Object.keys(bodyOf(account)), 'all'));
const KNOWN_KINDS = [...WHOLE_KINDS, INLINE_CONFIG_MAP, partial(SERVICE_ACCOUNT, ACCOUNTS)];

export const COPY_KINDS: Record<Copy['kind'], ObjectKind> = {
  ConfigMap: {
    ...CONFIG_MAP,
    body: ['data', 'binaryData', 'immutable'],
    immutable: ['immutable'],
    watch: INLINE_CONFIG_MAP.watch,
  },
  Secret: { ...SECRET, body: ['data', 'type', 'immutable'], immutable: ['type', 'immutable'], confidential: true },
};

const sourceWatch = (kind: ObjectKind): WatchSpec => ({
  kind,
  selector: { namespace: SHARED_NAMESPACE },
  transform: (source) => compact(source, kind.body, 'none'),
  covers: () => true,
});
export const SOURCES = { ConfigMap: sourceWatch(COPY_KINDS.ConfigMap), Secret: sourceWatch(COPY_KINDS.Secret) };

const isOf = (kind: Kind, { plural, group }: Resource): boolean => kind.plural === plural && groupOf(kind) === group;

/** Asks the cluster about the allowed kinds that are not known here. It asks nothing if there are none. */
export async function withServedKinds<T extends SchemaOptions>(
  client: KubeClient,
  options: T,
): Promise<T & KindOptions> {
  const others = objectResources(options).filter((resource) => !KNOWN_KINDS.some((kind) => isOf(kind, resource)));
  const served = await Promise.all(others.map(({ group, plural }) => servedVersions(client, group, plural)));
  return { ...options, served: served.flat() };
}

export class ObjectKinds {
  private readonly allowed: Resource[];
  /** Those that the worker can read. That includes the kinds of a team's own children, allowed or not. */
  private readonly readable: ObjectKind[];

  constructor(readonly options: KindOptions) {
    this.allowed = objectResources(options);
    const known = KNOWN_KINDS.filter((kind) => this.allows(kind) || TEAM_CHILDREN.some((child) => isKind(kind, child)));
    this.readable = [...known, ...(options.copySecrets ? [COPY_KINDS.Secret] : [])];
    // One watch serves all versions of a kind, as it holds no body.
    for (const kind of options.served ?? []) this.readable.push(partial(kind, this.find(kind)?.watch));
  }

  get watches(): WatchSpec[] {
    return [...new Set(this.readable.flatMap(({ watch }) => watch ?? []))];
  }

  get copyable(): Copy['kind'][] {
    return (['ConfigMap', 'Secret'] as const).filter((name) => this.find(COPY_KINDS[name]));
  }

  /** In any version. */
  find(type: Type): ObjectKind | undefined {
    return this.readable.find((kind) => isKind(type, kind));
  }

  ofObject(type: Type): ObjectKind | Verdict {
    const kind = this.readable.find(({ apiVersion, kind }) => apiVersion === type.apiVersion && kind === type.kind);
    if (kind && this.allows(kind)) return kind;
    const guess = this.guess(type);
    if (!this.allows(guess)) return this.notAllowed(guess);
    if (!this.options.served && !this.find(type)) return partial(guess);
    const cause = `The cluster serves no namespaced ${type.kind} in ${type.apiVersion}`;
    return stalled('KindNotServed', `${cause}. Install its CRD, or correct the apiVersion.`);
  }

  ofCopy({ kind }: Copy): ObjectKind | Verdict {
    if (this.copyable.includes(kind)) return COPY_KINDS[kind];
    return kind === 'Secret'
      ? stalled(NOT_ALLOWED, 'Secrets are copied only in an installation made with --copy-secrets.')
      : this.notAllowed(CONFIG_MAP);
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

  private notAllowed(kind: Kind): Verdict {
    return stalled(
      NOT_ALLOWED,
      `${groupKind(kind)} is not among the installation's kinds. Install with ${this.flagToAllow(kind)}`,
    );
  }
}
