/** What a team should have, from its declaration and the clock alone. It is pure. */
import { amountOf, amountsFor } from '../../api/amounts.js';
import { Label } from '../../api/names.js';
import type { GrantEntry, Removal, TeamSpaceSpec } from '../../api/teamspace.js';
import type { Problem } from '../../api/validate.js';
import { soonest } from '../../apply/reconcile.js';
import { invalid, stalled, type Verdict } from '../../apply/status.js';
import { ifPresent } from '../../kube/read.js';
import { until } from '../../support/clock.js';
import { entry, filterKeys, nonEmpty } from '../../support/json.js';
import { type Access, withoutWithdrawn } from './access.js';
import { claimOf } from './claimed.js';
import { unboundedAmounts } from './claimed-amounts.js';
import {
  budgetOf,
  type Declaration,
  inheritanceObstacle,
  optionMissing,
  parentSettingsOf,
  rootOf,
} from './declaration.js';
import { claimingAccounts, entitledAccess, problemsAt } from './entitlement.js';
import { type Expiry, type ExpiryContext, expiryOf } from './expiry.js';
import { grantsInForce } from './grants.js';
import { localized } from './localize.js';
import { classProtectionOf } from './protection.js';
import {
  excesses,
  hardLimits,
  lastApplied,
  mergeSettings,
  networkProblems,
  resourceProblems,
  type Settings,
  sizeProblems,
  withLimits,
} from './settings.js';
import { tighten } from './tighten.js';

export interface Resolution {
  /** Why the spec is not applied, if it is not. */
  obstacle?: Verdict;
  /** What to apply: the spec, or else what the team had, tightened. Unset if there is nothing, or the team is suspended. */
  settings?: Settings;
  /** What the team had, less the access that it has given up. Unset if nothing was ever applied. */
  kept?: Settings;
  /** Who may have access, whatever else is wrong. Unset if that cannot be told. */
  entitled?: Access;
  /** Those in force, whatever else is wrong. */
  grants: GrantEntry[];
  /** Those that have to be on record before the namespace is written, as only it tells of them. */
  removalsAhead?: Removal[];
  /** The expiry that the worker will act on. */
  expiry?: Expiry;
  /** When the same declaration will next resolve differently. */
  changesInMs?: number;
}

const SUSPENDED: Verdict = {
  state: 'paused',
  reason: 'Suspended',
  message: 'Repair and expiry are stopped. Remove spec.suspend to resume.',
};

const FORBIDDEN_EXPIRY: Problem = {
  path: ['spec', 'expiresAt'],
  message:
    'deletes the TeamSpace, and its class or its parent has given it Forbid: remove it, or set deletionPolicy here',
};

export function resolve(declaration: Declaration, clock: ExpiryContext): Resolution {
  const grants = grantsInForce(declaration.team, declaration.grants, clock);
  const resolution = resolveSpec(declaration, grants, clock);
  const ends = grants.map(({ expiresAt }) => until(expiresAt, clock));
  return ends.length > 0 ? { ...resolution, changesInMs: soonest(resolution.changesInMs, ...ends) } : resolution;
}

function resolveSpec(declaration: Declaration, grants: GrantEntry[], clock: ExpiryContext): Resolution {
  const { team, problems, uninstalling } = declaration;
  const applied = lastApplied(team);
  // Uninstalling removes classes and parents too, and leaves each namespace as it is.
  const entitled = entitledAccess(declaration, uninstalling && ifPresent(uninstalling) !== false);
  const kept = applied && entitled && withoutWithdrawn(applied, entitled, team.status?.withheldMembers);
  if (team.spec?.suspend === true) return { obstacle: SUSPENDED, kept, entitled, grants };

  const { expiresAt } = team.spec ?? {};
  const forbidden = expiresAt && classProtectionOf(declaration)?.deletionPolicy === 'Forbid';
  const wrong = problems.length === 0 && forbidden ? [FORBIDDEN_EXPIRY] : problems;
  // Neither an option that was left out of an upgrade, nor a claim's amounts, stop the clock.
  const expiry =
    wrong.every(({ missingOption }) => missingOption && applied) ||
    (claimOf(team) && problemsAt(wrong, ['spec', 'expiresAt']).length === 0)
      ? expiryOf(declaration, clock)
      : undefined;
  const timed: Resolution = { kept, entitled, grants, expiry, changesInMs: expiry?.due ? undefined : expiry?.dueInMs };
  if (!team.spec || wrong.length > 0)
    return stall(timed, declaration, optionMissing(team, wrong, 'this team') ?? invalid(wrong));
  if (expiresAt !== expiry?.at) {
    const cause = `expiresAt (${expiresAt}) had already passed when the worker saw it, so nothing was deleted.`;
    return stall(
      timed,
      declaration,
      stalled('Expired', `${cause} Set a later time, remove it, or delete the TeamSpace.`),
    );
  }
  const settings = inheritanceObstacle(declaration) ?? mergeChecked(team.spec, declaration);
  return 'state' in settings ? stall(timed, declaration, settings) : { ...timed, settings };
}

