import { GainsayError } from '../../../../core/errors.js';
import { normalized, oneLine } from '../../../../core/text.js';
import { inlineText, isUnder, outline } from '../../../../subjects/lint/outline.js';
import { listHunks } from '../../../steps/hunks.js';
import editPrompt from '../../prompts/markdown-edits.md?raw';
import type { AgendaFinding } from '../agenda.js';
import type { SavedFile } from '../contract.js';
import type { Plan, PlanFormat } from '../plan.js';
import {
  applyEdits,
  describePassage,
  editSchema,
  isClosed,
  listTouchedLines,
  type MarkdownEdit,
  type PlanFile,
  readPassage,
  readPlanFiles,
  widenToLines,
} from './apply-edits.js';
import { addNotes, chooseNotesFile, isMarkdownFile, readNotes } from './notes.js';

/** One Markdown file, or the files of a folder. */
export const markdownFormat: PlanFormat = {
  open: openMarkdown,
  listLines: (files) => files.filter(isMarkdownFile).flatMap(({ text }) => readNotes(text)),
};

/** The sections that say what the plan is for, as a task spec's summary does. */
const SUMMARY =
  /^[\W\d]*(?:summary|overview|outcome|objectives?|(?:non-?)?goals?|why|(?:out of )?scope|constraints)\b/i;

function openMarkdown(saved: SavedFile[]): Plan<MarkdownEdit> {
  const files = readPlanFiles(saved);
  const notesFile = chooseNotesFile(saved);
  if (!isClosed(normalized(notesFile.text))) {
    throw new GainsayError(
      'invalid-file',
      `${notesFile.path} ends inside a code fence or an HTML comment. Close that first.`,
    );
  }
  const ownWords = files.flatMap((file) => file.ownWords.map((passage) => readPassage(file, passage)));
  const places = files.flatMap(({ path, ownWords: passages }) =>
    passages.map((one) => `${path}, ${describePassage(one)}`),
  );
  const listSummary = (): string[] =>
    files.flatMap(({ shown }) => outline(shown).filter(({ section }) => isUnder(section, SUMMARY))).map(inlineText);
  return {
    editSchema,
    editPrompt,
    material: [
      ...files.map(({ path, shown }) => ({ title: `file: ${path}`, text: shown, path, onRepeat: 'changes' }) as const),
      { title: "Where the user's own words are", text: places.join('\n') || 'The plan has none.', onRepeat: 'changes' },
    ],
    get userWords() {
      return ownWords.length > 0
        ? { title: "The user's own words in the plan", text: ownWords.join('\n\n') }
        : {
            title: "The plan as it was (the user's own words were not recorded)",
            text: files.map(({ shown }) => shown).join('\n'),
          };
    },
    quotable(whose, { severity }) {
      if (whose === 'user') return { name: "the user's own words", texts: ownWords };
      return severity === 'P3'
        ? { name: 'the plan', texts: files.map(({ shown }) => shown) }
        : {
            name: "the user's own words, or a section on the plan's goals, scope or constraints",
            texts: [...ownWords, ...listSummary()],
          };
    },
    // A finding may be about what the plan lacks, and so have no place in it.
    hasLocation: () => true,
    checkReplacement(finding, results) {
      const quoted = findQuotedLines(files, finding);
      const replaced = results.flatMap((result) => result.replaced);
      if (replaced.some((line) => quoted.size === 0 || quoted.has(line))) return null;
      const target = quoted.size > 0 ? 'the passage that it quotes' : 'the passage at fault';
      return `Use "replace" on ${target}, and write the new text afresh: it may not contain the old.`;
    },
    listAmendments: (edits) => edits.filter((edit) => edit.edit === 'amend').map((edit) => widenToLines(files, edit)),
    refine({ edits, lines }) {
      const refined = applyEdits(files, edits);
      const noted = refined.files.map((file) =>
        file.path === notesFile.path ? { ...file, text: addNotes(file.text, lines) } : file,
      );
      return { ...refined, files: noted };
    },
    diff: (refined) => files.flatMap((file, at) => diffFile(file, refined[at]?.text ?? file.text)).join('\n'),
  };
}

/** The lines that a finding quotes, unless they are the user's own words: what builds on those is then at fault. */
function findQuotedLines(files: PlanFile[], { quote, location }: AgendaFinding): Set<string> {
  const named = files.filter(({ path }) => location.startsWith(path));
  const lines = (named.length > 0 ? named : files).flatMap((file) => {
    const start = quote ? file.shown.indexOf(quote) : -1;
    if (!quote || start < 0 || file.ownWords.some((passage) => readPassage(file, passage).includes(quote))) return [];
    return listTouchedLines(file, start, start + quote.length);
  });
  return new Set(lines);
}

function diffFile({ path, shown }: PlanFile, text: string): string[] {
  const place = `${oneLine(path)}:`;
  return listHunks(shown, normalized(text), 4000, place) ?? [`@@ ${place} too many lines changed to show @@`];
}
