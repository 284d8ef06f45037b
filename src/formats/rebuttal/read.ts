import type { AnswerKind } from '../../core/answer.js';
import { GainsayError } from '../../core/errors.js';
import { readAnswerKind, readAnswerText, saysNothing } from './disposition.js';
import { type Entry, readEntries } from './entries.js';
import { matcher } from './match.js';
import { outline } from './outline.js';
import type { RebuttalTarget } from './target.js';

export type { RebuttalTarget };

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

/** Reads a filled-in template or a free-form rebuttal. An entry that leaves any doubt is a problem, not an answer. */
export function readRebuttals(text: string, findings: RebuttalTarget[]): Rebuttals {
  if (text.length > SIZE_LIMIT || text.split(/\r\n?|\n/).length > LINE_LIMIT) {
    const limits = `${SIZE_LIMIT} characters or ${LINE_LIMIT} lines`;
    throw new GainsayError('too-large', `The rebuttal file is over ${limits}. Split it into several.`);
  }
  const { root, unclosed } = outline(text);
  if (unclosed !== null) {
    const cause = 'This code fence or comment is never closed, so it hides the entries after it. Close it.';
    return { answers: [], problems: [{ line: unclosed, entry: 'Unclosed block', cause }] };
  }
  const entries = readEntries(root, matcher(findings)).filter(
    ({ reply, signs }) => signs.length > 0 || !UNFILLED.test(reply),
  );
  const byFinding = new Map<string, Answered[]>();
  const problems: Rebuttals['problems'] = [];
  for (const entry of entries.toSorted((a, b) => Number(a.echoes !== null) - Number(b.echoes !== null))) {
    const { match, echoes, signs, reply } = entry;
    if (echoes?.every((id) => byFinding.has(id))) continue;
    const ids = 'ids' in match ? match.ids.filter((id) => !(echoes && byFinding.has(id))) : [];
    const answer = readAnswerKind(signs);
    const words = readAnswerText(reply);
    if ('cause' in match) problems.push(problem(entry, match.cause));
    else if (saysNothing(reply)) problems.push(problem(entry, 'The answer is empty. Say what was done, or why not.'));
    else if (!answer) {
      problems.push(
        problem(entry, 'It gives no one clear answer. Start with addressed, rebutted, deferred or not-applicable.'),
      );
    } else {
      for (const id of ids) {
        if (!byFinding.has(id)) byFinding.set(id, []);
        byFinding.get(id)?.push({ entry, answer, text: words });
      }
    }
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
