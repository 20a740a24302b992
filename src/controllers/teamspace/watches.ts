/** What the worker holds in memory for teams. */
import { Annotation, bindingName, Label, NAMESPACE_PREFIX, SHARED_NAMESPACE } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLASS, type TeamSpaceClass } from '../../api/teamspace-class.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { View } from '../../apply/view.js';
import { compact, type WatchSpec } from '../../apply/watch.js';
import { NAMESPACE, type Namespace, VOLUME_CLAIM } from '../../kube/builtin.js';
import { isDeleting, type KubeObject, type Stored } from '../../kube/objects.js';
import { orThrow } from '../../kube/read.js';
import { entry, filterKeys, sameJson } from '../../support/json.js';
import type { TeamChildKind } from './children.js';
import { originOfObject } from './objects/marks.js';
import { targetNamespace } from './ownership.js';

export const byNamespace = (namespace: string): string => namespace;
export const byClass = (className: string): string => `class/${className}`;

export const byParent = (parent: string): string => `parent/${parent}`;

/** The teams that have this parent's members, or are to have them. */
export const byInheritance = (parent: string): string => `inherits/${parent}`;

export const WITH_COPIES = 'with/copies';
export const WITH_BUDGET = 'with/budget';

export const TEAMS: WatchSpec<TeamSpace> = {
  kind: TEAMSPACE,
  transform: (team) => compact(withSharedSettings(team), ['spec', 'status'], 'none'),
  covers: () => true,
  indexes: (team) => [
    byNamespace(targetNamespace(team)),
    ...named(team, 'className').map(byClass),
    ...named(team, 'parent').map(byInheritance),
    ...(team.spec?.parent ? [byParent(team.spec.parent)] : []),
    ...((team.spec?.copies ?? team.status?.applied?.copies) ? [WITH_COPIES] : []),
    ...(team.status?.budget ? [WITH_BUDGET] : []),
  ],
};

function named({ spec, status }: TeamSpace, field: 'className' | 'parent'): string[] {
  return [...new Set([spec?.[field], status?.applied?.[field]])].filter((name) => name !== undefined);
}

/** The status repeats the spec, which can be large. Where the two are equal, one copy serves both. */
function withSharedSettings(team: Stored<TeamSpace>): Stored<TeamSpace> {
  const { spec, status } = team;
  if (!status?.applied || !(spec?.members ?? spec?.namespaceMetadata ?? spec?.objects)) return team;
  const shared = filterKeys<unknown>(spec, (key) =>
    sameJson(entry<unknown>(spec, key), entry<unknown>(status.applied, key)),
  );
  return { ...team, status: { ...status, applied: { ...status.applied, ...shared } } };
}

export const CLASSES: WatchSpec<TeamSpaceClass> = {
  kind: TEAMSPACE_CLASS,
  transform: (teamClass) => compact(teamClass, ['spec'], 'none'),
};

/** Indexed by team. */
export const GRANTS: WatchSpec<TeamSpaceGrant> = {
  kind: TEAMSPACE_GRANT,
  transform: (grant) => compact(grant, ['spec', 'status'], 'none'),
  covers: () => true,
  indexes: ({ spec }) => [String(spec?.teamSpace)],
};

/** Indexed by namespace. All that matters of one is that it exists. */
export const VOLUMES: WatchSpec = {
  kind: VOLUME_CLAIM,
  bounded: true,
  transform: ({ apiVersion, kind, metadata: { name, namespace, uid, resourceVersion } }) => ({
    apiVersion,
    kind,
    metadata: { name, namespace, uid, resourceVersion },
  }),
  indexes: ({ metadata }) => [metadata.namespace ?? ''],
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
    return concerned ? compact(namespace, isDeleting(namespace) ? ['status'] : [], 'all') : undefined;
  },
  covers: isAlwaysHeld,
  indexes: ({ metadata: { labels } }) =>
    labels?.[Label.parent] && labels[Label.team] ? [byParent(labels[Label.parent] as string)] : [],
};

function isAlwaysHeld(name: string): boolean {
  return name.startsWith(NAMESPACE_PREFIX) || name === SHARED_NAMESPACE;
}

const childWatches = new Map<TeamChildKind, WatchSpec>();

/** Indexed by namespace. There is one for each kind, whoever asks. */
export function childWatch(kind: TeamChildKind): WatchSpec {
  const watch: WatchSpec = childWatches.get(kind) ?? {
    kind,
    selector: kind.watchesAll ? undefined : { labelSelector: Label.team },
    bounded: true,
    transform: (child) =>
      isOfInterest(kind, child) ? compact(child, [...kind.body, ...(kind.alsoRead ?? [])], 'others') : undefined,
    indexes: ({ metadata }) => [metadata.namespace ?? ''],
  };
  childWatches.set(kind, watch);
  return watch;
}

export function isOfInterest(kind: TeamChildKind, object: KubeObject): boolean {
  return kind.watchesAll === true || mayBeChild(kind, object) || originOfObject(object) !== undefined;
}

/** The one child of this kind, if it has our label. It throws if that cannot be told. */
export async function readChild(view: View, kind: TeamChildKind, namespace: string): Promise<Stored | undefined> {
  const found = orThrow(
    await view.byIndex(childWatch(kind), namespace, { namespace, fieldSelector: `metadata.name=${kind.name}` }),
  );
  return found?.find(({ metadata }) => metadata.name === kind.name);
}

export function mayBeChild(kind: TeamChildKind, { metadata: { name } }: KubeObject): boolean {
  return kind.name ? name === kind.name : name.startsWith(bindingName(''));
}
