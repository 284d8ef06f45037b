// Rules that a review and a resolution both apply to the files of their chain, each under its own id.
import type { ParsedResolution } from '../read/parse-resolution.js';
import type { ParsedReview } from '../read/parse-review.js';
import type { Field } from '../read/syntax.js';
import { GENERATIONS, HANDOFFS, REPORT_TYPES } from '../vocabulary.js';
import * as must from './must.js';
import { inOtherFile, type Problems } from './problem.js';

export function* hasGenerationWords(rule: string, { contract, scope }: ParsedReview, generation: 0 | 1): Problems {
  yield* must.be(rule, contract('Review trigger'), GENERATIONS[generation].trigger);
  yield* must.be(rule, scope('Scope mode'), GENERATIONS[generation].scopeMode);
}

export function* isTerminal(rule: string, { handoff }: ParsedReview): Problems {
  yield* must.be(rule, handoff('Handoff status'), HANDOFFS.terminal);
  yield* must.be(rule, handoff('Automatic receiving permitted'), 'No');
}

/** `link` and `chain` are the fields in which a report names its parent resolution and its chain. */
export function* namesParent(rule: string, link: Field, chain: Field, { contract }: ParsedResolution): Problems {
  yield* inOtherFile(link, 'parent resolution', must.be(rule, contract('Report type'), REPORT_TYPES.resolution));
  yield* must.equal(rule, link, contract('Resolution ID'), "the parent resolution's");
  yield* must.equal(rule, chain, contract('Review chain ID'), "the parent resolution's");
}
