/** Decides what to do with each of a team's objects and copies, and with each that has left. */
import { bodyOf } from '../../api/manifests.js';
import { Annotation, COPIES_NAME, Label, SHARED_NAMESPACE, WORKER_NAME } from '../../api/names.js';
import { type InventoryEntry, OWN_NAMES } from '../../api/objects.js';
import { type Action, editMetadata } from '../../apply/actions.js';
import { diffObject, type Pair } from '../../apply/diff.js';
import type { OwnsMetadata } from '../../apply/drift.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import { type Readiness, stalled, unreadable, waiting } from '../../apply/status.js';
import { CLUSTER_ROLE, ROLE_BINDING } from '../../kube/builtin.js';
import { hasStatus } from '../../kube/errors.js';
import { isKind } from '../../kube/kinds.js';
import { isDeleting, type KubeObject } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { filterKeys } from '../../util/json.js';
import { WEBAPP_CHILDREN } from '../model/children.js';
import { withDefaults } from '../model/defaults.js';
import { isAccess } from '../model/members.js';
import { type EffectiveSpec, objectId, targetNamespace } from '../model/spec.js';
import { type Declared, isWithdrawn, objectsToPlan, ROOT_CA, synthesizeObjects } from './declared.js';
import { deletesItself, isKept, isReplaceable } from './lifetime.js';
import { digest, digestOf, isSummary, type ObjectOrigin, originOfObject, withMark } from './marks.js';
import { COPIES_BINDING, isSecret, type ObjectInputs, type ObservedObject, written } from './observed.js';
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
  notReady?: Readiness;
  /** Unset if nothing is done about it. */
  pair?: Pair;
  /** Its entry in the inventory once the actions are done. Unset if it leaves, or never joins. */
  entry?: InventoryEntry;
}

type PlanInputs = ObjectInputs & Pick<ReconcileContext, 'now' | 'resync'>;

/** `prune` is false while the spec that is applied is not the declared one. */
export function planObjects(inputs: PlanInputs, effective: EffectiveSpec, prune: boolean): PlannedObject[] {
  const { team, inventoryObjects, objectKinds } = inputs;
  const right = copiesBinding(inputs);
  const declared = objectsToPlan(effective, inputs);
  const withdrawn = new Set(
    declared.filter((one) => isWithdrawn(one, objectKinds)).map(({ manifest }) => objectId(manifest)),
  );
  if (right) declared.unshift(right);
  else if (!objectKinds.options.copySecrets) withdrawn.add(objectId(COPIES_BINDING));
  const ids = new Set(declared.map(({ manifest }) => objectId(manifest)));
  // A mistyped kind or apiVersion must not remove the object that was meant.
  const doubtful = new Set(declared.flatMap(({ manifest, notReady }) => (notReady ? [manifest.metadata.name] : [])));
  const leaving = [...inventoryObjects.objects]
    .filter(([id, { ref }]) => withdrawn.has(id) || (prune && !ids.has(id) && !doubtful.has(ref.metadata.name)))
    .map(([, object]) => planLeaving(object, inputs));

  const drafts = declared.map((one) => draft(one, inputs));
  const manifests = drafts.flatMap(({ wanted }) => wanted ?? []);
  const synthesized = synthesizeObjects(team.metadata.name, targetNamespace(team), manifests);
  const desired = new Map(synthesized.map((object) => [objectId(object), object]));
  const staying = drafts.map(({ wanted, ...one }) =>
    planDeclared(one, wanted && desired.get(objectId(wanted)), inputs),
  );
  return [...staying, ...leaving].map((one) =>
    one.stage === 'other' || one.stage === 'leaving'
      ? { ...one, actions: one.actions.map((action) => ({ ...action, optional: true })) }
      : one,
  );
}

