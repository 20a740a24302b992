/** Reads all that one team's plan depends on. */
import { bindingName, Label, REQUESTER_NAME } from '../../api/names.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { hasFinalizer } from '../../apply/actions.js';
import { isBeingUninstalled, readActiveCrd } from '../../apply/crd.js';
import { Reader } from '../../apply/reader.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import { childWatch, objectWatches } from '../../informers/objects.js';
import { overlayReader, wakeReader } from '../../informers/overlays.js';
import { readTeamInputs, teamValidators } from '../../informers/teams.js';
import { byInheritance, byNamespace, NAMESPACES, TEAMS, VOLUMES } from '../../informers/watches.js';
import { ROLE_BINDING, type RoleBinding } from '../../kube/builtin.js';
import { hasStatus } from '../../kube/errors.js';
import { isKind } from '../../kube/kinds.js';
import { isDeleting, nameOf, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent, known, orThrow, type Read } from '../../kube/read.js';
import type { WatchSpec } from '../../runtime/store.js';
import { hasChildName, quotaAmong, TEAM_BINDING, TEAM_CHILDREN } from '../../team/model/children.js';
import type { TeamInputs, Validators } from '../../team/model/inputs.js';
import { isAccess } from '../../team/model/members.js';
import { withOverlayMembers } from '../../team/model/overlay.js';
import { type EffectiveSpec, lastApplied, targetNamespace } from '../../team/model/spec.js';
import {
  holdsByUid,
  type ObservedNamespace,
  ownershipOf,
  recordedLifecycle,
  recordedOrigin,
} from '../../team/namespace/ownership.js';
import { takesVolumeGrace, volumesSeen } from '../../team/namespace/protection.js';
import { type KindOptions, ObjectKinds } from '../../team/objects/kinds.js';
import { originOfObject } from '../../team/objects/marks.js';
import type { Children, Observed } from '../../team/observed.js';
import { recordedOverlays, resolveOverlays } from '../../team/overlays.js';
import { resolveSpec, type SpecInputs } from '../../team/spec.js';
import { type Clock, liesAhead, untilDue } from '../../util/clock.js';
import { readHostHolders } from './hosts.js';
import { confirmUse, readBudgetMembers } from './observe-budget.js';
import { readObjects } from './observe-objects.js';
import { observeWorkloads } from './observe-workloads.js';
import { QuotaActivity } from './pacing.js';

/** A team's admin can label any number of bindings as ours. They are taken away a few at a time. */
const MOST_UNTRACKED = 4;
const NAMING_FIELDS = ['metadata.name', 'spec.namespace'];

/** What depends on how the product was installed, and what its handlers note for its reconciles. */
export interface TeamSetup extends Validators {
  objectKinds: ObjectKinds;
  watches: ReadonlyMap<string, WatchSpec>;
  readOverlayInputs: ReturnType<typeof overlayReader>;
  readWakes: ReturnType<typeof wakeReader>;
  activity: QuotaActivity;
}

export function teamSetup(options: KindOptions): TeamSetup {
  const objectKinds = new ObjectKinds(options);
  const [watches, readOverlayInputs] = [objectWatches(objectKinds), overlayReader(options)];
  const [readWakes, activity] = [wakeReader(options), new QuotaActivity()];
  return { ...teamValidators(options), objectKinds, watches, readOverlayInputs, readWakes, activity };
}

