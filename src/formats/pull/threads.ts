import { findOwnMarks, mark } from './marks.js';
import type { Comment, Thread } from './model.js';
import type { PullFinding } from './review-post.js';

/** Enough of a fingerprint to tell one pull request's findings apart, and to keep the mark short. */
const KEY_LENGTH = 8;
const MAX_KEYS = 400;

/**
 * Which of our threads to resolve or reopen. The last summary names those that we resolved. So a thread that a person
 * has reopened stays open, and one that a person has resolved stays resolved.
 */
export function planThreads(
  findings: PullFinding[],
  isClosed: (one: PullFinding) => boolean,
  summary: Comment | undefined,
): { thread: Thread; resolve: boolean }[] {
  const resolvedByUs = readResolved(summary);
  return findings.flatMap((one) => {
    const { thread, fingerprint } = one;
    const [resolve, wasUs] = [isClosed(one), resolvedByUs.has(fingerprint.slice(0, KEY_LENGTH))];
    return thread && thread.isResolved !== resolve && wasUs !== resolve ? { thread, resolve } : [];
  });
}

/** The mark for the next summary, once these threads have been changed. Empty if we have none resolved. */
export function markResolved(
  findings: PullFinding[],
  changed: Map<Thread, boolean>,
  summary: Comment | undefined,
): string {
  const before = readResolved(summary);
  const keys = findings.flatMap(({ thread, fingerprint }) => {
    const key = fingerprint.slice(0, KEY_LENGTH);
    return thread && (changed.get(thread) ?? before.has(key)) ? key : [];
  });
  return keys.length > 0 ? mark('resolved', keys.slice(0, MAX_KEYS).join('.')) : '';
}

function readResolved(summary: Comment | undefined): Set<string> {
  return new Set(findOwnMarks('resolved', summary).flatMap((keys) => keys.split('.')));
}
