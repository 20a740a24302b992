/**
 * What users do to any team and its class, and what befalls the workers. An action's `weight` is a whole number: how
 * often it is chosen, against the others of its lane. Its `run` gets a step of `script.ts`, with the run's journal, user and workers.
 */
import { bindingName, Label, NAMESPACE_PREFIX, QUOTA_NAME } from '../../../src/api/names.js';
import { TEAMSPACE_CLASS } from '../../../src/api/teamspace-class.js';
import { NAMESPACE, RESOURCE_QUOTA, ROLE_BINDING } from '../../../src/kube/builtin.js';
import { timestamp } from '../../../src/kube/objects.js';
import { pause } from '../../../src/util/async.js';
import { GUEST, ISOLATIONS, ROLES, SECURITY_LEVELS } from '../model.js';
import {
  adopt,
  amounts,
  applied,
  byHand,
  CLASSES,
  classSpec,
  consent,
  create,
  editSpec,
  ensureTeam,
  isGone,
  members,
  race,
  remove,
  removeMember,
  setPolicy,
} from './steps.js';

export const PLAIN_TEAMS = [...'abcdefghijkl'].map((letter) => `plain-${letter}`);

/** If the team does not exist, it is created first. */
export function onTeam(name, weight, run) {
  return { name, weight, run: (step) => ensureTeam(step).then(() => run(step)) };
}

function onLeader(name, weight, run) {
  return { name, weight, run: async (step) => run(step, await step.workers.leader()) };
}

export const TEAM_ACTIONS = [
  onTeam('change amounts', 4, (step) => editSpec(step, amounts(step.random))),
  onTeam('change members', 6, (step) => editSpec(step, { members: members(step.random, 'user') })),
  onTeam('remove a member', 4, removeMember),
  onTeam('change isolation', 2, (step) =>
    editSpec(step, { network: { isolation: step.random.pick([...ISOLATIONS, null]) } }),
  ),
  onTeam('change Pod Security', 2, (step) =>
    editSpec(step, { podSecurity: step.random.pick([...SECURITY_LEVELS, null]) }),
  ),
  onTeam('change class', 4, (step) =>
    editSpec(step, { className: step.random.pick([...CLASSES, 'missing', null, null]) }),
  ),
  onTeam('change policy', 5, (step) => setPolicy(step, step.random.pick(['Delete', 'Retain', 'Forbid', null]))),
  onTeam('suspend', 2, (step) => editSpec(step, { suspend: true })),
  onTeam('resume', 4, (step) => editSpec(step, { suspend: null, expiresAt: null })),
  onTeam('expire', 3, (step) => {
    const expiresAt = timestamp(Date.now() + step.random.between(-1000, 6000));
    return editSpec(step, ({ deletionPolicy }) => (deletionPolicy === 'Forbid' ? undefined : { expiresAt }));
  }),
  onTeam('consent', 4, consent),
  onTeam('delete', 5, (step) => remove(step)),
  onTeam('delete once the status confirms Delete', 3, async (step) => {
    await setPolicy(step, 'Delete');
    await applied(step);
    await remove(step, 'Background');
  }),
  onTeam('delete and create again at once', 3, async (step) => {
    await remove(step);
    if (await isGone(step)) await create(step);
  }),
  onTeam('delete, and adopt another namespace', 2, async (step) => {
    await remove(step);
    if (await isGone(step)) await adopt(step);
  }),

  onTeam('delete the quota', 2, (step) =>
    byHand(step, ({ name: namespace }) => step.user.delete(RESOURCE_QUOTA, { name: QUOTA_NAME, namespace })),
  ),
  onTeam('raise the quota', 2, (step) =>
    byHand(step, ({ name: namespace }) =>
      step.user.edit(RESOURCE_QUOTA, { name: QUOTA_NAME, namespace }, () => ({
        spec: { hard: { pods: '99', secrets: '5' } },
      })),
    ),
  ),
  onTeam('delete a binding', 2, (step) =>
    byHand(step, ({ name: namespace }) =>
      step.user.delete(ROLE_BINDING, { name: bindingName(step.random.pick(ROLES)), namespace }),
    ),
  ),
  onTeam('alter a binding', 3, (step) => {
    const [name, unlabel] = [bindingName(step.random.pick(ROLES)), step.random.chance(0.3)];
    return byHand(step, ({ name: namespace }) =>
      step.user.edit(ROLE_BINDING, { name, namespace }, ({ subjects = [] }) =>
        unlabel ? { metadata: { labels: null } } : { subjects: [...subjects, { kind: 'User', name: GUEST }] },
      ),
    );
  }),
  onTeam('remove a label from the namespace', 2, (step) => {
    const labels = { [step.random.pick([Label.team, Label.podSecurity, Label.protected])]: null };
    return byHand(step, (namespace) => step.user.edit(NAMESPACE, namespace, () => ({ metadata: { labels } })));
  }),
  onTeam('replace all labels and annotations, and remove a member', 1, async (step) => {
    const metadata = { labels: null, annotations: null };
    await byHand(step, (namespace) => step.user.edit(NAMESPACE, namespace, () => ({ metadata })));
    await removeMember(step);
  }),
  onTeam('remove the ownerReference', 2, untie),
  onTeam('delete the namespace', 1, (step) => byHand(step, (namespace) => step.user.delete(NAMESPACE, namespace))),
  {
    name: 'delete the team, and then what it leaves',
    weight: 2,
    run: async (step) => {
      await remove(step);
      if (await isGone(step)) await step.user.delete(NAMESPACE, { name: NAMESPACE_PREFIX + step.subject });
    },
  },

  onTeam('race: Delete, then an orphan delete', 4, async (step) => {
    await setPolicy(step, 'Retain');
    await applied(step);
    await race(
      step,
      () => setPolicy(step, 'Delete'),
      () => remove(step, 'Orphan'),
    );
  }),
  onTeam('race: Retain, then a delete', 3, async (step) => {
    await setPolicy(step, 'Delete');
    await applied(step);
    await race(
      step,
      () => setPolicy(step, 'Retain'),
      () => remove(step),
    );
  }),
  onTeam('race: Delete and back to Retain, then a delete', 1, async (step) => {
    await setPolicy(step, 'Retain');
    await applied(step);
    await race(
      step,
      () => setPolicy(step, 'Delete'),
      () => setPolicy(step, 'Retain'),
    );
    await remove(step);
  }),
  onTeam('race: an adoption under Delete, then an orphan delete', 3, async (step) => {
    await remove(step);
    if (await isGone(step))
      await race(
        step,
        () => adopt(step, { deletionPolicy: 'Delete' }),
        () => remove(step, 'Orphan'),
      );
  }),
  onTeam('race: the ownerReference removed, then an orphan delete', 2, (step) =>
    race(
      step,
      () => untie(step),
      () => remove(step, 'Orphan'),
    ),
  ),
  onTeam('race: a member removed, then a delete', 4, async (step) => {
    await setPolicy(step, 'Retain');
    await race(
      step,
      () => removeMember(step),
      () => remove(step),
    );
  }),
  onTeam('race: members added, then removed under suspension', 1, (step) =>
    race(
      step,
      () => editSpec(step, { members: members(step.random, 'user') }),
      () => editSpec(step, { members: null, suspend: true }),
    ),
  ),
];

