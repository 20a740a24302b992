/** All that says what a team should get: the team, its parent, and their classes, each with what is wrong in it. */
import { type InstallOptions, OPTION_MISSING } from '../../api/installation.js';
import { canonicalResources, type ResourceList } from '../../api/resource-list.js';
import type { ClaimsPolicy, Member } from '../../api/spec-fields.js';
import type { TeamSpaceClass, TeamSpaceClassSpec } from '../../api/teamspace-class.js';
import type { TeamSpace, TeamSpaceSpec } from '../../api/teamspace.js';
import { type FieldError, formatFieldError, type Validator } from '../../api/validate.js';
import { invalid, type Readiness, stalled, unreadable } from '../../apply/status.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { filterKeys, nonEmpty } from '../../util/json.js';
import { type ClaimMark, claimOf } from './claim.js';
import { localMembers } from './localize.js';

export interface TeamInputs extends Sources {
  team: TeamSpace;
  options: InstallOptions;
  fieldErrors: FieldError[];
  /** What is well-formed of its spec. */
  own?: Layer;
  /** Its own, or else its parent's. */
  className?: string;
  classSpec?: TeamSpaceClassSpec;
  /** Set if the team was made for a claim. */
  claim?: ClaimMark;
  /** The parent's ServiceAccounts that such a team gets. Unset if that cannot be told. */
  claimMembers?: Member[];
  /** Whether its class or its parent is missing, or cannot be read. */
  sourceAway?: boolean;
  /** Set if one of them cannot be read. */
  unreadSource?: Readiness;
  /** Why its class or its parent cannot be merged in, if so. */
  notInherited?: Readiness;
  /** Its parent's, or its own if it has none. Unset while that cannot be told. */
  family?: Family;
  /** While its class or its parent is missing: the ones that it was last applied with, if those are others. */
  former?: Sources;
}

/** `members` and `objects` are unset only where the list cannot be told, and lack the items that are malformed. */
export type Layer = Partial<TeamSpaceSpec> & { malformedRules?: boolean };

export interface Sources {
  /** Unset if there is no such name. */
  teamClass?: Read<TeamSpaceClass>;
  /** What is well-formed of that class's defaults. */
  classDefaults?: Layer;
  /** Unset if the team names no parent. The parent's own parent is not read, as it may have none. */
  parent?: Read<TeamInputs>;
}

/** What counts only on a team with no parent, with its class merged in. */
export interface Family {
  budget?: ResourceList;
  claims?: ClaimsPolicy;
}

export interface Validators {
  validateTeam: Validator;
  validateClass: Validator;
  options: InstallOptions;
}

export function teamInputs(
  team: TeamSpace,
  { teamClass, parent, className }: Pick<TeamInputs, 'teamClass' | 'parent' | 'className'>,
  { validateTeam, validateClass, options }: Validators,
): TeamInputs {
  const [found, above, claim] = [ifPresent(teamClass), ifPresent(parent), claimOf(team)];
  const [fieldErrors, classErrors] = [validateTeam(team), found ? validateClass(found) : []];
  const inputs: TeamInputs = {
    team,
    options,
    fieldErrors,
    own: team.spec && wellFormed(team.spec, fieldErrors, ['spec']),
    claim,
    claimMembers: claim && above ? claimingServiceAccounts(above) : [],
    className,
    teamClass,
    classSpec: found?.spec,
    classDefaults: found?.spec && wellFormed(found.spec.defaults, classErrors, ['spec', 'defaults']),
    parent,
    sourceAway: [teamClass, parent].some((source) => source && source.state !== 'present'),
  };
  if (parent?.state === 'unknown')
    inputs.unreadSource = unreadable(`the parent, TeamSpace ${team.spec?.parent}`, parent.error);
  else if (teamClass?.state === 'unknown')
    inputs.unreadSource = unreadable(`TeamSpaceClass ${className}`, teamClass.error);
  inputs.notInherited =
    inputs.unreadSource ?? (parent && parentNotReady(team, above)) ?? classNotReady(inputs, classErrors);
  inputs.family = parent ? above?.family : ownFamily(inputs);
  return inputs;
}

