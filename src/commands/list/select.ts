/** Finds teams by their labels or their namespace's, which no single request can do. */
import { Label } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { NAMESPACE } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { hasStatus } from '../../kube/errors.js';
import { pathOf } from '../../kube/kinds.js';
import type { Stored } from '../../kube/objects.js';
import { Exit, Failure } from '../../support/errors.js';
import { entry } from '../../support/json.js';
import { type LabelledTeam, type Labels, labelsOf, withNamespaceLabels } from '../../worker/team-labels.js';

/** The API server is the judge of a selector's syntax. */
export function refuseBadSelector(error: unknown): never {
  if (!hasStatus(error, 400)) throw error;
  throw new Failure(`the selector is not valid (${error.message}). Write it as tier=gold,env!=test`, Exit.usage);
}

type Teams = LabelledTeam<Stored<TeamSpace>>[];

export async function selectTeams(client: KubeClient, selector = ''): Promise<{ selected: Teams; all: Teams }> {
  const path = `${pathOf(TEAMSPACE, {})}?${String(new URLSearchParams({ labelSelector: selector, limit: '1' }))}`;
  const [teams, namespaces] = await Promise.all([
    client.list(TEAMSPACE),
    client
      .snapshot(NAMESPACE, { labelSelector: Label.team }, ({ metadata }) => [metadata.uid, metadata.labels] as const)
      .then(({ items }) => new Map(items))
      // For a reader who may not list namespaces, the labels that were declared stand in.
      .catch((error: Error) => (hasStatus(error, 403) ? undefined : Promise.reject(error))),
    selector && client.text({ method: 'GET', path }).catch(refuseBadSelector),
  ]);
  const all = teams.map((team) => withNamespaceLabels(team, namespaces));
  return { selected: all.filter((each) => matches(selector, labelsOf(each))), all };
}

/** The selector has to be well-formed. */
export function matches(selector: string, labels: Labels): boolean {
  return (selector.match(/(?:[^,(]|\([^)]*\))+/g) ?? []).every((term) => {
    const [, not, key = '', operator, operand = ''] =
      /^\s*(!?)\s*([^\s!=<>(]*)\s*(!=|==?|<|>|notin|in)?(.*)$/s.exec(term) ?? [];
    const value = entry(labels, key);
    if (!operator) return key === '' || (value === undefined) === Boolean(not);
    if (operator === '<' || operator === '>')
      return /^\d+$/.test(value ?? '') && Math.sign(Number(value) - Number(operand)) === (operator === '<' ? -1 : 1);
    const listed = operand
      .replace(/[\s()]/g, '')
      .split(',')
      .some((each) => each === value);
    return listed !== ['!=', 'notin'].includes(operator);
  });
}
