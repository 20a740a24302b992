/** Where a team asks for more than its class, or its claim's defaults, allow. */
import { Label } from '../../api/names.js';
import { milli } from '../../api/quantity.js';
import { canonicalQuotaKey, canonicalResources, keysAbove } from '../../api/resource-list.js';
import { IMAGE_VERSIONS, leastMode, RULE_MODES } from '../../api/rules.js';
import { DEDICATED_QUOTA_KEYS, ISOLATION_LEVELS, POD_SECURITY_LEVELS } from '../../api/spec-fields.js';
import type { TeamSpaceClassSpec } from '../../api/teamspace-class.js';
import { type TeamSpaceSpec, UNLIMITED } from '../../api/teamspace.js';
import type { FieldError } from '../../api/validate.js';
import { entry } from '../../util/json.js';
import { claimedSpec } from '../model/claim.js';
import { mergeSpec } from '../model/inherit.js';
import type { Family } from '../model/inputs.js';
import { type EffectiveSpec, hardLimits } from '../model/spec.js';

/**
 * Where it asks for more than the defaults and than it has, with nothing to bound it. The team is checked as well as
 * its claim, since a bound may go while the team waits.
 */
export function unboundedErrors(
  asked: TeamSpaceSpec,
  { budget, claims }: Family,
  teamClass: TeamSpaceClassSpec | undefined,
  had: EffectiveSpec | undefined,
): FieldError[] {
  const [wanted, given] = [asked, claimedSpec(asked.parent, claims)].map((spec) =>
    hardLimits(mergeSpec(spec, teamClass)),
  );
  const bounds = { ...canonicalResources(teamClass?.ceiling), ...budget };
  const raised = keysAbove(wanted, had && hardLimits(had));
  const field = (key: string): string[] =>
    DEDICATED_QUOTA_KEYS.includes(key)
      ? [key.replace('requests.', '')]
      : ['quota', Object.keys(asked.quota ?? {}).find((spelling) => canonicalQuotaKey(spelling) === key) ?? key];
  return keysAbove(wanted, given)
    .filter((key) => raised.includes(key) && entry(given, key) !== undefined && entry(bounds, key) === undefined)
    .map((key) => ({
      path: ['spec', ...field(key)],
      message: `may be at most the default, ${entry(given, key)}, as neither the budget nor a ceiling bounds ${key}`,
    }));
}

/** Each way in which the merged spec goes beyond the class, in words. */
export function excesses(effective: EffectiveSpec, { defaults = {}, ceiling = {} }: TeamSpaceClassSpec): string[] {
  const hard = hardLimits(effective);
  const found = Object.entries(ceiling).flatMap(([key, most]) => {
    const asked = entry(hard, canonicalQuotaKey(key)) ?? UNLIMITED;
    const fits = asked !== UNLIMITED && milli(asked) <= milli(most);
    if (!fits) return [`${key} is ${asked}, above the ceiling of ${most}`];
    const burst = entry(effective.burst, canonicalQuotaKey(key)) ?? 0;
    return milli(burst) > milli(most) ? [`the burst of ${key} is ${burst}, above the ceiling of ${most}`] : [];
  });
  const looser = <T>(field: string, levels: readonly T[], asked: T | undefined, least: T | undefined): void => {
    if (asked === undefined || least === undefined || levels.indexOf(asked) >= levels.indexOf(least)) return;
    found.push(`${field} is ${String(asked)}, looser than the class's ${String(least)}`);
  };
  looser('podSecurity', POD_SECURITY_LEVELS, effective.podSecurity, defaults.podSecurity);
  looser('network.isolation', ISOLATION_LEVELS, effective.network?.isolation, defaults.network?.isolation);
  looser('network.locked', [false, true], effective.network?.locked, defaults.network?.locked);
  looser('rules.mode', RULE_MODES, effective.rules?.mode, leastMode(defaults.rules));
  looser('rules.imageVersion', IMAGE_VERSIONS, effective.rules?.imageVersion, defaults.rules?.imageVersion);
  const version = effective.namespaceMetadata?.labels?.[Label.podSecurityVersion];
  if (defaults.podSecurity && version !== defaults.namespaceMetadata?.labels?.[Label.podSecurityVersion])
    found.push(`${Label.podSecurityVersion} is ${version}, and only a class that sets podSecurity may set that`);
  return found;
}
