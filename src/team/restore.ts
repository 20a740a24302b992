/**
 * Repairs that need no plan. For a team that was as declared and had nothing else to do, a plan would make the same.
 * Access, and what is temporary, come back only by a plan.
 */
import { Annotation, Label } from '../api/names.js';
import { looserKeys } from '../api/resource-list.js';
import type { TeamSpace } from '../api/teamspace.js';
import type { Action } from '../apply/actions.js';
import { diffObject, repairNote } from '../apply/diff.js';
import { findDrift, undo } from '../apply/drift.js';
import type { ResourceQuota } from '../kube/builtin.js';
import { isDeleting, type PatchOperation, type Stored } from '../kube/objects.js';
import { filterKeys } from '../util/json.js';
import { TEAM_QUOTA, type TeamChildKind } from './model/children.js';
import { hardLimits, lastApplied } from './model/spec.js';

/** Puts a limit back as it `was`, before it was deleted or became `live`. Unset if that is left to the plan. */
export function restoreLimit(team: TeamSpace, kind: TeamChildKind, was: Stored, live?: Stored): Action[] | undefined {
  const { name, namespace, labels } = was.metadata;
  const isOurs = name === kind.name && labels?.[Label.team] === team.metadata.name;
  if (!isOurs || isTemporary(was) || (live && isTemporary(live))) return undefined;
  const metadata = { name, namespace, labels: { [Label.team]: team.metadata.name } };
  const body = filterKeys(was, (field) => kind.body.includes(field));
  const desired = { apiVersion: kind.apiVersion, kind: kind.kind, metadata, ...body };
  if (!live) return diffObject({ kind, desired }, { resync: false, repair: true, guarded: true });
  // The quota of a team that shares a budget is lowered in its status first.
  return kind === TEAM_QUOTA && !team.status?.share && isApplied(team, desired) ? lowerAgain(desired, live) : undefined;
}

function isTemporary(limit: Stored): boolean {
  return isDeleting(limit) || limit.metadata.annotations?.[Annotation.unraised] !== undefined;
}

/** A reconcile that read live may have accepted a raise which the watch tells of only now. */
function isApplied(team: TeamSpace, { spec }: ResourceQuota): boolean {
  const applied = lastApplied(team);
  const hard = applied && hardLimits(applied);
  return looserKeys(hard, spec?.hard).length + looserKeys(spec?.hard, hard).length === 0;
}

/**
 * Kubernetes answers the edit of a quota by writing its status, so a write to the version that was read mostly fails.
 * This one holds for any version with that spec. It may therefore land late, and must raise nothing.
 */
function lowerAgain(desired: ResourceQuota, live: Stored<ResourceQuota>): Action[] | undefined {
  const drift = findDrift(TEAM_QUOTA, desired, live);
  const onlySpec = drift.length > 0 && drift.every(({ path }) => path[0] === 'spec');
  if (!onlySpec || looserKeys(desired.spec?.hard, live.spec?.hard).length > 0) return undefined;
  const operations: PatchOperation[] = [
    { op: 'test', path: '/metadata/uid', value: live.metadata.uid },
    { op: 'test', path: '/spec', value: live.spec },
    ...undo(drift),
  ];
  return [{ type: 'patch', kind: TEAM_QUOTA, object: live, operations, anyVersion: true, ...repairNote(live, drift) }];
}
