import type { DryRun } from '../../app/dry-run.js';
import type { ReviewResult } from '../../app/review.js';
import { LINT } from '../../core/finding.js';
import { counted, oneLine, printable, shellWord } from '../../core/text.js';
import { paint, paragraphs, table } from '../output.js';
import { findingList, findingText, painted, reviewList } from './findings.js';

const IN_FULL = 15;

const NO_MODEL = `No model reviewed this, so it cannot be approved. To add one, install Claude Code, Codex or Gemini CLI,
or name an API or a command: --reviewer anthropic:MODEL, --reviewer ollama:MODEL, --reviewer 'cmd:COMMAND'.`;

/** `subject` is the words that choose this subject on a command line. */
export function reviewText(result: ReviewResult, subject: string[]): string {
  const { findings, earlier, reviews } = result;
  const notes = reviews.flatMap(({ reviewer, notes: some }) =>
    some.map((note) => `  ${oneLine(`${reviewer}: ${note}`)}`),
  );
  const how = result.carried
    ? 'The approval was carried across a rebase, with no call.'
    : result.calls === 0 && !result.new_case && hasModel(result)
      ? 'Nothing has changed, so nobody was called. --fresh asks again.'
      : result.incremental && 'Reviewers were sent only what is new to them. --full sends everything.';
  const title = `${painted(result.outcome)}  case ${oneLine(result.case)}${result.carried ? '' : `, round ${result.round}`}`;
  return paragraphs(
    [`${title}${result.reason ? `: ${oneLine(result.reason)}` : ''}`, how && paint('dim', how), reviewList(reviews)]
      .filter(Boolean)
      .join('\n'),
    ...findings.slice(0, IN_FULL).map(findingText),
    findingList(findings.slice(IN_FULL)),
    earlier.length > 0 && `Still open from before:\n${findingList(earlier)}`,
    notes.length > 0 && `Notes:\n${notes.join('\n')}`,
    !result.carried && !hasModel(result) && NO_MODEL,
    result.feedback.length > 0 && paint('dim', `Feedback is in ${oneLine(result.feedback.join(', '))}.`),
    nextSteps(result, subject),
  );
}

function hasModel({ reviews }: ReviewResult): boolean {
  return reviews.some(({ backend }) => backend !== 'lint');
}

function nextSteps(result: ReviewResult, subject: string[]): string {
  const name = shellWord(oneLine(result.case));
  const gate = oneLine(['gainsay gate', ...subject].join(' '));
  const [open] = [...result.findings, ...result.earlier].filter(({ state }) => state === 'open');
  if (result.dispute) {
    return `Only findings that the author has declined are left. This is a dispute for a person, not for another round.
Next: gainsay verdict ${name} override --message "Why it may go ahead"  (or reject)`;
  }
  if (result.gate_open) return `Next: ${gate}`;
  if (result.outcome === 'approved') {
    return `The gate is still closed: policy asks for more, or an earlier rejection of this content stands until its findings
are answered and it is reviewed again.
Next: ${gate}  (says which)`;
  }
  if (result.outcome === 'inconclusive' && result.reviews.some(({ error }) => error)) {
    return 'Next: mend the cause and run the same command. Only the reviewers that gave none are called.';
  }
  if (!open && !hasModel(result)) return '';
  if (!open)
    return `Next: add a --reviewer, ask again with --fresh, or decide yourself: gainsay verdict ${name} approve`;
  if (result.subject.kind === 'task-spec' && open.reviewers.some((reviewer) => reviewer !== LINT)) {
    return `Next: ${oneLine(['gainsay consolidate', ...subject].join(' '))} --case ${name}  (works the findings into the spec)`;
  }
  const receive = `or have each checked, fixed and proven: gainsay receive ${name} --check COMMAND\n      `;
  return `Next: gainsay respond ${name} ${open.id} --addressed "What you changed"  (or --rebutted, --deferred, --not-applicable)
      ${result.subject.kind === 'change' ? receive : ''}then the same review again`;
}

/** The prompt and every packet. Piped, they are byte for byte what a reviewer would get. */
export function requestsText({ prompt, packets }: DryRun): string {
  const shown = process.stdout.isTTY ? printable : (text: string): string => text;
  const divider = (at: number): string =>
    packets.length > 1 ? `===== packet ${at + 1} of ${packets.length} =====\n\n` : '';
  return `${prompt}\n\n${packets.map(({ text }, at) => divider(at) + shown(text)).join('\n')}`;
}

export function dryRunSummary({ panel, packets, calls, estimated_tokens: tokens }: DryRun): string {
  const rows = panel.map(({ reviewer, backend, calls: count, bytes, incremental }) => [
    oneLine(reviewer),
    backend === 'lint'
      ? 'built in'
      : `${counted(count, 'call')}, ${counted(bytes, 'byte')}${incremental ? ', incremental' : ''}`,
  ]);
  const size = counted(
    packets.reduce((sum, { bytes }) => sum + bytes, 0),
    'byte',
  );
  return `Dry run: nobody was called.
${counted(packets.length, 'packet')}, ${size}. The round would make ${counted(calls, 'call')} and send about ${counted(tokens, 'token')}, prompts included.
Panel:
${table(rows, '  ')}`;
}
