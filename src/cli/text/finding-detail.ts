import { stateAfter } from '../../core/answer.js';
import { lines, oneLine } from '../../core/text.js';
import type { FindingDetail } from '../../views/show.js';
import { placeText } from '../../views/words.js';
import { paint, wrapped } from '../output.js';
import { headline } from './findings.js';
import { proofText } from './proof.js';

/** A finding with each reviewer's claim and every answer, none of it shortened. */
export function findingDetailText(finding: FindingDetail): string {
  const claims = finding.claims.flatMap((claim) => {
    const facts = [
      claim.reviewer,
      claim.round && `round ${claim.round}`,
      claim.severity,
      placeText(claim),
      `grounding: ${claim.grounding}`,
    ];
    const words = [
      !claim.why.includes(claim.title) && claim.title,
      claim.quote?.replace(/^/gm, '> '),
      claim.why,
      claim.fix && `Fix: ${claim.fix}`,
    ];
    return [
      `  ${paint('dim', oneLine(facts.filter(Boolean).join(' · ')))}`,
      ...words.flatMap((text) => (text ? wrapped(text, '    ') : [])),
    ];
  });
  const answers = finding.answers.flatMap((answer) => {
    const who =
      answer.workflow === 'review'
        ? `round ${answer.round} · ${answer.status}`
        : `${answer.by} · ${stateAfter(answer)}`;
    return [`  ${paint('dim', oneLine(who))}`, wrapped(answer.text, '    ')];
  });
  const title = `${headline(finding)}  [${finding.disputed ? 'disputed' : finding.state}]`;
  return lines(title, ...claims, ...answers, proofText(finding, '  '));
}
