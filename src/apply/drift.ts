/**
 * How a live object differs from the one that was synthesized. A forced apply restores what was changed or removed,
 * but keeps what others added, such as a scopeSelector that switches a quota off. So additions are told apart.
 */
import { bodyOf } from '../api/manifests.js';
import { GROUP } from '../api/names.js';
import { sameQuantity } from '../api/quantity.js';
import { formatPath } from '../api/validate.js';
import { groupOf, type Kind } from '../kube/kinds.js';
import {
  FIELD_MANAGER,
  type FieldSet,
  type KubeObject,
  type OwnerReference,
  type PatchOperation,
  pointer,
} from '../kube/objects.js';
import { entry, isRecord, sameJson } from '../util/json.js';
import { truncate } from '../util/text.js';

export interface ChildKind<T extends KubeObject = KubeObject> extends Kind<T> {
  /** The top-level fields that are wholly ours. */
  readonly body: readonly string[];
  /** Dotted paths that the server will not change. A difference there takes a new object. */
  readonly immutable?: readonly string[];
  /** Values below a field of this name are quantities, which the server respells. */
  readonly quantitiesUnder?: string;
  /**
   * The server fills in many defaults, and merges lists by key. A field that we do not declare then counts as an
   * addition only if some manager wrote it.
   */
  readonly defaulted?: boolean;
  /** Dotted paths whose values the server picks. */
  readonly assigned?: readonly string[];
  /** Dotted paths that the server fills in from each other, so that a value there is an addition though nobody wrote it. */
  readonly aliases?: readonly string[];
  /** Differences that are no drift. */
  readonly accepts?: (difference: Difference) => boolean;
  /** In place of a body, only the fields that are declared are ours. */
  readonly partial?: boolean;
  /** No value of it may be shown. */
  readonly confidential?: boolean;
}

type FieldPath = readonly (string | number)[];

export interface Difference {
  path: FieldPath;
  desired: unknown;
  live: unknown;
  /** An apply does not undo it. */
  added: boolean;
  confidential?: boolean;
}

/** Says which labels and annotations are ours to remove when they are not declared. All others are left alone. */
export type OwnsMetadata = (field: 'labels' | 'annotations', key: string) => boolean;

/** A map with more added keys differs as a whole. Naming each would take long, and a patch holds only so many steps. */
const MOST_ADDITIONS = 50;

export function findDrift(kind: ChildKind, desired: KubeObject, live: KubeObject, owns?: OwnsMetadata): Difference[] {
  const found: Difference[] = [];
  const differs = (path: FieldPath, want: unknown, have: unknown, added = false): void =>
    void found.push({ path, desired: want, live: have, added, ...(kind.confidential && { confidential: true }) });

  const compareMetadata = (path: FieldPath, want: unknown, have: unknown): void => {
    for (const field of ['labels', 'annotations'] as const) {
      const [wanted, held] = [want, have].map((metadata) => (metadata as KubeObject['metadata'] | undefined)?.[field]);
      for (const [key, value] of Object.entries(wanted ?? {})) {
        if (entry(held, key) !== value) differs([...path, field, key], value, entry(held, key));
      }
      for (const key of owns || path.length > 1 ? Object.keys(held ?? {}) : []) {
        if (entry(wanted, key) !== undefined) continue;
        // What we alone wrote in a template goes with the next apply.
        const [at, isTemplate] = [[...path, field, key], path.length > 1];
        if (isTemplate ? sameJson(writersOf(live, at), [FIELD_MANAGER]) : owns?.(field, key))
          differs(at, undefined, held?.[key], !isTemplate);
      }
    }
  };

  const compare = (path: FieldPath, want: unknown, have: unknown): void => {
    if (want === undefined) {
      if (have === undefined || have === null) return;
      const inList = path.some((step) => typeof step === 'number');
      if (kind.partial) {
        if (!inList && sameJson(writersOf(live, path), [FIELD_MANAGER])) differs(path, want, have);
      } else if (!kind.defaulted) differs(path, want, have, !inList);
      else if (kind.aliases?.includes(path.join('.'))) differs(path, want, have, true);
      else if (!kind.assigned?.includes(path.join('.')) && isAddition(live, path, have))
        differs(path, want, have, true);
    } else if (Array.isArray(want) && Array.isArray(have)) {
      const indexes = kind.partial && have.length > want.length ? ownItems(live, path, have) : [...have.keys()];
      if (want.length !== indexes.length) differs(path, want, have, kind.defaulted && have.length > want.length);
      else indexes.forEach((at, index) => compare([...path, at], want[index], have[at]));
    } else if (isRecord(want) && isRecord(have)) {
      // A pod template's labels and annotations are shared too: `kubectl rollout restart` writes one.
      if (path.at(-1) === 'metadata') return compareMetadata(path, want, have);
      if (!kind.partial && Object.keys(have).length > Object.keys(want).length + MOST_ADDITIONS)
        return differs(path, want, have, true);
      for (const key of new Set([...Object.keys(want), ...Object.keys(have)])) {
        compare([...path, key], entry(want, key), entry(have, key));
      }
    } else if (want !== have) {
      const isQuantity = kind.quantitiesUnder !== undefined && path.includes(kind.quantitiesUnder);
      if (isQuantity && sameQuantity(want as string, have as string)) return;
      // Ports are merged by their number, so an apply would keep the old one beside it if a patch wrote that.
      differs(path, want, have, kind.defaulted === true && path.at(-1) === 'containerPort');
    }
  };

  compareMetadata(['metadata'], desired.metadata, live.metadata);
  found.push(...ownerDrift(desired.metadata.ownerReferences ?? [], live.metadata.ownerReferences));
  for (const field of bodyFields(kind, desired, live)) compare([field], desired[field], live[field]);
  return found.filter((difference) => !kind.accepts?.(difference));
}

