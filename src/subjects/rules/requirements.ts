import { posix } from 'node:path';
import { isMarkdown } from '../../core/markdown.js';
import type { Requirement } from '../../core/requirements.js';
import { oneLine, shortened, slugify } from '../../core/text.js';
import { type Block, inlineText, isUnder, outline, type Section } from '../lint/outline.js';

/** A block that may be listed. */
interface Candidate extends Omit<Requirement, 'id'> {
  /** Null if the plan gives it none. */
  id: string | null;
  /** Whether its id is only the first word of a sentence, as in "T022 comes last". */
  mayBeMention: boolean;
  section: Section | null;
}

const TEXT_LENGTH = 300;
const ITEM_MARKER = /^\s*(?:[-*+]|\d{1,9}[.)])\s+/;
/** Kiro puts an asterisk after the box of an optional task. */
const BOX = /^\[([ xX~-])\](?:\\?\*)?(?:\s+|$)/;
/** The prefixes are listed, since `UTF-8` and `SHA-256` have the same shape. A short id such as `R1` needs its colon. */
const NAMED_ID =
  /^\[?((?:N?FR|SC|REQ|AC|BR|TR|SR|TASK)-(?:[A-Z]{1,8}-)?\d[\d.]*?[a-z]?|T-?\d{2,4}[a-z]?|(?:N?FR|SC|REQ|AC|R|T)\d{1,3}(?=[:.)\]]))\]?(?:[:.)]?(?:\s+|$))(?:[—–|-]\s+)?/;
const TASK_NUMBER = /^(\d{1,3}(?:\.\d{1,3}){1,4}[a-z]?(?=[.*:]?\s)|\d{1,3}(?=[.)]\s))[.*:)]?\s+/;
const KIRO_HEADING = /^requirement (\d+)\b/i;
/** Kiro writes in the user's language, as in `### 要件1`. */
const TRANSLATED_KIRO_HEADING = /^[\p{L}\p{M} ]+(\d+)(?!\d|\.\d)/u;
const KIRO_FILE = /(?:^|\/)\.kiro\/.*\/requirements\.md$/i;
const STEP_HEADING = /^(?:step|task) \d/i;
const WANTED_SECTION = /\b(?:requirements|(?:acceptance|success) criteria)\b/i;
const NOT_WORK =
  /^[\W\d]*(?:non-?goals?|out of scope|not in scope|open questions?|risks?|alternatives?|references?|background|context|assumptions|glossary|future work|(?:table of )?contents|notes)\b[^.]{0,24}$/i;
/** Spec Kit's checks on the documents themselves. */
const PROCESS_SECTION =
  /(?:review & acceptance|validation) checklist|execution status|progress tracking|constitution check/i;

/**
 * What a plan asks for: its requirements and tasks under their own ids, or in a plan that has no ids, its list items.
 * Each id is unique. The texts are Markdown with LF line ends.
 */
export function listRequirements(files: { path: string; text: string }[]): Requirement[] {
  // Other files repeat a requirement's id to refer to it, so the file that defines it is read first.
  const candidates = files
    .filter(({ path }) => files.length === 1 || (isMarkdown(path) && !isWorkingPaper(path)))
    .toSorted((a, b) => Number(definesRequirements(b.path)) - Number(definesRequirements(a.path)))
    .flatMap(({ path, text }) => {
      // Text pasted from a web page can have a no-break space after a list marker, which would hide the whole list.
      const blocks = outline(text.replaceAll('\u00a0', ' '));
      return blocks.flatMap((block, at) => readCandidate(path, block, blocks[at + 1]) ?? []);
    });
  return assignIds(chooseCandidates(candidates));
}

/** Spec Kit's checklists and research notes ask for nothing, though their entries have boxes and ids such as R1. */
export function isWorkingPaper(path: string): boolean {
  return /(?:^|\/)(?:checklists\/[^/]+|research\.md)$/i.test(path);
}

export function definesRequirements(path: string): boolean {
  return /(?:^|\/)(?:spec|requirements)\.md$/i.test(path) && !isWorkingPaper(path);
}

