/** The part of a team's status that shows each grant's start and end. It is pure. */
import type { GrantEntry } from '../../api/teamspace.js';
import { actionsOf, type Notice } from '../../apply/actions.js';
import type { ChildKind } from '../../apply/drift.js';
import type { Execution } from '../../apply/execute.js';
import type { RoleBinding } from '../../kube/builtin.js';
import { keyOf, type Stored, timestamp } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { nonEmpty } from '../../support/json.js';
import { hasChildName, TEAM_BINDING, TEAM_QUOTA } from './children.js';
import { grantsAhead } from './grants.js';
import { subjectKey } from './members.js';
import type { Observation } from './observe.js';
import type { TeamPlan } from './plan.js';

const MOST_ENDED = 10;
const MOST_HOLDERS = 10;

export function concludeGrants(
  { team, outsideBindings }: Observation,
  plan: TeamPlan,
  execution: Execution<unknown>,
  revoked: boolean,
  now: number,
): { grants?: GrantEntry[]; notices: Notice[] } {
  const { grants: inForce } = plan.resolution;
  const before = (plan.compared && grantsAhead(team, inForce)) ?? team.status?.grants;
  if (!before) return { notices: [] };
  const written = (kind: ChildKind): boolean =>
    actionsOf(plan).every(
      (action) => action.type === 'store' || action.kind !== kind || execution.done.includes(action),
    );
  const bindings = (outsideBindings && ifPresent(outsideBindings))
    ?.map((binding) => execution.latest(binding))
    .filter((binding): binding is Stored<RoleBinding> => binding !== undefined && !hasChildName(binding))
    .filter(({ metadata }) => !team.status?.inventory?.some(({ uid }) => uid === metadata.uid));
  const notices: Notice[] = [];
  const entries = before.map((earlier): GrantEntry => {
    const current = inForce.find(({ uid }) => uid === earlier.uid);
    if (current) {
      if (current.startedAt || !plan.compared || !written(TEAM_QUOTA) || !written(TEAM_BINDING)) return current;
      notices.push({ type: 'Normal', reason: 'GrantStarted', message: describeGrant(current) });
      return { ...current, startedAt: timestamp(now) };
    }
    const stillHeldBy = bindings ? holdersOf(earlier, bindings) : earlier.stillHeldBy;
    if (earlier.endedAt) return { ...earlier, stillHeldBy };
    if (!revoked || !written(TEAM_QUOTA) || (earlier.members && outsideBindings?.state === 'unknown')) return earlier;
    notices.push(endNotice({ ...earlier, stillHeldBy }));
    return { ...earlier, endedAt: timestamp(now), heldAtStart: undefined, stillHeldBy };
  });
  const ended = entries.filter(({ endedAt }) => endedAt).sort((a, b) => (`${a.endedAt}` < `${b.endedAt}` ? -1 : 1));
  const dropped = ended.slice(0, -MOST_ENDED);
  return { grants: entries.filter((grant) => !dropped.includes(grant)), notices };
}

function holdersOf({ members = [] }: GrantEntry, bindings: readonly RoleBinding[]): string[] | undefined {
  const ids = new Set(members.map(subjectKey));
  const holding = bindings.filter(({ subjects }) => subjects?.some((subject) => ids.has(subjectKey(subject))));
  return nonEmpty(holding.slice(0, MOST_HOLDERS).map(({ metadata }) => metadata.name));
}

export function describeGift({ quota = {}, members = [] }: Pick<GrantEntry, 'quota' | 'members'>): string {
  return [
    ...Object.entries(quota).map(([key, least]) => `${key} ${least}`),
    ...members.map((member) => `${member.role} for ${member.kind} ${keyOf(member)}`),
  ].join(', ');
}

export function describeGrant(grant: GrantEntry): string {
  return `Grant ${grant.name} gives ${describeGift(grant)} until ${grant.expiresAt}, for ${grant.reason}`;
}

export function describeHolders({ stillHeldBy }: GrantEntry): string {
  return stillHeldBy
    ? ` RoleBinding ${stillHeldBy.join(', ')} is not ours, and still holds one of its members. Remove it, unless it is meant to stay.`
    : '';
}

function endNotice(grant: GrantEntry): Notice {
  const message = `Grant ${grant.name} has ended.${describeHolders(grant)}`;
  return { type: grant.stillHeldBy ? 'Warning' : 'Normal', reason: 'GrantEnded', message };
}
