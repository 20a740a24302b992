/** Which teams each change concerns. */
import { Label, SHARED_NAMESPACE } from '../../api/names.js';
import type { Copy } from '../../api/objects.js';
import { keysAbove } from '../../api/resource-list.js';
import type { TeamSpaceClass } from '../../api/teamspace-class.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Change, type EventHandler, handler, type Request, type Stores } from '../../apply/watch.js';
import { childWatch, COPY_SOURCES, isOfInterest, mayBeChild } from '../../informers/objects.js';
import { OVERLAY_HANDLERS } from '../../informers/overlays.js';
import {
  byClass,
  byInheritance,
  byNamespace,
  byParent,
  CLASSES,
  NAMESPACES,
  TEAMS,
  teamsIn,
  VOLUMES,
  WITH_BUDGET,
  WITH_COPIES,
} from '../../informers/watches.js';
import type { Namespace } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { isDeleting, type KubeObject, type Stored } from '../../kube/objects.js';
import { TEAM_CHILDREN, TEAM_QUOTA, type TeamChildKind } from '../../team/model/children.js';
import { type Access, isAccess } from '../../team/model/members.js';
import { targetNamespace } from '../../team/model/spec.js';
import { digestOf, originOfObject } from '../../team/objects/marks.js';
import { currentUse } from '../../team/quota/usage.js';
import { restoreLimit } from '../../team/restore.js';
import { entry, sameJson } from '../../util/json.js';
import { hostRequests } from './hosts.js';
import type { TeamSetup } from './observe.js';
import type { QuotaActivity } from './pacing.js';

const CHILD_EVENT = { priority: 'event', rateLimited: true } as const;
const BULK = { priority: 'bulk' } as const;
const ACCESS = { priority: 'access', interrupts: true } as const;

function requestAll(teams: TeamSpace[], request: Omit<Request, 'key'>): Request[] {
  return teams.map(({ metadata }) => ({ key: metadata.name, ...request }));
}

/** What comes back may have lost members while it was away. */
function withdraws(before: Access | undefined, after: Access | undefined, wasThere: boolean): boolean {
  const staying = new Set(accessIn(after));
  return !wasThere || accessIn(before).some((item) => !staying.has(item));
}

function accessIn({ members = [], objects = [] }: Access = {}): string[] {
  return [members, objects.filter(isAccess)].flat().map((item) => JSON.stringify(item));
}

function accessFields({ spec }: TeamSpace): unknown[] {
  return [accessIn(spec), spec?.className, spec?.parent, spec?.inheritMembers];
}

function ownRequests({ object, before, after }: Change<TeamSpace>, stores: Stores): Request[] {
  if (!after)
    return requestAll([object, ...teamsIn(stores, byNamespace(targetNamespace(object)))], { priority: 'event' });
  const interrupts = before !== undefined && !sameJson(accessFields(before), accessFields(after));
  // New teams come by the thousand from a GitOps tool, and must not hold up a repair.
  return [{ key: object.metadata.name, priority: after.status || isDeleting(after) ? 'event' : 'bulk', interrupts }];
}

function childrenRequests({ object, before, after }: Change<TeamSpace>, stores: Stores): Request[] {
  const children = teamsIn(stores, byInheritance(object.metadata.name));
  if (children.length === 0 || !after) return requestAll(children, ACCESS);
  if (before?.metadata.generation !== after.metadata.generation || before?.metadata.uid !== after.metadata.uid) {
    const urgent =
      withdraws(before?.spec, after.spec, before !== undefined) || before?.spec?.className !== after.spec?.className;
    return requestAll(children, urgent ? ACCESS : BULK);
  }
  const [was, is] = [before?.status?.budget, after.status?.budget];
  const freeChanged = !sameJson([was?.hard, was?.allocated], [is?.hard, is?.allocated]);
  const concerned = (child: TeamSpace): boolean => {
    const { requested, hard } = child.status?.share ?? {};
    const [earlier, allocation] = [was, is].map((budget) => entry(budget?.namespaces, targetNamespace(child)));
    if (allocation?.offered && !sameJson(earlier, allocation)) return true;
    if (child.status?.loan && !sameJson(was?.contended, is?.contended)) return true;
    return keysAbove(requested, hard).length > 0 && (freeChanged || !sameJson(earlier, allocation));
  };
  return requestAll(children.filter(concerned), BULK);
}

/** Only a parent that has a budget has anything to do for its children, and one that waits for them in an uninstall. */
function parentRequests(stores: Stores, ...names: (string | undefined)[]): Request[] {
  const parents = names.flatMap((name) => (name && stores.store(TEAMS)?.get(name)) || []);
  const concerned = parents.filter((parent) => parent.spec?.budget ?? parent.status?.budget ?? isDeleting(parent));
  return requestAll(concerned, BULK);
}

function familyRequests({ before, after }: Change<TeamSpace>, stores: Stores): Request[] {
  // A new child is about to ask for its share, and the parent decides then.
  const version = ({ metadata }: TeamSpace): string => `${metadata.uid}/${metadata.generation}`;
  const isNew = after && !after.status && !before?.status && !isDeleting(after);
  if (isNew && version(before ?? after) === version(after)) return [];
  return parentRequests(stores, before?.spec?.parent, after?.spec?.parent, before?.status?.applied?.parent);
}

function classRequests({ object, before, after }: Change<TeamSpaceClass>, stores: Stores): Request[] {
  const teams = teamsIn(stores, byClass(object.metadata.name));
  const children = teams.flatMap(({ metadata }) => teamsIn(stores, byParent(metadata.name)));
  const urgent = withdraws(before?.spec?.defaults, after?.spec?.defaults, before !== undefined);
  return requestAll([...teams, ...children], urgent ? ACCESS : BULK);
}

