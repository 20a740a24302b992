/** What a budget promises. */
import { findCondition } from '../../../src/api/conditions.js';
import { Label } from '../../../src/api/names.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { label, ofTeams } from './teams.js';
import { latest, revisionOf } from '../journal.js';
import { budgetMembersOf, amount, budgetOf, KEYS, limitOf, rootOf, strandedShares, sum } from './ledger.js';
import { classOf, earliestRead, momentsOf } from '../model.js';

/**
 * The worker's writes that created a quota, or raised one of its keys. To put back what a team had, after its quota
 * or its namespace was deleted by hand, is no raise.
 */
export function raisesIn(members) {
  return members.flatMap((member) =>
    member.written.flatMap((quota) => {
      const revision = revisionOf(quota);
      const team = member.teamAt(revision);
      // What an earlier team left in an adopted namespace was never this one's.
      const before = members.flatMap((other) =>
        other.written.filter((version) => revisionOf(version) < revision && other.teamAt(revisionOf(version)) === team),
      );
      return KEYS.flatMap((key) => {
        const to = member.unraised(quota, key, revision);
        const had = before.findLastIndex((version) => limitOf(version, key) >= to);
        const lowered = had >= 0 && before[had + 1] ? revisionOf(before[had + 1]) : undefined;
        return team && to > limitOf(before.at(-1), key) ? [{ member, team, key, to, revision, lowered }] : [];
      });
    }),
  );
}

/** The write since which the parent's status has set this much aside.  */
function grantOf(parent, { member, key, to, revision }) {
  const versions = parent?.versions.filter((version) => revisionOf(version) < revision) ?? [];
  const before = versions.findLastIndex(
    ({ status }) => amount(status?.budget?.namespaces?.[member.namespace.name]?.charged?.[key]) < to,
  );
  const grant = versions[before + 1];
  return grant && revisionOf(grant);
}

/**
 * The sum is taken at the revision of the raise. What users did while the raise was under way cannot have been seen,
 * so of that the most favourable counts: the highest budget, no namespace that joined, no quota changed by hand,
 * no grant that ended.
 */
function excess(world, members, raise) {
  const { journal, user } = world;
  const { member, team, key, to, revision, lowered } = raise;
  const root = rootOf(team.at(revision) ?? team.last);
  if (budgetOf(world, root, key, revision) === Infinity) return undefined;
  const parents = journal.lives(TEAMSPACE).filter(({ name }) => name === root);
  const parent = parents.findLast(({ bornAt }) => bornAt < revision);
  const read = earliestRead(world, team, revision);
  // The team may have been read before it had this parent, or before that had a budget.
  if (momentsOf([team], read, revision).some((at) => rootOf(team.at(at) ?? team.first) !== root)) return undefined;
  if (momentsOf(parents, read, revision).some((at) => budgetOf(world, root, key, at) === Infinity)) return undefined;

  // A grant is written under the parent's resourceVersion, so its budget is exact.
  const granted = grantOf(parent, raise) ?? revision;
  // A lowering whose status write met a newer spec freed nothing, so the team may go back to what it is still charged.
  if (granted < lowered) return undefined;
  const most = Math.max(...momentsOf(parents, granted, revision).map((at) => budgetOf(world, root, key, at)));
  const since = parent ? earliestRead(world, parent, granted) : granted;
  const charges = members.flatMap((other) => {
    if (other === member) return [[label(other.namespace), to]];
    const joined = momentsOf(other.teams, latest([since, other.namespace.bornAt]), revision).some(
      (at) => other.rootAt(at) !== root,
    );
    return joined || other.rootAt(revision) !== root ? [] : [[label(other.namespace), chargeOf(other)]];
  });
  function chargeOf(other) {
    const byHand = other.quotas.some(
      ({ uid, versions, goneAt }) =>
        (user.deleted.has(uid) && goneAt > since) ||
        versions.map(revisionOf).some((at) => at > since && user.edits.has(at)),
    );
    if (isForgotten(other)) {
      const label = other.namespace.at(revision)?.metadata.labels?.[Label.parent] ?? other.teamAt(revision)?.name;
      return label === root ? other.unraised(other.quotas.at(-1)?.at(revision), key, revision, since) : 0;
    }
    return byHand ? other.given(key, revision) : other.charge(key, revision, since);
  }
  /** Its team is gone, and the parent has no note of it. Then only its label and its quota are left to go by. */
  function isForgotten({ namespace, teams }) {
    const goneAt = teams.findLast(({ bornAt }) => bornAt < revision)?.goneAt ?? Infinity;
    if (goneAt > revision) return false;
    const noted = parent?.at(goneAt)?.status?.budget?.namespaces?.[namespace.name];
    return !noted || momentsOf(parents, goneAt, revision).some((at) => budgetOf(world, root, key, at) === Infinity);
  }
  const total = sum(charges.map(([, charge]) => charge));
  if (total <= most) return undefined;
  const parts = charges.map(([name, charge]) => `${name} ${charge / 1000}`).join(', ');
  return `#${revision} gave ${label(team)} ${to / 1000} ${key}, which made ${total / 1000} of ${most / 1000}: ${parts}`;
}

export const BUDGET_INVARIANTS = [
  {
    name: "No write of the worker's takes the sum over a budget",
    check(world) {
      const members = budgetMembersOf(world);
      return raisesIn(members).flatMap((raise) => {
        const text = excess(world, members, raise);
        return text ? [{ team: rootOf(raise.team.at(raise.revision) ?? raise.team.last), text }] : [];
      });
    },
  },

  ofTeams("A parent's status says what is charged", function* (team, world) {
    if (team.deletion || !classOf(world, team.last)) return;
    const { status } = team.last;
    const keys = KEYS.filter((key) => budgetOf(world, team.name, key) < Infinity);
    if (keys.length === 0 && status?.budget) yield 'it has no budget, and its status shows one';
    const members = keys.length > 0 ? budgetMembersOf(world) : [];
    let over = false;
    for (const key of keys) {
      const [hard, allocated] = [amount(status?.budget?.hard?.[key]), amount(status?.budget?.allocated?.[key])];
      const own = members.filter((member) => member.rootAt(Infinity) === team.name);
      const least = sum(own.map((member) => member.counted(key)));
      const most =
        sum(members.map((member) => member.mostFor(team.name, key))) + strandedShares(world, members, team.name, key);
      if (hard !== budgetOf(world, team.name, key)) yield `it shows another budget of ${key}`;
      if (allocated < least || allocated > most)
        yield `it shows ${allocated / 1000} ${key} allocated, where ${least / 1000} to ${most / 1000} are charged`;
      over ||= allocated > hard;
    }
    if (over !== Boolean(findCondition(status, 'BudgetExceeded'))) yield `BudgetExceeded should be ${over}`;
  }),
];
