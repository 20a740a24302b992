/** Decides what to do with each of a team's objects and copies, and with each that has left. It is pure. */
import { bodyOf } from '../../../api/manifests.js';
import { Annotation, COPIES_NAME, Label, SHARED_NAMESPACE, WORKER_NAME } from '../../../api/names.js';
import { type InventoryEntry, OWN_NAMES } from '../../../api/objects.js';
import type { Action } from '../../../apply/actions.js';
import { converge, type Pair } from '../../../apply/converge.js';
import type { OwnsMetadata } from '../../../apply/drift.js';
import { editMetadata } from '../../../apply/metadata.js';
import type { ReconcileContext } from '../../../apply/reconcile.js';
import { stalled, unreadable, type Verdict } from '../../../apply/status.js';
import { ROLE_BINDING } from '../../../kube/builtin.js';
import { hasStatus } from '../../../kube/errors.js';
import { isKind } from '../../../kube/kinds.js';
import { isDeleting, type KubeObject, type Stored } from '../../../kube/objects.js';
import { ifPresent } from '../../../kube/read.js';
import { filterKeys } from '../../../support/json.js';
import { WEBAPP_CHILDREN } from '../../webapp/children.js';
import { isAccess, objectId } from '../access.js';
import { bindingObject, extraObjects } from '../chart.js';
import type { Observation } from '../observe.js';
import { targetNamespace } from '../ownership.js';
import type { Settings } from '../settings.js';
import { type Declared, declaredObjects, ROOT_CA } from './declared.js';
import { withDefaults } from './defaults.js';
import { isWithdrawn, withMissingOptions } from './disallowed.js';
import { deletesItself, isKept, isReplaceable } from './lifetime.js';
import { digest, digestOf, isSummary, type ObjectOrigin, originOfObject, withMark } from './marks.js';
import { COPIES_BINDING, isSecret, type ObservedObject, written } from './observe.js';
import { withForeignPullSecrets } from './pull-secrets.js';

/** Kubernetes makes these in every namespace, so they are never ours to delete, even if we came first. */
const ALWAYS_THERE = ['ServiceAccount default', ROOT_CA];
/** The API server's authorizer learns of a new binding a moment after it is stored. */
const RIGHT_ARRIVES_MS = 5000;

export interface PlannedObject {
  manifest: KubeObject;
  /** A failure among the limits holds up access. It also keeps the limits that are `leaving`. Any other holds up nothing. */
  stage: 'limits' | 'other' | 'leaving' | 'access';
  actions: Action[];
  problem?: Verdict;
  /** Unset if nothing is done about it. */
  pair?: Pair;
  /** Its entry in the inventory once the actions are done. Unset if it leaves, or never joins. */
  entry?: InventoryEntry;
}

interface ObjectOptions extends ReconcileContext {
  /** False while the settings are not the declared ones. */
  prune: boolean;
}

export function planObjects(observation: Observation, settings: Settings, options: ObjectOptions): PlannedObject[] {
  const { team, extras, objectKinds } = observation;
  const declared = withMissingOptions(declaredObjects(settings, objectKinds), observation);
  const withdrawn = new Set(
    declared.filter((one) => isWithdrawn(one, objectKinds)).map(({ manifest }) => objectId(manifest)),
  );
  const right = copiesBinding(observation, options);
  if (right) declared.unshift(right);
  else if (!objectKinds.options.copySecrets) withdrawn.add(objectId(COPIES_BINDING));
  const ids = new Set(declared.map(({ manifest }) => objectId(manifest)));
  // A mistyped kind or apiVersion must not remove the object that was meant.
  const doubtful = new Set(declared.flatMap(({ manifest, problem }) => (problem ? [manifest.metadata.name] : [])));
  const leaving = [...extras.objects].flatMap(([id, object]) =>
    withdrawn.has(id) || (options.prune && !ids.has(id) && !doubtful.has(object.ref.metadata.name)) ? [object] : [],
  );

  const drafts = declared.map((one) => draft(one, observation, options));
  const synthesized = extraObjects({
    team: team.metadata.name,
    namespace: targetNamespace(team),
    manifests: drafts.flatMap(({ wanted }) => wanted ?? []),
  });
  const desired = new Map(synthesized.map((object) => [objectId(object), object]));
  return [
    ...drafts.map(({ wanted, ...one }) =>
      planDeclared(one, wanted && desired.get(objectId(wanted)), observation, options),
    ),
    ...leaving.map((object) => planLeaving(object, observation, options)),
  ].map((one) =>
    one.stage === 'other' || one.stage === 'leaving'
      ? { ...one, actions: one.actions.map((action) => ({ ...action, optional: true })) }
      : one,
  );
}