function readCandidate(path: string, block: Block, next: Block | undefined): Candidate | null {
  const { kind, item, section, quoted, lines } = block;
  if (quoted || (kind !== 'prose' && kind !== 'heading')) return null;
  const source = kind === 'heading' ? (section?.title ?? '') : readWords(block);
  const [box = '', mark] = (item && BOX.exec(source)) || [];
  const words = source.slice(box.length).replaceAll('**', '');
  const [lead = '', id = null] = NAMED_ID.exec(words) ?? (mark ? TASK_NUMBER.exec(words) : null) ?? [];
  const text = words.slice(lead.length);
  const ticked = mark === undefined ? null : /x/i.test(mark);
  const mayBeMention = !mark && kind === 'prose' && !source.startsWith('**') && lead.trim() === id;
  const found = { id, text, path, line: lines[0]?.line ?? 1, ticked, mayBeMention, section };
  if (id || mark) return text && !/^CHK\d/.test(text) ? found : null;
  if (kind === 'heading') return readHeading(found, next);
  const story = item?.number && item.depth === 1 ? findKiroRequirement(path, section) : null;
  // Kiro numbers both criteria and tasks as 1.2, so a criterion gets a prefix.
  if (story) return { ...found, id: `R${story}.${item?.number}` };
  return item?.depth === 1 ? found : null;
}

function readWords(block: Block): string {
  const text = inlineText(block).slice(0, 4 * TEXT_LENGTH);
  return oneLine(block.item ? text.replace(ITEM_MARKER, '') : text.replace(/^\s*\||\|\s*$/g, ''));
}

/** An OpenSpec requirement is a named heading, and the paragraph below it says what is required. */
function readHeading(heading: Candidate, next: Block | undefined): Candidate | null {
  if (STEP_HEADING.test(heading.text)) return heading;
  const name = /^requirement: (.+)/i.exec(heading.text)?.[1];
  if (!name) return null;
  const body = next?.kind === 'prose' ? `: ${readWords(next)}` : '';
  const text = isUnder(heading.section, /^removed requirements/i) ? `Remove "${name}"` : `${name}${body}`;
  return { ...heading, id: slugify(name) || null, text };
}

function findKiroRequirement(path: string, section: Section | null): string | null {
  if (!section) return null;
  const heading = KIRO_FILE.test(path) && section.level <= 3 ? TRANSLATED_KIRO_HEADING : KIRO_HEADING;
  return heading.exec(section.title)?.[1] ?? findKiroRequirement(path, section.parent);
}

/** Where a plan has ids, its other lists are mostly explanation. */
function chooseCandidates(candidates: Candidate[]): Candidate[] {
  const withIds = candidates.filter(({ id }) => id !== null);
  const taskFiles = new Set(withIds.filter(({ ticked }) => ticked !== null).map(({ path }) => path));
  const hasRequirementIds = withIds.some(({ ticked }) => ticked === null);
  const defined = new Set(withIds.filter(({ mayBeMention }) => !mayBeMention).map(({ id }) => id));
  return candidates.filter(({ id, path, ticked, section, mayBeMention }) => {
    if (id !== null) return !(mayBeMention && defined.has(id));
    if (ticked !== null) {
      const isProcess = withIds.length > 0 && isUnder(section, PROCESS_SECTION);
      return !isProcess && (taskFiles.size === 0 || taskFiles.has(path));
    }
    if (hasRequirementIds || isUnder(section, NOT_WORK)) return false;
    return withIds.length === 0 || isUnder(section, WANTED_SECTION);
  });
}

function assignIds(candidates: Candidate[]): Requirement[] {
  const listed = new Map<string, Requirement>();
  let unnamed = 0;
  for (const { id: given, text, path, line, ticked } of candidates) {
    const own = given ?? `item-${++unnamed}`;
    const first = listed.get(own.toLowerCase());
    // Two folders can each have a spec.md with an FR-001. Any other repeat that is not a task only refers to the first.
    const isOtherSpec = first && first.path !== path && posix.basename(first.path) === posix.basename(path);
    if (first && ticked === null && !isOtherSpec) continue;
    const names = [own, `${own}@${line}`, `${own}@${path}:${line}`];
    const id = names.find((name) => !listed.has(name.toLowerCase())) ?? own;
    listed.set(id.toLowerCase(), { id, text: shortened(text, TEXT_LENGTH), path, line, ticked });
  }
  return [...listed.values()];
}
