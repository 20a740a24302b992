/** What a claim promises. Its TeamSpace is also held to all that any team is. */
import { isDeepStrictEqual } from 'node:util';
import { findCondition, isReady } from '../../../src/api/conditions.js';
import { Annotation, FINALIZER, Label, QUOTA_NAME } from '../../../src/api/names.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../../src/api/teamspace-claim.js';
import { NAMESPACE, RESOURCE_QUOTA } from '../../../src/kube/builtin.js';
import { isDeleting } from '../../../src/kube/objects.js';
import { label, ofTeams } from './teams.js';
import { revisionOf } from '../journal.js';
import { amount, asked, KEYS } from './ledger.js';
import { claimedName, classOf, earliestRead, momentsOf, namespaceOf, namespacesOf, parentNameOf } from '../model.js';

function ofClaims(name, check) {
  return {
    name,
    check: (world) =>
      world.journal.lives(TEAMSPACE_CLAIM).flatMap((claim) =>
        [...check(claim, world)].map((text) => ({
          team: claimedName(claim),
          text: `claim ${label({ ...claim, name: claimedName(claim) })}: ${text}`,
        })),
      ),
  };
}

/** The actions use only seconds and hours. */
const msOf = (duration) => parseInt(duration) * (duration.endsWith('h') ? 3_600_000 : 1000);

const endOf = (team, ttl) => Date.parse(team.metadata.annotations?.[Annotation.claimedAt] ?? '') + msOf(ttl);

const named = ({ journal }, name) => journal.lives(TEAMSPACE).filter((team) => team.name === name);

/** The team that holds the claim's namespace, unless that is being deleted. */
function ownerAt({ journal }, claim, revision) {
  const namespace = journal.get(NAMESPACE, claim.first.metadata.namespace ?? '', undefined, revision);
  const team = journal.get(TEAMSPACE, parentNameOf(claim), undefined, revision);
  const holds = namespace?.metadata.labels?.[Label.team] && team?.status?.namespaceUID === namespace.metadata.uid;
  return holds && !isDeleting(namespace) && team && !isDeleting(team) ? team : undefined;
}

/** The names of the parent's claimed namespaces that exist, or whose TeamSpace does. */
function placesTaken({ journal }, parent, revision) {
  const isClaimed = ({ metadata: { labels } }) => labels?.[Label.parent] === parent && Label.claim in labels;
  return new Set([
    ...journal.list(TEAMSPACE, undefined, revision).filter(isClaimed).map(namespaceOf),
    ...journal
      .list(NAMESPACE, undefined, revision)
      .filter(isClaimed)
      .map(({ metadata }) => metadata.name),
  ]);
}

/** Why the claim's spec is not passed on to its TeamSpace. */
function refusals(world, claim, revision) {
  const owner = ownerAt(world, claim, revision);
  const { claims, budget, parent, className } = owner?.spec ?? {};
  const { pods, cpu, ttl } = claim.at(revision)?.spec ?? {};
  const team = world.journal.get(TEAMSPACE, claimedName(claim), undefined, revision);
  const now = revision === Infinity ? Date.now() : world.journal.timeOf(revision);
  const causes = {
    ClaimsNotAllowed: !claims || parent,
    ClassNotFound: owner && !classOf(world, owner, revision),
    // Every class has a ceiling on pods, and none on CPU.
    InvalidSpec:
      (amount(pods) > amount(claims?.defaults?.pods ?? 1) && !budget?.pods && !className) ||
      (amount(cpu) > amount(claims?.defaults?.cpu ?? 1) && !budget?.['requests.cpu']),
    TTLTooLong: ttl && claims?.maxTTL && msOf(ttl) > msOf(claims.maxTTL),
    Expired: team && ttl && endOf(team, ttl) <= now && endOf(team, ttl) !== Date.parse(team.spec?.expiresAt ?? ''),
    TooManyClaims: !team && claims && placesTaken(world, parentNameOf(claim), revision).size >= claims.max,
  };
  return Object.entries(causes).flatMap(([reason, holds]) => (holds ? [reason] : []));
}

