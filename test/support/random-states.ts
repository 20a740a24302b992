/** A team that was once applied, after any mix of edits, drift, grants, budgets and failed reads. The seed decides all. */
import { objectId } from '../../src/team/model/spec.js';
import { withMark } from '../../src/team/objects/marks.js';
import { recordedOverlays } from '../../src/team/overlays.js';
import { core, grant, HOLD, team, teamClass, user } from './objects.js';
import { ABSENT, NO_OBJECTS, present, settled, UNKNOWN, withMetadata, withSpec } from './observations.js';

export const NOW = Date.parse('2030-01-01T00:00:00Z');
const inHours = (hours) => new Date(NOW + hours * 3_600_000).toISOString().replace('.000', '');
const ours = (key) => `platform.labhub.io/${key}`;

const rbac = (kind, name, body) => ({ ...core(kind, name, {}, body), apiVersion: 'rbac.authorization.k8s.io/v1' });
const binding = (name, names) =>
  rbac('RoleBinding', name, {
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
    subjects: names.map((each) => ({ apiGroup: 'rbac.authorization.k8s.io', kind: 'User', name: each })),
  });

export function randomState(seed) {
  // Our own generator, so that the recording does not depend on a library's version.
  let state = seed + 1;
  const random = () => (state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9) >>> 0) / 2 ** 32;
  const pick = (...values) => values[Math.floor(random() * values.length)];
  const maybe = (chance, value = true) => (random() < chance ? value : undefined);
  const some = (...values) => values.filter(() => random() < 0.5);
  const members = () => some('ann', 'bob', 'cy').map((name) => user(name, pick('view', 'edit', 'admin')));
  const objects = () =>
    some(
      core('ConfigMap', 'config', {}, { data: { team: pick('$(TEAMSPACE)', 'b') } }),
      binding('readers', some('ann', 'dee')),
      rbac('Role', 'logs', { rules: [{ apiGroups: [''], resources: ['pods'], verbs: pick(['get'], ['*']) }] }),
      core('LimitRange', 'more', {}, { spec: pick({ limits: [{ type: 'Container', default: { cpu: '1' } }] }, 7) }),
    );
  const shared = () => ({
    members: maybe(0.7, members()),
    objects: maybe(0.25, objects()),
    podSecurity: maybe(0.2, pick('baseline', 'restricted')),
    network: maybe(0.3, { isolation: pick('None', 'Ingress', 'Full'), allowFrom: maybe(0.3, [{ namespace: 'x' }]) }),
    deletionPolicy: maybe(0.25, pick('Delete', 'Retain', 'Forbid')),
    deletionGrace: maybe(0.15, pick('0s', '2d')),
    namespaceMetadata: maybe(0.15, { labels: { cost: pick('a', 'b') } }),
  });
  const plain = (value) => JSON.parse(JSON.stringify(value));
  const spec = () => plain({ pods: pick(2, 4, 8), memory: maybe(0.3, pick('1Gi', '2Gi')), ...shared() });
  const classSpec = () => plain({ defaults: shared(), ceiling: maybe(0.3, { pods: 6 }) });
  const read = (value) => pick(...Array(8).fill(present(value)), ABSENT, UNKNOWN);

  const budget = maybe(0.4, { pods: pick('6', '20') });
  const family = plain({ className: maybe(0.3, 'standard'), parent: maybe(0.35, 'p') });
  const [oldClass, oldParent] = [family.className && classSpec(), family.parent && team('p', { ...spec(), budget })];
  const before = settled(plain({ ...spec(), ...family, budget: oldParent ? undefined : budget }), oldClass, oldParent);
  const { applied } = before.team.status;

  const share = budget && { parent: family.parent ?? 'a', serial: 1, hard: { pods: String(applied.pods) } };
  if (share)
    Object.assign(share, plain({ requested: { pods: pick('2', '4', '8') }, inUse: maybe(0.2, { pods: '9' }) }));
  const allocation = { charged: share?.hard, request: pick('a-uid/1', 'a-uid/2'), granted: maybe(0.6) };
  const budgetStatus = budget && { hard: budget, allocated: share.hard, namespaces: { 'team-a': allocation } };
  const gifts = some('one', 'two')
    .filter(() => maybe(0.4))
    .map((name) => ({ name, uid: name, reason: 'INC-1', expiresAt: inHours(pick(-1, 2, 2)) }))
    .map((gift) => plain({ ...gift, quota: maybe(0.6, { pods: '30' }), members: maybe(0.6, [user('eve', 'admin')]) }));
  const recorded = gifts
    .filter(() => maybe(0.7))
    .map((gift) => ({ ...gift, startedAt: maybe(0.8, inHours(-2)), endedAt: maybe(0.1, inHours(-1)) }));
  const grants = gifts.map(({ name, uid, ...given }) => ({
    ...withMetadata(grant(name, 'a', given), { uid }),
    status: { teamSpaceUID: maybe(0.85, 'a-uid') },
  }));
  const inventory = [...(applied.objects ?? []), ...(applied.classObjects ?? [])];
  const expiresAt = maybe(0.12, inHours(pick(-1, 5)));
  const status = plain({
    ...before.team.status,
    share,
    budget: oldParent ? undefined : budgetStatus,
    grants: recorded.length > 0 ? recorded : undefined,
    expiresAt: maybe(0.6) && expiresAt,
    deletionGrace: maybe(0.1, '2d'),
    classProtection: maybe(0.1, { deletionPolicy: pick('Retain', 'Forbid') }),
    inventory:
      inventory.length > 0
        ? inventory.map(({ metadata, apiVersion, kind }) => ({ apiVersion, kind, ...metadata }))
        : undefined,
    removals: maybe(0.15, [{ subject: 'User:old', changedAt: inHours(-1), waitsUntil: maybe(0.3, inHours(1)) }]),
  });
  const edits = plain({ ...(maybe(0.6) && spec()), suspend: maybe(0.1), expiresAt, ...maybe(0.04, { pods: 999 }) });
  const deletionTimestamp = maybe(0.15, inHours(0));
  const metadata = plain({ deletionTimestamp, finalizers: maybe(0.08, pick([], [HOLD], ['orphan'])) });
  const current = { ...withMetadata(withSpec(before.team, edits), metadata), status: maybe(0.88, status) };

  const pending = {
    labels: { [ours('teamspace')]: 'a', [ours('pending-deletion')]: `team-a-uid.${NOW / 1000 + 60}` },
    annotations: { [ours('delete-after')]: inHours(1), [ours('deleted-team')]: 'a/earlier' },
    ownerReferences: undefined,
  };
  const foreign = { uid: 'other', labels: {}, ownerReferences: undefined };
  const drift = pick(
    ...Array(8).fill({}),
    { labels: {} },
    { ownerReferences: undefined },
    { deletionTimestamp: inHours(0) },
    pending,
    { ...foreign, annotations: {} },
    { ...foreign, annotations: { [ours('adopt')]: 'a' } },
  );
  const namespace = maybe(0.15, pick(ABSENT, ABSENT, UNKNOWN)) ?? withMetadata(before.namespace, drift);
  const changed = (child) => {
    if (child.subjects) return { ...child, subjects: [...child.subjects, ...binding('', some('eve', 'zed')).subjects] };
    if (child.kind !== 'ResourceQuota') return withMetadata(child, { finalizers: [HOLD] });
    const annotations = maybe(0.6, { [ours('unraised')]: `{"pods":"${applied.pods}"}` });
    const hard = { ...child.spec.hard, pods: '30' };
    return { ...withMetadata(child, { annotations }), spec: { hard }, status: { hard, used: { pods: '5' } } };
  };
  const exists = namespace !== ABSENT;
  const children = before.children.filter(() => exists && maybe(0.9)).map((one) => (maybe(0.25) ? changed(one) : one));

  const nowClass = oldClass && read(teamClass('standard', maybe(0.4) ? classSpec() : oldClass));
  const nowParent = oldParent && { ...withSpec(oldParent, maybe(0.4) && spec()), status: { budget: budgetStatus } };
  const stored = (object) =>
    withMetadata(object, { namespace: 'team-a', uid: object.metadata.name, creationTimestamp: inHours(-9) });
  const declared = [current.spec, nowParent?.spec, nowClass?.value?.spec.defaults].flatMap((one) => one?.objects ?? []);
  const observedObject = (ref) => {
    const live = withMetadata(stored(withMark(ref, 'Created')), { labels: { [ours('teamspace')]: 'a' } });
    const entry = current.status?.inventory?.find(({ name }) => name === ref.metadata.name);
    const found = exists && inventory.includes(ref) ? read(live) : ABSENT;
    return [objectId(ref), { ref, kind: NO_OBJECTS.objectKinds.find(ref), entry, live: found }];
  };
  const outside = [...children.filter(({ subjects }) => subjects), binding('by-hand', some('ann', 'eve', 'old'))];
  const quota = children.find(({ kind }) => kind === 'ResourceQuota');
  return {
    resync: maybe(0.3) ?? false,
    failsAt: maybe(0.2, pick(0, 1, 2, 3)) ?? Infinity,
    state: {
      team: current,
      namespace,
      children,
      teamClass: nowClass,
      parent: nowParent && (maybe(0.15, pick(ABSENT, UNKNOWN)) ?? nowParent),
      inventoryObjects: {
        objects: new Map([...declared, ...inventory].map(observedObject).filter(([, { kind }]) => kind)),
      },
      grants: maybe(0.08, UNKNOWN) ?? present(grants),
      outsideBindings: maybe(0.5) && exists ? (maybe(0.08, UNKNOWN) ?? present(outside.map(stored))) : undefined,
      budgetMembers:
        budget && !oldParent
          ? read([{ namespace: 'team-a', team: current, share, quota, overlays: recordedOverlays(current) }])
          : undefined,
      hasVolumes: maybe(0.2, pick(present(true), present(false), UNKNOWN)),
      uninstalling: deletionTimestamp && (maybe(0.2, pick(present(true), UNKNOWN)) ?? present(false)),
      childrenError: maybe(0.03, UNKNOWN.error),
    },
  };
}
