import { errorMessage, GainsayError } from '../../core/errors.js';

/** A code and a message for anything that was thrown. What is neither ours nor the system's is a bug. */
export function describeError(error: unknown): { code: string; message: string } {
  if (error instanceof GainsayError) return error;
  if (error instanceof Error && 'syscall' in error) return { code: 'system', message: error.message };
  const detail = error instanceof Error && error.stack ? error.stack : errorMessage(error);
  return { code: 'internal', message: `This is a bug in Gainsay. Please report it.\n${detail}` };
}
