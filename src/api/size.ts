/** How large an object may be, so that what the CRDs accept can also be applied, and has room for its status. */
import { type KubeObject, LAST_APPLIED } from '../kube/objects.js';
import { filterKeys } from '../util/json.js';
import { ADMISSION_ONLY, type Rule } from './schema.js';

export const KIB = 1024;
/** etcd takes 1.5 MiB. The rest is for the conditions, our finalizer and the server's own metadata. */
export const MOST_STORED = 1520 * KIB;
/** Kubernetes allows 256 KiB. The rest is for our own annotations. */
export const MOST_ANNOTATIONS = 255 * KIB;

/** JSON, as the API server or an apply spells it, takes two bytes for the first of these, and six for the second. */
const SHORT_ESCAPES = String.raw`["\\\t\n\r]`;
const LONG_ESCAPES = String.raw`[<>&\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]`;
/** The ones that `JSON.stringify` leaves as they are. */
const ESCAPED_BY_OTHERS = /[<>&\x7f-\x9f\u2028\u2029]/g;
const AS_STORED = 'as stored, where each <, >, & and control character takes 6 bytes';

export function storedSize(value: unknown): number {
  const text = JSON.stringify(value) ?? '';
  return Buffer.byteLength(text) + 5 * (text.length - text.replace(ESCAPED_BY_OTHERS, '').length);
}

/** Of what users write. */
export function declaredSize({ metadata: { labels, annotations }, spec }: KubeObject): number {
  return storedSize([labels, filterKeys(annotations, (key) => key !== LAST_APPLIED), spec]);
}

export function tooLarge(what: string, size: number): string {
  return `${what} takes ${Math.ceil(size / KIB)} KiB ${AS_STORED}, and the limit is ${MOST_STORED / KIB} KiB. Shorten its longest texts`;
}

/** `size` is CEL for the bytes of one item `x` of a list, or of the entry under one key `x` of a map. */
export function totalRule(size: string, most: number, what: string): Rule {
  return {
    rule: `self.map(x, ${size}).sum() <= ${most}`,
    message: `${what} must come to at most ${most / KIB} KiB in all. Shorten or remove some`,
  };
}

/** `text` is CEL for the text of `x`. What was stored before this rule came is bounded by its real size alone. */
export function storedTotalRule(text: string, most: number, what: string): Rule {
  const count = (characters: string): string => `size(${text}.findAll(${JSON.stringify(characters)}))`;
  const size = `size(bytes(${text})) + ${count(SHORT_ESCAPES)} + 5 * ${count(LONG_ESCAPES)}`;
  return { ...totalRule(size, most, `${what}, ${AS_STORED},`), [ADMISSION_ONLY]: true };
}
