/** Who may have access, told from whatever can be read of a team's declaration. It is pure. */
import type { Member } from '../../api/settings.js';
import type { TeamSpaceSpec } from '../../api/teamspace.js';
import type { Problem } from '../../api/validate.js';
import { ifPresent, type Read } from '../../kube/read.js';
import type { Access } from './access.js';
import { claimOf } from './claimed.js';
import type { Declaration } from './declaration.js';
import { localMembers, localObjects } from './localize.js';
import { inheritedObjects, lastApplied } from './settings.js';

type Field = 'members' | 'objects';
/** Unset if it cannot be told. */
type List<F extends Field> = TeamSpaceSpec[F];

/**
 * A list that cannot be read is not an empty list, so the one last applied stands in for it. A class or a parent that
 * does not exist gives nothing, unless `despiteMissing`.
 */
export function entitledAccess(declaration: Declaration, despiteMissing = false): Access | undefined {
  const { team, parent, teamClass, former } = declaration;
  const applied = lastApplied(team);
  const from = <T, L>(source: Read<T> | undefined, list: (found: T) => L | undefined): L | never[] | undefined => {
    if (source?.state === 'present') return list(source.value);
    return source?.state === 'unknown' || (despiteMissing && (source ?? !applied)) ? undefined : [];
  };
  const ofParent = <F extends Field>(field: F): List<F> => {
    const { spec } = team;
    if (spec && (spec.parent === undefined || (field === 'members' && spec.inheritMembers === false))) return [];
    if (!parent) return undefined;
    return from(parent.state === 'absent' ? (former ?? declaration).parent : parent, (found) => {
      const [list, accounts] = [own(found, field), field === 'members' ? claimingAccounts(declaration) : []];
      return list && accounts && ([...list, ...accounts] as List<F>);
    });
  };
  const ofClass = <F extends Field>(field: F): List<F> => {
    // A parent that is missing may have named a class.
    const isMissing = (teamClass ?? parent)?.state === 'absent';
    if (!teamClass && !isMissing)
      return team.spec && team.spec.className === undefined && parent?.state !== 'unknown' ? [] : undefined;
    const source = (isMissing && former) || declaration;
    return from(source.teamClass, () => classList(source, field));
  };
  const lists = <F extends Field>(field: F): List<F>[] => [own(declaration, field), ofParent(field), ofClass(field)];
  const members = lists('members').map((list) => localMembers(list, team));
  const objects = lists('objects').map((list) => localObjects(list, team));
  if (!applied && members.includes(undefined)) return undefined;
  return {
    members: members[0] ?? applied?.members,
    parentMembers: members[1] ?? applied?.parentMembers,
    classMembers: members[2] ?? applied?.classMembers,
    objects: objects[0] ?? applied?.objects,
    parentObjects: inheritedObjects(team.spec, objects[1] ?? applied?.parentObjects),
    classObjects: objects[2] ?? applied?.classObjects,
  };
}

/**
 * An inherited ServiceAccount with no namespace is the child's own. The one that made a claim is the parent's, and has
 * to be able to deploy there too.
 */
export function claimingAccounts({ team, parent }: Declaration): Member[] | undefined {
  const found = claimOf(team) && parent && ifPresent(parent);
  if (!found) return [];
  const ofClass = found.teamClass && found.teamClass.state !== 'absent' ? classList(found, 'members') : [];
  const accounts = [...(own(found, 'members') ?? []), ...(ofClass ?? [])].filter(
    ({ kind, namespace, role }) => kind === 'ServiceAccount' && !namespace && role !== 'view',
  );
  return ofClass && localMembers(accounts, found.team);
}

function own<F extends Field>({ team, problems }: Declaration, field: F): List<F> {
  return team.spec && readable(team.spec[field], problems, ['spec', field]);
}

function classList<F extends Field>(
  { teamClass, classProblems }: Pick<Declaration, 'teamClass' | 'classProblems'>,
  field: F,
): List<F> {
  const spec = teamClass && ifPresent(teamClass)?.spec;
  return spec && readable(spec.defaults?.[field] as List<F>, classProblems, ['spec', 'defaults', field]);
}

/** The well-formed items, or `undefined` if the list itself, or something that holds it, is malformed. */
function readable<L extends unknown[] | undefined>(list: L, problems: readonly Problem[], at: readonly string[]): L {
  const related = problemsAt(problems, at).filter(({ missingOption }) => !missingOption);
  if (related.some(({ path }) => path.length <= at.length) && !Array.isArray(list)) return undefined as L;
  return (list ?? []).filter((_, index) => !related.some(({ path }) => path[at.length] === index)) as L;
}

/** Those of the field, of what it holds, and of what holds it. */
export function problemsAt(problems: readonly Problem[], at: readonly string[]): Problem[] {
  return problems.filter(({ path }) => path.length > 0 && at.every((step, i) => i >= path.length || path[i] === step));
}
