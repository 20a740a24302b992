/** What a live team's Ready condition should say once things have settled. */
import { Annotation, Label } from '../../../src/api/names.js';
import { CONFIG_MAP, NAMESPACE } from '../../../src/kube/builtin.js';
import { lacksRoom } from './ledger.js';
import {
  classOf,
  isBelow,
  isLabelledFor,
  isMarkedFor,
  ISOLATIONS,
  namespaceOf,
  parentOf,
  refersTo,
  SECURITY_LEVELS,
  securityOf,
} from '../model.js';

/** The reasons that a live team's Ready condition may give. A healthy team has only `Applied`. */
export function expectedReasons(world, team) {
  const { spec } = team.last;
  const teamClass = classOf(world, team.last);
  const { defaults, ceiling } = teamClass ?? {};
  const parent = parentOf(world, team.last);
  const { podSecurity, isolation } = securityOf(world, team.last);
  const causes = {
    Suspended: spec?.suspend,
    Expired: spec?.expiresAt && !team.last.status?.expiryExtendedTo && Date.parse(spec.expiresAt) <= Date.now(),
    ParentNotFound: spec?.parent && !parent,
    InvalidParent: parent?.spec?.parent,
    // The parent's class may hold the budget.
    ClassNotFound: parent ? !teamClass || !classOf(world, parent) : !teamClass && !spec?.parent,
    OverBudget: lacksRoom(world, team),
    ExceedsClass:
      (spec?.pods ?? 0) > Number(ceiling?.pods ?? Infinity) ||
      isBelow(SECURITY_LEVELS, podSecurity, defaults?.podSecurity) ||
      isBelow(ISOLATIONS, isolation, defaults?.network?.isolation),
    // A team that adopts a namespace lets go of the copies that it does not declare, and may declare one later.
    ObjectConflict: spec?.copies?.some(({ name }) => {
      const found = world.journal.get(CONFIG_MAP, name, namespaceOf(team.last));
      return found && !found.metadata.annotations?.[Annotation.object];
    }),
    ...namespaceCauses(world, team),
  };
  const reasons = Object.entries(causes).flatMap(([reason, holds]) => (holds ? [reason] : []));
  return reasons.length > 0 ? reasons : ['Applied'];
}

function namespaceCauses({ journal }, { last, uid, name }) {
  const namespace = journal.get(NAMESPACE, namespaceOf(last));
  if (!namespace) return { NamespaceNotFound: last.spec?.namespace !== undefined };
  const isOurs =
    refersTo(namespace, uid) ||
    last.status?.namespaceUID === namespace.metadata.uid ||
    isLabelledFor(namespace, name) ||
    namespace.metadata.annotations?.[Annotation.adopt] === name;
  return { NamespaceConflict: !isOurs };
}

/** An adopted namespace that has lost all our marks is closed to the worker until someone consents again. */
export function awaitsConsent({ journal }, { last, uid }) {
  const namespace = last.spec?.namespace ? journal.get(NAMESPACE, last.spec.namespace) : undefined;
  if (!namespace || namespace.metadata.uid !== last.status?.namespaceUID) return false;
  const { labels, annotations } = namespace.metadata;
  return !isMarkedFor(namespace, uid) && !labels?.[Label.team] && !annotations?.[Annotation.adopt];
}
