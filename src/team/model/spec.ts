/** A team's spec once its parent and its class are merged in. */
import { NAMESPACE_PREFIX } from '../../api/names.js';
import { milli, type Quantity } from '../../api/quantity.js';
import { canonicalResources, withCanonicalKeys } from '../../api/resource-list.js';
import type { Rules } from '../../api/rules.js';
import { declaredSize, KIB, MOST_ANNOTATIONS, MOST_STORED, storedSize, tooLarge } from '../../api/size.js';
import type { Member } from '../../api/spec-fields.js';
import { type TeamSpace, type TeamSpaceSpec, type TeamSpaceStatus, UNLIMITED } from '../../api/teamspace.js';
import type { FieldError } from '../../api/validate.js';
import type { ExtraCondition } from '../../apply/status.js';
import { groupKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import type { Event } from '../../runtime/events.js';
import { nonEmpty } from '../../util/json.js';

type Inherited =
  'memory' | 'quota' | 'containerDefaults' | 'network' | 'podSecurity' | 'namespaceMetadata' | 'copies' | 'sleep';

/** All that a team's objects are made from. */
export interface EffectiveSpec extends Pick<TeamSpaceSpec, 'pods' | 'className' | 'parent' | 'objects' | Inherited> {
  cpu: string;
  burst?: TeamSpaceSpec['burst'];
  /** The lists stay apart, so that each can stand in for a source that cannot be read. */
  members?: Member[];
  classMembers?: Member[];
  parentMembers?: Member[];
  classObjects?: KubeObject[];
  parentObjects?: KubeObject[];
  /** Those in force, and beside them what each source gave, for the same reason. */
  rules?: Rules;
  classRules?: Rules;
  parentRules?: Rules;
  /** Set only if it is not `team-<parent>`. */
  parentNamespace?: string;
}

/** The spec that was last applied. It also says which children were made, and who was given access. */
export function lastApplied({ status }: TeamSpace): EffectiveSpec | undefined {
  return status?.applied;
}

/** The ResourceQuota's `hard`. */
export function hardLimits({ pods, cpu, memory, quota = {} }: EffectiveSpec): Record<string, string> {
  return {
    ...canonicalResources(quota),
    pods: String(pods),
    ...(cpu !== UNLIMITED && { 'requests.cpu': cpu }),
    ...(memory && { 'requests.memory': memory }),
  };
}

/** The same spec with these limits. `undefined` removes one. */
export function withLimits(effective: EffectiveSpec, limits: Record<string, string | undefined>): EffectiveSpec {
  const { pods, 'requests.cpu': cpu, 'requests.memory': memory, ...quota } = limits;
  const others = Object.entries({ ...withCanonicalKeys(effective.quota), ...quota }).filter(
    (limit): limit is [string, Quantity] => limit[1] !== undefined,
  );
  return {
    ...effective,
    pods: 'pods' in limits ? Number(milli(pods ?? 0) / 1000n) : effective.pods,
    cpu: 'requests.cpu' in limits ? (cpu ?? UNLIMITED) : effective.cpu,
    memory: 'requests.memory' in limits ? memory : effective.memory,
    quota: nonEmpty(Object.fromEntries(others)),
  };
}

/** The namespace that a TeamSpace asks for. */
export function targetNamespace({ metadata, spec }: TeamSpace): string {
  return typeof spec?.namespace === 'string' ? spec.namespace : NAMESPACE_PREFIX + metadata.name;
}

export type Objects = Pick<EffectiveSpec, 'objects' | 'parentObjects' | 'classObjects'>;

/** The nearest list comes first. */
export function allObjects({ objects = [], parentObjects = [], classObjects = [] }: Objects): KubeObject[] {
  return [...objects, ...parentObjects, ...classObjects];
}

export function objectId(object: Pick<KubeObject, 'apiVersion' | 'kind' | 'metadata'>): string {
  return `${groupKind(object)} ${object.metadata.name}`;
}

/** What one feature adds to the team's status. */
export interface StatusPart {
  status?: TeamSpaceStatus;
  conditions?: ExtraCondition[];
  events?: Event[];
  requeueAfterMs?: number | false;
}

/** The CRD bounds the team and its class each alone, and cannot see the object's own metadata. */
export function sizeErrors(team: TeamSpace, effective: EffectiveSpec, ruleMarks: object = {}): FieldError[] {
  const bytes = (map: object = {}): number => Buffer.byteLength(Object.entries(map).flat().join(''));
  const annotations = bytes(effective.namespaceMetadata?.annotations) + bytes(ruleMarks);
  if (annotations > MOST_ANNOTATIONS) {
    const message = `with what it inherits, comes to ${Math.ceil(annotations / KIB)} KiB, and the limit is ${MOST_ANNOTATIONS / KIB} KiB. Shorten or remove some`;
    const field = 2 * bytes(ruleMarks) > annotations ? ['rules'] : ['namespaceMetadata', 'annotations'];
    return [{ path: ['spec', ...field], message }];
  }
  const size = declaredSize(team) + storedSize(effective);
  if (size <= MOST_STORED) return [];
  return [{ path: [], message: tooLarge('with the status, which repeats the settings, the object', size) }];
}
