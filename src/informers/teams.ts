/** Reads a team with its parent and its class, its family, and the team of a namespace. */
import type { InstallOptions } from '../api/installation.js';
import { Label } from '../api/names.js';
import { TEAMSPACE_CLASS } from '../api/teamspace-class.js';
import { type TeamSpace, TEAMSPACE } from '../api/teamspace.js';
import { validatorFor } from '../api/validate.js';
import { Reader } from '../apply/reader.js';
import type { Namespace } from '../kube/builtin.js';
import { ApiError } from '../kube/errors.js';
import type { KubeObject, Stored } from '../kube/objects.js';
import { ABSENT, ifPresent, known, orThrow, type Read } from '../kube/read.js';
import { type Sources, type TeamInputs, teamInputs, type Validators } from '../team/model/inputs.js';
import { holdsByUid } from '../team/namespace/ownership.js';
import { byParent, CLASSES, NAMESPACES, TEAMS } from './watches.js';

/** A parent or a class is validated once, however many reconciles read it. */
export function remembering<T extends KubeObject, R>(check: (object: T) => R): (object: T) => R {
  const results = new WeakMap<T, R>();
  return (object) => (results.has(object) ? results : results.set(object, check(object))).get(object) as R;
}

export function teamValidators(options: InstallOptions): Validators {
  return {
    validateTeam: remembering(validatorFor(TEAMSPACE, options, 'stored')),
    validateClass: remembering(validatorFor(TEAMSPACE_CLASS, options, 'stored')),
    options,
  };
}

export function isKindMissing(read: Read<unknown>): boolean {
  return read.state === 'unknown' && read.error instanceof ApiError && read.error.isKindMissing;
}

export async function readTeamInputs(
  team: TeamSpace,
  reader: Pick<Reader, 'get'>,
  validators: Validators,
): Promise<TeamInputs> {
  const readClass = async (name: string | undefined): Promise<Sources['teamClass']> => {
    const read = name === undefined ? undefined : await reader.get(CLASSES, name);
    // When the CRDs are removed, the classes may go first, and a team's deletion must not wait for them.
    return read && isKindMissing(read) ? ABSENT : read;
  };
  const withClass = async (one: TeamSpace, parent?: Sources['parent']): Promise<TeamInputs> => {
    const className = nameIn(one.spec?.className) ?? ifPresent(parent)?.className;
    return teamInputs(one, { className, teamClass: await readClass(className), parent }, validators);
  };

  const name = nameIn(team.spec?.parent);
  const above = name === undefined ? undefined : await reader.get(TEAMS, name);
  const inputs = await withClass(team, above?.state === 'present' ? known(await withClass(above.value)) : above);
  if (inputs.parent?.state !== 'absent' && inputs.teamClass?.state !== 'absent') return inputs;

  const { className, parent: formerName } = team.status?.applied ?? {};
  const teamClass = await readClass(className);
  const former = formerName === undefined ? undefined : await reader.get(TEAMS, formerName);
  const parent = former?.state === 'present' ? known(teamInputs(former.value, {}, validators)) : former;
  return { ...inputs, former: teamInputs(team, { teamClass, parent }, validators) };
}

/** An object that was stored under a laxer CRD may hold anything. */
function nameIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The teams that name this parent, and the namespaces that bear its name. It throws if they cannot be read. */
export async function readFamily(
  parent: string,
  reader: Reader,
): Promise<{ children: Stored<TeamSpace>[]; namespaces: Stored<Namespace>[] }> {
  const children = orThrow(await reader.byIndex(TEAMS, byParent(parent))) ?? [];
  const labelSelector = `${Label.parent}=${parent}`;
  return { children, namespaces: orThrow(await reader.byIndex(NAMESPACES, byParent(parent), { labelSelector })) ?? [] };
}

/** A namespace, with the TeamSpace that owns it. */
export interface TeamNamespace {
  namespace: Namespace;
  team: TeamSpace;
}

export async function readTeamNamespace(name: string, reader: Reader): Promise<Read<TeamNamespace>> {
  const namespace = await reader.get(NAMESPACES, name);
  if (namespace.state !== 'present') return namespace;
  const teamName = namespace.value.metadata.labels?.[Label.team];
  const team = teamName ? await reader.get(TEAMS, teamName) : ABSENT;
  if (team.state !== 'present') return team;
  return holdsByUid(team.value, namespace.value) ? known({ namespace: namespace.value, team: team.value }) : ABSENT;
}
