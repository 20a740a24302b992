/** What each namespace is charged, and to which budget, at any revision. It reads quotas and pods, and a status only where there is a grant. */
import { Annotation, QUOTA_NAME } from '../../../src/api/names.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { NAMESPACE, POD, RESOURCE_QUOTA } from '../../../src/kube/builtin.js';
import { isDeleting } from '../../../src/kube/objects.js';
import { revisionOf } from '../journal.js';
import { hasHeld, isMarkedFor, momentsOf, namespaceOf, refersTo } from '../model.js';

export const KEYS = ['pods', 'requests.cpu'];

/** In thousandths. The actions use no other suffix. */
export function amount(quantity = 0) {
  return String(quantity).endsWith('m') ? parseInt(String(quantity)) : Number(quantity) * 1000;
}

export const asked = ({ spec }, key) => amount(key === 'pods' ? spec?.pods : spec?.cpu);
export const limitOf = (quota, key) => amount(quota?.spec?.hard?.[key]);
export const rootOf = ({ metadata, spec }) => spec?.parent ?? metadata.name;
export const sum = (amounts) => amounts.reduce((total, each) => total + each, 0);

/** Infinity where there is none. */
export function budgetOf({ journal }, root, key, revision) {
  const { parent, budget } = journal.get(TEAMSPACE, root, undefined, revision)?.spec ?? {};
  return parent === undefined && budget?.[key] !== undefined ? amount(budget[key]) : Infinity;
}

/** One namespace UID. */
export class BudgetMember {
  readonly teams;
  readonly quotas;
  /** The versions in which the worker set the limits. */
  readonly written;
  private readonly pods;
  /** When a namespace of this name was next made. */
  private readonly replacedAt;

  constructor(
    { journal, user },
    readonly namespace,
  ) {
    const isInside = ({ first }) =>
      first.metadata.namespace === namespace.name &&
      revisionOf(first) > namespace.bornAt &&
      revisionOf(first) < namespace.goneAt;
    this.teams = journal.lives(TEAMSPACE).filter((team) => hasHeld(team, namespace));
    this.pods = journal.lives(POD).filter(isInside);
    this.quotas = journal.lives(RESOURCE_QUOTA).filter((quota) => quota.name === QUOTA_NAME && isInside(quota));
    this.written = this.quotas.flatMap(({ versions }) =>
      versions.filter(
        (version, index) =>
          !user.edits.has(revisionOf(version)) &&
          KEYS.some((key) => limitOf(version, key) !== limitOf(versions[index - 1], key)),
      ),
    );
    const next = journal
      .lives(NAMESPACE)
      .find(({ name, bornAt }) => name === namespace.name && bornAt > namespace.bornAt);
    this.replacedAt = next?.bornAt ?? Infinity;
  }

  /** The team that has it, or had it last. */
  teamAt(revision) {
    const sofar = this.namespace.versions.filter((version) => revisionOf(version) <= revision);
    return this.teams.findLast(({ uid }) => sofar.some((version) => isMarkedFor(version, uid)));
  }

  /** Whose budget it is charged to. Unset if it does not exist, or is retained. */
  rootAt(revision) {
    const [team, namespace] = [this.teamAt(revision), this.namespace.at(revision)];
    if (!team || !namespace || namespace.metadata.annotations?.[Annotation.releasedBy] === team.uid) return undefined;
    const declared = team.at(revision);
    return (declared ?? (isDeleting(namespace) || refersTo(namespace, team.uid)))
      ? rootOf(declared ?? team.last)
      : undefined;
  }

  /** The most that a grant gave which the team's status had open, at any moment between the two. */
  raise(key, revision, since = revision) {
    const open = [...momentsOf(this.teams, since, revision), revision]
      .flatMap((at) => this.teams.flatMap((team) => team.at(at)?.status?.grants ?? []))
      .filter(({ endedAt }) => !endedAt);
    return Math.max(0, ...open.map(({ quota }) => amount(quota?.[key])));
  }

  /** The quota's limit, unless that is the raise of an open grant, which is not charged. */
  unraised(quota, key, revision, since = revision) {
    return limitOf(quota, key) > this.raise(key, revision, since) ? limitOf(quota, key) : 0;
  }

