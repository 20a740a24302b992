import { expect, test } from '@jest/globals';
import { parseDuration } from '../../../src/util/duration.js';

test.each([
  ['500ms', 500],
  ['1.5s', 1500],
  ['1h30m', 5_400_000],
  ['0', 0],
  ['', undefined],
  ['-3s', undefined],
  ['3 s', undefined],
])('the duration %p is %p ms', (text, expected) => expect(parseDuration(text)).toBe(expected));
