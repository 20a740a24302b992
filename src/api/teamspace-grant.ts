/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import type { Static } from '@sinclair/typebox';
import { commonStatus } from './conditions.js';
import { AGE_COLUMNS, type CustomResource, define, READY_COLUMNS } from './definition.js';
import { list, object, required, text } from './fields.js';
import { dateTime, objectName, userName } from './formats.js';
import type { InstallOptions } from './installation.js';
import { member, quotaMap } from './spec-fields.js';

const FIXED_FIELDS = ['teamSpace', 'quota', 'members', 'reason', 'grantedBy', 'request'];

const spec = (options: InstallOptions) =>
  object(
    'What is granted, and until when.',
    {
      teamSpace: required(
        objectName('The team that gets it. Its children do not.', 'a TeamSpace, such as "payments-prod"'),
      ),
      quota: quotaMap(
        'Quota keys, each raised to at least this. A key that the team does not limit is left alone.',
        'The least.',
        64,
      ),
      members: list('Who gets a role meanwhile.', member(options.roles), { maxItems: 32 }),
      expiresAt: required(dateTime('When it ends. It can be moved earlier, and never later.')),
      endedAt: dateTime('Ends it early. Unlike an earlier expiresAt, this survives the next apply from Git.'),
      reason: required(text('Why, such as the number of an incident.', { minLength: 1, maxLength: 256 })),
      grantedBy: userName("Who made it. A policy refuses any name but the caller's."),
      request: text('The UID of the TeamSpaceRequest that it approves.', { minLength: 1, maxLength: 64 }),
    },
    {
      rule: '!has(self.request) || has(self.grantedBy)',
      message: 'an approval has to say whose it is. Add grantedBy, or use "teamspace approve"',
    },
    {
      rule: '(has(self.quota) && size(self.quota) > 0) || (has(self.members) && size(self.members) > 0)',
      message: 'give quota, members or both',
    },
    {
      rule: FIXED_FIELDS.map(
        (field) =>
          `(has(self.${field}) ? has(oldSelf.${field}) && self.${field} == oldSelf.${field} : !has(oldSelf.${field}))`,
      ).join(' && '),
      message: 'a grant can only be shortened. End this one, and make another',
    },
    {
      rule: 'timestamp(self.expiresAt) <= timestamp(oldSelf.expiresAt)',
      message: 'a grant cannot be extended. Make another',
      fieldPath: '.expiresAt',
    },
    {
      rule: '!has(oldSelf.endedAt) || (has(self.endedAt) && self.endedAt == oldSelf.endedAt)',
      message: 'a grant that was ended stays so. Make another',
      fieldPath: '.endedAt',
    },
  );

const status = object('What has become of the grant.', {
  ...commonStatus,
  teamSpaceUID: text('The UID of the TeamSpace that it holds for. A later one of that name does not get it.'),
});

export type TeamSpaceGrantSpec = Static<ReturnType<typeof spec>>;
export type TeamSpaceGrantStatus = Static<typeof status>;
export type TeamSpaceGrant = CustomResource<TeamSpaceGrantSpec, TeamSpaceGrantStatus>;

export function endOf({ spec }: TeamSpaceGrant): string {
  const { expiresAt = '', endedAt = '' } = spec ?? {};
  return Date.parse(endedAt) < Date.parse(expiresAt) ? endedAt : expiresAt;
}

export const TEAMSPACE_GRANT = define<TeamSpaceGrant>({
  kind: 'TeamSpaceGrant',
  plural: 'teamspacegrants',
  scope: 'Cluster',
  columns: [
    { name: 'Team', type: 'string', jsonPath: '.spec.teamSpace' },
    ...READY_COLUMNS,
    { name: 'Expires', type: 'string', jsonPath: '.spec.expiresAt' },
    { name: 'For', type: 'string', jsonPath: '.spec.reason' },
    { name: 'By', type: 'string', jsonPath: '.spec.grantedBy', priority: 1 },
    ...AGE_COLUMNS,
  ],
  description: "A raise of a team's quota, or access to its namespace, that ends by itself.",
  name: { maxLength: 128 },
  spec,
  status,
  smallestSpec: '{teamSpace, quota, expiresAt, reason}',
});
