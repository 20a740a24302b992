import type { InstallOptions } from '../../api/installation.js';
import { type TeamSpace, teamSpace, type TeamSpaceSpec } from '../../api/teamspace.js';
import type { Validator } from '../../api/validate.js';
import { keeperOf } from '../../apply/keepers.js';
import type { Namespace } from '../../kube/builtin.js';
import type { Kind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { mergeSpec } from '../../team/model/inherit.js';
import { sizeErrors } from '../../team/model/spec.js';
import { resourceErrors } from '../../team/quota/limit-range.js';
import { type Cause, Causes, type Needs, type Note } from './notes.js';

/** A namespace, and what is in it. */
export interface NamespaceContents {
  namespace: Namespace;
  /** Of the pods, those that count against a quota. */
  objects: KubeObject[];
  /** A pod or a template that reaches the node, in words. Under a Pod Security level none is looked for. */
  nodeAccess?: string;
  /** Capsule's, if the namespace belongs to one that exists. */
  tenant?: KubeObject;
}

export function itemOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.name}`;
}

/** A TeamSpace that grows one field at a time, and takes only what the CRD and the worker accept. */
export class Draft {
  readonly notes: Note[] = [];
  /** Live objects that the TeamSpace says all of under another name, so that they can go once it is Ready. */
  readonly superseded: KubeObject[] = [];
  /** Live objects that the worker takes over as they are. */
  readonly adopted: KubeObject[] = [];

  constructor(
    private readonly name: string,
    public spec: TeamSpaceSpec,
    readonly contents: NamespaceContents,
    readonly options: InstallOptions,
    private readonly validate: Validator,
  ) {}

  get manifest(): TeamSpace {
    return teamSpace(this.name, this.spec);
  }

  live<T extends KubeObject>({ kind }: Pick<Kind<T>, 'kind' | 'type'>): T[] {
    return this.contents.objects.filter((object): object is T => object.kind === kind);
  }

  /** Takes the fields, or says why not. */
  take(fields: Partial<TeamSpaceSpec>): string | undefined {
    const refusal = this.refusalOf(fields);
    if (!refusal) this.spec = { ...this.spec, ...fields };
    return refusal;
  }

  refusalOf(fields: Partial<TeamSpaceSpec>): string | undefined {
    const spec = { ...this.spec, ...fields };
    const team = { ...this.manifest, spec };
    // The other fields were validated when they were taken.
    const refusal =
      this.validate({ ...team, spec: { pods: 1, ...fields } })[0] ??
      resourceErrors('containerDefaults', spec.containerDefaults)[0] ??
      sizeErrors(team, mergeSpec(spec))[0];
    return refusal && `${refusal.path.at(-1) ?? 'spec'}: ${refusal.message}`;
  }

  /** Takes the fields, or notes why `what` is left out. */
  offer(what: string, fields: Partial<TeamSpaceSpec>): boolean {
    const refusal = this.take(fields);
    if (refusal) this.note(Causes.refused, `${what} (${refusal})`);
    return !refusal;
  }

  note(cause: Cause, item?: string, needs?: Needs): void {
    this.notes.push({ ...cause, item, needs });
  }

  /** Those that nothing else keeps. The others are noted. */
  unkept<T extends KubeObject>(kind: Kind<T>): T[] {
    return this.live(kind).filter((object) => {
      const keeper = keeperOf(object);
      if (keeper === 'HNC') this.note(Causes.propagated, itemOf(object));
      else if (keeper) this.note(Causes.kept, `${itemOf(object)} (${keeper})`);
      return !keeper;
    });
  }
}
