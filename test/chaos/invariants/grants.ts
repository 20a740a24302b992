/** What a grant promises. That a Ready team has what its grants give is among the invariants of any team. */
import { QUOTA_NAME } from '../../../src/api/names.js';
import { TEAMSPACE_GRANT } from '../../../src/api/teamspace-grant.js';
import { RESOURCE_QUOTA, ROLE_BINDING } from '../../../src/kube/builtin.js';
import { isDeleting } from '../../../src/kube/objects.js';
import { label, ofTeams } from './teams.js';
import { amount, KEYS, limitOf } from './ledger.js';
import { grantsInForce, lastHolderOf, namespacesOf, refersTo } from '../model.js';
import { awaitsConsent } from './reasons.js';

export const GRANT_INVARIANTS = [
  ofTeams('Nothing of an ended grant remains', function* (team, world) {
    const { journal } = world;
    const namespace = namespacesOf(world, team).at(-1);
    if (!namespace || (team.isGone && refersTo(namespace.at(team.goneAt), team.uid))) return;
    const inForce = grantsInForce(world, team);
    const ended = journal
      .lives(TEAMSPACE_GRANT)
      .filter((grant) => grant.last.spec?.teamSpace === team.name && !inForce.includes(grant));
    const keepsRaise = !team.isGone && (team.last.spec?.suspend ?? awaitsConsent(world, team));
    // A namespace that is retained or waits is checked as it was let go too, since it may have been taken or deleted since.
    for (const at of new Set([team.goneAt, lastHolderOf(world, namespace) === team ? Infinity : team.goneAt])) {
      const then = namespace.at(at);
      if (!then || isDeleting(then)) continue;
      const where = `${label(namespace)}${at < Infinity ? ` at #${at}` : ''}`;
      const subjects = journal.list(ROLE_BINDING, namespace.name, at).flatMap((binding) => binding.subjects ?? []);
      const quota = journal.get(RESOURCE_QUOTA, QUOTA_NAME, namespace.name, at);
      for (const { name, last } of ended) {
        if (last.spec?.members?.some((member) => subjects.some((subject) => subject.name === member.name)))
          yield `the member of ${name} is still in ${where}`;
        // Amounts recur, so a raise is put down only to a grant that this team had.
        if (keepsRaise || last.status?.teamSpaceUID !== team.uid) continue;
        for (const key of KEYS) {
          const allowed = Math.max(0, ...inForce.map((grant) => amount(grant.last.spec?.quota?.[key])));
          const raise = amount(last.spec?.quota?.[key]);
          if (raise > allowed && limitOf(quota, key) === raise) yield `${where} still has the ${key} of ${name}`;
        }
      }
    }
  }),
];
