import { inline } from '../../../core/markdown.js';
import { isDismissed, isUndecided } from '../../../core/ruling.js';
import type { RuledFinding } from './model.js';

/** Markdown to send back to whoever wrote the review. Null if it all came from Gainsay's own rounds. */
export function writeReply(findings: RuledFinding[]): string | null {
  const owed = findings.filter(({ kind, from_round }) => !from_round && kind !== 'review-fault');
  const lines = owed.map((finding) => {
    const { label, title } = finding;
    const sentences = answerInWords(finding).flatMap((part) => (part ? inline(part).replace(/(?<![.!?])$/, '.') : []));
    return `- ${label} **${inline(title)}**\n  ${sentences.join(' ')}`;
  });
  return lines.join('\n') || null;
}

function answerInWords(finding: RuledFinding): (string | null | undefined | false)[] {
  const { verdict, evidence, next, challenge, change, proof, duplicate_of, decision } = finding;
  if (verdict === 'Duplicate' && duplicate_of) return [`The same as ${duplicate_of}`];
  if (isDismissed(verdict))
    return ['No change', challenge?.counterclaim, challenge?.argument, decision && `Decided: ${decision}`];
  if (isUndecided(verdict)) return ['Still open', evidence, next && `Next: ${next}`];
  if (!change)
    return [
      challenge ? 'Partly agreed, and not changed yet' : 'Agreed, and not changed yet',
      challenge?.counterclaim,
      next && `Next: ${next}`,
    ];
  const seen =
    proof?.kind === 'proven' ? 'A test fails without the change and passes with it' : proof && 'The checks pass';
  return [proof ? 'Done' : 'Changed, but not verified', challenge?.counterclaim, change.summary, seen];
}
