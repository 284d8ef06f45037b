import type { NextStep } from '../../core/next-step.js';
import { counted, oneLine } from '../../core/text.js';
import type { ApprovalLimits } from '../../verdicts/approval-limits.js';
import type { InTheWay } from '../../verdicts/in-the-way.js';

const OBSTACLES_SHOWN = 15;

export function obstaclesText({ in_the_way: obstacles }: Pick<InTheWay, 'in_the_way'>): string {
  // That there is no approval goes without saying, when nothing else is in the way.
  if (obstacles.every(({ kind }) => kind === 'unreviewed')) return '';
  const lines = obstacles.slice(0, OBSTACLES_SHOWN).map(({ text }) => `  ${oneLine(text)}`);
  const rest = obstacles.length - lines.length;
  return ['In the way:', ...lines, ...(rest > 0 ? [`  and ${counted(rest, 'other')}`] : [])].join('\n');
}

/** Agents read this too, so a person's step says whose it is. */
export function nextText(next: NextStep | null): string {
  if (!next) return '';
  const lead = next.who === 'person' ? 'Next, for a person and not their agent:' : 'Next:';
  const options = next.action === 'respond' ? '  (or --rebutted, --deferred, --not-applicable)' : '';
  const text = oneLine(next.text);
  return next.command ? `${text}\n${lead} ${oneLine(next.command)}${options}` : `${lead} ${text}`;
}

/** What an open gate does not vouch for. */
export function limitsText({ unseen, changed_references: references }: ApprovalLimits): string {
  const files = unseen.slice(0, OBSTACLES_SHOWN).map(({ path, reason }) => `${path} (${reason})`);
  const rest = unseen.length > files.length ? ` and ${counted(unseen.length - files.length, 'other')}` : '';
  return [
    unseen.length > 0 && `Reviewers did not see: ${files.join(', ')}${rest}.`,
    references.length > 0 && `A reference has changed since this approval: ${references.join(', ')}.`,
  ]
    .flatMap((line) => (line ? oneLine(line) : []))
    .join('\n');
}
