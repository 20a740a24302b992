/** Which labels a team has. `list -l` and the metrics both go by it. */
import type { TeamSpace } from '../api/teamspace.js';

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
