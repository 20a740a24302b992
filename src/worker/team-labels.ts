/** Which labels, class and parent a team has. `list` and the metrics both go by it. */
import { GROUP } from '../api/names.js';
import type { TeamSpace } from '../api/teamspace.js';
import { filterKeys } from '../support/json.js';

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
