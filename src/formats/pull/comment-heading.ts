import { SEVERITY_WORDS, type Severity } from '../../core/review.js';
import { oneLine, shortened } from '../../core/text.js';

/* Review bots put badges before a comment's first words, and the severity is in those badges. */

const TITLE_LENGTH = 120;
const LINES_READ = 12;
const LINE_LENGTH = 1000;

/** Such as `![P1 Badge](…)`. */
const IMAGE = /!\[([^\]]*)\]\([^)]*\)|<img\b[^<>]*?\balt="([^"]*)"[^<>]*>/g;
/** Such as `_Potential issue_ | _Major_`, alone on its line or before a title in bold. */
const LABELS = /^_[^_]+_(?: *\| *_[^_]+_)* *(?=$|\*\*)/;
/** Such as `**High Severity**` or `Severity: high`, alone on its line. */
const SEVERITY_LINE = /^[^\p{L}]*(?:(\p{L}+) (?:severity|priority)|(?:severity|priority)[:* ]+(\w+))[^\p{L}]*$/iu;
/** Such as `[P1]`, `nit:` or `issue (blocking):`, at the start of the title. */
const TAG = /^[^\p{L}[(]*(?:[[(]([\w -]+)[\])]|([\w-]+(?: \([\w ,-]+\))?) ?(?::|[—–]|- )|(nit(?:pick)?|optional)\b)/iu;

/** A comment's first words, and the severity that it gives itself, if it gives one. */
export function readHeading(text: string): { title: string; severity: Severity | null } {
  const badges: string[] = [];
  const titles: string[] = [];
  for (const whole of text.split('\n').filter((line) => line.trim() !== '')) {
    const line = whole
      .slice(0, LINE_LENGTH)
      .replace(/^(?:[#>\s]|[*-] )+/, '')
      .trim();
    const stated = SEVERITY_LINE.exec(line);
    badges.push(...[...line.matchAll(IMAGE), LABELS.exec(line), stated].map(readBadge));
    const words = line
      .replace(IMAGE, '')
      .replace(LABELS, '')
      .replace(/\*\*|<\/?(?:sub|sup|b|strong|summary|details)>/g, '');
    if (!stated && !line.startsWith('```') && /\p{L}/u.test(words.replace(/<[^<>]*>/g, ''))) titles.push(words.trim());
    if (titles.length > LINES_READ || (titles.length > 0 && line.startsWith('```'))) break;
  }
  const [title = text] = titles;
  const severity = findSeverity([...badges, readBadge(TAG.exec(title))].join(' '));
  return { title: shortened(oneLine(title), TITLE_LENGTH), severity };
}

function readBadge(match: RegExpMatchArray | null): string {
  return match?.slice(1).find(Boolean) ?? match?.[0] ?? '';
}

/** The worst severity that some labels name. */
export function findSeverity(labels: string): Severity | null {
  const words = new Set(labels.toLowerCase().match(/[a-z\d]+(?:-[a-z]+)*/g));
  if (words.delete('trivial')) words.add('minor');
  return SEVERITY_WORDS.find(([, names]) => names.split('|').some((name) => words.has(name)))?.[0] ?? null;
}
