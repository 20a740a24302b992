/** Plays the worker's actions on copies of the live objects, and says what they came to. It is pure. */
import { JsonPatch } from 'cdk8s';
import type { Action } from '../../apply/actions.js';
import { bodyFields, type ChildKind, findDrift, undo } from '../../apply/drift.js';
import { subjectId } from '../../controllers/teamspace/members.js';
import { type ConfigMap, ROLE_BINDING, type RoleBinding } from '../../kube/builtin.js';
import { identityOf, isKind } from '../../kube/kinds.js';
import { type KubeObject, LAST_APPLIED, type PatchOperation } from '../../kube/objects.js';
import { entry, filterKeys, mapValues, nonEmpty, sameJson } from '../../support/json.js';
import type { AccessChange, Holder, ObjectChange } from './report.js';

/** The live objects, by `identityOf`. */
export type ObjectMap = Map<string, KubeObject>;

export function objectMap(objects: readonly KubeObject[]): ObjectMap {
  return new Map(objects.map((object) => [identityOf(object, object.metadata), object]));
}

/** Actions on other kinds than `kinds`, such as the owner's finalizer, are bookkeeping, and are left out. */
export function play(
  actions: readonly Action<unknown>[],
  live: ObjectMap,
  kinds: readonly ChildKind[],
  isAdopted: (object: KubeObject) => boolean,
): { changes: ObjectChange[]; after: ObjectMap } {
  const after = new Map(live);
  const touched = new Map<string, ChildKind>();
  for (const action of actions) {
    if (action.type === 'store' || action.type === 'confirm' || (action.type === 'patch' && action.subresource))
      continue;
    const kind =
      kinds.find((candidate) => candidate === action.kind) ?? kinds.find((candidate) => isKind(action.kind, candidate));
    if (!kind) continue;
    const id = identityOf(kind, action.object.metadata);
    const current = after.get(id);
    touched.set(id, kind);
    if (action.type === 'delete') after.delete(id);
    else if (action.type === 'apply') after.set(id, current ? applied(kind, action.object, current) : action.object);
    else after.set(id, patched(current ?? action.object, action.operations));
  }
  const changes = [...touched].flatMap(([id, kind]): ObjectChange[] => {
    const before = live.get(id);
    const found = changeOf(before, after.get(id), bodyFields(kind, before, after.get(id)));
    if (!found) return [];
    const change = kind.confidential ? withoutValues(found) : found;
    return [before && change.after && isAdopted(before) ? { ...change, action: 'adopt' } : change];
  });
  return { changes, after };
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

/** Only what has drifted is rewritten, so neither the server's defaults nor its spelling show up as changes. */
function applied(kind: ChildKind, desired: KubeObject, live: KubeObject): KubeObject {
  const { labels = {}, annotations = {} } = live.metadata;
  return patched(
    { ...live, metadata: { ...live.metadata, labels, annotations } },
    undo(findDrift(kind, desired, live)),
  );
}

function patched(object: KubeObject, operations: readonly PatchOperation[]): KubeObject {
  // The library refuses the key `__proto__`, which is a fine name for a file, so it goes by another meanwhile.
  const rename = (from: string, to: string, value: unknown): KubeObject =>
    JSON.parse(JSON.stringify(value).replaceAll(`"${from}":`, `"${to}":`)) as KubeObject;
  const steps = operations.map((step) => {
    const path = step.path.replace(/\/__proto__$/, '$& ');
    if (step.op === 'copy') return JsonPatch.copy(step.from, path);
    return step.op === 'remove' ? JsonPatch.remove(path) : JsonPatch[step.op](path, step.value);
  });
  return rename('__proto__ ', '__proto__', JsonPatch.apply(rename('__proto__', '__proto__ ', object), ...steps));
}

/** `undefined` if the two are the same in their labels, annotations, owners and `body`. */
export function changeOf(
  live: KubeObject | undefined,
  wanted: KubeObject | undefined,
  body: readonly string[],
): ObjectChange | undefined {
  const [before, after] = [live, wanted].map((object) => object && shown(object, body));
  const either = after ?? before;
  if (!either || sameJson(before, after)) return undefined;
  const { name, namespace } = either.metadata;
  return {
    action: !before ? 'create' : after ? 'change' : 'remove',
    kind: either.kind,
    name,
    namespace,
    before,
    after,
  };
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
    apiVersion: object.apiVersion,
    kind: object.kind,
    metadata,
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
  const grants = (side: 'before' | 'after'): Map<string, Holder> =>
    holdersOf([...untouched, ...changed.flatMap((change) => change[side] ?? [])]);
  const [before, after] = [grants('before'), grants('after')];
  return [
    ...[...before].filter(([id]) => !after.has(id)).map(([, grant]) => ({ change: 'lose' as const, ...grant })),
    ...[...after].filter(([id]) => !before.has(id)).map(([, grant]) => ({ change: 'gain' as const, ...grant })),
  ];
}

/** Each subject once for each role. */
export function holdersOf(bindings: Iterable<KubeObject>): Map<string, Holder> {
  return new Map(
    ([...bindings] as RoleBinding[]).flatMap(({ metadata, roleRef, subjects = [] }) =>
      subjects.map(({ kind, name, namespace = kind === 'ServiceAccount' ? metadata.namespace : undefined }) => {
        const subject = { kind, name, namespace };
        return [`${roleRef.kind} ${roleRef.name} ${subjectId(subject)}`, { role: roleRef.name, subject }] as const;
      }),
    ),
  );
}
