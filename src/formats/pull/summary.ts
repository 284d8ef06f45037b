import type { Case, Round } from '../../core/case.js';
import type { Outcome } from '../../core/events.js';
import { summarizeFinding, withOtherTitles } from '../../core/finding.js';
import { section, table } from '../../core/markdown.js';
import type { NextStep } from '../../core/next-step.js';
import { nameProof, proofView } from '../../core/proof-view.js';
import { proofStatus } from '../../core/reproduction.js';
import { collectReviews } from '../../core/round.js';
import { shellWord } from '../../core/text.js';
import { findingText, proofText } from './finding-text.js';
import { mark, SUMMARY_MARK } from './marks.js';
import { MAX_BODY_LENGTH } from './model.js';
import type { PullFinding } from './review-post.js';
import type { Sanitize } from './sanitize.js';

/** Where a pull request's head stands. */
export interface PullStatus {
  kase: Case;
  commit: string;
  digest: string;
  open: boolean;
  in_the_way: { text: string; case: string | null; finding: string | null }[];
  next: NextStep | null;
}

/** Each list has a limit, so that a long one cannot push the sections after it out of the comment. */
const MAX_ROWS = 50;
const MAX_PROOFS = 10;

const OUTCOMES: Record<Outcome, string> = {
  approved: 'approved',
  changes: 'asked for changes',
  inconclusive: 'was inconclusive',
};

/** Whether a finding needs nothing more from anyone. */
export function isClosed({ kase, in_the_way }: PullStatus, { finding }: PullFinding): boolean {
  const blocks = in_the_way.some((one) => one.case === kase.label && one.finding === finding.label);
  return finding.state !== 'open' && !finding.disputed && !blocks;
}

/** The one comment that says where the pull request stands. The same status always gives the same text. */
export function buildSummary(status: PullStatus, findings: PullFinding[], sanitize: Sanitize): string {
  const { kase, commit, digest, open } = status;
  const round = kase.rounds.findLast(({ subject }) => subject.digest === digest);
  const last = round ? `Round ${round.label} ${OUTCOMES[round.outcome ?? 'inconclusive']}. ` : '';
  const live = findings.filter((one) => !isClosed(status, one));
  const listed = [...live, ...findings.filter((one) => isClosed(status, one))];
  const withoutThread = live.filter(({ thread }) => !thread || thread.isResolved);
  // A thread may be older than its finding's reproduction, so those are shown here too.
  const proofs = listed
    .filter((one) => !withoutThread.includes(one) && proofStatus(one.finding) !== 'unproven')
    .map(({ finding }) => `**${finding.label}.** ${proofText(finding, sanitize)}`);
  const inFull = withoutThread.map(
    ({ finding, fingerprint }) => `${findingText(finding, true, sanitize)}\n\n${mark('finding', fingerprint)}`,
  );
  const blocks = [
    SUMMARY_MARK,
    `## Gainsay: the gate is ${open ? 'open' : 'closed'}`,
    `Commit ${commit.slice(0, 12)}, case ${sanitize(kase.label)}. ${last}The reviews are written by models.`,
    ...section('### In the way', inTheWayBlocks(status, sanitize)),
    ...section('### Findings', listed.length > 0 ? [findingsTable(listed, sanitize)] : []),
    ...section('### Findings with no open thread', inFull),
    ...section('### Proof', proofs.slice(0, MAX_PROOFS)),
    ...section('### Reviewers', round ? [panelTable(round, sanitize)] : []),
  ];
  let room = MAX_BODY_LENGTH;
  const fitting = blocks.filter((block) => {
    room -= block.length + 2;
    return room >= 0;
  });
  const isCut = room < 0 || proofs.length > MAX_PROOFS || Math.max(listed.length, status.in_the_way.length) > MAX_ROWS;
  if (isCut)
    fitting.push(`The rest does not fit here. Run ${codeSpan(`gainsay show ${shellWord(kase.label)}`, sanitize)}.`);
  return fitting.join('\n\n');
}

function codeSpan(command: string, sanitize: Sanitize): string {
  return sanitize(`\`${command}\``);
}

function inTheWayBlocks({ in_the_way, next }: PullStatus, sanitize: Sanitize): string[] {
  if (!next) return [];
  const who = next.who === 'person' ? 'a person' : 'the author';
  const command = next.command && ` Run \`gainsay sync\` before and after ${codeSpan(next.command, sanitize)}.`;
  const lines = in_the_way.slice(0, MAX_ROWS).map(({ text }) => `- ${sanitize(text)}`);
  return [lines.join('\n'), `**Next, for ${who}:** ${sanitize(next.text)}${command ?? ''}`];
}

function findingsTable(findings: PullFinding[], sanitize: Sanitize): string {
  const rows = findings.slice(0, MAX_ROWS).map(({ finding, thread }) => {
    const summary = summarizeFinding(finding);
    const url = thread?.comments[0]?.url;
    const others = withOtherTitles(summary).map(({ reviewer, title }) => `Also from ${reviewer}: ${title}`);
    return [
      url ? `[${finding.label}](<${encodeURI(url)}>)` : finding.label,
      summary.severity,
      `${finding.disputed ? 'disputed' : finding.state}, ${nameProof(proofView(finding))}`,
      sanitize([summary.title, ...others].join(' — '), 400),
    ];
  });
  return table(['Finding', 'Severity', 'State', 'Title'], rows);
}

/** Why a reviewer failed is left out: it is about the machine that ran it. */
function panelTable(round: Round, sanitize: Sanitize): string {
  const rows = collectReviews(round).map(({ member, verdict, summary }) => [
    sanitize(member.name),
    verdict,
    sanitize(summary, 600),
  ]);
  return table(['Reviewer', 'Review', 'Summary'], rows);
}
