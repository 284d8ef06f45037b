import { ITEM_KINDS, idsWhere, type LedgerRow, type ResolutionSheet } from '../read/resolution-sheet.js';
import { givenValue, idsIn } from '../read/sheet.js';
import { AWAITING_DECISION, COMPLETIONS, isUnfinished, isUnresolved } from '../vocabulary.js';
import { agrees, hasExactly, isAmong, listed, type Problems, problem, wrongField } from './problem.js';

const LISTS: { rule: string; name: string; meaning: string; holds: (row: LedgerRow) => boolean }[] = [
  {
    rule: 'D68',
    name: 'Open',
    meaning: 'Open or Unverifiable',
    holds: ({ verdict }) => isUnresolved(verdict),
  },
  {
    rule: 'D69',
    name: 'Carried-forward',
    meaning: 'carried forward',
    holds: ({ action }) => action === 'Carried forward',
  },
  { rule: 'D70', name: 'Challenged', meaning: 'challenged', holds: ({ challenge }) => challenge !== 'None' },
  {
    rule: 'D71',
    name: 'Implemented',
    meaning: 'Implemented or Verified',
    holds: ({ state }) => state === 'Implemented' || state === 'Verified',
  },
  { rule: 'D72', name: 'Verified', meaning: 'Verified', holds: ({ state }) => state === 'Verified' },
  { rule: 'D73', name: 'Resolved', meaning: 'finished', holds: (row) => !isUnfinished(row) },
];

export function* finalStateProblems(report: ResolutionSheet): Problems {
  const { contract, postReview, finalState } = report;
  yield* isAmong('D65', finalState('Completion'), ...COMPLETIONS);
  yield* agrees('D65', contract('Status'), finalState('Completion'), "Final State's");
  const unfinished = idsWhere(report, isUnfinished);
  if (unfinished.length > 0)
    yield* awaitsDecision(report, ['D66', 'D67'], `work on ${listed(unfinished)} is unfinished`);
  for (const { rule, name, meaning, holds } of LISTS) {
    const field = finalState(`${name} item IDs`);
    const ids = { found: idsIn(field.value, ITEM_KINDS), wanted: idsWhere(report, holds) };
    yield* hasExactly(rule, field, ids, `the items that are ${meaning}`);
  }
  if (givenValue(postReview('Remaining review items after post-review'))) {
    yield* awaitsDecision(report, ['D74', 'D74'], 'items remain after the post-review');
  } else yield* isAmong('D74', finalState('Review-chain completion'), 'Terminal', AWAITING_DECISION);
}

/** `rules` are those for the completion and for the chain. */
function* awaitsDecision({ finalState }: ResolutionSheet, rules: [string, string], cause: string): Problems {
  const [completion, chain] = [finalState('Completion'), finalState('Review-chain completion')];
  if (completion.value === 'Resolved')
    yield problem(rules[0], completion, `Completion cannot be "Resolved" while ${cause}.`);
  if (chain.value !== AWAITING_DECISION) yield wrongField(rules[1], chain, `be "${AWAITING_DECISION}" while ${cause}`);
}
