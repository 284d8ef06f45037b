import { errorMessage, GainsayError } from '../core/errors.js';
import { printable } from '../core/text.js';
import { inToolTerms } from './text/terms.js';
import type { ToolName } from './tools.js';

/** What a call comes to. It crosses a process boundary, so it is plain JSON. */
export interface Reply {
  /** What the agent is told first, whoever answers a question: warnings, and news for the person. */
  preface?: string[];
  text: string;
  error?: { code: string; message: string };
  /** A question that may go straight to the person. `text` has the agent relay it. */
  question?: { case: string; step: string; markdown: string };
}

/** Messages that quote the agent's own words, which must come back as they were. */
const QUOTING = ['refused', 'not-configured'];

export function failure(error: unknown, tool: ToolName): Reply {
  const reply = (code: string, message: string): Reply => ({
    text: `Error (${code}): ${message}`,
    error: { code, message },
  });
  if (error instanceof GainsayError)
    return reply(
      error.code,
      QUOTING.includes(error.code) ? printable(error.message) : inToolTerms(error.message, tool),
    );
  if (error instanceof Error && 'syscall' in error) return reply('system', error.message);
  const detail = error instanceof Error && error.stack ? error.stack : errorMessage(error);
  return reply('internal', `This is a bug in Gainsay. Please report it.\n${detail}`);
}
