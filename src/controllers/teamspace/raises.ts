/** A raised quota says itself what it goes back to, since the team's status can be lost. It is pure. */
import { type Amounts, keysAbove } from '../../api/amounts.js';
import { Annotation } from '../../api/names.js';
import { parseQuantity } from '../../api/quantity.js';
import type { GrantEntry } from '../../api/teamspace.js';
import type { Action } from '../../apply/actions.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import { type PatchOperation, pointer, type Stored } from '../../kube/objects.js';
import { filterKeys, nonEmpty } from '../../support/json.js';
import { TEAM_QUOTA } from './children.js';
import { raised } from './grants.js';

/** The quota's limits and annotations. */
export function withRaises(
  base: Amounts,
  grants: readonly GrantEntry[],
): { hard: Amounts; annotations?: Record<string, string> } {
  const hard = raised(base, grants);
  const before = grants.length > 0 && nonEmpty(filterKeys(base, (key) => hard[key] !== base[key]));
  return { hard, annotations: before ? { [Annotation.unraised]: JSON.stringify(before) } : undefined };
}

export function unraisedLimits(quota: ResourceQuota | undefined): Amounts | undefined {
  const [hard, text] = [quota?.spec?.hard, quota?.metadata.annotations?.[Annotation.unraised]];
  if (!hard || !text) return hard;
  try {
    const before = JSON.parse(text) as Amounts;
    return { ...hard, ...filterKeys(before, (key) => key in hard && parseQuantity(String(before[key])) !== undefined) };
  } catch {
    return hard;
  }
}

/** For a quota that is not applied as a whole: it loses every raise but those of these grants. */
export function endRaises(quota: Stored<ResourceQuota> | undefined, grants: readonly GrantEntry[]): Action[] {
  const { hard, annotations } = withRaises(unraisedLimits(quota) ?? {}, grants);
  const operations = keysAbove(quota?.spec?.hard, hard).flatMap((key): PatchOperation[] => [
    // Landing late, it must not undo a later lowering.
    { op: 'test', path: pointer('spec', 'hard', key), value: quota?.spec?.hard?.[key] },
    { op: 'add', path: pointer('spec', 'hard', key), value: hard[key] },
  ]);
  if (!quota || operations.length === 0) return [];
  if (!annotations) operations.push({ op: 'remove', path: pointer('metadata', 'annotations', Annotation.unraised) });
  return [{ type: 'patch', kind: TEAM_QUOTA, object: quota, operations, anyVersion: true }];
}
