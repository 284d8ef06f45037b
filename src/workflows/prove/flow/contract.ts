import * as z from 'zod';
import { type Reproduction, reproductionSchema } from '../../../core/proof.js';
import { type Ending, endingSchema } from '../../../core/run.js';
import { effectSteps } from '../../steps/step.js';

/** A finding to reproduce. */
export interface Target {
  id: string;
  label: string;
  /** The file that it is about. */
  path: string | null;
  /** The revision on which it was raised, and that revision's base, as git trees. */
  reviewed: { digest: string; tree: string; baseTree: string };
  /** Whether the author may look through the project. Otherwise `material` holds what it needs. */
  readsFiles: boolean;
  material: { title: string; text: string }[];
}

/** What the command was asked. `named` are the labels of the findings that the user chose, if any. */
export interface Request {
  named: string[];
  keep: boolean;
}

export interface ProveInput extends Request {
  targets: Target[];
  /** How many rounds the case had had. After another, the findings may differ. */
  rounds: number;
  /** Run each reproduction as it arrives. A host writes one at a time, and may leave before the last. */
  singly?: boolean;
}

/** The result of the task. */
export const proposalSchema = z.strictObject({
  files: z.array(z.strictObject(reproductionSchema.shape.files.element.shape)),
  setup: z.string().nullable(),
  control: z.string().nullable(),
  command: z.string().nullable(),
  failure: z.string().nullable(),
  cannot: z.string().nullable(),
});
export type Proposal = z.infer<typeof proposalSchema>;

/** Why a try came to nothing. After one that is `final`, another would not help. */
const setbackSchema = z.object({ reason: z.string(), output: z.string(), final: z.boolean() });
export type Setback = z.infer<typeof setbackSchema>;

export interface ProveEffects {
  /** Runs each reproduction on the reviewed code, and records those that fail as they should. For those it gives null. */
  try(attempts: { target: Target; reproduction: Reproduction }[]): (Setback | null)[];
  /** Records why the other findings have no reproduction. */
  'give-up'(reasons: { finding: string; reason: string }[]): void;
  report(request: Request): Ending;
}

export const { act } = effectSteps<ProveEffects>({ try: z.array(setbackSchema.nullable()), report: endingSchema });
