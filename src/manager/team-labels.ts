/** Which labels, class and parent a team has. `list` and `teamspace_team_info` both go by it. */
import { GROUP } from '../api/names.js';
import type { TeamSpace } from '../api/teamspace.js';
import { entry, filterKeys } from '../util/json.js';

export type Labels = Record<string, string>;

/** The labels of the teams' namespaces, by the namespace's UID. */
export type NamespaceLabels = ReadonlyMap<string, Labels | undefined>;

export interface LabelledTeam<T extends Pick<TeamSpace, 'metadata'> = TeamSpace> {
  team: T;
  namespaceLabels?: Labels;
}

/** Where the namespaces cannot be read, the labels that were declared stand in. */
export function withNamespaceLabels<T extends TeamSpace>(team: T, namespaces?: NamespaceLabels): LabelledTeam<T> {
  const { namespaceUID = '', applied } = team.status ?? {};
  return { team, namespaceLabels: namespaces ? namespaces.get(namespaceUID) : applied?.namespaceMetadata?.labels };
}

/** A label is the TeamSpace's, or else its namespace's. */
export function labelsOf({ team, namespaceLabels }: LabelledTeam<Pick<TeamSpace, 'metadata'>>): Labels {
  return { ...namespaceLabels, ...team.metadata.labels };
}

/** Nobody can label a claimed team through its claim, and its parent pays for it. Our own marks tell of one team only. */
export function labelsFromParent(parent: LabelledTeam | undefined): Labels {
  return filterKeys(parent && labelsOf(parent), (key) => !key.startsWith(`${GROUP}/`));
}

/** A stalled team runs under the class and the parent that it had, whatever its spec now says. */
export function lineageOf(
  { spec, status }: TeamSpace,
  teamNamed: (name: string) => TeamSpace | undefined,
): { parent?: string; className?: string } {
  if (status?.applied) return { parent: status.applied.parent, className: status.applied.className };
  const { parent, className } = spec ?? {};
  return { parent, className: className ?? (parent === undefined ? undefined : teamNamed(parent)?.spec?.className) };
}

/** The name that kube-state-metrics would give it, so that queries over both can match. */
export function metricLabelName(key: string): string {
  const words = key.replace(/([a-z\d])([A-Z])/g, '$1_$2');
  return `label_${words.replace(/\W/g, '_').toLowerCase()}`;
}

export function infoLabelNames(keys: readonly string[]): string[] {
  return ['team', 'namespace', 'parent', 'class', ...keys.map(metricLabelName)];
}

/** The metric's labels, one set for each team. What a team lacks is empty, which to Prometheus is the same as absent. */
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
