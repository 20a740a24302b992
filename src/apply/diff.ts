import { formatPath } from '../api/validate.js';
import { isKind } from '../kube/kinds.js';
import { describeObject, isDeleting, type KubeObject, type Stored } from '../kube/objects.js';
import { type Action, type ActionNote, noted, warning } from './actions.js';
import { blame, type ChildKind, type Difference, findDrift, needsReplacing, type OwnsMetadata, undo } from './drift.js';

export interface DiffOptions {
  /** Apply even if nothing differs, as a pass does. */
  resync: boolean;
  /** This very object was applied before, so a difference is someone's change. */
  repair: boolean;
  /** Write only to the version that was read, or create only if none was, so a write that lands late does nothing. */
  guarded?: boolean;
  /** Never a plain create: the object has fields, such as a user's labels, that only a later apply can remove. */
  applyOnly?: boolean;
  ownsMetadata?: OwnsMetadata;
}

/** An object as it should be and as it is. One of the two may be missing. */
export interface Pair<K extends ChildKind = ChildKind> {
  kind: K;
  desired?: KubeObject;
  live?: Stored;
}

/** In the order of the kinds. */
export function pairUp<K extends ChildKind>(
  kinds: readonly K[],
  desired: readonly KubeObject[],
  live: readonly Stored[],
): Pair<K>[] {
  return kinds.flatMap((kind) => {
    const pairs = new Map<string, Pair<K>>();
    for (const object of desired) if (isKind(object, kind)) pairs.set(object.metadata.name, { kind, desired: object });
    for (const object of live)
      if (isKind(object, kind))
        pairs.set(object.metadata.name, { ...pairs.get(object.metadata.name), kind, live: object });
    return [...pairs.values()];
  });
}

/** The actions that turn the live object into the desired one, or remove it if none is desired. */
export function diffObject({ kind, desired, live }: Pair, options: DiffOptions): Action[] {
  const { resync, repair, guarded, applyOnly, ownsMetadata } = options;
  if (!desired) return live && !isDeleting(live) ? [{ type: 'delete', kind, object: live }] : [];
  const apply = { type: 'apply', kind, object: desired } as const;
  const create: Action = { ...apply, onlyIf: guarded ? 'absent' : undefined };
  // A later apply cannot remove a field that a create wrote, so this is only for a body whose additions we remove.
  const mayCreate = !applyOnly && !kind.partial && !kind.defaulted;
  if (!live) return [repair ? { ...create, ...(mayCreate && { likelyAbsent: true }), ...repairNote(desired) } : create];

  const drift = findDrift(kind, desired, live, ownsMetadata);
  const actions: Action[] = [];
  if (needsReplacing(kind, drift)) {
    if (!isDeleting(live)) actions.push({ type: 'delete', kind, object: live, replacement: desired });
    actions.push(create);
  } else {
    // One patch undoes all of the body along with the additions, since a half-mended body may not be valid.
    const patched = drift.some(({ added }) => added) ? drift.filter(isPatched) : [];
    if (patched.length > 0) actions.push({ type: 'patch', kind, object: live, operations: undo(patched) });
    if (resync || patched.length < drift.length) actions.push({ ...apply, onlyIf: guarded ? live : undefined });
  }
  // Where our own spec is at its first generation, nobody has changed it, so it is what is desired that has changed.
  const untouched = live.metadata.generation === 1 && blame(live, drift).length === 0;
  const changed = drift.some(({ path }) => path[0] !== 'spec' || !untouched);
  return noted(actions, repair && changed && repairNote(live, drift));
}

/**
 * A pod template's changed annotation goes with the body, or it would start a second rollout. A missing one is left to
 * the apply, since its map may be missing too.
 */
function isPatched({ added, path, live }: Difference): boolean {
  return added || !path.includes('metadata') || (path[0] !== 'metadata' && live !== undefined);
}

/** With no drift, the object was not found at all. */
export function repairNote(object: KubeObject, drift?: readonly Difference[]): ActionNote {
  const fieldManagers = drift ? blame(object, drift) : [];
  const fields = drift?.slice(0, 5).map(({ path }) => formatPath(path));
  const what = fields ? `${fields.join(', ')} had been changed` : 'it had been deleted, or had lost its label';
  const message = `Put ${describeObject(object)} back: ${what}${fieldManagers.length > 0 ? ` by ${fieldManagers.join(', ')}` : ''}`;
  return { fieldManagers, event: warning('Repaired', message) };
}
