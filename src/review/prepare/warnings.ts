import type { Case } from '../../core/case.js';
import { collectVotes, listChosenModels } from '../../core/round.js';
import { listDocuments } from '../../core/subject.js';
import { counted, joinNames } from '../../core/text.js';
import { readKept } from '../../ledger/kept.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { RoundRequest } from '../round/plan.js';

const NOTABLE_GROWTH = 1.5;
/** One good answer doubles a shorter document, and it is still quickly read. */
const NOTABLE_WORDS = 500;

/** What the user should know before a round is paid for. None of it stops the round. */
export function listWarnings(workspace: Workspace, kase: Case, request: RoundRequest): string[] {
  const { notUtf8, leftOut } = request.material;
  const unseen = leftOut.filter((file) => file.needs_review).map(({ path, reason }) => `${path} (${reason})`);
  const models = request.panel.filter(({ agent }) => agent !== null).length;
  const { quorum = 0 } = request.policy;
  return [
    ...kase.problems.map(({ message }) => message),
    notUtf8.length > 0 &&
      `Not UTF-8: ${joinNames(notUtf8)}. Reviewers get a replacement mark for each byte that cannot be read. Save such files as UTF-8.`,
    unseen.length > 0 && `No reviewer will see all of ${joinNames(unseen)}, so the gate will need a person's approval.`,
    models > 0 &&
      quorum > models &&
      `Policy's quorum is ${quorum} and the panel has ${counted(models, 'model')}, so this round cannot approve.`,
    warnOfDroppedReviewers(kase, request),
    warnOfGrowth(workspace, kase, request),
  ].filter((text) => typeof text === 'string');
}

/** The panel is not remembered: a ledger can come from a stranger, and must not choose a command to run. */
function warnOfDroppedReviewers(kase: Case, { panel }: RoundRequest): string | null {
  const last = kase.rounds.findLast((round) => collectVotes(round).length > 0);
  const isMissing = (name: string): boolean => !panel.some((reviewer) => reviewer.name === name);
  const dropped = last && listChosenModels(last).filter(({ name, optional }) => !optional && isMissing(name));
  return last && dropped?.length
    ? `Round ${last.label} had ${dropped.map(({ name }) => name).join(', ')}, and this one does not. Give --reviewer again, or set "panel" in your configuration.`
    : null;
}

/** Answering each finding with more text makes a plan that nobody reads. */
function warnOfGrowth({ store }: Workspace, { rounds: [first] }: Case, { material }: RoundRequest): string | null {
  if (!first || listDocuments(material.subject).length === 0) return null;
  const earlier = listDocuments(first.subject).map(({ digest }) => readKept(store, 'revisions', digest));
  if (earlier.length === 0 || earlier.includes(null)) return null;
  const before = countWords(earlier.join('\n'));
  const now = countWords(material.pieces.map(({ text }) => text).join('\n'));
  return now >= Math.max(before * NOTABLE_GROWTH, NOTABLE_WORDS)
    ? `It has grown from ${counted(before, 'word')} to ${now.toLocaleString('en')} since round ${first.label}.`
    : null;
}

function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}
