import type { LedgerRow, ParsedResolution } from '../read/parse-resolution.js';
import { byId, type Card, findField, findSection, isInBlock } from '../read/syntax.js';
import { CHALLENGE_LABELS, CHALLENGING_VERDICTS, isAmong } from '../vocabulary.js';
import * as must from './must.js';
import { type Problems, problem, shown, wrongCell, wrongField } from './problem.js';

type ChallengeCard = Card<'target'>;

export function* challengeProblems({ outline, ledger, challenges }: ParsedResolution): Problems {
  yield* must.haveDistinctIds('D41', challenges);
  const cards = byId(challenges);
  for (const row of ledger.whole.values()) yield* namesItsChallenge(row, cards);
  const named = new Set([...ledger.whole.values()].map(({ challenge }) => challenge));
  const section = findSection(outline, 'Challenges to Source Review');
  for (const card of cards.values()) {
    if (!named.has(card.id)) yield problem('D44', card, `No ledger row names ${card.id} as its challenge.`);
    if (!isInBlock(section, card.line)) continue;
    yield* hasEveryLabel(card);
    const row = ledger.whole.get(card.target);
    if (row) yield* effectMatchesLedger(card, row);
    else yield problem('D45', card, `${card.id} challenges ${card.target}, which is not in the ledger.`);
  }
}

function* namesItsChallenge(row: LedgerRow, cards: Map<string, ChallengeCard>): Problems {
  if (row.challenge !== 'None' && cards.get(row.challenge)?.target !== row.id) {
    const wanted = `must be "None" or the ID of one card headed "### C# - Challenge to ${row.id}"`;
    yield wrongCell('D42', row, 'challenge', row.challenge, wanted);
  }
  if (row.challenge === 'None' && isAmong(CHALLENGING_VERDICTS, row.verdict)) {
    yield problem('D43', row, `${row.id} is ${row.verdict}, which takes a challenge card.`);
  }
}

function* hasEveryLabel(card: ChallengeCard): Problems {
  for (const label of CHALLENGE_LABELS) {
    if (!card.lines.some(({ text }) => text.includes(`${label}:`))) {
      yield problem('D45', card, `${card.id} lacks the label "${label}:".`);
    }
  }
}

function* effectMatchesLedger(card: ChallengeCard, row: LedgerRow): Problems {
  // Unlike other fields, these two may end in spaces.
  const lines = card.lines.map(({ number, text }) => ({ number, text: text.trimEnd() }));
  const effects = { 'Re-review verdict': row.verdict, 'Severity/action effect': row.action };
  for (const [name, value] of Object.entries(effects)) {
    const field = findField({ ...card, lines }, name, '- ');
    if (field.value !== value) yield wrongField('D46', field, `be ${shown(value)}, as in the ledger row of ${row.id}`);
    else if (!field.quoted) yield problem('D46', field, `${name} must be written in backticks.`);
  }
}