/** The team keeps what it had, and gets only what is stricter. */
export function stall(resolution: Resolution, declaration: Declaration, obstacle: Verdict): Resolution {
  return { ...resolution, obstacle, settings: resolution.kept && tightened(resolution.kept, declaration) };
}

function merge(spec: TeamSpaceSpec, declaration: Declaration): Settings {
  const { teamClass, parent } = declaration;
  const merged = mergeSettings(spec, teamClass && ifPresent(teamClass)?.spec, parent && ifPresent(parent)?.team);
  const parentMembers = nonEmpty([...(merged.parentMembers ?? []), ...(claimingAccounts(declaration) ?? [])]);
  const settings = localized({ ...merged, parentMembers }, declaration.team);
  const budget = budgetOf(declaration);
  // Where the budget is 0, no limit means 0.
  const zeros = Object.keys(budget ?? {}).filter(
    (key) => amountOf(budget, key) === 0n && key !== 'requests.cpu' && entry(hardLimits(settings), key) === undefined,
  );
  return zeros.length > 0
    ? withLimits(
        settings,
        amountsFor(zeros, () => '0'),
      )
    : settings;
}

function mergeChecked(spec: TeamSpaceSpec, declaration: Declaration): Settings | Verdict {
  const { team, className, teamClass } = declaration;
  const settings = merge(spec, declaration);
  const classSpec = teamClass && ifPresent(teamClass)?.spec;
  const beyond = excesses(settings, classSpec ?? {});
  if (beyond.length > 0) {
    return stalled(
      'ExceedsClass',
      `This is more than TeamSpaceClass ${className} allows: ${beyond.join('; ')}. Change the team or the class.`,
    );
  }
  const root = claimOf(team) && rootOf(declaration);
  const problems = [
    ...(root ? unboundedAmounts(spec, parentSettingsOf(root) ?? {}, classSpec, lastApplied(team)) : []),
    ...resourceProblems('containerDefaults', settings.containerDefaults),
    ...networkProblems(settings),
    ...sizeProblems(team, settings),
  ];
  if (problems.length > 0) return invalid(problems);
  const unlimited = Object.keys(budgetOf(declaration) ?? {}).filter(
    (key) => entry(hardLimits(settings), key) === undefined,
  );
  const cause = `The budget of TeamSpace ${spec.parent ?? team.metadata.name} covers ${unlimited.join(', ')}, and this team sets no limit there.`;
  return unlimited.length > 0
    ? stalled('ShareMissing', `${cause} Set one, or give one in a class's defaults.`)
    : settings;
}

function tightened(had: Settings, declaration: Declaration): Settings {
  const { team, problems, teamClass, classProblems, parent } = declaration;
  const security = (
    declared: Partial<Settings> | undefined,
    found: readonly Problem[],
    at: string[],
  ): Partial<Settings> =>
    filterKeys(
      declared,
      (key) => ['podSecurity', 'network'].includes(key) && problemsAt(found, [...at, key]).length === 0,
    );
  const ofParent = parent && ifPresent(parent);
  const [inherited, own] = [
    security(ofParent?.team.spec, ofParent?.problems ?? [], ['spec']),
    security(team.spec, problems, ['spec']),
  ];
  // A child may be looser than its parent, and no team looser than its class.
  const declared = [
    security(teamClass && ifPresent(teamClass)?.spec?.defaults, classProblems, ['spec', 'defaults']),
    mergeSettings({ ...own, pods: had.pods }, { defaults: inherited }),
  ];
  const whole =
    team.spec && problems.length === 0 && !inheritanceObstacle(declaration) ? merge(team.spec, declaration) : undefined;
  const settings = tighten(had, declared, whole);
  // An early version would weaken the level that the class demands.
  const { podSecurity, namespaceMetadata: pinned } = (teamClass && ifPresent(teamClass)?.spec?.defaults) ?? {};
  const { labels } = settings.namespaceMetadata ?? {};
  if (!podSecurity || !labels?.[Label.podSecurityVersion] || pinned?.labels?.[Label.podSecurityVersion])
    return settings;
  const rest = nonEmpty(filterKeys(labels, (key) => key !== Label.podSecurityVersion));
  return { ...settings, namespaceMetadata: { ...settings.namespaceMetadata, labels: rest } };
}
