/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import type { Static } from '@sinclair/typebox';
import { type CustomResource, define } from './definition.js';
import { object, oneOf } from './fields.js';
import type { InstallOptions } from './installation.js';
import { deletionGrace, elasticFields, parentFields, quotaMap, sharedFields } from './spec-fields.js';
import { DELETION_POLICIES } from './teamspace.js';

const spec = (options: InstallOptions) =>
  object('What the teams of this class get, and the most that they may ask.', {
    defaults: object(
      "Lists are joined with the team's. In maps the team's value wins, but for labels and annotations.",
      {
        ...sharedFields(options.roles),
        ...elasticFields(options),
        ...parentFields(options),
        deletionPolicy: oneOf(
          'For the teams that set none. A team keeps Retain or Forbid when the class no longer gives it.',
          DELETION_POLICIES,
        ),
        deletionGrace,
      },
    ),
    ceiling: quotaMap(
      'Quota keys, with the most that a team may ask. A key that nobody sets gets the ceiling, but for cpu, which is 1.',
      'The ceiling.',
      64,
    ),
  });

export type TeamSpaceClassSpec = Static<ReturnType<typeof spec>>;
export type TeamSpaceClass = CustomResource<TeamSpaceClassSpec, never>;

export const TEAMSPACE_CLASS = define<TeamSpaceClass>({
  kind: 'TeamSpaceClass',
  plural: 'teamspaceclasses',
  scope: 'Cluster',
  columns: [
    { name: 'Isolation', type: 'string', jsonPath: '.spec.defaults.network.isolation' },
    { name: 'Pod Security', type: 'string', jsonPath: '.spec.defaults.podSecurity' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ],
  description: 'Defaults and ceilings for the TeamSpaces that name this class.',
  name: { maxLength: 63 },
  spec,
  smallestSpec: '{}',
});
