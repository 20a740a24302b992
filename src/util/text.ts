/** At most this many code units, and never half a character, which the API server would store as another. */
export function truncate(text: string, length: number): string {
  if (text.length <= length) return text;
  // The copy also lets go of the long text, which a slice would keep in memory.
  return Buffer.from(text.slice(0, length).replace(/[\ud800-\udbff]$/, '')).toString();
}

/** What JSON leaves as it is, and YAML takes only as an escape. */
export const NOT_PLAIN_IN_YAML = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

export function escapeUnit(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** The first few of a list that may be long. */
export function some(items: readonly string[], separator = ', ', most = 5): string {
  return [...items.slice(0, most), ...(items.length > most ? [`and ${items.length - most} more`] : [])].join(separator);
}

/** Users' text must not be able to move the cursor, recolour the terminal, or turn a line around. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, escapeUnit);
}

/** Within a sentence of ours, where it must not pass for part of that, or start a line. */
export function quoted(text: string): string {
  return printable(JSON.stringify(text));
}
