/** What users do to a team's grace, to the classes that protect it, and to a namespace that waits. */
import { Annotation, NAMESPACE_PREFIX } from '../../../src/api/names.js';
import { NAMESPACE } from '../../../src/kube/builtin.js';
import { pause } from '../../../src/util/async.js';
import { editClass, onTeam, recreateClass } from './teams.js';
import { grant, HOUR_MS } from './grants.js';
import { deleteAfterOf } from '../model.js';
import { applied, consent, create, editSpec, isGone, race, remove, setPolicy } from './steps.js';

export const UNDO_TEAMS = [0, 1, 2, 3, 4, 5].map((number) => `undo${number}`);
export const CAREFUL_CLASSES = ['careful-a', 'careful-b'];

const SECONDS = ['2s', '3s', '5s'];
const grace = (random) => random.pick([...SECONDS, '2d', '0s', null, null]);
const className = (random) => random.pick([...CAREFUL_CLASSES, null]);

export function undoSpec(random) {
  return {
    className: className(random),
    deletionPolicy: random.pick(['Delete', null, null]),
    deletionGrace: grace(random),
  };
}

export function carefulSpec(random) {
  const deletionGrace = random.pick([...SECONDS, '7d', null, null]);
  return { defaults: { deletionPolicy: random.pick(['Retain', null, null]), deletionGrace } };
}

const changeGrace = (step) => editSpec(step, { deletionGrace: grace(step.random) });

/** Deletes the team under a grace that is likely to be confirmed. `then` is told when the namespace is due. */
function afterDeletion(name, weight, graces, then) {
  return onTeam(`delete under a grace, and ${name}`, weight, async (step) => {
    const { user, subject, random } = step;
    await editSpec(step, { deletionPolicy: 'Delete', deletionGrace: random.pick(graces), suspend: null });
    await applied(step);
    if (random.chance(0.4)) await grant(step, HOUR_MS);
    await remove(step, random.pick(['Background', 'Foreground']));
    if (!(await isGone(step))) return;
    const dueAt = deleteAfterOf(await user.client.get(NAMESPACE, NAMESPACE_PREFIX + subject));
    if (dueAt) await then(step, dueAt);
  });
}

/** A mark that was given a further hour is not waited for. */
const until = (time) => pause(Math.min(Math.max(0, time - Date.now()), 10_000));

export const UNDO_ACTIONS = [
  onTeam('change the grace', 4, changeGrace),
  onTeam('change policy', 3, (step) => setPolicy(step, step.random.pick(['Delete', 'Retain', null, null]))),
  onTeam('change class', 2, (step) => editSpec(step, { className: className(step.random) })),
  onTeam('leave it all to the class', 4, async (step) => {
    const name = step.random.pick(CAREFUL_CLASSES);
    await editSpec(step, { className: name, deletionPolicy: null, deletionGrace: null, suspend: null });
    await consent(step);
    await pause(4000);
  }),
  onTeam('delete', 5, (step) => remove(step)),
  onTeam('race: the grace changed, then a delete', 4, (step) =>
    race(
      step,
      () => changeGrace(step),
      () => remove(step),
    ),
  ),
  afterDeletion('leave it', 3, SECONDS, (_, dueAt) => until(dueAt + 2000)),
  afterDeletion('undo', 3, [...SECONDS, '2d'], (step) => create(step)),
  afterDeletion('undo around the deadline', 6, SECONDS, async (step, dueAt) => {
    await until(dueAt - 600);
    if (step.random.chance(0.5)) step.workers.slowDown(step.subject);
    await until(dueAt + step.random.pick([-500, -100, 0, 50, 200, 1000]));
    await create(step);
  }),
  afterDeletion('hold it off with a suspended team', 1, SECONDS, async (step, dueAt) => {
    await create(step, { suspend: true });
    await until(dueAt + 1000);
    await (step.random.chance(0.5) ? remove(step) : editSpec(step, { suspend: null }));
  }),
  afterDeletion('remove the annotation', 2, [...SECONDS, '2d'], async ({ user, subject, random }) => {
    await pause(random.between(0, 3000));
    const metadata = { annotations: { [Annotation.deleteAfter]: null } };
    await user.edit(NAMESPACE, { name: NAMESPACE_PREFIX + subject }, () => ({ metadata }));
  }),
];

export const CAREFUL_ACTIONS = [
  editClass('gain or lose Retain and a grace', 5, carefulSpec),
  recreateClass(3000, carefulSpec),
];
