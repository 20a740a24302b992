const MOST_NAMES = 50;

/** Enough for a person to judge a change by. */
export function names(items: readonly string[]): string {
  const more = items.length - MOST_NAMES;
  return [...items.slice(0, MOST_NAMES), ...(more > 0 ? [`and ${more} more`] : [])].join(', ');
}
