import { REPORT_TYPES, RESOLUTION_SECTIONS, REVIEW_SECTIONS, type ReportKind } from '../vocabulary.js';
import { fieldsUnder, readOutline } from './syntax.js';

/**
 * Which report `text` is meant to be, valid or not. Free notes can have headings such as `Blocker` and `Scope`, so it
 * takes a report type or a contract. The type counts for half of the headings: a wrong one is a problem to report.
 */
export function reportKind(text: string): ReportKind | null {
  const outline = readOutline(text, ['Report Contract']);
  const type = fieldsUnder(outline, 'Report Contract')('Report type').value;
  const likeness = (kind: ReportKind, sections: readonly string[]): number => {
    const present = sections.filter((name) => outline.headings.has(name)).length;
    if (type === REPORT_TYPES[kind]) return present + sections.length / 2;
    return outline.headings.has('Report Contract') ? present : 0;
  };
  const lead = likeness('review', REVIEW_SECTIONS) - likeness('resolution', RESOLUTION_SECTIONS);
  if (lead === 0) return null;
  return lead > 0 ? 'review' : 'resolution';
}
