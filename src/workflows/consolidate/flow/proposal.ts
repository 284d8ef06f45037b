import * as z from 'zod';
import type { Channel } from '../../../core/run.js';
import type { AgendaFinding } from './agenda.js';
import { type Amendment, type Plan, words } from './plan.js';

/** The consistency check. Only a `new-how` is integrated; each of the others is a ground for deferring. */
const CONSISTENCIES = [
  'new-how',
  'new-what',
  'contradicts-user',
  'contradicts-decision',
  'contradicts-spec',
  'not-actionable',
] as const;

const judgementSchema = z.strictObject({
  id: z.string(),
  consistency: z.enum(CONSISTENCIES),
  note: words.describe('One line; what it holds depends on consistency'),
});
export type Judgement = z.infer<typeof judgementSchema>;

/** The author's answer to every decision and finding. */
export function buildProposalSchema({ editSchema }: Plan) {
  const decisionSchema = z.strictObject({
    id: z.string(),
    why: words.describe('One sentence for the implementer'),
    unaffected: words.nullable().describe('Null, or why no task and no verification command needs to change'),
  });
  return z.strictObject({
    decisions: z.array(decisionSchema),
    findings: z.array(judgementSchema),
    edits: z.array(editSchema),
  });
}
export type Proposal = z.infer<ReturnType<typeof buildProposalSchema>>;

/** What the person settled. */
interface PersonDecision {
  /** The id of the question or finding that it is about. */
  id: string;
  topic: string;
  answer: string;
  /** The person left the choice to the author's recommendation. */
  delegated: boolean;
}

/** A decision that Gainsay can record with no help from the author, since it knows the reason. */
export interface ExplainedDecision extends PersonDecision {
  why: string;
}

export interface AnsweredQuestion extends PersonDecision {
  /** As the review put it. */
  question: string;
  via: Channel;
}

/** The agenda once the person has answered its questions. This is what the author's proposal must cover. */
export interface Assignment {
  plan: Plan;
  findings: AgendaFinding[];
  /** The answers to the open questions. */
  decisions: AnsweredQuestion[];
  /** The answers to the conflicts of severity. */
  severities: ExplainedDecision[];
  /** Findings that the author would have deferred and the person wants integrated. */
  insisted: Set<string>;
  /** Whether the person agreed to each amendment that was put to them, by `describeAmendment`. */
  amendments: Map<string, boolean>;
}

export function describeAmendment({ file, old, new: text }: Amendment): string {
  return `In ${file}, change ${JSON.stringify(old)} to ${JSON.stringify(text)}`;
}

export function isIntegrated({ consistency }: Judgement): boolean {
  return consistency === 'new-how';
}

/** Each finding with its judgement. The rules have made sure that there is one. */
export function pairWithJudgements(
  { findings }: Assignment,
  proposal: Proposal,
): { finding: AgendaFinding; judgement: Judgement }[] {
  const judgements = new Map(proposal.findings.map((judgement) => [judgement.id, judgement]));
  return findings.flatMap((finding) => {
    const judgement = judgements.get(finding.id);
    return judgement ? [{ finding, judgement }] : [];
  });
}
