import { groupOf, type TypeMeta } from '../kube/kinds.js';
import type { Definition } from './definition.js';
import type { InstallOptions } from './installation.js';
import { GROUP, PREFERRED_API_VERSION } from './names.js';
import { TEAMSPACE_CLAIM } from './teamspace-claim.js';
import { TEAMSPACE_CLASS } from './teamspace-class.js';
import { TEAMSPACE_GRANT } from './teamspace-grant.js';
import { TEAMSPACE_REQUEST } from './teamspace-request.js';
import { TEAMSPACE } from './teamspace.js';
import { WEBAPP } from './webapp.js';

export const ALL_DEFINITIONS: readonly Definition[] = [
  TEAMSPACE,
  TEAMSPACE_CLASS,
  WEBAPP,
  TEAMSPACE_CLAIM,
  TEAMSPACE_GRANT,
  TEAMSPACE_REQUEST,
];

/** The kinds that an installation has. */
export function definitionsOf({ webapps, claims }: Pick<InstallOptions, 'webapps' | 'claims'>): Definition[] {
  return ALL_DEFINITIONS.filter(
    (definition) => (webapps || definition !== WEBAPP) && (claims || definition !== TEAMSPACE_CLAIM),
  );
}

/** For printing. An object of any other group is left as it is. */
export function inPreferredVersion<T extends TypeMeta>(object: T): T {
  return groupOf(object) === GROUP ? { ...object, apiVersion: PREFERRED_API_VERSION } : object;
}
