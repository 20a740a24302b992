/** What `objects` and `copies` promise. */
import { isDeepStrictEqual } from 'node:util';
import { isReady } from '../../../src/api/conditions.js';
import { Annotation, Label, SHARED_NAMESPACE } from '../../../src/api/names.js';
import { CONFIG_MAP, ROLE_BINDING } from '../../../src/kube/builtin.js';
import { label, ofTeams } from './teams.js';
import { revisionOf } from '../journal.js';
import { GUEST, namespaceOf, namespacesOf, revocationMoments } from '../model.js';
import { COPIED, DECLARABLE, KEPT, READERS } from '../actions/objects.js';

/** For a copy, its source as it is now. */
function declared({ journal }, { spec }, { kind }, name) {
  return spec?.copies?.some((copy) => copy.kind === kind && copy.name === name)
    ? journal.get(CONFIG_MAP, name, SHARED_NAMESPACE)
    : spec?.objects?.find((object) => object.kind === kind && object.metadata.name === name);
}

function livesIn({ journal }, team, kind, name) {
  return journal
    .lives(kind)
    .filter((life) => life.name === name && life.first.metadata.namespace === namespaceOf(team.last));
}

/** Of a ConfigMap that is no copy, the keys that users write by hand are theirs, unless they are declared. */
function contentOf(object, wanted) {
  const { data = {}, rules, subjects, roleRef } = object;
  const keys = Object.keys(wanted.data ?? {});
  const ours = Object.entries(data).filter(
    ([key, value]) => object.metadata.name === COPIED || keys.includes(key) || value !== 'altered',
  );
  return { data: Object.fromEntries(ours), rules, subjects, roleRef };
}

export const OBJECT_INVARIANTS = [
  ofTeams('A Ready team has its objects and copies as declared', function* (team, world) {
    if (team.deletion || !isReady(team.last)) return;
    for (const [kind, name] of DECLARABLE) {
      const wanted = declared(world, team.last, kind, name);
      if (!wanted) continue;
      const live = world.journal.get(kind, name, namespaceOf(team.last));
      const [is, should] = [live && contentOf(live, wanted), contentOf(wanted, wanted)];
      if (!isDeepStrictEqual(is, should))
        yield `${kind.kind} ${name} is ${JSON.stringify(is)}, and should be ${JSON.stringify(should)}`;
    }
  }),

  ofTeams("What left a Ready team's spec is gone, or let go if it is kept", function* (team, world) {
    if (team.deletion || !isReady(team.last)) return;
    for (const [kind, name] of DECLARABLE) {
      const live = livesIn(world, team, kind, name).find(({ isGone }) => !isGone);
      if (!live || declared(world, team.last, kind, name)) continue;
      // What an earlier team left in a retained namespace is this one's only once the worker has written it again.
      const written = live.versions.map(revisionOf).some((at) => at > team.bornAt && !world.user.edits.has(at));
      if (!written || !team.versions.some((version) => declared(world, version, kind, name))) continue;
      const { labels, annotations } = live.last.metadata;
      // With no inventory, a team only lets go of what an earlier one made.
      const mayStay = name === KEPT || (kind === CONFIG_MAP && revisionOf(live.first) < team.bornAt);
      if (!mayStay) yield `${kind.kind} ${label(live)} is stranded`;
      else if (labels?.[Label.team] ?? annotations?.[Annotation.object]) yield `${label(live)} still has our marks`;
    }
  }),

  ofTeams('A kept object stays', function* (team, world) {
    for (const kept of livesIn(world, team, CONFIG_MAP, KEPT)) {
      if (!kept.isGone || world.user.deleted.has(kept.uid) || !team.at(kept.goneAt)) continue;
      const namespace = namespacesOf(world, team)
        .map((life) => life.at(kept.goneAt))
        .find(Boolean);
      if (namespace && !namespace.metadata.deletionTimestamp) yield `#${kept.goneAt} deleted ${label(kept)}`;
    }
  }),

  ofTeams('A subject that left a declared RoleBinding has no access', function* (team, world) {
    const { subjects = [] } = declared(world, team.last, ROLE_BINDING, READERS) ?? {};
    const allowed = [GUEST, ...subjects.map(({ name }) => name)];
    const holders = revocationMoments(world, team).flatMap(
      (at) => world.journal.get(ROLE_BINDING, READERS, namespaceOf(team.last), at)?.subjects ?? [],
    );
    for (const name of new Set(holders.map((subject) => subject.name)))
      if (!allowed.includes(name)) yield `${name} is still in RoleBinding ${READERS}`;
  }),
];
