import { type Git, gitText } from '../../git/git.js';

const COMMITS_TOLD = 40;
/** Lines that say who took part, and nothing of what the change is for. */
const TRAILER = /^(?:signed-off-by|co-authored-by|reviewed-by|acked-by|change-id):.*\n?/gim;

/** The messages of the commits from `base` to `head`, oldest first. Of a long branch, the latest ones. */
export function readCommitMessages(git: Git, base: string | null, head: string | null): string {
  if (head === null || head === base) return '';
  const range = base === null ? head : `${base}..${head}`;
  const format = ['--no-merges', '--reverse', '--no-show-signature', '--encoding=UTF-8', '--format=%B%x00'];
  return gitText(git, ['log', `--max-count=${COMMITS_TOLD}`, ...format, range, '--'])
    .split('\0')
    .map((message) => message.replace(TRAILER, '').trim())
    .filter(Boolean)
    .join('\n\n---\n\n');
}
