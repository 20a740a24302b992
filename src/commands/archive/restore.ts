import { Label } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace, type TeamSpaceSpec } from '../../api/teamspace.js';
import type { ArchiveRecord } from '../../archive/record.js';
import { consentCommand } from '../../controllers/teamspace/ownership.js';
import { filterKeys, nonEmpty } from '../../support/json.js';

interface Restoration {
  manifest: TeamSpace;
  /** What the person has to know or do besides applying it. */
  notes: string[];
}

export function restore(record: ArchiveRecord, now: number): Restoration {
  const { name, annotations, namespace } = record;
  const labels = nonEmpty(filterKeys(record.labels, (key) => key !== Label.claim && key !== Label.parent));
  const spec = { ...(record.spec ?? { pods: record.pods }) } as TeamSpaceSpec;
  const notes: string[] = [];
  if (spec.expiresAt !== undefined && Date.parse(spec.expiresAt) <= now) {
    notes.push(`expiresAt (${spec.expiresAt}) has passed, and is left out.`);
    delete spec.expiresAt;
  }
  const claim = record.labels?.[Label.claim];
  if (claim)
    notes.push(
      `It was made for the claim ${claim}, and comes back as a declared team. To have a claimed one, apply the claim instead.`,
    );
  for (const [field, value] of Object.entries(record.classProtection ?? {}))
    notes.push(`A class had given it ${field}: ${value}. If its class no longer does, add that to the spec.`);
  if (spec.suspend) notes.push('The team was suspended. It gets nothing until spec.suspend is removed.');
  if (namespace?.outcome === 'Retained') {
    notes.push(`Namespace ${namespace.name} was kept. To have it back: ${consentCommand(namespace.name, name)}`);
  } else if (namespace?.outcome === 'Scheduled') {
    notes.push(
      `Namespace ${namespace.name} is kept until ${namespace.deleteAfter}. Apply this before then to have it back.`,
    );
  } else if (namespace?.outcome === 'Deleted') {
    const next = spec.namespace
      ? `Create it again, then run: ${consentCommand(namespace.name, name)}`
      : 'The new one starts empty.';
    notes.push(`Namespace ${namespace.name} was deleted, and a record does not hold its contents. ${next}`);
  }
  const { apiVersion, kind } = TEAMSPACE;
  return { manifest: { apiVersion, kind, metadata: { name, labels, annotations }, spec }, notes };
}
