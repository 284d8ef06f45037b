import parseDiff from 'parse-diff';
import type { Case, Finding } from '../../core/case.js';
import { type FindingSummary, ranked, summarizeFinding } from '../../core/finding.js';
import { makeFingerprinter } from '../../core/fingerprint.js';
import { counted, sha256 } from '../../core/text.js';
import { findingText } from './finding-text.js';
import { findOwnMarks, mark } from './marks.js';
import type { Conversation, LineComment, Patch, ReviewPost, Thread } from './model.js';
import type { Sanitize } from './sanitize.js';

/** A finding, with the thread that we started for it. */
export interface PullFinding {
  finding: Finding;
  fingerprint: string;
  thread: Thread | undefined;
}

const MAX_LINE_COMMENTS = 50;

/** The findings of rounds, ranked. Any other is on the pull request already, or is not ours to publish. */
export function listPullFindings(kase: Case, { threads }: Conversation): PullFinding[] {
  const getFingerprint = makeFingerprinter(kase);
  const ours = new Map(threads.map((thread) => [findOwnMarks('finding', thread.comments[0])[0], thread]));
  return ranked(kase.findings.filter(({ claims }) => claims[0]?.round)).map((finding) => {
    const fingerprint = getFingerprint(finding);
    return { finding, fingerprint, thread: ours.get(fingerprint) };
  });
}

/** A review that starts a thread for each open finding that is on the diff and has none. Null if there is no such finding. */
export function buildReview(
  { kase, digest }: { kase: Case; digest: string },
  { conversation, patches, sanitize }: { conversation: Conversation; patches: Map<string, Patch>; sanitize: Sanitize },
): ReviewPost | null {
  // The line numbers of any other round count in other content.
  const current = new Set(kase.rounds.filter(({ subject }) => subject.digest === digest).map(({ id }) => id));
  const comments = listPullFindings(kase, conversation)
    .filter(
      ({ finding, thread }) => !thread && finding.state === 'open' && current.has(finding.claims.at(-1)?.round ?? ''),
    )
    .flatMap(({ finding, fingerprint }) => {
      const anchor = findAnchor(summarizeFinding(finding), patches);
      return anchor
        ? { ...anchor, body: `${findingText(finding, false, sanitize)}\n\n${mark('finding', fingerprint)}` }
        : [];
    })
    .slice(0, MAX_LINE_COMMENTS);
  if (comments.length === 0) return null;
  const words = `Gainsay has ${counted(comments.length, 'new finding')} on these lines. Its summary comment has the rest.`;
  return { body: `${words}\n\n${mark('review', sha256(digest).slice(0, 32))}`, comments };
}

/** Where in a pull request's diff a finding can have a line comment, if anywhere. */
function findAnchor(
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
