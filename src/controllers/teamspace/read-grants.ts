/** Reads a team's grants. */
import { DEFAULT_MAX_GRANT, isGiven, type SchemaOptions } from '../../api/installation.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { validatorFor } from '../../api/validate.js';
import { invalid, stalled, type Verdict } from '../../apply/status.js';
import type { View } from '../../apply/view.js';
import { ApiError } from '../../kube/errors.js';
import { known, type Read } from '../../kube/read.js';
import { durationMs } from '../../support/duration.js';
import { GRANTS } from './watches.js';

export type GrantChecker = (grant: TeamSpaceGrant) => Verdict | undefined;

/** Gives what is wrong with a grant, whatever the time and its team. */
export function grantChecker(options: SchemaOptions): GrantChecker {
  const [validate, { maxGrant = DEFAULT_MAX_GRANT }] = [validatorFor(TEAMSPACE_GRANT, options, 'stored'), options];
  return (grant) => {
    const { spec, metadata } = grant;
    // One that was taken up does not end because an upgrade left out an option.
    const takenUp = grant.status?.teamSpaceUID !== undefined;
    const problems = validate(grant).filter(({ missingOption }) => !(takenUp && missingOption));
    if (!spec || problems.length > 0) return invalid(problems);
    if (takenUp && !isGiven(options, 'maxGrant')) return undefined;
    return Date.parse(spec.expiresAt) - Date.parse(metadata.creationTimestamp ?? '') > durationMs(maxGrant)
      ? stalled('GrantTooLong', `A grant lasts at most ${maxGrant} from its creation. Set an earlier expiresAt.`)
      : undefined;
  };
}

export async function readGrants(team: TeamSpace, view: View, check: GrantChecker): Promise<Read<TeamSpaceGrant[]>> {
  const read = await view.byIndex(GRANTS, team.metadata.name);
  if (read.state === 'present') return known(read.value.filter((grant) => !check(grant)));
  // `uninstall` removes that CRD first, which ends them all.
  return read.state === 'unknown' && read.error instanceof ApiError && read.error.isKindMissing ? known([]) : read;
}