/** The right over Secrets outlasts the last copy, which it takes to remove that. Unset once it is not needed. */
function copiesBinding({ team, extras, objectKinds }: Observation, { now }: ObjectOptions): Declared | undefined {
  const [observed, { unlistedCopies }] = [extras.objects.get(objectId(COPIES_BINDING)), extras];
  const secrets = [...extras.objects.values()].filter(({ ref }) => isSecret(ref));
  if (unlistedCopies?.state === 'unknown') {
    const awaited = awaitsRight(observed && ifPresent(observed.live), unlistedCopies.error, now);
    const problem = awaited ? RIGHT_AWAITED : unreadable('the copies of Secrets', unlistedCopies.error);
    return { manifest: COPIES_BINDING, problem };
  }
  // Without the option it can be kept, and not written.
  if (!objectKinds.options.copySecrets)
    return secrets.some((secret) => secret.live.state === 'unknown' || written(secret))
      ? { manifest: COPIES_BINDING }
      : undefined;
  if (secrets.length === 0) return undefined;
  const account = { kind: 'ServiceAccount', name: WORKER_NAME, namespace: objectKinds.options.namespace };
  const binding = bindingObject(team.metadata.name, targetNamespace(team), COPIES_NAME, [account]);
  return { manifest: withDefaults({ ...binding, metadata: COPIES_BINDING.metadata }), kind: observed?.kind };
}

/** The binding's entry stays incomplete until then, so that each reconcile looks for them. */
function mayHaveUnlistedCopies({ team, extras: { unlistedCopies, objects }, target }: Observation): boolean {
  if (unlistedCopies) return ifPresent(unlistedCopies)?.length !== 0;
  // A namespace that the status has known all along has no copy that the inventory lacks.
  const isKnown = target?.state === 'absent' || team.status?.namespaceUID !== undefined;
  return !isKnown && objects.get(objectId(COPIES_BINDING))?.entry?.declared === undefined;
}

/** By the kind's name alone, so that a policy with a mistyped group still holds up access. */
function stageOf({ kind, metadata }: KubeObject): PlannedObject['stage'] {
  if (Object.hasOwn(OWN_NAMES, kind)) return 'limits';
  return kind === ROLE_BINDING.kind && metadata.name !== COPIES_NAME ? 'access' : 'other';
}

/** Adds the manifest with its mark and, for a copy, its body; or else why there is none. */
function draft(
  declared: Declared,
  observation: Observation,
  options: ObjectOptions,
): Declared & { wanted?: KubeObject } {
  const { manifest, copy } = declared;
  const observed = observation.extras.objects.get(objectId(manifest));
  if (declared.problem || !declared.kind || !observed) return declared;
  const [live, source] = [ifPresent(observed.live), observed.source && ifPresent(observed.source)];
  const problem =
    (copy && sourceProblem(observed, observation)) ??
    unread(observed, observation, options) ??
    conflict(declared, observed);
  if (problem) return { ...declared, problem };
  const found = live
    ? originOfObject(live) !== 'Created' && originOfObject(live) !== 'Copied'
    : ALWAYS_THERE.includes(objectId(manifest));
  const origin: ObjectOrigin = copy ? 'Copied' : found ? 'Adopted' : 'Created';
  return { ...declared, wanted: withMark({ ...manifest, ...(copy && source && bodyOf(source)) }, origin) };
}

function sourceProblem(
  { source, ref }: ObservedObject,
  { extras: { sharedHolder } }: Observation,
): Verdict | undefined {
  const missing = (cause: string): Verdict => stalled('SourceNotFound', `${cause} A copy that exists stays as it is.`);
  if (source?.state === 'unknown') return unreadable('its source', source.error);
  if (sharedHolder)
    return missing(
      `Namespace ${SHARED_NAMESPACE} is or was TeamSpace ${sharedHolder}'s, so nothing is copied from it. Release it, remove its team's RoleBindings, and then its label ${Label.retainedFrom}.`,
    );
  if (source?.state !== 'present' || isDeleting(source.value))
    return missing(`Namespace ${SHARED_NAMESPACE} has no such ${ref.kind}. Create it there.`);
  return source.value.type === 'kubernetes.io/service-account-token'
    ? missing("A ServiceAccount's token is valid only in its own namespace. Copy a Secret of another type.")
    : undefined;
}

function unread({ live, ref }: ObservedObject, { extras }: Observation, { now }: ObjectOptions): Verdict | undefined {
  if (live.state !== 'unknown') return undefined;
  const binding = extras.objects.get(objectId(COPIES_BINDING))?.live;
  const awaited = isSecret(ref) && awaitsRight(binding && ifPresent(binding), live.error, now);
  return awaited ? RIGHT_AWAITED : unreadable('it', live.error);
}

/** Whether a request about a Secret was refused only because the binding is about to be made, or was just now. */
export function awaitsRight(binding: KubeObject | undefined, error: unknown, now: number): boolean {
  const since = binding ? Date.parse(binding.metadata.creationTimestamp ?? '') : now;
  return hasStatus(error, 403) && Math.abs(now - since) < RIGHT_ARRIVES_MS;
}

export const AWAITING_RIGHT = 'Copying';
export const RIGHT_AWAITED: Verdict = {
  state: 'waiting',
  reason: AWAITING_RIGHT,
  message: `Waiting for RoleBinding ${COPIES_NAME} to take effect.`,
};

