import * as z from 'zod';
import { usageSchema } from './review.js';

export const workflowNameSchema = z.enum(['consult', 'consolidate', 'receive']);
export type WorkflowName = z.infer<typeof workflowNameSchema>;

/** How a person's words reached Gainsay. Only `terminal` and `elicitation` show that no agent stood between. */
export const channelSchema = z.enum(['terminal', 'elicitation', 'command', 'relayed']);
export type Channel = z.infer<typeof channelSchema>;

/** A person's answer to a question. */
export interface Decision {
  /** Exactly as given. */
  words: string;
  /** The option's number, from 1, if the words are a bare choice and nothing more. */
  choice: number | null;
  via: Channel;
}

/** Who really did a step. */
export const doerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('person') }),
  z.object({ kind: z.literal('gainsay') }),
  /** `changed` are files that changed while it had a task that may not write. */
  z.object({ kind: z.literal('host'), changed: z.array(z.string()).optional() }),
  z.object({ kind: z.literal('agent'), name: z.string(), backend: z.string(), usage: usageSchema }),
]);
export type Doer = z.infer<typeof doerSchema>;

export interface StepRecord {
  result: unknown;
  doer: Doer;
  at: string;
}

/** One run of a workflow on a case: its input, and the result of every step so far. */
export interface Run {
  id: string;
  /** Its place among the case's runs, from 1. */
  number: number;
  workflow: WorkflowName;
  input: unknown;
  at: string;
  steps: Map<string, StepRecord>;
}
