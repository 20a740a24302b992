/** A quota that overlays have changed says itself what it goes back to, since the team's status can be lost. */
import { Annotation } from '../../api/names.js';
import { parseQuantity } from '../../api/quantity.js';
import { amountOf, keysAbove, quantityOf, type ResourceList } from '../../api/resource-list.js';
import type { Action } from '../../apply/actions.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { type PatchOperation, pointer, type Stored } from '../../kube/objects.js';
import { entry, filterKeys, isRecord, mapValues, nonEmpty, parseJson } from '../../util/json.js';
import { TEAM_QUOTA } from '../model/children.js';
import type { Overlay } from '../model/overlay.js';

/** The most that any of the overlays gives on this key, if one names it. */
export function raiseOf(overlays: readonly Pick<Overlay, 'atLeast'>[], key: string): string | undefined {
  const [largest] = overlays
    .map(({ atLeast }) => atLeast)
    .filter((quota) => quantityOf(quota, key) !== undefined)
    .sort((a, b) => Number(amountOf(b, key) - amountOf(a, key)));
  return quantityOf(largest, key);
}

/** The quota's limits and annotations. */
export function withRaises(
  base: ResourceList,
  overlays: readonly Overlay[],
): { hard: ResourceList; annotations?: Record<string, string> } {
  if (overlays.length === 0) return { hard: base };
  const lowered = Object.assign({}, ...overlays.map(({ atMost }) => atMost)) as ResourceList;
  const hard = mapValues(
    base,
    (_, key) => entry(lowered, key) ?? (raiseOf([{ atLeast: base }, ...overlays], key) as string),
  );
  const before = nonEmpty(filterKeys(base, (key) => hard[key] !== base[key]));
  return { hard, annotations: before && { [Annotation.unraised]: JSON.stringify(before) } };
}

export function unraisedLimits(quota: ResourceQuota | undefined): ResourceList | undefined {
  const [hard, before] = [quota?.spec?.hard, parseJson(quota?.metadata.annotations?.[Annotation.unraised])];
  if (!hard || !isRecord(before)) return hard;
  const valid = filterKeys(before, (key) => key in hard && parseQuantity(String(before[key])) !== undefined);
  return { ...hard, ...(valid as ResourceList) };
}

/** The limits that it has when it is awake. */
export function awakeLimits(quota: ResourceQuota | undefined): ResourceList | undefined {
  const hard = quota?.spec?.hard;
  return isAsleep(hard) ? { ...hard, pods: unraisedLimits(quota)?.pods ?? '0' } : hard;
}

/** Nothing else gives a team a quota of no pods. */
export function isAsleep(hard: ResourceList | undefined): boolean {
  return hard?.pods === '0';
}

/** For a quota that is not applied as a whole: it wakes, and loses every raise but those of these overlays. */
export function endRaises(quota: Stored<ResourceQuota> | undefined, overlays: readonly Overlay[]): Action[] {
  const { hard, annotations } = withRaises(unraisedLimits(quota) ?? {}, overlays);
  const waking = keysAbove(awakeLimits(quota), quota?.spec?.hard);
  const operations = [...keysAbove(quota?.spec?.hard, hard), ...waking].flatMap((key): PatchOperation[] => [
    // Landing late, it must not undo a later lowering.
    { op: 'test', path: pointer('spec', 'hard', key), value: quota?.spec?.hard?.[key] },
    { op: 'add', path: pointer('spec', 'hard', key), value: hard[key] },
  ]);
  if (!quota || operations.length === 0) return [];
  if (!annotations) operations.push({ op: 'remove', path: pointer('metadata', 'annotations', Annotation.unraised) });
  return [{ type: 'patch', kind: TEAM_QUOTA, object: quota, operations, anyVersion: true }];
}