/** The parent and the class are read from `sources`, if that is given. */
export async function observe(
  team: Stored<TeamSpace>,
  cached: Reader,
  setup: TeamSetup,
  context: Clock & Partial<ReconcileContext>,
  sources?: Reader,
): Promise<Observed> {
  const [deleting, { objectKinds }] = [isDeleting(team), setup];
  // What becomes of a team's data, and who keeps access to it, is never decided from a cache.
  const reader = deleting ? cached.live : cached;
  const inputs: SpecInputs = await readTeamInputs(team, sources ?? reader, setup);
  // A deletion ends every overlay, and the status knows which those are.
  const overlayInputs = deleting && lastApplied(team) ? {} : await setup.readOverlayInputs(team, reader);
  const unplaceable = inputs.fieldErrors.some(({ path }) => NAMING_FIELDS.includes(path.join('.')));
  const target = unplaceable ? undefined : await readNamespace(team, reader);
  const held = ifPresent(target);
  if (held?.ownership.ours) {
    const { namespace, ownership } = held;
    // A backup may also be applied over a namespace that the team has made meanwhile.
    const isRestored = !lastApplied(team) || recordedOrigin(namespace).teamUid !== team.metadata.uid;
    if (isRestored && ownership.by !== 'consent') inputs.restored = recordedLifecycle(namespace);
    if (takesVolumeGrace(inputs) && !volumesSeen(inputs, namespace)) {
      const volumes = await reader.byIndex(VOLUMES, namespace.metadata.name, { namespace: namespace.metadata.name });
      inputs.hasVolumes = volumes.state === 'present' ? known(volumes.value.length > 0) : volumes;
    }
  }

  const found = await readChildren(team, target, reader, objectKinds.options.roles);
  const wanted = {
    effective: deleting ? [] : specsWithObjects(inputs, context),
    present: hasChildren(team, target),
    bindings: found.others.filter((object) => isKind(object, TEAM_BINDING)),
    resync: context.resync,
  };
  const inventoryObjects = await readObjects(team, wanted, reader, objectKinds, setup.watches);
  for (const { ref, live } of inventoryObjects.objects.values())
    if (isAccess(ref) && live.state === 'unknown') found.childrenError ??= live.error;

  const observed: Observed = { ...inputs, ...overlayInputs, ...found, team, objectKinds, inventoryObjects, target };
  if (wanted.present && needsBindings(observed, context)) observed.outsideBindings = await readBindings(team, reader);
  if (deleting) {
    observed.uninstalling = await isBeingUninstalled(reader.client, TEAMSPACE, team);
    if (ifPresent(observed.uninstalling))
      observed.unfinishedChildren = await attempt(readUnfinishedChildren(team, cached));
    return observed;
  }
  observed.hostHolders = await readHostHolders(inputs, reader);
  if (!inputs.parent && inputs.family?.budget) observed.budgetMembers = await attempt(readBudgetMembers(team, reader));
  if (team.status?.share?.inUse)
    observed.confirmedUse = await confirmUse(team, quotaAmong(found.children), reader, context);
  if (team.spec?.expiresAt && untilDue(team.spec.expiresAt, context) <= 0)
    observed.claimChanged = await hasClaimChanged(inputs, reader);
  await observeWorkloads(observed, reader, setup.readWakes, context);
  // After the lists, so that it is as fresh as it can be.
  observed.quotaSettlesInMs = setup.activity.settlesInMs(targetNamespace(team));
  return observed;
}

/** A child that has left still has this parent's members while its new one is missing. */
async function readUnfinishedChildren(parent: TeamSpace, reader: Reader): Promise<string[]> {
  const childrenOf = async ({ metadata }: TeamSpace): Promise<Stored<TeamSpace>[]> =>
    orThrow(await reader.byIndex(TEAMS, byInheritance(metadata.name))) ?? [];
  const held: Stored<TeamSpace>[] = [];
  for (const child of await childrenOf(parent)) {
    if (!hasFinalizer(child) || child.spec?.parent === undefined) continue;
    // Teams may name each other as parents. So one that has a parent waits only for those that wait for nobody.
    if (parent.spec?.parent === undefined || (await childrenOf(child)).length === 0) held.push(child);
  }
  // The API server marks a CRD's objects for deletion one by one. A parent that outlived its CRD may have children that stay.
  const allGo = held.every(isDeleting) || !(await readActiveCrd(reader.client, TEAMSPACE));
  return (allGo ? held : held.filter(isDeleting)).map(nameOf);
}

/** All that a plan may apply. Resolving twice is spared the teams that have nothing of the kind. */
function specsWithObjects(inputs: SpecInputs, clock: Clock): EffectiveSpec[] {
  const { team, parent, classSpec } = inputs;
  const layers = [team.spec, lastApplied(team), ifPresent(parent)?.team.spec, classSpec?.defaults];
  if (!team.status?.inventory && !layers.some((layer) => layer?.objects ?? layer?.copies)) return [];
  const { specNotReady, merged, lastAppliedSpec } = resolveSpec(inputs, clock);
  return [specNotReady ? undefined : merged, lastAppliedSpec].filter((each) => each !== undefined);
}

function needsBindings(observed: Observed, context: Clock & Partial<ReconcileContext>): boolean {
  // A revocation waits for no other read.
  if (context.urgentOnly) return false;
  const [{ team, sourceAway }, { inForce, ending, stillBound }] = [observed, resolveOverlays(observed, context)];
  const removals = team.status?.removals ?? [];
  return (
    // There is no later reconcile.
    isDeleting(team) ||
    ending.some(({ members }) => members) ||
    inForce.some(({ members, heldAtStart }) => members && !heldAtStart) ||
    removals.some(
      ({ changedAt, waitsUntil }) => changedAt && !(waitsUntil && sourceAway && liesAhead(waitsUntil, context)),
    ) ||
    (context.resync === true && (stillBound || removals.some(({ takenFrom }) => takenFrom)))
  );
}

