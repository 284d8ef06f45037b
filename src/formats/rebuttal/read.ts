import type { AnswerKind } from '../../core/answer.js';
import { GainsayError } from '../../core/errors.js';
import { addToList } from '../../core/lists.js';
import { splitLines } from '../../core/text.js';
import { readAnswerKind, readAnswerText, saysNothing } from './disposition.js';
import { type Entry, readEntries } from './entries.js';
import { makeMatcher, type RebuttalTarget } from './match.js';
import { readOutline } from './outline.js';

export interface Rebuttals {
  /** At most one for each finding. */
  answers: { id: string; answer: AnswerKind; text: string }[];
  problems: { line: number; entry: string; cause: string }[];
}

interface Answered {
  entry: Entry;
  answer: AnswerKind;
  text: string;
}

const SIZE_LIMIT = 1_000_000;
const LINE_LIMIT = 10_000;
const ENTRY_LENGTH = 100;
const UNFILLED = /^answer:$/i;
const EMPTY = 'The answer is empty. Say what was done, or why not.';
const UNCLEAR = 'It gives no one clear answer. Start with addressed, rebutted, deferred or not-applicable.';

/** Reads a filled-in template or a free-form rebuttal. An entry that leaves any doubt is a problem, not an answer. */
export function readRebuttals(text: string, findings: RebuttalTarget[]): Rebuttals {
  const lines = splitLines(text);
  if (text.length > SIZE_LIMIT || lines.length > LINE_LIMIT) {
    const limits = `${SIZE_LIMIT} characters or ${LINE_LIMIT} lines`;
    throw new GainsayError('too-large', `The rebuttal file is over ${limits}. Split it into several.`);
  }
  const { root, unclosed } = readOutline(lines);
  if (unclosed !== null) {
    const cause = 'This code fence or comment is never closed, so it hides the entries after it. Close it.';
    return { answers: [], problems: [{ line: unclosed + 1, entry: 'Unclosed block', cause }] };
  }
  const entries = readEntries(root, makeMatcher(findings)).filter(
    ({ reply, hints }) => hints.length > 0 || !UNFILLED.test(reply),
  );
  const byFinding = new Map<string, Answered[]>();
  const problems: Rebuttals['problems'] = [];
  for (const entry of entries.toSorted((a, b) => Number(a.repeats !== null) - Number(b.repeats !== null))) {
    const { match, repeats, hints, reply } = entry;
    if (repeats?.every((id) => byFinding.has(id))) continue;
    const ids = 'ids' in match ? match.ids.filter((id) => !(repeats && byFinding.has(id))) : [];
    const answer = readAnswerKind(hints);
    const words = readAnswerText(reply);
    if ('cause' in match) problems.push(problem(entry, match.cause));
    else if (saysNothing(reply)) problems.push(problem(entry, EMPTY));
    else if (!answer) problems.push(problem(entry, UNCLEAR));
    else for (const id of ids) addToList(byFinding, id, { entry, answer, text: words });
  }

  const answers: Rebuttals['answers'] = [];
  for (const { id } of findings) {
    const given = byFinding.get(id) ?? [];
    const [first] = given;
    const other = given.find(({ answer }) => answer !== first?.answer);
    if (first && other) {
      const cause = `It says ${id} is ${other.answer}, but line ${first.entry.line} says ${first.answer}. Keep one.`;
      problems.push(problem(other.entry, cause));
    } else if (first) {
      answers.push({ id, answer: first.answer, text: [...new Set(given.map(({ text }) => text))].join('\n\n') });
    }
  }
  return { answers, problems: problems.sort((a, b) => a.line - b.line) };
}

function problem({ line, title }: Entry, cause: string): Rebuttals['problems'][number] {
  const entry = title.slice(0, ENTRY_LENGTH).replaceAll('*', '');
  return { line, entry: entry.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim(), cause };
}
