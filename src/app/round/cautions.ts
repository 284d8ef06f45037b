import type { Case } from '../../core/case.js';
import { isModel } from '../../core/round.js';
import { counted } from '../../core/text.js';
import { readKept } from '../../ledger/kept.js';
import { votesOf } from '../../review/outcome.js';
import { typedPath } from '../files.js';
import type { Workspace } from '../workspace.js';
import type { RoundRequest } from './plan.js';

const NOTABLE_GROWTH = 1.5;

/** What the user should know before a round is paid for. None of it stops the round. */
export function cautionsFor(workspace: Workspace, kase: Case, request: RoundRequest): string[] {
  return [
    noBase(request),
    noQuorum(request),
    ...dropped(workspace, kase, request),
    grown(workspace, kase, request),
  ].filter((text) => text !== null);
}

function noBase({ material: { subject } }: RoundRequest): string | null {
  return subject.kind === 'change' && subject.form === 'work' && subject.base_name === 'HEAD' && !subject.base_named
    ? 'No default branch was found, so only uncommitted work is reviewed. To include commits, give --base.'
    : null;
}

function noQuorum({ panel, policy: { quorum = 0 } }: RoundRequest): string | null {
  const models = panel.filter(({ agent }) => agent !== null).length;
  return models > 0 && quorum > models
    ? `Policy's quorum is ${quorum} and the panel has ${counted(models, 'model')}, so this round cannot approve.`
    : null;
}

/** Flags are not remembered: a ledger can come from a stranger, and must not choose a command or a file to send. */
function dropped(workspace: Workspace, kase: Case, { panel, references }: RoundRequest): (string | null)[] {
  const last = kase.rounds.findLast((round) => votesOf(round).length > 0);
  if (!last) return [];
  const models = last.panel.filter((seat) => isModel(seat) && !panel.some(({ name }) => name === seat.name));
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
  const earlier = first && material.subject.kind !== 'change' && readKept(store, 'revisions', first.subject.digest);
  if (!earlier) return null;
  const [before, now] = [wordsIn(earlier), wordsIn(material.pieces[0]?.text ?? '')];
  return now >= before * NOTABLE_GROWTH
    ? `It has grown from ${counted(before, 'word')} to ${now.toLocaleString('en')} since round ${first.label}.`
    : null;
}

function wordsIn(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}
