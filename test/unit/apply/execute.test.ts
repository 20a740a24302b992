/** The order of a plan. Storing a record is the one action that needs no API server, so it stands for them all. */
import { expect, test } from '@jest/globals';
import { Execution, isOutdated } from '../../../src/apply/execute.js';
import { ApiError, TransportError } from '../../../src/kube/errors.js';

/** A letter is an action, and a capital one fails. */
const actions = (letters) => [...letters].map((record) => ({ type: 'store', record }));

test.each([
  ['all in order', 'ab', ['cd', 'e'], false, 'abcde'],
  ['the stages after an urgent failure', 'Ab', ['c'], false, 'Abc'],
  ['no stage after it, if the plan waits', 'Ab', ['c'], true, 'Ab'],
  ['the rest of a stage that fails, and no later one', 'a', ['Bc', 'd'], false, 'aBc'],
])('a plan tries %s', async (_, urgent, stages, waitForUrgent, expected) => {
  let tried = '';
  const store = async (record) => {
    tried += record;
    if (record < 'a') throw new Error('refused');
  };
  const execution = await Execution.of(
    { urgent: actions(urgent), stages: stages.map(actions), waitForUrgent },
    { store },
    false,
  );
  expect([tried, execution.urgentDone]).toEqual([expected, !/[A-Z]/.test(urgent)]);
  expect(execution.done.map(({ record }) => record).join('')).toBe(expected.replace(/[A-Z]/g, ''));
});

test.each([
  [new ApiError(409, {}), true],
  [new ApiError(422, {}), true],
  [new ApiError(403, { message: 'teamspace-confine-worker-objects denied it' }), true],
  [new ApiError(403, { message: 'teamspace-confine-worker-pods denied it' }), true],
  [new ApiError(403, { message: 'a webhook denied it' }), false],
  [new ApiError(500, {}), false],
  [new TransportError('no answer'), false],
])('reading again may cure %p: %p', (error, expected) => expect(isOutdated(error)).toBe(expected));
