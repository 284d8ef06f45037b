// Rules that a review and a resolution both apply to the files of their chain, each under its own id.
import type { ParsedResolution } from '../read/parse-resolution.js';
import type { ParsedReview } from '../read/parse-review.js';
import type { Field } from '../read/syntax.js';
import { GENERATIONS, HANDOFFS, REPORT_TYPES } from '../vocabulary.js';
import * as must from './must.js';
import { inOtherFile, type Problems } from './problem.js';

/** The texts of the other files in a report's chain. */
interface RelatedTexts {
  /** Of a resolution: the review that it answers. */
  sourceReport?: string;
  /** Of a generation 1 review. */
  parentReport?: string;
  /** Of a generation 1 review, or of the resolution of one. */
  parentResolution?: string;
  /** Of a resolution: the file at its `Post-review report path`. */
  postReview?: string;
}

/** A file of the chain. `report` is the one being validated. */
export type Role = 'report' | keyof RelatedTexts;

export interface Related extends RelatedTexts {
  /** Whether `path`, as written in the file `from`, leads to the file `to`. Without it, paths are taken on trust. */
  leadsTo?: (path: string, from: Role, to: Role) => boolean;
}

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
