import type { Case, Finding, Round } from '../../core/case.js';
import type { Outcome } from '../../core/events.js';
import { type FindingSummary, otherClaimText, ranked, summarizeFinding, withOtherTitles } from '../../core/finding.js';
import { makeFingerprinter } from '../../core/fingerprint.js';
import { collectReviews } from '../../core/round.js';
import { counted, sha256 } from '../../core/text.js';
import { findAnchor } from './anchor.js';
import { mark, marksIn } from './marks.js';
import type { Conversation, LineComment, ReviewPost } from './model.js';
import type { Sanitize } from './sanitize.js';

export interface Reviewed {
  kase: Case;
  /** Null if an approval was carried across a rebase. */
  round: Round | null;
  outcome: Outcome;
  digest: string;
}

const MAX_LINE_COMMENTS = 50;
/** GitHub takes 65,536 characters. */
export const MAX_BODY_LENGTH = 60_000;

const HEADLINES: Record<Outcome, string> = {
  approved: 'approved',
  changes: 'changes needed',
  inconclusive: 'inconclusive, so not approved',
};

/** The review to post, or null if the last one says it all. No finding is posted in full a second time. */
export function reviewPost(
  { kase, round, outcome, digest }: Reviewed,
  { conversation, patches, sanitize }: { conversation: Conversation; patches: Map<string, string>; sanitize: Sanitize },
): ReviewPost | null {
  const fingerprint = makeFingerprinter(kase);
  // What came from outside a round is on the pull request already, or is not ours to publish.
  const open = ranked(kase.findings.filter(({ state, claims }) => state === 'open' && claims[0]?.round));
  const key = sha256([digest, outcome, ...open.map(fingerprint).sort()].join('\n')).slice(0, 32);
  if (marksIn('review', ...conversation.reviews).at(-1) === key) return null;

  const posted = new Set(
    [...conversation.reviews, ...conversation.threads.flatMap(({ comments }) => comments)].flatMap((one) =>
      marksIn('finding', one),
    ),
  );
  const comments: LineComment[] = [];
  const [inBody, repeated]: [string[], string[]] = [[], []];
  for (const finding of open) {
    const described = summarizeFinding(finding);
    const isCurrent = finding.claims.at(-1)?.round === round?.id;
    const anchor = isCurrent && comments.length < MAX_LINE_COMMENTS ? findAnchor(described, patches) : null;
    const text = `${findingText(finding, anchor === null, sanitize)}\n\n${mark('finding', fingerprint(finding))}`;
    if (posted.has(fingerprint(finding))) repeated.push(reminderText(finding, described, sanitize));
    else if (anchor) comments.push({ ...anchor, body: text });
    else inBody.push(text);
  }

  const blocks = [
    `## Gainsay: ${HEADLINES[outcome]}`,
    `Case ${sanitize(kase.label)}, ${round ? `round ${round.label}` : 'carried across a rebase'}: ${counted(open.length, 'open finding')}. The reviews are written by models.`,
    ...(round ? [panelText(round, sanitize)] : []),
    ...(inBody.length > 0 ? ['### Not on a line of the diff', ...inBody] : []),
    ...(repeated.length > 0 ? ['### Posted before, and still open', repeated.join('\n')] : []),
  ];
  let room = MAX_BODY_LENGTH;
  const fitting = blocks.filter((block) => {
    room -= block.length + 2;
    return room >= 0;
  });
  if (room < 0) fitting.push(`The rest does not fit here. Run \`gainsay show ${kase.label}\`.`);
  return { body: [...fitting, mark('review', key)].join('\n\n'), comments };
}

/** Why a reviewer failed is left out: it is about the machine that ran it. */
function panelText(round: Round, sanitize: Sanitize): string {
  const rows = collectReviews(round).map(
    ({ member, verdict, summary }) => `| ${sanitize(member.name)} | ${verdict} | ${sanitize(summary, 600)} |`,
  );
  return ['| Reviewer | Review | Summary |', '| --- | --- | --- |', ...rows].join('\n');
}

/** A finding that was posted before, by its title and those of its other members. */
function reminderText({ label }: Finding, described: FindingSummary, sanitize: Sanitize): string {
  const others = withOtherTitles(described).map(
    ({ reviewer, title }) => `  - Also from ${sanitize(reviewer)}: ${sanitize(title)}`,
  );
  return [`- ${label} (${described.severity}): ${sanitize(described.title)}`, ...others].join('\n');
}

function findingText(finding: Finding, withPlace: boolean, sanitize: Sanitize): string {
  const { title, severity, path, line, quote, why, fix, reviewers, grounding, needs_person, also } =
    summarizeFinding(finding);
  const remarks = [
    `Raised by ${sanitize(reviewers.join(', '))}.`,
    grounding === 'missing' && 'What it cites is not in the reviewed files.',
    needs_person && 'It needs a person to decide.',
  ];
  return [
    `**${finding.label} (${severity}):** ${sanitize(title)}`,
    withPlace && path && `Where: ${sanitize(line === null ? path : `${path}:${line}`)}`,
    withPlace && quote && `Quote: ${sanitize(quote)}`,
    why && `Why: ${sanitize(why, 2000)}`,
    fix && `Fix: ${sanitize(fix, 2000)}`,
    ...also.map((other) => sanitize(otherClaimText(other, 1000), 3000)),
    remarks.filter(Boolean).join(' '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
