import { describeError, GainsayError } from '../core/errors.js';
import { printable } from '../core/text.js';
import { inToolTerms } from './text/terms.js';
import type { ToolName } from './tools.js';

/** The result of a tool call. It crosses a process boundary, so it is plain JSON. */
export interface Reply {
  /** Warnings and notices. The agent gets these even if the question goes to the person in a form. */
  preface?: string[];
  text: string;
  error?: { code: string; message: string };
  /** A question that a form could put to the person. Without a form, `text` asks the agent to relay it. */
  question?: { case: string; step: string; markdown: string };
}

/** Errors that quote the agent's own words, and so must not be reworded. */
const QUOTING = ['refused', 'not-configured'];

export function errorReply(error: unknown, tool: ToolName): Reply {
  const { code, message: given } = describeError(error);
  const message =
    error instanceof GainsayError && !QUOTING.includes(code) ? inToolTerms(given, tool) : printable(given);
  return { text: `Error (${code}): ${message}`, error: { code, message } };
}
