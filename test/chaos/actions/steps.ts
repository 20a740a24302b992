/** What the actions are made of. */
import { findCondition, isReady } from '../../../src/api/conditions.js';
import { Annotation, NAMESPACE_PREFIX } from '../../../src/api/names.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { NAMESPACE } from '../../../src/kube/builtin.js';
import { isDeleting } from '../../../src/kube/objects.js';
import { pause } from '../../../src/util/async.js';
import { deleteAfterOf, ISOLATIONS, namespaceOf, ROLES, SECURITY_LEVELS } from '../model.js';
import { CASCADES } from '../user.js';

export const CLASSES = ['class-a', 'class-b'];

/** For what the worker is sure to do. It outlasts a failover, so that a slow machine takes the same paths. */
const PATIENCE_MS = 30_000;

/** Waits for the condition, and then goes on either way. Only the invariants say what has to happen. */
export async function within(ms, condition) {
  for (const deadline = performance.now() + ms; performance.now() < deadline; await pause(50))
    if (await condition()) return true;
  return false;
}

export function members(random, prefix) {
  return [1, 2, 3, 4]
    .filter(() => random.chance(0.6))
    .map((number) => ({ kind: 'User', name: `${prefix}-${number}`, role: random.pick(ROLES) }));
}

/** Spelt as the API server stores them. */
export function amounts(random) {
  return {
    pods: random.between(1, 20),
    cpu: random.pick(['500m', '1', '4']),
    memory: random.pick(['1Gi', '8Gi', null]),
  };
}

export function classSpec(random) {
  return {
    ceiling: { pods: random.pick([8, 16, 20, 20]) },
    defaults: {
      members: members(random, 'staff'),
      memory: random.pick(['2Gi', null]),
      podSecurity: random.pick([...SECURITY_LEVELS, null]),
      network: { isolation: random.pick([...ISOLATIONS, null]) },
    },
  };
}

/** Mostly with consent to have the namespace that an earlier team of this name left. */
export async function create(step, spec = {}) {
  const { user, subject } = step;
  const random = step.random.fork('create');
  if (random.chance(0.85) && !('namespace' in spec)) await consentTo(step, NAMESPACE_PREFIX + subject);
  await user.create(
    TEAMSPACE,
    { name: subject },
    {
      ...amounts(random),
      members: members(random, 'user'),
      className: random.pick([...CLASSES, null, null]),
      deletionPolicy: random.pick(['Delete', 'Retain', null]),
      ...step.initial?.(random, subject),
      ...spec,
    },
  );
}

export async function adopt(step, spec = {}) {
  const namespace = `legacy-${step.subject}-${step.index}`;
  await step.user.create(NAMESPACE, { name: namespace, annotations: { [Annotation.adopt]: step.subject } });
  await create(step, { ...spec, namespace });
}

export async function ensureTeam(step) {
  if (await step.user.client.get(TEAMSPACE, step.subject)) return;
  await create(step);
  const random = step.random.fork('wait');
  if (random.chance(0.8)) await answered(step);
}

/** Waits until the status is about the present spec, whatever it says. */
async function answered({ journal, user, subject }) {
  const { uid, generation } = (await user.client.get(TEAMSPACE, subject))?.metadata ?? {};
  if (!uid) return;
  await within(PATIENCE_MS, () => {
    const team = journal.lives(TEAMSPACE).find((life) => life.uid === uid);
    return team?.deletion || findCondition(team?.last.status, 'Ready')?.observedGeneration >= generation;
  });
}

/** The team may be stalled, so Ready is given only a moment more. */
export async function applied(step) {
  await answered(step);
  await within(1000, () => {
    const team = step.journal.get(TEAMSPACE, step.subject);
    return !team || isReady(team);
  });
}

export async function consent(step) {
  const team = await step.user.client.get(TEAMSPACE, step.subject);
  if (team && !isDeleting(team)) await consentTo(step, namespaceOf(team));
}

/**
 * Not to one that the garbage collector is about to take: whether that should stay would be anyone's guess. Nor to one
 * that waits, since an undo needs no consent.
 */
function consentTo({ user, subject }, name) {
  return user.edit(NAMESPACE, { name }, (namespace) =>
    namespace.metadata.ownerReferences?.length || deleteAfterOf(namespace)
      ? undefined
      : { metadata: { annotations: { [Annotation.adopt]: subject } } },
  );
}

export function editSpec({ user, subject }, change) {
  return user.edit(TEAMSPACE, { name: subject }, (team) => {
    const spec = typeof change === 'function' ? team.spec && change(team.spec) : change;
    return spec ? { spec } : undefined;
  });
}

export function setPolicy(step, deletionPolicy) {
  return editSpec(step, { deletionPolicy, ...(deletionPolicy === 'Forbid' && { expiresAt: null }) });
}

export function removeMember(step) {
  return editSpec(step, ({ members = [] }) => ({ members: members.slice(1) }));
}

export function remove({ user, subject, random }, cascade) {
  return user.delete(TEAMSPACE, { name: subject }, cascade ?? random.pick(CASCADES));
}

export async function isGone({ journal, user, subject }) {
  const team = await user.client.get(TEAMSPACE, subject);
  if (!team || !isDeleting(team)) return !team;
  return within(PATIENCE_MS, () => journal.lives(TEAMSPACE).find(({ uid }) => uid === team.metadata.uid)?.isGone);
}

/** Only in a namespace that the status names. Before that, its marks are all that makes it the team's. */
export async function byHand({ user, subject }, change) {
  const team = await user.client.get(TEAMSPACE, subject);
  const uid = team?.status?.namespaceUID;
  if (team && uid && !isDeleting(team)) await change({ name: namespaceOf(team), uid });
}

/** The second comes while the worker's answer to the first is likely to be under way. */
export async function race(step, first, second) {
  const random = step.random.fork('race');
  const [slow, gapMs] = [random.chance(0.7), random.pick([0, 20, 100, 300, 600])];
  if (slow) step.workers.slowDown(step.subject);
  await first();
  await pause(gapMs);
  await second();
}
