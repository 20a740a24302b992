/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import type { Static } from '@sinclair/typebox';
import { commonStatus } from './conditions.js';
import { AGE_COLUMNS, type CustomResource, define, READY_COLUMNS } from './definition.js';
import { object, text } from './fields.js';
import { duration } from './formats.js';
import type { InstallOptions } from './installation.js';
import { CLAIM_SEPARATOR, LONGEST_TEAM_NAME } from './names.js';
import { claimAmounts } from './spec-fields.js';

const spec = (options: InstallOptions) =>
  object("What is asked for. An amount that is left out comes from the team's claims.defaults.", {
    ...claimAmounts(options),
    ttl: duration("How long after its creation the namespace is deleted. Unset: the team's claims.maxTTL."),
  });

const status = object('What has become of the claim.', {
  ...commonStatus,
  teamSpace: text('The TeamSpace that was made for it.'),
  namespace: text('The namespace that it got.'),
  expiresAt: text('When the claim and its namespace are deleted.'),
});

export type TeamSpaceClaimSpec = Static<ReturnType<typeof spec>>;
export type TeamSpaceClaimStatus = Static<typeof status>;
export type TeamSpaceClaim = CustomResource<TeamSpaceClaimSpec, TeamSpaceClaimStatus>;

export const TEAMSPACE_CLAIM = define<TeamSpaceClaim>({
  kind: 'TeamSpaceClaim',
  plural: 'teamspaceclaims',
  scope: 'Namespaced',
  columns: [
    // Not "Namespace", which `kubectl get -A` already has.
    { name: 'Claimed', type: 'string', jsonPath: '.status.namespace' },
    ...READY_COLUMNS,
    { name: 'Expires', type: 'string', jsonPath: '.status.expiresAt' },
    ...AGE_COLUMNS,
  ],
  description:
    "A further namespace that a team makes for itself, within its own limits. It goes in the team's namespace.",
  name: {
    pattern: '^[a-z0-9]+(-[a-z0-9]+)*$',
    maxLength: LONGEST_TEAM_NAME - CLAIM_SEPARATOR.length - 1,
    hint: `starting and ending with a letter or a digit, and with no "${CLAIM_SEPARATOR}"`,
  },
  spec,
  status,
});
