import { type Block, inlineText, outline, type Section } from '../../../../subjects/lint/outline.js';
import { definesRequirements, isWorkingPaper, listRequirements } from '../../../../subjects/rules/requirements.js';
import type { SavedFile } from '../contract.js';
import { NOTES_TITLE } from './notes.js';

/* The user's own words in a Markdown plan: a quoted request, requirements, success criteria and recorded decisions. */

/** Neighbouring blocks of the user's words. Lines count from 1, and `last` is included. */
export interface Passage {
  first: number;
  last: number;
  blocks: string[];
}

const WANTED = String.raw`requirements?(?!\.\w)|(?:success|acceptance) (?:criteri(?:a|on)|scenarios?)|definition of done`;
const REQUEST = `(?:(?:the|original|verbatim|user|client)(?:['’]s)? ){0,3}(?:request|prompt|ask)|(?:user|feature) description`;
const OPENING = String.raw`^[\W\d_]*`;

/** A document's title names its subject, which may have any word in it. */
const DOCUMENT_TITLE = new RegExp(
  String.raw`${OPENING}(?:(?:\w+ )?(?:${WANTED})(?: document| specification)?|${REQUEST})\s*(?:$|[:—–-])`,
  'i',
);
const SECTION_TITLE = new RegExp(
  String.raw`\b(?:${WANTED})\b|${OPENING}(?:user (?:stor(?:y|ies)|scenarios)\b|(?:${REQUEST}|clarifications|${NOTES_TITLE})\W*(?:\(.*)?$)`,
  'i',
);
/** "Task 2: Check the requirements" is work to do. */
const WORK_TITLE = new RegExp(String.raw`${OPENING}(?:phase|step|task)\b`, 'i');

/** A paragraph that opens as in `**Success criteria:**`, or as a decision that `consult` quoted. */
const LABEL = new RegExp(
  String.raw`^[\s*_]*(?:input[*_:\s]+(?=user))?(?:(?:\w+ )?(?:${WANTED})|${REQUEST}|user story|the client chose|in the client's words)(?:, in the client's words| \([^)]{0,40}\))?[*_]*(?::|$)`,
  'i',
);
const CALLOUT = /^[\s>]*(?:\[!\w+\]|\W*(?:note|warning|tip|important|caution)\b)/i;
const TASK_ID = /^(?:item-|T-?\d|TASK)/;
const REQUIREMENTS_FILE = /(?:^|\/)requirements\.md$/i;

/** The ids that the plan's spec defines. In its other files they are mentions, as in a table of tasks by requirement. */
export function listDefinedIds(files: SavedFile[]): string[] {
  return listRequirements(files.filter(({ path }) => definesRequirements(path))).map(({ id }) => id);
}

/** The protected passages of one file, whose text has LF line ends. */
export function findOwnWords(file: SavedFile, definedIds: string[] = []): Passage[] {
  const mentions = new Set(definesRequirements(file.path) ? [] : definedIds);
  const requirements = (isWorkingPaper(file.path) ? [] : listRequirements([file])).filter(
    ({ id, ticked }) => ticked === null && !TASK_ID.test(id) && !mentions.has(id),
  );
  const withIds = new Set(requirements.map(({ line }) => line));
  // Its name says what it is, in whatever language it is written.
  const isAllOwn = REQUIREMENTS_FILE.test(file.path) && !isWorkingPaper(file.path);
  const blocks = outline(file.text);
  const top = blocks.find(({ kind }) => kind === 'heading')?.section;
  const isOwnSection = (section: Section | null): boolean =>
    section !== null &&
    (withIds.has(section.start.line) ||
      hasOwnTitle(section, section === top && section.level === 1) ||
      isOwnSection(section.parent));

  const passages: Passage[] = [];
  let passage: Passage | null = null;
  let belongs: (block: Block) => boolean = () => false;
  let isCallout = false;
  for (const [at, block] of blocks.entries()) {
    const lines = block.lines.filter(({ text }) => text.trim() !== '');
    const [first = 0, last = 0] = [lines[0]?.line, lines.at(-1)?.line];
    isCallout = block.quoted && (isCallout || CALLOUT.test(inlineText(block).slice(0, 200)));
    const opens = block.kind === 'prose' && (withIds.has(first) || LABEL.test(inlineText(block).slice(0, 200)));
    const continues = belongs(block);
    if (!continues) belongs = opens ? matchWhatFollows(block, blocks[at + 1]) : () => false;
    if (isAllOwn || continues || opens || (block.quoted && !isCallout) || isOwnSection(block.section)) {
      passage ??= { first, last, blocks: [] };
      if (passage.blocks.length === 0) passages.push(passage);
      passage.last = last;
      passage.blocks.push(lines.map(({ text }) => text).join('\n'));
    } else passage = null;
  }
  return passages;
}

function hasOwnTitle({ title }: Section, isDocumentTitle: boolean): boolean {
  return isDocumentTitle ? DOCUMENT_TITLE.test(title) : SECTION_TITLE.test(title) && !WORK_TITLE.test(title);
}

/** Which later blocks go with a requirement or a label: the rest of its quotation, what it introduces, or what it holds. */
function matchWhatFollows(opener: Block, next: Block | undefined): (block: Block) => boolean {
  const text = inlineText(opener).trimEnd();
  const isQuoteOpen = !opener.item && (text.match(/["“”]/g)?.length ?? 0) % 2 === 1;
  const introduces = !opener.item && /(?::[*_]*|\*\*)$/.test(text.slice(-4));
  const measureIndent = (block: Block): number => block.lines[0]?.text.search(/\S/) ?? 0;
  return (block) =>
    block.kind !== 'heading' &&
    (isQuoteOpen ||
      measureIndent(block) > measureIndent(opener) ||
      (introduces && (block === next || block.lead === opener)));
}