/** The right over Secrets outlasts the last copy, which it takes to remove that. Unset once it is not needed. */
function copiesBinding(inputs: PlanInputs): Declared | undefined {
  const { objectKinds, inventoryObjects } = inputs;
  const { objects, unlistedCopies } = inventoryObjects;
  if (unlistedCopies?.state === 'unknown')
    return { manifest: COPIES_BINDING, notReady: unreadSecrets('the copies of Secrets', unlistedCopies.error, inputs) };
  const secrets = [...objects.values()].filter(({ ref }) => isSecret(ref));
  const mayHaveCopies = secrets.some((secret) => secret.live.state === 'unknown' || written(secret));
  // Without the option it can be kept, and not written.
  if (!objectKinds.options.copySecrets) return mayHaveCopies ? { manifest: COPIES_BINDING } : undefined;
  if (secrets.length === 0) return undefined;
  const roleRef = { kind: CLUSTER_ROLE.kind, name: COPIES_NAME };
  const subjects = [{ kind: 'ServiceAccount', name: WORKER_NAME, namespace: objectKinds.options.namespace }];
  const { apiVersion, kind, metadata } = COPIES_BINDING;
  const manifest = withDefaults({ apiVersion, kind, metadata, roleRef, subjects });
  return { manifest, kind: objects.get(objectId(manifest))?.kind };
}

