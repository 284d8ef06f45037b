import { posix } from 'node:path';
import { inline, isMarkdown } from '../../../../core/markdown.js';
import { normalized } from '../../../../core/text.js';
import { type Block, inlineText, outline } from '../../../../subjects/lint/outline.js';
import { findOpenSpecChange } from '../../../../subjects/rules/openspec.js';
import type { SavedFile } from '../contract.js';

/* The section in which consolidation records each decision and finding. */

export const NOTES_TITLE = 'Notes from review';

/** Implementers read these, and no tool merges them into other files. */
const PREFERRED = ['plan.md', 'design.md', 'tasks.md', 'proposal.md'];

export function isMarkdownFile({ path }: SavedFile): boolean {
  return isMarkdown(path);
}

/** The file that has the section, or else the one that should get it. */
export function chooseNotesFile(files: SavedFile[]): SavedFile {
  const rank = (file: SavedFile): number => {
    if (listNoteBlocks(file.text).length > 0) return -1;
    const preference = PREFERRED.indexOf(posix.basename(file.path).toLowerCase());
    return preference < 0 ? PREFERRED.length + Number(findOpenSpecChange(file.path) !== null) : preference;
  };
  const ranked = files.filter(isMarkdownFile).map((file) => ({ file, rank: rank(file) }));
  return ranked.sort((a, b) => a.rank - b.rank)[0]?.file as SavedFile;
}

function listNoteBlocks(text: string): Block[] {
  if (!text.includes(NOTES_TITLE)) return [];
  return outline(normalized(text)).filter(({ section, quoted }) => section?.title === NOTES_TITLE && !quoted);
}

/** The section's entries, as Markdown. */
export function readNotes(text: string): string[] {
  return listNoteBlocks(text).flatMap((block) => (block.item ? inlineText(block).replace(/^\s*[-*+] +/, '') : []));
}

/** The text with the lines added to its section, which is made at the end if need be. Nothing else changes. */
export function addNotes(text: string, lines: string[]): string {
  const present = new Set(readNotes(text));
  const entries = [...new Set(lines.map(inline))].filter((line) => !present.has(line)).map((line) => `- ${line}`);
  if (entries.length === 0) return text;
  const lineEnd = /\r?\n/.exec(text)?.[0] ?? '\n';
  const block = listNoteBlocks(text).at(-1);
  if (!block) {
    const gap = /\n\r?\n$/.test(text.slice(-4)) ? [] : text.endsWith('\n') ? [''] : ['', ''];
    return text + [...gap, `## ${NOTES_TITLE}`, '', ...entries, ''].join(lineEnd);
  }
  const upToSectionEnd = text.split('\n', block.lines.at(-1)?.line).join('\n').replace(/\r$/, '');
  const added = ['', ...(block.item ? [] : ['']), ...entries].join(lineEnd);
  return upToSectionEnd + added + text.slice(upToSectionEnd.length);
}
