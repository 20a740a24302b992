import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formatQuantity, parseQuantity, sameQuantity } from '../../../src/api/quantity.js';

test.each([
  ['1', 1000n],
  [3, 3000n],
  ['0.5', 500n],
  ['.5', 500n],
  ['500m', 500n],
  ['1n', 1n],
  ['0.0001', 1n],
  ['1.5Ki', 1_536_000n],
  ['2k', 2_000_000n],
  ['1e3', 1_000_000n],
  ['1E-2', 10n],
  ['1E', 10n ** 21n],
  ['100Ei', (2n ** 63n - 1n) * 1000n],
  ['', undefined],
  ['-1', undefined],
  ['1GB', undefined],
  ['1 Gi', undefined],
  ['1K', undefined],
  ['1e999999', undefined],
])('%p is %p thousandths', (text, expected) => expect(parseQuantity(text)).toBe(expected));

test('text that is no quantity equals nothing', () => {
  expect([sameQuantity('0.5', '500m'), sameQuantity('1Gi', '1G'), sameQuantity('x', 'y')]).toEqual([
    true,
    false,
    false,
  ]);
});

test('a formatted quantity reads back the same', () => {
  const amount = fc
    .tuple(fc.bigInt(0n, 10n ** 6n), fc.constantFrom(1n, 1000n, 1000n * 1024n ** 2n))
    .map(([n, unit]) => n * unit);
  fc.assert(
    fc.property(
      amount,
      fc.boolean(),
      (value, binary) => void expect(parseQuantity(formatQuantity(value, binary))).toBe(value),
    ),
    { seed: 1 },
  );
});
