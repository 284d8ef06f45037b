import { paragraphs, printable } from '../../core/text.js';
import { hasProofReport } from '../../workflows/prove/effects/report.js';
import type { StepResult } from '../../workflows/runner/proceed.js';
import type { Reply } from '../reply.js';
import { callText, nextCallText } from './terms.js';

/** Where a run has stopped, and the call that carries it on. */
export function stepReply(result: StepResult): Reply {
  const { case: name, workflow, step, notices, ok } = result;
  const at = { case: name, step: step.id };
  const preface = notices.map(printable);
  const body = printable(step.text);
  if (hasProofReport(result)) return { preface, text: paragraphs(body, nextCallText(result.next, {})) };
  if (step.kind === 'done') {
    const ended = `Done: ${workflow} has ended${ok ? '' : ' short of its goal'}, in case ${name}. Show the person the above.`;
    return { preface, text: paragraphs(body, `${ended}${howToReopen(result)}`) };
  }
  if (step.kind === 'question') {
    const text = paragraphs(
      body,
      'Next: show the person all of the above as it stands, as plain Markdown with no question tool, and end your turn. ' +
        `Once they have answered, call ${callText('answer', { ...at, text: '…' })}.`,
    );
    // A consultation is a conversation, which a form would cut short.
    if (workflow === 'consult') return { preface, text };
    return { preface, text, question: { ...at, markdown: paragraphs(...preface, body) } };
  }
  const text = paragraphs(
    notices.length > 0 && '(Show the above to the person. What follows is for you.)',
    body,
    !step.same_as && `The result's schema:\n${JSON.stringify(step.schema)}`,
    `Next: do this task yourself, then call ${callText('submit', { ...at, result: {} })}, with your result filled in.`,
  );
  return { preface, text };
}

/** An ending's own text names commands, for the person. This tells the agent the matching tool call. */
function howToReopen(ending: StepResult & { stop_reason?: string; outcome?: string }): string {
  if (ending.stop_reason === 'exited')
    return ` If they ask to go on, call ${callText('consult', { resume: ending.case })}.`;
  return ending.outcome === 'previewed' ? ' If they want it written, make the first call again without `dry_run`.' : '';
}
