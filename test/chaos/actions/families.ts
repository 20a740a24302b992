/** What users do to parents, children, claims and their pods. */
import { CLAIM_SEPARATOR, NAMESPACE_PREFIX } from '../../../src/api/names.js';
import { TEAMSPACE_CLAIM } from '../../../src/api/teamspace-claim.js';
import { pause } from '../../../src/util/async.js';
import { onTeam } from './teams.js';
import {
  addPods,
  budget,
  childrenOf,
  claimedOf,
  claims,
  claimSpec,
  holdPods,
  homeOf,
  PARENTS,
  parentSpec,
  removePods,
  ttl,
} from './family-steps.js';
import {
  amounts,
  CLASSES,
  consent,
  create,
  editSpec,
  isGone,
  members,
  race,
  remove,
  removeMember,
  within,
} from './steps.js';
import { CASCADES } from '../user.js';

/** A change that stops the whole family. It is soon undone, unless it is the last, so that a run can also end that way. */
function briefly(name, weight, field, value) {
  return onTeam(`${name}, for a while`, weight, async (step) => {
    await editSpec(step, { [field]: value(step.random) });
    await pause(step.random.between(0, 4000));
    if (!step.isLast) await editSpec(step, { [field]: parentSpec(step.random, step.subject)[field] ?? null });
  });
}

/** Both at once, while pods are being made in the first. */
async function changeTwoSiblings(step, first, second) {
  const siblings = childrenOf(step.subject);
  const at = step.random.between(0, siblings.length - 1);
  const [one = '', other = ''] = [siblings[at], siblings[(at + 1) % siblings.length]];
  const change = (subject, by) =>
    editSpec({ ...step, subject }, ({ pods }) => ({ pods: Math.min(20, Math.max(1, pods + by)) }));
  await Promise.all([
    addPods(step, one),
    pause(100).then(() => Promise.all([change(one, first), change(other, second)])),
  ]);
}

export const PARENT_ACTIONS = [
  onTeam('change the budget', 5, (step) => editSpec(step, { budget: budget(step.random) })),
  onTeam('lower the budget', 1, (step) => editSpec(step, { budget: { pods: step.random.between(5, 25) } })),
  onTeam('consent', 3, consent),
  onTeam('change claims', 4, (step) => editSpec(step, { claims: claims(step.random) })),
  onTeam('change amounts', 3, (step) => editSpec(step, amounts(step.random))),
  onTeam('change members', 4, (step) => editSpec(step, { members: members(step.random, `${step.subject}-lead`) })),
  onTeam('remove a member', 3, removeMember),
  onTeam('move a share between siblings', 8, (step) => changeTwoSiblings(step, -8, 8)),
  onTeam('raise two siblings', 6, (step) => changeTwoSiblings(step, 6, 6)),
  briefly('remove the budget', 2, 'budget', () => null),
  briefly('remove claims', 2, 'claims', () => null),
  briefly('suspend', 2, 'suspend', () => true),
  briefly('change class', 1, 'className', (random) => random.pick([...CLASSES, 'missing'])),
  briefly('become a child', 1, 'parent', (random) => random.pick(PARENTS)),
  onTeam('delete, and create again', 2, async (step) => {
    await remove(step);
    await pause(step.random.pick([0, 0, 3000]));
    if (await isGone(step)) await create(step);
  }),
];

export const CHILD_ACTIONS = [
  onTeam('change amounts', 30, (step) => editSpec(step, amounts(step.random))),
  onTeam('change parent', 10, (step) => {
    const sibling = step.random.pick(childrenOf(homeOf(step.subject)));
    return editSpec(step, { parent: step.random.pick([...PARENTS, ...PARENTS, sibling, 'missing', null, null]) });
  }),
  onTeam('go back to the first parent, with nothing in the way', 20, async (step) => {
    await editSpec(step, { parent: homeOf(step.subject), className: null, suspend: null });
    await consent(step);
  }),
  onTeam('change inheritMembers', 8, (step) =>
    editSpec(step, { inheritMembers: step.random.pick([true, false, null]) }),
  ),
  onTeam('fill with pods, and lower the share', 10, async (step) => {
    await addPods(step, step.subject);
    await editSpec(step, { pods: step.random.between(1, 3), cpu: '500m' });
  }),
  onTeam('delete, while pods are held', 4, (step) => holdPods(step, step.subject, () => remove(step))),
  onTeam('race: a raise, then another parent', 4, (step) =>
    race(
      step,
      () => editSpec(step, { pods: step.random.between(12, 20) }),
      () => editSpec(step, { parent: step.random.pick(PARENTS) }),
    ),
  ),
];

function claimAt({ subject }) {
  const [parent, name = ''] = subject.split(CLAIM_SEPARATOR);
  return { name, namespace: NAMESPACE_PREFIX + parent };
}

/** A claim that does not exist is created, and mostly given time to be served. */
function onClaim(name, weight, run) {
  return {
    name,
    weight,
    run: async (step) => {
      const { name, namespace } = claimAt(step);
      if ((await createClaim(step)) && step.random.chance(0.8))
        await within(4000, () => step.journal.get(TEAMSPACE_CLAIM, name, namespace)?.status?.namespace);
      await run(step);
    },
  };
}

const createClaim = (step) => step.user.tryCreate(TEAMSPACE_CLAIM, claimAt(step), claimSpec(step.random));
const editClaim = (step, spec) => step.user.edit(TEAMSPACE_CLAIM, claimAt(step), () => ({ spec }));
const removeClaim = (step) => step.user.delete(TEAMSPACE_CLAIM, claimAt(step), step.random.pick(CASCADES));

export const CLAIM_ACTIONS = [
  onClaim('change everything', 5, (step) => editClaim(step, claimSpec(step.random))),
  onClaim('change ttl', 4, (step) => editClaim(step, { ttl: ttl(step.random) })),
  onClaim('fill with pods, and lower the share', 2, async (step) => {
    await addPods(step, step.subject);
    await editClaim(step, { pods: 1 });
  }),
  onClaim('delete', 2, removeClaim),
  onClaim('delete, while pods are held', 1, (step) => holdPods(step, step.subject, () => removeClaim(step))),
  onClaim('delete and create again at once', 2, async (step) => {
    await removeClaim(step);
    await within(3000, () => createClaim(step));
  }),
];

function onPods(name, weight, run) {
  const teams = (parent) => [parent, ...childrenOf(parent), ...claimedOf(parent)];
  return { name, weight, run: (step) => run(step, step.random.pick(teams(homeOf(step.subject)))) };
}

export const POD_ACTIONS = [
  onPods('create pods', 5, addPods),
  onPods('delete pods', 5, removePods),
  onPods('delete pods that are held', 1, (step, team) => holdPods(step, team, () => removePods(step, team))),
];
