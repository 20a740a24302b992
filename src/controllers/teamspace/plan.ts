/** Decides what to do for a team: the revocations, and then whatever its state allows. It is pure. */
import { keysAbove } from '../../api/amounts.js';
import { findCondition } from '../../api/conditions.js';
import { Annotation, Label } from '../../api/names.js';
import { NodeAccess } from '../../api/node-access.js';
import { type GrantEntry, type Share, TEAMSPACE, type TeamSpaceStatus } from '../../api/teamspace.js';
import {
  type Action,
  hasFinalizer,
  isOwnedBy,
  noted,
  type Notice,
  patchStatus,
  type Plan,
  secureOwner,
} from '../../apply/actions.js';
import { converge, type Pair, pairUp } from '../../apply/converge.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import { firstOf, type Verdict } from '../../apply/status.js';
import type { ArchiveRecord } from '../../archive/record.js';
import type { Namespace } from '../../kube/builtin.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { entry, filterKeys, nonEmpty, sameJson } from '../../support/json.js';
import { type TeamChartProps, teamObjects } from './chart.js';
import { TEAM_ISOLATION, TEAM_NAMESPACE, type TeamChildKind } from './children.js';
import { planDeletion } from './deletion.js';
import { endingGrants, grantsAhead } from './grants.js';
import type { Lifecycle } from './lifecycle.js';
import { addReference, adopt, noteProtection, ownsMetadata, protect, relabelFor } from './namespace.js';
import { isOnOpenShift, predatesOpenShift } from './network.js';
import { verdictOn } from './objects/declared.js';
import { inventoryAhead } from './objects/inventory.js';
import { type PlannedObject, planObjects } from './objects/plan.js';
import { failedRead, type Observation, quotaAmong } from './observe.js';
import { MUTATED, namespaceObstacle } from './obstacles.js';
import {
  isReferenceConfirmed,
  isUntaken,
  type Origin,
  type Ownership,
  ownershipMetadata,
  ownershipStatus,
  targetNamespace,
} from './ownership.js';
import { classProtectionOf, type Protection, protectionOf, volumesSeen } from './protection.js';
import { endRaises } from './raises.js';
import { planRemovals, type RemovalStep, withHeldAtStart } from './removals.js';
import { type Resolution, resolve } from './resolve.js';
import { planRevocations } from './revoke.js';
import { lastApplied, type Settings } from './settings.js';
import { currentShare, fence, withinShare } from './share.js';
import { childStages, givable, type Parts, withoutUnconfirmed } from './stages.js';

interface Upkeep extends Plan<ArchiveRecord> {
  /** Why the spec is not applied, even if every action succeeds. */
  obstacle?: Verdict;
  /** Set if the namespace is the team's, or will be when the actions are done. */
  origin?: Origin;
  protection?: Protection;
  /** What was synthesized, beside what is there. */
  compared?: { namespace: Pair; children: Pair<TeamChildKind>[] };
  objects?: PlannedObject[];
  parts?: Parts;
}

export interface TeamPlan extends Upkeep {
  resolution: Resolution;
  removals?: RemovalStep[];
  /** Set if the team shares a budget. */
  share?: Share;
}

export function planTeam(observation: Observation, context: ReconcileContext): TeamPlan {
  const resolved = resolve(observation, context);
  const declared = { ...resolved, grants: resolved.grants.map((grant) => withHeldAtStart(grant, observation)) };
  const revocations = planRevocations(observation, declared);
  const removals = planRemovals(observation, declared, revocations, context);
  const removalsAhead = lastApplied(observation.team)
    ? undefined
    : nonEmpty(removals.steps.map(({ removal }) => removal));
  const rest = isDeleting(observation.team)
    ? { ...planDeletion(observation, context, removals.actions), resolution: declared }
    : planUpkeep(observation, { ...declared, removalsAhead }, context);
  const obstacle = firstOf('obstacle' in rest ? rest.obstacle : undefined, failedRead(observation));
  const urgent = [...revocations, ...rest.urgent, ...(isDeleting(observation.team) ? [] : removals.actions)];
  return { ...rest, obstacle, removals: removals.steps, urgent: [...urgent, ...planExpiry(observation, declared)] };
}

