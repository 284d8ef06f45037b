import type { Finding } from '../../core/case.js';
import { citePlace, otherClaimText, summarizeFinding } from '../../core/finding.js';
import { describeProof, proofView } from '../../core/proof-view.js';
import { paragraphs } from '../../core/text.js';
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
  return paragraphs(
    `**${finding.label} (${severity}):** ${sanitize(title)}`,
    withPlace && path && `Where: ${sanitize(citePlace(path, line))}${side === 'old' ? ', before the change' : ''}`,
    withPlace && quote && `Quote: ${sanitize(quote)}`,
    why && `Why: ${sanitize(why, 2000)}`,
    fix && `Fix: ${sanitize(fix, 2000)}`,
    ...also.map((other) => sanitize(otherClaimText(other, 1000), 3000)),
    proofText(finding, sanitize),
    notes.filter(Boolean).join(' '),
  );
}

/** What Gainsay ran, and the lines with which it failed. A try that showed nothing is about one machine, and is not posted. */
export function proofText(finding: Finding, sanitize: Sanitize): string | null {
  const view = { ...proofView(finding), proof_note: null };
  if (!view.reproduction) return null;
  const { command, failing_lines } = view.reproduction;
  return `${describeProof(view)}\n\n${sanitize(`$ ${command}\n${failing_lines}`, 3000, 'output')}`;
}
