/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
/** Whom a team's isolation lets through. */
import { BlockList, isIP } from 'node:net';
import type { Static } from '@sinclair/typebox';
import { cidr } from './cidr.js';
import {
  integer,
  LABEL_VALUE,
  list,
  map,
  namespaceName,
  object,
  oneOf,
  optional,
  QUALIFIED_NAME,
  text,
} from './schema.js';
import type { Path, Problem } from './validate.js';

const labelValue = text("A label's value.", { maxLength: 63, pattern: LABEL_VALUE });

export const labelSelector = (description: string, most = 16) =>
  object(description, {
    matchLabels: optional(map('Labels that all have to be there.', labelValue, most)),
    matchExpressions: optional(
      list(
        'Conditions that all have to hold.',
        object(
          'A condition on one label.',
          {
            key: text("The label's key.", { maxLength: 317, pattern: QUALIFIED_NAME }),
            operator: oneOf('How it is compared.', ['In', 'NotIn', 'Exists', 'DoesNotExist']),
            values: optional(list('For In and NotIn.', labelValue, { maxItems: 4 * most })),
          },
          {
            rule: "self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)",
            message: 'give values for In and NotIn, and none for Exists and DoesNotExist',
          },
        ),
        { maxItems: most },
      ),
    ),
  });

export const peer = object(
  'Namespaces, pods or a range of addresses.',
  {
    namespace: optional(namespaceName('The pods of this namespace.')),
    namespaceSelector: optional(
      labelSelector('The pods of the namespaces with these labels. Empty: of all namespaces.'),
    ),
    podSelector: optional(
      labelSelector("Only the pods with these labels. Alone, it means those of the team's namespace."),
    ),
    cidr: optional(cidr('A range of addresses, such as "192.0.2.0/24".')),
    except: optional(list('Parts of cidr that are left out.', cidr('A range within it.'), { maxItems: 64 })),
    ports: optional(
      list('Only these ports. Unset: all of them.', integer('A port.', { minimum: 1, maximum: 65535 }), {
        minItems: 1,
        maxItems: 64,
      }),
    ),
    protocol: optional(
      oneOf('Only this protocol. Unset: TCP where there are ports, else all.', ['TCP', 'UDP', 'SCTP']),
    ),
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
export function peerProblems({ cidr: range, except = [], namespaceSelector, podSelector }: Peer, at: Path): Problem[] {
  const keys = Object.entries({ namespaceSelector, podSelector }).flatMap(([field, selector]) =>
    Object.keys(selector?.matchLabels ?? {})
      .filter((key) => !new RegExp(QUALIFIED_NAME).test(key))
      .map((key) => ({
        path: [...at, field, 'matchLabels', key],
        message: 'is no label key, such as "example.com/tier"',
      })),
  );
  const outside = except.flatMap((part, index) =>
    isWithin(part, range ?? '')
      ? []
      : [{ path: [...at, 'except', index], message: `must be a smaller range within ${range}` }],
  );
  return [...keys, ...outside];
}

function isWithin(part: string, whole: string): boolean {
  const [[inner = '', innerBits], [outer = '', outerBits]] = [part.split('/'), whole.split('/')];
  if (isIP(inner) === 0 || isIP(inner) !== isIP(outer)) return false;
  const [range, family] = [new BlockList(), isIP(outer) === 4 ? ('ipv4' as const) : ('ipv6' as const)];
  range.addSubnet(outer, Number(outerBits), family);
  return Number(innerBits) > Number(outerBits) && range.check(inner, family);
}
