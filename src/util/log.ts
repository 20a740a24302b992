/** The part of a structured logger that is used here. Users' text is safe in both arguments: lines are JSON. */
export type Logger = Record<
  'debug' | 'info' | 'warn' | 'error',
  (fields: Record<string, unknown>, message: string) => void
>;
