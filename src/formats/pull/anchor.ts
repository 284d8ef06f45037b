import parseDiff from 'parse-diff';
import type { FindingSummary } from '../../core/finding.js';
import type { LineComment, Patch } from './model.js';

/** Where in a pull request's diff a finding can have a line comment, if anywhere. */
export function findAnchor(
  { path, line, side, grounding }: FindingSummary,
  patches: Map<string, Patch>,
): Omit<LineComment, 'body'> | null {
  const patch = patches.get(path ?? '');
  if (!patch || !side || grounding === 'missing') return null;
  for (const change of parseDiff(patch.text).flatMap(({ chunks }) => chunks.flatMap(({ changes }) => changes))) {
    if (change.content.startsWith('\\')) continue;
    // GitHub has removed lines on the left, and added and unchanged ones on the right.
    if (change.type === 'normal') {
      if (line === (side === 'old' ? change.ln1 : change.ln2))
        return { path: patch.path, line: change.ln2, side: 'RIGHT' };
    } else if (change.ln === line && (change.type === 'del') === (side === 'old')) {
      return { path: patch.path, line, side: side === 'old' ? 'LEFT' : 'RIGHT' };
    }
  }
  return null;
}
