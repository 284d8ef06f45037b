import type { Finding } from '../../core/case.js';
import { otherClaimText, summarizeFinding } from '../../core/finding.js';
import type { Sanitize } from './sanitize.js';

/** A finding in full. One that has no line comment needs `withPlace`. */
export function findingText(finding: Finding, withPlace: boolean, sanitize: Sanitize): string {
  const { title, severity, path, line, side, quote, why, fix, reviewers, grounding, needs_person, also } =
    summarizeFinding(finding);
  const notes = [
    `Raised by ${sanitize(reviewers.join(', '))}.`,
    grounding === 'missing' && 'What it cites is not in the reviewed files.',
    needs_person && 'It needs a person to decide.',
  ];
  return [
    `**${finding.label} (${severity}):** ${sanitize(title)}`,
    withPlace &&
      path &&
      `Where: ${sanitize(line === null ? path : `${path}:${line}`)}${side === 'old' ? ', before the change' : ''}`,
    withPlace && quote && `Quote: ${sanitize(quote)}`,
    why && `Why: ${sanitize(why, 2000)}`,
    fix && `Fix: ${sanitize(fix, 2000)}`,
    ...also.map((other) => sanitize(otherClaimText(other, 1000), 3000)),
    notes.filter(Boolean).join(' '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