function namespaceRequests({ object, before, after }: Change<Namespace>, stores: Stores): Request[] {
  const { name } = object.metadata;
  const [was, is] = [before, after].map((version) => version?.metadata.labels?.[Label.parent]);
  // A namespace can be charged without having had the label, if its team was stalled ever since it joined.
  const left =
    before && !after?.metadata.labels?.[Label.team]
      ? teamsIn(stores, WITH_BUDGET).filter(({ status }) => entry(status?.budget?.namespaces, name))
      : [];
  return [
    ...requestAll(teamsIn(stores, byNamespace(name)), CHILD_EVENT),
    ...(was === is ? [] : parentRequests(stores, was, is)),
    ...requestAll(left, BULK),
    ...(name === SHARED_NAMESPACE ? copyRequests(stores, () => true) : []),
  ];
}

/** Until the team has reacted, a foreground delete would still take the volume. */
function volumeRequests({ object, before }: Change, stores: Stores): Request[] {
  const teams = before ? [] : teamsIn(stores, byNamespace(object.metadata.namespace ?? ''));
  const exposed = teams.filter(
    ({ status }) => !status?.deletionGrace && (status?.deletionPolicy ?? 'Delete') === 'Delete',
  );
  return requestAll(exposed, CHILD_EVENT);
}

function childRequests(kind: TeamChildKind, change: Change, stores: Stores, activity: QuotaActivity): Request[] {
  const { object, before, after, listed } = change;
  if (!isOfInterest(kind, object)) return [];
  const teams = teamsIn(stores, byNamespace(object.metadata.namespace ?? ''));
  const mayBorrow = ({ status }: TeamSpace): boolean => status?.applied?.burst !== undefined;
  if (kind === TEAM_QUOTA && before && after && mayBeChild(kind, after) && teams.some(mayBorrow))
    activity.note(before, after);
  const ours = (child: KubeObject): unknown[] => {
    const { labels, ownerReferences, annotations } = child.metadata;
    return [labels, ownerReferences, originOfObject(child) && annotations, ...kind.body.map((field) => child[field])];
  };
  if (!before || !after || !sameJson(ours(before), ours(after)))
    return teams.map((team) => ({
      key: team.metadata.name,
      ...CHILD_EVENT,
      undo: before && !listed ? restoreLimit(team, kind, before, after) : undefined,
    }));
  // A quota's status changes with every pod. Most changes leave nothing to report, or are not yet due.
  const outdated = (team: TeamSpace): boolean =>
    (mayBorrow(team) && !sameJson(before.status, after.status)) ||
    !sameJson(currentUse(after, team.status?.used), team.status?.used);
  const concerned = after.status && mayBeChild(kind, after) ? teams.filter(outdated) : [];
  return requestAll(concerned, { priority: 'bulk', rateLimited: true });
}

function objectRequests({ object, before, after }: Change, stores: Stores): Request[] {
  const ours = (version: Stored): unknown[] => {
    const { labels, annotations, deletionTimestamp } = version.metadata;
    return [labels, annotations, deletionTimestamp, digestOf(version, 'fields'), digestOf(version, 'body')];
  };
  // One that had no room in the cache is known only by its mark.
  const changed = before && after ? !sameJson(ours(before), ours(after)) : (before ?? after ?? originOfObject(object));
  return changed ? requestAll(teamsIn(stores, byNamespace(object.metadata.namespace ?? '')), CHILD_EVENT) : [];
}

/** By the specs, since a team's status may not have the copy yet. */
function copyRequests(stores: Stores, concerns: (copy: Copy) => boolean): Request[] {
  const names = (layer: { copies?: Copy[] } | undefined): boolean => layer?.copies?.some(concerns) ?? false;
  const classes = [...(stores.store(CLASSES)?.all() ?? [])].filter(({ spec }) => names(spec?.defaults));
  const teams = [
    ...teamsIn(stores, WITH_COPIES).filter(({ spec, status }) => names(spec) || names(status?.applied)),
    ...classes.flatMap(({ metadata }) => teamsIn(stores, byClass(metadata.name))),
  ];
  return requestAll([...teams, ...teams.flatMap(({ metadata }) => teamsIn(stores, byParent(metadata.name)))], BULK);
}

export function teamHandlers({ watches, objectKinds, activity }: TeamSetup): EventHandler[] {
  return [
    handler(TEAMS, (change, stores) => [
      ...ownRequests(change, stores),
      ...childrenRequests(change, stores),
      ...familyRequests(change, stores),
    ]),
    handler(CLASSES, classRequests),
    ...OVERLAY_HANDLERS,
    handler(NAMESPACES, (change, stores) => [...namespaceRequests(change, stores), ...hostRequests(change, stores)]),
    handler(VOLUMES, volumeRequests),
    ...TEAM_CHILDREN.map((kind) =>
      handler(childWatch(kind), (change, stores) => childRequests(kind, change, stores, activity)),
    ),
    ...[...watches.values()]
      .filter(({ kind }) => !TEAM_CHILDREN.some((child) => isKind(kind, child)))
      .map((watch) => handler(watch, objectRequests)),
    ...objectKinds.copyable.map((kind) =>
      handler(COPY_SOURCES[kind], ({ object }, stores) =>
        copyRequests(stores, (copy) => copy.kind === kind && copy.name === object.metadata.name),
      ),
    ),
  ];
}
