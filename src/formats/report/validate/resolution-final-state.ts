import { isUndecided } from '../../../core/ruling.js';
import { ITEM_KINDS, idsWhere, type LedgerRow, type ParsedResolution } from '../read/parse-resolution.js';
import { givenValue } from '../read/syntax.js';
import { AWAITING_DECISION, COMPLETIONS, isImplemented, isUnfinished } from '../vocabulary.js';
import * as must from './must.js';
import { listed, type Problems, problem, wrongField } from './problem.js';

/** Each list of IDs in Final State, and the ledger rows that it must hold. */
const LISTS: [rule: string, name: string, meaning: string, holds: (row: LedgerRow) => boolean][] = [
  ['D68', 'Open', 'Open or Unverifiable', ({ verdict }) => isUndecided(verdict)],
  ['D69', 'Carried-forward', 'carried forward', ({ action }) => action === 'Carried forward'],
  ['D70', 'Challenged', 'challenged', ({ challenge }) => challenge !== 'None'],
  ['D71', 'Implemented', 'Implemented or Verified', isImplemented],
  ['D72', 'Verified', 'Verified', ({ state }) => state === 'Verified'],
  ['D73', 'Resolved', 'finished', (row) => !isUnfinished(row)],
];

export function* finalStateProblems(report: ParsedResolution): Problems {
  const { contract, postReview, finalState } = report;
  yield* must.be('D65', finalState('Completion'), ...COMPLETIONS);
  yield* must.equal('D65', contract('Status'), finalState('Completion'), "Final State's");
  const unfinished = idsWhere(report, isUnfinished);
  if (unfinished.length > 0)
    yield* awaitsDecision(report, ['D66', 'D67'], `work on ${listed(unfinished)} is unfinished`);
  for (const [rule, name, meaning, holds] of LISTS) {
    const field = finalState(`${name} item IDs`);
    yield* must.listIds(rule, field, ITEM_KINDS, idsWhere(report, holds), `the items that are ${meaning}`);
  }
  if (givenValue(postReview('Remaining review items after post-review'))) {
    yield* awaitsDecision(report, ['D74', 'D74'], 'items remain after the post-review');
  } else yield* must.be('D74', finalState('Review-chain completion'), 'Terminal', AWAITING_DECISION);
}

/** `rules` are those for the completion and for the chain. */
function* awaitsDecision({ finalState }: ParsedResolution, rules: [string, string], cause: string): Problems {
  const [completion, chain] = [finalState('Completion'), finalState('Review-chain completion')];
  if (completion.value === 'Resolved')
    yield problem(rules[0], completion, `Completion cannot be "Resolved" while ${cause}.`);
  if (chain.value !== AWAITING_DECISION) yield wrongField(rules[1], chain, `be "${AWAITING_DECISION}" while ${cause}`);
}
