import * as z from 'zod';
import { channelSchema } from '../../../core/run.js';
import { PRIORITIES } from '../../../formats/flywheel/findings.js';
import type { Agenda } from './agenda.js';

/* What the workflow and its driver pass to each other. The input is stored with its run. */

export interface SavedFile {
  /** As the ledger holds paths. */
  path: string;
  text: string;
}

/** What became of a finding or an open question, and the line in the spec that says so. */
const settlementSchema = z.union([
  z.object({
    id: z.string(),
    line: z.string(),
    outcome: z.enum(['integrated', 'deferred']),
    severity: z.enum(PRIORITIES),
  }),
  z.object({ id: z.string(), line: z.string(), outcome: z.literal('decided'), via: channelSchema }),
]);
export type Settlement = z.infer<typeof settlementSchema>;

/** The refined spec's text, and what became of each finding and question. */
export const refinementSchema = z.object({ text: z.string(), settlements: z.array(settlementSchema) });
export type Refinement = z.infer<typeof refinementSchema>;

export interface ConsolidateInput {
  /** The Flywheel session, or else the spec's path. */
  name: string;
  in_session: boolean;
  spec: SavedFile;
  /** Null if the findings are the case's own. */
  findings_file: SavedFile | null;
  agenda: Agenda;
  recheck: boolean;
  dry_run: boolean;
  /** What an earlier run made of the same findings: a dry run, or one whose result is already in the spec. */
  earlier: Refinement | null;
}

export interface ConsolidateEffects {
  /** Copies the spec to its sidecar, unless that holds the original of a spec that has been refined. */
  'back-up'(spec: SavedFile): null;
  /** Writes the spec, answers the case's findings, and then deletes the findings file. */
  write(work: { input: ConsolidateInput; refinement: Refinement }): null;
}