  /** What the worker last gave it. That stays charged when the quota is deleted. Under a raise, only the status shows it. */
  given(key, revision) {
    const quota = this.written.findLast((version) => revisionOf(version) <= revision);
    if (!quota || limitOf(quota, key) > this.raise(key, revisionOf(quota))) return limitOf(quota, key);
    const team = this.teamAt(revision);
    const { share, applied } = (team?.at(revision) ?? team?.last)?.status ?? {};
    return amount(share?.hard?.[key] ?? (key === 'pods' ? applied?.pods : applied?.cpu));
  }

  /** Use counts only up to the most that Kubernetes has counted there, as a new quota can miss a pod. */
  charge(key, revision, since) {
    const counts = this.quotas
      .flatMap(({ versions }) => versions.filter((version) => revisionOf(version) <= revision))
      .map(({ status }) => amount(status?.used?.[key]));
    const limits = this.quotas.map((quota) => this.unraised(quota.at(revision), key, revision, since));
    return Math.max(this.given(key, revision), ...limits, Math.min(this.use(key, revision), Math.max(0, ...counts)));
  }

  /** The charge now, by the quota alone. */
  counted(key) {
    const quota = this.quotas.at(-1)?.at(Infinity);
    return Math.max(this.given(key, Infinity), this.unraised(quota, key, Infinity), amount(quota?.status?.used?.[key]));
  }

  /** A pod that is being deleted is left out, as Kubernetes may have stopped counting it. */
  private use(key, revision) {
    const pods = this.pods.flatMap((pod) => pod.at(revision) ?? []).filter((pod) => !isDeleting(pod));
    return sum(pods.map((pod) => useOf(pod, key)));
  }

  /** The most that a settled worker may charge to this budget for it. */
  mostFor(root, key) {
    const [team, namespace] = [this.teamAt(Infinity), this.namespace.at(Infinity)];
    if (this.rootAt(Infinity) === root) return Math.max(this.counted(key), this.use(key, Infinity));
    // A team keeps its share while a namespace that was deleted by hand waits to be made again.
    const waits = !namespace && this.replacedAt === Infinity && team && !team.isGone && rootOf(team.last) === root;
    return waits ? this.given(key, Infinity) : 0;
  }
}

function useOf({ spec }, key) {
  const [container] = spec?.containers ?? [];
  return amount(key === 'pods' ? 1 : container?.resources?.requests?.cpu);
}

export function budgetMembersOf(world) {
  return world.journal.lives(NAMESPACE).map((namespace) => new BudgetMember(world, namespace));
}

/**
 * A known fault of the worker's, and no rule. If a team's request changes after it was approved, and before the team has
 * a quota, the approved share stays charged for as long as the team is stalled. Remove this when that is mended.
 */
export function strandedShares({ journal }, members, root, key, except?) {
  const shares = journal.lives(TEAMSPACE).map((team) => {
    if (team === except || team.isGone || rootOf(team.last) !== root) return 0;
    if (journal.get(RESOURCE_QUOTA, QUOTA_NAME, namespaceOf(team.last))) return 0;
    const own = members.filter((member) => member.teamAt(Infinity) === team);
    const due = sum(own.map((member) => member.mostFor(root, key)));
    return Math.max(0, amount(team.last.status?.share?.hard?.[key]) - due);
  });
  return sum(shares);
}

/** Whether the team asks for a raise for which there is no room now. */
export function lacksRoom(world, team) {
  const root = rootOf(team.last);
  if (KEYS.every((key) => budgetOf(world, root, key) === Infinity)) return false;
  const members = budgetMembersOf(world);
  const own = members.findLast(
    (member) => member.namespace.name === namespaceOf(team.last) && member.teamAt(Infinity) === team,
  );
  return KEYS.some((key) => {
    const others =
      sum(members.map((member) => (member === own ? 0 : member.mostFor(root, key)))) +
      strandedShares(world, members, root, key, team);
    const wanted = Math.max(asked(team.last, key), own?.mostFor(root, key) ?? 0);
    return asked(team.last, key) > (own?.given(key, Infinity) ?? 0) && others + wanted > budgetOf(world, root, key);
  });
}
