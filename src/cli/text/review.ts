import { listClis } from '../../agents/clis/registry.js';
import { sumBy } from '../../core/lists.js';
import { counted, lines, oneLine, paragraphs, shellWord } from '../../core/text.js';
import type { DryRun } from '../../review/dry-run.js';
import type { ReviewResult } from '../../review/result.js';
import { suggestsProof, suggestWorkflow } from '../../views/suggested-workflow.js';
import { paint, safeForStdout, table } from '../output.js';
import { findingList, findingText, headline, type Limits, painted, reviewList, TERMINAL_LIMITS } from './findings.js';
import { nextText, obstaclesText } from './in-the-way.js';
import { proofText } from './proof.js';
import { requirementsText } from './requirements.js';

const NO_MODEL = `No model reviewed this, so it cannot be approved. To add one, install ${listClis('title')},
or name an API or a command: --reviewer anthropic:MODEL, --reviewer ollama:MODEL, --reviewer 'cmd:COMMAND'.`;

/** `subject` is the words that choose this subject on a command line. `isNamed` says that the user named its case. */
export function reviewText(result: ReviewResult, subject: string[], isNamed: boolean): string {
  const { carried, reason, feedback } = result;
  const title = `${painted(result.outcome)}  case ${oneLine(result.case)}${carried ? '' : `, round ${result.round}`}`;
  const savings =
    noCallText(result, ' --fresh asks again.') ||
    (result.incremental ? 'Reviewers were sent only what is new to them. --full sends everything.' : '');
  return paragraphs(
    lines(`${title}${reason ? `: ${oneLine(reason)}` : ''}`, paint('dim', savings), reviewList(result.reviews)),
    requirementsText(result),
    roundFindingsText(result, TERMINAL_LIMITS),
    !carried && !hasModel(result) && NO_MODEL,
    feedback.length > 0 && paint('dim', `Feedback is in ${oneLine(feedback.join(', '))}.`),
    obstaclesText(result),
    result.gate_open
      ? 'The gate is open for exactly this content.'
      : lines(
          nextText(result.next),
          suggestsProof(result) &&
            `      or first see each fail as a test: gainsay prove ${shellWord(oneLine(result.case))}`,
          workflowText(result, subject, isNamed),
        ),
  );
}

/** Why no model was called, or nothing if one was. */
export function noCallText(result: ReviewResult, howToAskAgain = ''): string {
  if (result.carried) return 'The approval was carried across a rebase, with no call.';
  const isRepeat = result.calls === 0 && !result.new_case && hasModel(result);
  return isRepeat ? `Nothing has changed, so nobody was called.${howToAskAgain}` : '';
}

/** The round's findings, those still open from earlier rounds, and the reviewers' notes. */
export function roundFindingsText({ findings, earlier, proven, reviews }: ReviewResult, limits: Limits): string {
  const notes = reviews.flatMap(({ reviewer, notes: own }) =>
    own.slice(0, limits.notes).map((note) => `  ${oneLine(`${reviewer}: ${note}`)}`),
  );
  return paragraphs(
    ...findings.slice(0, limits.inFull).map(findingText),
    findingList(findings.slice(limits.inFull), limits.listed),
    earlier.length > 0 && `Still open from before:\n${findingList(earlier, limits.listed)}`,
    ...earlier
      .filter(({ proof }) => proof === 'reproduced')
      .slice(0, limits.inFull)
      .map((finding) => lines(headline(finding), proofText(finding, '    '))),
    proven.length > 0 && `Proven, by a run that failed and now passes:\n${findingList(proven, limits.listed)}`,
    notes.length > 0 && lines('Notes:', ...notes),
  );
}

function hasModel({ reviews }: ReviewResult): boolean {
  return reviews.some(({ backend }) => backend !== 'lint');
}

function workflowText(result: ReviewResult, subject: string[], isNamed: boolean): string {
  const workflow = suggestWorkflow(result);
  const name = shellWord(oneLine(result.next?.case ?? ''));
  if (workflow === 'receive')
    return `      or have each checked, fixed and proven: gainsay receive ${name} --check COMMAND`;
  const ownCase = isNamed || result.next?.case !== result.case ? ['--case', name] : [];
  const command = oneLine(['gainsay consolidate', ...subject, ...ownCase].join(' '));
  return workflow ? `      or have them worked into the plan: ${command}` : '';
}

/** The prompt and every packet. Piped, they are byte for byte what a reviewer would get. */
export function requestsText({ prompt, packets }: DryRun): string {
  const divider = (at: number): string =>
    packets.length > 1 ? `===== packet ${at + 1} of ${packets.length} =====\n\n` : '';
  return `${prompt}\n\n${packets.map(({ text }, at) => divider(at) + safeForStdout(text)).join('\n')}`;
}

export function dryRunSummary({ panel, packets, calls, estimated_tokens: tokens }: DryRun): string {
  const rows = panel.map(({ reviewer, backend, calls: count, bytes, incremental }) => [
    oneLine(reviewer),
    backend === 'lint'
      ? 'built in'
      : `${counted(count, 'call')}, ${counted(bytes, 'byte')}${incremental ? ', incremental' : ''}`,
  ]);
  const size = sumBy(packets, ({ bytes }) => bytes);
  return `Dry run: nobody was called.
${counted(packets.length, 'packet')}, ${counted(size, 'byte')}. The round would make ${counted(calls, 'call')} and send about ${counted(tokens, 'token')}, prompts included.
Panel:
${table(rows, '  ')}`;
}
