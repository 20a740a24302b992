/** What has to hold once the faults have stopped and things have settled. A feature appends its own. */
import { isDeepStrictEqual } from 'node:util';
import { findCondition, isReady } from '../../../src/api/conditions.js';
import {
  ARCHIVE_NAMESPACE,
  bindingName,
  FINALIZER,
  ISOLATION_NAME,
  Label,
  LIMITS_NAME,
  QUOTA_NAME,
} from '../../../src/api/names.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import {
  CONFIG_MAP,
  LIMIT_RANGE,
  NAMESPACE,
  NETWORK_POLICY,
  RESOURCE_QUOTA,
  ROLE_BINDING,
} from '../../../src/kube/builtin.js';
import { amount } from './ledger.js';
import {
  claimHadEnded,
  classOf,
  declaredGrace,
  declaredPolicy,
  allowedAccess,
  expiryOf,
  fittingOutcomes,
  grantsInForce,
  GUEST,
  isBelow,
  lastHolderOf,
  mustGo,
  namespaceOf,
  namespacesOf,
  reasonToStay,
  recordIn,
  refersTo,
  revocationMoments,
  ROLES,
  securityOf,
} from '../model.js';
import { READERS } from '../actions/objects.js';
import { awaitsConsent, expectedReasons } from './reasons.js';

/** A viewer gets the right to make requests from a binding of its own. */
const rolesWith = (role: string) => (role === 'view' ? [role, 'teamspace-requester'] : [role]);

/**
 * An invariant's `check` gives its breaches, each with the team whose timeline explains it. This one is for each
 * TeamSpace UID that there has been, and its own `check` yields what is wrong.
 */
export function ofTeams(name, check) {
  return {
    name,
    check: (world) =>
      world.journal
        .lives(TEAMSPACE)
        .flatMap((team) =>
          [...check(team, world)].map((text) => ({ team: team.name, text: `${label(team)}: ${text}` })),
        ),
  };
}

export const label = ({ name, uid }) => `${name} (${uid.slice(0, 4)})`;

export const TEAM_INVARIANTS = [
  ofTeams('Every deleted team has a record that fits', function* (team, world) {
    if (!team.isGone || !team.deletion?.metadata.finalizers?.includes(FINALIZER)) return;
    const records = world.journal.list(CONFIG_MAP, ARCHIVE_NAMESPACE).map(recordIn);
    const [record, ...others] = records.filter((found) => found?.uid === team.uid);
    if (others.length > 0) yield 'it has several records';
    if (!record) {
      yield 'it has no record';
      return;
    }
    if (!isDeepStrictEqual(record.spec, team.deletion.spec)) yield 'the record holds another spec';
    const { outcome = 'nothing', uid } = record.namespace ?? {};
    const fitting = fittingOutcomes(world, team);
    if (!fitting.includes(outcome)) yield `the record says ${outcome}, where ${fitting.join(' or ')} fits`;
    else if (!fitting.includes('None') && !namespacesOf(world, team).some((namespace) => namespace.uid === uid))
      yield `the record names a namespace that was never this team's: ${uid}`;
  }),

  {
    name: 'No namespace that was meant to stay is deleted',
    check: (world) =>
      world.journal.lives(NAMESPACE).flatMap((namespace) => {
        if (!namespace.deletion || world.user.deleted.has(namespace.uid)) return [];
        const holder = lastHolderOf(world, namespace);
        const reason = holder ? reasonToStay(world, holder, namespace) : 'no team had it';
        return reason ? [{ team: holder?.name, text: `${label(namespace)} was deleted, though ${reason}` }] : [];
      }),
  },

  ofTeams('A namespace under a confirmed Delete goes', function* (team, world) {
    for (const namespace of namespacesOf(world, team).filter((held) => mustGo(world, team, held))) {
      // That a later team or a user deleted it does not count.
      const left = namespace.at(team.goneAt);
      if (left && !left.metadata.deletionTimestamp && !refersTo(left, team.uid)) yield `${label(namespace)} was kept`;
      else if (!namespace.isGone) yield `${label(namespace)} is still there`;
    }
  }),

  ofTeams('No revocation is missing', function* (team, world) {
    const [members, namespace] = [allowedAccess(world, team), namespaceOf(team.last)];
    const found = new Set();
    for (const revision of revocationMoments(world, team)) {
      for (const role of ROLES) {
        const binding = world.journal.get(ROLE_BINDING, bindingName(role), namespace, revision);
        for (const { name } of binding?.subjects ?? []) {
          if (name !== GUEST && !members.some((member) => member.name === name && !isBelow(ROLES, member.role, role)))
            found.add(`${name} still has ${role} in ${namespace}`);
        }
      }
    }
    yield* found;
  }),

  ofTeams('Every live team reports its true state', function* (team, world) {
    if (team.deletion) return;
    const { reason, message, observedGeneration } = findCondition(team.last.status, 'Ready') ?? {};
    const expected = expectedReasons(world, team);
    if (observedGeneration !== team.last.metadata.generation) yield 'its status is about an earlier generation';
    else if (!expected.includes(reason ?? '') && !(awaitsConsent(world, team) && reason !== 'Applied'))
      yield `it should be ${expected.join(' or ')}, and is ${reason}: ${message}`;
    else if (reason === 'Applied' && !isReady(team.last)) yield 'it is Applied, but not Ready';
  }),

  ofTeams('A Ready team has what it declares', function* (team, world) {
    if (team.deletion || !isReady(team.last)) return;
    for (const [what, [live, declared]] of Object.entries(liveAndDeclared(team, world))) {
      if (!isDeepStrictEqual(live, declared))
        yield `${what} is ${JSON.stringify(live)}, and should be ${JSON.stringify(declared)}`;
    }
  }),

  ofTeams('A team goes when it is deleted or expires, and only then', function* (team, world) {
    const { spec, status, metadata } = team.deletion ?? team.last;
    // A deletionTimestamp is in whole seconds, and so are the expiries that the actions set.
    const now = metadata.deletionTimestamp ? Date.parse(metadata.deletionTimestamp) : Date.now();
    const expired =
      !spec?.suspend && spec?.expiresAt === status?.expiresAt && expiryOf(team.deletion ?? team.last) <= now;
    if (team.deletion && !expired && !world.user.deleted.has(team.uid) && !claimHadEnded(world, team))
      yield 'nobody deleted it, and it had not expired';
    if (team.deletion && !team.isGone) yield `its deletion hangs: ${findCondition(team.last.status, 'Ready')?.message}`;
    if (!team.deletion && expired) yield 'it has expired, and is still there';
  }),

  { name: 'No worker logs a bug or exits', check: ({ workers }) => workers.troubles.map((text) => ({ text })) },
];

