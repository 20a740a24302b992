/** What a team's inputs and the clock say, whatever is in its namespace. */
import { amountOf } from '../api/resource-list.js';
import { hasRules } from '../api/rules.js';
import type { TeamSpaceSpec } from '../api/teamspace.js';
import type { FieldError } from '../api/validate.js';
import { invalid, type Readiness, stalled } from '../apply/status.js';
import { ifPresent, type Read } from '../kube/read.js';
import { entry, nonEmpty } from '../util/json.js';
import { allowedAccessOf, withoutWithdrawn } from './access/allowed.js';
import { burstNotReady } from './budget/loan.js';
import { mergeSpec } from './model/inherit.js';
import { optionMissing, type TeamInputs } from './model/inputs.js';
import { localized } from './model/localize.js';
import type { Access } from './model/members.js';
import { type EffectiveSpec, hardLimits, sizeErrors, withLimits } from './model/spec.js';
import { type Expiry, type ExpiryContext, expiryOf } from './namespace/expiry.js';
import type { ObservedNamespace } from './namespace/ownership.js';
import { type Protection, type ProtectionInputs, protectionOf } from './namespace/protection.js';
import { networkErrors } from './network/policy.js';
import { excesses, unboundedErrors } from './quota/ceiling.js';
import { resourceErrors } from './quota/limit-range.js';
import { ruleMarks } from './rules/marks.js';
import { localRules, RULES_NOT_ENFORCED } from './rules/merge.js';
import { SLEEP_NOT_ALLOWED } from './sleep/overlay.js';

export const SUSPENDED: Readiness = {
  state: 'paused',
  reason: 'Suspended',
  message: 'Repair and expiry are stopped. Remove spec.suspend to resume.',
};

const FORBIDDEN_EXPIRY: FieldError = {
  path: ['spec', 'expiresAt'],
  message:
    'deletes the TeamSpace, and its class or its parent has given it Forbid: remove it, or set deletionPolicy here',
};

export interface SpecInputs extends ProtectionInputs {
  /** Read only for a team that is being deleted. */
  uninstalling?: Read<boolean>;
  target?: Read<ObservedNamespace>;
}

export interface ResolvedSpec {
  /** Why the spec may not be applied, if so. */
  specNotReady?: Readiness;
  /** The spec with its parent and its class merged in. Unset unless all three are well-formed. */
  merged?: EffectiveSpec;
  /** What the team had, less the access that it has given up. Unset if nothing was ever applied. */
  lastAppliedSpec?: EffectiveSpec;
  /** Who may have access, whatever else is wrong. Unset if that cannot be told. */
  allowedAccess?: Access;
  /** The same, if a class or a parent that is away came back. */
  accessIfSourceReturns?: Access;
  /** The expiry that the worker will act on. */
  expiry?: Expiry;
  protection: Protection;
}

export function resolveSpec(inputs: SpecInputs, context: ExpiryContext): ResolvedSpec {
  const { team, own, claim, fieldErrors, notInherited, sourceAway, uninstalling, target } = inputs;
  const { spec, status } = team;
  // Uninstalling removes classes and parents too, and leaves each namespace as it is.
  const allowedAccess = allowedAccessOf(inputs, uninstalling && ifPresent(uninstalling) !== false);
  const accessIfSourceReturns = sourceAway ? allowedAccessOf(inputs, true) : allowedAccess;
  const { merged, refusal } = spec && fieldErrors.length === 0 && !notInherited ? merge(spec, inputs) : {};
  const lastAppliedSpec =
    status?.applied && allowedAccess && withoutWithdrawn(status.applied, allowedAccess, status.withheldMembers);
  const protection = protectionOf(inputs, ifPresent(target));
  const resolved = { protection, merged, lastAppliedSpec, allowedAccess, accessIfSourceReturns };
  if (spec?.suspend === true) return { ...resolved, specNotReady: SUSPENDED };

  const forbidden = spec?.expiresAt && protection.classProtection?.deletionPolicy === 'Forbid';
  const errors = fieldErrors.length === 0 && forbidden ? [FORBIDDEN_EXPIRY] : fieldErrors;
  // Neither an option that was left out of an upgrade, nor a claim's amounts, stop the clock.
  const expires =
    errors.every(({ missingOption }) => missingOption && status?.applied) || (claim && own?.expiresAt !== undefined);
  const expiry = expires ? expiryOf(inputs, context) : undefined;
  const because = (specNotReady: Readiness | undefined): ResolvedSpec => ({ ...resolved, expiry, specNotReady });

  if (!spec || errors.length > 0) return because(optionMissing(team, errors, 'this team') ?? invalid(errors));
  if (spec.expiresAt !== expiry?.at) {
    const cause = `expiresAt (${spec.expiresAt}) had already passed when the worker saw it, so nothing was deleted.`;
    return because(stalled('Expired', `${cause} Set a later time, remove it, or delete the TeamSpace.`));
  }
  return because(notInherited ?? refusal);
}

/** A well-formed spec with its parent and its class merged in, and what no schema can see, as it takes all three to tell. */
function merge(spec: TeamSpaceSpec, inputs: TeamInputs): { merged: EffectiveSpec; refusal?: Readiness } {
  const { team, claim, claimMembers = [], className, classSpec, parent, family } = inputs;
  const inherited = mergeSpec(spec, classSpec, ifPresent(parent)?.team);
  const parentMembers = nonEmpty([...(inherited.parentMembers ?? []), ...claimMembers]);
  const local = localized({ ...inherited, parentMembers, ...localRules(inherited, team) }, team);
  const limits = family?.budget && hardLimits(local);
  const missing = Object.keys(family?.budget ?? {}).filter((key) => entry(limits, key) === undefined);
  // Where the budget is 0, no limit means 0.
  const zeros = missing.filter((key) => key !== 'requests.cpu' && amountOf(family?.budget, key) === 0n);
  const merged = zeros.length > 0 ? withLimits(local, Object.fromEntries(zeros.map((key) => [key, '0']))) : local;

  const beyond = excesses(merged, classSpec ?? {}).join('; ');
  const tooMuch = `This is more than TeamSpaceClass ${className} allows: ${beyond}. Change the team or the class.`;
  if (beyond) return { merged, refusal: stalled('ExceedsClass', tooMuch) };

  const errors = [
    ...(claim ? unboundedErrors(spec, family ?? {}, classSpec, team.status?.applied) : []),
    ...resourceErrors('containerDefaults', merged.containerDefaults),
    ...networkErrors(merged),
    ...sizeErrors(team, merged, ruleMarks(merged).annotations),
  ];
  if (errors.length > 0) return { merged, refusal: invalid(errors) };
  if (!inputs.options.policies && hasRules(merged.rules)) return { merged, refusal: RULES_NOT_ENFORCED };

  if (merged.sleep && !inputs.options.sleep) return { merged, refusal: SLEEP_NOT_ALLOWED };

  const unlimited = missing.filter((key) => !zeros.includes(key)).join(', ');
  const message = `The budget of TeamSpace ${spec.parent ?? team.metadata.name} covers ${unlimited}, and this team sets no limit there. Set one, or give one in a class's defaults.`;
  return { merged, refusal: unlimited ? stalled('ShareMissing', message) : burstNotReady(merged, family?.budget) };
}