function untie(step) {
  return byHand(step, (namespace) =>
    step.user.edit(NAMESPACE, namespace, () => ({ metadata: { ownerReferences: null } })),
  );
}

export function editClass(name, weight, draw) {
  return {
    name,
    weight,
    run: ({ user, subject, random }) => {
      const spec = draw(random);
      return user.edit(TEAMSPACE_CLASS, { name: subject }, () => ({ spec }));
    },
  };
}

export function recreateClass(longestGapMs, draw) {
  return {
    name: 'delete, and create again',
    weight: 1,
    run: async ({ user, subject, random }) => {
      await user.delete(TEAMSPACE_CLASS, { name: subject });
      await pause(random.between(0, longestGapMs));
      await user.create(TEAMSPACE_CLASS, { name: subject }, draw(random));
    },
  };
}

export const CLASS_ACTIONS = [
  editClass('change members', 4, (random) => ({ defaults: { members: members(random, 'staff') } })),
  editClass('change everything, which may stall teams', 4, classSpec),
  recreateClass(5000, classSpec),
];

export const FAULTS = [
  onLeader('kill the leader', 3, ({ workers }, leader) => workers.replace(leader, 'SIGKILL')),
  onLeader('stop the leader', 4, ({ workers }, leader) => workers.replace(leader, 'SIGTERM')),
  onLeader('freeze the leader', 4, ({ workers, random }, leader) => workers.freeze(leader, random.between(500, 5000))),
  onLeader('freeze the leader until it is deposed', 2, ({ workers, random }, leader) =>
    workers.freeze(leader, random.between(17_000, 21_000)),
  ),
  onLeader('kill a standby', 1, ({ workers, random }, leader) =>
    workers.replace(random.pick(workers.running.filter((worker) => worker !== leader)) ?? leader, 'SIGKILL'),
  ),
];
