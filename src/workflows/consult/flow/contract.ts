import * as z from 'zod';
import { type Outcome, outcomeSchema } from '../../../core/events.js';
import { effectSteps } from '../../steps/step.js';
import type { Origin, ScoredReview } from './state.js';

export interface SavedPacket {
  /** From the consultation's folder. */
  path: string;
  /** The digest of each reference in it, by name. */
  references: Record<string, string>;
}

export type PanelResult = {
  /** Reviewers that gave no review, each with the cause. */
  failures: string[];
  review: (Omit<ScoredReview, 'iteration' | 'provenance'> & { round: string; reviewers: string[] }) | null;
};

export interface ConsultEffects {
  /** Writes `consultation.md`. */
  saveRecord(input: { text: string }): void;
  /** The text of `plan.md` if the client has changed it from `known`. */
  findEdit(input: { known: string }): string | null;
  /** Writes `plan.md` and copies its references in, unless the client has changed it: then gives their text. */
  savePlan(input: { text: string; known: string | null }): string | null;
  /** Saves the packet, or says why each reference that keeps it from being complete cannot be included. */
  savePacket(input: { plan: string }): SavedPacket | { problems: string[] };
  /** One blind round on a saved packet. `attempt` differs for each dispatch, and is the same when one is resumed. */
  runPanel(input: { plan: string; packet: SavedPacket; attempt: string }): PanelResult;
  /** Writes the plan over the user's own file. Gives its new digest, or null if it has changed since it was read. */
  replaceOrigin(input: { plan: string; origin: Origin }): string | null;
  /** Copies a round, with its true outcome, to the repository's ledger. Null if there is no repository. */
  publishRound(input: { round: string; origin: string | null }): { case: string; outcome: Outcome } | null;
}

/** What the author's results are checked against. */
export interface ConsultSeen {
  /** Why a reference with this name could not go into a packet, or null. */
  referenceProblem(name: string): string | null;
}

const strings = z.array(z.string());
const textOrNull = z.string().nullable();
const reviewSchema = z.object({
  round: z.string(),
  reviewers: strings,
  rating: z.number(),
  verdict: z.enum(['APPROVED', 'REVISE', 'BLOCKERS']),
  count: z.number(),
  comments: z.array(z.object({ id: z.string(), title: z.string(), detail: z.string(), needsPerson: z.boolean() })),
  notes: strings,
});

export const { act, render } = effectSteps<ConsultEffects>({
  saveRecord: z.void(),
  findEdit: textOrNull,
  savePlan: textOrNull,
  savePacket: z.union([
    z.object({ path: z.string(), references: z.record(z.string(), z.string()) }),
    z.object({ problems: strings }),
  ]),
  runPanel: z.object({ failures: strings, review: reviewSchema.nullable() }),
  replaceOrigin: textOrNull,
  publishRound: z.object({ case: z.string(), outcome: outcomeSchema }).nullable(),
});
