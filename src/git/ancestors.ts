import { gitAnswer } from './git.js';
import { isAncestor, type Store } from './repository.js';

/** Listing a long history costs as much as many single questions, so the first few are asked one at a time. */
const ASKED_SINGLY = 5;

const histories = new WeakMap<Store, { tip: string; asked: number; commits?: Set<string> }>();

/** `isAncestor` for two commit ids, where there may be hundreds of questions about one `tip`. */
export function isInHistory(store: Store, commit: string, tip: string): boolean {
  const known = histories.get(store);
  const history = known?.tip === tip ? known : { tip, asked: 0 };
  histories.set(store, history);
  if (++history.asked <= ASKED_SINGLY) return isAncestor(store, commit, tip);
  history.commits ??= new Set(gitAnswer(store, ['rev-list', '--end-of-options', tip, '--'])?.split('\n'));
  return history.commits.has(commit);
}
