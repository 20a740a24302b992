/** What on-call does, to plain teams and to the children of a parent with a budget. */
import { TEAMSPACE_GRANT } from '../../../src/api/teamspace-grant.js';
import { timestamp } from '../../../src/kube/objects.js';
import { onTeam } from './teams.js';
import { childrenOf } from './family-steps.js';
import { ROLES } from '../model.js';
import { amounts, consent, editSpec, race, remove, setPolicy, within } from './steps.js';

export const GRANT_TEAMS = ['grant0', 'grant1'];
export const GRANT_PARENT = 'night';
export const GRANT_CHILDREN = childrenOf(GRANT_PARENT);

/** No spec and no edit by hand has these amounts or members, so whatever a grant leaves behind can be told. */
function give({ user, subject, index, random: seeded }, lastsMs) {
  const random = seeded.fork('grant');
  const name = `${subject}-g${index}`;
  const quota = { pods: String(random.between(30, 90)), ...(random.chance(0.5) && { 'requests.cpu': '32' }) };
  const members = [{ kind: 'User', name: `oncall-${name}`, role: random.pick(ROLES) }];
  const gift = random.pick([{ quota }, { members }, { quota, members }, { quota, members }]);
  const expiresAt = timestamp(Date.now() + (lastsMs ?? random.between(2000, 6000)));
  return user.create(TEAMSPACE_GRANT, { name }, { teamSpace: subject, ...gift, expiresAt, reason: 'chaos' });
}

/** Waits until the team has taken it up, if a worker runs. */
export async function grant(step, lastsMs) {
  await give(step, lastsMs);
  await within(2000, () => step.journal.get(TEAMSPACE_GRANT, `${step.subject}-g${step.index}`)?.status?.teamSpaceUID);
}

export const HOUR_MS = 3_600_000;

function onGrant(name, weight, run) {
  return onTeam(name, weight, async (step) => {
    const [lasting] = step.journal
      .list(TEAMSPACE_GRANT)
      .filter(({ spec }) => spec?.teamSpace === step.subject && Date.parse(spec.expiresAt) > Date.now());
    await (lasting ? run(step, lasting.metadata) : grant(step, HOUR_MS));
  });
}

export const GRANT_ACTIONS = [
  onTeam('grant for seconds', 30, (step) => give(step)),
  onTeam('grant for an hour', 12, (step) => give(step, HOUR_MS)),
  onGrant('shorten a grant', 16, ({ user, random }, address) => {
    const expiresAt = timestamp(Date.now() + random.between(-1000, 3000));
    return user.edit(TEAMSPACE_GRANT, address, ({ spec }) =>
      spec && expiresAt < spec.expiresAt ? { spec: { expiresAt } } : undefined,
    );
  }),
  onGrant('delete a grant', 12, ({ user }, address) => user.delete(TEAMSPACE_GRANT, address)),
  onTeam('grant, then stall or suspend', 14, async (step) => {
    await grant(step);
    await editSpec(step, step.random.pick([{ className: 'missing' }, { suspend: true }]));
  }),
  onTeam('change amounts', 14, (step) => editSpec(step, amounts(step.random))),
  onTeam('take everything out of the way', 25, async (step) => {
    await editSpec(step, { className: null, suspend: null, expiresAt: null });
    await consent(step);
  }),
  onTeam('race: a grant, then a delete under Retain', 8, async (step) => {
    await setPolicy(step, 'Retain');
    await race(
      step,
      () => grant(step, HOUR_MS),
      () => remove(step),
    );
  }),
];

/** Nearly any raise of a grant is above it. */
export function grantParentSpec(random) {
  return { pods: 2, className: null, budget: { pods: random.between(25, 45), 'requests.cpu': '12' } };
}

export const GRANT_PARENT_ACTIONS = [
  onTeam('change the budget', 1, (step) => editSpec(step, grantParentSpec(step.random))),
];
