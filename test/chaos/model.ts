/** What the docs promise, worked out from the journal. It shares no logic with the worker. */
import { isDeepStrictEqual } from 'node:util';
import { findCondition } from '../../src/api/conditions.js';
import { Annotation, CLAIM_SEPARATOR, Label, NAMESPACE_PREFIX } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { NAMESPACE } from '../../src/kube/builtin.js';
import { isDeleting } from '../../src/kube/objects.js';
import { latest, revisionOf } from './journal.js';

/** Each from the least to the most. */
export const ROLES = ['view', 'edit', 'admin'];
export const SECURITY_LEVELS = ['privileged', 'baseline', 'restricted'];
export const ISOLATIONS = ['None', 'Ingress', 'Full'];
/** The subject that is added to bindings by hand. No spec ever names it. */
export const GUEST = 'guest';

export const isBelow = (levels, one, other) =>
  one !== undefined && other !== undefined && levels.indexOf(one) < levels.indexOf(other);

export const namespaceOf = ({ metadata, spec }) => spec?.namespace ?? NAMESPACE_PREFIX + metadata.name;

export const refersTo = (object, uid) => object?.metadata.ownerReferences?.some((owner) => owner.uid === uid) ?? false;

export function recordIn({ data }) {
  return data?.['record.json'] ? JSON.parse(data['record.json']) : undefined;
}

export const isMarkedFor = (namespace, uid) =>
  refersTo(namespace, uid) || (namespace.metadata.annotations?.[Annotation.origin]?.endsWith(uid) ?? false);

export const isLabelledFor = ({ metadata }, team) =>
  metadata.labels?.[Label.team] === team && !metadata.ownerReferences?.length;

export function hasHeld(team, namespace) {
  return (
    namespace.name === namespaceOf(team.first) &&
    (namespace.versions.some((version) => isMarkedFor(version, team.uid)) ||
      team.versions.some(({ status }) => status?.namespaceUID === namespace.uid))
  );
}

/** There are several if one was deleted and made again. */
export function namespacesOf({ journal }, team) {
  return journal.lives(NAMESPACE).filter((namespace) => hasHeld(team, namespace));
}

export function lastHolderOf({ journal }, namespace) {
  return journal.lives(TEAMSPACE).findLast((team) => hasHeld(team, namespace));
}

/** Unset unless the namespace waits for its deletion. */
export function deleteAfterOf(namespace) {
  const time = namespace?.metadata.annotations?.[Annotation.deleteAfter];
  return time ? Date.parse(time) : undefined;
}

/** An undo or a restore carries that over from the team before. */
function wasCreatedFor({ versions }, uid) {
  const taken = versions.findIndex((version) => isMarkedFor(version, uid));
  const before = versions[taken - 1];
  const origin = before?.metadata.annotations?.[Annotation.origin] ?? '';
  return taken === 0 || origin.startsWith('Created/');
}

/** A class counts once the status shows it. `invariants/undo.ts` holds the status to the class. */
export function declaredPolicy(team, namespace) {
  const asked = team.spec?.deletionPolicy ?? team.status?.classProtection?.deletionPolicy;
  return asked ?? (wasCreatedFor(namespace, team.metadata.uid) ? 'Delete' : 'Retain');
}

/** When the worker is to delete it, if it has an expiry. What was found overdue has a later time. */
export function expiryOf({ status }) {
  return Date.parse(status?.expiryExtendedTo ?? status?.expiresAt ?? '');
}

export function declaredGrace({ spec, status }) {
  const grace = spec?.deletionGrace ?? status?.classProtection?.deletionGrace;
  return grace === '0s' ? undefined : grace;
}

/** Whether it has a grace, or names a class that has ever protected a team. */
function mayBeProtected({ journal }, team) {
  const classes = journal.lives(TEAMSPACE_CLASS).filter(({ name }) => name === team.spec?.className);
  const given = classes.flatMap(({ versions }) => versions.map(({ spec }) => spec?.defaults));
  return [
    team.status?.deletionGrace,
    declaredGrace(team),
    ...given.map((it) => it?.deletionPolicy ?? it?.deletionGrace),
  ].some(Boolean);
}

/** Now. A grant is for the team that had the name when it started. */
export function grantsInForce({ journal }, team) {
  if (team.deletion) return [];
  return journal
    .lives(TEAMSPACE_GRANT)
    .filter(
      ({ deletion, last: { spec, status } }) =>
        !deletion &&
        spec?.teamSpace === team.name &&
        (status?.teamSpaceUID ?? team.uid) === team.uid &&
        Date.parse(spec.expiresAt) > Date.now(),
    );
}

