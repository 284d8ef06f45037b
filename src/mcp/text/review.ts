import { paragraphs } from '../../cli/output.js';
import { findingList, findingText, reviewList } from '../../cli/text/findings.js';
import { limitsText, obstaclesText } from '../../cli/text/in-the-way.js';
import type { FindingView } from '../../core/public-views.js';
import { counted, oneLine, shortened } from '../../core/text.js';
import type { ReviewResult } from '../../review/review.js';
import type { Selector } from '../../subjects/select.js';
import type { GateResult } from '../../verdicts/gate.js';
import type { RespondResult } from '../../verdicts/respond.js';
import type { ArgumentsOf } from '../tools.js';
import { nextCallText } from './next.js';
import { callText } from './terms.js';

const IN_FULL = 10;
const LISTED = 40;
const NOTES_SHOWN = 5;
const CHANGES_SHOWN = 10;

/** A line for each of the first findings, and the labels of the rest. */
export function briefList(findings: FindingView[]): string {
  const rest = findings.slice(LISTED).map(({ id }) => id);
  return `${findingList(findings.slice(0, LISTED))}${rest.length > 0 ? `\n  Also: ${rest.join(' ')}` : ''}`;
}

/** `scope` says what was reviewed, and what was left out. */
export function reviewText(result: ReviewResult, args: ArgumentsOf<'review'>, scope: string[]): string {
  const { findings, earlier, reviews, reason, carried } = result;
  const notes = reviews.flatMap(({ reviewer, notes: some }) =>
    some.slice(0, NOTES_SHOWN).map((note) => `  ${shortened(oneLine(`${reviewer}: ${note}`), 300)}`),
  );
  const head = [
    `Outcome: ${result.outcome}${reason ? ` (${oneLine(reason)})` : ''}. Case ${oneLine(result.case)}, round ${result.round}.`,
    ...scope.map(oneLine),
    carried && 'The approval was carried across a rebase, with no call.',
    !carried && result.calls === 0 && hasModel(result) && 'This round was already recorded, so nobody was called.',
    reviewList(reviews),
  ];
  return paragraphs(
    head.filter(Boolean).join('\n'),
    ...findings.slice(0, IN_FULL).map(findingText),
    briefList(findings.slice(IN_FULL)),
    earlier.length > 0 && `Still open from before:\n${briefList(earlier)}`,
    (findings.length > IN_FULL || earlier.length > 0) && '`status` with a case and a finding gives any one in full.',
    notes.length > 0 && `Notes:\n${notes.join('\n')}`,
    result.feedback.length > 0 &&
      `Gainsay wrote a feedback section into ${oneLine(result.feedback.join(', '))}. Leave that section as it is when you edit.`,
    afterReview(result, args),
  );
}

function hasModel({ reviews }: ReviewResult): boolean {
  return reviews.some(({ backend }) => backend !== 'lint');
}

function afterReview(result: ReviewResult, { fresh: _, ...args }: ArgumentsOf<'review'>): string {
  if (!result.gate_open) {
    const workflow = result.next?.action === 'respond' ? workflowFor(result, args.file) : '';
    return paragraphs(obstaclesText(result), nextCallText(result.next, args) + workflow);
  }
  const hasOpen = [...result.findings, ...result.earlier].some(({ state }) => state === 'open');
  return `The gate is open for exactly this content; any edit closes it.${hasOpen ? ' The open findings do not block it.' : ''}`;
}

function workflowFor({ subject, case: name }: ReviewResult, spec: string | undefined): string {
  if (subject.kind === 'change')
    return ` Or, to verify and fix step by step, call ${callText('receive', { source: name })}.`;
  if (subject.kind !== 'task-spec') return '';
  return ` Or, to fold them into the spec, call ${callText('consolidate', { spec, case: name })}.`;
}

/** `again` chooses the case's subject, if it has one. */
export function respondText({ case: name, findings, open }: RespondResult, again: Selector | null): string {
  const recorded = findings.map(({ id, state }) => `${id} ${state}`).join(', ');
  const next =
    open.length > 0
      ? `Next: call \`respond\` for those still open: ${open.join(', ')}.`
      : `No finding is open.${again ? ` Next: answers approve nothing, so call \`review\` again as before (it reviewed ${JSON.stringify(again)}).` : ''}`;
  return `Recorded in case ${oneLine(name)}: ${recorded}.\n${next}`;
}

export function gateText(result: GateResult, args: Selector): string {
  const { open, state, message, description, changed } = result;
  return [
    `Gate: ${open ? 'open' : `closed (${state})`}. ${oneLine(message)}`,
    `Looked at: ${oneLine(description)}`,
    ...changed.slice(0, CHANGES_SHOWN).map((line) => `  ${shortened(oneLine(line), 120)}`),
    changed.length > CHANGES_SHOWN && `  and ${counted(changed.length - CHANGES_SHOWN, 'other')}`,
    limitsText(result),
    obstaclesText(result),
    nextCallText(result.next, args),
  ]
    .filter(Boolean)
    .join('\n');
}