export const CLAIM_INVARIANTS = [
  ofClaims('A claim goes when it is deleted or expires, and only then', function* (claim, world) {
    const { metadata, status } = claim.deletion ?? claim.last;
    const began = claim.deletion ? revisionOf(claim.deletion) : Infinity;
    const expired = Date.parse(status?.expiresAt ?? '') <= (claim.deletion ? world.journal.timeOf(began) : Date.now());
    const namespace = world.journal.get(NAMESPACE, metadata.namespace ?? '', undefined, began);
    if (claim.deletion && !expired && !world.user.deleted.has(claim.uid) && namespace && !isDeleting(namespace))
      yield 'nobody deleted it, and it had not expired';
    if (claim.deletion && !claim.isGone) yield 'its deletion hangs';
    const extended = world.journal.get(TEAMSPACE, claimedName(claim))?.status?.expiryExtendedTo;
    if (!claim.deletion && expired && !extended && ownerAt(world, claim, began))
      yield 'it has expired, and is still there';
  }),

  ofClaims("A deleted claim's TeamSpace goes", function* (claim, world) {
    if (!claim.isGone || !claim.deletion) return;
    const began = revisionOf(claim.deletion);
    // A claim that goes with its namespace deletes nothing, and one in a namespace that no team holds is nobody's.
    const around = [...named(world, parentNameOf(claim)), ...world.journal.lives(NAMESPACE)];
    if (momentsOf(around, began, claim.goneAt).some((at) => !ownerAt(world, claim, at))) return;
    for (const team of named(world, claimedName(claim))) {
      // One that an earlier claim left is this one's only once the worker has seen this one.
      const isOurs = team.bornAt > claim.bornAt || claim.deletion.metadata.finalizers?.includes(FINALIZER);
      const hasNext = world.journal.get(TEAMSPACE_CLAIM, claim.name, claim.first.metadata.namespace, team.bornAt);
      const madeForNext = team.bornAt > claim.goneAt && hasNext;
      const next = world.journal
        .lives(TEAMSPACE_CLAIM)
        .find((other) => other.bornAt > claim.goneAt && claimedName(other) === team.name);
      if (isOurs && !madeForNext && team.bornAt < (next?.bornAt ?? Infinity) && !team.deletion)
        yield `${label(team)} is still there`;
    }
  }),

  ofTeams('A claimed namespace goes with its TeamSpace', function* (team, world) {
    if (!team.isGone || !team.first.metadata.labels?.[Label.claim]) return;
    for (const namespace of namespacesOf(world, team))
      if (!namespace.isGone) yield `${label(namespace)} is still there`;
  }),

  ofClaims('A ttl that was raised in time counts', function* (claim, world) {
    for (const team of named(world, claimedName(claim))) {
      if (!team.deletion) continue;
      const [teamEnded, claimEnded] = [team.deletion, claim.deletion ?? team.deletion].map(revisionOf);
      const ended = claimEnded < teamEnded ? claimEnded : teamEnded;
      const raisedBy = world.journal.revisionAt(Date.parse(team.deletion.spec?.expiresAt ?? '') - 1000);
      if (ended < raisedBy || ended < team.bornAt || world.user.deleted.has(claim.uid)) continue;
      const lasts = (at) => {
        const { spec, status } = claim.at(at) ?? {};
        const later = spec?.ttl && endOf(team.last, spec.ttl) > world.journal.timeOf(ended);
        return Boolean(later && status?.teamSpace) && refusals(world, claim, at).length === 0;
      };
      if (momentsOf([claim, ...named(world, parentNameOf(claim))], raisedBy, ended).every(lasts))
        yield `${label(team)} was deleted at its earlier expiry`;
    }
  }),

  ofTeams('No more namespaces are claimed than max allows', function* (team, world) {
    const parent = team.first.metadata.labels?.[Label.parent];
    if (!parent) return;
    const claim = world.journal
      .lives(TEAMSPACE_CLAIM)
      .findLast((found) => claimedName(found) === team.name && found.bornAt < team.bornAt);
    // The parent may have been read before its max was lowered.
    const moments = momentsOf(named(world, parent), earliestRead(world, claim ?? team, team.bornAt), team.bornAt);
    const most = Math.max(
      ...moments.map((at) => world.journal.get(TEAMSPACE, parent, undefined, at)?.spec?.claims?.max ?? 0),
    );
    const taken = placesTaken(world, parent, team.bornAt);
    if (taken.size > most) yield `#${team.bornAt} made ${taken.size} of ${most}: ${[...taken].join(', ')}`;
  }),

  ofClaims('Every live claim reports its true state', function* (claim, world) {
    if (claim.deletion) return;
    const { reason = '', message, observedGeneration } = findCondition(claim.last.status, 'Ready') ?? {};
    const team = world.journal.get(TEAMSPACE, claimedName(claim));
    const refused = refusals(world, claim, Infinity);
    const expected = refused.length > 0 ? refused : [findCondition(team?.status, 'Ready')?.reason ?? 'served'];
    if (observedGeneration !== claim.last.metadata.generation) yield 'its status is about an earlier generation';
    else if (!expected.includes(reason)) yield `it should be ${expected.join(' or ')}, and is ${reason}: ${message}`;
  }),

  ofClaims('A Ready claim is usable', function* (claim, world) {
    const { journal } = world;
    // Whenever it turned Ready, a quota was being enforced and counted there, or had just been.
    for (const [index, version] of claim.versions.entries()) {
      if (!isReady(version) || isReady(claim.versions[index - 1] ?? version)) continue;
      const at = revisionOf(version);
      const quotas = journal
        .lives(RESOURCE_QUOTA)
        .filter(({ first }) => first.metadata.namespace === version.status?.namespace);
      const enforced = momentsOf(quotas, earliestRead(world, claim, at), at).some((moment) => {
        const { spec, status } = journal.get(RESOURCE_QUOTA, QUOTA_NAME, version.status?.namespace, moment) ?? {};
        return status?.used && isDeepStrictEqual(spec?.hard, status.hard);
      });
      if (!enforced) yield `#${at} made it Ready with no quota in force`;
    }
    if (claim.deletion || !isReady(claim.last)) return;
    const { spec, status } = claim.last;
    const team = journal.get(TEAMSPACE, claimedName(claim));
    if (!team || !isReady(team) || status?.namespace !== namespaceOf(team)) {
      yield 'it has no Ready TeamSpace';
      return;
    }
    const { defaults } = ownerAt(world, claim, Infinity)?.spec?.claims ?? {};
    const wanted = { pods: spec?.pods ?? defaults?.pods ?? 1, 'requests.cpu': spec?.cpu ?? defaults?.cpu ?? 1 };
    const { hard } = journal.get(RESOURCE_QUOTA, QUOTA_NAME, status.namespace)?.status ?? {};
    for (const key of KEYS) {
      if (asked(team, key) !== amount(wanted[key]) || amount(hard?.[key]) !== amount(wanted[key]))
        yield `it asks for ${wanted[key]} ${key}, and ${hard?.[key]} are enforced`;
    }
    if (
      status.expiresAt !== team.spec?.expiresAt ||
      (spec?.ttl && Date.parse(status.expiresAt ?? '') !== endOf(team, spec.ttl))
    )
      yield `its expiry is ${status.expiresAt}, with a ttl of ${spec?.ttl}`;
  }),
];
