import { bySeverity } from '../../core/finding.js';
import type { RawFinding } from '../../core/review.js';
import type { Line } from './outline.js';

const FINDINGS_PER_RULE = 5;
const EXCERPT_LENGTH = 60;
const QUOTE_LENGTH = 200;

export function lintFinding(claim: Omit<RawFinding, 'needs_person' | 'repeats'>): RawFinding {
  return { ...claim, needs_person: false, repeats: null };
}

/** A finding that quotes a line. */
export function lintFindingAt(
  path: string,
  { line, text }: Line,
  words: Pick<RawFinding, 'title' | 'severity' | 'why' | 'fix'>,
): RawFinding {
  return lintFinding({ ...words, path, line, quote: quoteLine(text) });
}

/** One rule's worst findings. The last one counts the rest in its `why`, so that its title stays the same. */
export function capped(findings: RawFinding[]): RawFinding[] {
  const kept = findings.toSorted(bySeverity).slice(0, FINDINGS_PER_RULE);
  const last = kept.at(-1);
  const more = findings.length - kept.length;
  return last && more > 0 ? kept.with(-1, { ...last, why: `${last.why} (And ${more} more of this kind.)` }) : kept;
}

/** The start of a line, exactly as written, so that grounding finds it. */
function quoteLine(line: string): string {
  return cut(line.trim(), QUOTE_LENGTH);
}

/** Enough of a line to tell one title from another. */
export function excerptLine(line: string): string {
  const plain = quoteLine(line)
    .replace(/^(?:[-*+>#|\s]|\d+[.)]\s|\[[ x]\])+/, '')
    .replace(/\*\*|`/g, '')
    .replace(/\s+/g, ' ');
  return plain.length > EXCERPT_LENGTH ? `${cut(plain, EXCERPT_LENGTH).trimEnd()}…` : plain;
}

function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}
