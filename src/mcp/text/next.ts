import type { NextStep } from '../../core/next-step.js';
import { oneLine } from '../../core/text.js';
import { callText } from './terms.js';

/** The next step as a call. `reviewArguments` are those that review the subject again. */
export function nextCallText(next: NextStep | null, reviewArguments: object): string {
  if (!next) return '';
  const text = oneLine(next.text);
  if (next.who === 'person') {
    const command = next.command ? ` In a terminal of their own, they run: ${oneLine(next.command)}` : '';
    return `Next: stop, and tell the person what is in the way. This step is theirs, and you cannot do it for them: ${text}${command}`;
  }
  if (next.action === 'resume') return `Next: ${text} Call ${callText('next', { case: next.case })}.`;
  if (next.action === 'review')
    return `Next: ${text} Call ${callText('review', { ...reviewArguments, ...(next.case ? { case: next.case } : {}) })}.`;
  const answers = [{ finding: next.finding, answer: 'addressed', text: '…' }];
  return (
    `Next: ${text} Check each before you fix it. Answer them all in one call of ` +
    `${callText('respond', { case: next.case, answers })}, then call ${callText('review', reviewArguments)}.`
  );
}
