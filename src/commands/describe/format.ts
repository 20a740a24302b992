/** A team's description as text, laid out as `kubectl describe` does. */
import { amountOf, type Amounts, formatAmount } from '../../api/amounts.js';
import { printable, table } from '../../cli/output.js';
import { describeGift } from '../../controllers/teamspace/conclude-grants.js';
import { keyOf } from '../../kube/objects.js';
import { COLUMN_KEYS } from '../list/list.js';
import { ratio, readable } from '../list/readable.js';
import type { TeamDescription } from './describe.js';

type Row = (string | undefined)[];

const NODE_ACCESS = {
  Deny: 'refused. podSecurity: privileged allows it',
  Warn: 'admitted with a warning, as pods here had it already. Set podSecurity',
  Unmarked: 'admitted, as the worker has not marked this namespace',
  NoPolicy: 'admitted, as the admission policy is not installed',
};

export function descriptionText(team: TeamDescription): string {
  const { hard, used, budget, claims, network, containerDefaults } = team;
  const facts: Row[] = [
    ['Team:', team.name],
    ['Namespace:', team.namespace ?? 'none yet'],
    ['Parent:', team.parent],
    ['Claim:', team.claim],
    ['Class:', team.className],
    ['Status:', team.reason && [team.reason, team.message].filter(Boolean).join(': ')],
    [
      'Deletion policy:',
      team.deletionGrace ? `${team.deletionPolicy}, after ${team.deletionGrace}` : team.deletionPolicy,
    ],
    ['Deleted:', team.deleteAfter && `the namespace is kept until ${team.deleteAfter}`],
    ['Expires:', team.expiresAt],
    ['Pod Security:', team.namespace && (team.podSecurity ?? 'not set')],
    ['Node access:', team.nodeAccess && NODE_ACCESS[team.nodeAccess]],
    ['Default requests:', pairs(containerDefaults?.requests)],
    ['Default limits:', pairs(containerDefaults?.limits)],
    ['Isolation:', network && network.isolation + (network.locked ? ', locked' : '')],
    ['Incoming from:', network?.allowFrom.join('; ')],
    ['Outgoing to:', network?.allowTo.join('; ')],
    [
      'May claim:',
      claims && `${claims.max} namespaces, ${claims.maxTTL ? `for at most ${claims.maxTTL} each` : 'for any time'}`,
    ],
  ];
  const free = (key: string): string => {
    const left = amountOf(budget?.hard, key) - amountOf(budget?.allocated, key);
    return formatAmount(key, left > 0n ? left : 0n);
  };
  const amounts = (key: string, ...cells: Row): Row => [key, ...cells.map((amount) => readable(key, amount))];
  const explained = team.children?.some(({ message }) => message) ?? false;
  return [
    table(facts.filter((row): row is string[] => Boolean(row[1]))),
    section(
      'Quota',
      ['RESOURCE', 'USED', 'HARD'],
      Object.entries(hard ?? {}).map(([key, most]) => amounts(key, used?.[key] ?? '?', most)),
    ),
    section(
      `Budget${team.parent ? ` of ${team.parent}` : ''}`,
      ['RESOURCE', 'USED', 'ALLOCATED', 'FREE', 'HARD'],
      Object.entries(budget?.hard ?? {}).map(([key, most]) =>
        amounts(key, budget?.used?.[key], budget?.allocated?.[key], free(key), most),
      ),
    ),
    section(
      'Namespaces',
      ['TEAM', 'NAMESPACE', 'STATUS', 'PODS', 'CPU', 'MEMORY', ...(explained ? ['MESSAGE'] : [])],
      [
        ...(team.children ?? []).map((child) => [
          child.name,
          child.namespace,
          child.reason,
          ...Object.values(COLUMN_KEYS).map((key) => ratio(key, child.used, child.hard)),
          ...(explained ? [child.message] : []),
        ]),
        ...(team.more ? [[`and ${team.more} more`]] : []),
      ],
    ),
    section(
      'Claims',
      ['NAME', 'NAMESPACE', 'STATUS', 'EXPIRES', 'MESSAGE'],
      team.claimed?.map(({ name, namespace, reason, expiresAt, message }) => [
        name,
        namespace,
        reason,
        expiresAt,
        message,
      ]),
    ),
    section(
      'Grants',
      ['NAME', 'GIVES', 'UNTIL', 'REASON'],
      team.grants?.map((grant) => [grant.name, describeGift(grant) || 'access', grant.expiresAt, grant.reason]),
    ),
    section(
      'Members',
      ['ROLE', 'KIND', 'NAME'],
      team.members?.map((member) => [member.role, member.kind, keyOf(member)]),
    ),
    printable([...team.notes, ...team.unread.map((what) => `Could not read ${what}`)].join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function pairs(amounts: Amounts | undefined): string {
  return Object.entries(amounts ?? {})
    .map((pair) => pair.join(' '))
    .join(', ');
}

function section(title: string, header: string[], rows: Row[] = []): string {
  const body = table([header, ...rows.map((row) => row.map((cell) => cell ?? '-'))]);
  return rows.length > 0 ? `${title}:\n${body.replace(/^/gm, '  ')}` : '';
}