/** Why this team's deletion may not take the namespace, or nothing if it may. */
export function reasonToStay({ user }, team, namespace) {
  const { deletion } = team;
  if (!deletion || (namespace.deletion && revisionOf(namespace.deletion) < revisionOf(deletion)))
    return 'its TeamSpace had not been deleted';
  const cascade = user.deleted.get(team.uid) ?? 'Background';
  // One that was created after the deletion began is empty, and the collector could not know of it.
  if (cascade === 'Orphan' && namespace.bornAt < revisionOf(deletion))
    return 'its TeamSpace was deleted with --cascade=orphan';
  const [policy, shown] = [declaredPolicy(deletion, namespace), deletion.status?.deletionPolicy];
  if (policy === 'Delete') return undefined;
  return `at the deletion (${cascade}) the policy was ${policy}, and the status said ${shown ?? 'nothing'}`;
}

/** Whether the deletion began under a `Delete` that the status had confirmed, and that nobody has undone since. */
export function mustGo(world, team, namespace) {
  const { deletion } = team;
  if (!deletion || reasonToStay(world, team, namespace)) return false;
  const { deletionPolicy, namespaceUID, observedGeneration = 0 } = deletion.status ?? {};
  const since = team.versions.filter(({ metadata }) => (metadata.generation ?? 0) >= observedGeneration);
  const untiedByHand = namespace.versions.some(
    (version) =>
      revisionOf(version) > revisionOf(deletion) &&
      world.user.edits.has(revisionOf(version)) &&
      !refersTo(version, team.uid),
  );
  return (
    deletionPolicy === 'Delete' &&
    namespaceUID === namespace.uid &&
    since.every((version) => declaredPolicy(version, namespace) === 'Delete' && !mayBeProtected(world, version)) &&
    refersTo(namespace.at(revisionOf(deletion)), team.uid) &&
    !untiedByHand
  );
}

/** The outcomes that the record of a team that is gone may give. */
export function fittingOutcomes(world, team) {
  const namespace = namespacesOf(world, team).at(-1);
  const began = revisionOf(team.deletion ?? team.last);
  if (!namespace) {
    // An earlier team's namespace, deleted by hand, keeps its label while it terminates, and so looks restored.
    const left = world.journal.get(NAMESPACE, namespaceOf(team.last), undefined, began);
    if (!left || !isLabelledFor(left, team.name)) return ['None'];
    // So does one whose deletion was cancelled.
    return isDeleting(left) ? ['None', 'Deleted'] : deleteAfterOf(left) ? ['None'] : ['None', 'Retained'];
  }
  const waiting = namespace.versions.findLast(
    (version) => deleteAfterOf(version) && version.metadata.annotations?.[Annotation.deletedTeam]?.endsWith(team.uid),
  );
  if (waiting) return [isDeleting(waiting) ? 'Deleted' : waiting === namespace.last ? 'Scheduled' : 'Cancelled'];
  if (!namespace.deletion || lastHolderOf(world, namespace) !== team) return ['Retained'];
  // Of a namespace that went before any status named it, no trace is left for the worker to find.
  const untraced = namespace.goneAt < team.goneAt && !team.last.status?.namespaceUID;
  // The record may have been stored before someone deleted the namespace by hand.
  const later = world.user.deleted.has(namespace.uid) && revisionOf(namespace.deletion) > began;
  return ['Deleted', ...(untraced ? ['None'] : []), ...(later ? ['Retained'] : [])];
}

/** When the team's namespace must hold no access that the team has withdrawn. */
export function revocationMoments(world, team) {
  const namespace = namespacesOf(world, team).at(-1);
  if (!namespace) return [];
  if (team.isGone && !fittingOutcomes(world, team).includes('Retained')) return [];
  if (team.isGone && refersTo(namespace.at(team.goneAt), team.uid)) return [];
  // A retained namespace is checked as it was let go too, since it may have been adopted or deleted since.
  const moments = new Set([team.goneAt, lastHolderOf(world, namespace) === team ? Infinity : team.goneAt]);
  return [...moments].filter((revision) => {
    const then = namespace.at(revision);
    return then && !isDeleting(then);
  });
}

export function parentOf({ journal }, { spec }, revision) {
  return spec?.parent ? journal.get(TEAMSPACE, spec.parent, undefined, revision) : undefined;
}

