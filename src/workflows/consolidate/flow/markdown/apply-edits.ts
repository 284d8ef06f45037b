import * as z from 'zod';
import { normalized, oneLine, printable, shortened } from '../../../../core/text.js';
import { outline } from '../../../../subjects/lint/outline.js';
import { readBox } from '../../../../subjects/rules/boxes.js';
import type { SavedFile } from '../contract.js';
import { type Amendment, defineEdit, type EditResult, normalize, type Refined, toPlainUnion, words } from '../plan.js';
import { isMarkdownFile } from './notes.js';
import { findOwnWords, listDefinedIds, type Passage } from './own-words.js';

const filePath = words.describe('Its path, exactly as you were given it');

/** All that the author can do to a Markdown plan. Only `amend` can reach the user's words, and they are asked first. */
export const editSchema = toPlainUnion(
  z.discriminatedUnion('edit', [
    defineEdit('replace', { file: filePath, old: words, new: z.string() }),
    defineEdit('insert', { file: filePath, after: words, text: words }),
    defineEdit('add-test', { file: filePath, after: words, text: words }),
    defineEdit('amend', { file: filePath, old: words, new: z.string(), why: words }),
  ]),
);
export type MarkdownEdit = z.infer<typeof editSchema>;

/*
 * Every edit is located in the file as the author saw it, with LF line ends and no byte order mark. It is then made in
 * the file as it is saved, so that every other byte stays.
 */

export interface PlanFile extends SavedFile {
  /** The text as the author sees it. */
  shown: string;
  /** Where each of its lines starts. */
  lineStarts: number[];
  ownWords: Passage[];
  /** The ids that the plan's spec defines. */
  definedIds: string[];
}

/** An edit as offsets into `shown`. */
interface Splice {
  edit: MarkdownEdit;
  name: string;
  start: number;
  end: number;
  text: string;
}

export function readPlanFiles(files: SavedFile[]): PlanFile[] {
  const definedIds = listDefinedIds(files.map(({ path, text }) => ({ path, text: normalized(text) })));
  return files.map((file) => {
    const shown = normalized(file.text);
    const lineStarts = [0, ...Array.from(shown.matchAll(/\n/g), ({ index }) => index + 1)];
    const ownWords = isMarkdownFile(file) ? findOwnWords({ ...file, text: shown }, definedIds) : [];
    return { ...file, shown, lineStarts, ownWords, definedIds };
  });
}

/** The same change as whole lines, since a person cannot judge a few words that are cut from their sentence. */
export function widenToLines(files: PlanFile[], amendment: Amendment): Amendment {
  const shown = files.find(({ path }) => path === amendment.file)?.shown ?? '';
  const old = normalized(amendment.old);
  const start = shown.indexOf(old);
  if (start < 0) return amendment;
  const before = shown.slice(shown.slice(0, start).lastIndexOf('\n') + 1, start);
  const [after] = shown.slice(start + old.length).split('\n', 1);
  return { ...amendment, old: before + old + after, new: before + printable(amendment.new) + after };
}

export function readPassage(file: PlanFile, passage: Passage): string {
  return file.shown.slice(...locatePassage(file, passage));
}

function locatePassage({ shown, lineStarts }: PlanFile, { first, last }: Passage): [start: number, end: number] {
  return [lineStarts[first - 1] ?? 0, (lineStarts[last] ?? shown.length + 1) - 1];
}

/** Each line that a stretch of `shown` touches, as `path:line`. */
export function listTouchedLines({ path, lineStarts }: PlanFile, start: number, end: number): string[] {
  return lineStarts.flatMap((from, at) =>
    from < end && (lineStarts[at + 1] ?? Infinity) > start ? `${path}:${at + 1}` : [],
  );
}

export function applyEdits(files: PlanFile[], edits: MarkdownEdit[]): Refined {
  const violations: string[] = [];
  const splices = new Map(files.map((file): [PlanFile, Splice[]] => [file, []]));
  for (const [index, edit] of edits.entries()) {
    const name = `edits[${index}] (${edit.edit})`;
    const file = files.find(({ path }) => path === edit.file);
    const earlier = (file && splices.get(file)) ?? [];
    const splice = file
      ? locate(file, edit, name)
      : `there is no such file. The files are ${files.map(({ path }) => path).join(', ')}.`;
    const problem = typeof splice === 'string' ? splice : findConflict(file as PlanFile, splice, earlier);
    if (problem) violations.push(`${name}: ${problem}`);
    else earlier.push(splice as Splice);
  }

  const results: EditResult[] = [];
  const refined = [...splices].map(([file, own]) => {
    const damage = own.length > 0 && isMarkdownFile(file) ? findDamage(file, own) : null;
    if (damage) violations.push(`The edits of ${file.path} ${damage}`);
    results.push(...own.map((splice) => describeResult(file, splice)));
    return { path: file.path, text: damage ? file.text : makeSplices(file, own) };
  });
  return { files: refined, results, violations };
}

