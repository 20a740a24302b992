/** Fields that have a form, each with a message that says what to write. */
import { type TUnsafe, Type } from '@sinclair/typebox';
import { text, validations } from './fields.js';
import { type Quantity, QUANTITY_PATTERN } from './quantity.js';
import { DNS_LABEL, DURATION, LABEL_VALUE, matching, QUALIFIED_NAME, type Rule } from './schema.js';

const DAY_OF_ANY_YEAR = '(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31';
const LEAP_YEAR = '[0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00';
const CLOCK = '([01][0-9]|2[0-3]):[0-5][0-9]';
const DATE_TIME = `^([0-9]{4}-(${DAY_OF_ANY_YEAR})|(${LEAP_YEAR})-02-29)T${CLOCK}:[0-5][0-9]([.][0-9]+)?(Z|[-+]${CLOCK})$`;

export function namespaceName(description: string, ...checks: Rule[]): TUnsafe<string> {
  const message = 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"';
  return text(description, { maxLength: 63 }, matching(DNS_LABEL, message), ...checks);
}

export function dateTime(description: string): TUnsafe<string> {
  const form = matching(DATE_TIME, 'must be a real date with a time and a zone, such as "2027-03-01T00:00:00Z"');
  return text(description, { maxLength: 40 }, form);
}

export function duration(description: string, { mayBeZero = false } = {}): TUnsafe<string> {
  const pattern = mayBeZero ? `${DURATION}|^0[smhd]$` : DURATION;
  return text(description, { maxLength: 24 }, matching(pattern, 'must be a duration such as "90m", "12h" or "7d"'));
}

export function objectName(description: string, what: string): TUnsafe<string> {
  return text(description, { maxLength: 63 }, matching(DNS_LABEL, `must be the name of ${what}`));
}

export function quantityText(description: string, examples: string, ...checks: Rule[]): TUnsafe<string> {
  const form = matching(QUANTITY_PATTERN, `must be a quantity such as ${examples}`);
  return text(description, { maxLength: 32 }, form, ...checks);
}

/**
 * An integer or a string. The API server takes such a value to be megabytes long when it prices a rule, so the
 * pattern decides, and a cheap rule puts the usual mistakes into words. Even `type(self) == int` is too dear on 1.30.
 */
export function quantity(description: string, ...checks: Rule[]): TUnsafe<Quantity> {
  const looksRight = "type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))";
  const form = { rule: looksRight, message: 'must be a whole number, or a quantity such as "500m" or "8Gi"' };
  return Type.Unsafe({
    'x-kubernetes-int-or-string': true,
    description,
    pattern: QUANTITY_PATTERN,
    maxLength: 32,
    minimum: 0,
    ...validations([form, ...checks]),
  });
}

/** The prefix is a DNS name, of at most 253 characters. */
export const IS_QUALIFIED = `k.matches('${QUALIFIED_NAME}') && !k.matches('^[^/]{254}')`;

export const KEY_RULE: Rule = {
  rule: `self.all(k, ${IS_QUALIFIED})`,
  message:
    'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"',
};

export const labelValue = text(
  'The value.',
  { maxLength: 63 },
  matching(LABEL_VALUE, 'a label value is letters, digits, "-", "_" and ".". Put other text in annotations'),
);

export function userName(description: string): TUnsafe<string> {
  return text(description, { minLength: 1, maxLength: 253 });
}
