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
