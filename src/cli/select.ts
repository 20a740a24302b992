/** Finds teams by their labels or their namespace's, which no single request can do. */
import { Label, NAMESPACE_PREFIX } from '../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../api/teamspace.js';
import { NAMESPACE, type Namespace } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { hasStatus, ignoreForbidden } from '../kube/errors.js';
import { pathOf } from '../kube/kinds.js';
import type { Stored } from '../kube/objects.js';
import { type LabelledTeam, type Labels, labelsOf, withNamespaceLabels } from '../manager/team-labels.js';
import { CliError, Exit } from '../util/errors.js';
import { entry } from '../util/json.js';

/** The API server checks a selector's syntax. */
export function refuseBadSelector(error: unknown): never {
  if (!hasStatus(error, 400)) throw error;
  throw new CliError(`the selector is not valid (${error.message}). Write it as tier=gold,env!=test`, Exit.usage);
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
      .catch(ignoreForbidden),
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
    const values = operand.replace(/[\s()]/g, '').split(',');
    return values.some((each) => each === value) !== ['!=', 'notin'].includes(operator);
  });
}

/** `command` is what a member, who may read no TeamSpace, can run with -n instead. */
export async function requireTeam(client: KubeClient, name: string, command?: string): Promise<Stored<TeamSpace>> {
  const team = await client.get(TEAMSPACE, name).catch((error: unknown) => {
    if (!command || !hasStatus(error, 403)) throw error;
    const next = `As a member, name its namespace: teamspace ${command} -n ${NAMESPACE_PREFIX}${name}`;
    throw new CliError(`you may not read TeamSpace ${name}. ${next}`, Exit.unknown);
  });
  if (!team) throw new CliError(`there is no TeamSpace ${name}. "teamspace list" shows them all`);
  return team;
}

/** It throws unless the namespace is a team's. */
export async function requireTeamNamespace(client: KubeClient, name: string): Promise<Stored<Namespace>> {
  const next = 'Name a team\'s namespace with -n. "teamspace mine" lists yours';
  const namespace = await client.get(NAMESPACE, name).catch((error: unknown) => {
    throw hasStatus(error, 403)
      ? new CliError(`you have no access to namespace ${name}. ${next}`, Exit.unknown)
      : error;
  });
  if (namespace?.metadata.labels?.[Label.team]) return namespace;
  const cause = namespace ? "is no team's" : 'does not exist';
  throw new CliError(`namespace ${name} ${cause}. ${next}`);
}

/** Unset while the team has none. */
export async function namespaceOfTeam(
  client: KubeClient,
  { status }: TeamSpace,
): Promise<Stored<Namespace> | undefined> {
  const namespace = status?.namespace ? await client.get(NAMESPACE, status.namespace) : undefined;
  return namespace?.metadata.uid === status?.namespaceUID ? namespace : undefined;
}

/** The one that `-n` names, or else the context's. */
export function chosenNamespace(client: KubeClient, { namespace }: { namespace?: string }): string {
  return namespace ?? client.transport.credentials.defaultNamespace;
}
