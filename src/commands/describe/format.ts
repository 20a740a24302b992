/** A team's description as text, laid out as `kubectl describe` does. */
import { amountOf, describeResources, formatAmount } from '../../api/resource-list.js';
import type { Rules } from '../../api/rules.js';
import { COLUMN_KEYS, ratio, readable } from '../../cli/amounts.js';
import { table } from '../../cli/output.js';
import type { TeamDescription } from '../../inspect/describe.js';
import { keyOf } from '../../kube/objects.js';
import { describeGift } from '../../team/grants/overlay.js';
import { withWallTime } from '../../team/sleep/schedule.js';
import { printable } from '../../util/text.js';

type Row = (string | undefined)[];

const NODE_ACCESS = {
  Deny: 'refused. podSecurity: privileged allows it',
  Warn: 'admitted with a warning, as pods here had it already. Set podSecurity',
  Unmarked: 'admitted, as the worker has not marked this namespace',
  NoPolicy: 'admitted, as the admission policy is not installed',
};

export function descriptionText(team: TeamDescription): string {
  const { hard, used, budget, claims, network, containerDefaults, deletionPolicy, sleep, burst, borrowed } = team;
  const lifetime = claims?.maxTTL ? `for at most ${claims.maxTTL} each` : 'for any time';
  const facts: Row[] = [
    ['Team:', team.name],
    ['Namespace:', team.namespace ?? 'none yet'],
    ['Parent:', team.parent],
    ['Claim:', team.claim],
    ['Class:', team.className],
    ['Status:', team.reason && [team.reason, team.message].filter(Boolean).join(': ')],
    ['Deletion policy:', team.deletionGrace ? `${deletionPolicy}, after ${team.deletionGrace}` : deletionPolicy],
    ['Deleted:', team.deleteAfter && `the namespace is kept until ${team.deleteAfter}`],
    ['Expires:', team.expiresAt],
    ['Awake hours:', sleep && (sleep.awake?.length ? `${sleep.awake.join('; ')} (${sleep.timeZone})` : 'none')],
    ['Sleep:', sleepText(team)],
    ['Loan:', team.waitsForLoan && 'pods wait for more than the budget has free'],
    ['Pod Security:', team.namespace && (team.podSecurity ?? 'not set')],
    ['Node access:', team.nodeAccess && NODE_ACCESS[team.nodeAccess]],
    ['Default requests:', describeResources(containerDefaults?.requests)],
    ['Default limits:', describeResources(containerDefaults?.limits)],
    ['Isolation:', network && network.isolation + (network.locked ? ', locked' : '')],
    ['Incoming from:', network?.allowFrom.join('; ')],
    ['Outgoing to:', network?.allowTo.join('; ')],
    ['May claim:', claims && `${claims.max} namespaces, ${lifetime}`],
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
      ['RESOURCE', 'USED', 'HARD', ...(burst ? ['BORROWED', 'BURST'] : [])],
      Object.entries(hard ?? {}).map(([key, most]) =>
        amounts(key, used?.[key] ?? '?', most, ...(burst ? [borrowed?.[key], burst[key]] : [])),
      ),
    ),
    section(
      `Budget${team.parent ? ` of ${team.parent}` : ''}`,
      ['RESOURCE', 'USED', 'ALLOCATED', ...(budget?.lent ? ['OF THAT LENT'] : []), 'FREE', 'HARD'],
      Object.entries(budget?.hard ?? {}).map(([key, most]) =>
        amounts(
          key,
          budget?.used?.[key],
          budget?.allocated?.[key],
          ...(budget?.lent ? [budget.lent[key]] : []),
          free(key),
          most,
        ),
      ),
    ),
    section(
      team.rules?.mode === 'Warn' ? 'Rules, which only warn' : 'Rules, which are enforced',
      ['RULE', 'VALUE'],
      ruleRows(team.rules),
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
      team.claimed?.map((claim) => [claim.name, claim.namespace, claim.reason, claim.expiresAt, claim.message]),
    ),
    section(
      'Grants',
      ['NAME', 'GIVES', 'UNTIL', 'REASON'],
      team.grants?.map((grant) => [grant.name, describeGift(grant) || 'access', grant.expiresAt, grant.reason]),
    ),
    section(
      'Requests',
      ['NAME', 'REQUESTER', 'ASKS FOR', 'STATUS', 'UNTIL'],
      team.requests?.map(({ name, requester, asks, reason, expiresAt }) => [name, requester, asks, reason, expiresAt]),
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

function ruleRows({ mode, imageVersion, nodeSelector = {}, ...lists }: Rules = {}): Row[] {
  const entries = (list: string[]): string => list.map((entry) => entry || '""').join(', ') || '(none)';
  return [
    ...Object.entries(lists).map(([rule, list]) => [rule, entries(list)]),
    ...(imageVersion ? [['imageVersion', imageVersion]] : []),
    ...Object.entries(nodeSelector).map(([key, values]) => ['nodeSelector', `${key}: ${entries(values)}`]),
  ];
}

function sleepText({ sleep, sleepBlocked }: TeamDescription): string | undefined {
  if (!sleep || sleepBlocked) return sleepBlocked;
  const until = sleep.until ? ` until ${withWallTime(sleep.until, sleep)}` : '';
  return sleep.asleep ? `asleep${until}. "teamspace wake" wakes it` : `awake${until}`;
}

function section(title: string, header: string[], rows: Row[] = []): string {
  const body = table([header, ...rows.map((row) => row.map((cell) => cell ?? '-'))]);
  return rows.length > 0 ? `${title}:\n${body.replace(/^/gm, '  ')}` : '';
}
