import { expect, test } from '@jest/globals';
import { immutableFields, lacksOnlyItsPlace } from '../../../src/apply/execute.js';
import { JOB } from '../../../src/kube/builtin.js';
import { ApiError, explain } from '../../../src/kube/errors.js';

const invalid = (field, message) =>
  new ApiError(422, { message: `it is invalid: ${field}: ${message}`, details: { causes: [{ field, message }] } });

test.each([
  ['spec.template', 'Invalid value: {}: field is immutable', ['spec.template']],
  ['spec.clusterIPs[0]', 'Invalid value: ["None"]: may not change once set', ['spec.clusterIPs[0]']],
  ['spec', "Forbidden: updates to statefulset spec for fields other than 'replicas' are forbidden", ['spec']],
  ['spec.replicas', 'Invalid value: -1: must be greater than or equal to 0', []],
  [undefined, 'ValidatingAdmissionPolicy denied request: Jobs are immutable here', []],
])('a refusal of %s with %j is about the immutable fields %j', (field, message, expected) =>
  expect(immutableFields(invalid(field, message))).toEqual(expected),
);

test.each([
  ['count/jobs.batch=2', 'count/jobs.batch=2', true],
  ['count/jobs.batch=3', 'count/jobs.batch=2', false],
  ['requests.storage=1Gi', 'requests.storage=1Gi', false],
])('with %s used of %s, deleting a Job makes room for one: %p', (used, limited, expected) => {
  const message = `exceeded quota: team-quota, requested: count/jobs.batch=1, used: ${used}, limited: ${limited}`;
  expect(lacksOnlyItsPlace(JOB, new ApiError(403, { message }))).toBe(expected);
});

test('a long refusal keeps its cause, and loses the value', () => {
  const error = invalid('spec.template', `Invalid value: {"spec":"${'x'.repeat(3000)}"}: field is immutable`);
  expect(explain(error)).toBe('spec.template: Invalid value: field is immutable');
});
