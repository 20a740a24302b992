import { expect, test } from '@jest/globals';
import { readClock, until, untilDue } from '../../../src/util/clock.js';

const TIME = '2027-01-01T00:00:00Z';
const at = (seconds) => Date.parse(TIME) + seconds * 1000;

test.each([
  ['there is no server', undefined, -10, 10, 10],
  ["the two agree within the server's second", -10, -9.5, 9.5, 9.5],
  ['the host is ahead', -10, 3600, 10, 10],
  ['the host is behind', -10, -3600, 10, 3600],
])('when %s, access and deletion each have their time', (_, server, local, access, deletion) => {
  const clock = readClock(server && at(server), at(local));
  expect([until(TIME, clock), untilDue(TIME, clock)]).toEqual([access * 1000, deletion * 1000]);
});
