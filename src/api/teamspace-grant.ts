/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import type { Static } from '@sinclair/typebox';
import type { KubeObject } from '../kube/objects.js';
import { conditions, observedGeneration } from './conditions.js';
import { AGE_COLUMNS, type Definition, READY_COLUMNS, rootSchema } from './definition.js';
import type { SchemaOptions } from './installation.js';
import { API_VERSION } from './names.js';
import { dateTime, DNS_LABEL, list, object, objectName, optional, text } from './schema.js';
import { member, quotaMap } from './settings.js';

const FIXED_FIELDS = ['teamSpace', 'quota', 'members', 'reason'];

const spec = (options: SchemaOptions) =>
  object(
    'What is granted, and until when.',
    {
      teamSpace: objectName('The team that gets it. Its children do not.', 'a TeamSpace, such as "payments-prod"'),
      quota: optional(
        quotaMap(
          'Quota keys, each raised to at least this. A key that the team does not limit is left alone.',
          'The least.',
          64,
        ),
      ),
      members: optional(list('Who gets a role meanwhile.', member(options.roles), { maxItems: 32 })),
      expiresAt: dateTime('When it ends. It can be moved earlier, and never later.'),
      endedAt: optional(dateTime('Ends it early. Unlike an earlier expiresAt, this survives the next apply from Git.')),
      reason: text('Why, such as the number of an incident.', { minLength: 1, maxLength: 256 }),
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
  observedGeneration: optional(observedGeneration),
  conditions: optional(conditions),
  teamSpaceUID: optional(text('The UID of the TeamSpace that it holds for. A later one of that name does not get it.')),
});

export type TeamSpaceGrantSpec = Static<ReturnType<typeof spec>>;
export type TeamSpaceGrantStatus = Static<typeof status>;

export interface TeamSpaceGrant extends KubeObject {
  spec?: TeamSpaceGrantSpec;
  status?: TeamSpaceGrantStatus;
}

export function endOf({ spec }: TeamSpaceGrant): string {
  const { expiresAt = '', endedAt = '' } = spec ?? {};
  return Date.parse(endedAt) < Date.parse(expiresAt) ? endedAt : expiresAt;
}

export const TEAMSPACE_GRANT: Definition<TeamSpaceGrant> = {
  apiVersion: API_VERSION,
  kind: 'TeamSpaceGrant',
  plural: 'teamspacegrants',
  scope: 'Cluster',
  subresources: { status: {} },
  columns: [
    { name: 'Team', type: 'string', jsonPath: '.spec.teamSpace' },
    ...READY_COLUMNS,
    { name: 'Expires', type: 'string', jsonPath: '.spec.expiresAt' },
    { name: 'For', type: 'string', jsonPath: '.spec.reason' },
    ...AGE_COLUMNS,
  ],
  schema: (options) =>
    rootSchema(
      {
        description: "A raise of a team's quota, or access to its namespace, that ends by itself.",
        name: { pattern: DNS_LABEL, maxLength: 128, hint: 'starting and ending with a letter or a digit' },
        spec: spec(options),
        status,
        smallestSpec: '{teamSpace, quota, expiresAt, reason}',
      },
      options,
    ),
};
