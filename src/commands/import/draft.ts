import type { SchemaOptions } from '../../api/installation.js';
import { API_VERSION } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace, type TeamSpaceSpec } from '../../api/teamspace.js';
import type { Validator } from '../../api/validate.js';
import { mergeSettings, resourceProblems, sizeProblems } from '../../controllers/teamspace/settings.js';
import type { LimitRange, Namespace, Pod, ResourceQuota, RoleBinding } from '../../kube/builtin.js';
import type { KubeObject } from '../../kube/objects.js';
import { keeperOf } from './keepers.js';
import { type Cause, Causes, type Needs, type Note } from './notes.js';

/** A namespace, and what is in it. */
export interface NamespaceContents {
  namespace: Namespace;
  quotas: ResourceQuota[];
  limitRanges: LimitRange[];
  bindings: RoleBinding[];
  roles: KubeObject[];
  networkPolicies: KubeObject[];
  serviceAccounts: KubeObject[];
  /** Those that count against a quota. */
  pods: Pod[];
  services: KubeObject[];
  /** A pod or a template that reaches the node, in words. Under a Pod Security level none is looked for. */
  nodeAccess?: string;
}

export function nameOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.name}`;
}

/** A TeamSpace that grows one setting at a time, and takes only what the CRD and the worker accept. */
export class Draft {
  readonly notes: Note[] = [];
  /** Live objects that the TeamSpace says all of under another name, so that they can go once it is Ready. */
  readonly superseded: KubeObject[] = [];
  /** Live objects that the worker takes over as they are. */
  readonly adopted: KubeObject[] = [];

  constructor(
    private readonly name: string,
    public spec: TeamSpaceSpec,
    readonly options: SchemaOptions,
    private readonly validate: Validator,
  ) {}

  get manifest(): TeamSpace {
    return { apiVersion: API_VERSION, kind: TEAMSPACE.kind, metadata: { name: this.name }, spec: this.spec };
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
    // The other fields were judged when they were taken.
    const refusal =
      this.validate({ ...team, spec: { pods: 1, ...fields } })[0] ??
      resourceProblems('containerDefaults', spec.containerDefaults)[0] ??
      sizeProblems(team, mergeSettings(spec))[0];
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
  unkept<T extends KubeObject>(objects: readonly T[]): T[] {
    return objects.filter((object) => {
      const keeper = keeperOf(object);
      if (keeper === 'HNC') this.note(Causes.propagated, nameOf(object));
      else if (keeper) this.note(Causes.kept, `${nameOf(object)} (${keeper})`);
      return !keeper;
    });
  }
}
