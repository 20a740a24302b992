import { expect, test } from '@jest/globals';
import { DEFAULT_SCHEMA_OPTIONS } from '../../../src/api/installation.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { changeValidatorFor, formatPath, formatProblem, validatorFor } from '../../../src/api/validate.js';
import { CORPUS } from '../../support/corpus.js';
import { team, user } from '../../support/objects.js';
import { refusal } from '../input/support.js';

// test/integration/preview.test.ts puts the same corpus to a real API server.
test.each(CORPUS)('the corpus: $title', ({ text, refusedAt }) => {
  if (refusedAt === undefined) expect(refusal(text)).toBeUndefined();
  else expect(refusal(text)).toContain(refusedAt);
});

test('the limits are those of the installation', () => {
  const validate = validatorFor(TEAMSPACE, { namespace: 'ops', maxPods: 200, roles: ['dev'], policies: true });
  expect(validate(team('a', { pods: 200, members: [user('ann', 'dev')] }))).toEqual([]);
  const problems = validate(team('a', { pods: 201, namespace: 'ops', members: [user('ann', 'edit')] }));
  expect(problems.map(({ path }) => formatPath(path))).toEqual(['spec.pods', 'spec.namespace', 'spec.members[0].role']);
});

test.each([
  [undefined, undefined, false],
  ['one', 'one', false],
  ['one', 'two', true],
  ['one', undefined, true],
  [undefined, 'two', true],
])('spec.namespace from %s to %s is refused: %s', (before, after, refused) => {
  const validate = changeValidatorFor(TEAMSPACE, DEFAULT_SCHEMA_OPTIONS);
  const problems = validate(team('a', { namespace: after, pods: 9 }), team('a', { namespace: before }));
  expect(problems.map(formatProblem)).toEqual(refused ? [expect.stringContaining('namespace cannot be changed')] : []);
});
