/** Reads all that says what a team should get: the team, its parent, and their classes. */
import { type Amounts, canonicalAmounts } from '../../api/amounts.js';
import { OPTION_MISSING } from '../../api/installation.js';
import { bindingName } from '../../api/names.js';
import type { ClaimsPolicy } from '../../api/settings.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLASS, type TeamSpaceClass } from '../../api/teamspace-class.js';
import type { TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { formatProblem, type Problem, type Validator, validatorFor } from '../../api/validate.js';
import { invalid, stalled, unreadable, type Verdict } from '../../apply/status.js';
import { View } from '../../apply/view.js';
import type { WatchSpec } from '../../apply/watch.js';
import { ApiError } from '../../kube/errors.js';
import { isDeleting, type KubeObject } from '../../kube/objects.js';
import { ABSENT, ifPresent, known, type Read } from '../../kube/read.js';
import { nonEmpty } from '../../support/json.js';
import { TEAM_CHILDREN, type TeamChildKind } from './children.js';
import type { Lifecycle } from './lifecycle.js';
import { type KindOptions, ObjectKinds } from './objects/kinds.js';
import { type GrantChecker, grantChecker } from './read-grants.js';
import { childWatch, CLASSES, TEAMS } from './watches.js';

/** What depends on how the product was installed. */
export interface TeamSetup {
  validateTeam: Validator;
  validateClass: Validator;
  checkGrant: GrantChecker;
  bindingNames: string[];
  /** The kinds that a team can get, in the order of applying. */
  children: ReadonlyMap<TeamChildKind, WatchSpec>;
  objectKinds: ObjectKinds;
}

export function teamSetup(options: KindOptions): TeamSetup {
  return {
    validateTeam: remembering(validatorFor(TEAMSPACE, options, 'stored')),
    validateClass: remembering(validatorFor(TEAMSPACE_CLASS, options, 'stored')),
    checkGrant: remembering(grantChecker(options)),
    bindingNames: options.roles.map(bindingName),
    children: new Map(TEAM_CHILDREN.map((kind) => [kind, childWatch(kind)])),
    objectKinds: new ObjectKinds(options),
  };
}

/** A parent, a class or a grant is judged once, however many reconciles read it. */
function remembering<T extends KubeObject, R>(judge: (object: T) => R): (object: T) => R {
  const known = new WeakMap<T, R>();
  return (object) => (known.has(object) ? known : known.set(object, judge(object))).get(object) as R;
}

export interface Declaration {
  team: TeamSpace;
  problems: Problem[];
  /** Its own, or else its parent's. */
  className?: string;
  /** Unset if there is no such name. */
  teamClass?: Read<TeamSpaceClass>;
  classProblems: Problem[];
  /** Unset if the team names no parent. The parent's own parent is not read, as it may have none. */
  parent?: Read<Declaration>;
  /** The valid grants that name the team. Only a team's own reconcile reads them. */
  grants?: Read<TeamSpaceGrant[]>;
  /** While the team's class or parent is missing: the ones that it was last applied with, if those are others. */
  former?: Pick<Declaration, 'teamClass' | 'classProblems' | 'parent'>;
  /** What its namespace says of it, after a restore or an undo. */
  restored?: Lifecycle;
  /** Whether its namespace holds a PersistentVolumeClaim. Read only where that would give it a grace. */
  hasVolumes?: Read<boolean>;
  /** Read only for a team that is being deleted. */
  uninstalling?: Read<boolean>;
}

/** The cluster, or the input of a command. */
export type Source = Pick<View, 'get'>;

export async function readDeclaration(team: TeamSpace, source: Source, setup: TeamSetup): Promise<Declaration> {
  const name = nameIn(team.spec?.parent);
  const read = name === undefined ? undefined : await source.get(TEAMS, name);
  const parent = read?.state === 'present' ? known(await withClass(read.value, undefined, source, setup)) : read;
  const declaration = await withClass(team, parent, source, setup);
  const { className, parent: formerName } = team.status?.applied ?? {};
  if (parent?.state !== 'absent' && declaration.teamClass?.state !== 'absent') return declaration;
  const teamClass = await readClass(className, source);
  const former = formerName === undefined ? undefined : await source.get(TEAMS, formerName);
  const formerParent = former?.state === 'present' ? known(declare(former.value, undefined, setup)) : former;
  return { ...declaration, former: declare(team, teamClass, setup, formerParent) };
}

async function readClass(name: string | undefined, source: Source): Promise<Declaration['teamClass']> {
  const read = name === undefined ? undefined : await source.get(CLASSES, name);
  // When the CRDs are removed, the classes may go first, and a team's deletion must not wait for them.
  return read?.state === 'unknown' && read.error instanceof ApiError && read.error.isKindMissing ? ABSENT : read;
}

async function withClass(
  team: TeamSpace,
  parent: Declaration['parent'],
  source: Source,
  setup: TeamSetup,
): Promise<Declaration> {
  const className = nameIn(team.spec?.className) ?? (parent && ifPresent(parent)?.className);
  return declare(team, await readClass(className, source), setup, parent, className);
}

export function declare(
  team: TeamSpace,
  teamClass: Read<TeamSpaceClass> | undefined,
  setup: TeamSetup,
  parent?: Read<Declaration>,
  className = team.spec?.className,
): Declaration {
  const found = teamClass && ifPresent(teamClass);
  const classProblems = found ? setup.validateClass(found) : [];
  return { team, problems: setup.validateTeam(team), className, teamClass, classProblems, parent };
}

/** An object that was stored under a laxer CRD may hold anything. */
function nameIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function unreadDeclaration({ team, className, teamClass, parent }: Declaration): Verdict | undefined {
  if (parent?.state === 'unknown') return unreadable(`the parent, TeamSpace ${team.spec?.parent}`, parent.error);
  return teamClass?.state === 'unknown' ? unreadable(`TeamSpaceClass ${className}`, teamClass.error) : undefined;
}

/** Whether its class or its parent is missing, or cannot be read. */
export function isSourceAway({ teamClass, parent }: Declaration): boolean {
  return [teamClass, parent].some((source) => source && source.state !== 'present');
}

/** Why the team's parent or class cannot be merged in, if so. */
export function inheritanceObstacle(declaration: Declaration): Verdict | undefined {
  const { team, className, teamClass, classProblems, parent } = declaration;
  const cause = unreadDeclaration(declaration) ?? (parent && parentObstacle(team, ifPresent(parent)));
  if (cause) return cause;
  const subject = `TeamSpaceClass ${className}`;
  if (teamClass?.state === 'absent')
    return stalled('ClassNotFound', `${subject} does not exist. Create it, or change className.`);
  return classProblems.length > 0
    ? (optionMissing(team, classProblems, subject) ?? invalid(classProblems, subject))
    : undefined;
}

/** For a team that was applied before, so that an earlier installation must have allowed what this one's defaults refuse. */
export function optionMissing(team: TeamSpace, problems: readonly Problem[], subject: string): Verdict | undefined {
  const options = [...new Set(problems.map(({ missingOption }) => missingOption))];
  if (!team.status?.applied || options.length === 0 || options.includes(undefined)) return undefined;
  const cause = `The installation was made without ${options.join(' and ')}, which ${subject} needs`;
  const next = 'The team keeps what it had. Give the option to "teamspace install", or correct this';
  return stalled(OPTION_MISSING, `${cause}. ${next}: ${problems.map(formatProblem).join('; ')}`);
}

function parentObstacle(team: TeamSpace, parent: Declaration | undefined): Verdict | undefined {
  const { spec } = team;
  const subject = `The parent, TeamSpace ${spec?.parent},`;
  if (!parent || isDeleting(parent.team)) {
    return stalled(
      'ParentNotFound',
      `${subject} ${parent ? 'is being deleted' : 'does not exist'}. Create it, or change spec.parent.`,
    );
  }
  if (parent.team.spec?.parent !== undefined) {
    return stalled(
      'InvalidParent',
      `${subject} has a parent itself, and there is only one level. Name a team that has none.`,
    );
  }
  if (parent.problems.length > 0)
    return (
      optionMissing(team, parent.problems, `TeamSpace ${spec?.parent}`) ??
      stalled('InvalidParent', `${subject} is invalid. ${invalid(parent.problems, 'it').message}`)
    );
  // The parent's class may hold the budget.
  return inheritanceObstacle(parent);
}

/** What counts only on a team with no parent, with its class merged in. Unset while that cannot be told. */
export function parentSettingsOf(declaration: Declaration): { budget?: Amounts; claims?: ClaimsPolicy } | undefined {
  const { team, problems, teamClass } = declaration;
  if (!team.spec || team.spec.parent !== undefined || problems.length > 0 || inheritanceObstacle(declaration))
    return undefined;
  const { budget, claims } = (teamClass && ifPresent(teamClass)?.spec?.defaults) ?? {};
  const own = team.spec.claims;
  const quota = nonEmpty({ ...claims?.defaults?.quota, ...own?.defaults?.quota });
  return {
    budget: nonEmpty({ ...canonicalAmounts(budget), ...canonicalAmounts(team.spec.budget) }),
    claims: own ? { ...claims, ...own, defaults: { ...claims?.defaults, ...own.defaults, quota } } : claims,
  };
}

/** The team whose budget this one shares: its parent, or itself. */
export function rootOf(declaration: Declaration): Declaration | undefined {
  return declaration.parent ? ifPresent(declaration.parent) : declaration;
}

export function budgetOf(declaration: Declaration): Amounts | undefined {
  const root = rootOf(declaration);
  return root && parentSettingsOf(root)?.budget;
}
