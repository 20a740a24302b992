/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import type { Static } from '@sinclair/typebox';
import type { KubeObject } from '../kube/objects.js';
import { type Definition, rootSchema } from './definition.js';
import type { SchemaOptions } from './installation.js';
import { API_VERSION } from './names.js';
import { DNS_LABEL, object, oneOf, optional } from './schema.js';
import { deletionGrace, parentSettings, quotaMap, sharedSettings } from './settings.js';
import { DELETION_POLICIES } from './teamspace.js';

const spec = (options: SchemaOptions) =>
  object('What the teams of this class get, and the most that they may ask.', {
    defaults: optional(
      object("Lists are joined with the team's. In maps the team's value wins, but for labels and annotations.", {
        ...sharedSettings(options.roles),
        ...parentSettings(options),
        deletionPolicy: optional(
          oneOf(
            'For the teams that set none. A team keeps Retain or Forbid when the class no longer gives it.',
            DELETION_POLICIES,
          ),
        ),
        deletionGrace: optional(deletionGrace),
      }),
    ),
    ceiling: optional(
      quotaMap(
        'Quota keys, with the most that a team may ask. A key that nobody sets gets the ceiling, but for cpu, which is 1.',
        'The ceiling.',
        64,
      ),
    ),
  });

export type TeamSpaceClassSpec = Static<ReturnType<typeof spec>>;

export interface TeamSpaceClass extends KubeObject {
  spec?: TeamSpaceClassSpec;
}

export const TEAMSPACE_CLASS: Definition<TeamSpaceClass> = {
  apiVersion: API_VERSION,
  kind: 'TeamSpaceClass',
  plural: 'teamspaceclasses',
  scope: 'Cluster',
  columns: [
    { name: 'Isolation', type: 'string', jsonPath: '.spec.defaults.network.isolation' },
    { name: 'Pod Security', type: 'string', jsonPath: '.spec.defaults.podSecurity' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ],
  schema: (options) =>
    rootSchema(
      {
        description: 'Defaults and ceilings for the TeamSpaces that name this class.',
        name: { pattern: DNS_LABEL, maxLength: 63, hint: 'starting and ending with a letter or a digit' },
        spec: spec(options),
        smallestSpec: '{}',
      },
      options,
    ),
};