function conflict({ copy }: Declared, { live, entry }: ObservedObject): Verdict | undefined {
  const object = ifPresent(live);
  if (!object) return undefined;
  const origin = originOfObject(object);
  const replaceable = origin === 'Copied' || (origin === 'Created' && !isKept(object));
  const made = origin ? replaceable : entry?.uid === object.metadata.uid && !entry.fields;
  const app = WEBAPP_CHILDREN.some((kind) => isKind(object, kind)) && object.metadata.labels?.[Label.webApp];
  if (app !== object.metadata.name && (!copy || made)) return undefined;
  const whose = app === object.metadata.name ? "a WebApp's" : 'not ours';
  return stalled(
    'ObjectConflict',
    `One of this name exists and is ${whose}, so it is left alone. Delete it, or use another name.`,
  );
}

function planDeclared(
  { manifest, kind, copy, problem }: Declared,
  synthesized: KubeObject | undefined,
  observation: Observation,
  options: ObjectOptions,
): PlannedObject {
  const { extras, team, target } = observation;
  const observed = extras.objects.get(objectId(manifest));
  const common = { manifest, stage: stageOf(manifest), problem };
  if (!synthesized || !kind || !observed) return { ...common, actions: [], entry: observed?.entry };
  const { entry: before, source } = observed;
  // A digest of a Secret would give its values away to whoever can guess them.
  const declared = copy && source ? ifPresent(source)?.metadata.resourceVersion : digest(manifest);
  const [found, repair] = [ifPresent(observed.live), before?.declared === declared];
  // Admission may have added the ttl, which a summary does not show.
  const once = deletesItself(manifest) || (repair && before?.once) || undefined;
  const sameNamespace =
    target?.state === 'present' && target.value.namespace.metadata.uid === team.status?.namespaceUID;
  if (once && repair && sameNamespace && (!found || isDeleting(found)))
    return { ...common, actions: [], entry: before };

  const desired = withForeignPullSecrets(synthesized, found);
  // What the server made of our own apply is as declared, whatever it added, dropped or respelt.
  const settled = kind.partial && found && repair && digestOf(found, 'fields') === before?.fields;
  const pair = { kind, desired, live: settled ? { ...found, ...bodyOf(desired) } : found };
  // Whoever had made the object before must not decide that the access which we put in it stays.
  const ownsMetadata: OwnsMetadata = (_, key) => key === Annotation.prune && isAccess(kind);
  const resync = options.resync || (kind.partial === true && !settled) || !repair;
  // A summary does not tell what a replacement would lose. The refusal is followed by a live read.
  const ifChanged = found && !isSummary(found) ? (before && isReplaceable(found) ? 'replace' : 'stall') : undefined;
  // Admission may have changed an immutable field at creation, which is no reason to make it again on every pass.
  const ifImmutable = settled ? 'ignore' : ifChanged;
  const actions = converge(pair, { resync, repair, guarded: true, applyOnly: true, ownsMetadata }).map(
    (action): Action => (action.type === 'apply' && kind.partial ? { ...action, ifImmutable } : action),
  );
  const { apiVersion, metadata } = manifest;
  const incomplete = objectId(manifest) === objectId(COPIES_BINDING) && mayHaveUnlistedCopies(observation);
  const entry = {
    apiVersion,
    kind: manifest.kind,
    name: metadata.name,
    declared: incomplete ? undefined : declared,
    once,
  };
  return { ...common, pair, actions, entry };
}

function planLeaving(observed: ObservedObject, observation: Observation, options: ObjectOptions): PlannedObject {
  const { ref: manifest, kind, entry } = observed;
  const [live, problem] = [written(observed), unread(observed, observation, options)];
  const common = { manifest, stage: stageOf(manifest) === 'limits' ? 'leaving' : 'other', problem } as const;
  if (!live) return { ...common, actions: [], entry: problem && entry };
  const origin = originOfObject(live);
  // Without its mark, nothing tells whether we made it. Without its entry, nothing tells that this very team dropped it.
  const isOwn = live.metadata.labels?.[Label.team] === observation.team.metadata.name;
  const inDoubt = kind.partial && origin !== 'Copied' ? !origin || !entry : !entry && !isOwn && !isAccess(kind);
  if (isKept(live) || inDoubt) return { ...common, pair: { kind, live }, actions: letGo(observed, live) };
  if (origin === 'Adopted' && kind.partial) {
    const { name, namespace } = live.metadata;
    const bare = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name, namespace } };
    const object = withForeignPullSecrets(bare, live, true);
    return { ...common, pair: { kind, live }, actions: [{ type: 'apply', kind, object, onlyIf: live }] };
  }
  const pair = { kind, live };
  return {
    ...common,
    pair,
    actions: converge(pair, { resync: false, repair: false }),
    entry: live.metadata.finalizers?.length ? entry : undefined,
  };
}

/** Access is left out, which goes without a second look. */
export function isPruned({ pair, actions }: PlannedObject): boolean {
  return pair !== undefined && !pair.desired && !isAccess(pair.kind) && actions.length > 0;
}

function letGo({ kind }: ObservedObject, live: Stored): Action[] {
  return editMetadata(kind, live, {
    labels: filterKeys(live.metadata.labels, (key) => key !== Label.team),
    annotations: filterKeys(live.metadata.annotations, (key) => key !== Annotation.object),
  });
}
