import type { ParsedReview } from '../read/parse-review.js';
import { type Field, findSection, isInBlock } from '../read/syntax.js';
import { type KeyKind, SEVERITIES } from '../vocabulary.js';
import { itemProblems } from './review-items.js';
import { outcomeProblems } from './review-outcome.js';

export interface Disagreement {
  line: number;
  /** The agreement under a resolution's Intake Integrity that this breaks. */
  aspect: 'index-card' | 'test-gap' | 'coverage-handoff';
  message: string;
}

/** Rules R24 to R40, and two things that no rule checks: the snapshot's counts, and the section that a card is in. */
export function findDisagreements(report: ParsedReview): Disagreement[] {
  const { outline, snapshot } = report;
  const testGaps = findSection(outline, 'Test Gaps');
  const found: Disagreement[] = [];
  for (const { line, message } of itemProblems(report)) {
    found.push({ line, aspect: isInBlock(testGaps, line) ? 'test-gap' : 'index-card', message });
  }
  for (const { line, rule, message } of outcomeProblems(report)) {
    found.push({ line, aspect: rule === 'R36' ? 'test-gap' : 'coverage-handoff', message });
  }
  return [
    ...found,
    ...miscounts(report, 'behavior', snapshot('Findings count')),
    ...miscounts(report, 'test-gap', snapshot('Standalone test gaps')),
    ...misfiledCards(report),
  ].sort((one, other) => one.line - other.line);
}

function* miscounts({ items }: ParsedReview, kind: KeyKind, { name, value, line }: Field): Iterable<Disagreement> {
  for (const severity of SEVERITIES) {
    const stated = value?.match(new RegExp(`${severity} (\\d{1,9})`))?.[1];
    const rows = items.filter((item) => item.kind === kind && item.severity === severity).length;
    if (stated && Number(stated) !== rows) {
      const message = `${name} says ${severity} ${stated}, but the table has ${rows}.`;
      yield { line, aspect: kind === 'behavior' ? 'index-card' : 'test-gap', message };
    }
  }
}

function* misfiledCards({ outline, cards }: ParsedReview): Iterable<Disagreement> {
  for (const severity of SEVERITIES) {
    const name = severity === 'Question' ? 'Questions' : severity;
    const section = findSection(outline, name);
    for (const { id, line } of cards.filter((card) => card.severity === severity && !isInBlock(section, card.line))) {
      yield { line, aspect: 'index-card', message: `${id} is ${severity}, but its card is not under "## ${name}".` };
    }
  }
}
