import { answerOf, type Sign, signsInReply } from './disposition.js';
import { type Label, labelOf } from './label.js';
import type { Match, Matcher } from './match.js';
import type { Part } from './outline.js';

/** A part of the file that answers something, or seems meant to. */
export interface Entry {
  line: number;
  title: string;
  match: Match;
  signs: Sign[];
  /** The author's words, without the quotes that lead up to them. */
  reply: string;
  /** In a summary, or pointing at another entry: it counts only for a finding that nothing else answers. */
  echo: boolean;
}

interface Context {
  reviewers: string[];
  signs: Sign[];
  inSummary: boolean;
}

const SUMMARY =
  /^(?:summary|net|overall|overview|conclusion|outcome|result|verification|verdicts?|reviewer verdicts|notes? on|nothing|no (?:issues|disputes)|next steps?|changes made|files (?:changed|modified)|test (?:results|status)|status)\b/i;
const NO_ISSUES = /^\W*(?:no(?:ne|thing)?\b(?! longer)|approved?\b|lgtm\b|will address if\b)/i;
const POINTER = /^\W*(?:same|see|duplicate|dup|covered|as above)\b/i;

export function entriesOf(root: Part, matcher: Matcher): Entry[] {
  function visit(part: Part, outer: Context): Entry[] {
    const label = labelOf(part.title, matcher.reviewerNames);
    const reviewers = label.reviewers.length > 0 ? label.reviewers : outer.reviewers;
    const { quote, reply } = quoteAndReply(part.all);
    const match = matcher.match({ ...label, reviewers }, [label.subject, quote].filter(Boolean));
    const isNamed = label.ids.length > 0 || label.numbers.length > 0;
    const isSummary = !isNamed && part.kind === 'heading' && SUMMARY.test(label.subject) && 'cause' in match;
    const inSummary = outer.inSummary || isSummary;

    if (isSummary || holdsEntries(part, label, match)) {
      const signs = label.signs.length > 0 ? label.signs : outer.signs;
      return part.children.flatMap((child) => visit(child, { reviewers, signs, inSummary }));
    }
    const own = [...label.signs, ...signsInReply(reply)];
    const signs = own.length > 0 ? own : outer.signs;
    const entry = { line: part.line, title: part.title || quote || reply, match, signs, reply };
    if (inSummary && label.ids.length === 0 && ('cause' in match || !answerOf(signs))) return [];
    if (isNamed || label.subject || (quote && part.kind === 'item')) {
      const isRemark = 'cause' in match && !isNamed && own.length === 0 && !quote && answersNothing(part, reviewers);
      return isRemark ? [] : [{ ...entry, echo: inSummary || POINTER.test(reply) }];
    }
    return wholeSection(entry, reviewers);
  }

  /** Outside every reviewer's section, a title or a bullet with no disposition is the author's own remark. */
  function answersNothing(part: Part, reviewers: string[]): boolean {
    const isTitle = part === root.children[0] && part.kind === 'heading' && part.all.join('').trim() === '';
    return isTitle || NO_ISSUES.test(part.title) || (reviewers.length === 0 && part.kind === 'item');
  }

  /** Prose under a reviewer's name answers that reviewer's finding, if there is just one. */
  function wholeSection(entry: Omit<Entry, 'echo'>, reviewers: string[]): Entry[] {
    const ids = matcher.raisedBy(reviewers);
    if (ids.length === 0 || entry.reply === '' || NO_ISSUES.test(entry.reply)) return [];
    const match = ids.length === 1 && reviewers.length > 0 ? { ids } : entry.match;
    return [{ ...entry, match, echo: true }];
  }

  function holdsEntries(part: Part, label: Label, match: Match): boolean {
    if (part.children.length === 0 || label.ids.length > 0) return false;
    if (part.kind === 'item') return false;
    const labels = part.children.map((child) => ({ child, ...labelOf(child.title, matcher.reviewerNames) }));
    if (labels.some(({ ids }) => ids.length > 0)) return true;
    if (label.numbers.length > 0)
      return labels.some(({ child, numbers }) => child.kind === 'heading' && numbers.length);
    if (!label.subject || part === root.children[0]) return true;
    if (labels.some(({ child }) => child.kind === 'heading')) return true;
    const answers = labels.filter(({ child }) => signsInReply(quoteAndReply(child.all).reply).length > 0);
    const isAnswered = 'ids' in match || signsInReply(part.own.join('\n').trim()).length > 0;
    return !isAnswered && answers.some(({ child }) => child.title !== '') && answers.length * 2 >= labels.length;
  }

  return visit(root, { reviewers: [], signs: [], inSummary: false });
}

function quoteAndReply(lines: string[]): { quote: string; reply: string } {
  const start = lines.findIndex((line) => line.trim() !== '' && !line.trimStart().startsWith('>'));
  const end = lines.findLastIndex((line) => !/^(?:-{3,}|\*{3,})?$/.test(line.trim()));
  const quoted = start < 0 ? lines : lines.slice(0, start);
  return {
    quote: quoted
      .map((line) => line.replace(/^[\s>]+/, ''))
      .join(' ')
      .trim(),
    reply:
      start < 0
        ? ''
        : lines
            .slice(start, end + 1)
            .join('\n')
            .trim(),
  };
}
