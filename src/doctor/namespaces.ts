/** What is wrong with teams' namespaces, and the access in them. It is pure. */
import { Label } from '../api/names.js';
import { NodeAccess, nodeAccessMode } from '../api/node-access.js';
import { TEAMSPACE, type TeamSpace } from '../api/teamspace.js';
import { keepingAnnotations, threatsTo } from '../api/tracking.js';
import { ownersOfKind } from '../apply/actions.js';
import { keeperOf } from '../apply/keepers.js';
import { MOST_NAMES } from '../installation/clear-up.js';
import type { Namespace, RoleBinding } from '../kube/builtin.js';
import { describeObject, isDeleting, keyOf } from '../kube/objects.js';
import { hasChildName } from '../team/model/children.js';
import { boundMembers, subjectId, subjectsWithRole } from '../team/model/members.js';
import { withOverlayMembers } from '../team/model/overlay.js';
import { targetNamespace } from '../team/model/spec.js';
import { deleteAfterOf, undoCommand } from '../team/namespace/pending.js';
import { recordedOverlays } from '../team/overlays.js';
import { markedList } from '../team/rules/marks.js';
import { some } from '../util/text.js';
import { type Finding, finding, kubectl, patchCommand } from './finding.js';

/** What a deployment tool could delete. */
export function prunable(namespace: Namespace): Finding[] {
  if (isDeleting(namespace)) return [];
  const { metadata } = namespace;
  const team = teamOf(namespace);
  const annotations = keepingAnnotations(metadata);
  // Through the spec, since Flux takes off what kubectl annotates.
  const patch = { spec: { namespaceMetadata: { annotations } } };
  const fix = patchCommand({ ...TEAMSPACE, metadata: { name: team } }, patch);
  return threatsTo(metadata).map(({ name, key, caveat }) => {
    const cause = `${name} deletes namespace ${metadata.name}, with its data, once it stops managing it, whatever the deletionPolicy.`;
    const pinned = metadata.annotations?.[key] === annotations[key];
    const step = `${pinned ? 'It has' : `Before that, have TeamSpace ${team} pin`} ${key}: ${annotations[key]}.`;
    return finding('note', [cause, step, caveat].filter(Boolean).join(' '), pinned ? undefined : fix);
  });
}

export function openToNode(namespace: Namespace): Finding[] {
  const { labels, name } = namespace.metadata;
  if (nodeAccessMode(labels) !== NodeAccess.warn || isDeleting(namespace)) return [];
  const team = teamOf(namespace);
  const message = `Namespace ${name} had pods that reach the node, so its editors can still make such pods. Set podSecurity on TeamSpace ${team}: baseline refuses them, and privileged allows them.`;
  return [finding('fail', message, kubectl('edit', { ...TEAMSPACE, metadata: { name: team } }))];
}

/** Only a team that has `hosts` is kept from the hosts of others. */
export function withoutHosts(namespaces: readonly Namespace[]): Finding[] {
  const free = namespaces.filter(({ metadata }) => !markedList(metadata, 'hosts'));
  if (free.length === namespaces.length) return [];
  const teams = some(free.filter((namespace) => !isDeleting(namespace)).map(teamOf), ', ', MOST_NAMES);
  const message = `These teams have no rules.hosts, and so may use the hosts of those that have: ${teams}. Give each a list, such as through its class. An empty one allows no host.`;
  return teams ? [finding('note', message)] : [];
}

export function waitingNamespace(namespace: Namespace): Finding[] {
  const deleteAfter = !isDeleting(namespace) && deleteAfterOf(namespace);
  const message = `Namespace ${namespace.metadata.name} is deleted at ${deleteAfter}, unless TeamSpace ${teamOf(namespace)} comes back.`;
  return deleteAfter ? [finding('note', message, undoCommand(teamOf(namespace)))] : [];
}

/** The namespaces with our label that no TeamSpace of that name asks for. */
export function withoutTeam(namespaces: readonly Namespace[], teams: readonly TeamSpace[]): Namespace[] {
  const targets = new Map(teams.map((team) => [team.metadata.name, targetNamespace(team)]));
  return namespaces.filter(
    (namespace) =>
      !isDeleting(namespace) && !deleteAfterOf(namespace) && targets.get(teamOf(namespace)) !== namespace.metadata.name,
  );
}

export function orphan(namespace: Namespace): Finding {
  const { name } = namespace.metadata;
  const cause = `Namespace ${name} has the label ${Label.team}=${teamOf(namespace)}, and no such TeamSpace has it.`;
  if (ownersOfKind(namespace, TEAMSPACE).length > 0) {
    const message = `${cause} It still has an ownerReference, so the garbage collector will delete it. To keep it, remove that now.`;
    return finding('fail', message, patchCommand(namespace, { metadata: { ownerReferences: null } }));
  }
  const message = `${cause} Apply its TeamSpace again, or make one from what is there. To let it go instead: kubectl label namespace ${name} ${Label.team}-`;
  return finding('fail', message, `teamspace import ${name} | kubectl apply -f -`);
}

function teamOf({ metadata }: Namespace): string {
  return metadata.labels?.[Label.team] ?? '';
}

/** Roles that are held in a team's namespace, and that neither its TeamSpace nor its class gave. */
export function outsideAccess(teams: readonly TeamSpace[], bindings: readonly RoleBinding[]): Finding[] {
  const byNamespace = new Map(teams.map((team) => [team.status?.namespace, team]));
  return bindings.flatMap((binding): Finding[] => {
    const team = byNamespace.get(binding.metadata.namespace);
    const isDeclared = team?.status?.inventory?.some(({ uid }) => uid === binding.metadata.uid);
    if (!team || isDeclared) return [];
    const { kind, name } = binding.roleRef;
    const members = boundMembers(withOverlayMembers(team.status?.applied ?? {}, recordedOverlays(team)));
    const given = kind === 'ClusterRole' ? subjectsWithRole(members, name) : [];
    const declared = new Set(given.map(subjectId));
    const others = binding.subjects?.filter((subject) => !declared.has(subjectId(subject))) ?? [];
    if (others.length === 0) return [];
    const names = others.map((subject) => `${subject.kind} ${keyOf(subject)}`).join(', ');
    const gives = `${describeObject(binding)} gives ${kind} ${name} to ${names}, outside TeamSpace ${team.metadata.name}.`;
    const keeper = keeperOf(binding);
    if (keeper) return [finding('note', `${gives} ${keeper} keeps it.`)];
    // Deleting one of our own would take the members' access too.
    const verb = hasChildName(binding) && given.length > 0 ? 'edit' : 'delete';
    return [finding('note', `${gives} Declare it in members, or remove it.`, kubectl(verb, binding))];
  });
}
