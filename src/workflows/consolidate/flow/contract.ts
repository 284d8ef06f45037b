import * as z from 'zod';
import { channelSchema, type Run } from '../../../core/run.js';
import { PRIORITIES } from '../../../formats/flywheel/findings.js';
import type { Agenda } from './agenda.js';

/* What the workflow and its driver pass to each other. The input is stored with its run. */

/** `path` is as the ledger holds paths. */
const savedFileSchema = z.object({ path: z.string(), text: z.string() });

export type SavedFile = z.infer<typeof savedFileSchema>;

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

/** The refined files, and what became of each finding and question. */
export const refinementSchema = z.object({ files: z.array(savedFileSchema), settlements: z.array(settlementSchema) });
export type Refinement = z.infer<typeof refinementSchema>;

export interface ConsolidateInput {
  /** The Flywheel session, or else the spec's path. */
  name: string;
  in_session: boolean;
  /** The words that name the plan on a command line. */
  named: string[];
  format: 'task-spec' | 'markdown';
  /** The file or folder, as the ledger holds paths. */
  path: string;
  /** As they are saved, less Gainsay's feedback sections. */
  files: SavedFile[];
  /** Null if the findings are the case's own. */
  findings_file: SavedFile | null;
  agenda: Agenda;
  recheck: boolean;
  dry_run: boolean;
  /** What an earlier run made of the same findings: a dry run, or one whose result is already in the spec. */
  earlier: Refinement | null;
}

/** A run's input, whichever version stored it. Before Markdown plans, it held one `spec`. */
export function readInput({ input }: Pick<Run, 'input'>): ConsolidateInput {
  const { spec, ...rest } = input as ConsolidateInput & { spec?: SavedFile };
  const read = spec ? { ...rest, format: 'task-spec' as const, path: spec.path, files: [spec], earlier: null } : rest;
  return { ...read, named: read.named ?? [read.path] };
}

export interface ConsolidateEffects {
  /** Copies each file to its sidecar. A task spec's stays if it holds the original of a spec that has been refined. */
  'back-up'(files: SavedFile[]): void;
  /** Writes the plan, answers the case's findings, and then deletes the findings file. */
  write(work: { input: ConsolidateInput; refinement: Refinement }): void;
}