function liveAndDeclared(team, world) {
  const { journal } = world;
  const { spec, status } = team.last;
  const { defaults } = classOf(world, team.last) ?? {};
  const name = namespaceOf(team.last);
  const namespace = namespacesOf(world, team).find(({ deletion }) => !deletion);
  if (!namespace) return { 'the namespace': [null, name] };
  const { labels = {} } = namespace.last.metadata;
  const policy = declaredPolicy(team.last, namespace);
  const memory = spec?.memory ?? defaults?.memory;
  const grace = policy === 'Delete' ? declaredGrace(team.last) : undefined;
  const raised = (key, own) =>
    String(
      grantsInForce(world, team)
        .map((grant) => grant.last.spec?.quota?.[key])
        .reduce((most, each) => (amount(each) > amount(most) ? each : most), own),
    );
  const hard = {
    pods: raised('pods', spec?.pods),
    'requests.cpu': raised('requests.cpu', spec?.cpu),
    ...(memory && { 'requests.memory': memory }),
  };
  const { podSecurity, isolation = 'None' } = securityOf(world, team.last);
  const network = journal.get(NETWORK_POLICY, ISOLATION_NAME, name)?.spec;
  const granted = journal
    .list(ROLE_BINDING, name)
    .filter(({ metadata }) => metadata.name !== READERS)
    .flatMap(({ roleRef, subjects = [] }) => subjects.map((subject) => `${subject.name}:${roleRef.name}`));
  return {
    'the quota': [journal.get(RESOURCE_QUOTA, QUOTA_NAME, name)?.spec?.hard, hard],
    'the LimitRange': [journal.get(LIMIT_RANGE, LIMITS_NAME, name)?.metadata.name, LIMITS_NAME],
    access: [
      granted.sort(),
      [
        ...new Set(
          allowedAccess(world, team).flatMap(({ name, role }) => rolesWith(role).map((each) => `${name}:${each}`)),
        ),
      ].sort(),
    ],
    isolation: [
      network?.policyTypes,
      { None: undefined, Ingress: ['Ingress'], Full: ['Ingress', 'Egress'] }[isolation],
    ],
    'Pod Security': [labels[Label.podSecurity], podSecurity],
    'the label': [labels[Label.team], team.name],
    "the parent's label": [labels[Label.parent], spec?.parent],
    'the protection': [labels[Label.protected] === 'true', policy === 'Forbid'],
    'the ownerReference': [refersTo(namespace.last, team.uid), policy === 'Delete' && !grace],
    'status.deletionPolicy': [status?.deletionPolicy, policy],
    'status.deletionGrace': [status?.deletionGrace, grace],
  };
}
