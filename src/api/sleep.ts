/** The schedule of a team that sleeps. `team/sleep/schedule.ts` reads it. */
import type { Static } from '@sinclair/typebox';
import { list, object, text } from './fields.js';
import { matching } from './schema.js';

export const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

const DAY = `(${WEEKDAYS.join('|')})`;
const DAYS = `${DAY}(-${DAY})?`;
const TIME = '([01][0-9]|2[0-3]):[0-5][0-9]';

const window = text(
  'Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.',
  { maxLength: 64 },
  matching(
    `^${DAYS}(,${DAYS})* ${TIME}-(${TIME}|24:00)$`,
    'must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"',
  ),
  {
    rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')",
    message: 'ends when it starts. Write a whole day as 00:00-24:00',
  },
);

const timeZone = text(
  'The zone of those hours, by its name in the IANA database.',
  { maxLength: 64 },
  {
    // Asking for the hour there fails for a zone that does not exist. "Local" would be the API server's own.
    rule: "self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0",
    message: 'must be a time zone such as "Europe/Berlin" or "UTC"',
  },
);

export const sleep = object(
  "When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.",
  {
    awake: list('The times at which it is awake. With none, it is always asleep.', window, { maxItems: 32 }),
    timeZone,
  },
  {
    rule: 'has(self.timeZone) || !has(self.awake) || size(self.awake) == 0',
    message: 'is required, such as "Europe/Berlin"',
    fieldPath: '.timeZone',
  },
  {
    rule: 'has(self.awake) || !has(self.timeZone)',
    message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}',
    fieldPath: '.awake',
  },
);

export type Sleep = Static<typeof sleep>;
