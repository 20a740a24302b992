/** A backup has no status, so the namespace carries what decides its own deletion. It is pure. */
import { Annotation } from '../../api/names.js';
import type { Schema } from '../../api/schema.js';
import { type Lifecycle, lifecycle } from '../../api/teamspace.js';
import { schemaProblems } from '../../api/validate.js';
import type { Namespace } from '../../kube/builtin.js';
import { parseJson } from '../../support/json.js';

/** Unset if it is missing or malformed. What the team was protected by is then unknown. */
export function recordedLifecycle({ metadata }: Namespace): Lifecycle | undefined {
  const recorded = parseJson(metadata.annotations?.[Annotation.lifecycle]);
  return schemaProblems(lifecycle as Schema, recorded, []).length === 0 ? (recorded as Lifecycle) : undefined;
}

export function lifecycleAnnotation({ classProtection, volumesSeen, expiresAt }: Lifecycle): Record<string, string> {
  return { [Annotation.lifecycle]: JSON.stringify({ classProtection, volumesSeen, expiresAt }) };
}
