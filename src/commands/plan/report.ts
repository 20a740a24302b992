/** What a plan says. `-o json` prints it as it is. */
import { type Readiness, unreadable } from '../../apply/status.js';
import type { ObjectViolation } from '../../inspect/violations.js';
import { ROLE } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { isKind, type Kind } from '../../kube/kinds.js';
import { keyOf, type KubeObject } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import type { Simulation } from '../../simulate/simulation.js';
import { sameJson } from '../../util/json.js';

interface Named {
  kind: string;
  name: string;
  namespace?: string;
}

export function title({ kind, ...address }: Named): string {
  return `${kind} ${keyOf(address)}`;
}

export interface ObjectChange extends Named {
  action: 'create' | 'change' | 'remove' | 'adopt';
  /** Both are without the status, and without the metadata that the server assigns. */
  before?: KubeObject;
  after?: KubeObject;
}

export interface Holder {
  role: string;
  subject: Named;
}

export interface AccessChange extends Holder {
  change: 'gain' | 'lose';
}

/** What becomes of one object of our kinds. */
export interface PlanItem extends Named {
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
  /** What would break a rule, and does not now. */
  violations?: ObjectViolation[];
  /** Why the worker would not apply the spec. */
  stalled?: Pick<Readiness, 'reason' | 'message'>;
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
  rules: ({ violations }: PlanItem): boolean => violations !== undefined,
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

/** An object that the plan covers. */
export interface Subject<T extends KubeObject = KubeObject> {
  /** As the input would leave it, with the status that it has now. */
  object: T;
  change?: ObjectChange;
  /** For an object that is not in the input: the one there that reaches it. */
  through?: string;
  notes?: string[];
}

export function subjectsOf<T extends KubeObject>(subjects: readonly Subject[], kind: Kind<T>): Subject<T>[] {
  return subjects.filter(({ object }) => isKind(object, kind)) as Subject<T>[];
}

export function keyIn({ object }: Subject): string {
  return keyOf(object.metadata);
}

export function itemOf({ object, change, through, notes = [] }: Subject, readiness?: Readiness): PlanItem {
  const named = { kind: object.kind, name: object.metadata.name, namespace: object.metadata.namespace };
  const item = { ...named, through, changes: change ? [change] : [], access: [], overQuota: [], notes: [...notes] };
  noteReadiness(item, readiness);
  return item;
}

/** What waits for others is no news. What is Ready for another reason than the usual has ended. */
export function noteReadiness(item: PlanItem, readiness: Readiness | undefined): void {
  if (!readiness || readiness.state === 'progressing' || readiness.reason === 'Applied') return;
  const { state, reason, message, error } = readiness;
  if (error !== undefined) item.unknown = message;
  else if (state === 'ready') item.notes.push(message);
  else if (state === 'paused') item.notes.push(`${reason}: ${message}`);
  else item.stalled = { reason, message };
}

/** What was read. If it could not be, the item is not complete. */
export function orUnknown<T>(item: PlanItem, what: string, read: Read<T>): T | undefined {
  if (read.state === 'unknown') item.unknown = unreadable(what, read.error).message;
  return ifPresent(read);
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

export interface Context {
  simulation: Simulation;
  /** The cluster as it is. */
  cluster: KubeClient;
  /** Whether the installation has the admission policies. */
  policies: boolean;
  /** The cluster is asked once, if at all. */
  kindsWithRules: () => Promise<Kind[]>;
}
