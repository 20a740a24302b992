/** Who may have access, told from whatever can be read of a team's inputs, and a spec narrowed to that. Narrowing adds nothing. */
import { POLICY_RULE, SUBJECT } from '../../api/manifests.js';
import type { Schema } from '../../api/schema.js';
import type { Member } from '../../api/spec-fields.js';
import type { TeamSpaceStatus } from '../../api/teamspace.js';
import { schemaErrors } from '../../api/validate.js';
import { type PolicyRule, ROLE, ROLE_BINDING, type RoleBinding, type Subject } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { groupBy, nonEmpty, sameJson, uniqueBy } from '../../util/json.js';
import { inheritedObjects } from '../model/inherit.js';
import type { Layer, TeamInputs } from '../model/inputs.js';
import { localMembers, withVariables } from '../model/localize.js';
import { type Access, allMembers, isAccess, type Members, subjectId } from '../model/members.js';
import { allObjects, type EffectiveSpec, objectId, type Objects } from '../model/spec.js';

const NOTHING: Layer = { members: [], objects: [] };

/**
 * A list that cannot be read is not an empty list, so the one last applied stands in for it. A class or a parent that
 * does not exist gives nothing, unless `despiteMissing`.
 */
export function allowedAccessOf(inputs: TeamInputs, despiteMissing = false): Access | undefined {
  const { team, own, parent, teamClass, claimMembers, former = inputs } = inputs;
  const [{ spec }, applied] = [team, team.status?.applied];
  const from = (source: Read<unknown> | undefined, layer: Layer | undefined): Layer | undefined => {
    if (source?.state === 'present') return layer;
    return source?.state === 'unknown' || (despiteMissing && (source ?? !applied)) ? undefined : NOTHING;
  };

  const above = parent?.state === 'absent' ? former.parent : parent;
  const { members, objects } = ifPresent(above)?.own ?? {};
  const ofParent =
    spec && spec.parent === undefined
      ? NOTHING
      : parent && from(above, { members: members && claimMembers && [...members, ...claimMembers], objects });
  // A parent that is missing may have named a class.
  const isMissing = (teamClass ?? parent)?.state === 'absent';
  const hasNoClass = spec && spec.className === undefined && parent?.state !== 'unknown';
  const source = isMissing ? former : inputs;
  const ofClass =
    teamClass || isMissing ? from(source.teamClass, source.classDefaults) : hasNoClass ? NOTHING : undefined;

  const lists = [own?.members, spec?.inheritMembers === false ? [] : ofParent?.members, ofClass?.members];
  if (!applied && lists.includes(undefined)) return undefined;
  return {
    members: localMembers(lists[0], team) ?? applied?.members,
    parentMembers: localMembers(lists[1], team) ?? applied?.parentMembers,
    classMembers: localMembers(lists[2], team) ?? applied?.classMembers,
    objects: withVariables(own?.objects, team) ?? applied?.objects,
    parentObjects: inheritedObjects(spec, withVariables(ofParent?.objects, team) ?? applied?.parentObjects),
    classObjects: withVariables(ofClass?.objects, team) ?? applied?.classObjects,
  };
}

/** Each includes the ones before it. Other roles have no order that we could know. */
const ROLE_LADDER = ['view', 'edit', 'admin'];

/** What the team had, less what it is no longer allowed. The `withheld` count as had, should their source be back. */
export function withoutWithdrawn(had: EffectiveSpec, allowedAccess: Access, withheld: Member[] = []): EffectiveSpec {
  const held = { members: [...allMembers(had), ...withheld] };
  return { ...had, ...withoutNewAccess(allowedAccess, held), ...narrowedObjects(had, allowedAccess, isAccess) };
}

/** What was applied, if the stage that gives access did not run. */
export function withoutAdditions(wanted: EffectiveSpec, had: Access = {}): EffectiveSpec {
  const objects = narrowedObjects(wanted, had, (object) => isKind(object, ROLE_BINDING));
  return { ...wanted, ...withoutNewAccess(wanted, had), ...objects };
}

/** With only the inherited access that `held` gives too. */
export function withinHeld(effective: EffectiveSpec, held: Access): EffectiveSpec {
  const narrower = { ...withoutNewAccess(effective, held), ...narrowedObjects(effective, held, isAccess) };
  return { ...effective, ...narrower, members: effective.members, objects: effective.objects };
}

function narrowedObjects(given: Objects, bound: Objects, concerns: (object: KubeObject) => boolean): Objects {
  const narrow = (list: KubeObject[] | undefined): KubeObject[] | undefined =>
    nonEmpty(list?.flatMap((object) => (concerns(object) ? (narrowed(object, bound) ?? []) : [object])));
  const { objects, parentObjects, classObjects } = given;
  return { objects: narrow(objects), parentObjects: narrow(parentObjects), classObjects: narrow(classObjects) };
}

/** A Role or a RoleBinding with only what its counterpart gives too. It is the same object if that is all, and unset if it has to go. */
export function narrowed(object: KubeObject, bound: Objects): KubeObject | undefined {
  const other = allObjects(bound).find((candidate) => objectId(candidate) === objectId(object));
  const field = isKind(object, ROLE) ? 'rules' : 'subjects';
  const [role, otherRole] = [object, other].map((binding) => (binding as Partial<RoleBinding> | undefined)?.roleRef);
  if (!other || role?.kind !== otherRole?.kind || role?.name !== otherRole?.name) return undefined;
  // A list that is malformed is not an empty one.
  if (!Array.isArray(object[field]) || !Array.isArray(other[field] ?? [])) return object;
  const items = <T>(of: KubeObject, schema: Schema): T[] =>
    ((of[field] ?? []) as T[]).filter((item) => schemaErrors(schema, item, []).length === 0);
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

/** Those whom a class or a parent that is away had given, and who get their role back with it. */
export function withheldMembers(before: TeamSpaceStatus, applied?: EffectiveSpec): Member[] | undefined {
  const id = (member: Member): string => `${subjectId(member)} ${member.role}`;
  const staying = new Set(allMembers(applied ?? {}).map(id));
  const inherited = [...(before.withheldMembers ?? []), ...allMembers({ ...before.applied, members: [] })];
  return nonEmpty(uniqueBy(inherited, id).filter((member) => !staying.has(id(member))));
}

/** The wanted members who already held that role or a higher one. This is all that a stalled or suspended team gets. */
export function withoutNewAccess({ members, classMembers, parentMembers }: Members, held: Members): Members {
  const bySubject = groupBy(allMembers(held), subjectId);
  const keep = (list: Member[] | undefined): Member[] | undefined =>
    nonEmpty(list?.filter((one) => bySubject.get(subjectId(one))?.some(({ role }) => includesRole(role, one.role))));
  return { members: keep(members), classMembers: keep(classMembers), parentMembers: keep(parentMembers) };
}

function includesRole(held: string, wanted: string): boolean {
  return held === wanted || (ROLE_LADDER.includes(wanted) && ROLE_LADDER.indexOf(held) > ROLE_LADDER.indexOf(wanted));
}
