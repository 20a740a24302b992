/** The Grafana dashboard. Only its tables of use need the recording rules. */
import {
  bars,
  DATASOURCE,
  graph,
  layOut,
  type Look,
  type Panel,
  type Placed,
  stat,
  table,
} from './dashboard-panels.js';

interface Dashboard {
  uid: string;
  title: string;
  tags: string[];
  schemaVersion: number;
  time: { from: string; to: string };
  templating: { list: Variable[] };
  panels: Placed[];
}

interface Variable {
  type: 'datasource' | 'query';
  name: string;
  label: string;
  query: string;
  datasource?: typeof DATASOURCE;
  regex?: string;
  current?: { text: string; value: string };
  refresh?: number;
  sort?: number;
}

/** The values of a query variable are read again when the time range changes, and are sorted by name. */
const FROM_PROMETHEUS = { type: 'query', datasource: DATASOURCE, refresh: 2, sort: 1 } as const;

/** A quota takes two spellings of these. */
const CPU = 'resource=~"cpu|requests.cpu"';
const MEMORY = 'resource=~"memory|requests.memory"';
const PODS = 'resource="pods"';
const TEAM = 'team="$team"';

/** Around a change of leader two workers may report a team, so each query first reduces it to one series. */
const once = (by: string, metric: string, ...matchers: string[]): string =>
  `max by (${by}) (teamspace_${metric}${matchers.length > 0 ? `{${matchers.join(', ')}}` : ''})`;

const quotaShare = (by: string, ...matchers: string[]): string =>
  `${once(by, 'team_quota_used', ...matchers)} / (${once(by, 'team_quota_hard', ...matchers)} > 0)`;

const budgetShare = (by: string, ...matchers: string[]): string =>
  `${once(by, 'budget_allocated', ...matchers)} / (${once(by, 'budget_hard', ...matchers)} > 0)`;

/** None is 0 only while a worker leads. Otherwise it is unknown. */
const count = (expr: string): string => `count(${expr}) or 0 * max(teamspace_leader == 1)`;

const rate = (by: string, metric: string): string => `sum by (${by}) (rate(teamspace_${metric}[$__rate_interval]))`;

const fullest = (share: string): string => `sort_desc(topk(10, ${share}))`;

/** Without the labels that a scrape adds, and with every one that `--metric-labels` does. */
const info = (matcher: string): string =>
  `group without (instance, job, pod, container, endpoint, service) (topk by (team) (1, timestamp(teamspace_team_info{${matcher}})))`;

/** Orange from where TeamQuotaNearlyUsed fires. */
const FILLING: Look = {
  steps: [
    [0.9, 'orange'],
    [1, 'red'],
  ],
};

function useAndQuota(...matchers: string[]): Panel[] {
  const lines = (resource: string): Record<string, string> => ({
    Used: `sum(${once('team', 'team_quota_used', resource, ...matchers)})`,
    Quota: `sum(${once('team', 'team_quota_hard', resource, ...matchers)})`,
    Borrowed: `sum(${once('team', 'team_quota_borrowed', resource, ...matchers)} or 0 * ${once('team', 'team_quota_hard', resource, ...matchers)})`,
  });
  const look = { description: 'What the quota counts. A team without this key in its quota is left out.' };
  return [
    graph('CPU requests, in cores', lines(CPU), look),
    graph('Memory requests', lines(MEMORY), { ...look, unit: 'bytes' }),
    graph('Pods', lines(PODS)),
  ];
}

function fleet(): Panel[][] {
  const grants = once('team, grant', 'grant_expiry_timestamp_seconds');
  const deletions = once('team, namespace', 'namespace_delete_after_timestamp_seconds');
  const use = 'sum by ($by, resource, unit) (sum_over_time(team:teamspace_team_quota_used:labelled[$__range])) / 60';
  const hours = {
    value: 'unit-hours',
    description: 'Requests that the quotas counted, in core-hours and GiB-hours. It needs the recording rules.',
  };
  const none = { noValue: 'None' };
  return [
    [
      stat('Teams', count(once('team', 'team_info'))),
      stat('Not Ready', count(`${once('team', 'team_ready')} == 0`), { steps: [[1, 'orange']] }),
      stat('Budgets', count(once('team', 'budget_hard'))),
      stat('Claims', `sum(${once('namespace, reason', 'claims')}) or 0 * max(teamspace_leader == 1)`),
      stat('Grants in force', count(grants)),
      stat('Waiting deletions', count(deletions), { steps: [[1, 'orange']] }),
    ],
    useAndQuota(),
    [
      table('Use by $by, this month so far', use, { ...hours, timeFrom: 'now/M' }),
      table('Use by $by, in the time range', use, hours),
    ],
    [
      table('Teams that are not Ready', `${once('team, reason', 'team_ready')} == 0`, none),
      table('Claims, by reason', once('namespace, reason', 'claims'), { ...none, value: 'claims' }),
      bars('Fullest budgets', ['team', 'resource'], fullest(budgetShare('team, resource')), {
        ...FILLING,
        ...none,
        description: 'The share of each budget that its namespaces are charged.',
      }),
    ],
    [
      table('Loans', once('team, resource', 'team_quota_borrowed'), { ...none, value: 'borrowed' }),
      graph('Teams asleep', { Asleep: `sum(${once('team', 'team_asleep')})` }),
      table('When teams wake', `sort(${once('team', 'team_wake_timestamp_seconds')} * 1000)`, {
        ...none,
        value: 'wakes',
        unit: 'dateTimeFromNow',
      }),
    ],
    [
      table('When grants end', `sort(${grants} * 1000)`, { ...none, value: 'ends', unit: 'dateTimeFromNow' }),
      table('When namespaces go', `sort(${deletions} * 1000)`, { ...none, value: 'goes', unit: 'dateTimeFromNow' }),
    ],
  ];
}

