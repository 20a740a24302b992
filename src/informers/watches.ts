/** What the worker holds in memory of our own kinds and of namespaces, and how that is indexed. */
import { findCondition } from '../api/conditions.js';
import { Annotation, Label, NAMESPACE_PREFIX, OTHER_USES } from '../api/names.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaim } from '../api/teamspace-claim.js';
import { TEAMSPACE_CLASS, type TeamSpaceClass } from '../api/teamspace-class.js';
import { TEAMSPACE, type TeamSpace } from '../api/teamspace.js';
import type { StatusObject } from '../apply/reconcile.js';
import { compact, inNamespace, ownWatch, type Stores, type WatchSpec } from '../apply/watch.js';
import { NAMESPACE, type Namespace, VOLUME_CLAIM } from '../kube/builtin.js';
import type { Kind } from '../kube/kinds.js';
import { isDeleting, type Stored, stub } from '../kube/objects.js';
import { targetNamespace } from '../team/model/spec.js';
import { hasUnknownKeys } from '../team/namespace/writes.js';
import { heldHostKeys, HOST_CONFLICT } from '../team/rules/hosts.js';
import { entry, filterKeys, sameJson } from '../util/json.js';

export const byNamespace = (namespace: string): string => namespace;
export const byClass = (className: string): string => `class/${className}`;

export const byParent = (parent: string): string => `parent/${parent}`;

/** The teams that have this parent's members, or are to have them. */
export const byInheritance = (parent: string): string => `inherits/${parent}`;

export const WITH_COPIES = 'with/copies';
export const WITH_BUDGET = 'with/budget';
export const WITH_HOST_CONFLICT = 'with/host-conflict';

export const TEAMS: WatchSpec<TeamSpace> = {
  kind: TEAMSPACE,
  transform: (team) => compact(withSharedSpec(team), ['spec', 'status'], 'none'),
  covers: () => true,
  indexes: (team) => [
    byNamespace(targetNamespace(team)),
    ...named(team, 'className').map(byClass),
    ...named(team, 'parent').map(byInheritance),
    ...(team.spec?.parent ? [byParent(team.spec.parent)] : []),
    ...((team.spec?.copies ?? team.status?.applied?.copies) ? [WITH_COPIES] : []),
    ...(team.status?.budget ? [WITH_BUDGET] : []),
    ...(findCondition(team.status, 'Ready')?.reason === HOST_CONFLICT ? [WITH_HOST_CONFLICT] : []),
  ],
};

function named({ spec, status }: TeamSpace, field: 'className' | 'parent'): string[] {
  return [...new Set([spec?.[field], status?.applied?.[field]])].filter((name) => name !== undefined);
}

/** The status repeats the spec, which can be large. Where the two are equal, one copy serves both. */
function withSharedSpec(team: Stored<TeamSpace>): Stored<TeamSpace> {
  const { spec, status } = team;
  if (!status?.applied || !(spec?.members ?? spec?.namespaceMetadata ?? spec?.objects)) return team;
  const isSame = (key: string): boolean => sameJson(entry<unknown>(spec, key), entry<unknown>(status.applied, key));
  return { ...team, status: { ...status, applied: { ...status.applied, ...filterKeys<unknown>(spec, isSame) } } };
}

export const CLASSES: WatchSpec<TeamSpaceClass> = {
  kind: TEAMSPACE_CLASS,
  transform: (teamClass) => compact(teamClass, ['spec'], 'none'),
};

/** Indexed by namespace. All that matters of one is that it exists. */
export const VOLUMES: WatchSpec = {
  kind: VOLUME_CLAIM,
  bounded: true,
  transform: stub,
  indexes: inNamespace,
};

/**
 * Every namespace is watched, so that consent, or the end of a conflict, is seen at once. Only the ones that are or
 * could become a team's are held.
 */
export const NAMESPACES: WatchSpec<Namespace> = {
  kind: NAMESPACE,
  transform(namespace) {
    const { name, labels, annotations } = namespace.metadata;
    const concerned = isAlwaysHeld(name) || (labels?.[Label.team] ?? annotations?.[Annotation.adopt]) !== undefined;
    if (!concerned) return undefined;
    // Our own entry is half of what a namespace takes in memory.
    const managers = hasUnknownKeys(namespace) ? 'all' : 'others';
    return compact(namespace, isDeleting(namespace) ? ['status'] : [], managers);
  },
  covers: isAlwaysHeld,
  indexes({ metadata }) {
    const { [Label.team]: team, [Label.parent]: parent, [Label.rules]: rules } = metadata.labels ?? {};
    return team ? [...(parent ? [byParent(parent)] : []), ...(rules ? heldHostKeys(metadata) : [])] : [];
  },
};

function isAlwaysHeld(name: string): boolean {
  return name.startsWith(NAMESPACE_PREFIX) || Object.hasOwn(OTHER_USES, name);
}

/** Indexed by namespace. */
export const CLAIMS: WatchSpec<TeamSpaceClaim> = { ...ownWatch(TEAMSPACE_CLAIM), bounded: true, indexes: inNamespace };

/** Only the metadata is held. */
export const PENDING_NAMESPACES: WatchSpec<StatusObject> = {
  kind: NAMESPACE as Kind,
  selector: { labelSelector: Label.pendingDeletion },
  transform: (namespace) => compact(namespace, [], 'none'),
};

export function teamsIn(stores: Stores, index: string): TeamSpace[] {
  return stores.store(TEAMS)?.byIndex(index) ?? [];
}
