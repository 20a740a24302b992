/** What a grace, an undo and a class's protection promise. Records are among the invariants of any team. */
import { isReady } from '../../../src/api/conditions.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { NAMESPACE } from '../../../src/kube/builtin.js';
import { durationMs } from '../../../src/util/duration.js';
import { label, ofTeams } from './teams.js';
import { revisionOf } from '../journal.js';
import { classOf, declaredGrace, deleteAfterOf, lastHolderOf, namespacesOf, refersTo } from '../model.js';
import { UNDO_TEAMS } from '../actions/undo.js';

/** How long a deletion would leave the namespace. */
function keptMs({ deletionPolicy = 'Delete', deletionGrace } = {}) {
  return deletionPolicy === 'Delete' ? durationMs(deletionGrace ?? '0s') : Infinity;
}

const ownFields = ({ spec }) => `${spec?.deletionPolicy} ${spec?.deletionGrace}`;

export const UNDO_INVARIANTS = [
  ofTeams('A namespace outlasts its grace', function* (team, world) {
    for (const namespace of namespacesOf(world, team)) {
      const { deletion } = namespace;
      if (!deletion || !team.deletion || world.user.deleted.has(namespace.uid)) continue;
      if (lastHolderOf(world, namespace) !== team) continue;
      const [at, dueAt] = [revisionOf(deletion), deleteAfterOf(deletion)];
      if (dueAt && world.journal.timeOf(at) < dueAt) yield `#${at} deleted ${label(namespace)} before its delete-after`;
      const { status, metadata } = team.deletion;
      // A team that has just turned its grace off gets what it asked for.
      if (!status?.deletionGrace || status.namespaceUID !== namespace.uid || !declaredGrace(team.deletion)) continue;
      if (!dueAt)
        yield `#${at} deleted ${label(namespace)} with no delete-after, under a grace of ${status.deletionGrace}`;
      else if (dueAt < Date.parse(metadata.deletionTimestamp ?? '') + durationMs(status.deletionGrace))
        yield `${label(namespace)} was given less than ${status.deletionGrace}`;
    }
  }),

  ofTeams('A namespace that a team was Ready with stays while that team does', function* (team, world) {
    for (const namespace of namespacesOf(world, team)) {
      if (!team.versions.some((version) => isReady(version) && version.status?.namespaceUID === namespace.uid))
        continue;
      if (!team.deletion && deleteAfterOf(namespace.last)) yield `${label(namespace)} still has a delete-after`;
      if (!namespace.deletion || world.user.deleted.has(namespace.uid)) continue;
      if (!team.deletion || revisionOf(namespace.deletion) < revisionOf(team.deletion))
        yield `#${revisionOf(namespace.deletion)} deleted ${label(namespace)}`;
    }
  }),

  {
    name: 'A namespace that waits is deleted, or has a later time',
    check: (world) =>
      world.journal.lives(NAMESPACE).flatMap((namespace) => {
        if (namespace.isGone || (deleteAfterOf(namespace.last) ?? Infinity) > Date.now()) return [];
        const team = lastHolderOf(world, namespace)?.name;
        const next = team && world.journal.get(TEAMSPACE, team);
        return next && !isReady(next) ? [] : [{ team, text: `${label(namespace)} is overdue` }];
      }),
  },

  ofTeams("Only a team's own fields weaken its protection", function* (team, world) {
    if (!UNDO_TEAMS.includes(team.name)) return;
    for (const [index, confirmed] of team.versions.entries()) {
      if (!isReady(confirmed) || keptMs(confirmed.status) === 0) continue;
      const later = team.versions.slice(index + 1);
      const changed = later.find((version) => ownFields(version) !== ownFields(confirmed));
      const [from, to] = [revisionOf(confirmed), changed ? revisionOf(changed) : Infinity];
      const weaker = later.find((version) => isReady(version) && keptMs(version.status) < keptMs(confirmed.status));
      const tied = namespacesOf(world, team)
        .flatMap(({ versions }) => versions)
        .find((version) => revisionOf(version) > from && refersTo(version, team.uid));
      const exposure = [weaker, tied].find((version) => version && revisionOf(version) < to);
      if (!exposure) continue;
      yield `#${revisionOf(exposure)} weakened what #${from} had confirmed`;
      return;
    }
  }),

  ofTeams('A Ready team has the protection of its class', function* (team, world) {
    if (team.deletion || !isReady(team.last)) return;
    const [{ spec, status }, { defaults } = {}] = [team.last, classOf(world, team.last)];
    const deletionPolicy = spec?.deletionPolicy ?? defaults?.deletionPolicy;
    const deletionGrace = spec?.deletionGrace ?? defaults?.deletionGrace;
    if (keptMs(status) < keptMs({ deletionPolicy, deletionGrace }))
      yield `it has less than ${JSON.stringify({ deletionPolicy, deletionGrace })}`;
  }),
];
