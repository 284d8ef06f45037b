import * as z from 'zod';
import { usageSchema } from './review.js';

export const workflowNameSchema = z.enum(['consult', 'consolidate', 'receive', 'prove']);
export type WorkflowName = z.infer<typeof workflowNameSchema>;

/** How a person's words reached Gainsay. Only `terminal` and `elicitation` show that no agent stood between. */
export const channelSchema = z.enum(['terminal', 'elicitation', 'command', 'relayed']);
export type Channel = z.infer<typeof channelSchema>;

/** `id` says what the option means, and stays the same when its text or its place changes. */
const optionSchema = z.object({ id: z.string(), text: z.string() });
export type Option = z.infer<typeof optionSchema>;

/** A question as it was asked. Its strings are Markdown. */
export const askedSchema = z.object({
  /** The complete, self-contained question. */
  title: z.string(),
  /** The facts, why the decision is needed, and what it changes. */
  context: z.string(),
  /** The recommendation comes first. */
  options: z.array(optionSchema),
  /** What it decides, however it is worded. Only the answer to such a question is kept when a run starts afresh. */
  about: z.string().optional(),
});
export type Asked = z.infer<typeof askedSchema>;

/** A person's answer to a question. */
export const decisionSchema = z.object({
  /** Exactly as given. */
  words: z.string(),
  /** The chosen option's id, or null for an answer in their own words. */
  option: z.string().nullable(),
  via: channelSchema,
  /** They gave it in an earlier run, and were not asked again. */
  kept: z.boolean().optional(),
});
export type Decision = z.infer<typeof decisionSchema>;

/** A decision that a run was given from the run that it replaces. `name` is the name of its step. */
export const keptDecisionSchema = z.object({ name: z.string(), question: askedSchema, decision: decisionSchema });
export type KeptDecision = z.infer<typeof keptDecisionSchema>;

/** Who did a step. */
export const actorSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('person') }),
  z.object({ kind: z.literal('gainsay') }),
  /** `changed` are files that changed while it had a task that may not write. */
  z.object({ kind: z.literal('host'), changed: z.array(z.string()).optional() }),
  z.object({ kind: z.literal('agent'), name: z.string(), backend: z.string(), usage: usageSchema }),
]);
export type Actor = z.infer<typeof actorSchema>;

export interface StepRecord {
  result: unknown;
  actor: Actor;
  at: string;
  question?: Asked | undefined;
}

/** How a run ended. */
export const endingSchema = z.object({
  /** Markdown. */
  text: z.string(),
  /** False if the answer is no. */
  ok: z.boolean(),
  /** Added to the JSON output. */
  data: z.record(z.string(), z.unknown()).optional(),
  /** What a later run of the workflow may start from. It is never shown. */
  state: z.unknown().optional(),
});
export type Ending = z.infer<typeof endingSchema>;

/** One run of a workflow on a case. */
export interface Run {
  id: string;
  /** Its place among the case's runs, from 1. */
  number: number;
  workflow: WorkflowName;
  /** The version of the workflow that it was started with. */
  version: number;
  input: unknown;
  kept: KeptDecision[];
  at: string;
  /** By step id, in the order in which they were done. */
  steps: Map<string, StepRecord>;
  ending: Ending | null;
}

/** A step's id is its name, its count among the steps of that name, and the number of any run but the first. */
export function stepId(name: string, count: number, run: number): string {
  return `${name}-${count}${run > 1 ? `.${run}` : ''}`;
}

export function stepName(id: string): string {
  return id.slice(0, id.lastIndexOf('-'));
}

export function hasStep({ steps }: Run, name: string): boolean {
  return [...steps.keys()].some((id) => stepName(id) === name);
}

export function chosenOption({ options }: Asked, { option }: Decision): Option | undefined {
  return options.find(({ id }) => id === option);
}
