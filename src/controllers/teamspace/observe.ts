/** Reads all that one team's plan depends on. */
import type { Amounts } from '../../api/amounts.js';
import { Label } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { isBeingUninstalled } from '../../apply/crd.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import { unreadable, type Verdict } from '../../apply/status.js';
import { View } from '../../apply/view.js';
import type { Namespace, ResourceQuota, RoleBinding } from '../../kube/builtin.js';
import { hasStatus } from '../../kube/errors.js';
import { isKind } from '../../kube/kinds.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent, known, type Read } from '../../kube/read.js';
import { type Clock, untilDue } from '../../support/clock.js';
import { isAccess } from './access.js';
import { readAccounts } from './accounts.js';
import type { Account } from './budget.js';
import { hasChildName, TEAM_BINDING, TEAM_QUOTA, type TeamChildKind } from './children.js';
import { claimOf } from './claimed.js';
import { confirmUse } from './confirm-use.js';
import { budgetOf, type Declaration, readDeclaration, type TeamSetup, unreadDeclaration } from './declaration.js';
import { openGrants, withGrantMembers } from './grants.js';
import { recordedLifecycle } from './lifecycle.js';
import { ObjectKinds } from './objects/kinds.js';
import { originOfObject } from './objects/marks.js';
import { type ObservedObjects, readObjects } from './objects/observe.js';
import { holdsByUid, type Ownership, ownershipOf, recordedOrigin, targetNamespace } from './ownership.js';
import { takesVolumeGrace, volumesSeen } from './protection.js';
import { needsBindings, readBindings } from './read-bindings.js';
import { readGrants } from './read-grants.js';
import { resolve } from './resolve.js';
import { lastApplied, type Settings } from './settings.js';
import { byNamespace, NAMESPACES, TEAMS, VOLUMES } from './watches.js';

/** A team's admin can label any number of bindings as ours. They are taken away a few at a time. */
const MOST_STRAYS = 4;

export interface ObservedNamespace {
  namespace: Stored<Namespace>;
  ownership: Ownership;
}

interface Children {
  /** Those that were found. One that is missing here may still exist without our label. */
  children: Stored[];
  /** Other objects of those kinds. One may stand where a child belongs. */
  others: Stored[];
  /** Set if some children could not be looked for. */
  childrenError?: unknown;
}

export interface Observation extends Declaration, Children {
  team: Stored<TeamSpace>;
  kinds: TeamChildKind[];
  objectKinds: ObjectKinds;
  extras: ObservedObjects;
  /** The namespace that the team asks for. Unset if the spec is too broken to name one that a team may have. */
  target?: Read<ObservedNamespace>;
  /** All RoleBindings of the namespace, where `needsBindings` says so. */
  outsideBindings?: Read<Stored<RoleBinding>[]>;
  /** Read only for a team that has a budget. */
  accounts?: Read<Account[]>;
  /** Use that is certain, on the keys on which a lowered quota is still charged for more. */
  confirmedUse?: Amounts;
  /** Read only for a claimed team whose time has come: whether its claim has a change that was not acted on yet. */
  claimChanged?: boolean;
}

