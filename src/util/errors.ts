/** The command's exit codes. Scripts rely on them. */
export const Exit = { good: 0, wrong: 1, usage: 2, unknown: 3 } as const;
export type ExitCode = (typeof Exit)[keyof typeof Exit];

/** An expected failure, whose message names the cause and the next step. It is shown without a stack trace. */
export class CliError extends Error {
  constructor(
    message: string,
    readonly exitCode: ExitCode = Exit.wrong,
  ) {
    super(message);
  }
}

// Node's own errors fail `instanceof Error` when they cross a realm, so these two look at the shape.
export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | undefined)?.message;
  return typeof message === 'string' && message ? message : (codeOf(error) ?? String(error));
}

/** The system error code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** For work whose failure only means that there is no result. */
export function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