/** The binding's entry stays incomplete until then, so that each reconcile looks for them. */
function mayHaveUnlistedCopies({ team, inventoryObjects: { unlistedCopies, objects }, target }: ObjectInputs): boolean {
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
function draft(declared: Declared, inputs: PlanInputs): Declared & { wanted?: KubeObject } {
  const { manifest, copy } = declared;
  const { objects, sharedHolder } = inputs.inventoryObjects;
  const observed = objects.get(objectId(manifest));
  if (declared.notReady || !declared.kind || !observed) return declared;
  const [live, source] = [ifPresent(observed.live), ifPresent(observed.source)];
  const notReady =
    (copy && sourceNotReady(observed, sharedHolder)) ?? unread(observed, inputs) ?? conflict(declared, observed);
  if (notReady) return { ...declared, notReady };
  const found = live
    ? originOfObject(live) !== 'Created' && originOfObject(live) !== 'Copied'
    : ALWAYS_THERE.includes(objectId(manifest));
  const origin: ObjectOrigin = copy ? 'Copied' : found ? 'Adopted' : 'Created';
  return { ...declared, wanted: withMark({ ...manifest, ...(copy && source && bodyOf(source)) }, origin) };
}

function sourceNotReady({ source, ref }: ObservedObject, sharedHolder: string | undefined): Readiness | undefined {
  const missing = (cause: string): Readiness =>
    stalled('SourceNotFound', `${cause} A copy that exists stays as it is.`);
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

function unread({ live, ref }: ObservedObject, inputs: PlanInputs): Readiness | undefined {
  if (live.state !== 'unknown') return undefined;
  return isSecret(ref) ? unreadSecrets('it', live.error, inputs) : unreadable('it', live.error);
}

function unreadSecrets(what: string, error: unknown, { inventoryObjects, now }: PlanInputs): Readiness {
  const binding = inventoryObjects.objects.get(objectId(COPIES_BINDING))?.live;
  return awaitsRight(ifPresent(binding), error, now) ? RIGHT_AWAITED : unreadable(what, error);
}

/** Whether a request about a Secret was refused only because the binding is about to be made, or was just now. */
export function awaitsRight(binding: KubeObject | undefined, error: unknown, now: number): boolean {
  const since = binding ? Date.parse(binding.metadata.creationTimestamp ?? '') : now;
  return hasStatus(error, 403) && Math.abs(now - since) < RIGHT_ARRIVES_MS;
}

export const AWAITING_RIGHT = 'Copying';
export const RIGHT_AWAITED = waiting(AWAITING_RIGHT, `Waiting for RoleBinding ${COPIES_NAME} to take effect.`);

function conflict({ copy }: Declared, { live, entry }: ObservedObject): Readiness | undefined {
  const object = ifPresent(live);
  if (!object) return undefined;
  const origin = originOfObject(object);
  const replaceable = origin === 'Copied' || (origin === 'Created' && !isKept(object));
  const made = origin ? replaceable : entry?.uid === object.metadata.uid && !entry.fields;
  const app = WEBAPP_CHILDREN.some((kind) => isKind(object, kind)) && object.metadata.labels?.[Label.webApp];
  if (app !== object.metadata.name && (!copy || made)) return undefined;
  const whose = app === object.metadata.name ? "a WebApp's" : 'not ours';
  const message = `One of this name exists and is ${whose}, so it is left alone. Delete it, or use another name.`;
  return stalled('ObjectConflict', message);
}

function planDeclared(one: Declared, synthesized: KubeObject | undefined, inputs: PlanInputs): PlannedObject {
  const { manifest, kind, copy, notReady } = one;
  const { inventoryObjects, team, target } = inputs;
  const observed = inventoryObjects.objects.get(objectId(manifest));
  const common = { manifest, stage: stageOf(manifest), notReady };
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

  const incomplete = objectId(manifest) === objectId(COPIES_BINDING) && mayHaveUnlistedCopies(inputs);
  const ref = { apiVersion: manifest.apiVersion, kind: manifest.kind, name: manifest.metadata.name };
  const entry = { ...ref, declared: incomplete ? undefined : declared, once };
  const desired = withForeignPullSecrets(synthesized, found);
  // What the server made of our own apply is as declared, whatever it added, dropped or respelt.
  const settled = kind.partial && found && repair && digestOf(found, 'fields') === before?.fields;
  const pair = { kind, desired, live: settled ? { ...found, ...bodyOf(desired) } : found };
  // Whoever had made the object before must not decide that the access which we put in it stays.
  const ownsMetadata: OwnsMetadata = (_, key) => key === Annotation.prune && isAccess(kind);
  const resync = inputs.resync || (kind.partial === true && !settled) || !repair;
  // A summary does not tell what a replacement would lose. The refusal is followed by a live read.
  const ifChanged = found && !isSummary(found) ? (before && isReplaceable(found) ? 'replace' : 'stall') : undefined;
  // Admission may have changed an immutable field at creation, which is no reason to make it again on every pass.
  const ifImmutable = settled ? 'ignore' : ifChanged;
  const actions = diffObject(pair, { resync, repair, guarded: true, applyOnly: true, ownsMetadata }).map(
    (action): Action => (action.type === 'apply' && kind.partial ? { ...action, ifImmutable } : action),
  );
  return { ...common, pair, actions, entry };
}

function planLeaving(observed: ObservedObject, inputs: PlanInputs): PlannedObject {
  const { ref: manifest, kind, entry } = observed;
  const [live, notReady] = [written(observed), unread(observed, inputs)];
  const common = { manifest, stage: stageOf(manifest) === 'limits' ? 'leaving' : 'other', notReady } as const;
  if (!live) return { ...common, actions: [], entry: notReady && entry };
  const origin = originOfObject(live);
  // Without its mark, nothing tells whether we made it. Without its entry, nothing tells that this very team dropped it.
  const isOwn = live.metadata.labels?.[Label.team] === inputs.team.metadata.name;
  const inDoubt = kind.partial && origin !== 'Copied' ? !origin || !entry : !entry && !isOwn && !isAccess(kind);
  const pair = { kind, live };
  if (isKept(live) || inDoubt) {
    const labels = filterKeys(live.metadata.labels, (key) => key !== Label.team);
    const annotations = filterKeys(live.metadata.annotations, (key) => key !== Annotation.object);
    return { ...common, pair, actions: editMetadata(kind, live, { labels, annotations }) };
  }
  if (origin === 'Adopted' && kind.partial) {
    const { name, namespace } = live.metadata;
    const bare = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name, namespace } };
    const object = withForeignPullSecrets(bare, live, true);
    return { ...common, pair, actions: [{ type: 'apply', kind, object, onlyIf: live }] };
  }
  const actions = diffObject(pair, { resync: false, repair: false });
  return { ...common, pair, actions, entry: live.metadata.finalizers?.length ? entry : undefined };
}

/** Access is left out, which goes without a second look. */
export function isPruned({ pair, actions }: PlannedObject): boolean {
  return pair !== undefined && !pair.desired && !isAccess(pair.kind) && actions.length > 0;
}

/** While a limit among the objects is wrong, nobody is given access. */
export function holdsUpAccess(objects: readonly PlannedObject[]): boolean {
  return objects.some(({ stage, notReady }) => stage === 'limits' && notReady);
}