export async function observe(
  team: Stored<TeamSpace>,
  cached: View,
  setup: TeamSetup,
  clock: Clock & Partial<ReconcileContext>,
  declarations?: View,
): Promise<Observation> {
  // What becomes of a team's data, and who keeps access to it, is never decided from a cache.
  const view = isDeleting(team) ? cached.live : cached;
  const declaration = await readDeclaration(team, declarations ?? view, setup);
  // A deletion ends every grant, and the status knows which those are.
  if (!isDeleting(team) || !lastApplied(team)) declaration.grants = await readGrants(team, view, setup.checkGrant);
  const unplaceable = declaration.problems.some(({ path }) =>
    ['metadata.name', 'spec.namespace'].includes(path.join('.')),
  );
  const target = unplaceable ? undefined : await readNamespace(team, view);
  const held = target && ifPresent(target);
  if (held?.ownership.ours) {
    const { namespace, ownership } = held;
    // A backup may also be applied over a namespace that the team has made meanwhile.
    const isRestored = !lastApplied(team) || recordedOrigin(namespace).teamUid !== team.metadata.uid;
    if (isRestored && ownership.by !== 'consent') declaration.restored = recordedLifecycle(namespace);
    if (takesVolumeGrace(declaration) && !volumesSeen(declaration, namespace))
      declaration.hasVolumes = await readHasVolumes(namespace.metadata.name, view);
  }
  const found = await readChildren(team, target, view, setup);
  const { objectKinds } = setup;
  const wanted = {
    settings: isDeleting(team) ? [] : settingsWithObjects(declaration, clock),
    present: hasChildren(team, target),
    bindings: found.others.filter((object) => isKind(object, TEAM_BINDING)),
    resync: clock.resync,
  };
  const extras = await readObjects(team, wanted, view, objectKinds);
  for (const { ref, live } of extras.objects.values())
    if (isAccess(ref) && live.state === 'unknown') found.childrenError ??= live.error;
  const observation: Observation = {
    ...declaration,
    ...found,
    team,
    kinds: [...setup.children.keys()],
    objectKinds,
    extras,
    target,
  };
  if (wanted.present && needsBindings(declaration, clock)) observation.outsideBindings = await readBindings(team, view);
  if (isDeleting(team)) return { ...observation, uninstalling: await isBeingUninstalled(view.client, TEAMSPACE, team) };
  if (!declaration.parent && budgetOf(declaration)) observation.accounts = await readAccounts(team, view);
  if (team.status?.share?.inUse)
    observation.confirmedUse = await confirmUse(team, quotaAmong(found.children), view, clock);
  if (team.spec?.expiresAt && untilDue(team.spec.expiresAt, clock) <= 0)
    observation.claimChanged = await hasClaimChanged(declaration, view);
  return observation;
}

/** All that a plan may apply. Resolving twice is spared the teams that have nothing of the kind. */
function settingsWithObjects(declaration: Declaration, clock: Clock): Settings[] {
  const { team, parent, teamClass } = declaration;
  const layers = [
    team.spec,
    lastApplied(team),
    parent && ifPresent(parent)?.team.spec,
    teamClass && ifPresent(teamClass)?.spec?.defaults,
  ];
  if (!team.status?.inventory && !layers.some((layer) => layer?.objects ?? layer?.copies)) return [];
  const { settings, kept } = resolve(declaration, clock);
  return [settings, kept].filter((each) => each !== undefined);
}

async function readHasVolumes(namespace: string, view: View): Promise<Read<boolean>> {
  const read = await view.byIndex(VOLUMES, namespace, { namespace });
  return read.state === 'present' ? known(read.value.length > 0) : read;
}

/** The first read that failed, if any did. */
export function failedRead(observation: Observation): Verdict | undefined {
  const { team, target, uninstalling, childrenError, accounts, hasVolumes, grants, outsideBindings } = observation;
  if (target?.state === 'unknown') return unreadable(`namespace ${targetNamespace(team)}`, target.error);
  if (uninstalling?.state === 'unknown') return unreadable('the TeamSpace CRD', uninstalling.error);
  if (hasVolumes?.state === 'unknown') return unreadable('the PersistentVolumeClaims', hasVolumes.error);
  if (accounts?.state === 'unknown') return unreadable('the namespaces that share the budget', accounts.error);
  // A reader of teams need not have a right to grants, as long as the team has none.
  if (grants?.state === 'unknown' && openGrants(team).length > 0) return unreadable('the grants', grants.error);
  if (outsideBindings?.state === 'unknown') return unreadable('the RoleBindings', outsideBindings.error);
  return (
    unreadDeclaration(observation) ??
    (childrenError ? unreadable(`the objects in ${targetNamespace(team)}`, childrenError) : undefined)
  );
}

export function quotaAmong(objects: readonly Stored[]): Stored<ResourceQuota> | undefined {
  return objects.find((object) => isKind(object, TEAM_QUOTA) && object.metadata.name === TEAM_QUOTA.name);
}

