import { type AnswerHint, findHintsInReply, readAnswerKind } from './disposition.js';
import { type Label, readLabel } from './label.js';
import type { Match, Matcher } from './match.js';
import type { Part } from './outline.js';

/** A part of the file that answers something, or seems meant to. */
export interface Entry {
  line: number;
  title: string;
  match: Match;
  hints: AnswerHint[];
  /** The author's words, without the reviewer's that lead up to them. */
  reply: string;
  /** For a summary or a pointer to other entries, the findings that it repeats. It is ignored if they have answers. */
  repeats: string[] | null;
}

/** A part with its label read. It inherits the reviewers that the headings above it name. */
interface Section extends Label {
  part: Part;
  quote: string;
  reply: string;
  match: Match;
  children: Section[];
}

const SUMMARY =
  /^(?:summary|net|overall|overview|conclusion|outcome|results?|verification|verdicts?|notes? on|nothing|next steps?|changes made|files (?:changed|modified)|test (?:results|status)|status)\b/i;
const FIELD_HEADING =
  /^\W{0,4}(?:response|answer|reply|resolution|rebuttal|fix|changes?|rationale|reason|evidence|why)\W{0,4}$/i;
const NO_ISSUES =
  /^\W{0,8}(?:no (?:\w+ )?(?:issues|findings|concerns|comments|disputes|changes (?:requested|required))|none\b|nothing\b|approved?\b|lgtm\b)/i;
const POINTER = /^\W{0,8}(?:same|see|duplicate|covered|as above)\b/i;
const RESTATEMENT = /^\W{0,4}(?:finding|concern|issue|claim)\**:\**/i;

export function readEntries(root: Part, matcher: Matcher): Entry[] {
  const top = readSection(root, [], matcher);
  const namesReviewers = hasReviewers(top);

  function visit(section: Section, inherited: AnswerHint[], inSummary: boolean): Entry[] {
    const { part, ids, reviewers, quote, reply, match } = section;
    const summarises = isSummary(section);
    if (summarises || holdsEntries(section)) {
      const hints = section.hints.length > 0 ? section.hints : inherited;
      return section.children.flatMap((child) => visit(child, hints, inSummary || summarises));
    }
    const own = [...section.hints, ...findHintsInReply(reply)];
    const hints = own.length > 0 ? own : inherited;
    const entry = { line: part.line, title: part.title || quote || reply, match, hints, reply };
    if ('ids' in match) {
      if (inSummary && ids.length === 0 && !readAnswerKind(hints)) return [];
      return [{ ...entry, repeats: inSummary || POINTER.test(reply) ? match.ids : null }];
    }
    if (inSummary && ids.length === 0) return [];
    if (isNamed(section)) return [{ ...entry, repeats: null }];
    if (NO_ISSUES.test(reply) || NO_ISSUES.test(section.subject)) return [];

    const raised = matcher.raisedBy(reviewers);
    const isSilent = !hints.some(({ strength }) => strength > 0);
    if (section.subject || quote) {
      // Where entries sit under their reviewers, a stray passage that takes no position is the author's own remark.
      const isUnattributed = !/\breviewers\b/i.test(part.title) && (namesReviewers || part.kind === 'item');
      const isStray = reviewers.length === 0 ? isUnattributed : raised.length === 0;
      return isSilent && isStray ? [] : [{ ...entry, repeats: null }];
    }
    if (reply === '' || raised.length === 0 || (isSilent && part.kind === 'item')) return [];
    // Prose under a reviewer's name answers that reviewer's finding, if there is just one.
    const isCertain = reviewers.length > 0 && raised.length === 1;
    return [{ ...entry, match: isCertain ? { ids: raised } : match, repeats: raised }];
  }

  return visit(top, [], false);
}

function readSection(part: Part, outerReviewers: string[], matcher: Matcher): Section {
  const label = readLabel(part.title, matcher.reviewerNames);
  const reviewers = label.reviewers.length > 0 ? label.reviewers : outerReviewers;
  const { quote, reply } = splitQuoteAndReply(part.all);
  const match = matcher.match({ ...label, reviewers }, [label.subject, quote].filter(Boolean));
  const children = part.kind === 'heading' ? part.children.map((child) => readSection(child, reviewers, matcher)) : [];
  // A restated concern is in the reviewer's words, which answer nothing.
  const hints = RESTATEMENT.test(part.title) ? [] : label.hints;
  return { ...label, hints, reviewers, part, quote, reply, match, children };
}

function hasReviewers(section: Section): boolean {
  return section.reviewers.length > 0 || section.children.some(hasReviewers);
}

function isNamed({ ids, numbers }: Label): boolean {
  return ids.length > 0 || numbers.length > 0;
}

function isSummary(section: Section): boolean {
  const { part, match, reviewers } = section;
  if (part.kind !== 'heading' || isNamed(section) || 'ids' in match) return false;
  return SUMMARY.test(section.subject) && (reviewers.length === 0 || section.subject.split(' ').length <= 3);
}

/** Whether the lists, quotes and headings under a heading are entries, rather than the details of its own answer. */
function holdsEntries(section: Section): boolean {
  const { part, ids, numbers, subject, match, children } = section;
  const headings = children.filter((child) => child.part.kind === 'heading' && !FIELD_HEADING.test(child.part.title));
  if (children.length === 0) return false;
  if (ids.length > 0) return headings.some((child) => child.ids.length > 0);
  if (children.some((child) => child.ids.length > 0)) return true;
  if (numbers.length > 0) return headings.some(isNamed);
  if (headings.length > 0) return true;
  if (subject && 'ids' in match) return false;

  const items = subject
    ? children.filter((child) => !RESTATEMENT.test(child.part.title) || children.length > 1)
    : children;
  if (items.some((child) => 'ids' in child.match)) return true;
  const hasOwnAnswer = findHintsInReply(part.own.join('\n').trim()).length > 0;
  if (!subject) return !hasOwnAnswer || items.some(isNamed);
  const answered = items.filter((child) => child.part.title !== '' && findHintsInReply(child.reply).length > 0);
  return !hasOwnAnswer && answered.length > 0 && answered.length * 2 >= items.length;
}

function splitQuoteAndReply(lines: string[]): { quote: string; reply: string } {
  const leadsUp = (line: string) =>
    /^\s*(?:>|$)/.test(line) ||
    RESTATEMENT.test(line) ||
    (line.startsWith('#') && FIELD_HEADING.test(line.replace(/^#+/, '')));
  const first = lines.findIndex((line) => !leadsUp(line));
  const start = first < 0 ? lines.length : first;
  const end = lines.findLastIndex((line) => !/^(?:-{3,}|\*{3,})?$/.test(line.trim()));
  const quoted = lines.slice(0, start).map((line) => line.replace(RESTATEMENT, '').replace(/^[\s>]+|^#.*/, ''));
  const reply = lines.slice(start, end + 1).join('\n');
  return { quote: quoted.join(' ').trim(), reply: reply.trim() };
}
