/** Who does what, and when. It depends on the seed alone. What an action meets is up to timing. */
import { CHILD_ACTIONS, CLAIM_ACTIONS, PARENT_ACTIONS, POD_ACTIONS } from './actions/families.js';
import { childrenOf, childSpec, claimedOf, PARENTS, parentSpec } from './actions/family-steps.js';
import {
  GRANT_ACTIONS,
  GRANT_CHILDREN,
  GRANT_PARENT,
  GRANT_PARENT_ACTIONS,
  GRANT_TEAMS,
  grantParentSpec,
} from './actions/grants.js';
import { OBJECT_ACTIONS, OBJECT_TEAMS, objectsSpec, SOURCE_ACTIONS } from './actions/objects.js';
import { CLASSES } from './actions/steps.js';
import { CLASS_ACTIONS, FAULTS, PLAIN_TEAMS, TEAM_ACTIONS } from './actions/teams.js';
import { CAREFUL_ACTIONS, CAREFUL_CLASSES, UNDO_ACTIONS, UNDO_TEAMS, undoSpec } from './actions/undo.js';

const ROUND_MS = 55_000;
/** Under faults there is no leader for half of the time, and the families would hardly fill their budgets. */
const HEAD_START_MS = 15_000;

/**
 * In each round, each subject takes `steps` steps, one after another, and all subjects do so at once. `mixed` adds the
 * actions of any team, `initial` gives what a team is created with besides the usual, and `late` lets the others start first.
 */
export const LANES = [
  { subjects: PARENTS, actions: PARENT_ACTIONS, steps: 18, initial: parentSpec },
  { subjects: PARENTS.flatMap(childrenOf), actions: CHILD_ACTIONS, mixed: true, steps: 10, initial: childSpec },
  { subjects: PARENTS.flatMap(claimedOf), actions: CLAIM_ACTIONS, steps: 8 },
  { subjects: PARENTS.map((parent) => `${parent}-pods`), actions: POD_ACTIONS, steps: 15 },
  { subjects: OBJECT_TEAMS, actions: OBJECT_ACTIONS, mixed: true, steps: 12, initial: objectsSpec },
  { subjects: ['source'], actions: SOURCE_ACTIONS, steps: 6 },
  { subjects: GRANT_TEAMS, actions: GRANT_ACTIONS, mixed: true, steps: 14 },
  { subjects: [GRANT_PARENT], actions: GRANT_PARENT_ACTIONS, steps: 10, initial: grantParentSpec },
  { subjects: GRANT_CHILDREN, actions: GRANT_ACTIONS, mixed: true, steps: 14, initial: childSpec },
  { subjects: UNDO_TEAMS, actions: UNDO_ACTIONS, steps: 6, initial: undoSpec },
  { subjects: CAREFUL_CLASSES, actions: CAREFUL_ACTIONS, steps: 10 },
  { subjects: PLAIN_TEAMS, actions: TEAM_ACTIONS, steps: 8, late: true },
  { subjects: CLASSES, actions: CLASS_ACTIONS, steps: 5, late: true },
  { subjects: ['workers'], actions: FAULTS, steps: 3, late: true },
];

/** One list of steps for each subject. More rounds only add to its end. */
export function scriptOf(seeded, rounds = 1) {
  return LANES.flatMap((lane) => {
    const { subjects, steps, initial, late } = lane;
    const dealt = times(rounds, (round) => deal(lane, seeded.fork(`${subjects[0]}/round ${round}`))).flat();
    const startMs = late ? HEAD_START_MS : 0;
    const slotMs = (ROUND_MS - startMs) / steps;
    return subjects.map((subject, seat) =>
      times(rounds * steps, (index) => {
        const random = seeded.fork(subject).fork(index);
        const action = dealt[index * subjects.length + seat];
        const atMs = startMs + index * slotMs + random.between(0, slotMs);
        return { subject, index, isLast: index === rounds * steps - 1, atMs, action, initial, random };
      }),
    );
  });
}

/** Each of the lane's actions once, as far as there is room, and the rest by their weights. */
function deal({ subjects, steps, actions, mixed }, random) {
  const once = random.shuffle(actions);
  const all = mixed ? [...actions, ...TEAM_ACTIONS] : actions;
  return random.shuffle(times(subjects.length * steps, (index) => once[index] ?? random.weighted(all)));
}

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
