import type { Channel } from '../../../core/run.js';
import type { FlywheelFinding, Priority } from '../../../formats/flywheel/findings.js';

/** A finding to consolidate. `id` is its label in the case, or `F` and its place in the findings file. */
export interface Item extends FlywheelFinding {
  id: string;
  /** The permanent id of the case's finding that it stands for, if there is one. */
  finding: string | null;
  /** What each reviewer made of it. A findings file does not say. */
  ratings: { reviewer: string; severity: Priority | 'question' }[];
}

export interface OpenQuestion {
  /** `Q1`, `Q2`… */
  id: string;
  text: string;
  /** The permanent id of the case's finding that it settles, if there is one. */
  finding: string | null;
  /** The permanent id of the finding that raises it, whether or not there is also something to integrate. */
  raised_by?: string | undefined;
}

/** What a review left to be dealt with. */
export interface Agenda {
  findings: Item[];
  questions: OpenQuestion[];
}

/** What the person settled. */
interface Ruling {
  /** The id of the question or finding that it is about. */
  id: string;
  topic: string;
  answer: string;
  /** The person left the choice to the author's recommendation. */
  delegated: boolean;
}

/** A ruling that Gainsay can record with no help from the author, since it knows the reason. */
export interface ExplainedRuling extends Ruling {
  why: string;
}

export interface AnsweredQuestion extends Ruling {
  /** As the review put it. */
  question: string;
  via: Channel;
}
