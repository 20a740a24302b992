/** What the teams have, as far as an installation's options bear on it. */
import type { InstallOptions } from '../../api/installation.js';
import { bindingName, COPIES_NAME, Label } from '../../api/names.js';
import { objectResources } from '../../api/object-kinds.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLASS, type TeamSpaceClass } from '../../api/teamspace-class.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { originOfObject } from '../../controllers/teamspace/objects/marks.js';
import { targetNamespace } from '../../controllers/teamspace/ownership.js';
import { type PolicyRule, ROLE_BINDING, type RoleBinding, SECRET } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { findKind, servedVersions } from '../../kube/discovery.js';
import { groupKind, groupOf, isKind, type Kind } from '../../kube/kinds.js';
import { isDeleting, type Stored } from '../../kube/objects.js';
import { uniqueBy } from '../../support/json.js';

export interface Declarations {
  teams: Stored<TeamSpace>[];
  classes: Stored<TeamSpaceClass>[];
  grants: Stored<TeamSpaceGrant>[];
}

export interface Held {
  kind: Kind;
  /** Without its body, which may be a Secret's. */
  object: Stored;
}

export async function readDeclarations(client: KubeClient): Promise<Declarations> {
  const [teams, classes, grants] = await Promise.all([
    client.listIfServed(TEAMSPACE),
    client.listIfServed(TEAMSPACE_CLASS),
    client.listIfServed(TEAMSPACE_GRANT),
  ]);
  return { teams, classes, grants };
}

export function isCopiesBinding(object: Stored): boolean {
  return isKind(object, ROLE_BINDING) && object.metadata.name === COPIES_NAME;
}

/** Only in the namespaces that are still teams'. What is in one that was let go is its new owner's. */
async function listHeld(
  client: KubeClient,
  kind: Kind,
  teams: readonly TeamSpace[],
  wanted: (object: Stored) => boolean,
): Promise<Held[]> {
  const namespaces = new Map(teams.map((team) => [team.metadata.name, targetNamespace(team)]));
  const { items } = await client.snapshot(kind, { labelSelector: Label.team }, (object) => {
    const { apiVersion, metadata } = object;
    const isTeams = namespaces.get(metadata.labels?.[Label.team] ?? '') === metadata.namespace;
    const held = { kind, object: { apiVersion, kind: kind.kind, metadata } };
    return isTeams && !isDeleting(object) && wanted(object) ? held : undefined;
  });
  return items;
}

/** The copies of Secrets, after the bindings by which the worker would write them again. */
export async function secretCopies(client: KubeClient, teams: readonly TeamSpace[]): Promise<Held[]> {
  return [
    ...(await listHeld(client, ROLE_BINDING, teams, isCopiesBinding)),
    ...(await listHeld(client, SECRET, teams, (object) => originOfObject(object) === 'Copied')),
  ];
}

/** The members' bindings of other roles than these. */
export function bindingsBeyond(
  client: KubeClient,
  teams: readonly TeamSpace[],
  roles: readonly string[],
): Promise<Held[]> {
  return listHeld(client, ROLE_BINDING, teams, (binding) => {
    const { name } = (binding as Stored<RoleBinding>).roleRef;
    return binding.metadata.name === bindingName(name) && !roles.includes(name);
  });
}

/** The declared objects of kinds that these options do not allow. The worker's `rules` tell of those that no inventory lists. */
export async function objectsBeyond(
  client: KubeClient,
  teams: readonly TeamSpace[],
  options: InstallOptions,
  rules: readonly PolicyRule[] = [],
  wanted: (whole: Stored) => boolean = () => true,
): Promise<Held[]> {
  if (teams.length === 0) return [];
  const listed = teams.flatMap(({ status }) => status?.inventory ?? []);
  const written = rules.filter(({ verbs }) => verbs.includes('create') && verbs.includes('delete'));
  const found = await Promise.all([
    ...uniqueBy(listed, groupKind).map((type) => findKind(client, type)),
    ...written.map(async ({ apiGroups: [group = ''] = [], resources: [plural = ''] = [] }) => {
      return (await servedVersions(client, group, plural))[0];
    }),
  ]);
  const isAllowed = (kind: Kind): boolean =>
    objectResources(options).some(({ group, plural }) => group === groupOf(kind) && plural === kind.plural);
  const kinds = uniqueBy(
    found.filter((kind) => kind !== undefined),
    groupKind,
  ).filter((kind) => !isAllowed(kind) && !isKind(kind, SECRET));
  const isDeclared = (object: Stored): boolean =>
    originOfObject(object) !== undefined && !isCopiesBinding(object) && wanted(object);
  return (await Promise.all(kinds.map((kind) => listHeld(client, kind, teams, isDeclared)))).flat();
}
