/** The labels of `teamspace_team_info`. It is pure. */
import { GROUP } from '../api/names.js';
import type { TeamSpace } from '../api/teamspace.js';
import { entry } from '../support/json.js';
import { type Labels, labelsOf, type NamespaceLabels, withNamespaceLabels } from './team-labels.js';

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
  const labels = (team?: TeamSpace): Labels | undefined => team && labelsOf(withNamespaceLabels(team, namespaces));
  return teams.map((team) => {
    // A stalled team runs under the class and the parent that it had, whatever its spec now says.
    const { parent = '', className = '' } = team.status?.applied ?? team.spec ?? {};
    const [own, parents] = [labels(team), labels(byName.get(parent))];
    // Nobody can label a claimed team through its claim, and its parent pays for it. Our own marks tell of one team only.
    const valueOf = (key: string): string =>
      entry(own, key) ?? (key.startsWith(`${GROUP}/`) ? undefined : entry(parents, key)) ?? '';
    return {
      team: team.metadata.name,
      namespace: team.status?.namespace ?? '',
      parent,
      class: className,
      ...Object.fromEntries(named.map(([key, name]) => [name, valueOf(key)])),
    };
  });
}
