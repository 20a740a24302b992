/** The requests that wait, the oldest first. */
import { canonicalResources, type ResourceList } from '../../api/resource-list.js';
import { TEAMSPACE_REQUEST, type TeamSpaceRequestSpec } from '../../api/teamspace-request.js';
import { TeamSpace, TEAMSPACE } from '../../api/teamspace.js';
import { compact } from '../../apply/watch.js';
import { ratio } from '../../cli/amounts.js';
import { age, csv, table } from '../../cli/output.js';
import { type KubeClient, serverTime } from '../../kube/client.js';
import { isDeleting, keyOf, nameOf } from '../../kube/objects.js';
import { describeGift } from '../../team/grants/overlay.js';
import { isOpen, timesOutAt } from '../../team/grants/request.js';

export interface WaitingRequest extends Partial<TeamSpaceRequestSpec> {
  namespace: string;
  name: string;
  uid: string;
  team: string;
  createdAt: string;
  timesOutAt: string;
  hard: ResourceList;
  used: ResourceList;
}

export async function teamsByNamespace(client: KubeClient): Promise<Map<string | undefined, TeamSpace>> {
  const teams = (await client.list(TEAMSPACE)).filter((team) => !isDeleting(team));
  return new Map(teams.map((team) => [team.status?.namespace, team]));
}

export async function waitingRequests(client: KubeClient): Promise<WaitingRequest[]> {
  const [requests, teams] = await Promise.all([
    client.list(TEAMSPACE_REQUEST, {}, (request) => (isOpen(request) ? compact(request, ['spec'], 'none') : undefined)),
    teamsByNamespace(client),
  ]);
  const rows = requests.flatMap((request): WaitingRequest[] => {
    const { name, namespace = '', uid, creationTimestamp: createdAt = '' } = request.metadata;
    const [team, until] = [teams.get(namespace), timesOutAt(request)];
    if (!team || Date.parse(until) <= serverTime(client)) return [];
    const { hard = {}, used = {} } = team.status ?? {};
    return [{ namespace, name, uid, team: nameOf(team), ...request.spec, createdAt, timesOutAt: until, hard, used }];
  });
  return rows.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

const asks = ({ quota = {}, role }: WaitingRequest): string =>
  [describeGift({ quota: canonicalResources(quota) }), role && `role ${role}`].filter(Boolean).join(', ');

const use = ({ quota, used, hard }: WaitingRequest): string =>
  Object.keys(canonicalResources(quota ?? { pods: 0 }))
    .map((key) => `${key} ${ratio(key, used, hard) ?? 'has no limit'}`)
    .join(', ');

const cells = (row: WaitingRequest): string[] => [
  keyOf(row),
  row.team,
  row.requester ?? '',
  asks(row),
  row.for ?? '',
  use(row),
];

export function requestsTable(rows: readonly WaitingRequest[]): string {
  return table([
    ['REQUEST', 'TEAM', 'REQUESTER', 'ASKS FOR', 'FOR', 'USE', 'AGE', 'REASON'],
    ...rows.map((row) => [...cells(row), age(Date.now() - Date.parse(row.createdAt)), row.reason ?? '']),
  ]);
}

export function requestsCsv(rows: readonly WaitingRequest[]): string {
  return csv([
    ['request', 'team', 'requester', 'asks_for', 'for', 'use', 'created', 'reason', 'uid'],
    ...rows.map((row) => [...cells(row), row.createdAt, row.reason ?? '', row.uid]),
  ]);
}
