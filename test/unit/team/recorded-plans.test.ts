/**
 * The plan and the status for a wide, seeded set of teams and states, against a recording. It tells a change of
 * structure from a change of behaviour. After one that is meant, run jest with -u, and read the lines that differ.
 */
import { expect, test } from '@jest/globals';
import { actionsOf } from '../../../src/apply/actions.js';
import { computeTeamStatus } from '../../../src/team/status.js';
import { digest } from '../../../src/team/objects/marks.js';
import { planTeam } from '../../../src/team/plan.js';
import { observationOf } from '../../support/observations.js';
import { NOW, randomState } from '../../support/random-states.js';

const STATES = 1000;
const PER_LINE = 10;

function outcomeOf(seed) {
  const { state, resync, failsAt } = randomState(seed);
  const observed = observationOf(state);
  const plan = planTeam(observed, { resync, now: NOW });
  const actions = actionsOf(plan);
  const execution = {
    done: actions.slice(0, failsAt),
    failed: actions.slice(failsAt, failsAt + 1).map((action) => ({ action, error: new Error('refused') })),
    urgentDone: failsAt >= plan.urgent.length,
    written: [],
    answer: () => undefined,
    latest: (object) => object,
  };
  const { readiness, status, events, requeueAfterMs } = computeTeamStatus(observed, plan, execution, { now: NOW }, 0);
  const stages = [plan.urgent, ...plan.stages.filter((stage) => stage.length > 0)];
  const writes = stages.map((stage) => stage.map((action) => ({ ...action, kind: action.kind?.kind })));
  const whole = [writes, plan.waitForUrgent, status, events ?? [], requeueAfterMs];
  return `${readiness.reason}:${actions.length}:${digest(JSON.parse(JSON.stringify(whole))).slice(0, 6)}`;
}

test('each state has the plan and the status that were recorded', () => {
  const outcomes = Array.from({ length: STATES }, (_, seed) => outcomeOf(seed));
  const lines = Array.from({ length: STATES / PER_LINE }, (_, line) =>
    [line * PER_LINE, ...outcomes.slice(line * PER_LINE, (line + 1) * PER_LINE)].join(' '),
  );
  expect(lines.join('\n')).toMatchSnapshot();
});
