import { type Scope, treesFingerprint } from '../../../formats/report/model.js';
import { gitAnswer } from '../../../git/git.js';
import { resolveTree } from '../../../git/trees.js';
import type { Checkout } from '../../../git/work-tree.js';
import type { GitState, Intake } from '../flow/contract.js';
import type { IncomingFinding } from '../flow/model.js';
import { pathsBetween } from './checkout-state.js';
import { reviewFault } from './sources/received.js';

/**
 * Compares what a review covered with the checkout. Another tool's fingerprint cannot be recomputed, so this goes by
 * the commit or tree that the review names, and failing that by whether the files that it cites are there.
 */
export function compareScope(
  checkout: Checkout,
  now: GitState,
  review: { scope: Partial<Scope>; findings: IncomingFinding[]; lost: string[] },
): Pick<Intake, 'scope' | 'match'> & { drift: IncomingFinding[] } {
  const { kind = 'working tree', description = 'The checkout at intake', baseline, target, fingerprint } = review.scope;
  const current = kind === 'staged diff' ? now.index : now.tree;
  const before = treeNamed(checkout, baseline) ?? resolveTree(checkout, now.head);
  // A review of uncommitted work names at most the commit that the work was on.
  const uncommitted = ['working tree', 'staged diff'].includes(kind) && !target?.startsWith('tree ');
  const reviewed = uncommitted ? null : treeNamed(checkout, target);
  const covered = new Set([
    ...review.findings.map(({ path }) => path),
    ...(reviewed ? pathsBetween(checkout, before, reviewed) : []),
  ]);
  const drifted = reviewed
    ? pathsBetween(checkout, reviewed, current).filter((path) => covered.has(path))
    : review.lost;
  const match = drifted.length > 0 ? 'Drifted' : reviewed ? 'Exact' : 'Unknown';
  const text = `${reviewed ? 'These have changed since the review' : 'It cites files that are not here'}: ${drifted.join(', ')}`;
  return {
    match,
    scope: {
      kind,
      description,
      baseline: baseline ?? now.head ?? 'None',
      target: `tree ${current}`,
      fingerprint: (match === 'Exact' && fingerprint) || treesFingerprint(before, current),
    },
    drift: match === 'Drifted' ? [reviewFault('scope', 'The code is not as it was reviewed', text)] : [],
  };
}

function treeNamed(checkout: Checkout, words: string | undefined): string | null {
  const id = words?.match(/\b[0-9a-f]{7,64}\b/g)?.at(-1);
  return id ? gitAnswer(checkout, ['rev-parse', '--verify', '--quiet', `${id}^{tree}`]) : null;
}
