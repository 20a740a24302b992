/** What a plan says. `-o json` prints it as it is. */
import type { Verdict } from '../../apply/status.js';
import { ROLE } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { sameJson } from '../../support/json.js';

export interface ObjectChange {
  action: 'create' | 'change' | 'remove' | 'adopt';
  kind: string;
  name: string;
  namespace?: string;
  /** Both are without the status, and without the metadata that the server assigns. */
  before?: KubeObject;
  after?: KubeObject;
}

export interface Holder {
  role: string;
  subject: { kind: string; name: string; namespace?: string };
}

export interface AccessChange extends Holder {
  change: 'gain' | 'lose';
}

/** What becomes of one object of our kinds. */
export interface PlanItem {
  kind: string;
  name: string;
  namespace?: string;
  /** For one that is not in the input: the object there that reaches it. */
  through?: string;
  /** To the object itself first, and then what the worker would do. */
  changes: ObjectChange[];
  access: AccessChange[];
  /** Access that outlasts the removal of the member, team, class or parent that gave it. */
  keptAccess?: Holder[];
  /** When the worker would delete a team that is in use, if the input sets that time or makes it worse. */
  deletesAt?: string;
  /** `pods 5/3` for each key whose use would be above its limit. */
  overQuota: string[];
  /** Why the worker would not apply the spec. */
  stalled?: Pick<Verdict, 'reason' | 'message'>;
  /** The read that failed. The changes are then not all there are. */
  unknown?: string;
  /** What a reviewer must not miss, such as all that a deletion destroys. */
  warnings?: string[];
  notes: string[];
}

export interface PlanReport {
  verdict: 'unchanged' | 'changed' | 'unknown';
  summary: Record<ObjectChange['action'] | 'overQuota' | 'stalled' | 'unknown', number>;
  items: PlanItem[];
}

/** What `--fail-on` can name. */
export const FINDINGS = {
  stalled: ({ stalled }: PlanItem): boolean => stalled !== undefined,
  'over-quota': ({ overQuota }: PlanItem): boolean => overQuota.length > 0,
  delete: ({ kind, changes, deletesAt }: PlanItem): boolean =>
    deletesAt !== undefined || changes.some((change) => change.kind === kind && change.action === 'remove'),
  access: ({ access, keptAccess, changes }: PlanItem): boolean =>
    access.length > 0 || keptAccess !== undefined || changes.some(changesRules),
};

/** Whoever is bound to a Role gains or loses with its rules, though no binding changes. */
export function changesRules({ before, after }: ObjectChange): boolean {
  const either = after ?? before;
  return either !== undefined && isKind(either, ROLE) && !sameJson(before?.rules, after?.rules);
}

export function warn(item: PlanItem, warning: string): void {
  item.warnings = [...(item.warnings ?? []), warning];
}

export function itemOf({ kind, metadata }: KubeObject, own: ObjectChange | undefined, through?: string): PlanItem {
  const { name, namespace } = metadata;
  return { kind, name, namespace, through, changes: own ? [own] : [], access: [], overQuota: [], notes: [] };
}

export function noteObstacle(item: PlanItem, obstacle: Verdict | undefined): void {
  if (!obstacle) return;
  const { state, reason, message, error } = obstacle;
  if (error !== undefined) item.unknown = message;
  else if (state === 'paused') item.notes.push(`${reason}: ${message}`);
  else item.stalled = { reason, message };
}

export function reportOf(items: PlanItem[]): PlanReport {
  const summary = { create: 0, change: 0, remove: 0, adopt: 0, overQuota: 0, stalled: 0, unknown: 0 };
  for (const { changes, overQuota, stalled, unknown } of items) {
    for (const { action } of changes) summary[action]++;
    if (overQuota.length > 0) summary.overQuota++;
    if (stalled) summary.stalled++;
    if (unknown) summary.unknown++;
  }
  const changed = items.some(({ changes }) => changes.length > 0);
  return { verdict: summary.unknown > 0 ? 'unknown' : changed ? 'changed' : 'unchanged', summary, items };
}
