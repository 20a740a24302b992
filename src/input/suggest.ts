/** Guesses what was meant. */
import type { Schema } from '../api/schema.js';
import { formatPath, type Path } from '../api/validate.js';

/** The candidate that the word is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_\s]/g, '');
  const typed = plain(word);
  let best: { candidate?: string; edits: number } = { edits: typed.length > 5 ? 3 : 2 };
  for (const candidate of candidates) {
    const edits = Math.abs(plain(candidate).length - typed.length) > 2 ? Infinity : distance(typed, plain(candidate));
    if (edits < best.edits) best = { candidate, edits };
  }
  return best.candidate ?? candidates.find((candidate) => typed.length > 3 && plain(candidate).startsWith(typed));
}

/** Edits from one word to the other, where swapping two neighbours is one. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (older[j - 2] ?? Infinity) : Infinity;
      const replaced = (above[j - 1] ?? 0) + Number(a[i - 1] !== b[j - 1]);
      row[j] = Math.min((above[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, replaced, swapped + 1);
    }
    [older, above] = [above, row];
  }
  return above[b.length] ?? 0;
}

/** For a field that is unknown where it stands: a neighbour that it resembles, or the place where it does belong. */
export function fieldAdvice(field: string, knownFields: readonly string[], root: Schema): string {
  const meant = nearest(field, knownFields);
  if (meant) return `Did you mean "${meant}"?`;
  const home = homeOf(field, root);
  return home
    ? `Did you mean ${formatPath(home)}? Check the indentation`
    : `The fields here are ${knownFields.join(', ')}`;
}

/** The shallowest place that has a field of this name. */
function homeOf(field: string, root: Schema): Path | undefined {
  const queue: [Schema, Path][] = [[root, []]];
  for (const [{ properties = {}, items }, path] of queue) {
    if (Object.hasOwn(properties, field)) return [...path, field];
    if (items) queue.push([items, [...path, 0]]);
    for (const [key, inner] of Object.entries(properties)) if (key !== 'status') queue.push([inner, [...path, key]]);
  }
  return undefined;
}

const LOOKALIKES: [RegExp, string][] = [
  [/[\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff]/, 'a no-break or invisible space: retype its spaces'],
  [/[\u2018\u2019\u201c-\u201e]/, 'curly quotes: write straight ones'],
  [/[\u2010-\u2015\u2212]/, 'a typographic dash: write "-"'],
  [/[\uff01-\uff5e]/, 'full-width characters: retype them'],
  [/^```/, 'a Markdown fence: remove it, and the one that closes it'],
];

/** Text that was pasted from a web page or a word processor looks right, so the message has to say what is not. */
export function lookalikeHint(line: string): string {
  const [, hint] = LOOKALIKES.find(([pattern]) => pattern.test(line.replace(/(^| )#.*/, ''))) ?? [];
  return hint ? ` (This line has ${hint}.)` : '';
}
