import * as z from 'zod';
import type { Channel } from '../../../core/run.js';
import { effectSteps } from '../../steps/step.js';
import { findingSchema, type Origin, panelReviewSchema } from './state.js';

/** `path` starts from the consultation's folder. `references` has the digest of each reference, by name. */
const packetSchema = z.object({ path: z.string(), references: z.record(z.string(), z.string()) });
export type SavedPacket = z.infer<typeof packetSchema>;

/** `failures` names each reviewer that gave no review, with the cause. */
const panelResultSchema = z.object({ failures: z.array(z.string()), review: panelReviewSchema.nullable() });
export type PanelResult = z.infer<typeof panelResultSchema>;

/** What the plan's case holds, whoever put it there. */
const caseReportSchema = z.object({
  /** Null if there is no case in a repository's ledger. */
  label: z.string().nullable(),
  lastOutcome: z.string().nullable(),
  open: z.array(findingSchema.extend({ blocks: z.boolean() })),
  /** What a person has decided with `gainsay decide`, and no round has yet seen followed. */
  decided: z.array(z.object({ title: z.string(), text: z.string() })),
  gateOpen: z.boolean(),
  /** What closes the gate, in sentences, apart from the want of an approving review. */
  obstacles: z.array(z.string()),
});
export type CaseReport = z.infer<typeof caseReportSchema>;

/** The author's correction of a finding, or the client's word on it. `finding` is its permanent id. */
export type FindingAnswer = { finding: string; text: string } & (
  | { kind: 'applied' }
  | { kind: 'resolved' | 'risk-accepted'; via: Channel }
);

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
  inspectCase(input: { plan: string }): CaseReport;
  /** Records answers in the plan's case, so that their findings do not stand in the way of a later approval. */
  answerFindings(answers: FindingAnswer[]): void;
  /** Writes the plan over the user's own file. Returns its new digest, or null if it has changed since it was read. */
  replaceOrigin(input: { plan: string; origin: Origin }): string | null;
}

/** What the author's results are checked against. */
export interface ConsultSeen {
  /** Why a reference with this name could not go into a packet, or null. */
  referenceProblem(name: string): string | null;
}

export const { act, render } = effectSteps<ConsultEffects>({
  findEdit: z.string().nullable(),
  savePlan: z.string().nullable(),
  savePacket: z.union([packetSchema, z.object({ problems: z.array(z.string()) })]),
  runPanel: panelResultSchema,
  inspectCase: caseReportSchema,
  replaceOrigin: z.string().nullable(),
});
