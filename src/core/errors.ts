/**
 * An error that the user can fix. `code` is stable; `message` says what went wrong, where, and what to do.
 * Anything else that is thrown is a bug in Gainsay.
 */
export class GainsayError extends Error {
  override readonly name = 'GainsayError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether `error` is a system error with one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** A code and a message for anything that was thrown. What is neither ours nor the system's is a bug. */
export function describeError(error: unknown): { code: string; message: string } {
  if (error instanceof GainsayError) return error;
  if (error instanceof Error && 'syscall' in error) return { code: 'system', message: error.message };
  const detail = error instanceof Error && error.stack ? error.stack : errorMessage(error);
  return { code: 'internal', message: `This is a bug in Gainsay. Please report it.\n${detail}` };
}

/** What `compute` gives, or `fallback` if it throws. Use it only where the cause of a failure does not matter. */
export function tryOr<Result, Fallback>(compute: () => Result, fallback: Fallback): Result | Fallback {
  try {
    return compute();
  } catch {
    return fallback;
  }
}

/** For a promise's `catch`: gives null for a `GainsayError`, and throws a bug on. */
export function nullIfRefused(error: unknown): null {
  if (error instanceof GainsayError) return null;
  throw error;
}

/** What `read` gives, or null if it throws a `GainsayError`. */
export function orNull<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    return nullIfRefused(error);
  }
}

/** A `GainsayError` with advice added to its message. Any other error comes back as it is. */
export function withAdvice(error: unknown, advice: string): unknown {
  return error instanceof GainsayError ? new GainsayError(error.code, `${error.message}\n${advice}`) : error;
}
