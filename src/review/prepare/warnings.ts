import type { Case } from '../../core/case.js';
import { collectVotes, isModel } from '../../core/round.js';
import { listDocuments } from '../../core/subject.js';
import { counted } from '../../core/text.js';
import { readKept } from '../../ledger/kept.js';
import { typedPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { RoundRequest } from '../round/plan.js';

const NOTABLE_GROWTH = 1.5;
const NAMES_SHOWN = 10;

/** What the user should know before a round is paid for. None of it stops the round. */
export function cautionsFor(workspace: Workspace, kase: Case, request: RoundRequest): string[] {
  return [
    notUtf8(request),
    needsPerson(request),
    noQuorum(request),
    ...dropped(workspace, kase, request),
    grown(workspace, kase, request),
  ].filter((text) => text !== null);
}

function notUtf8({ material }: RoundRequest): string | null {
  return material.notUtf8.length > 0
    ? `Not UTF-8: ${someNames(material.notUtf8)}. Reviewers get a replacement mark for each byte that cannot be read. Save such files as UTF-8.`
    : null;
}

function needsPerson({ material }: RoundRequest): string | null {
  const unseen = material.leftOut.filter((file) => file.needs_review).map(({ path, reason }) => `${path} (${reason})`);
  return unseen.length > 0
    ? `No reviewer will see all of ${someNames(unseen)}, so the gate will need a person's approval.`
    : null;
}

function someNames(names: string[]): string {
  const rest = names.length - NAMES_SHOWN;
  return `${names.slice(0, NAMES_SHOWN).join(', ')}${rest > 0 ? ` and ${counted(rest, 'other')}` : ''}`;
}

function noQuorum({ panel, policy: { quorum = 0 } }: RoundRequest): string | null {
  const models = panel.filter(({ agent }) => agent !== null).length;
  return models > 0 && quorum > models
    ? `Policy's quorum is ${quorum} and the panel has ${counted(models, 'model')}, so this round cannot approve.`
    : null;
}

/** Flags are not remembered: a ledger can come from a stranger, and must not choose a command or a file to send. */
function dropped(workspace: Workspace, kase: Case, { panel, references }: RoundRequest): (string | null)[] {
  const last = kase.rounds.findLast((round) => collectVotes(round).length > 0);
  if (!last) return [];
  const models = last.panel.filter((member) => isModel(member) && !panel.some(({ name }) => name === member.name));
  const files = last.references.filter((one) => !references.some(({ path }) => path === one.path));
  const lacking = (names: string[], cure: string): string | null =>
    names.length > 0 ? `Round ${last.label} had ${names.join(', ')}, and this one does not. ${cure}` : null;
  return [
    lacking(
      models.map(({ name }) => name),
      'Give --reviewer again, or set "panel" in your configuration.',
    ),
    lacking(
      files.map(({ path }) => typedPath(workspace, path)),
      'Give --ref again.',
    ),
  ];
}

/** Answering each finding with more text makes a plan that nobody reads. */
function grown({ store }: Workspace, { rounds: [first] }: Case, { material }: RoundRequest): string | null {
  if (!first || listDocuments(material.subject).length === 0) return null;
  const earlier = listDocuments(first.subject).map(({ digest }) => readKept(store, 'revisions', digest));
  if (earlier.length === 0 || earlier.includes(null)) return null;
  const [before, now] = [wordsIn(earlier.join('\n')), wordsIn(material.pieces.map(({ text }) => text).join('\n'))];
  return now >= before * NOTABLE_GROWTH
    ? `It has grown from ${counted(before, 'word')} to ${now.toLocaleString('en')} since round ${first.label}.`
    : null;
}

function wordsIn(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}