function wellFormed(layer: Layer | undefined, errors: readonly FieldError[], at: readonly string[]): Layer {
  // Those of the field, of what it holds, and of what holds it.
  const errorsOf = (field: string): FieldError[] =>
    errors.filter(
      ({ path }) => path.length > 0 && [...at, field].every((step, i) => i >= path.length || path[i] === step),
    );
  const items = <T>(list: T[] | undefined, field: string): T[] | undefined => {
    const paths = errorsOf(field).flatMap(({ path, missingOption }) => (missingOption ? [] : [path]));
    if (!Array.isArray(list)) return paths.some(({ length }) => length <= at.length + 1) ? undefined : [];
    return list.filter((_, index) => !paths.some((path) => path[at.length + 1] === index));
  };
  const fields = errors.length > 0 ? filterKeys<unknown>(layer, (field) => errorsOf(field).length === 0) : layer;
  return {
    ...fields,
    malformedRules: errorsOf('rules').length > 0 || undefined,
    members: items(layer?.members, 'members'),
    objects: items(layer?.objects, 'objects'),
  };
}

/**
 * An inherited ServiceAccount with no namespace is the child's own. The one that made a claim is the parent's, and has
 * to be able to deploy there too.
 */
function claimingServiceAccounts({ team, own, teamClass, classDefaults }: TeamInputs): Member[] | undefined {
  const ofClass = teamClass && teamClass.state !== 'absent' ? classDefaults?.members : [];
  const editors = [...(own?.members ?? []), ...(ofClass ?? [])].filter(
    ({ kind, namespace, role }) => kind === 'ServiceAccount' && !namespace && role !== 'view',
  );
  return ofClass && localMembers(editors, team);
}

function parentNotReady(team: TeamSpace, parent: TeamInputs | undefined): Readiness | undefined {
  const name = `TeamSpace ${team.spec?.parent}`;
  const because = (reason: string, cause: string): Readiness => stalled(reason, `The parent, ${name}, ${cause}`);
  const gone = parent ? 'is being deleted' : 'does not exist';
  if (!parent || isDeleting(parent.team))
    return because('ParentNotFound', `${gone}. Create it, or change spec.parent.`);
  if (parent.team.spec?.parent !== undefined)
    return because('InvalidParent', 'has a parent itself, and there is only one level. Name a team that has none.');
  // The parent's class may hold the budget.
  if (parent.fieldErrors.length === 0) return parent.notInherited;
  const cause = `is invalid. ${invalid(parent.fieldErrors, 'it').message}`;
  return optionMissing(team, parent.fieldErrors, name) ?? because('InvalidParent', cause);
}

function classNotReady({ team, className, teamClass }: TeamInputs, classErrors: FieldError[]): Readiness | undefined {
  const name = `TeamSpaceClass ${className}`;
  if (teamClass?.state === 'absent')
    return stalled('ClassNotFound', `${name} does not exist. Create it, or change className.`);
  return classErrors.length > 0 ? (optionMissing(team, classErrors, name) ?? invalid(classErrors, name)) : undefined;
}

function ownFamily({ team: { spec }, fieldErrors, classSpec, notInherited }: TeamInputs): Family | undefined {
  if (!spec || spec.parent !== undefined || fieldErrors.length > 0 || notInherited) return undefined;
  const [{ budget, claims } = {}, own] = [classSpec?.defaults, spec.claims];
  const quota = nonEmpty({ ...claims?.defaults?.quota, ...own?.defaults?.quota });
  return {
    budget: nonEmpty({ ...canonicalResources(budget), ...canonicalResources(spec.budget) }),
    claims: own ? { ...claims, ...own, defaults: { ...claims?.defaults, ...own.defaults, quota } } : claims,
  };
}

/** For a team that was applied before, so that an earlier installation must have allowed what this one's defaults refuse. */
export function optionMissing(team: TeamSpace, errors: FieldError[], subject: string): Readiness | undefined {
  const options = [...new Set(errors.map(({ missingOption }) => missingOption))];
  if (!team.status?.applied || options.length === 0 || options.includes(undefined)) return undefined;
  const cause = `The installation was made without ${options.join(' and ')}, which ${subject} needs`;
  const next = 'The team keeps what it had. Give the option to "teamspace install", or correct this';
  return stalled(OPTION_MISSING, `${cause}. ${next}: ${errors.map(formatFieldError).join('; ')}`);
}