function readBindings(team: TeamSpace, { client }: Reader): Promise<Read<Stored<RoleBinding>[]>> {
  const keep = ({ apiVersion, kind, metadata, roleRef, subjects }: Stored<RoleBinding>): Stored<RoleBinding> => {
    const { name, namespace, uid, resourceVersion, creationTimestamp } = metadata;
    const held = { name, namespace, uid, resourceVersion, creationTimestamp };
    return { apiVersion, kind, metadata: held, roleRef, subjects };
  };
  return attempt(client.list(ROLE_BINDING, { namespace: targetNamespace(team) }, keep));
}

/** The ttl may have been raised in time, while no worker ran. If that cannot be read, it may have been. */
async function hasClaimChanged({ team, claim: mark, parent }: TeamInputs, reader: Reader): Promise<boolean> {
  const [name, owner] = [mark?.claim, ifPresent(parent)?.team];
  if (!name || !owner) return false;
  const read = await attempt(reader.client.get(TEAMSPACE_CLAIM, name, targetNamespace(owner)));
  if (read.state === 'unknown') return !hasStatus(read.error, 403, 404);
  const claim = ifPresent(read);
  if (!claim || isDeleting(claim) || claim.status?.expiresAt !== team.spec?.expiresAt) return false;
  return claim.status?.observedGeneration !== claim.metadata.generation;
}

async function readNamespace(team: Stored<TeamSpace>, reader: Reader): Promise<Read<ObservedNamespace>> {
  const name = targetNamespace(team);
  const read = await reader.get(NAMESPACES, name);
  if (read.state !== 'present') return read;
  const namespace = read.value;
  const undisputed = holdsByUid(team, namespace) && namespace.metadata.labels?.[Label.team] === team.metadata.name;
  const requesters = undisputed ? known([]) : await reader.byIndex(TEAMS, byNamespace(name));
  if (requesters.state !== 'present') return requesters;
  const competingTeams = requesters.value.filter(({ metadata }) => metadata.name !== team.metadata.name);
  return known({ namespace, ownership: ownershipOf(team, namespace, competingTeams) });
}

/** While the namespace cannot be read, access still has to end. Our label with the team's name is then the proof. */
function hasChildren(team: TeamSpace, target: Observed['target']): boolean {
  if (!target || target.state === 'unknown') return team.status?.namespace === targetNamespace(team);
  return ifPresent(target)?.ownership.ours === true;
}

async function readChildren(
  team: TeamSpace,
  target: Observed['target'],
  reader: Reader,
  roles: readonly string[],
): Promise<Children> {
  const [namespace, applied] = [targetNamespace(team), lastApplied(team)];
  const found: Children = { children: [], others: [] };
  if (!hasChildren(team, target)) return found;
  const unread = target?.state !== 'present';
  const isUnlisted = (object: Stored): boolean =>
    originOfObject(object) !== undefined && !team.status?.inventory?.some(({ uid }) => uid === object.metadata.uid);
  for (const kind of TEAM_CHILDREN) {
    const watch = childWatch(kind);
    // What we applied may have lost its label since, and still has to be found in order to be taken away.
    const appliedNames = (applied && kind.optionalNames?.(withOverlayMembers(applied, recordedOverlays(team)))) ?? [];
    const take = (read: Read<Stored | Stored[]>): void => {
      if (read.state === 'unknown') found.childrenError ??= read.error;
      for (const object of [ifPresent(read) ?? []].flat()) {
        const { name, labels } = object.metadata;
        const label = labels?.[Label.team];
        const ours = unread ? label === team.metadata.name : label !== undefined || appliedNames.includes(name);
        (ours && hasChildName(object) ? found.children : found.others).push(object);
      }
    };
    const names = [...(kind.name ? [kind.name] : [...roles, REQUESTER_NAME].map(bindingName)), ...appliedNames];
    let untracked = 0;
    const wanted = (object: Stored): boolean =>
      kind.watchesAll === true ||
      names.includes(object.metadata.name) ||
      (object.metadata.labels?.[Label.team] !== undefined &&
        (hasChildName(object) || isUnlisted(object)) &&
        ++untracked <= MOST_UNTRACKED);
    const fieldSelector = kind.name && !kind.watchesAll ? `metadata.name=${kind.name}` : undefined;
    const selector = { namespace, labelSelector: undefined, fieldSelector };
    const listed = await reader.byIndex(watch, namespace, selector, wanted);
    take(listed);
    for (const name of appliedNames) {
      if (!ifPresent(listed)?.some(({ metadata }) => metadata.name === name))
        take(await reader.get(watch, name, namespace));
    }
  }
  return found;
}
