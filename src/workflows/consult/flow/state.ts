import * as z from 'zod';
import type { Channel, Option } from '../../../core/run.js';
import type { Question } from '../../steps/question.js';
import { DEFAULT_POLICY, readCount, readTarget, type Setting, type StopPolicy } from './policy.js';

/* A consultation is stored as a run's input and with its ending. To change its shape, raise the workflow's version. */

type PlanningStage = 'intake' | 'inquire' | 'draft' | 'revise';
type ReviewStage = 'gate' | 'review' | 'screen' | 'decide' | 'judge' | 'limit';
export type Stage = PlanningStage | ReviewStage | 'finish' | 'replace' | 'handoff';

export type StopReason = 'approved' | 'target-met' | 'limit' | 'risk-accepted';

export const words = z.string().trim().min(1);
export const list = z.array(words);

/** What the author knows so far. */
export const notesSchema = z.strictObject({
  brief: words,
  known_knowns: list,
  unknown_knowns: list,
  known_unknowns: list,
  unknown_unknowns: list,
});

export type Notes = z.infer<typeof notesSchema>;

/** A question before Gainsay numbers it. `sample` is something concrete to react to. */
export type Inquiry = Omit<Question, 'number'> & { sample?: string | null };

export interface ClientAnswer {
  /** `process` answers steer the consultation. The others are decisions, which the plan must keep. */
  kind: 'decision' | 'risk' | 'process';
  /** Null for a decision carried over from an earlier record. */
  number: number | null;
  title: string;
  /** The options that the words may refer to. */
  options: Option[];
  sample: string | null;
  words: string;
  /** The chosen option's id. */
  option: string | null;
  /** How the words reached Gainsay, if they were given in this consultation. */
  via?: Channel;
}

/** A finding with every reviewer's words for it. The Consultant process calls it an actionable comment. */
export const findingSchema = z.object({
  /** Its label in the plan's case, such as `F3`. */
  id: z.string(),
  /** Its permanent id there. One that was read from an earlier record has none. */
  permanentId: z.string().optional(),
  title: z.string(),
  detail: z.string(),
  needsPerson: z.boolean(),
});
export type PlanFinding = z.infer<typeof findingSchema>;

/** One round, taken as one review. */
export const panelReviewSchema = z.object({
  rating: z.number(),
  verdict: z.enum(['APPROVED', 'REVISE', 'BLOCKERS']),
  count: z.number(),
  findings: z.array(findingSchema),
  notes: z.array(z.string()),
  reviewers: z.array(z.string()),
});
type PanelReview = z.infer<typeof panelReviewSchema>;

export interface ScoredReview extends Omit<PanelReview, 'reviewers'> {
  iteration: number;
  /** What was reviewed and by whom. Null for a review carried over from an earlier record. */
  provenance: { packet: string; digest: string; reviewers: string[] } | null;
}

/** The user's own file, where the plan came from one. */
export interface Origin {
  path: string;
  /** Digests of the file and of our copy, when they last said the same. They differ in what they call references. */
  file: string;
  copy: string;
  /** What the file calls each reference, by its name in our copy. */
  names: Record<string, string>;
}

export interface Consultation extends StopPolicy {
  folder: string;
  /** The folder that the plan is about. */
  territory: string;
  request: string | null;
  origin: Origin | null;
  /** The whole text of a `consultation.md` that this run did not write, such as one by an agent alone. */
  earlier: string | null;
  stage: Stage;
  notes: Notes;
  nextQuestion: number;
  /** The author's question, until it is answered. */
  inquiry: Inquiry | null;
  answers: ClientAnswer[];
  /** Settings that are not allowed, each waiting for a question. */
  refused: Setting[];
  /** The target has changed since the latest review was checked against it. */
  retargeted: boolean;

  plan: string | null;
  /** How many of the decisions are already written into the plan. */
  planned: number;
  /** What the client changed by hand since the latest review: the diffs, and the lines that they added. */
  edits: { diffs: string[]; lines: string[] };
  /** The digest of each reference when a packet was last saved. */
  references: Record<string, string>;
  /** The client approved the gate, and has added nothing since. */
  cleared: boolean;

  completed: number;
  reviews: ScoredReview[];
  unresolved: PlanFinding[];
  pending: { findings: string[]; inquiry: Inquiry }[];
  /** Findings applied since the latest review. */
  applied: { id: string; title: string; how: string; edits: { old: string; new: string }[] }[];
  /** Findings that the client let stand: risks that needed their decision, and corrections left over at the limit. */
  accepted: PlanFinding[];
  stop: StopReason | null;
  exited: boolean;
}

export function newConsultation(start: Pick<Consultation, 'folder' | 'territory' | 'request'>): Consultation {
  return {
    ...start,
    ...DEFAULT_POLICY,
    origin: null,
    earlier: null,
    stage: 'inquire',
    notes: { brief: '', known_knowns: [], unknown_knowns: [], known_unknowns: [], unknown_unknowns: [] },
    nextQuestion: 1,
    inquiry: null,
    answers: [],
    refused: [],
    retargeted: false,
    plan: null,
    planned: 0,
    edits: { diffs: [], lines: [] },
    references: {},
    cleared: false,
    completed: 0,
    reviews: [],
    unresolved: [],
    pending: [],
    applied: [],
    accepted: [],
    stop: null,
    exited: false,
  };
}

/** Applies each setting that is allowed. The others go into `refused`, to be asked about. */
export function applySettings(state: Consultation, settings: Setting[]): void {
  for (const setting of settings) {
    const value = setting.kind === 'target' ? readTarget(setting.given) : readCount(setting.given);
    state.refused = state.refused.filter(({ kind }) => kind !== setting.kind);
    if (value === null) state.refused.push(setting);
    else if (setting.kind === 'target') Object.assign(state, { target: value, retargeted: true });
    else state.maximum = Number(value) + (setting.kind === 'batch' ? Math.max(state.maximum, state.completed) : 0);
  }
}

export function listDecisions(state: Consultation): ClientAnswer[] {
  return state.answers.filter(({ kind }) => kind !== 'process');
}

export function unplannedDecisions(state: Consultation): ClientAnswer[] {
  return listDecisions(state).slice(state.planned);
}

export function atLimit(state: Consultation): boolean {
  return state.completed >= state.maximum;
}
