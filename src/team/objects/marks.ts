/** How one of `objects` or `copies` shows that it is the worker's, and that it is as the worker left it. */
import { createHash } from 'node:crypto';
import { bodyOf } from '../../api/manifests.js';
import { Annotation } from '../../api/names.js';
import { FIELD_MANAGER, type KubeObject, type Stored } from '../../kube/objects.js';
import { isRecord } from '../../util/json.js';

export type ObjectOrigin = 'Created' | 'Adopted' | 'Copied';

export function withMark(object: KubeObject, origin: ObjectOrigin): KubeObject {
  const { kind, metadata } = object;
  const annotations = { ...metadata.annotations, [Annotation.object]: `${origin}/${kind}/${metadata.name}` };
  return { ...object, metadata: { ...metadata, annotations } };
}

/** Unset if it has no mark, or one that was copied from another object. */
export function originOfObject({ kind, metadata }: KubeObject): ObjectOrigin | undefined {
  const [origin, ...rest] = metadata.annotations?.[Annotation.object]?.split('/') ?? [];
  return rest.join('/') === `${kind}/${metadata.name}` ? (origin as ObjectOrigin) : undefined;
}

export function digest(value: unknown): string {
  const sorted = (_: string, item: unknown): unknown =>
    isRecord(item) ? Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)) : item;
  const text = JSON.stringify(value, sorted) ?? '';
  return createHash('sha256').update(text).digest('base64url').slice(0, 16);
}

interface Digests {
  /** Whoever changes or removes a field of ours takes it out of our entry in managedFields, whatever its kind. */
  fields: string;
  body: string;
}

export const DIGESTS = Symbol();
type Summary = Stored & { [DIGESTS]?: Digests };

export function digestOf(object: Summary, part: keyof Digests): string {
  const ours = object.metadata.managedFields?.find(
    ({ manager, operation }) => manager === FIELD_MANAGER && operation === 'Apply',
  );
  return object[DIGESTS]?.[part] ?? digest(part === 'body' ? bodyOf(object) : [ours?.time, ours?.fieldsV1]);
}

export function isSummary(object: Summary): boolean {
  return object[DIGESTS] !== undefined;
}
