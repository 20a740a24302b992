import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { changeValidatorFor, formatPath, formatFieldError, validatorFor } from '../../../src/api/validate.js';
import { CORPUS, MISREAD } from '../../support/corpus.js';
import { team, user } from '../../support/objects.js';
import { refusal } from '../../support/input.js';

// test/resilience/extremes.test.ts puts the same corpus to a real API server.
test.each(CORPUS)('the corpus: $title', ({ text, refusedAt }) => {
  if (refusedAt === undefined) expect(refusal(text)).toBeUndefined();
  else expect(refusal(text)).toContain(refusedAt);
});

test('the limits are those of the installation', () => {
  const validate = validatorFor(TEAMSPACE, { namespace: 'ops', maxPods: 200, roles: ['dev'], policies: true });
  expect(validate(team('a', { pods: 200, members: [user('ann', 'dev')] }))).toEqual([]);
  const errors = validate(team('a', { pods: 201, namespace: 'ops', members: [user('ann', 'edit')] }));
  expect(errors.map(({ path }) => formatPath(path))).toEqual(['spec.pods', 'spec.namespace', 'spec.members[0].role']);
});

test.each([
  [undefined, undefined, false],
  ['one', 'one', false],
  ['one', 'two', true],
  ['one', undefined, true],
  [undefined, 'two', true],
])('spec.namespace from %s to %s is refused: %s', (before, after, refused) => {
  const validate = changeValidatorFor(TEAMSPACE, DEFAULT_OPTIONS);
  const errors = validate(team('a', { namespace: after, pods: 9 }), team('a', { namespace: before }));
  expect(errors.map(formatFieldError)).toEqual(refused ? [expect.stringContaining('namespace cannot be changed')] : []);
});

const [asNew, asStored] = (['new', 'stored'] as const).map((age) => validatorFor(TEAMSPACE, DEFAULT_OPTIONS, age));
const withRange = (cidr) => ({ network: { allowTo: [{ cidr }] } });

test.each([
  ...MISREAD.map(([key, amount, meant]) => [{ quota: { [key]: amount } }, meant]),
  [{ memory: '512m' }, '512Mi'],
  [withRange('192.0.2.7/24'), '192.0.2.0/24'],
  [withRange('10.020.0.0/12'), '10.16.0.0/12'],
])('%j is refused only when it is new, and %s is suggested', (spec, meant) => {
  const errors = asNew(team('a', spec));
  expect(errors.map(({ message }) => /Did you mean "(.*)"/.exec(message)?.[1])).toEqual([meant]);
  expect(asStored(team('a', spec))).toEqual([]);
});

test('a range is accepted exactly if no bit is set past its length', () => {
  const address = (width) =>
    fc.tuple(fc.bigInt(1n, 2n ** BigInt(width) - 1n), fc.nat(width - 1), fc.nat(width), fc.constant(width));
  const property = fc.property(fc.oneof(address(32), address(128)), ([random, zeros, length, width]) => {
    const value = ((random | (1n << BigInt(width - 1))) >> BigInt(zeros)) << BigInt(zeros);
    const groups = value.toString(16).match(width === 32 ? /../g : /..../g);
    const text =
      width === 32
        ? groups.map((octet) => parseInt(octet, 16)).join('.')
        : new URL(`http://[${groups.join(':')}]`).hostname.slice(1, -1);
    // A last group of 0 that is written out is let through.
    fc.pre(!text.endsWith(':0'));
    const accepted = asNew(team('a', withRange(`${text}/${length}`))).length === 0;
    expect(accepted).toBe(value % 2n ** BigInt(width - length) === 0n);
  });
  fc.assert(property, { seed: 13, numRuns: 1500 });
});
