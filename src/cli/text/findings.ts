import { otherClaimText, withOtherTitles } from '../../core/finding.js';
import { nameProof } from '../../core/proof-view.js';
import type { FindingView, ReviewView, VerdictView } from '../../core/public-views.js';
import { lines, oneLine, shortened } from '../../core/text.js';
import { placeText, usageWords } from '../../views/words.js';
import { paint, table, wrapped } from '../output.js';
import { PROOF_TONES, proofText } from './proof.js';

/** How many findings a result shows in full and in a line each, and how many notes and verdicts. */
export type Limits = Record<'inFull' | 'listed' | 'notes' | 'verdicts', number>;

export const TERMINAL_LIMITS: Limits = { inFull: 15, listed: Infinity, notes: Infinity, verdicts: Infinity };

const INDENT = '    ';
const QUOTE_LENGTH = 160;
const WHY_LENGTH = 600;
const OTHER_WHY_LENGTH = 300;
const LISTED_TITLE_LENGTH = 100;
const SEVERITY_TONES = { blocker: 'red', major: 'yellow', minor: 'cyan', question: 'cyan' } as const;
const WORD_TONES: Record<string, 'green' | 'red' | 'yellow'> = {
  approve: 'green',
  approved: 'green',
  changes: 'red',
  rejected: 'red',
  blocked: 'red',
  damaged: 'red',
};

/** A verdict, an outcome or a standing, in its colour. */
export function painted(word: string): string {
  return paint(WORD_TONES[word] ?? 'yellow', word);
}

export function headline({ id, severity, title }: FindingView): string {
  return `${paint('bold', id)} ${paint(SEVERITY_TONES[severity], severity)}  ${oneLine(title)}`;
}

/** A finding with its place, its quote, who raised it, what else they said, and what became of it. */
export function findingText(finding: FindingView): string {
  const { title, quote, why, fix, grounding, state, answer } = finding;
  const facts = [
    placeText(finding),
    oneLine(finding.reviewers.join(' + ')),
    grounding === 'missing' && (quote ? 'its quote is not in the subject' : 'the place it cites does not exist'),
    finding.needs_person && 'needs a person',
    finding.disputed && 'disputed',
  ];
  return lines(
    headline(finding),
    `${INDENT}${paint('dim', facts.filter(Boolean).join(' · '))}`,
    quote && `${INDENT}${paint('dim', `> ${shortened(oneLine(quote), QUOTE_LENGTH)}`)}`,
    why && why !== title && wrapped(shortened(oneLine(why), WHY_LENGTH), INDENT),
    fix && wrapped(`Fix: ${shortened(oneLine(fix), WHY_LENGTH)}`, INDENT),
    ...finding.also.map((other) => wrapped(otherClaimText(other, OTHER_WHY_LENGTH), INDENT)),
    proofText(finding, INDENT),
    state !== 'open' &&
      finding.proof !== 'proven' &&
      wrapped(`${state}: ${shortened(oneLine(answer ?? ''), WHY_LENGTH)}`, INDENT),
  );
}

/** One line for each finding, and one for each of its claims that has another title. Past `limit`, only labels. */
export function findingList(findings: FindingView[], limit = Infinity): string {
  const titleAndPlace = (one: Pick<FindingView, 'title' | 'path' | 'line'>): string =>
    `${shortened(oneLine(one.title), LISTED_TITLE_LENGTH)}  ${paint('dim', placeText(one))}`;
  const rows = (finding: FindingView): string[][] => [
    [
      paint('bold', finding.id),
      paint(SEVERITY_TONES[finding.severity], finding.severity),
      `${finding.disputed ? 'disputed' : finding.state}${finding.proof === 'unproven' ? '' : `, ${paint(PROOF_TONES[finding.proof], nameProof(finding))}`}`,
      titleAndPlace(finding),
    ],
    ...withOtherTitles(finding).map((other) => ['', '', paint('dim', 'also'), titleAndPlace(other)]),
  ];
  const rest = findings.slice(limit).map(({ id }) => id);
  return lines(table(findings.slice(0, limit).flatMap(rows), '  '), rest.length > 0 && `  Also: ${rest.join(' ')}`);
}

export function reviewList(reviews: ReviewView[]): string {
  const row = (review: ReviewView): string[] => {
    const { reviewer, backend, verdict, error, summary } = review;
    const cost = usageWords(review).join(', ');
    const words = error ? oneLine(error) : shortened(oneLine(summary), 200);
    const word = backend === 'lint' && verdict === 'comment' ? paint('dim', 'passed') : painted(verdict);
    return [oneLine(reviewer), word, [words, cost && paint('dim', `(${cost})`)].filter(Boolean).join(' ')];
  };
  return table(reviews.map(row), '  ');
}

export function verdictList(verdicts: VerdictView[]): string {
  const row = ({ label, verdict, origin, at, message, repeats }: VerdictView): string[] => [
    `cycle ${label}`,
    painted(verdict),
    oneLine(at.slice(0, 10)),
    oneLine(
      `by ${origin}${repeats ? `, repeating cycle ${repeats}` : ''}${message && `: ${shortened(oneLine(message), 100)}`}`,
    ),
  ];
  return table(verdicts.map(row), '  ');
}
