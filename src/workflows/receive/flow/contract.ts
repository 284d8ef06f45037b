import * as z from 'zod';
import type { Disposition } from '../../../core/answer.js';
import { type CheckRun, checkRunSchema } from '../../../core/proof.js';
import type { Channel } from '../../../core/run.js';
import type {
  Agreement,
  Citation,
  Entry,
  GitFacts,
  Item,
  ReportFile,
  Resolution,
  Review,
  Source,
} from '../../../formats/report/model.js';
import { effectSteps } from '../../steps/step.js';

const strings = z.array(z.string());

/** The user's checkout at one moment. `tree` and `index` are git trees; `tree` leaves out the run's own reports. */
const gitStateSchema = z.object({
  tree: z.string(),
  index: z.string(),
  /** Paths added with `git add -N`, which the index holds and its tree does not. */
  intended: strings,
  head: z.string().nullable(),
  branch: z.string().nullable(),
});
export type GitState = z.infer<typeof gitStateSchema>;

/** A run's input, fixed when it starts. */
export interface Intake extends Pick<Resolution, 'scope' | 'match'> {
  /** The case's label. */
  case: string;
  /** Tells one source from another, so that the same command resumes an unfinished run. */
  identity: string;
  source: Source;
  /** The generation 0 report to save at the source's path, unless the source is a usable report already. */
  draft: Omit<Review, 'items'> | null;
  items: Item[];
  /** Free text, from which the author has still to draw the items. */
  notes: string | null;
  /** These four are by item id. `findings` has the id of the case's finding, for items that are one already. */
  faults: Record<string, Agreement>;
  settled: Record<string, Entry['settled']>;
  findings: Record<string, string>;
  foreign_ids: Record<string, string>;
  /** Items that their reviewer said only a person can settle. */
  for_person: string[];
  resolution: ReportFile;
  post_review: ReportFile;
  start: GitState;
  fix: boolean;
  /** The commands that the user named. */
  checks: string[];
  /** Whether a person is at a terminal, to approve a command. */
  terminal: boolean;
  /** Whether there is a model other than the host to delegate to. */
  independent: boolean;
  /** The files that the reviewers were given beside the change. They may lie outside the repository. */
  references?: { path: string; digest: string }[];
}

/** An agent staged or committed. `undone` is whether the index and HEAD are as they were again. */
export interface Incident {
  what: string;
  undone: boolean;
}

export interface ObservedRun extends CheckRun {
  /** Those of the texts asked about that its whole output holds. */
  printed: string[];
}

export interface ReceiveEffects {
  /** Stops the run, with nothing recorded, for as long as the checkout differs from `state`. */
  'require-unchanged'(state: GitState): null;
  /** Stops the run with this cause. */
  refuse(cause: string): null;
  /** Makes items findings of the case, and gives the findings' ids by item id. */
  'file-items'(input: { report: string; items: Item[] }): Record<string, string>;
  /** Gives the findings' labels, in the same order. */
  'answer-findings'(answers: { finding: string; disposition: Disposition; acceptedVia: Channel | null }[]): string[];
  'save-report'(report: { path: string; text: string }): null;
  /** Notes the index and HEAD just before an agent may write, so that what it does to them can be told apart. */
  mark(input: null): null;
  /** What a task that could write has done since `before`. Undoes staging that is known to be its doing. */
  inspect(input: { before: GitState; driven: boolean; owned: string[] }): {
    state: GitState;
    changed: string[];
    incident: Incident | null;
  };
  /** `edited` is what changed since `before` ahead of the commands; `created` and `altered` are their own doing. */
  'run-checks'(input: { before: GitState; commands: string[]; texts: string[] }): {
    state: GitState;
    runs: ObservedRun[];
    edited: string[];
    created: string[];
    altered: string[];
  };
  diff(input: { from: string; to: string }): { patch: string; at: string };
  /** The checkout at the end, and every path that differs from the start. */
  survey(start: GitState): { state: GitState; changed: string[]; git: GitFacts; at: string };
}

export const { act, render } = effectSteps<ReceiveEffects>({
  'require-unchanged': z.null(),
  refuse: z.null(),
  'file-items': z.record(z.string(), z.string()),
  'answer-findings': strings,
  'save-report': z.null(),
  mark: z.null(),
  inspect: z.object({
    state: gitStateSchema,
    changed: strings,
    incident: z.object({ what: z.string(), undone: z.boolean() }).nullable(),
  }),
  'run-checks': z.object({
    state: gitStateSchema,
    runs: z.array(checkRunSchema.extend({ printed: strings })),
    edited: strings,
    created: strings,
    altered: strings,
  }),
  diff: z.object({ patch: z.string(), at: z.string() }),
  survey: z.object({
    state: gitStateSchema,
    changed: strings,
    git: z.object({ staged: strings, disturbed: strings, leaked: strings, unstaged: strings, untracked: strings }),
    at: z.string(),
  }),
});

/** What a task's check may ask about the work tree. */
export interface Seen {
  holds(citation: Citation): boolean;
  changedSince(tree: string): string[];
}
