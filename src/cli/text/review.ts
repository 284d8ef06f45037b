import { listClis } from '../../agents/clis/registry.js';
import { LINT } from '../../core/finding.js';
import { counted, oneLine, printable, shellWord } from '../../core/text.js';
import type { DryRun } from '../../review/dry-run.js';
import type { ReviewResult } from '../../review/review.js';
import { paint, paragraphs, table } from '../output.js';
import { findingList, findingText, painted, reviewList } from './findings.js';
import { nextText, obstaclesText } from './in-the-way.js';

const IN_FULL = 15;

const NO_MODEL = `No model reviewed this, so it cannot be approved. To add one, install ${listClis('title')},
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
    obstaclesText(result),
    result.gate_open
      ? 'The gate is open for exactly this content.'
      : [nextText(result.next), workflowText(result, subject)].filter(Boolean).join('\n'),
  );
}

function hasModel({ reviews }: ReviewResult): boolean {
  return reviews.some(({ backend }) => backend !== 'lint');
}

/** A workflow can do the author's step for them. */
function workflowText({ next, subject: { kind }, findings, earlier }: ReviewResult, subject: string[]): string {
  if (next?.action !== 'respond') return '';
  const name = shellWord(oneLine(next.case ?? ''));
  if (kind === 'change') return `      or have each checked, fixed and proven: gainsay receive ${name} --check COMMAND`;
  const isFromModel = [...findings, ...earlier].some(({ reviewers }) => reviewers.some((one) => one !== LINT));
  return kind === 'task-spec' && isFromModel
    ? `      or have them worked into the spec: ${oneLine(['gainsay consolidate', ...subject].join(' '))} --case ${name}`
    : '';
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