/** Its own, or else its parent's. Unset if that class, or a parent that may name one, does not exist. */
export function classOf(world, team, revision) {
  const parent = parentOf(world, team, revision);
  const name = team.spec?.className ?? parent?.spec?.className;
  if (name) return world.journal.get(TEAMSPACE_CLASS, name, undefined, revision)?.spec;
  return team.spec?.parent && !parent ? undefined : {};
}

/** The child wins over the parent, and the parent over the class. */
export function securityOf(world, team) {
  const layers = [team.spec, parentOf(world, team)?.spec, classOf(world, team)?.defaults];
  return {
    podSecurity: layers.find((layer) => layer?.podSecurity)?.podSecurity,
    isolation: layers.find((layer) => layer?.network?.isolation)?.network?.isolation,
  };
}

/** The first revision, and each one before the second at which one of the objects changed. */
export function momentsOf(lives, from, to) {
  return [from, ...lives.flatMap(({ versions }) => versions.map(revisionOf).filter((at) => at > from && at < to))];
}

/**
 * How old a read can be that led to this write. It goes by the order of writes, since a slow machine would break any
 * limit in seconds. Only a reconcile's last write changes the conditions, and the next one starts after that.
 */
export function earliestRead({ journal }, { versions, bornAt }, write) {
  const previous = versions.findLast(
    (version, index) =>
      revisionOf(version) < write &&
      !isDeepStrictEqual(version.status?.conditions, versions[index - 1]?.status?.conditions),
  );
  return lastAnswered(journal, previous ? revisionOf(previous) : bornAt);
}

/** The last change of a team's spec that a status had answered by then. The worker's cache had come at least that far. */
function lastAnswered(journal, revision) {
  const changes = journal.lives(TEAMSPACE).flatMap(({ versions }) => {
    const { status } = versions.findLast((version) => revisionOf(version) <= revision) ?? {};
    const answered = findCondition(status, 'Ready')?.observedGeneration;
    return versions.find(({ metadata }) => metadata.generation === answered) ?? [];
  });
  return latest(changes.map(revisionOf));
}

/** Now, or, for a team that was deleted, each state of the classes and its parents until it was gone. */
export function lastMoments({ journal }, team) {
  const { spec, status } = team.last;
  const parents = journal.lives(TEAMSPACE).filter(({ name }) => [spec?.parent, status?.applied?.parent].includes(name));
  const from = team.deletion ? revisionOf(team.deletion) : Infinity;
  return momentsOf([...journal.lives(TEAMSPACE_CLASS), ...parents], from, team.goneAt);
}

/** Who may still have access, at any of those moments. */
export function allowedAccess(world, team) {
  const { last } = team;
  const inherited = lastMoments(world, team).flatMap((at) => [
    ...parentSpecs(world, last, at),
    ...classSpecs(world, last, at).map((spec) => spec?.defaults),
  ]);
  const granted = grantsInForce(world, team).map((grant) => grant.last.spec);
  return [last.spec, ...inherited, ...granted].flatMap((layer) => layer?.members ?? []);
}

/** While its class is missing, a team follows the one last applied, if that exists. */
function classSpecs(world, team, revision) {
  const former = world.journal.get(TEAMSPACE_CLASS, team.status?.applied?.className ?? '', undefined, revision);
  return [classOf(world, team, revision) ?? former?.spec];
}

/** The same for its parent. */
function parentSpecs(world, team, revision) {
  if (!team.spec?.parent || team.spec.inheritMembers === false) return [];
  const former = world.journal.get(TEAMSPACE, team.status?.applied?.parent ?? '', undefined, revision);
  return [(parentOf(world, team, revision) ?? former)?.spec];
}

export const parentNameOf = ({ first }) => first.metadata.namespace?.slice(NAMESPACE_PREFIX.length) ?? '';

export const claimedName = (claim) => parentNameOf(claim) + CLAIM_SEPARATOR + claim.name;

/** Whether a claim that it was made for had been deleted, or had expired, when its deletion began. */
export function claimHadEnded({ journal, user }, team) {
  return journal.lives(TEAMSPACE_CLAIM).some((claim) => {
    if (claimedName(claim) !== team.name || !claim.deletion || !team.deletion) return false;
    const began = revisionOf(claim.deletion);
    const expired = Date.parse(team.deletion.spec?.expiresAt ?? '') <= journal.timeOf(revisionOf(team.deletion));
    return expired || (user.deleted.has(claim.uid) && began < revisionOf(team.deletion) && claim.goneAt > team.bornAt);
  });
}
