import * as z from 'zod';
import type { Disposition } from '../../../core/answer.js';
import { checkRunSchema, proofSchema } from '../../../core/proof.js';
import { type Reading, rawFindingSchema, type Severity } from '../../../core/review.js';
import type { ReportFile, Review, Scope, Source } from '../../../formats/report/model.js';
import { effectSteps } from '../../steps/step.js';
import type { Citation } from './answers.js';
import type { IncomingFinding, ReceivedFinding, Resolution, RuledFinding, Verification } from './model.js';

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
export interface Intake {
  /** The case's label. */
  case: string;
  /** Tells one source from another, so that the same command resumes an unfinished run. */
  identity: string;
  incoming: IncomingFinding[];
  /** Free text, from which the author has still to draw the findings. */
  notes: string | null;
  /** The number of the next finding that the case would record. */
  next_number: number;
  /** The parts of the review that make no claim, where code could tell. */
  unclaimed?: string[] | undefined;
  source: Source;
  /** The report to save at the source's path, unless the source is a usable report already. */
  draft: Omit<Review, 'items'> | null;
  resolution: ReportFile;
  post_review: ReportFile;
  scope: Scope;
  /** Whether the code is still as it was reviewed. */
  match: 'Exact' | 'Drifted' | 'Unknown';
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
const incidentSchema = z.object({ what: z.string(), undone: z.boolean() });
export type Incident = z.infer<typeof incidentSchema>;

/** A check on the code as it was received. `failures` are the lines that tell how it failed, if it did. */
const baselineSchema = checkRunSchema.extend({ failures: strings.nullable() });
export type Baseline = z.infer<typeof baselineSchema>;

/** What the author says will show that a finding is fixed. `finding` is its id. */
export interface FixClaim {
  finding: string;
  failure_text: string | null;
  /** What to record if there is no `failure_text`. */
  no_test_reason: string;
  test_files: string[];
}

/** A proof, or the reason why there is none. `may_retry` is whether the author could do anything about that. */
const fixResultSchema = z.object({
  proof: proofSchema.nullable(),
  reason: z.string().nullable(),
  failing_lines: z.string(),
  may_retry: z.boolean(),
});
export type FixResult = z.infer<typeof fixResultSchema>;

/** The names that a finding has once it is filed. */
const filingSchema = z.object({ id: z.string(), label: z.string(), report_id: z.string(), key: z.string().nullable() });
type Filing = z.infer<typeof filingSchema>;

/** `repeats` is the id of a finding. `on_new_code` is whether it quotes code that the fixes wrote. */
const linkedClaimSchema = rawFindingSchema.extend({ on_new_code: z.boolean() });
export type LinkedClaim = z.infer<typeof linkedClaimSchema>;

const inspectionSchema = z.object({ state: gitStateSchema, incident: incidentSchema.nullable() });
const provenSchema = z.object({ tree: z.string(), runs: z.array(checkRunSchema), results: z.array(fixResultSchema) });

export interface ReceiveEffects {
  /** Stops the run, with nothing recorded, for as long as the checkout differs from `state`. */
  'require-unchanged'(state: GitState): void;
  /** Stops the run with this cause. */
  refuse(cause: string): void;
  /** Records the findings in the case, unless it has them already. `report` is the id of the report that lists them. */
  'file-findings'(input: { report: string; findings: IncomingFinding[] }): Filing[];
  /** Records each ruling on its finding, with the severity that it gave and the person's answer, if there is one. */
  'answer-findings'(
    answers: { finding: string; disposition: Disposition; severity: Severity | null; answer: RuledFinding['answer'] }[],
  ): void;
  /** Saves a report that stands for the source, unless the source is one. */
  'save-source'(findings: ReceivedFinding[]): void;
  /** Saves the resolution report, and the review of the fixes if there was one. */
  'save-resolution'(resolution: Resolution): void;
  /** Notes the index and HEAD just before an agent may write, so that what it does to them can be told apart. */
  mark(input: null): void;
  /** What a task that could write has done since `before`. Undoes staging that is known to be its doing. */
  inspect(input: { before: GitState; driven: boolean; owned: string[] }): z.infer<typeof inspectionSchema>;
  'run-baselines'(commands: string[]): Baseline[];
  /** Proves the fixes on the work tree as it is now, which is `tree`. The results are in the order of `fixes`. */
  'prove-fixes'(input: { baselines: Baseline[]; fixes: FixClaim[] }): z.infer<typeof provenSchema>;
  diff(input: { from: string; to: string }): { patch: string; at: string };
  /** Checks a review of the fixes against the code, and links each of its claims to the finding that it repeats. */
  'link-claims'(input: { reading: Reading; reviewer: string; earlier: RuledFinding[] }): LinkedClaim[];
  /** The checkout at the end, and every path that differs from the start. */
  survey(start: GitState): { state: GitState; changed: string[]; git: Resolution['git']; at: string };
}

export const { act, render } = effectSteps<ReceiveEffects>({
  'file-findings': z.array(filingSchema),
  'link-claims': z.array(linkedClaimSchema),
  inspect: inspectionSchema,
  'run-baselines': z.array(baselineSchema),
  'prove-fixes': provenSchema,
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

/** What each stage of ruling works with. It adds its verifiers and their discoveries to `verification`. */
export type Judging = { intake: Intake; verification: Verification };
