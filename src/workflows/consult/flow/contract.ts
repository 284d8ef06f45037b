import * as z from 'zod';
import { effectSteps } from '../../steps/step.js';
import { type Origin, panelReviewSchema } from './state.js';

/** `path` starts from the consultation's folder. `references` has the digest of each reference, by name. */
const packetSchema = z.object({ path: z.string(), references: z.record(z.string(), z.string()) });
export type SavedPacket = z.infer<typeof packetSchema>;

/** `failures` names each reviewer that gave no review, with the cause. */
const panelResultSchema = z.object({ failures: z.array(z.string()), review: panelReviewSchema.nullable() });
export type PanelResult = z.infer<typeof panelResultSchema>;

export interface ConsultEffects {
  /** Writes `consultation.md`. */
  saveRecord(input: { text: string }): void;
  /** The text of `plan.md` if the client has changed it from `known`. */
  findEdit(input: { known: string }): string | null;
  /** Writes `plan.md` and copies its references in. If the client has changed the file, returns their text instead. */
  savePlan(input: { text: string; known: string | null }): string | null;
  /** Saves the packet, or lists the references that cannot go into it. */
  savePacket(input: { plan: string }): SavedPacket | { problems: string[] };
  /** Holds one blind round on a saved packet. A second try at one iteration calls only those who have not answered. */
  runPanel(input: { plan: string; packet: SavedPacket; iteration: number }): PanelResult;
  /** Marks findings of the plan's case as addressed, so that they do not stand in the way of a later approval. */
  answerFindings(input: { case: string; answers: { finding: string; text: string }[] }): null;
  /** Writes the plan over the user's own file. Returns its new digest, or null if it has changed since it was read. */
  replaceOrigin(input: { plan: string; origin: Origin }): string | null;
}

/** What the author's results are checked against. */
export interface ConsultSeen {
  /** Why a reference with this name could not go into a packet, or null. */
  referenceProblem(name: string): string | null;
}

export const { act, render } = effectSteps<ConsultEffects>({
  saveRecord: z.void(),
  findEdit: z.string().nullable(),
  savePlan: z.string().nullable(),
  savePacket: z.union([packetSchema, z.object({ problems: z.array(z.string()) })]),
  runPanel: panelResultSchema,
  answerFindings: z.null(),
  replaceOrigin: z.string().nullable(),
});
