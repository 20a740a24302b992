/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import type { Static } from '@sinclair/typebox';
import { commonStatus } from './conditions.js';
import { AGE_COLUMNS, type CustomResource, define, READY_COLUMNS } from './definition.js';
import { flag, object, required, text } from './fields.js';
import { duration, userName } from './formats.js';
import type { InstallOptions } from './installation.js';
import { quotaMap } from './spec-fields.js';

export const LONGEST_WAKE = '24h';

const reason = (description: string) => required(text(description, { minLength: 1, maxLength: 256 }));

const spec = ({ roles }: InstallOptions) =>
  object(
    'What is asked for. It never changes.',
    {
      requester: required(userName("Who asks. A policy refuses any name but the caller's.")),
      quota: quotaMap('Quota keys, each to be raised to at least this.', 'The least.', 64),
      role: text('A role for the requester.', { enum: [...roles], maxLength: 253 }),
      wake: flag(
        `Wakes a team that sleeps, at once and with no approval, for at most ${LONGEST_WAKE}. It takes an editor.`,
      ),
      for: required(duration('How long it is to last, from its approval. At most --max-grant.')),
      reason: reason('Why, for whoever answers.'),
    },
    {
      rule: '((has(self.quota) && size(self.quota) > 0) || has(self.role)) != (has(self.wake) && self.wake)',
      message: 'give quota, role or both, or else wake: true alone',
    },
    { rule: 'self == oldSelf', message: 'a request cannot be changed. Make another' },
  );

const status = object('What has become of the request.', {
  ...commonStatus,
  approval: object('Set once it is approved. No other grant counts after that.', {
    by: required(text('Who approved it.')),
    grant: required(text("The TeamSpaceGrant's name.")),
    grantUID: required(text('Its UID.')),
    expiresAt: required(text('When that ends.')),
  }),
  denial: object('Written by "teamspace deny".', { by: required(userName('Who denied it.')), reason: reason('Why.') }),
  finishedAt: text('Since when nothing more can come of it.'),
});

export type TeamSpaceRequestSpec = Static<ReturnType<typeof spec>>;
export type TeamSpaceRequestStatus = Static<typeof status>;
export type TeamSpaceRequest = CustomResource<TeamSpaceRequestSpec, TeamSpaceRequestStatus>;

export const TEAMSPACE_REQUEST = define<TeamSpaceRequest>({
  kind: 'TeamSpaceRequest',
  plural: 'teamspacerequests',
  scope: 'Namespaced',
  columns: [
    { name: 'Requester', type: 'string', jsonPath: '.spec.requester' },
    ...READY_COLUMNS,
    { name: 'For', type: 'string', jsonPath: '.spec.for' },
    { name: 'Expires', type: 'string', jsonPath: '.status.approval.expiresAt' },
    ...AGE_COLUMNS,
  ],
  description:
    "A member's wish for more quota, for a role, or to stay awake, for a time. It goes in the team's namespace.",
  name: { maxLength: 63 },
  spec,
  status,
  smallestSpec: '{requester, quota, for, reason}',
});
