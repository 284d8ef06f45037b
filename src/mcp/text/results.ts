import { type Limits, reviewList } from '../../cli/text/findings.js';
import { gateDetails, obstaclesText } from '../../cli/text/in-the-way.js';
import { requirementsText } from '../../cli/text/requirements.js';
import { noCallText, roundFindingsText } from '../../cli/text/review.js';
import { casesText } from '../../cli/text/status.js';
import { counted, lines, oneLine, paragraphs } from '../../core/text.js';
import type { ReviewResult } from '../../review/result.js';
import type { GateResult } from '../../verdicts/gate.js';
import type { CaseSummary } from '../../views/status.js';
import { suggestsProof, suggestWorkflow } from '../../views/suggested-workflow.js';
import type { ToolArguments } from '../tools.js';
import { callText, nextCallText } from './terms.js';

/** Tighter than a terminal's, since an agent pays for every word. */
export const AGENT_LIMITS: Limits = { inFull: 10, listed: 40, notes: 5, verdicts: 5 };
const CASES_SHOWN = 20;

/** `scope` says what was reviewed, and what was left out. */
export function reviewText(
  result: ReviewResult,
  { fresh: _, ...args }: ToolArguments<'review'>,
  scope: string[],
): string {
  const { findings, earlier, reason, feedback, case: name } = result;
  const title = `Outcome: ${result.outcome}${reason ? ` (${reason})` : ''}. Case ${name}, round ${result.round}.`;
  const hasOpen = [...findings, ...earlier].some(({ state }) => state === 'open');
  const alternative = {
    receive: ` Or, to verify and fix step by step, call ${callText('receive', { source: name })}.`,
    consolidate: ` Or, to fold them into the plan, call ${callText('consolidate', { spec: args.file, files: args.files, case: name })}.`,
    none: '',
  }[suggestWorkflow(result) ?? 'none'];
  const proof = suggestsProof(result)
    ? ` To see each fail as a test first, call ${callText('prove', { case: name })}.`
    : '';
  return paragraphs(
    lines(...[title, ...scope].map(oneLine), noCallText(result), reviewList(result.reviews)),
    requirementsText(result),
    roundFindingsText(result, AGENT_LIMITS),
    (findings.length > AGENT_LIMITS.inFull || earlier.length > 0) &&
      '`status` with a case and a finding gives any one in full.',
    feedback.length > 0 &&
      `Gainsay wrote a feedback section into ${oneLine(feedback.join(', '))}. Leave that section as it is when you edit.`,
    obstaclesText(result),
    result.gate_open
      ? `The gate is open for exactly this content; any edit closes it.${hasOpen ? ' The open findings do not block it.' : ''}`
      : nextCallText(result.next, args) + proof + alternative,
  );
}

export function gateText(result: GateResult, args: ToolArguments<'gate'>): string {
  return lines(
    `Gate: ${result.open ? 'open' : `closed (${result.state})`}. ${oneLine(result.message)}`,
    `Looked at: ${oneLine(result.description)}`,
    gateDetails(result),
    nextCallText(result.next, args),
  );
}

export function recentCasesText(cases: CaseSummary[]): string {
  if (cases.length === 0) return 'There is no case here yet. `review` opens one.';
  return paragraphs(
    casesText(cases.slice(0, CASES_SHOWN)),
    cases.length > CASES_SHOWN && `${counted(cases.length - CASES_SHOWN, 'older case')} not shown.`,
    'Each standing is for the revision last reviewed. `gate` tells for the content as it is now.',
  );
}
