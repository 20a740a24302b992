/** Takes access away. This never waits for another step, and goes on while a team is stalled or suspended. */
import type { Action } from '../engine/actions.js';
import { repairReport } from '../engine/converge.js';
import { writersOf } from '../engine/drift.js';
import type { RoleBinding, Subject } from '../kube/builtin.js';
import { FIELD_MANAGER } from '../kube/client.js';
import { isDeleting, type Stored } from '../kube/objects.js';
import { nonEmpty, uniqueBy } from '../support/json.js';
import { bindingObject } from './chart.js';
import { TEAM_BINDING } from './children.js';
import type { Intent } from './intent.js';
import { allMembers, subjectId, subjectsWithRole } from './members.js';
import type { Observation } from './observe.js';

export interface Revocations {
  actions: Action[];
  /** The children as these actions leave them. */
  children: Stored[];
}

export function planRevocations(
  { team, children }: Observation,
  { entitled, kept, obstacle }: Intent,
  namespace: string,
): Revocations {
  const result: Revocations = { actions: [], children: [...children] };
  if (!entitled) return result;
  const bindings = children.filter(
    (child) => child.kind === TEAM_BINDING.kind && TEAM_BINDING.isOurs(child),
  ) as Stored<RoleBinding>[];
  const [allowed, before, after] = [entitled, team.status?.applied ?? {}, kept ?? {}].map(allMembers);

  for (const role of new Set([
    ...bindings.map(({ roleRef }) => roleRef.name),
    ...(after ?? []).map((member) => member.role),
  ])) {
    const ids = (members = allowed): Set<string> => new Set(subjectsWithRole(members ?? [], role).map(subjectId));
    const [mayHave, wasGiven] = [ids(allowed), ids(before)];
    const live = bindings.find(({ roleRef }) => roleRef.name === role);
    const rivals = live ? writersOf(live, ['subjects']).filter((manager) => manager !== FIELD_MANAGER) : [];
    // In a restored backup every subject was written by someone else, and nothing tells which of them we gave.
    const addedByHand = (subject: Subject): boolean =>
      rivals.length > 0 && team.status?.applied !== undefined && !wasGiven.has(subjectId(subject));
    // Suspension stops repair, so what someone added by hand stays.
    const stays = (subject: Subject): boolean =>
      mayHave.has(subjectId(subject)) || (obstacle?.state === 'paused' && addedByHand(subject));
    const leaving = live?.subjects?.filter((subject) => !stays(subject)) ?? [];
    const demoted = subjectsWithRole(after ?? [], role).filter((subject) => !wasGiven.has(subjectId(subject)));
    const subjects = uniqueBy([...(live?.subjects?.filter(stays) ?? []), ...demoted], subjectId);
    if (leaving.length === 0 && subjects.length === (live?.subjects?.length ?? 0)) continue;

    const index = live ? result.children.indexOf(live) : -1;
    const actions: Action[] = [];
    if (subjects.length > 0) {
      const object = bindingObject(team.metadata.name, namespace, role, subjects);
      actions.push({ type: 'apply', kind: TEAM_BINDING, object, onlyIf: live });
    } else if (live) actions.push(...emptyOut(live, mayHave.size > 0));
    if (live && leaving.some(addedByHand)) {
      const report = repairReport(live, [{ path: ['subjects'], desired: subjects, live: live.subjects, added: false }]);
      Object.assign(actions.at(-1) as Action, report);
    }
    result.actions.push(...actions);
    if (!live) continue;
    if (actions.at(-1)?.type === 'delete') result.children.splice(index, 1);
    else result.children[index] = { ...live, subjects: nonEmpty(subjects) };
  }
  return result;
}

/** Someone's finalizer would keep a deleted binding in force, so such a binding is emptied first. */
function emptyOut(object: Stored<RoleBinding>, stillWanted: boolean): Action[] {
  const empty: Action = {
    type: 'patch',
    kind: TEAM_BINDING,
    object,
    operations: [{ op: 'remove', path: '/subjects' }],
  };
  if (stillWanted || isDeleting(object)) return [empty];
  return [...(object.metadata.finalizers?.length ? [empty] : []), { type: 'delete', kind: TEAM_BINDING, object }];
}
