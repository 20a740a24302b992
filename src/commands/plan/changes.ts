/** What the worker's writes came to: a change for each object, and who gains, loses or keeps a role. It is pure. */
import { inPreferredVersion } from '../../api/kinds.js';
import { Label } from '../../api/names.js';
import type { Removal } from '../../api/teamspace.js';
import { bodyFields, type ChildKind } from '../../apply/drift.js';
import { type ConfigMap, ROLE_BINDING, type RoleBinding } from '../../kube/builtin.js';
import { type KubeObject, LAST_APPLIED, type Metadata } from '../../kube/objects.js';
import { UNASSIGNED } from '../../simulate/memory.js';
import type { Outcome } from '../../simulate/simulation.js';
import { isRequesterBinding, subjectId, subjectKey } from '../../team/model/members.js';
import { entry, filterKeys, mapValues, nonEmpty, sameJson } from '../../util/json.js';
import { some } from '../../util/text.js';
import { type AccessChange, type Holder, type ObjectChange, type PlanItem, title, warn } from './report.js';

const SPEC: readonly string[] = ['spec'];
const SIMULATED_UID = new RegExp(`${UNASSIGNED}-\\d{20}`, 'g');

/** Of the objects that the owner wrote, in the order of its first write to each. */
export function changesOf(
  { writes }: Outcome,
  isAdopted: (before: KubeObject, after: KubeObject) => boolean = () => false,
): ObjectChange[] {
  return [...writes.values()].flatMap(({ kind: written, before, after }): ObjectChange[] => {
    const kind: ChildKind = { body: [], ...written };
    const found = changeOf(before, after, bodyFields(kind, before, after));
    if (!found) return [];
    const change = kind.confidential ? withoutValues(found) : found;
    return [before && after && isAdopted(before, after) ? { ...change, action: 'adopt' } : change];
  });
}

function withoutValues(change: ObjectChange): ObjectChange {
  const { before, after } = change as { before?: ConfigMap; after?: ConfigMap };
  const hide = (object: ConfigMap | undefined): KubeObject | undefined =>
    object && {
      ...object,
      data: mapValues(object.data ?? {}, (value, key) =>
        before && entry(before.data, key) !== value ? '(new value)' : '(hidden)',
      ),
    };
  return { ...change, before: hide(before), after: hide(after) };
}

/** `undefined` if the two are the same in their labels, annotations, owners and `body`. */
export function changeOf(live?: KubeObject, wanted?: KubeObject, body = SPEC): ObjectChange | undefined {
  const [before, after] = [live, wanted].map((object) => object && shown(object, body));
  const either = after ?? before;
  if (!either || sameJson(before, after)) return undefined;
  const { name, namespace } = either.metadata;
  const action = !before ? 'create' : after ? 'change' : 'remove';
  return { action, kind: either.kind, name, namespace, before, after };
}

function shown(object: KubeObject, body: readonly string[]): KubeObject {
  const { name, namespace, labels, annotations, ownerReferences } = object.metadata;
  const metadata = {
    name,
    namespace,
    labels: nonEmpty(labels),
    annotations: nonEmpty(filterKeys(annotations, (key) => key !== LAST_APPLIED)),
    ownerReferences: nonEmpty(ownerReferences),
  };
  return {
    apiVersion: inPreferredVersion(object).apiVersion,
    kind: object.kind,
    // What tells one new object's UID from another's means nothing outside the simulation.
    metadata: JSON.parse(JSON.stringify(metadata).replaceAll(SIMULATED_UID, UNASSIGNED)) as Metadata,
    ...filterKeys(object, (key) => body.includes(key)),
  };
}

/**
 * Read from the bindings, and not from the spec: a stalled team gains nobody, and a subject added by hand goes. What
 * `existing` bindings give before and after is neither gained nor lost.
 */
export function accessChanges(changes: readonly ObjectChange[], existing: readonly RoleBinding[] = []): AccessChange[] {
  const changed = changes.filter(({ kind }) => kind === ROLE_BINDING.kind);
  const untouched = existing.filter(({ metadata }) => !changed.some(({ name }) => name === metadata.name));
  const holders = (side: 'before' | 'after'): Map<string, Holder> =>
    holdersOf([...untouched, ...changed.flatMap((change) => change[side] ?? [])]);
  const [before, after] = [holders('before'), holders('after')];
  return [
    ...[...before].filter(([id]) => !after.has(id)).map(([, holder]) => ({ change: 'lose' as const, ...holder })),
    ...[...after].filter(([id]) => !before.has(id)).map(([, holder]) => ({ change: 'gain' as const, ...holder })),
  ];
}

/** Each subject once for each role. */
export function holdersOf(bindings: readonly KubeObject[]): Map<string, Holder> {
  return new Map(
    (bindings as RoleBinding[])
      .filter((binding) => !isRequesterBinding(binding))
      .flatMap(({ metadata, roleRef, subjects = [] }) =>
        subjects.map(({ kind, name, namespace = kind === 'ServiceAccount' ? metadata.namespace : undefined }) => {
          const subject = { kind, name, namespace };
          return [`${roleRef.kind} ${roleRef.name} ${subjectId(subject)}`, { role: roleRef.name, subject }] as const;
        }),
      ),
  );
}

/** For access that a change seems to end, and does not. */
export function noteKept(item: PlanItem, holders: readonly Holder[], cause: string): void {
  if (holders.length === 0) return;
  item.keptAccess = [...(item.keptAccess ?? []), ...holders];
  warn(item, `${cause}: ${some(holders.map(({ subject, role }) => `${title(subject)} keeps ${role}`))}.`);
}

/**
 * Those who lose a role, and whom the worker leaves in a binding that is not declared: one who is still a member, the
 * namespace's own ServiceAccounts, and for a day those of a missing class or parent. `bindings` are as the plan leaves them.
 */
export function noteOutsideBindings(
  item: PlanItem,
  changes: readonly ObjectChange[],
  bindings: readonly KubeObject[],
  removals: readonly Removal[] = [],
): void {
  const losers = accessChanges(changes).flatMap((one) => (one.change === 'lose' ? subjectKey(one.subject) : []));
  const outside = bindings.filter(({ metadata }) => !metadata.labels?.[Label.team]);
  const holders = [...holdersOf(outside).values()].filter(({ subject }) => losers.includes(subjectKey(subject)));
  const waitOf = ({ subject }: Holder): string | undefined =>
    removals.find((removal) => removal.subject === subjectKey(subject))?.waitsUntil;
  for (const until of new Set(holders.map(waitOf))) {
    const wait = until ? ` until ${until}, in case the class or the parent comes back` : '';
    const kept = holders.filter((holder) => waitOf(holder) === until);
    noteKept(item, kept, `A RoleBinding that is not declared stays as it is${wait}`);
  }
}