/** The rest of the plan stands, for a policy may refuse this. Without our finalizer there would be no record. */
function planExpiry({ team, claimChanged }: Observation, { expiry }: Resolution): Action[] {
  if (!expiry?.due || claimChanged || isDeleting(team) || !hasFinalizer(team)) return [];
  const notice: Notice = { type: 'Normal', reason: 'Expired', message: `Deleted, because expiresAt was ${expiry.at}` };
  return [{ type: 'delete', kind: TEAMSPACE, object: team, final: true, notice }];
}

function planUpkeep(observation: Observation, declared: Resolution, context: ReconcileContext): TeamPlan {
  const { team, target, problems } = observation;
  const found = target && ifPresent(target);
  const unavailable = namespaceObstacle(team, target);
  const available = target !== undefined && target.state !== 'unknown' && !unavailable;
  const share = currentShare(observation, declared, available);
  const resolution = share && available ? withinShare(observation, declared, share) : declared;
  const { settings, obstacle } = resolution;

  if (available && !found && settings)
    return { ...create(observation, settings, resolution, context, share), resolution, share };
  if (available && found?.ownership.ours && !(isUntaken(found.ownership) && obstacle))
    return {
      ...maintain(observation, found.namespace, found.ownership, resolution, context, share),
      resolution,
      share,
    };
  // An invalid team that has no namespace has nothing to clean up, and before 1.30 the server would refuse the finalizer.
  const hold = problems.length > 0 ? [] : secureOwner(TEAMSPACE, team, false);
  return { urgent: [], stages: [hold], obstacle: obstacle ?? unavailable, resolution, share };
}

function create(
  observation: Observation,
  settings: Settings,
  { obstacle, grants, kept, expiry }: Resolution,
  context: ReconcileContext,
  share?: Share,
): Upkeep {
  const { team } = observation;
  const protection = protectionOf(observation, 'Created');
  const objects = planObjects(observation, settings, { ...context, prune: !obstacle });
  const ownership = ownershipMetadata(team, 'Created', protection, lifecycleOf(observation, expiry));
  const compared = compare(observation, { settings: givable(settings, kept, objects), grants, ownership });
  const name = targetNamespace(team);
  const notice: Notice = team.status?.namespaceUID
    ? {
        type: 'Warning',
        reason: 'NamespaceRecreated',
        message: `Namespace ${name} had been deleted, and was made again. Its contents are gone`,
      }
    : { type: 'Normal', reason: 'Created', message: `Created namespace ${name}` };
  const options = { resync: false, repair: false };
  const { stages, parts } = childStages(team, compared.children, objects, options, share);
  const first = [
    secureOwner(TEAMSPACE, team, true),
    statusAhead(observation, grants, objects),
    noted(converge(compared.namespace, { ...options, guarded: true }), { notice }),
  ];
  return {
    urgent: [],
    stages: [...first, ...stages],
    obstacle: firstOf(obstacle, verdictOn(objects)),
    origin: 'Created',
    protection,
    compared,
    objects,
    parts,
  };
}