/** The edit's place in the file, or why it has none. */
function locate({ shown }: PlanFile, edit: MarkdownEdit, name: string): Splice | string {
  const [field, anchor] = 'old' in edit ? ['old', normalized(edit.old)] : ['after', normalized(edit.after).trimEnd()];
  const start = shown.indexOf(anchor);
  if (start < 0) return `"${field}" is not in ${edit.file}. Copy it exactly, line breaks included.`;
  if (shown.includes(anchor, start + 1)) return `"${field}" is in ${edit.file} more than once. Lengthen it.`;
  const end = start + anchor.length;
  if ('old' in edit) return { edit, name, start, end, text: printable(edit.new) };
  const lineEnd = `${shown}\n`.indexOf('\n', end);
  return { edit, name, start: lineEnd, end: lineEnd, text: `\n${printable(edit.text).replace(/\n$/, '')}` };
}

function findConflict(file: PlanFile, { edit, start, end }: Splice, earlier: Splice[]): string | null {
  const overlaps = (from: number, to: number): boolean => start < to && from < end;
  const other = earlier.find((one) => overlaps(one.start, one.end));
  if (other) return `it overlaps ${other.name}. Merge them into one edit, and list every id in "for".`;
  const passage = edit.edit !== 'amend' && file.ownWords.find((one) => overlaps(...locatePassage(file, one)));
  if (!passage) return null;
  return `it would change the user's own words (${describePassage(passage)}). Edit the tasks, or propose the change with "amend".`;
}

export function describePassage({ first, last, blocks }: Passage): string {
  const lines = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  return `${lines}, from "${shortened(oneLine(blocks[0] ?? ''), 60)}"`;
}

/** What edits can do to the text around them, as by opening a code fence or removing a heading. */
function findDamage(file: PlanFile, splices: Splice[]): string | null {
  const after = normalized(makeSplices(file, splices));
  if (isClosed(file.shown) && !isClosed(after)) return 'leave a code fence or an HTML comment open.';
  if (countTicks(after) > countTicks(file.shown)) return 'tick a box, which says that work is done.';
  const unasked = makeSplices(
    file,
    splices.filter(({ edit }) => edit.edit !== 'amend'),
  );
  const listBlocks = (passages: Passage[]): string[] => passages.flatMap(({ blocks }) => blocks);
  const [was, is] = [
    listBlocks(file.ownWords),
    listBlocks(findOwnWords({ ...file, text: normalized(unasked) }, file.definedIds)),
  ];
  const differs = (block: string, at: number, other: string[]): boolean => block !== other[at];
  const changed = is.find((block, at) => differs(block, at, was)) ?? was.find((block, at) => differs(block, at, is));
  if (changed === undefined) return null;
  return `would change what counts as the user's own words, at "${shortened(oneLine(changed), 60)}". Only "amend" may add to, remove or reshape a quotation, a requirement or a criterion.`;
}

/** Whether a heading that was added at the end would be read as one. */
export function isClosed(text: string): boolean {
  return outline(`${text}\n\n# End`).at(-1)?.kind === 'heading';
}

function countTicks(text: string): number {
  return text.split('\n').filter((line) => /x/i.test(readBox(line) ?? '')).length;
}

/** The saved text with the splices made. New lines end as the file's first line does. */
function makeSplices({ text, lineStarts }: PlanFile, splices: Splice[]): string {
  const lineEnd = /\r?\n/.exec(text)?.[0] ?? '\n';
  const savedStarts = [
    Number(text.startsWith('\uFEFF')),
    ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1),
  ];
  const toSaved = (offset: number): number => {
    const line = lineStarts.findLastIndex((start) => start <= offset);
    return (savedStarts[line] ?? 0) + offset - (lineStarts[line] ?? 0);
  };
  let from = 0;
  const pieces = splices
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .map((one) => {
      const piece = text.slice(from, toSaved(one.start)) + one.text.replaceAll('\n', lineEnd);
      from = toSaved(one.end);
      return piece;
    });
  return pieces.join('') + text.slice(from);
}

function describeResult(file: PlanFile, { edit, start, end, text }: Splice): EditResult {
  const [before, after] = [normalize(file.shown.slice(start, end)), normalize(text)];
  const isChange = before !== after;
  return {
    for: edit.for,
    changedTask: isChange && edit.edit !== 'add-test',
    changedVerification: edit.edit === 'add-test',
    // An amended requirement is itself what the work is checked against.
    addedScenario:
      edit.edit === 'add-test' ? !normalize(file.shown).includes(after) : isChange && edit.edit === 'amend',
    replaced: after.includes(before) ? [] : listTouchedLines(file, start, end),
  };
}
