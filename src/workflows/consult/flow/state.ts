import type { Option } from '../../../core/run.js';
import type { Question } from '../../steps/question.js';
import { DEFAULT_POLICY, type Policy, readCount, readTarget, type Setting } from './policy.js';

/* A consultation is stored as a run's input and with its ending. To change its shape, raise the workflow's version. */

export type Stage =
  | 'inquire'
  | 'draft'
  | 'revise'
  | 'gate'
  | 'review'
  | 'screen'
  | 'decide'
  | 'judge'
  | 'limit'
  | 'finish'
  | 'replace'
  | 'handoff';

export type StopReason = 'approved' | 'target-met' | 'limit' | 'risk-accepted';

/** What the author knows so far. */
export interface Notes {
  brief: string;
  known_knowns: string[];
  unknown_knowns: string[];
  known_unknowns: string[];
  unknown_unknowns: string[];
}

/** A question before Gainsay numbers it. `sample` is something concrete to react to. */
export type Inquiry = Omit<Question, 'number'> & { sample?: string | null };

export interface Answer {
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
}

/** An actionable comment: a finding, with every reviewer's words for it. */
export interface Comment {
  id: string;
  title: string;
  detail: string;
  needsPerson: boolean;
}

export interface ScoredReview {
  iteration: number;
  rating: number;
  verdict: 'APPROVED' | 'REVISE' | 'BLOCKERS';
  count: number;
  comments: Comment[];
  notes: string[];
  /** What was reviewed and by whom. Null for a review carried over from an earlier record. */
  provenance: { packet: string; digest: string; round: string; reviewers: string[] } | null;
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

export interface Consultation extends Policy {
  folder: string;
  /** The folder that the plan is about. */
  territory: string;
  request: string | null;
  origin: Origin | null;
  /** The whole text of a record that the prose process wrote. */
  earlier: string | null;
  stage: Stage;
  notes: Notes;
  nextQuestion: number;
  /** The author's question, until it is answered. */
  inquiry: Inquiry | null;
  answers: Answer[];
  /** Settings that are not allowed, each waiting for a question. */
  refused: Setting[];
  /** The target has changed since the latest review was checked against it. */
  retargeted: boolean;

  plan: string | null;
  /** How many of the decisions the plan has taken in. */
  planned: number;
  /** What the client changed by hand since the latest review: the diffs, and the lines that they added. */
  edits: { diffs: string[]; lines: string[] };
  /** The digest of each reference when a packet was last saved. */
  references: Record<string, string>;
  /** The client approved the gate, and has added nothing since. */
  cleared: boolean;

  completed: number;
  reviews: ScoredReview[];
  unresolved: Comment[];
  pending: { comments: string[]; inquiry: Inquiry }[];
  /** Comments applied since the latest review. */
  applied: { id: string; title: string; how: string }[];
  /** Comments whose risk the client accepted. */
  accepted: Comment[];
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

/** Takes up each setting that is allowed, and keeps the others to be asked about. */
export function adopt(state: Consultation, settings: Setting[]): void {
  for (const setting of settings) {
    const value = setting.kind === 'target' ? readTarget(setting.given) : readCount(setting.given);
    state.refused = state.refused.filter(({ kind }) => kind !== setting.kind);
    if (value === null) state.refused.push(setting);
    else if (setting.kind === 'target') Object.assign(state, { target: value, retargeted: true });
    else state.maximum = Number(value) + (setting.kind === 'batch' ? Math.max(state.maximum, state.completed) : 0);
  }
}

export function listDecisions(state: Consultation): Answer[] {
  return state.answers.filter(({ kind }) => kind !== 'process');
}

export function unplannedDecisions(state: Consultation): Answer[] {
  return listDecisions(state).slice(state.planned);
}

export function atLimit(state: Consultation): boolean {
  return state.completed >= state.maximum;
}
