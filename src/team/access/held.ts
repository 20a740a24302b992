/** Who holds which role by a team's status, from which source, and the Events that tell of a change. */
import { manifestErrors } from '../../api/manifests.js';
import type { Member } from '../../api/spec-fields.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { normal } from '../../apply/actions.js';
import type { Subject } from '../../kube/builtin.js';
import { keyOf } from '../../kube/objects.js';
import type { Event } from '../../runtime/events.js';
import { uniqueBy } from '../../util/json.js';
import { quoted } from '../../util/text.js';
import { localMembers } from '../model/localize.js';
import { bindingsAmong, membersIn, subjectKey } from '../model/members.js';
import type { Overlay } from '../model/overlay.js';
import { allObjects, type EffectiveSpec, lastApplied } from '../model/spec.js';

export interface HeldRole {
  subject: Subject;
  role: string;
  source: 'team' | 'parent' | 'class' | 'object' | 'overlay';
  /** The source's name. */
  from: string;
  until?: string;
}

export function heldRoles(team: TeamSpace, overlays: readonly Overlay[]): HeldRole[] {
  const applied = lastApplied(team) ?? ({} as Partial<EffectiveSpec>);
  const given = (members: Member[] | undefined, source: HeldRole['source'], from = '', until?: string): HeldRole[] =>
    (members ?? []).map(({ role, ...subject }) => ({ subject, role, source, from, until }));
  const declared = bindingsAmong(allObjects(applied)).filter((binding) => manifestErrors(binding).length === 0);
  return [
    ...given(applied.members, 'team', team.metadata.name),
    ...given(applied.parentMembers, 'parent', applied.parent),
    ...given(applied.classMembers, 'class', applied.className),
    ...declared.flatMap((binding) =>
      given(localMembers(membersIn([binding]).members, team), 'object', binding.metadata.name),
    ),
    ...overlays.flatMap(({ started, members, source, until }) =>
      started ? given(members, 'overlay', source, until) : [],
    ),
  ];
}

/** Such as `class standard`, or `grant night-1`. */
export function describeSource({ source, from }: Pick<HeldRole, 'source' | 'from'>): string {
  return source === 'overlay'
    ? from.replace('/', ' ')
    : `${source === 'object' ? 'declared RoleBinding' : source} ${from}`;
}

/** A role that only moves from one source to another is neither gained nor lost. */
export function accessEvents(before: readonly HeldRole[], after: readonly HeldRole[]): Event[] {
  const id = ({ subject, role }: HeldRole): string => `${subjectKey(subject)} ${role}`;
  const only = (these: readonly HeldRole[], others: readonly HeldRole[], reason: string, verb: string): Event[] => {
    const ids = new Set(others.map(id));
    return uniqueBy(these, id).flatMap((held) => {
      const { subject, role } = held;
      const message = `${subject.kind} ${quoted(keyOf(subject))} ${verb} the role ${role}, from ${describeSource(held)}`;
      return ids.has(id(held)) ? [] : normal(reason, message);
    });
  };
  return [...only(before, after, 'AccessRevoked', 'lost'), ...only(after, before, 'AccessGranted', 'got')];
}
