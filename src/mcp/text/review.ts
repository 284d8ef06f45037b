import type { GateResult } from '../../app/gate.js';
import type { RespondResult } from '../../app/respond.js';
import type { ReviewResult } from '../../app/review.js';
import type { Selector } from '../../app/subject/select.js';
import type { FindingView } from '../../app/views.js';
import { paragraphs } from '../../cli/output.js';
import { findingList, findingText, reviewList } from '../../cli/text/findings.js';
import { counted, oneLine, shortened } from '../../core/text.js';
import type { ArgumentsOf } from '../tools.js';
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
  const open = [...result.findings, ...result.earlier].filter(({ state }) => state === 'open');
  const again = callText('review', args);
  if (result.dispute) {
    return 'Next: stop, and show the person both sides. Reviewers hold to findings that you declined, and only a person can settle that.';
  }
  if (result.gate_open) {
    return `The gate is open for exactly this content; any edit closes it.${open.length > 0 ? ' The open findings do not block it.' : ''}`;
  }
  if (result.outcome === 'inconclusive' && result.reviews.some(({ error }) => error)) {
    return `Next: this is no approval. Tell the person what failed. Once it is mended, call ${again}: only the reviewers that gave none are called.`;
  }
  if (open[0]) {
    const answers = [{ finding: open[0].id, answer: 'addressed', text: '…' }];
    const theirs = open.some(({ needs_person }) => needs_person) ? ' Put those that need a person to them.' : '';
    return (
      `Next: check each open finding, and fix what is real.${theirs} ` +
      `Answer them all in one call of ${callText('respond', { case: result.case, answers })}, then call ${again}.${workflowFor(result, args.file)}`
    );
  }
  if (!result.carried && !hasModel(result)) {
    return 'Next: tell the person that no model reviewed this, so it cannot be approved. They need an agent CLI installed, or a reviewer configured.';
  }
  const { file, staged, base, commit } = args;
  return result.outcome === 'approved'
    ? `Next: the gate is still closed. To learn why, call ${callText('gate', { file, staged, base, commit })}.`
    : 'Next: tell the person that this is not approved, and that no finding is left to answer.';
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
      : `No finding is open.${again ? ` Next: answers approve nothing, so call \`review\` again as before (it reviewed ${selectorText(again)}).` : ''}`;
  return `Recorded in case ${oneLine(name)}: ${recorded}.\n${next}`;
}

function selectorText({ staged, ...rest }: Selector): string {
  return JSON.stringify({ ...rest, staged: staged || undefined });
}

export function gateText(
  { open, state, message, description, changed, case: name }: GateResult,
  args: Selector,
): string {
  const more = changed.length > CHANGES_SHOWN ? [`  and ${counted(changed.length - CHANGES_SHOWN, 'other')}`] : [];
  const nexts: Partial<Record<typeof state, string>> = {
    rejected: `Next: to see what is open, call ${callText('status', { case: name })}.`,
    insufficient: 'Next: tell the person what the policy asks for.',
    damaged: 'Next: tell the person. It is theirs to repair.',
  };
  return [
    `Gate: ${open ? 'open' : `closed (${state})`}. ${oneLine(message)}`,
    `Looked at: ${oneLine(description)}`,
    ...changed.slice(0, CHANGES_SHOWN).map((line) => `  ${shortened(oneLine(line), 120)}`),
    ...more,
    ...(open ? [] : [nexts[state] ?? `Next: call ${callText('review', args)}.`]),
  ].join('\n');
}
