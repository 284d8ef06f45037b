import type { StepResult } from '../../app/runner/proceed.js';
import { paragraphs } from '../../cli/output.js';
import { printable } from '../../core/text.js';
import type { Reply } from '../reply.js';
import { callText } from './terms.js';

/** Where a run has stopped, and the call that carries it on. */
export function stepReply({ case: name, workflow, step, notices, ok }: StepResult): Reply {
  const at = { case: name, step: step.id };
  const forPerson = printable(paragraphs(...notices, step.text));
  if (step.kind === 'done') {
    const head = `Done: ${workflow} has ended${ok ? '' : ' short of its goal'} (case ${name}). Show the person what follows.`;
    return { text: paragraphs(head, forPerson) };
  }
  if (step.kind === 'question') {
    const text = paragraphs(
      forPerson,
      'Next: show the person all of the above as it stands, as plain Markdown with no question tool, and end your turn. ' +
        `Once they have answered, call ${callText('answer', { ...at, text: '…' })}.`,
    );
    // A consultation is a conversation, which a form would cut short.
    return workflow === 'consult' ? { text } : { text, question: { ...at, markdown: forPerson } };
  }
  const text = paragraphs(
    ...notices,
    notices.length > 0 && '(Show the above to the person. What follows is for you.)',
    step.text,
    `The result's schema:\n${JSON.stringify(step.schema)}`,
    `Next: do this task yourself, then call ${callText('submit', { ...at, result: {} })}, with your result filled in.`,
  );
  return { text: printable(text) };
}
