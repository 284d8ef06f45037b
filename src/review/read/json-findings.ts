import type { DraftFinding } from './draft.js';
import { extractTitle, findingFromText, readSeverity, taggedSeverity } from './finding-text.js';
import { asList, type Fields, firstText, isTrue, lowerCaseFields } from './json-values.js';

/** Whatever is under these keys is a finding. Under any other key, only an object with a severity is. */
export const FINDINGS_KEY = /^(?:findings|(?:\w+_)?issues|problems|concerns|blockers|required_changes|unplanned)$/;
/** Lists of what is already settled. */
const SETTLED_KEY = /^(?:earlier$|resolved|fixed|closed|addressed|previous|prior)/;
const EXPLANATION_KEYS = 'why description message body problem issue comment detail details text summary'.split(' ');
const MAX_DEPTH = 8;

function readJsonFinding(value: unknown): DraftFinding {
  if (typeof value === 'string') return findingFromText(value.trim());
  const fields = lowerCaseFields(value);
  const why = firstText(...EXPLANATION_KEYS.map((key) => fields[key]));
  const codexPlace = lowerCaseFields(fields.code_location);
  const place = firstText(fields.path, fields.file, codexPlace.absolute_file_path);
  const [, path, lineInPath] = /^(.*?)(?::(\d+)(?:-\d+)?)?$/s.exec(place.trim()) ?? [];
  const codexLine = lowerCaseFields(codexPlace.line_range).start;
  const line = Number.parseInt(firstText(fields.line, fields.lines, fields.line_start, codexLine, lineInPath), 10);
  const fix = firstText(fields.fix, fields.suggestion, fields.recommendation).trim();
  const heading = firstText(fields.title).trim() || extractTitle(why.trim() || fix);
  const priority = firstText(fields.priority).replace(/^\d/, 'p$&');
  const severity = readSeverity(firstText(fields.severity)) ?? readSeverity(priority) ?? taggedSeverity(heading);
  return {
    title: heading,
    severity: isTrue(fields.blocking) ? 'blocker' : severity,
    path: path || null,
    line: line > 0 && Number.isSafeInteger(line) ? line : null,
    quote: firstText(fields.quote) || null,
    why: why.trim(),
    fix,
    needs_person: isTrue(fields.needs_person),
    repeats: firstText(fields.repeats).trim() || null,
  };
}

/** An entry that is still to be read, and the key that it is under. */
interface Entry {
  key: string;
  value: unknown;
}

function hasSeverity(fields: Fields): boolean {
  return firstText(fields.severity, fields.priority) !== '';
}

/** Every finding in a JSON value, wherever the reviewer put it. */
export function collectEntries(value: unknown, key = '', isListed = false, depth = 0): Entry[] {
  if (depth > MAX_DEPTH) return [];
  const fields = lowerCaseFields(value);
  if (depth > 0 && hasSeverity(fields)) return [{ key, value }];
  const nested = Object.entries(fields).flatMap(([name, field]) => {
    if (SETTLED_KEY.test(name)) return [];
    // Findings may be sorted into lists by severity: `"critical": [...]`.
    const listsFindings = FINDINGS_KEY.test(name) || (Array.isArray(field) && readKeySeverity(name) !== null);
    const items = Array.isArray(field) || typeof field === 'object' || typeof field === 'string' ? asList(field) : [];
    return items.flatMap((item) => (item === '' ? [] : collectEntries(item, name, listsFindings, depth + 1)));
  });
  return nested.length === 0 && isListed ? [{ key, value }] : nested;
}

function readKeySeverity(key: string): DraftFinding['severity'] {
  return readSeverity(
    key
      .slice(0, 40)
      .replace(/^non_/, 'non-')
      .replace(/s?(?:_\w+)?$/, ''),
  );
}

export function readEntry({ key, value }: Entry): DraftFinding {
  const finding = readJsonFinding(value);
  return { ...finding, severity: finding.severity ?? readKeySeverity(key) };
}
