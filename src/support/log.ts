type Write = (fields: Record<string, unknown>, message: string) => void;

/** The part of a structured logger that is used here. Users' text is safe in both arguments: lines are JSON. */
export interface Logger {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}