function fullestTeams(): Panel[][] {
  const others = 'resource!~"pods|(requests.)?(cpu|memory)"';
  return [
    [
      bars('CPU requests', ['team'], fullest(quotaShare('team', CPU)), FILLING),
      bars('Memory requests', ['team'], fullest(quotaShare('team', MEMORY)), FILLING),
      bars('Pods', ['team'], fullest(quotaShare('team', PODS)), FILLING),
      bars('Other quota keys', ['team', 'resource'], fullest(quotaShare('team, resource', others)), FILLING),
    ],
  ];
}

function oneTeam(): Panel[][] {
  const grants = once('grant', 'grant_expiry_timestamp_seconds', TEAM);
  const ready = stat('Ready', once('reason', 'team_ready', TEAM), {
    legend: '{{reason}}',
    steps: [
      [0, 'red'],
      [1, 'green'],
    ],
  });
  return [
    [
      ready,
      table('Namespace, class and labels', info(TEAM)),
      table('Children', info('parent="$team"'), { noValue: 'None' }),
    ],
    useAndQuota(TEAM),
    [
      bars('Quota used', ['resource'], quotaShare('resource', TEAM), FILLING),
      bars('Budget allocated', ['resource'], budgetShare('resource', TEAM), { ...FILLING, noValue: 'No budget' }),
      table('Grants', `sort(${grants} * 1000)`, { noValue: 'None', value: 'ends', unit: 'dateTimeFromNow' }),
    ],
  ];
}

function worker(): Panel[][] {
  const latency = `histogram_quantile(0.99, ${rate('kind, le', 'reconcile_duration_seconds_bucket')})`;
  const watchAge = { '{{instance}}': once('instance', 'watch_age_seconds') };
  return [
    [
      stat('Leaders', 'sum(teamspace_leader)', {
        steps: [
          [0, 'red'],
          [1, 'green'],
          [2, 'orange'],
        ],
      }),
      stat('Workers', 'count(teamspace_ready)'),
      stat('Workers not ready', 'sum(1 - teamspace_ready)', { steps: [[1, 'red']] }),
      stat('Watches refused', 'max(teamspace_watches_refused)', { steps: [[1, 'orange']] }),
    ],
    [
      graph('Reconciles', { '{{kind}} {{result}}': rate('kind, result', 'reconciles_total') }, { unit: 'ops' }),
      graph('Reconcile time, 99th percentile', { '{{kind}}': latency }, { unit: 's' }),
      graph('Queue depth', { '{{kind}}': 'sum by (kind) (teamspace_queue_depth)' }),
      graph('Repairs', { '{{kind}}': rate('kind', 'repairs_total') }, { unit: 'ops' }),
    ],
    [
      graph(
        'API requests',
        { '{{code}}': rate('code', 'api_requests_total') },
        { unit: 'reqps', description: 'By status code. 0 means no answer.' },
      ),
      graph('Oldest watch', watchAge, { unit: 's', description: 'Under 40 s while every watch is healthy.' }),
      graph('Memory', { '{{instance}}': once('instance', 'resident_memory_bytes') }, { unit: 'bytes' }),
    ],
  ];
}

export function dashboard(): Dashboard {
  const variables: Variable[] = [
    { type: 'datasource', name: 'datasource', label: 'Data source', query: 'prometheus' },
    {
      ...FROM_PROMETHEUS,
      name: 'by',
      label: 'Use by',
      query: 'label_names(teamspace_team_info)',
      regex: '/^(label_.+|class|parent|team)$/',
      current: { text: 'label_cost_center', value: 'label_cost_center' },
    },
    { ...FROM_PROMETHEUS, name: 'team', label: 'Team', query: 'label_values(teamspace_team_info, team)' },
  ];
  return {
    uid: 'teamspace',
    title: 'TeamSpace',
    tags: ['teamspace', 'kubernetes'],
    schemaVersion: 36,
    time: { from: 'now-24h', to: 'now' },
    templating: { list: variables },
    panels: layOut({ Fleet: fleet(), 'Fullest teams': fullestTeams(), 'Team $team': oneTeam(), Worker: worker() }),
  };
}
