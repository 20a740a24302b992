import type { Definition } from './definition.js';
import type { InstallOptions } from './installation.js';
import { TEAMSPACE } from './teamspace.js';
import { TEAMSPACE_CLAIM } from './teamspace-claim.js';
import { TEAMSPACE_CLASS } from './teamspace-class.js';
import { TEAMSPACE_GRANT } from './teamspace-grant.js';
import { WEBAPP } from './webapp.js';

export const ALL_DEFINITIONS: readonly Definition[] = [
  TEAMSPACE,
  TEAMSPACE_CLASS,
  WEBAPP,
  TEAMSPACE_CLAIM,
  TEAMSPACE_GRANT,
];

/** The kinds that an installation has. */
export function definitionsOf({ webapps, claims }: Pick<InstallOptions, 'webapps' | 'claims'>): Definition[] {
  return ALL_DEFINITIONS.filter(
    (definition) => (webapps || definition !== WEBAPP) && (claims || definition !== TEAMSPACE_CLAIM),
  );
}
