/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
/** Whom a team's isolation lets through: namespaces, pods and ranges of addresses. */
import { isIP, isIPv4 } from 'node:net';
import type { Static, TUnsafe } from '@sinclair/typebox';
import { inSubnet } from '../util/subnet.js';
import { integer, list, map, object, oneOf, required, text } from './fields.js';
import { namespaceName } from './formats.js';
import { ADMISSION_ONLY, LABEL_VALUE, QUALIFIED_NAME, type Rule, SPELLING } from './schema.js';
import type { FieldError, Path } from './validate.js';

const OCTET = '(0|[1-9][0-9]{0,2})';
const LENGTH = '/(0|[1-9][0-9]{0,2})$';
const IPV4 = `^${OCTET}([.]${OCTET}){3}/([12]?[0-9]|3[0-2])$`;
const IPV6 = `^[0-9a-fA-F]*:[0-9a-fA-F:]*${LENGTH}`;

const number = (index: number): string => `int(self.findAll('[0-9]+')[${index}])`;
const SIZES = Array.from({ length: 33 }, (_, bits) => 2 ** (32 - bits));
const IS_IPV4_NETWORK = `(((${number(0)} * 256 + ${number(1)}) * 256 + ${number(2)}) * 256 + ${number(3)}) % ${JSON.stringify(SIZES)}[${number(4)}] == 0`;

/** The bits up to the last one that is set, found from the last group that is written. */
const SET_BITS = [
  "(self.contains('::/') ? 16 * size(self.findAll('[0-9a-fA-F]+:')) + 12 : 132)",
  "4 * size(self.findAll('0*(::)?/')[0])",
  ...['[2468aceACE]', '[48cC]', '8'].map((digit) => `(self.matches('${digit}0*(::)?/') ? 1 : 0)`),
].join(' - ');
const IS_IPV6_NETWORK = `self.matches('^::/|(^|:)0+(::)?/') || ${SET_BITS} <= int(self.findAll('[0-9]+$')[0])`;

/** Refuses a range that could be read in two ways, as newer Kubernetes does. 1.30 has no CEL functions for addresses. */
const NETWORK_RULE: Rule = {
  rule: `self.matches('${IPV4}') ? ${IS_IPV4_NETWORK} : self.matches('${IPV6}') && !self.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (${IS_IPV6_NETWORK})`,
  message:
    'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address',
  [ADMISSION_ONLY]: true,
  [SPELLING]: networkOf,
};

export function cidr(description: string): TUnsafe<string> {
  return text(description, { format: 'cidr', maxLength: 49 }, NETWORK_RULE);
}

function networkOf(range: string): string | undefined {
  const [address = '', length] = range.replace(/(?<=^|[./])0+(?=\d)/g, '').split('/');
  if (!isIPv4(address)) return undefined;
  const kept = (index: number): number => Math.min(8, Math.max(0, Number(length) - 8 * index));
  const octets = address.split('.').map((octet, index) => Number(octet) & (0xff00 >> kept(index)));
  return `${octets.join('.')}/${length}`;
}

const labelValue = text("A label's value.", { maxLength: 63, pattern: LABEL_VALUE });

export const labelSelector = (description: string, most = 16) =>
  object(description, {
    matchLabels: map('Labels that all have to be there.', labelValue, most),
    matchExpressions: list(
      'Conditions that all have to hold.',
      object(
        'A condition on one label.',
        {
          key: required(text("The label's key.", { maxLength: 317, pattern: QUALIFIED_NAME })),
          operator: required(oneOf('How it is compared.', ['In', 'NotIn', 'Exists', 'DoesNotExist'])),
          values: list('For In and NotIn.', labelValue, { maxItems: 4 * most }),
        },
        {
          rule: "self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)",
          message: 'give values for In and NotIn, and none for Exists and DoesNotExist',
        },
      ),
      { maxItems: most },
    ),
  });

export const peer = object(
  'Namespaces, pods or a range of addresses.',
  {
    namespace: namespaceName('The pods of this namespace.'),
    namespaceSelector: labelSelector('The pods of the namespaces with these labels. Empty: of all namespaces.'),
    podSelector: labelSelector("Only the pods with these labels. Alone, it means those of the team's namespace."),
    cidr: cidr('A range of addresses, such as "192.0.2.0/24".'),
    except: list('Parts of cidr that are left out.', cidr('A range within it.'), { maxItems: 64 }),
    ports: list('Only these ports. Unset: all of them.', integer('A port.', { minimum: 1, maximum: 65535 }), {
      minItems: 1,
      maxItems: 64,
    }),
    protocol: oneOf('Only this protocol. Unset: TCP where there are ports, else all.', ['TCP', 'UDP', 'SCTP']),
  },
  {
    rule: '(has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)',
    message: 'give either namespace or cidr, or a selector in place of namespace',
  },
  {
    rule: '!has(self.__namespace__) || !has(self.namespaceSelector)',
    message: 'give either namespace or namespaceSelector',
  },
  { rule: '!has(self.except) || has(self.cidr)', message: 'except goes with cidr' },
);

export type Peer = Static<typeof peer>;

/** What a CRD cannot check: Kubernetes 1.30 has no rule for addresses, and prices one on these keys too high. */
export function peerErrors({ cidr: range, except = [], namespaceSelector, podSelector }: Peer, at: Path): FieldError[] {
  const errors: FieldError[] = [];
  const refuse = (message: string, ...path: Path): unknown => errors.push({ path: [...at, ...path], message });
  for (const [field, selector] of Object.entries({ namespaceSelector, podSelector }))
    for (const key of Object.keys(selector?.matchLabels ?? {}).filter((key) => !new RegExp(QUALIFIED_NAME).test(key)))
      refuse('is no label key, such as "example.com/tier"', field, 'matchLabels', key);
  for (const [index, part] of except.entries())
    if (!isWithin(part, range ?? '')) refuse(`must be a smaller range within ${range}`, 'except', index);
  return errors;
}

function isWithin(part: string, whole: string): boolean {
  const [inner = '', innerBits] = part.split('/');
  const [outer = '', outerBits] = whole.split('/');
  const isSmaller = isIP(inner) === isIP(outer) && Number(innerBits) > Number(outerBits);
  return isSmaller && inSubnet(inner, outer, Number(outerBits));
}