export function bodyFields({ partial, body }: ChildKind, ...objects: (KubeObject | undefined)[]): readonly string[] {
  return partial ? [...new Set(objects.flatMap((object) => (object ? Object.keys(bodyOf(object)) : [])))] : body;
}

/** Each difference sets the whole list, so undoing it twice removes nobody else's reference. */
function ownerDrift(wanted: OwnerReference[], live: OwnerReference[] | undefined): Difference[] {
  const path = ['metadata', 'ownerReferences'];
  const isWanted = ({ uid }: OwnerReference): boolean => wanted.some((owner) => owner.uid === uid);
  const staying = live?.filter((owner) => groupOf(owner) !== GROUP || isWanted(owner)) ?? [];
  const whole = [...staying.filter((owner) => !isWanted(owner)), ...wanted];
  const missing = wanted.some(
    (owner) => !staying.some((held) => sameJson(owner, { ...held, apiVersion: owner.apiVersion })),
  );
  return [
    ...(missing ? [{ path, desired: whole, live, added: false }] : []),
    ...(staying.length < (live?.length ?? 0) ? [{ path, desired: staying, live, added: true }] : []),
  ];
}

/** The indexes of a list, less those of the items that others added where the server merges by key. */
function ownItems(live: KubeObject, path: FieldPath, list: readonly unknown[]): number[] {
  const isOurs = (field: FieldPath): boolean => writersOf(live, field).includes(FIELD_MANAGER);
  const mayBeShared = list.length <= MOST_ADDITIONS && isOurs(path);
  return [...list.keys()].filter((index) => !mayBeShared || isOurs([...path, index]));
}

/** An empty struct is how the server spells "unset", and a client that writes the whole object back claims it. */
function isAddition(live: KubeObject, path: FieldPath, value: unknown): boolean {
  return !(isRecord(value) && Object.keys(value).length === 0) && writersOf(live, path).length > 0;
}

const LONGEST_VALUE = 80;

/** `spec.hard.pods is "2", not "4"`. */
export function describeDifference({ path, desired, live, confidential }: Difference): string {
  return confidential ? `${formatPath(path)} differs` : `${formatPath(path)} is ${show(live)}, not ${show(desired)}`;
}

export function show(value: unknown): string {
  const text = JSON.stringify(value) ?? 'unset';
  return text.length > LONGEST_VALUE ? `${truncate(text, LONGEST_VALUE)}…` : text;
}

export function needsReplacing(kind: ChildKind, drift: readonly Difference[]): boolean {
  return drift.some(({ path }) => kind.immutable?.some((field) => `${path.join('.')}.`.startsWith(`${field}.`)));
}

/** A JSON patch that undoes these differences. */
export function undo(drift: readonly Difference[]): PatchOperation[] {
  return drift.toReversed().map(({ path, desired, live }): PatchOperation => {
    if (desired === undefined) return { op: 'remove', path: pointer(...path) };
    const op = typeof path.at(-1) === 'number' && live !== undefined ? 'replace' : 'add';
    return { op, path: pointer(...path), value: desired };
  });
}

/** Who else wrote the fields that differ. The server keeps no record of who removed a field. */
export function blame(live: KubeObject, drift: readonly Difference[]): string[] {
  const writers = drift.slice(0, MOST_ADDITIONS).flatMap(({ path }) => writersOf(live, path));
  return [...new Set(writers)].filter((manager) => manager !== FIELD_MANAGER);
}

/** The managers that own the field, or something in it, or the atomic value that it is part of. */
export function writersOf(live: KubeObject, path: FieldPath): string[] {
  const owns = (fields: FieldSet | undefined, value: unknown, depth: number): boolean => {
    const step = path[depth];
    if (!fields || step === undefined) return fields !== undefined;
    const inner = (value as Record<string | number, unknown> | undefined)?.[step];
    const named = typeof step === 'string' ? fields[`f:${step}`] : undefined;
    if (named) return owns(named, inner, depth + 1);
    if (depth > 0 && isLeaf(fields)) return true;
    if (typeof step === 'string') return false;
    const key = Object.keys(fields).find((name) => name.startsWith('k:') && hasKey(inner, name.slice(2)));
    return key !== undefined && owns(fields[key], inner, depth + 1);
  };
  return (live.metadata.managedFields ?? [])
    .filter(({ fieldsV1, subresource }) => subresource !== 'status' && owns(fieldsV1, live, 0))
    .map(({ manager }) => manager);
}

/** Remembered, since a set can have thousands of fields, and is asked about each. */
const leaves = new WeakMap<FieldSet, boolean>();

function isLeaf(fields: FieldSet): boolean {
  if (!leaves.has(fields)) leaves.set(fields, Object.keys(fields).length === 0);
  return leaves.get(fields) === true;
}

function hasKey(item: unknown, keyJson: string): boolean {
  return isRecord(item) && Object.entries(JSON.parse(keyJson) as object).every(([name, value]) => item[name] === value);
}
