/** Fills in what a spec leaves to the team that it is for. */
import type { Member } from '../../api/spec-fields.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { KubeObject } from '../../kube/objects.js';
import { isRecord, mapValues, nonEmpty } from '../../util/json.js';
import type { Access } from './members.js';
import { objectId, targetNamespace } from './spec.js';

/** With one more `$`, it is escaped. */
const VARIABLE = /(\$?)\$\((TEAMSPACE|NAMESPACE|PARENT)\)/g;

function mapStrings<T>(value: T, convert: (text: string) => string): T {
  if (typeof value === 'string') return convert(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, convert)) as T;
  return isRecord(value) ? (mapValues(value, (field) => mapStrings(field, convert)) as T) : value;
}

/** The manifest that gives this very object. */
export function escaped(object: KubeObject): KubeObject {
  return mapStrings(object, (text) => text.replace(VARIABLE, (variable) => `$${variable}`));
}

export function localMembers(members: Member[] | undefined, team: TeamSpace): Member[] | undefined {
  return members?.map((member) =>
    member.kind === 'ServiceAccount' && !member.namespace ? { ...member, namespace: targetNamespace(team) } : member,
  );
}

/** Replaces the variables in every text of the value. */
export function withVariables<T>(value: T, team: TeamSpace): T {
  const { name } = team.metadata;
  const values = { TEAMSPACE: name, NAMESPACE: targetNamespace(team), PARENT: team.spec?.parent ?? name };
  return mapStrings(value, (text) =>
    text.replace(VARIABLE, (whole, escape: string, variable: keyof typeof values) =>
      escape ? whole.slice(1) : values[variable],
    ),
  );
}

/** An object that a nearer list replaces is left out. */
export function localized<T extends Access>(effective: T, team: TeamSpace): T {
  const taken = new Set<string>();
  const notReplaced = (list: KubeObject[] | undefined): KubeObject[] | undefined => {
    const left = withVariables(list, team)?.filter((object) => !taken.has(objectId(object)));
    for (const object of left ?? []) taken.add(objectId(object));
    return nonEmpty(left);
  };
  return {
    ...effective,
    members: localMembers(effective.members, team),
    parentMembers: localMembers(effective.parentMembers, team),
    classMembers: localMembers(effective.classMembers, team),
    objects: notReplaced(effective.objects),
    parentObjects: notReplaced(effective.parentObjects),
    classObjects: notReplaced(effective.classObjects),
  };
}
