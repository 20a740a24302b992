/** Access is the members, and the Roles and RoleBindings among the objects. This takes it away, and adds none. It is pure. */
import { POLICY_RULE, SUBJECT } from '../../api/manifests.js';
import type { Schema } from '../../api/schema.js';
import type { Member } from '../../api/settings.js';
import { schemaProblems } from '../../api/validate.js';
import {
  CLUSTER_ROLE,
  type PolicyRule,
  ROLE,
  ROLE_BINDING,
  type RoleBinding,
  type Subject,
} from '../../kube/builtin.js';
import { groupKind, isKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { nonEmpty, sameJson } from '../../support/json.js';
import { allMembers, type Members, subjectId, withoutNewAccess } from './members.js';
import type { Settings } from './settings.js';

type Objects = Pick<Settings, 'objects' | 'parentObjects' | 'classObjects'>;
export type Access = Members & Objects;

/** The nearest list comes first. */
export function allObjects({ objects = [], parentObjects = [], classObjects = [] }: Objects): KubeObject[] {
  return [...objects, ...parentObjects, ...classObjects];
}

/** Whether it binds a ClusterRole that is not among these. */
export function bindsRoleBeyond(object: KubeObject, roles: readonly string[]): boolean {
  const { roleRef } = object as Partial<RoleBinding>;
  return roleRef?.kind === CLUSTER_ROLE.kind && !roles.includes(roleRef.name);
}

export function objectId(object: Pick<KubeObject, 'apiVersion' | 'kind' | 'metadata'>): string {
  return `${groupKind(object)} ${object.metadata.name}`;
}

export function isAccess(object: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  return isKind(object, ROLE) || isKind(object, ROLE_BINDING);
}

/** What the team had, less what it is no longer entitled to. The `withheld` count as had, should their source be back. */
export function withoutWithdrawn(had: Settings, entitled: Access, withheld: Member[] = []): Settings {
  const held = { members: [...allMembers(had), ...withheld] };
  return { ...had, ...withoutNewAccess(entitled, held), ...narrowedObjects(had, entitled, isAccess) };
}

/** What was applied, if the stage that gives access did not run. */
export function withoutAdditions(wanted: Settings, had: Access = {}): Settings {
  const objects = narrowedObjects(wanted, had, (object) => isKind(object, ROLE_BINDING));
  return { ...wanted, ...withoutNewAccess(wanted, had), ...objects };
}

/** With only the access that `held` gives too. */
export function withinAccess(settings: Settings, held: Access): Settings {
  return { ...settings, ...withoutNewAccess(settings, held), ...narrowedObjects(settings, held, isAccess) };
}

function narrowedObjects(given: Objects, bound: Objects, concerns: (object: KubeObject) => boolean): Objects {
  const narrow = (list: KubeObject[] | undefined): KubeObject[] | undefined =>
    nonEmpty(list?.flatMap((object) => (concerns(object) ? (narrowed(object, bound) ?? []) : [object])));
  return {
    objects: narrow(given.objects),
    parentObjects: narrow(given.parentObjects),
    classObjects: narrow(given.classObjects),
  };
}

/** A Role or a RoleBinding with only what its counterpart gives too. It is the same object if that is all, and unset if it has to go. */
export function narrowed(object: KubeObject, bound: Objects): KubeObject | undefined {
  const other = allObjects(bound).find((candidate) => objectId(candidate) === objectId(object));
  const field = isKind(object, ROLE) ? 'rules' : 'subjects';
  const role = (binding: KubeObject): unknown[] => {
    const { kind, name } = (binding as Partial<RoleBinding>).roleRef ?? {};
    return [kind, name];
  };
  if (!other || !sameJson(role(object), role(other))) return undefined;
  // A list that is malformed is not an empty one.
  if (!Array.isArray(object[field]) || !Array.isArray(other[field] ?? [])) return object;
  const items = <T>(of: KubeObject, schema: Schema): T[] =>
    ((of[field] ?? []) as T[]).filter((item) => schemaProblems(schema, item, []).length === 0);
  const staying = new Set(field === 'subjects' ? items<Subject>(other, SUBJECT).map(subjectId) : []);
  const left =
    field === 'rules'
      ? items<PolicyRule>(object, POLICY_RULE).flatMap((rule) => within(rule, items(other, POLICY_RULE)))
      : items<Subject>(object, SUBJECT).filter((subject) => staying.has(subjectId(subject)));
  return sameJson(left, object[field]) ? object : { ...object, [field]: left };
}

function within(rule: PolicyRule, bounds: readonly PolicyRule[]): PolicyRule[] {
  const common = (a: string[] = [], b: string[] = []): string[] =>
    b.includes('*') ? a : a.includes('*') ? b : a.filter((item) => b.includes(item));
  const names = (of: PolicyRule): string[] => nonEmpty(of.resourceNames) ?? ['*'];
  const parts = bounds.flatMap((bound): PolicyRule[] => {
    const resourceNames = common(names(rule), names(bound));
    const part = {
      apiGroups: common(rule.apiGroups, bound.apiGroups),
      resources: common(rule.resources, bound.resources),
      verbs: common(rule.verbs, bound.verbs),
    };
    if (![resourceNames, ...Object.values(part)].every(nonEmpty)) return [];
    return [{ ...part, resourceNames: sameJson(resourceNames, names(rule)) ? rule.resourceNames : resourceNames }];
  });
  return parts.some((part) => sameJson(part, rule)) ? [rule] : parts;
}
