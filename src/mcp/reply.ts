import { GainsayError, messageOf } from '../core/errors.js';
import { inToolTerms } from './text/terms.js';

/** What a call comes to. It crosses a process boundary, so it is plain JSON. */
export interface Reply {
  text: string;
  error?: { code: string; message: string };
  /** A question that may go straight to the person. `text` then has the agent relay it. */
  question?: { case: string; step: string; markdown: string };
}

export function failure(error: unknown): Reply {
  const reply = (code: string, message: string): Reply => ({
    text: `Error (${code}): ${message}`,
    error: { code, message },
  });
  if (error instanceof GainsayError) return reply(error.code, inToolTerms(error));
  if (error instanceof Error && 'syscall' in error) return reply('system', error.message);
  const detail = error instanceof Error && error.stack ? error.stack : messageOf(error);
  return reply('internal', `This is a bug in Gainsay. Please report it.\n${detail}`);
}
