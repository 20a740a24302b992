/** The labels of `teamspace_team_info`. It is pure. */
import type { TeamSpace } from '../api/teamspace.js';
import { entry } from '../support/json.js';
import {
  type Labels,
  labelsFromParent,
  labelsOf,
  lineageOf,
  type NamespaceLabels,
  withNamespaceLabels,
} from './team-labels.js';

/** The name that kube-state-metrics would give it, so that queries over both can match. */
export function metricLabelName(key: string): string {
  const words = key.replace(/([a-z\d])([A-Z])/g, '$1_$2');
  return `label_${words.replace(/\W/g, '_').toLowerCase()}`;
}

export function infoLabelNames(keys: readonly string[]): string[] {
  return ['team', 'namespace', 'parent', 'class', ...keys.map(metricLabelName)];
}

/** One set for each team. What a team lacks is empty, which to Prometheus is the same as absent. */
export function teamInfo(teams: readonly TeamSpace[], keys: readonly string[], namespaces?: NamespaceLabels): Labels[] {
  const byName = new Map(teams.map((team) => [team.metadata.name, team]));
  const named = keys.map((key) => [key, metricLabelName(key)] as const);
  return teams.map((team) => {
    const { parent = '', className = '' } = lineageOf(team, (name) => byName.get(name));
    const [own, parents] = [team, byName.get(parent)].map((one) => one && withNamespaceLabels(one, namespaces));
    const labels = { ...labelsFromParent(parents), ...(own && labelsOf(own)) };
    return {
      team: team.metadata.name,
      namespace: team.status?.namespace ?? '',
      parent,
      class: className,
      ...Object.fromEntries(named.map(([key, name]) => [name, entry(labels, key) ?? ''])),
    };
  });
}