function maintain(
  observation: Observation,
  namespace: Stored<Namespace>,
  ownership: Extract<Ownership, { ours: true }>,
  resolution: Resolution,
  context: ReconcileContext,
  share?: Share,
): Upkeep {
  const [{ team }, { resync }, { by, origin }] = [observation, context, ownership];
  const { name, uid } = namespace.metadata;
  const { settings, obstacle, grants, kept, expiry } = withoutUnconfirmed(resolution, observation);
  const protection = protectionOf(observation, origin, namespace);
  const wanted = ownershipMetadata(team, origin, protection, lifecycleOf(observation, expiry, namespace));
  const adopting = isUntaken(ownership);
  const needsReference = wanted.ownerReferences !== undefined && !isOwnedBy(namespace, team);
  const notice: Notice =
    by === 'undo'
      ? { type: 'Normal', reason: 'Restored', message: `Took namespace ${name} back, and cancelled its deletion` }
      : { type: 'Normal', reason: 'Adopted', message: `Adopted namespace ${name}` };
  const protecting = protect(namespace, team, wanted);
  const common = { urgent: adopting ? [] : protecting, obstacle, origin, protection };
  if (context.urgentOnly) return { ...common, stages: [] };
  const objects = settings && planObjects(observation, settings, { ...context, prune: !obstacle });
  const first = [
    secureOwner(
      TEAMSPACE,
      team,
      needsReference || adopting || (!obstacle && keysAbove(share?.requested, share?.hard).length > 0),
    ),
    statusAhead(observation, settings ? grants : [], objects, {
      ...(needsReference &&
        !adopting &&
        isReferenceConfirmed(team, namespace) &&
        ownershipStatus(team, namespace, origin)),
      ...(adopting && { removals: resolution.removalsAhead }),
    }),
    ...(adopting ? [noted(adopt(namespace, team, wanted), { notice }), protecting] : []),
  ];
  if (!settings || !objects) {
    const quota = quotaAmong([...observation.children, ...observation.others]);
    // Suspension stops the repair of a raise, and not its end.
    const mayLower = obstacle?.state !== 'paused' || grants.length === 0 || endingGrants(team, grants).length > 0;
    const lowering = mayLower ? endRaises(quota, grants) : [];
    const relabel = adopting ? [] : relabelFor(lowering, namespace, team).actions;
    const reference = needsReference ? addReference(namespace, wanted) : noteProtection(namespace, wanted);
    return { ...common, stages: [...first, [...relabel, ...lowering, ...reference, ...fence(quota, share)]] };
  }

  const compared = compare(
    observation,
    { settings: givable(settings, kept, objects), grants, ownership: wanted, openShift: isOnOpenShift(namespace) },
    namespace,
  );
  // What admission changes is no repair: it has never been as declared.
  const wasAsDeclared = findCondition(team.status, 'Ready')?.reason !== MUTATED;
  const sameGrants = grants.every(({ startedAt }) => startedAt) && endingGrants(team, grants).length === 0;
  const repair =
    wasAsDeclared && sameGrants && team.status?.namespaceUID === uid && sameJson(lastApplied(team), settings);
  const namespaceActions = converge(compared.namespace, {
    resync,
    repair:
      repair &&
      team.status?.deletionPolicy === protection.policy &&
      team.status.deletionGrace === protection.grace &&
      namespace.metadata.annotations?.[Annotation.lifecycle] === wanted.annotations?.[Annotation.lifecycle],
    guarded: true,
    ownsMetadata: ownsMetadata(namespace, team),
  });
  const policy = compared.children.find(({ kind }) => kind === TEAM_ISOLATION)?.live;
  const options = { resync, repair: repair && !predatesOpenShift(namespace, settings, policy) };
  const { stages, parts } = childStages(team, compared.children, objects, options, share);
  const [limits = [], ...later] = stages;
  return {
    ...common,
    obstacle: firstOf(obstacle, verdictOn(objects)),
    stages: [...first, [...namespaceActions, ...limits], ...later],
    compared,
    objects,
    parts: { ...parts, limits: [...first.flat(), ...namespaceActions, ...parts.limits] },
  };
}

function lifecycleOf(observation: Observation, expiry: Resolution['expiry'], namespace?: Namespace): Lifecycle {
  return {
    classProtection: classProtectionOf(observation),
    volumesSeen: volumesSeen(observation, namespace) || undefined,
    expiresAt: expiry?.at,
  };
}

/** What has to be on record before anything is written. */
function statusAhead(
  observation: Observation,
  grants: readonly GrantEntry[],
  objects: readonly PlannedObject[] = [],
  more: TeamSpaceStatus = {},
): Action[] {
  const { team } = observation;
  const classProtection = classProtectionOf(observation);
  const fields: TeamSpaceStatus = {
    ...more,
    inventory: inventoryAhead(team, objects),
    grants: grantsAhead(team, grants),
    classProtection: sameJson(classProtection, team.status?.classProtection) ? undefined : classProtection,
  };
  const given = filterKeys<unknown>(fields, (key) => entry<unknown>(fields, key) !== undefined);
  return nonEmpty(given) ? [patchStatus(TEAMSPACE, team, given)] : [];
}

function compare(
  { team, kinds, children, others, objectKinds }: Observation,
  props: Omit<TeamChartProps, 'team' | 'namespace'>,
  live?: Stored<Namespace>,
): NonNullable<Upkeep['compared']> {
  // A new namespace has no pods. Of any other, a reconciler of its own decides.
  const mark = live ? live.metadata.labels?.[Label.nodeAccess] : NodeAccess.deny;
  const nodeAccess = objectKinds.options.policies ? mark : undefined;
  const [desired, ...rest] = teamObjects({
    team: team.metadata.name,
    namespace: targetNamespace(team),
    nodeAccess,
    ...props,
  });
  // Someone else's object counts only where it stands in a child's place.
  const pairs = pairUp(kinds, rest, [...children, ...others]).filter(
    (pair) => pair.desired ?? children.includes(pair.live as Stored),
  );
  return { namespace: { kind: TEAM_NAMESPACE, desired, live }, children: pairs };
}
