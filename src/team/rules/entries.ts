/** The entries of a rule's list: their one spelling, and which of two allows more. */
import type { Rules } from '../../api/rules.js';

/** A runtime takes the first of several segments for a registry if it looks like one. */
export const HAS_REGISTRY = '^([^/]*[.:A-Z][^/]*|localhost)/';

/** With its registry, and with a slash at the end, so that it is a prefix of whole segments. */
function imagePrefix(written: string): string {
  const path = written.replace(/\/?$/, '/');
  const home = new RegExp(HAS_REGISTRY).test(path) ? '' : written.includes('/') ? 'docker.io/' : 'docker.io/library/';
  return (home + path).toLowerCase().replace(/^index\.docker\.io\//, 'docker.io/');
}

/** `docker.io/nginx` is both the name of an image in the library, and the start of a publisher's. */
export function imagePrefixes(written: string): string[] {
  const [, official] = /^(?:index\.)?docker\.io\/(?!library$)([^/]+)$/i.exec(written) ?? [];
  return [imagePrefix(written), ...(official ? [`docker.io/library/${official}/`] : [])];
}

export function hostName(written: string): string {
  return written.toLowerCase().replace(/\.$/, '');
}

/**
 * The first and the last address of a range, padded so that they compare as text: 12 decimal digits, or 32 hexadecimal
 * ones. Kubernetes 1.30 has no CEL functions for addresses.
 */
export function boundsOf(range: string): [string, string] {
  const [address = '', length] = range.split('/');
  const [bits, radix, width] = address.includes(':') ? [16, 16, 4] : [8, 10, 3];
  const parts = radix === 16 ? groupsOf(address) : address.split('.').map(Number);
  const free = (index: number): number => 2 ** Math.min(bits, Math.max(0, bits * (index + 1) - Number(length))) - 1;
  const padded = (values: number[]): string => values.map((part) => part.toString(radix).padStart(width, '0')).join('');
  return [padded(parts.map((part, i) => part & ~free(i))), padded(parts.map((part, i) => part | free(i)))];
}

function groupsOf(address: string): number[] {
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const zeros = Array<string>(Math.max(0, 8 - head.length - tail.length)).fill('0');
  return [...head, ...zeros, ...tail].map((group) => parseInt(group, 16));
}

const COVERS: Partial<Record<keyof Rules, (wide: string, narrow: string) => boolean>> = {
  images: (wide, narrow) => narrow.startsWith(wide),
  hosts: (wide, narrow) => wide.startsWith('*.') && narrow.endsWith(wide.slice(1)),
  tolerations: (wide, narrow) => narrow.startsWith(`${wide}=`),
  externalIPs(wide, narrow) {
    const [[first, last], [from, to]] = [boundsOf(wide), boundsOf(narrow)];
    return first.length === from.length && first <= from && to <= last;
  },
};

/** Whether the first entry allows all that the second does. */
export function covers(list: keyof Rules, wide: string, narrow: string): boolean {
  return wide === narrow || (COVERS[list]?.(wide, narrow) ?? false);
}
