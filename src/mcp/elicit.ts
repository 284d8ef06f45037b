import {
  acceptedContent,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Reply } from './reply.js';

type Question = NonNullable<Reply['question']>;

/** A question that the client is putting to the person. `count` is how many this one call has asked. */
export interface Asked {
  reply: Reply & { question: Question };
  count: number;
}

const FORM = z.object({ answer: z.string().describe('A number from the list, or your own words') });

/** A bare `elicitation` capability means forms. */
export function takesForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** Has the client ask, and call again with `key`. For a client of an older protocol the SDK plays that part. */
export function elicitation(key: string, message: string): InputRequiredResult {
  return inputRequired({
    inputRequests: { question: inputRequired.elicit({ message, requestedSchema: FORM }) },
    requestState: key,
  });
}

/** The person's words, or null if they closed the form or nobody was there. */
export function elicitedWords({ mcpReq }: ServerContext): string | null {
  const words = acceptedContent(mcpReq.inputResponses, 'question', FORM)?.answer;
  return words?.trim() ? words : null;
}
