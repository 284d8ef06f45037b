import { REPORT_TYPES, RESOLUTION_SECTIONS, REVIEW_SECTIONS, type ReportKind } from '../vocabulary.js';
import { fieldsUnder, readSheet } from './sheet.js';

/**
 * Which report `text` is meant to be, valid or not. Free notes can have headings such as `Blocker` and `Scope`, so it
 * takes a report type or a contract. The type counts for half of the headings: a wrong one is a problem to report.
 */
export function reportKind(text: string): ReportKind | null {
  const sheet = readSheet(text, ['Report Contract']);
  const type = fieldsUnder(sheet, 'Report Contract')('Report type').value;
  const likeness = (kind: ReportKind, sections: readonly string[]): number => {
    const present = sections.filter((name) => sheet.headings.has(name)).length;
    if (type === REPORT_TYPES[kind]) return present + sections.length / 2;
    return sheet.headings.has('Report Contract') ? present : 0;
  };
  const lead = likeness('review', REVIEW_SECTIONS) - likeness('resolution', RESOLUTION_SECTIONS);
  if (lead === 0) return null;
  return lead > 0 ? 'review' : 'resolution';
}
