/** Keeps `status.inventory`, which is how an object that left the spec is found. */
import type { InventoryEntry } from '../../api/objects.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { Execution } from '../../apply/execute.js';
import { nonEmpty } from '../../util/json.js';
import { objectId, type StatusPart } from '../model/spec.js';
import { deletesItself } from './lifetime.js';
import { digestOf } from './marks.js';
import { refOf } from './observed.js';
import type { PlannedObject } from './plan.js';

function byId(entries: readonly InventoryEntry[] = []): Map<string, InventoryEntry> {
  return new Map(entries.map((entry) => [objectId(refOf(entry)), entry]));
}

/** With the names of all that is about to be written, so that a crash strands nothing. Unset if it has them already. */
export function inventoryAhead({ status }: TeamSpace, planned: readonly PlannedObject[]): InventoryEntry[] | undefined {
  const known = byId(status?.inventory);
  const added = planned.flatMap(({ manifest, entry, pair }) => {
    const before = known.get(objectId(manifest));
    // A Job that is due again, as in a new namespace, must not pass for one that has run.
    const dueAgain = entry?.once && pair && !pair.live && before?.declared !== undefined;
    return entry && (!before || dueAgain) ? [[objectId(manifest), { ...entry, declared: undefined }] as const] : [];
  });
  return added.length > 0 ? [...new Map([...known, ...added]).values()] : undefined;
}

export function inventoryStatus(team: TeamSpace, planned: PlannedObject[], execution: Execution<unknown>): StatusPart {
  const entries = byId(inventoryAhead(team, planned) ?? team.status?.inventory);
  for (const { manifest, pair, entry, actions, notReady } of planned) {
    if (notReady || !actions.every((action) => execution.done.includes(action))) continue;
    const { kind, desired, live } = pair ?? {};
    const stored =
      kind && desired && (execution.answer(kind, desired.metadata.name, desired.metadata.namespace) ?? live);
    if (!entry) entries.delete(objectId(manifest));
    else if (stored)
      entries.set(objectId(manifest), {
        ...entry,
        uid: stored.metadata.uid,
        once: entry.once ?? (deletesItself(stored) || undefined),
        fields: kind.partial ? digestOf(stored, 'fields') : undefined,
      });
  }
  return { status: { inventory: nonEmpty([...entries.values()]) } };
}