/** The ttl may have been raised in time, while no worker ran. If that cannot be read, it may have been. */
async function hasClaimChanged({ team, parent }: Declaration, view: View): Promise<boolean> {
  const [name, owner] = [claimOf(team)?.claim, parent && ifPresent(parent)?.team];
  if (!name || !owner) return false;
  const read = await attempt(view.client.get(TEAMSPACE_CLAIM, name, targetNamespace(owner)));
  if (read.state === 'unknown') return !hasStatus(read.error, 403, 404);
  const claim = ifPresent(read);
  return (
    claim !== undefined &&
    !isDeleting(claim) &&
    claim.status?.expiresAt === team.spec?.expiresAt &&
    claim.status?.observedGeneration !== claim.metadata.generation
  );
}

async function readNamespace(team: Stored<TeamSpace>, view: View): Promise<Read<ObservedNamespace>> {
  const name = targetNamespace(team);
  const read = await view.get(NAMESPACES, name);
  if (read.state !== 'present') return read;
  const namespace = read.value;
  const undisputed = holdsByUid(team, namespace) && namespace.metadata.labels?.[Label.team] === team.metadata.name;
  const requesters = undisputed ? known([]) : await view.byIndex(TEAMS, byNamespace(name));
  if (requesters.state !== 'present') return requesters;
  const competingTeams = requesters.value.filter(({ metadata }) => metadata.name !== team.metadata.name);
  return known({ namespace, ownership: ownershipOf(team, namespace, competingTeams) });
}

/** While the namespace cannot be judged, access still has to end. Our label with the team's name is then the proof. */
function hasChildren(team: TeamSpace, target: Observation['target']): boolean {
  if (!target || target.state === 'unknown') return team.status?.namespace === targetNamespace(team);
  return ifPresent(target)?.ownership.ours === true;
}

async function readChildren(
  team: TeamSpace,
  target: Observation['target'],
  view: View,
  setup: TeamSetup,
): Promise<Children> {
  const [namespace, applied] = [targetNamespace(team), lastApplied(team)];
  const found: Children = { children: [], others: [] };
  if (!hasChildren(team, target)) return found;
  const unjudged = target?.state !== 'present';
  const isUnlisted = (object: Stored): boolean =>
    originOfObject(object) !== undefined && !team.status?.inventory?.some(({ uid }) => uid === object.metadata.uid);
  for (const [kind, watch] of setup.children) {
    // What we applied may have lost its label since, and still has to be found in order to be taken away.
    const appliedNames = (applied && kind.optionalNames?.(withGrantMembers(applied, openGrants(team)))) ?? [];
    const take = (read: Read<Stored | Stored[]>): void => {
      if (read.state === 'unknown') found.childrenError ??= read.error;
      for (const object of [ifPresent(read) ?? []].flat()) {
        const { name, labels } = object.metadata;
        const label = labels?.[Label.team];
        const ours = unjudged ? label === team.metadata.name : label !== undefined || appliedNames.includes(name);
        (ours && hasChildName(object) ? found.children : found.others).push(object);
      }
    };
    const names = [...(kind.name ? [kind.name] : setup.bindingNames), ...appliedNames];
    let strays = 0;
    const wanted = (object: Stored): boolean =>
      kind.watchesAll === true ||
      names.includes(object.metadata.name) ||
      (object.metadata.labels?.[Label.team] !== undefined &&
        (hasChildName(object) || isUnlisted(object)) &&
        ++strays <= MOST_STRAYS);
    const selector = {
      namespace,
      labelSelector: undefined,
      fieldSelector: kind.name && !kind.watchesAll ? `metadata.name=${kind.name}` : undefined,
    };
    const listed = await view.byIndex(watch, namespace, selector, wanted);
    take(listed);
    for (const name of appliedNames) {
      if (!ifPresent(listed)?.some(({ metadata }) => metadata.name === name))
        take(await view.get(watch, name, namespace));
    }
  }
  return found;
}
