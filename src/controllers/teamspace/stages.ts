/** The order in which a team's objects are written. It is pure. */
import { Annotation } from '../../api/names.js';
import type { Share, TeamSpace } from '../../api/teamspace.js';
import type { Action } from '../../apply/actions.js';
import { converge, type ConvergeOptions, type Pair } from '../../apply/converge.js';
import { ifPresent } from '../../kube/read.js';
import { withinAccess } from './access.js';
import { TEAM_ISOLATION, TEAM_QUOTA, type TeamChildKind } from './children.js';
import { claimOf } from './claimed.js';
import { membersIn, withoutNewAccess } from './members.js';
import type { PlannedObject } from './objects/plan.js';
import type { Observation } from './observe.js';
import type { Resolution } from './resolve.js';
import type { Settings } from './settings.js';
import { enforcement, fence } from './share.js';

export interface Parts {
  /** The settings count as applied once these are done. */
  limits: Action[];
  /** These then give access. Unset: new access is held up. */
  access?: Action[];
}

function holdsUpAccess(objects: readonly PlannedObject[]): boolean {
  return objects.some(({ stage, problem }) => stage === 'limits' && problem);
}

/** While a limit among the objects is wrong, only those who had access keep it. A grant is not held up. */
export function givable(settings: Settings, kept: Settings | undefined, objects: readonly PlannedObject[]): Settings {
  return holdsUpAccess(objects) ? { ...settings, ...withoutNewAccess(settings, kept ?? {}) } : settings;
}

/** After a failed read, what was last applied may be out of date. So it gives nobody what they do not hold now. */
export function withoutUnconfirmed(resolution: Resolution, observation: Observation): Resolution {
  const { children, extras, teamClass, parent, grants: read } = observation;
  const { settings, grants } = resolution;
  const inherits = [teamClass, parent].some((source) => source?.state === 'unknown');
  if (!inherits && read?.state !== 'unknown') return resolution;
  const objects = [...extras.objects.values()].flatMap(({ live }) => ifPresent(live) ?? []);
  const held = { ...membersIn(children), objects };
  const { members, objects: own } = settings ?? {};
  return {
    ...resolution,
    settings: settings && inherits ? { ...withinAccess(settings, held), members, objects: own } : settings,
    grants: grants.map((grant) =>
      read?.state === 'unknown' ? { ...grant, members: withoutNewAccess(grant, held).members } : grant,
    ),
  };
}

/** Every limit is in place before anyone is given access. Where a team shares a budget, or made itself, it is enforced too. */
export function childStages(
  team: TeamSpace,
  pairs: readonly Pair<TeamChildKind>[],
  objects: readonly PlannedObject[],
  options: ConvergeOptions,
  share?: Share,
): { stages: Action[][]; parts: Parts } {
  const own = (which: TeamChildKind['stage']): Action[] =>
    pairs
      .filter(({ kind }) => kind.stage === which)
      .flatMap((pair) =>
        converge(pair, { ...options, guarded: true, ownsMetadata: (_, key) => key === Annotation.unraised }),
      );
  const extra = (which: PlannedObject['stage']): Action[] =>
    objects.filter(({ stage }) => stage === which).flatMap(({ actions }) => actions);
  const quota = (share ?? claimOf(team)) && pairs.find(({ kind }) => kind === TEAM_QUOTA);
  const { before = [], after = [] } = quota ? enforcement(quota) : {};
  const limits = own('limits');
  // Isolation that leaves the spec goes after the policies that take its place.
  const leaving = limits.filter((action) => action.type === 'delete' && action.kind === TEAM_ISOLATION);
  const first = [
    ...(quota ? fence(quota.live, share) : []),
    ...before,
    ...limits.filter((action) => !leaving.includes(action)),
  ];
  const held = holdsUpAccess(objects);
  const access = [...own('access'), ...(held ? [] : extra('access'))];
  return {
    stages: [
      first,
      after,
      [...extra('limits'), ...extra('other')],
      held ? [] : [...leaving, ...extra('leaving')],
      access,
    ],
    parts: { limits: [...first, ...after], access: held ? undefined : access },
  };
}
