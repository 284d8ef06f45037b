import { oneLine } from '../../../core/text.js';
import { assign, type Flow } from '../../steps/step.js';
import prompt from '../prompts/list-claims.md?raw';
import { type Assessment, assessNotesAnswer, type NotesAnswer, notesAnswer } from './answers.js';
import { assessmentViolations, assessTask } from './assess.js';
import { act, type Intake, type Seen } from './contract.js';
import type { IncomingFinding, ReceivedFinding } from './model.js';

/** Notes up to this length are listed, traced and ruled on in one task. */
const SHORT_NOTES_LENGTH = 6000;
const LABEL_WORDS = 4;
const LABEL_LENGTH = 60;
/** Stands for a quoted character. `oneLine` leaves none in the notes. */
const CLAIMED = '\0';

/** The claims in some notes, the parts that make none and, for short notes, the rulings too. */
export interface ReadNotes {
  incoming: IncomingFinding[];
  unclaimed: string[];
  /** Gives the assessment in the labels that the findings got when they were filed. */
  assessed: ((filed: ReceivedFinding[]) => Assessment) | null;
}

export function* readNotes(notes: string, intake: Intake): Flow<ReadNotes> {
  const labelling = `Label the claims F${intake.next_number}, F${intake.next_number + 1} and so on, in \`finding\`.`;
  const shown = [{ title: 'Review notes', text: notes.replaceAll('\r', '\n') }];
  if (notes.length > SHORT_NOTES_LENGTH) {
    const { result } = yield* assign({
      name: 'list-claims',
      title: 'Listing the claims in the notes',
      role: 'author',
      access: 'read',
      prompt: `${prompt}\n${labelling} Do not judge them yet.`,
      material: shown,
      schema: notesAnswer,
      check: (answer) => claimViolations(answer, notes),
    });
    return { ...(yield* takeClaims(result, notes)), assessed: null };
  }
  const task = assessTask([], intake);
  const { result } = yield* assign<Assessment & NotesAnswer, Seen>({
    ...task,
    prompt: `${prompt}\n${labelling} Each is a finding.\n\n${task.prompt}`,
    material: shown,
    schema: assessNotesAnswer,
    check: (answer, seen) => {
      const asLabelled = answer.claims.map((claim) => ({ ...toIncoming(claim), ...UNFILED, label: claim.finding }));
      return [...claimViolations(answer, notes), ...assessmentViolations(answer, asLabelled, [], seen)];
    },
  });
  return { ...(yield* takeClaims(result, notes)), assessed: (filed) => relabel(result, filed) };
}

const UNFILED = { id: '', report_id: '', key: null };

function claimViolations({ is_review, claims }: NotesAnswer, notes: string): string[] {
  const flat = oneLine(notes);
  return [
    ...(!is_review && claims.length > 0 ? ['Text that is no review has no claims.'] : []),
    ...(new Set(claims.map(({ finding }) => finding)).size < claims.length ? ['Two claims have one label.'] : []),
    ...claims
      .filter(({ quote }) => !flat.includes(oneLine(quote)))
      .map(({ title }) => `"${oneLine(title)}": its \`quote\` is not in the notes. Copy it exactly.`),
  ];
}

function* takeClaims({ is_review, claims }: NotesAnswer, notes: string): Flow<Omit<ReadNotes, 'assessed'>> {
  if (!is_review) yield* act('refuse', 'The author read the file and found that it is no code review.');
  return { incoming: claims.map(toIncoming), unclaimed: listUnclaimed(notes, claims) };
}

/** The author words a title anew each time, so a claim is known by its quote. */
function toIncoming({ severity, title, quote, path, line }: NotesAnswer['claims'][number]): IncomingFinding {
  const reviewers = ['review notes'];
  return { kind: 'defect', severity, title, text: quote, path, line, reviewers, identity: oneLine(quote) };
}

/** What is left of each paragraph or list entry once the quotes, and the labels that lead into them, are taken out. */
function listUnclaimed(notes: string, claims: NotesAnswer['claims']): string[] {
  const parts = notes
    .split(/\n(?=[ \t]*(?:\n|[-*+] |\d+[.)] ))/)
    .map(oneLine)
    .filter(Boolean);
  const flat = parts.join(' ');
  const left = parts.join('\n').split('');
  for (const quote of claims.map((claim) => oneLine(claim.quote))) {
    const start = flat.indexOf(quote);
    left.fill(CLAIMED, start, start + quote.length);
  }
  const gaps = left.join('').split(new RegExp(`${CLAIMED}+`));
  return gaps.flatMap((gap, index) => {
    const unquoted = gap
      .split('\n')
      .map((part) => part.trim())
      .filter((part) => /\p{L}/u.test(part));
    const leadsToClaim = index < gaps.length - 1;
    return leadsToClaim ? unquoted.slice(0, unquoted.findLastIndex((part) => !isLabel(part)) + 1) : unquoted;
  });
}

/** A few words that are set off as in `Nit:`, `**Major**`, `[minor]` or `## Bugs`. Any more may say something. */
function isLabel(part: string): boolean {
  const text = part.replace(/^(?:[-*+>]|\d+[.)]) /, '');
  const words = text.split(' ').filter((word) => /\p{L}/u.test(word));
  return (
    text.length <= LABEL_LENGTH &&
    words.length <= LABEL_WORDS &&
    /^#+ |^\*\*[^*]+\*\*$|^\[[^\]]+\]$|^\([^)]+\)$|(?::| [-–—])[*_]*$/.test(text)
  );
}

/** A claim that the case already had keeps its label, and so is not labelled as the author was told. */
function relabel(result: Assessment & NotesAnswer, filed: ReceivedFinding[]): Assessment {
  const labels = new Map(result.claims.map(({ finding }, index) => [finding, filed[index]?.label]));
  const rename = (label: string): string => labels.get(label) ?? label;
  return {
    ...result,
    chains: result.chains.map((chain) => ({ ...chain, findings: chain.findings.map(rename) })),
    rulings: result.rulings.map((ruling) => ({
      ...ruling,
      finding: rename(ruling.finding),
      duplicate_of: ruling.duplicate_of && rename(ruling.duplicate_of),
    })),
    small_requests: result.small_requests.map((request) => ({ ...request, finding: rename(request.finding) })),
  };
}
