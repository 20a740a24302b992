/** The amounts of a team that is made for a claim. It is pure. */
import { type Amounts, canonicalAmounts, canonicalQuotaKey, keysAbove } from '../../api/amounts.js';
import { type ClaimsPolicy, DEDICATED_QUOTA_KEYS } from '../../api/settings.js';
import { DEFAULT_CPU, type TeamSpaceSpec } from '../../api/teamspace.js';
import type { TeamSpaceClaimSpec } from '../../api/teamspace-claim.js';
import type { TeamSpaceClassSpec } from '../../api/teamspace-class.js';
import type { Problem } from '../../api/validate.js';
import { entry, nonEmpty } from '../../support/json.js';
import { hardLimits, mergeSettings, type Settings } from './settings.js';

const DEFAULT_PODS = 1;

export function claimedSpec(
  parent: string | undefined,
  claims?: ClaimsPolicy,
  asked?: TeamSpaceClaimSpec,
): TeamSpaceSpec {
  const { className, defaults } = claims ?? {};
  return {
    parent,
    className,
    deletionPolicy: 'Delete',
    pods: asked?.pods ?? defaults?.pods ?? DEFAULT_PODS,
    cpu: asked?.cpu ?? defaults?.cpu ?? DEFAULT_CPU,
    memory: asked?.memory ?? defaults?.memory,
    quota: nonEmpty({ ...defaults?.quota, ...asked?.quota }),
  };
}

/**
 * Where it asks for more than the defaults and than it has, with nothing to bound it. The team is checked as well as
 * its claim, since a bound may go while the team waits.
 */
export function unboundedAmounts(
  asked: TeamSpaceSpec,
  { budget, claims }: { budget?: Amounts; claims?: ClaimsPolicy },
  teamClass: TeamSpaceClassSpec | undefined,
  had: Settings | undefined,
): Problem[] {
  const [wanted, given] = [asked, claimedSpec(asked.parent, claims)].map((spec) =>
    hardLimits(mergeSettings(spec, teamClass)),
  );
  const bounds = { ...canonicalAmounts(teamClass?.ceiling), ...budget };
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
