/** A backup has no status, so the namespace carries what decides its own deletion. It is pure. */
import type { Static } from '@sinclair/typebox';
import { Annotation } from '../../api/names.js';
import { flag, object, optional, type Schema, text } from '../../api/schema.js';
import { classProtection } from '../../api/teamspace.js';
import { schemaProblems } from '../../api/validate.js';
import type { Namespace } from '../../kube/builtin.js';
import { parseJson } from '../../support/json.js';

/** What a restored TeamSpace could not work out again, and so finds on its namespace. */
const lifecycle = object('', {
  classProtection: optional(classProtection),
  volumesSeen: optional(flag('')),
  expiresAt: optional(text('')),
});

export type Lifecycle = Static<typeof lifecycle>;

/** Unset if it is missing or malformed. What the team was protected by is then unknown. */
export function recordedLifecycle({ metadata }: Namespace): Lifecycle | undefined {
  const recorded = parseJson(metadata.annotations?.[Annotation.lifecycle]);
  return schemaProblems(lifecycle as Schema, recorded, []).length === 0 ? (recorded as Lifecycle) : undefined;
}

export function lifecycleAnnotation({ classProtection, volumesSeen, expiresAt }: Lifecycle): Record<string, string> {
  return { [Annotation.lifecycle]: JSON.stringify({ classProtection, volumesSeen, expiresAt }) };
}
